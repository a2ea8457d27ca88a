//===- Debugging.h - Debug output and pass statistics ---------------------===//
//
// Release builds of LLVM and MLIR have no -debug-only, and their report of
// statistics has no numbers. This brings both back for xlac's own passes.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_TOOLS_XLAC_OPT_DEBUGGING_H
#define XLAC_TOOLS_XLAC_OPT_DEBUGGING_H

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

namespace xlac {

/// Call this after MLIR has registered its options, and before they are parsed.
void registerDebuggingOptions();

/// Makes the parsed options take effect.
void applyDebuggingOptions(mlir::MlirOptMainConfig &config);

} // namespace xlac

#endif // XLAC_TOOLS_XLAC_OPT_DEBUGGING_H
