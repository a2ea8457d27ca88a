//===- Combining.cpp - Ops that combine elements --------------------------===//

#include "Verification.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

LogicalResult ReduceOp::verify() {
  if (failed(verifyCombiner(*this, getCombiner(), getInput(),
                            {Combiner::Sum, Combiner::Product, Combiner::Min,
                             Combiner::Max, Combiner::ArgMin,
                             Combiner::ArgMax})) ||
      failed(verifyAscendingDims(*this, getDims(), getInput())))
    return failure();
  DType type = getDType(getInput());
  if (isArgCombiner(getCombiner())) {
    type = getDType(getResult());
    if (getDims().size() != 1 || getShape(getInput())[getDims()[0]] == 0 ||
        !isIndexType(type))
      return emitOpError(
          "needs one dimension that is not empty, and gives i32 or i64");
  }
  return verifyResult(*this, type,
                      inferReduceShape(getShape(getInput()), getDims()));
}

LogicalResult ScanOp::verify() {
  if (failed(verifyCombiner(*this, getCombiner(), getInput(),
                            {Combiner::Sum, Combiner::Product, Combiner::Min,
                             Combiner::Max, Combiner::LogSumExp})) ||
      failed(verifyAxis(*this, getAxis(), getInput())))
    return failure();
  return verifyResult(*this, getDType(getInput()), getShape(getInput()));
}

LogicalResult SortOp::verify() {
  if (getRank(getInput()) == 0 || getRank(getResult()) == 0 ||
      isComplex(getDType(getInput())))
    return refuseType(*this, "sorting", getInput());
  Shape shape(getShape(getInput()));
  shape.back() = std::min(shape.back(), getShape(getResult()).back());
  return verifyResult(*this, DType::I32, shape);
}

LogicalResult WindowOp::verify() {
  Sliding sliding = Sliding::of(*this);
  if (failed(verifyCombiner(*this, getCombiner(), getInput(),
                            {Combiner::Sum, Combiner::Min, Combiner::Max})) ||
      failed(verifySliding(*this, getInput(), getSizes(), sliding)))
    return failure();
  ArrayRef<int64_t> input = getShape(getInput());
  return verifyResult(
      *this, getDType(getInput()),
      inferSlidingShape(input, getSizes(), sliding, input.back()));
}

LogicalResult DotOp::verify() {
  ArrayRef<int64_t> lhs = getShape(getLhs()), rhs = getShape(getRhs());
  DType type = getDType(getLhs());
  if (lhs.size() < 2 || lhs.size() != rhs.size() || type == DType::Bool ||
      type != getDType(getRhs()) || lhs.drop_back(2) != rhs.drop_back(2) ||
      lhs.back() != rhs.drop_back().back())
    return refuseOperands(*this);
  Shape shape(lhs);
  shape.back() = rhs.back();
  return verifyResult(*this, type, shape);
}

LogicalResult ConvOp::verify() {
  ArrayRef<int64_t> input = getShape(getInput()),
                    filter = getShape(getFilter());
  DType type = getDType(getInput());
  if (input.size() < 2 || input.size() != filter.size() ||
      type == DType::Bool || type != getDType(getFilter()) || getGroups() < 1 ||
      input.back() != filter.drop_back().back() * getGroups() ||
      filter.back() % getGroups() != 0)
    return refuseOperands(*this);
  Sliding sliding = Sliding::of(*this);
  if (failed(verifySliding(*this, getInput(), filter.drop_back(2), sliding)))
    return failure();
  return verifyResult(
      *this, type,
      inferSlidingShape(input, filter.drop_back(2), sliding, filter.back()));
}

bool ConvOp::isDepthwise() {
  return getGroups() > 1 && getGroups() == getShape(getInput()).back();
}
