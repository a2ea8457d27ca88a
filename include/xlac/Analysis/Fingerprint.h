//===- Fingerprint.h - Tells which kernels are the same -------------------===//

#ifndef XLAC_ANALYSIS_FINGERPRINT_H
#define XLAC_ANALYSIS_FINGERPRINT_H

#include "mlir/IR/Operation.h"

#include <string>

namespace xlac {

/// Bytes that are equal for two ops exactly if those differ in nothing but
/// their operands, buffers, locations and the messages of their checks. `op`
/// is isolated from above. The bytes hold addresses, so compare them for
/// equality only, and only within one context.
std::string getFingerprint(mlir::Operation *op);

/// The same, but the values of constants may differ too.
std::string getFingerprintOfForm(mlir::Operation *op);

} // namespace xlac

#endif // XLAC_ANALYSIS_FINGERPRINT_H
