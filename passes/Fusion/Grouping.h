//===- Grouping.h - Splits a fusion into independent groups ---------------===//

#ifndef XLAC_PASSES_FUSION_GROUPING_H
#define XLAC_PASSES_FUSION_GROUPING_H

#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac {

/// Replaces `fusion` with a fusion for each of its groups, and returns those.
/// Fails, with an error, if the parts of a group cannot share their loops.
FailureOr<SmallVector<core::FusionOp>> splitIntoGroups(core::FusionOp fusion);

/// Moves `groups`, which are independent, into one `core.parallel` at the place
/// of the last, or into several if they have hundreds of forms. One group alone
/// stays as it is.
void joinGroups(ArrayRef<core::FusionOp> groups, bool sequential);

/// A fusion, placed by `builder`, that computes `roots` and runs `checks`, all
/// of which are in the body of another. `outside` has the value for each
/// argument of that body, and for any other that is not to be computed again.
core::FusionOp extractFusion(mlir::OpBuilder &builder,
                             ArrayRef<mlir::Value> roots,
                             ArrayRef<mlir::Operation *> checks,
                             const DenseMap<mlir::Value, mlir::Value> &outside);

/// Maps the arguments of the body of `fusion` to its inputs.
DenseMap<mlir::Value, mlir::Value> mapArguments(core::FusionOp fusion);

} // namespace xlac

#endif // XLAC_PASSES_FUSION_GROUPING_H
