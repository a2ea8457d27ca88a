//===- RestoreDilation.cpp - The restore-dilation pass --------------------===//
//
// The two transposes are recognised by how they reorder memory, so it does not
// matter which reshapes surround them.
//
//===----------------------------------------------------------------------===//

#include "xlac/Passes/Simplify/Matching.h"
#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace xlac {
#define GEN_PASS_DEF_RESTOREDILATIONPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

/// The loops that read the input of a transpose in the order of its result,
/// each a count and a stride. Transposes that move elements alike have equal
/// ones.
using Loops = SmallVector<std::pair<int64_t, int64_t>>;

static Loops getLoops(ArrayRef<int64_t> shape, ArrayRef<int64_t> permutation) {
  Shape strides = getStrides(shape);
  Loops loops;
  for (int64_t dim : permutation) {
    int64_t count = shape[dim];
    if (count == 1)
      continue;
    if (!loops.empty() && loops.back().second == count * strides[dim])
      count *= loops.pop_back_val().first;
    loops.emplace_back(count, strides[dim]);
  }
  return loops;
}

static Loops getLoops(TransposeOp op) {
  return getLoops(getShape(op.getInput()), op.getPermutation());
}

/// The loops of space-to-batch that gives `batched`, or those of its inverse.
static Loops getExpectedLoops(ArrayRef<int64_t> batched,
                              ArrayRef<int64_t> blocks, bool isInverse) {
  // [N, size, block, size, block..., C] to [blocks..., N, sizes..., C].
  Shape split = {batched.front() / getNumElements(blocks)};
  Shape permutation, rest = {0};
  for (auto [dim, block] : llvm::enumerate(blocks)) {
    rest.push_back(std::ssize(split));
    permutation.push_back(std::ssize(split) + 1);
    split.append({batched[dim + 1], block});
  }
  llvm::append_range(permutation, rest);
  permutation.push_back(std::ssize(split));
  split.push_back(batched.back());
  if (!isInverse)
    return getLoops(split, permutation);
  return getLoops(inferTransposeShape(split, permutation),
                  invertPermutationVector(permutation));
}

/// The block sizes if `op` is the space-to-batch that gives `batched`.
static std::optional<Shape> findBlocks(TransposeOp op,
                                       ArrayRef<int64_t> batched) {
  ArrayRef<int64_t> sizes = getShape(op);
  Shape strides = inferTransposeShape(getStrides(getShape(op.getInput())),
                                      op.getPermutation());
  Shape resultStrides = getStrides(sizes);
  int64_t imageElements = getNumElements(batched.drop_front());

  // A block is what comes between the elements of a spatial dimension in the
  // input, and is part of the batch in the result.
  Shape blocks(batched.size() - 2, 1);
  int64_t stride = batched.back();
  for (size_t dim = blocks.size(); dim-- > 0;) {
    for (size_t i : llvm::seq(sizes.size()))
      if (batched[dim + 1] > 1 && sizes[i] > 1 && strides[i] == stride &&
          resultStrides[i] >= imageElements)
        blocks[dim] = sizes[i];
    stride *= blocks[dim] * batched[dim + 1];
  }
  int64_t count = getNumElements(blocks);
  if (count == 1 || batched.front() % count != 0 ||
      getLoops(op) != getExpectedLoops(batched, blocks, /*isInverse=*/false))
    return std::nullopt;
  return blocks;
}

/// Follows `conv` to the transpose that alone uses it, if one does. On the way
/// there may be reshapes, and ops that treat all pixels alike: `epilogue` gets
/// the operand by which each of those continues the chain.
static TransposeOp findTranspose(ConvOp conv,
                                 SmallVectorImpl<OpOperand *> &epilogue) {
  int64_t channels = getShape(conv).back();
  for (Value value = conv; Operation *user = getSoleUser(value);
       value = user->getResult(0)) {
    if (isa<ReshapeOp>(user))
      continue;
    if (!isElementwise(user))
      return dyn_cast<TransposeOp>(user);
    for (Value operand : user->getOperands())
      if (operand != value && !isPerChannel(operand, channels))
        return nullptr;
    epilogue.push_back(&*value.use_begin());
  }
  return nullptr;
}

