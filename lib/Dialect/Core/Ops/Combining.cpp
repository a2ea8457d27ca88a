//===- Combining.cpp - Ops that combine elements --------------------------===//

#include "Verification.h"

#include "xlac/Dialect/Core/CoreBuilder.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// A splat like `result` of what `combiner` gives for no elements.
static Value buildIdentity(CoreBuilder &b, Combiner combiner, Value result) {
  if (combiner == Combiner::Sum || combiner == Combiner::Product)
    return b.splatLike(result, combiner == Combiner::Product);
  bool isGreatest = combiner == Combiner::Min;
  DType type = getDType(result);
  if (isFloat(type))
    return b.splatLike(result, isGreatest ? HUGE_VAL : -HUGE_VAL);
  if (!isSigned(type))
    return b.integerSplat(type, getShape(result), isGreatest ? -1 : 0);
  int64_t bits = 8 * getByteWidth(type);
  return b.integerSplat(type, getShape(result),
                        isGreatest ? llvm::maxIntN(bits) : llvm::minIntN(bits));
}

/// The type in which the dot or convolution `op` sums, if it takes the types of
/// its operands.
static std::optional<DType> getSumType(Operation *op) {
  DType lhs = getDType(op->getOperand(0)), rhs = getDType(op->getOperand(1)),
        result = getDType(op->getResult(0));
  auto isShort = [](DType type) {
    return type == DType::I8 || type == DType::U8 || type == DType::I16;
  };
  if ((result == DType::I32 && isShort(lhs) && isShort(rhs)) ||
      (result == DType::F32 && lhs == DType::BF16 && rhs == DType::BF16))
    return result;
  if (lhs != rhs || lhs == DType::Bool)
    return std::nullopt;
  return lhs;
}

//===----------------------------------------------------------------------===//
// ReduceOp
//===----------------------------------------------------------------------===//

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

std::optional<DimMap> ReduceOp::mapDim(unsigned, int64_t dim) {
  if (llvm::is_contained(getDims(), dim))
    return std::nullopt;
  return DimMap{dim - (llvm::lower_bound(getDims(), dim) - getDims().begin())};
}

OperandRole ReduceOp::getRole(unsigned) { return OperandRole::Computed; }

Admits ReduceOp::getAdmits(unsigned) { return Admits::Anything; }

int64_t ReduceOp::getFlops() { return getNumElements(getInput()); }

Value ReduceOp::sinkTranspose(CoreBuilder &b, ArrayRef<int64_t> permutation,
                              UndoTranspose undo) {
  Shape reduced, kept;
  for (auto [dim, source] : llvm::enumerate(permutation))
    (llvm::is_contained(getDims(), static_cast<int64_t>(dim)) ? reduced : kept)
        .push_back(source);
  llvm::sort(reduced);
  Value input = undo(getInput());
  Value result =
      isArgCombiner(getCombiner())
          ? b.argReduce(getCombiner(), input, reduced[0], getDType(getResult()))
          : b.reduce(getCombiner(), input, reduced);
  return b.transpose(result, getSortedPositions(kept));
}

Value ReduceOp::avoidEmptyOperands(CoreBuilder &b) {
  return buildIdentity(b, getCombiner(), getResult());
}

FusionKind ReduceOp::getFusionKind() { return FusionKind::Reduction; }

Epilogue ReduceOp::getEpilogue() { return Epilogue::OutOfPlace; }

//===----------------------------------------------------------------------===//
// ScanOp
//===----------------------------------------------------------------------===//

LogicalResult ScanOp::verify() {
  if (failed(verifyCombiner(*this, getCombiner(), getInput(),
                            {Combiner::Sum, Combiner::Product, Combiner::Min,
                             Combiner::Max, Combiner::LogSumExp})) ||
      failed(verifyAxis(*this, getAxis(), getInput())))
    return failure();
  return verifyResult(*this, getDType(getInput()), getShape(getInput()));
}

std::optional<DimMap> ScanOp::mapDim(unsigned, int64_t dim) {
  if (dim == getAxis())
    return std::nullopt;
  return DimMap{dim};
}

