//===- ExternalWeights.h - Weights that retraining may change -------------===//
//
// The constants of a module with the attribute `core.external_weights` go into
// a file of their own. The same code is to serve the file of the retrained
// model, so it should not depend on the values of the weights.
//
// Legalization marks the location of each weight. A location, unlike an
// attribute, passes to the constants that take a weight's place, such as its
// packed form. A constant with a mark is always a blob, which no pass takes for
// a splat or merges with its equal.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_SUPPORT_EXTERNALWEIGHTS_H
#define XLAC_SUPPORT_EXTERNALWEIGHTS_H

#include "xlac/Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"

namespace xlac {

inline constexpr llvm::StringLiteral externalWeightsAttrName =
    "core.external_weights";

void setExternalWeights(mlir::ModuleOp module, bool areExternal);
bool hasExternalWeights(mlir::ModuleOp module);

/// `loc`, marked as that of a weight which comes from the node `origin`.
mlir::Location markAsWeight(mlir::Location loc, mlir::StringAttr origin);

/// Marks `op`, which computes a weight from those of `origins`. It gets an
/// origin of its own, which the same op has in every compilation.
void markAsDerivedWeight(mlir::Operation *op,
                         ArrayRef<mlir::StringAttr> origins);

/// The origin that `loc` is marked with; null if it has no mark.
mlir::StringAttr getWeightOrigin(mlir::Location loc);

} // namespace xlac

#endif // XLAC_SUPPORT_EXTERNALWEIGHTS_H
