//===- Folding.cpp - Computing ops at compile time ------------------------===//

#include "xlac/Passes/Simplify/Folding.h"

#include "xlac/Analysis/Widening.h"
#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Constants.h"

#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// How many ops may lie between a known value and its constants. A tile takes
/// three; the bound keeps each query constant in time.
static constexpr int maxKnownDepth = 4;

/// What identifies the blob of `op`, or null. Attributes of different types may
/// share one.
static const void *getBlobKey(Operation *op) {
  if (auto constant = dyn_cast<ConstantOp>(op))
    if (auto blob = dyn_cast<DenseResourceElementsAttr>(constant.getValue()))
      return blob.getRawHandle().getResource();
  return nullptr;
}

BlobTracker::BlobTracker(ModuleOp module) {
  module.walk([&](Operation *op) {
    if (const void *key = getBlobKey(op))
      ++referenceCounts[key];
  });
}

void BlobTracker::notifyOperationInserted(Operation *op,
                                          OpBuilder::InsertPoint previous) {
  if (const void *key = getBlobKey(op); key && !previous.isSet())
    ++referenceCounts[key];
}

void BlobTracker::notifyOperationErased(Operation *op) {
  if (const void *key = getBlobKey(op); key && --referenceCounts[key] == 0)
    releaseBlob(cast<ConstantOp>(op).getValue());
}

ElementsAttr xlac::getConstant(Value value) {
  auto constant = value.getDefiningOp<ConstantOp>();
  return constant ? constant.getValue() : nullptr;
}

static bool addCost(Value value, int depth, ConstantCost &cost,
                    SmallPtrSetImpl<Attribute> &seen) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return false;
  // Widening ops have a bound of their own on their number.
  bool widens = isWidening(op);
  if (!widens && !isa<SourceOpInterface, PadOp>(op) && !isView(op))
    return false;
  cost.peakElements = std::max(cost.peakElements, getNumElements(value));
  if (ElementsAttr constant = getConstant(value)) {
    if (seen.insert(constant).second)
      cost.storedElements +=
          getSplatElement(constant) ? 1 : getNumElements(value);
    return true;
  }
  int below = widens ? 0 : depth + 1;
  return below <= maxKnownDepth &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return addCost(operand, below, cost, seen);
         });
}

std::optional<ConstantCost> xlac::getConstantCost(ValueRange values) {
  ConstantCost cost;
  SmallPtrSet<Attribute, 4> seen;
  for (Value value : values)
    if (!addCost(value, 0, cost, seen))
      return std::nullopt;
  return cost;
}

Tensor xlac::evaluateConstant(Value value) {
  Operation *op = value.getDefiningOp();
  SmallVector<Tensor> operands;
  for (Value operand : op->getOperands())
    operands.push_back(evaluateConstant(operand));
  return evaluate(op, operands);
}

Value xlac::foldOp(RewriterBase &rewriter, Operation *op) {
  if (!getConstantCost(op->getOperands()))
    return nullptr;
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(op);
  Value constant = CoreBuilder(rewriter, op->getLoc())
                       .constant(evaluateConstant(op->getResult(0)));
  rewriter.replaceAllOpUsesWith(op, constant);

  llvm::SmallSetVector<Operation *, 4> candidates;
  candidates.insert(op);
  while (!candidates.empty()) {
    Operation *candidate = candidates.pop_back_val();
    if (!candidate->use_empty())
      continue;
    for (Value operand : candidate->getOperands())
      candidates.insert(operand.getDefiningOp());
    rewriter.eraseOp(candidate);
  }
  return constant;
}
