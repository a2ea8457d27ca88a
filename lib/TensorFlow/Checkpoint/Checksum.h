//===- Checksum.h - The checksums of a checkpoint -------------------------===//

#ifndef XLAC_LIB_TENSORFLOW_CHECKPOINT_CHECKSUM_H
#define XLAC_LIB_TENSORFLOW_CHECKPOINT_CHECKSUM_H

#include "xlac/Support/LLVM.h"

namespace xlac {

/// Whether the CRC-32C of `bytes`, masked as TensorFlow stores it, is `masked`.
bool hasChecksum(StringRef bytes, uint32_t masked);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_CHECKPOINT_CHECKSUM_H
