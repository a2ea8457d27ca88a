//===- FoldConstants.cpp - The fold-constants pass ------------------------===//

#include "xlac/Analysis/Shift.h"
#include "xlac/Analysis/Widening.h"
#include "xlac/Analysis/Work.h"
#include "xlac/Passes/Simplify/Matching.h"
#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Constants.h"

namespace xlac {
#define GEN_PASS_DEF_FOLDCONSTANTSPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

/// Elements that folding may add to the object. An op that only changes the
/// index costs a kernel next to nothing, so it gets fewer than one that works.
static constexpr int64_t maxIndexingGrowth = 64;
static constexpr int64_t maxGrowth = int64_t{1} << 14;

/// Bounds on the compiler's own memory and time for one op, beyond what its
/// constants take anyway.
static constexpr int64_t maxTransientElements = int64_t{1} << 22;
static constexpr int64_t maxFlops = int64_t{1} << 31;

static bool isAffordable(const ConstantCost &cost) {
  return cost.peakElements <= cost.storedElements + maxTransientElements;
}

/// As a table, it would hide that the indices are consecutive.
static bool isIotaOfShift(Operation *op) {
  return isa<IotaOp>(op) && llvm::any_of(op->getUsers(), [](Operation *sum) {
           return llvm::any_of(sum->getUsers(), findShift);
         });
}

static bool isWorthFolding(Operation *op) {
  if (isString(getDType(op->getResult(0))))
    return false;
  std::optional<ConstantCost> cost = getConstantCost(op->getOperands());
  if (!cost || !isAffordable(*cost) || isIotaOfShift(op) || decodesWeights(op))
    return false;
  bool isIndexing = isGenerator(op) || isView(op);
  return getNumElements(op->getResult(0)) <=
             cost->storedElements +
                 (isIndexing ? maxIndexingGrowth : maxGrowth) &&
         getWork(op).flops <= maxFlops;
}

/// Whether `op` is a trim that tells a scatter or a loop how much to fill of a
/// tensor that it updates. Its readers cannot, if their size depends on data.
static bool limitsUpdate(Operation *op) {
  while (isa<TrimOp>(op) && op->hasOneUse() && isa<TrimOp>(*op->user_begin()))
    op = *op->user_begin();
  return isa<TrimOp>(op) && llvm::any_of(op->getUses(), [](OpOperand &use) {
           return isa<WhileOp>(use.getOwner()) ||
                  (isa<ScatterOp>(use.getOwner()) &&
                   use.getOperandNumber() == 0);
         });
}

/// Moving the elements of equal splats gives a splat.
static Value keepSplat(Operation *op, CoreBuilder &b) {
  std::optional<Tensor> element;
  for (auto [number, operand] : llvm::enumerate(op->getOperands())) {
    OperandRole role = cast<TensorOpInterface>(op).getRole(number);
    if (role == OperandRole::Selecting)
      continue;
    std::optional<Tensor> splat =
        role == OperandRole::Copied ? getSplat(operand) : std::nullopt;
    if (!splat || (element && element->getBytes() != splat->getBytes()))
      return nullptr;
    element = splat;
  }
  if (!element || limitsUpdate(op))
    return nullptr;
  return b.constant(
      toSplatAttribute(op->getContext(), *element, getShape(op->getResult(0))));
}

/// Computes an element-wise op of broadcasts and splats only along the
/// dimensions in which some operand varies, and broadcasts the result.
static Value computeBeforeBroadcast(Operation *op, CoreBuilder &b) {
  if (!isElementwise(op))
    return nullptr;
  Shape dims;
  for (Value operand : op->getOperands()) {
    if (auto broadcast = operand.getDefiningOp<BroadcastOp>())
      llvm::append_range(dims, getVaryingDims(broadcast));
    else if (!getSplat(operand))
      return nullptr;
  }
  llvm::sort(dims);
  dims.erase(llvm::unique(dims), dims.end());
  ArrayRef<int64_t> shape = getShape(op->getResult(0));
  Shape small;
  for (int64_t dim : dims)
    small.push_back(shape[dim]);
  if (getNumElements(small) >= getNumElements(shape))
    return nullptr;

  SmallVector<Value> operands;
  for (Value operand : op->getOperands()) {
    auto broadcast = operand.getDefiningOp<BroadcastOp>();
    if (!broadcast) {
      operands.push_back(b.constant(
          toSplatAttribute(op->getContext(), *getSplat(operand), small)));
      continue;
    }
    Shape positions = getVaryingDims(broadcast);
    for (int64_t &dim : positions)
      dim = llvm::find(dims, dim) - dims.begin();
    operands.push_back(
        b.broadcast(squeezeInput(b, broadcast), small, positions));
  }
  return b.broadcast(recreate(b, op, operands), shape, dims);
}

/// Moves the elements of weights while they are still narrow, so that the view
/// can be folded and the widening need not be.
static Value moveBeforeWidening(Operation *op, CoreBuilder &b) {
  if (!isa<ReshapeOp, TransposeOp, SliceOp>(op))
    return nullptr;
  Operation *widening = op->getOperand(0).getDefiningOp();
  if (!widening || !isWidening(widening))
    return nullptr;
  // A slice of a scale must stay a broadcast, and not be folded to its own
  // size.
  bool isSlice = isa<SliceOp>(op);
  auto isBroadcast = [](Value value) {
    return value.getDefiningOp<BroadcastOp>();
  };
  if (isSlice && !llvm::all_of(widening->getOperands(), [&](Value operand) {
        return WeightsPath::to(operand) || getSplat(operand) ||
               isBroadcast(operand);
      }))
    return nullptr;
  auto move = [&](Value operand) {
    Value view =
        recreate(b, op, operand, getDType(operand), getShape(op->getResult(0)));
    Value simpler = isBroadcast(operand)
                        ? simplifyMovement(view.getDefiningOp(), b)
                        : nullptr;
    auto part = simpler ? isBroadcast(simpler) : nullptr;
    if (!part)
      return view;
    return b.broadcast(b.constant(evaluateConstant(part.getInput())),
                       getShape(part), part.getDims());
  };
  return recreate(b, widening,
                  llvm::map_to_vector(widening->getOperands(), move));
}

/// Likewise joins weights that are merely converted, or pads them with zeros.
static Value joinBeforeWidening(Operation *op, CoreBuilder &b) {
  if (!isa<ConcatOp, PadOp>(op))
    return nullptr;
  SmallVector<Value> operands;
  for (Value input : op->getOperands().drop_back(isa<PadOp>(op))) {
    auto widening = input.getDefiningOp<ConvertOp>();
    if (!widening || !isWidening(widening) || !getConstant(widening.getInput()))
      return nullptr;
    operands.push_back(widening.getInput());
  }
  DType type = getDType(operands.front());
  if (llvm::any_of(operands,
                   [&](Value other) { return getDType(other) != type; }))
    return nullptr;
  if (auto pad = dyn_cast<PadOp>(op)) {
    std::optional<double> fill = getRealSplat(pad.getValue());
    if (fill != 0.0 || std::signbit(fill.value_or(0)))
      return nullptr;
    operands.push_back(b.splat(type, {}, 0));
  }
  Value result = op->getResult(0);
  Value joined = recreate(b, op, operands, type, getShape(result));
  return b.convert(b.constant(evaluateConstant(joined)), getDType(result));
}

/// `value` without its denormals, if it is a splat or a small constant, or a
/// broadcast of one, and has any. Otherwise null.
static Value flushConstant(Value value, CoreBuilder &b) {
  auto broadcast = value.getDefiningOp<BroadcastOp>();
  Value source = broadcast ? broadcast.getInput() : value;
  ElementsAttr constant = getConstant(source);
  if (!constant)
    return nullptr;
  std::optional<Tensor> splat = getSplatElement(constant);
  if (!splat && getNumElements(source) > maxGrowth)
    return nullptr;
  Tensor elements = splat ? *splat : toTensor(constant);
  Tensor flushed = flushDenormals(elements);
  if (flushed.getBytes() == elements.getBytes())
    return nullptr;
  if (splat)
    return b.constant(
        toSplatAttribute(value.getContext(), flushed, getShape(value)));
  Value result = b.constant(flushed);
  return broadcast ? b.broadcast(result, getShape(value), broadcast.getDims())
                   : result;
}

/// Makes a true zero of a denormal bound or factor such as 1e-38. Folding takes
/// it for one, and so must the targets that keep denormals.
static Value flushOperands(Operation *op, CoreBuilder &b) {
  if (!isa<BinaryOp, CompareOp>(op) || !isFloat(getDType(op->getOperand(0))) ||
      isComplex(getDType(op->getResult(0))))
    return nullptr;
  SmallVector<Value, 2> operands(op->getOperands());
  for (Value &operand : operands)
    if (Value flushed = flushConstant(operand, b))
      operand = flushed;
  return llvm::equal(operands, op->getOperands()) ? Value()
                                                  : recreate(b, op, operands);
}

static bool isKnownTrue(Value condition) {
  if (std::optional<double> splat = getRealSplat(condition))
    return *splat != 0;
  std::optional<ConstantCost> cost = getConstantCost(condition);
  return cost && isAffordable(*cost) &&
         !llvm::is_contained(evaluateConstant(condition).getBytes(), 0);
}

static LogicalResult foldIf(IfOp op, RewriterBase &rewriter) {
  std::optional<double> condition = getRealSplat(op.getCondition());
  if (!condition)
    return dropUnusedResults(op, rewriter);
  Block *taken = op.getBody(*condition != 0 ? 0 : 1);
  Operation *yield = taken->getTerminator();
  rewriter.inlineBlockBefore(taken, op);
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
  return success();
}

static LogicalResult foldWhile(WhileOp op, RewriterBase &rewriter) {
  if (getRealSplat(op.getInputs().front()) != 0.0)
    return dropIdleValues(op, rewriter);
  rewriter.replaceOp(op, op.getInputs());
  return success();
}

LogicalResult simplify::foldConstants(Operation *op, RewriterBase &rewriter) {
  if (auto branch = dyn_cast<IfOp>(op))
    return foldIf(branch, rewriter);
  if (auto loop = dyn_cast<WhileOp>(op))
    return foldWhile(loop, rewriter);
  if (auto check = dyn_cast<CheckOp>(op)) {
    if (!isKnownTrue(check.getCondition()))
      return failure();
    rewriter.eraseOp(op);
    return success();
  }
  if (!isa<TensorOpInterface>(op) || isa<ConstantOp>(op) || isLayout(op))
    return failure();
  return success(succeeded(applyRule(keepSplat, op, rewriter)) ||
                 succeeded(applyRule(computeBeforeBroadcast, op, rewriter)) ||
                 succeeded(applyRule(moveBeforeWidening, op, rewriter)) ||
                 succeeded(applyRule(joinBeforeWidening, op, rewriter)) ||
                 (isWorthFolding(op) && foldOp(rewriter, op)) ||
                 succeeded(applyRule(flushOperands, op, rewriter)));
}

namespace {
struct FoldConstants : xlac::impl::FoldConstantsPassBase<FoldConstants> {
  void runOnOperation() override {
    rewriteGreedily(getOperation(), foldConstants);
  }
};
} // namespace
