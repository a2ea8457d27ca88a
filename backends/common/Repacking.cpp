//===- Repacking.cpp - Laying weights out anew ----------------------------===//

#include "xlac/Backends/Common/Repacking.h"

#include "xlac/Reference/Evaluate.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

Tensor xlac::evaluateOn(ConstantOp weights,
                        function_ref<Value(CoreBuilder &)> build) {
  Block scratch;
  OpBuilder builder(weights.getContext());
  builder.setInsertionPointToEnd(&scratch);
  CoreBuilder b(builder, weights.getLoc());
  Value result = build(b);

  DenseMap<Value, Tensor> values = {{weights, toTensor(weights.getValue())}};
  for (Operation &op : scratch)
    values[op.getResult(0)] =
        evaluate(&op, llvm::map_to_vector(op.getOperands(), [&](Value operand) {
          return values[operand];
        }));
  return values[result];
}

void xlac::eraseDeadOps(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([](TensorOpInterface op) {
    if (op->use_empty())
      op->erase();
  });
}
