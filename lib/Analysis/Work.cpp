//===- Work.cpp - How much an op computes and moves -----------------------===//

#include "xlac/Analysis/Work.h"

#include "xlac/Dialect/Core/CoreOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

static int64_t getBytesRead(OpOperand &use) {
  int64_t elements = getNumElements(use.get());
  if (auto user = dyn_cast<TensorOpInterface>(use.getOwner()))
    elements = std::min(
        elements, user.getElementsRead(use.getOperandNumber(),
                                       getNumElements(user->getResult(0))));
  return elements * getByteWidth(getDType(use.get()));
}

Work xlac::getWork(Operation *op) {
  Work work;
  if (auto parallel = dyn_cast<ParallelOp>(op)) {
    for (FusionOp group : parallel.getBody()->getOps<FusionOp>()) {
      Work part = getWork(group);
      work.flops += part.flops;
      work.bytes += part.bytes;
    }
    return work;
  }

  op->walk([&](TensorOpInterface nested) { work.flops += nested.getFlops(); });
  for (Value result : op->getResults())
    work.bytes += getByteSize(result);

  auto fusion = dyn_cast<FusionOp>(op);
  if (!fusion) {
    for (OpOperand &use : op->getOpOperands())
      work.bytes += getBytesRead(use);
    return work;
  }
  for (Value argument : fusion.getBody()->getArguments()) {
    int64_t bytes = 0;
    for (OpOperand &use : argument.getUses())
      bytes += getBytesRead(use);
    work.bytes += std::min(bytes, getByteSize(argument));
  }
  return work;
}
