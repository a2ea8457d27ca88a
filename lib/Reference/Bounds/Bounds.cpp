//===- Bounds.cpp - From an op to the rule for its errors -----------------===//

#include "Rules.h"

#include "xlac/Dialect/Core/Inference.h"
#include "xlac/Reference/Evaluate.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::reference;

double xlac::getUsualTolerance(DType type) {
  switch (type) {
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

/// A filter that is stored transformed is known only beside its largest tap.
static BoundedTensor boundTransformedFilter(const Tensor &filter) {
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
  if (in.empty() || result.getNumElements() == 0 || areIntegersExact)
    return {result};

  return llvm::TypeSwitch<Operation *, BoundedTensor>(operation)
      .Case<UnaryOp, ConvertOp, BitcastOp, BinaryOp, CompareOp, SelectOp,
            GatherOp, SortOp>([&](auto op) { return bound(op, in, result); })
      .Case<ReshapeOp, BroadcastOp, TransposeOp, SliceOp, PadOp, ConcatOp,
            UnpackOp>([&](auto op) { return boundMovement(op, in, result); })
      .Case([&](FromWinogradOp) { return boundTransformedFilter(result); })
      .Case([&](ReduceOp op) {
        return isArgCombiner(op.getCombiner())
                   ? boundPosition(op, in, result)
                   : boundCombination(op, op.getCombiner(), in, result);
      })
      .Case<ScanOp, WindowOp>([&](auto op) {
        return boundCombination(op, op.getCombiner(), in, result);
      })
      .Case([&](ScatterOp op) {
        return boundTargets(
            in[1], op.getCombiner() == Combiner::Replace
                       ? boundMovement(op, in, result)
                       : boundCombination(op, op.getCombiner(), in, result));
      })
      .Case<DotOp, ConvOp>(
          [&](auto op) { return boundContraction(op, in, result); })
      .DefaultUnreachable("not a core op that computes one tensor");
}
