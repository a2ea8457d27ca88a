//===- Widening.cpp - Reading weights as they are stored ------------------===//

#include "xlac/Analysis/Widening.h"

#include "xlac/Analysis/Indexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// These keep each query constant in time, and the inner loop of a product
/// short.
static constexpr size_t maxSteps = 10;
static constexpr int maxViewsOfScales = 4;

/// Scales may take as many bytes as the codes, if those are of one byte.
static constexpr int64_t leastElementsPerScale = 4;

/// Whether `value` is a splat, or repeats a far smaller constant.
static bool isScale(Value value) {
  Operation *op = value.getDefiningOp();
  int64_t fewest = getNumElements(value);
  for (int views = 0; op && isView(op) && views < maxViewsOfScales; ++views) {
    fewest = std::min(fewest, getNumElements(op->getOperand(0)));
    op = op->getOperand(0).getDefiningOp();
  }
  return isa_and_present<ConstantOp>(op) &&
         (isGenerator(op) ||
          fewest * leastElementsPerScale <= getNumElements(value));
}

static bool isCheap(Operation *op) {
  using enum BinaryKind;
  if (auto binary = dyn_cast<BinaryOp>(op))
    return llvm::is_contained({Add, Sub, Mul, Min, Max}, binary.getKind()) ||
           (binary.getKind() == Div && isFloat(getDType(binary)));
  return isa<ConvertOp>(op);
}

/// The operand of `op` that would have the weights, if `op` can be a step.
static OpOperand *findCarrier(Operation *op) {
  if (isa<ReshapeOp, TransposeOp, SliceOp>(op))
    return &op->getOpOperand(0);
  if (!isCheap(op))
    return nullptr;
  auto carriers = llvm::make_filter_range(
      op->getOpOperands(), [](OpOperand &use) { return !isScale(use.get()); });
  return llvm::hasSingleElement(carriers) ? &*carriers.begin() : nullptr;
}

static bool isStored(Operation *op) {
  return isa<UnpackOp>(op) ||
         (isa<ConstantOp>(op) && !isGenerator(op) &&
          getNumElements(op->getResult(0)) >= minWeightElements);
}

static bool widens(DType from, DType to) {
  return from != DType::Bool && getByteWidth(from) <= 2 && !isComplex(to) &&
         getByteWidth(from) < getByteWidth(to);
}

std::optional<WeightsPath> WeightsPath::to(Value value) {
  WeightsPath path = {value, {}};
  for (Operation *op = value.getDefiningOp(); !op || !isStored(op);
       op = path.stored.getDefiningOp()) {
    OpOperand *carrier = op ? findCarrier(op) : nullptr;
    if (!carrier || path.steps.size() == maxSteps)
      return std::nullopt;
    path.steps.insert(path.steps.begin(), carrier);
    path.stored = carrier->get();
  }
  for (OpOperand *step : path.steps)
    if (Operation *op = step->getOwner();
        isElementwise(op) &&
        !widens(getDType(path.stored), getDType(op->getResult(0))))
      return std::nullopt;
  return path;
}

bool WeightsPath::isInOrder() const {
  return llvm::all_of(steps,
                      [](OpOperand *step) { return keepsOffsets(*step); });
}

bool xlac::isWidening(Operation *op) {
  return isElementwise(op) && WeightsPath::to(op->getResult(0));
}

bool xlac::decodesWeights(Operation *op) {
  if (op->getNumResults() != 1)
    return false;
  std::optional<WeightsPath> path = WeightsPath::to(op->getResult(0));
  return path && (path->stored.getDefiningOp<UnpackOp>() ||
                  getDType(path->stored) != getDType(op->getResult(0)));
}
