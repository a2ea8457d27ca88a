//===- Kernels.cpp - Ops that group others into kernels -------------------===//

#include "Verification.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

LogicalResult FusionOp::verify() {
  if (!llvm::equal(getBody()->getArgumentTypes(), getInputs().getTypes()))
    return emitOpError("needs one argument of the same type for each input");
  return success();
}

OperandRange FusionOp::getRoots() {
  return getBody()->getTerminator()->getOperands();
}

LogicalResult ParallelOp::verify() {
  SmallVector<Value> inputs, results;
  for (Operation &op : getBody()->without_terminator()) {
    auto group = dyn_cast<FusionOp>(op);
    if (!group || (group.getKind() != FusionKind::Loop &&
                   group.getKind() != FusionKind::Reduction))
      return emitOpError("may hold only loop and reduction fusions");
    llvm::append_range(inputs, group.getInputs());
    llvm::append_range(results, group.getResults());
  }
  if (!llvm::equal(getBody()->getArgumentTypes(), getInputs().getTypes()) ||
      !llvm::equal(getBody()->getArguments(), inputs) ||
      !llvm::equal(getBody()->back().getOperands(), results))
    return emitOpError("needs the inputs and results of its groups, in order");
  return success();
}