OperandRole ScanOp::getRole(unsigned) { return OperandRole::Computed; }

Admits ScanOp::getAdmits(unsigned) { return Admits::Anything; }

int64_t ScanOp::getFlops() { return getNumElements(getInput()); }

Value ScanOp::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>, UndoTranspose) {
  return nullptr;
}

Value ScanOp::avoidEmptyOperands(CoreBuilder &) { return nullptr; }

FusionKind ScanOp::getFusionKind() { return FusionKind::Scan; }

Epilogue ScanOp::getEpilogue() { return Epilogue::None; }

//===----------------------------------------------------------------------===//
// SortOp
//===----------------------------------------------------------------------===//

LogicalResult SortOp::verify() {
  if (getRank(getInput()) == 0 || getRank(getResult()) == 0 ||
      isComplex(getDType(getInput())))
    return refuseType(*this, "sorting", getInput());
  Shape shape(getShape(getInput()));
  shape.back() = std::min(shape.back(), getShape(getResult()).back());
  return verifyResult(*this, DType::I32, shape);
}

std::optional<DimMap> SortOp::mapDim(unsigned, int64_t dim) {
  if (dim == getRank(getInput()) - 1)
    return std::nullopt;
  return DimMap{dim};
}

OperandRole SortOp::getRole(unsigned) { return OperandRole::Computed; }

Admits SortOp::getAdmits(unsigned) { return Admits::Views; }

int64_t SortOp::getFlops() { return getNumElements(getInput()); }

Value SortOp::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>, UndoTranspose) {
  return nullptr;
}

Value SortOp::avoidEmptyOperands(CoreBuilder &) { return nullptr; }

FusionKind SortOp::getFusionKind() { return FusionKind::Sort; }

Epilogue SortOp::getEpilogue() { return Epilogue::None; }

//===----------------------------------------------------------------------===//
// FourierOp
//===----------------------------------------------------------------------===//

LogicalResult FourierOp::verify() {
  DType part = getPartType(getDType(getInput()));
  if (part != DType::F32 && part != DType::F64)
    return refuseType(*this, "a Fourier transform", getInput());
  if (failed(verifyAxis(*this, getAxis(), getInput())))
    return failure();
  Shape shape(getShape(getInput()));
  if (getRank(getResult()) == getRank(getInput()))
    shape[getAxis()] =
        std::min(shape[getAxis()], getShape(getResult())[getAxis()]);
  return verifyResult(*this, getComplexType(part), shape);
}

std::optional<DimMap> FourierOp::mapDim(unsigned, int64_t dim) {
  if (dim == getAxis())
    return std::nullopt;
  return DimMap{dim};
}

OperandRole FourierOp::getRole(unsigned) { return OperandRole::Computed; }

Admits FourierOp::getAdmits(unsigned) { return Admits::Anything; }

int64_t FourierOp::getFlops() {
  return 5 * getNumElements(getInput()) *
         llvm::bit_width<uint64_t>(getShape(getInput())[getAxis()] / 2);
}

Value FourierOp::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>,
                               UndoTranspose) {
  return nullptr;
}

Value FourierOp::avoidEmptyOperands(CoreBuilder &) { return nullptr; }

FusionKind FourierOp::getFusionKind() { return FusionKind::Fourier; }

Epilogue FourierOp::getEpilogue() { return Epilogue::OutOfPlace; }

//===----------------------------------------------------------------------===//
// WindowOp
//===----------------------------------------------------------------------===//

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

std::optional<DimMap> WindowOp::mapDim(unsigned, int64_t dim) {
  if (dim != 0)
    return std::nullopt;
  return DimMap{dim};
}

OperandRole WindowOp::getRole(unsigned) { return OperandRole::Computed; }

Admits WindowOp::getAdmits(unsigned) { return Admits::RowViews; }

int64_t WindowOp::getFlops() {
  return getNumElements(getResult()) * getNumElements(getSizes());
}

