//===- Recurrent.h - What recurrent layers share --------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_OPS_RECURRENT_H
#define XLAC_PASSES_LEGALIZE_OPS_RECURRENT_H

#include "Builders/Indexing.h"
#include "Builders/Spread.h"

namespace xlac::legalize {

inline Expr sigmoid(Expr x) { return x.apply(UnaryKind::Logistic); }
inline Expr tanh(Expr x) { return x.apply(UnaryKind::Tanh); }

/// The input `name` in the compute type.
Expr readWidened(Node &node, StringRef name);

/// Checks that the input `name` has the shape that the other inputs imply.
LogicalResult checkInputShape(Node &node, StringRef name, const Dims &shape);

/// `x` times the matrix `weights` along its last axis, as one product.
Expr multiplyRows(Expr x, Value weights);

/// One of `count` equal parts along the last axis.
Expr takeGate(Expr gates, int64_t index, int64_t count);

/// What one step of a layer gives.
struct Step {
  Values state, outputs;
};

/// Runs `cell` on the first `count` rows of `inputs`, from the last of them if
/// it goes `backwards`. The cell gets the row's position, the row and the
/// state. Gives the last state, and the outputs of all rows stacked. Those have
/// the shapes `outputShapes` after the first axis, and are zero past `count`.
FailureOr<Step>
runSteps(Expr inputs, Size count, bool backwards, ArrayRef<Value> state,
         ArrayRef<Dims> outputShapes,
         llvm::function_ref<Step(Expr time, Expr input, ArrayRef<Value> state)>
             cell);

void registerCudnnOps(OpRegistry &ops);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_OPS_RECURRENT_H
