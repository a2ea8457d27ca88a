//===- Ranges.cpp - The least and the greatest element of a tensor --------===//
//
// Rounding to nearest keeps the order of numbers. So an op that is monotonic
// and rounded correctly takes its extremes at the ends of its operands' ranges.
//
//===----------------------------------------------------------------------===//

#include "Ranges.h"

#include "Size.h"

#include "xlac/Dialect/Core/Inference.h"
#include "xlac/Reference/Evaluate.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::legalize;

/// A double holds every integer up to this.
static constexpr double maxExact = 0x1p53;

NumberRange NumberRange::of(DType type) {
  if (type == DType::Bool)
    return {0, 1};
  if (!isInteger(type))
    return {-HUGE_VAL, HUGE_VAL, /*mayBeNan=*/true};
  if (getByteWidth(type) >= 4)
    return {type == DType::U32 ? 0 : -HUGE_VAL, HUGE_VAL};
  double count = std::exp2(8 * getByteWidth(type));
  return isSigned(type) ? NumberRange{-count / 2, count / 2 - 1}
                        : NumberRange{0, count - 1};
}

NumberRange NumberRange::of(Interval range) {
  auto least = static_cast<double>(range.least),
       most = static_cast<double>(range.most);
  return {std::abs(least) < maxExact ? least : -HUGE_VAL,
          std::abs(most) < maxExact ? most : HUGE_VAL};
}

NumberRange NumberRange::of(const Tensor &tensor) {
  DType type = tensor.getDType();
  if (isComplex(type) || isString(type) || tensor.getNumElements() == 0)
    return of(type);
  NumberRange range = {HUGE_VAL, -HUGE_VAL};
  Tensor wide = convert(tensor, DType::F64);
  for (double element : wide.getElements<double>()) {
    if (std::isnan(element))
      return of(type);
    range = range.join({element, element});
  }
  return range;
}

Interval NumberRange::toInterval() const {
  return {std::abs(least) < maxExact ? static_cast<int64_t>(least) : -unbounded,
          std::abs(most) < maxExact ? static_cast<int64_t>(most) : unbounded};
}

NumberRange NumberRange::join(NumberRange other) const {
  return {std::min(least, other.least), std::max(most, other.most),
          mayBeNan || other.mayBeNan};
}

bool legalize::fitsType(Interval range, DType type) {
  if (type == DType::Bool)
    return Interval{0, 1}.contains(range);
  int64_t bits = std::min<int64_t>(8 * getByteWidth(type), 62);
  return isSigned(type)
             ? Interval{llvm::minIntN(bits), llvm::maxIntN(bits)}.contains(
                   range)
             : Interval::below(int64_t{1} << bits).contains(range);
}

/// The range that `exact` results have once they are rounded or have wrapped.
static NumberRange store(NumberRange exact, DType type) {
  if (std::isnan(exact.least) || std::isnan(exact.most))
    return NumberRange::of(type);
  if (type == DType::F64)
    return exact;
  if (type == DType::F32)
    return {static_cast<float>(exact.least), static_cast<float>(exact.most),
            exact.mayBeNan};
  return isInteger(type) && fitsType(exact.toInterval(), type)
             ? exact
             : NumberRange::of(type);
}

template <typename Function>
static NumberRange combineEnds(NumberRange a, NumberRange b,
                               Function function) {
  NumberRange range = {HUGE_VAL, -HUGE_VAL, a.mayBeNan || b.mayBeNan};
  for (double lhs : {a.least, a.most}) {
    for (double rhs : {b.least, b.most}) {
      if (!std::isfinite(lhs) || !std::isfinite(rhs))
        return NumberRange::of(DType::F64);
      range = range.join({function(lhs, rhs), function(lhs, rhs)});
    }
  }
  return range;
}

static NumberRange findUnaryRange(UnaryKind kind, NumberRange x, DType type) {
  auto rising = [&](double (*function)(double)) {
    return store({function(x.least), function(x.most), x.mayBeNan}, type);
  };
  switch (kind) {
  case UnaryKind::Abs:
    return store({std::max({x.least, -x.most, 0.0}), std::max(-x.least, x.most),
                  x.mayBeNan},
                 type);
  case UnaryKind::Neg:
    return store({-x.most, -x.least, x.mayBeNan}, type);
  case UnaryKind::Floor:
    return rising(std::floor);
  case UnaryKind::Ceil:
    return rising(std::ceil);
  case UnaryKind::RoundEven:
    return rising(std::nearbyint);
  case UnaryKind::Sqrt:
    return rising(std::sqrt);
  default:
    return NumberRange::of(type);
  }
}

