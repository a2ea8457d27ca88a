//===- Contraction.cpp - Matmul and convolution as one --------------------===//

#include "xlac/Analysis/Contraction.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

bool xlac::isContraction(Operation *op) {
  FusionKind kind = getFusionKind(op);
  return kind == FusionKind::Contraction || kind == FusionKind::Winograd;
}

ContractionShape ContractionShape::of(Operation *op) {
  ArrayRef<int64_t> rhs = getShape(op->getOperand(1)),
                    result = getShape(op->getResult(0));
  ContractionShape shape;
  shape.type = getDType(op->getResult(0));
  shape.lhsType = getDType(op->getOperand(0));
  shape.rhsType = getDType(op->getOperand(1));
  auto conv = dyn_cast<ConvOp>(op);
  if (conv)
    shape.groups = conv.getGroups();
  else
    shape.batch = getNumElements(getShape(cast<DotOp>(op)).drop_back(2));
  shape.rows = getNumElements(result.drop_back()) / shape.batch;
  shape.columns = result.back() / shape.groups;
  shape.depth = getNumElements(rhs.drop_back()) / shape.batch;
  shape.run = rhs.end()[-2];
  if (conv && shape.groups == 1 && conv.getDilations().back() == 1)
    shape.run *= rhs.end()[-3];
  return shape;
}
