//===- WeightsFormat.h - The file of external weights ---------------------===//
//
// Plain C: the compiler writes the file, and the run-time code reads it.
// docs/reference/weights-file.md describes the format.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_WEIGHTSFORMAT_H
#define XLAC_BACKENDS_COMMON_WEIGHTSFORMAT_H

#include "xlac/Support/FarmHash.h"

// NOLINTBEGIN(readability-identifier-naming): C++ includes this too.

#define XLAC_WEIGHTS_MAGIC "\x89xlacwts"

enum {
  XLAC_WEIGHTS_VERSION = 1,
  /// The checksum takes the file in blocks of this many bytes.
  XLAC_WEIGHTS_BLOCK = 1 << 16
};

/// The constants follow it, then the first values, and then the checksum.
struct xlac_weights_header {
  char magic[8];
  uint64_t version;
  uint64_t file_bytes;
  uint64_t fingerprint[2];
  uint64_t reserved[3];
};

/// What can be wrong with a file, in the order of the statuses.
enum xlac_weights_fault {
  XLAC_WEIGHTS_MISSING,
  XLAC_WEIGHTS_MISALIGNED,
  XLAC_WEIGHTS_FOREIGN,
  XLAC_WEIGHTS_OTHER_VERSION,
  XLAC_WEIGHTS_CUT,
  XLAC_WEIGHTS_DAMAGED,
  XLAC_WEIGHTS_OTHER_CODE,
  XLAC_WEIGHTS_FAULT_COUNT
};

/// What an object expects of its file.
struct xlac_expected_weights {
  uint64_t fingerprint[2];
  /// Where the first values start in the file.
  uint64_t values_offset;
  /// The status of the first fault; 0 if the object holds its weights itself.
  uint64_t first_status;
};

/// The checksum after one more block, of which only the last may be short. That
/// of no blocks is 0.
static inline uint64_t xlac_add_to_checksum(uint64_t sum, const char *block,
                                            size_t bytes) {
  return sum * farm_k1 + farm_fingerprint64(block, bytes);
}

// NOLINTEND(readability-identifier-naming)

#endif // XLAC_BACKENDS_COMMON_WEIGHTSFORMAT_H
