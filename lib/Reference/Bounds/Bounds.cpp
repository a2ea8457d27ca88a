//===- Bounds.cpp - From an op to the rule for its errors -----------------===//

#include "Rules.h"

#include "xlac/Dialect/Core/Inference.h"
#include "xlac/Dialect/Core/Visit.h"
#include "xlac/Reference/Evaluate.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::reference;

double xlac::getUsualTolerance(DType type) {
  switch (getPartType(type)) {
  case DType::BF16:
    return 5e-2;
  case DType::F16:
    return 1e-2;
  case DType::F64:
    return 1e-9;
  default:
    return 1e-4;
  }
}

static double getLargest(const Numbers &numbers) {
  double largest = 0;
  for (int64_t i : llvm::seq(numbers.size()))
    largest = std::max(largest, numbers[i].getFiniteSize());
  return largest;
}

BoundedTensor BoundedTensor::unbounded(const Tensor &value) {
  return attach(value, [](int64_t) { return Deviation::unbounded(); });
}

Tensor BoundedTensor::getBounds() const {
  Numbers numbers(*this);
  DType type = value.getDType();
  double usual = Format(type).isIntegral
                     ? 0
                     : getUsualTolerance(type) * getLargest(numbers);
  return numbers.map([&](const Number &number) {
    auto [worst, likely] = number.deviation;
    if (worst == 0 || usual == 0)
      return worst;
    // Where terms cancel, the usual tolerance says little. The more the likely
    // error exceeds it, the more of the worst case is allowed.
    return std::min(worst, std::max(usual, likely * (likely / usual)));
  });
}

// Each op but the sources and the views has one overload of bound(), here or in
// Rules.h.

static BoundedTensor bound(PadOp op, Operands in, const Tensor &result) {
  return boundMovement(op, in, result);
}

static BoundedTensor bound(ConcatOp op, Operands in, const Tensor &result) {
  return boundMovement(op, in, result);
}

static BoundedTensor bound(UnpackOp op, Operands in, const Tensor &result) {
  return boundMovement(op, in, result);
}

/// Where rounding decides a size, it decides what every element is.
template <typename Op>
  requires llvm::is_one_of<Op, MaskOp, TrimOp, SpreadOp, CompactOp>::value
static BoundedTensor bound(Op op, Operands in, const Tensor &result) {
  for (auto [number, operand] : llvm::enumerate(in))
    if (op.getRole(number) == OperandRole::Selecting &&
        !Numbers(operand)[0].deviation.isZero())
      return BoundedTensor::unbounded(result);
  return boundMovement(op, in, result);
}

/// The least doubt about a number or a string can change all of a text.
template <typename Op>
  requires llvm::is_one_of<Op, StringsOp, TextOp>::value
static BoundedTensor bound(Op, Operands in, const Tensor &result) {
  for (const BoundedTensor &operand : in) {
    Numbers numbers(operand);
    for (int64_t i : llvm::seq(numbers.size()))
      if (!numbers[i].deviation.isZero())
        return BoundedTensor::unbounded(result);
  }
  return {result};
}

static BoundedTensor bound(ReduceOp op, Operands in, const Tensor &result) {
  return isArgCombiner(op.getCombiner())
             ? boundPosition(op, in, result)
             : boundCombination(op, op.getCombiner(), in, result);
}

static BoundedTensor bound(ScanOp op, Operands in, const Tensor &result) {
  return boundCombination(op, op.getCombiner(), in, result);
}

static BoundedTensor bound(WindowOp op, Operands in, const Tensor &result) {
  return boundCombination(op, op.getCombiner(), in, result);
}

static BoundedTensor bound(ScatterOp op, Operands in, const Tensor &result) {
  return boundTargets(in[1],
                      op.getCombiner() == Combiner::Replace
                          ? boundMovement(op, in, result)
                          : boundCombination(op, op.getCombiner(), in, result));
}

static BoundedTensor bound(DotOp op, Operands in, const Tensor &result) {
  return boundContraction(op, in, result);
}

static BoundedTensor bound(ConvOp op, Operands in, const Tensor &result) {
  return boundContraction(op, in, result);
}

/// The taps of a filter that is stored transformed are accurate only relative
/// to the largest of them.
static BoundedTensor bound(FromWinogradOp, Operands, const Tensor &filter) {
  Deviation deviation =
      Format(filter.getDType()).getRounding(getLargest(Numbers(filter)), 16);
  return attach(filter, [&](int64_t) { return deviation; });
}

BoundedTensor xlac::evaluateWithBounds(Operation *operation, Operands in) {
  Tensor result = evaluate(
      operation, llvm::map_to_vector(in, [](const BoundedTensor &operand) {
        return operand.value;
      }));
  bool areIntegersExact =
      Format(result.getDType()).isIntegral &&
      llvm::all_of(in, [](const BoundedTensor &operand) {
        return operand.isExact() && Format(operand.value.getDType()).isIntegral;
      });
  if (result.getNumElements() == 0 || areIntegersExact)
    return {result};

  return visitOp<TensorOpInterface>(
      operation, [&]<typename Op>(Op op) -> BoundedTensor {
        if constexpr (Implements<Op, SourceOpInterface>)
          return {result};
        else if constexpr (Op::template hasTrait<IsView>())
          return boundMovement(op, in, result);
        else
          return bound(op, in, result);
      });
}
