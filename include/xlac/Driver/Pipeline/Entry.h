//===- Entry.h - The entry function of a legalized model ------------------===//

#ifndef XLAC_DRIVER_PIPELINE_ENTRY_H
#define XLAC_DRIVER_PIPELINE_ENTRY_H

#include "xlac/Support/LLVM.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace xlac {

/// Null before the legalize phase.
mlir::func::FuncOp getEntry(mlir::ModuleOp module);

/// A tensor without a name, in MLIR written by hand, is called by its slot.
SmallVector<std::string> getFeedNames(mlir::func::FuncOp entry);
SmallVector<std::string> getFetchNames(mlir::func::FuncOp entry);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_ENTRY_H