/// The slice that alone uses `value`, reshaped to much the same as `shape`.
static SliceOp findCrop(Value value, ArrayRef<int64_t> shape) {
  Operation *user = getSoleUser(value);
  while (isa_and_nonnull<ReshapeOp>(user))
    user = getSoleUser(user->getResult(0));
  auto slice = dyn_cast_or_null<SliceOp>(user);
  if (!slice || !differByUnitDims(getShape(slice.getInput()), shape) ||
      llvm::count(slice.getStrides(), 1) != getRank(slice))
    return nullptr;
  Shape sizes = mapDims(getShape(slice), getShape(slice.getInput()), shape, 1);
  return sizes.back() == shape.back() ? slice : nullptr;
}

static Value applyEpilogue(ArrayRef<OpOperand *> epilogue, Value value,
                           CoreBuilder &b) {
  ArrayRef<int64_t> shape = getShape(value);
  for (OpOperand *link : epilogue) {
    SmallVector<Value> operands;
    for (OpOperand &operand : link->getOwner()->getOpOperands())
      operands.push_back(
          &operand == link
              ? value
              : b.broadcastTo(getChannelVector(b, operand.get(), shape.back()),
                              shape));
    value = recreate(b, link->getOwner(), operands);
  }
  return value;
}

static void restoreDilation(Operation *op, RewriterBase &rewriter) {
  auto conv = dyn_cast<ConvOp>(op);
  if (!conv || getNumElements(conv.getResult()) == 0 ||
      getNumElements(conv.getInput()) == 0)
    return;
  auto toBatch =
      dyn_cast_or_null<TransposeOp>(getProducerBeforeReshapes(conv.getInput()));
  if (!toBatch)
    return;
  Shape shape(getShape(conv.getInput()));
  std::optional<Shape> blocks = findBlocks(toBatch, shape);
  if (!blocks)
    return;
  SmallVector<OpOperand *> epilogue;
  TransposeOp toSpace = findTranspose(conv, epilogue);
  if (!toSpace || getLoops(toSpace) != getExpectedLoops(getShape(conv), *blocks,
                                                        /*isInverse=*/true))
    return;

  Sliding sliding = Sliding::of(conv);
  for (auto [dim, block] : llvm::enumerate(*blocks)) {
    if (block > 1 && sliding.strides[dim] > 1)
      return;
    shape.front() /= block;
    shape[dim + 1] *= block;
    sliding.dilations[dim] *= block;
    sliding.low[dim] *= block;
    sliding.high[dim] *= block;
  }
  rewriter.setInsertionPoint(toSpace);
  CoreBuilder b(rewriter, conv.getLoc());
  Value result = b.conv(b.reshape(toBatch.getInput(), shape), conv.getFilter(),
                        sliding, conv.getGroups());

  // The crop goes next to the convolution, where it can undo some padding.
  Value old = toSpace;
  ArrayRef<int64_t> whole = getShape(result);
  if (SliceOp crop = findCrop(toSpace, whole)) {
    ArrayRef<int64_t> from = getShape(crop.getInput());
    result = b.slice(result, mapDims(crop.getStarts(), from, whole, 0),
                     mapDims(getShape(crop), from, whole, 1),
                     Shape(whole.size(), 1));
    old = crop;
  }
  result = applyEpilogue(epilogue, result, b);
  rewriter.replaceAllUsesWith(old, b.reshape(result, getShape(old)));
}

namespace {
struct RestoreDilation : xlac::impl::RestoreDilationPassBase<RestoreDilation> {
  void runOnOperation() override {
    rewriteInOrder(getOperation(), restoreDilation);
  }
};
} // namespace