Value WindowOp::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>, UndoTranspose) {
  return nullptr;
}

Value WindowOp::avoidEmptyOperands(CoreBuilder &b) {
  return buildIdentity(b, getCombiner(), getResult());
}

FusionKind WindowOp::getFusionKind() { return FusionKind::Window; }

Epilogue WindowOp::getEpilogue() { return Epilogue::InPlace; }

//===----------------------------------------------------------------------===//
// DotOp
//===----------------------------------------------------------------------===//

LogicalResult DotOp::verify() {
  ArrayRef<int64_t> lhs = getShape(getLhs()), rhs = getShape(getRhs());
  std::optional<DType> type = getSumType(*this);
  if (lhs.size() < 2 || lhs.size() != rhs.size() || !type ||
      lhs.drop_back(2) != rhs.drop_back(2) ||
      lhs.back() != rhs.drop_back().back())
    return refuseOperands(*this);
  Shape shape(lhs);
  shape.back() = rhs.back();
  return verifyResult(*this, *type, shape);
}

std::optional<DimMap> DotOp::mapDim(unsigned operand, int64_t dim) {
  int64_t depthDim = getRank(getResult()) - (operand == 0 ? 1 : 2);
  if (dim == depthDim)
    return std::nullopt;
  return DimMap{dim};
}

OperandRole DotOp::getRole(unsigned) { return OperandRole::Computed; }

Admits DotOp::getAdmits(unsigned) { return Admits::StridedViews; }

int64_t DotOp::getFlops() {
  return 2 * getNumElements(getResult()) * getShape(getLhs()).back();
}

Value DotOp::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>, UndoTranspose) {
  return nullptr;
}

Value DotOp::avoidEmptyOperands(CoreBuilder &b) {
  return b.splatLike(getResult(), 0);
}

FusionKind DotOp::getFusionKind() { return FusionKind::Contraction; }

Epilogue DotOp::getEpilogue() { return Epilogue::InPlace; }

//===----------------------------------------------------------------------===//
// ConvOp
//===----------------------------------------------------------------------===//

LogicalResult ConvOp::verify() {
  ArrayRef<int64_t> input = getShape(getInput()),
                    filter = getShape(getFilter());
  std::optional<DType> type = getSumType(*this);
  if (input.size() < 2 || input.size() != filter.size() || !type ||
      getGroups() < 1 ||
      input.back() != filter.drop_back().back() * getGroups() ||
      filter.back() % getGroups() != 0)
    return refuseOperands(*this);
  Sliding sliding = Sliding::of(*this);
  if (failed(verifySliding(*this, getInput(), filter.drop_back(2), sliding)))
    return failure();
  return verifyResult(
      *this, *type,
      inferSlidingShape(input, filter.drop_back(2), sliding, filter.back()));
}

std::optional<DimMap> ConvOp::mapDim(unsigned operand, int64_t dim) {
  if (operand != 0 || dim != 0)
    return std::nullopt;
  return DimMap{dim};
}

OperandRole ConvOp::getRole(unsigned) { return OperandRole::Computed; }

Admits ConvOp::getAdmits(unsigned) {
  return isDepthwise() ? Admits::RowViews : Admits::StridedViews;
}

int64_t ConvOp::getFlops() {
  return 2 * getNumElements(getResult()) *
         getNumElements(getShape(getFilter()).drop_back());
}

Value ConvOp::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>, UndoTranspose) {
  return nullptr;
}

Value ConvOp::avoidEmptyOperands(CoreBuilder &b) {
  return b.splatLike(getResult(), 0);
}

FusionKind ConvOp::getFusionKind() {
  if (isDepthwise())
    return FusionKind::Window;
  return getFilter().getDefiningOp<FromWinogradOp>() ? FusionKind::Winograd
                                                     : FusionKind::Contraction;
}

Epilogue ConvOp::getEpilogue() { return Epilogue::InPlace; }

bool ConvOp::isDepthwise() {
  return getGroups() > 1 && getGroups() == getShape(getInput()).back();
}