static NumberRange findBinaryRange(BinaryKind kind, NumberRange a,
                                   NumberRange b, DType type) {
  bool mayBeNan = a.mayBeNan || b.mayBeNan;
  switch (kind) {
  case BinaryKind::Add:
    return store(combineEnds(a, b, std::plus()), type);
  case BinaryKind::Sub:
    return store(combineEnds(a, b, std::minus()), type);
  case BinaryKind::Mul:
    return store(combineEnds(a, b, std::multiplies()), type);
  case BinaryKind::Div:
    if (isInteger(type) && a.least >= 0 && b.least >= 0)
      return {0, std::floor(a.most / std::max(b.least, 1.0))};
    if (isInteger(type) || (b.least <= 0 && b.most >= 0))
      return NumberRange::of(type);
    return store(combineEnds(a, b, std::divides()), type);
  case BinaryKind::Rem:
    if (!isInteger(type) || b.least < 1)
      return NumberRange::of(type);
    return {a.least < 0 ? 1 - b.most : 0, b.most - 1};
  case BinaryKind::Min:
    return {std::min(a.least, b.least), std::min(a.most, b.most), mayBeNan};
  case BinaryKind::Max:
    return {std::max(a.least, b.least), std::max(a.most, b.most), mayBeNan};
  default:
    return NumberRange::of(type);
  }
}

static NumberRange findConversionRange(NumberRange x, DType from, DType to) {
  if (isComplex(from) || to == DType::Bool)
    return NumberRange::of(to);
  if (!isInteger(to))
    return store(x, to);
  // What does not fit gives the least integer.
  if (isFloat(from) && isSigned(to) && getByteWidth(to) >= 4 &&
      fitsType({0, x.toInterval().most}, to) &&
      (x.mayBeNan || !fitsType(x.toInterval(), to)))
    return {-HUGE_VAL, std::trunc(x.most)};
  if (x.mayBeNan)
    return NumberRange::of(to);
  // A wider integer holds whatever its operand may be.
  if (isInteger(from) && isSigned(to) && getByteWidth(to) > getByteWidth(from))
    return x;
  return store({std::trunc(x.least), std::trunc(x.most)}, to);
}

/// Of up to `count` elements.
static NumberRange findCombinedRange(Combiner combiner, NumberRange x,
                                     int64_t count, DType type) {
  if (isArgCombiner(combiner))
    return NumberRange::of(Interval::below(count));
  if (count > 0 && (combiner == Combiner::Min || combiner == Combiner::Max))
    return x;
  NumberRange sums =
      combineEnds(x, NumberRange::of(Interval{0, count}), std::multiplies());
  // Floats that count, as a cast mask does, are summed exactly.
  bool isCounting = type == DType::F32 && x.least >= 0 &&
                    x.most == std::floor(x.most) && sums.most <= 0x1p24;
  return combiner == Combiner::Sum && (isInteger(type) || isCounting)
             ? store(sums, type)
             : NumberRange::of(type);
}

bool legalize::followsFromOperands(Operation *op) {
  return isa<TensorOpInterface>(op) &&
         !isa<CompareOp, BitcastOp, SortOp, DotOp, ConvOp, WindowOp, TextOp>(
             op);
}

NumberRange legalize::findRange(Operation *op, ArrayRef<NumberRange> operands) {
  DType type = getDType(op->getResult(0));
  if (auto iota = dyn_cast<IotaOp>(op))
    return store(
        NumberRange::of(Interval::below(getShape(iota)[iota.getAxis()])), type);
  if (auto sort = dyn_cast<SortOp>(op))
    return NumberRange::of(Interval::below(getShape(sort.getInput()).back()));
  if (operands.empty() || !followsFromOperands(op) ||
      getNumElements(op->getResult(0)) == 0)
    return NumberRange::of(type);

  DType from = getDType(op->getOperand(0));
  if (isa<ConvertOp>(op))
    return findConversionRange(operands[0], from, type);
  if (isComplex(from))
    return NumberRange::of(type);
  if (auto unary = dyn_cast<UnaryOp>(op))
    return findUnaryRange(unary.getKind(), operands[0], type);
  if (auto binary = dyn_cast<BinaryOp>(op))
    return findBinaryRange(binary.getKind(), operands[0], operands[1], type);
  if (auto scan = dyn_cast<ScanOp>(op))
    return findCombinedRange(scan.getCombiner(), operands[0],
                             getShape(scan)[scan.getAxis()], type);
  if (auto reduce = dyn_cast<ReduceOp>(op))
    return findCombinedRange(reduce.getCombiner(), operands[0],
                             getNumElements(reduce.getInput()) /
                                 getNumElements(reduce.getResult()),
                             type);
  if (auto scatter = dyn_cast<ScatterOp>(op); scatter && isArithmetic(op))
    return findCombinedRange(scatter.getCombiner(),
                             operands[0].join(operands[2]),
                             getNumElements(scatter.getIndices()) + 1, type);

  // The other ops only move elements.
  NumberRange range = {HUGE_VAL, -HUGE_VAL};
  for (auto [number, operand] : llvm::enumerate(operands))
    if (cast<TensorOpInterface>(op).getRole(number) == OperandRole::Copied)
      range = range.join(operand);
  return range;
}
