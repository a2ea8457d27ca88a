//===- SplitDepth.cpp - The split-depth pass ------------------------------===//

#include "xlac/Analysis/Contraction.h"
#include "xlac/Backends/Common/Repacking.h"
#include "xlac/Backends/Cuda/Passes.h"
#include "xlac/Backends/Cuda/Target.h"

namespace xlac::cuda {
#define GEN_PASS_DEF_SPLITDEPTH
#include "xlac/Backends/Cuda/Passes.h.inc"
} // namespace xlac::cuda

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cuda;
using llvm::divideCeilSigned;

// These follow from an A100's nominal figures, and have not been tuned.
static constexpr int64_t maxParts = 16;
/// A tile that reads little for what it computes, and one of a single row.
static constexpr int64_t tileSide = 64, thinColumns = 8;
/// With less, the second launch takes longer than it saves.
static constexpr int64_t leastDepth = 1024, leastPartDepth = 128,
                         leastMultiplications = int64_t{1} << 21;

/// `divisible` is what the parts must divide.
static int64_t chooseParts(const ContractionShape &shape, int64_t divisible,
                           TargetAttr target) {
  if (!isFloat(shape.type) || shape.groups > 1 || shape.depth < leastDepth ||
      shape.rows * shape.columns < leastMultiplications / shape.depth)
    return 1;
  int64_t blocks =
      shape.batch * divideCeilSigned(shape.rows, tileSide) *
      divideCeilSigned(shape.columns, shape.rows < 16 ? thinColumns : tileSide);
  // A part keeps whole sectors of memory.
  constexpr int64_t sectorElements = 8;
  // The parts double, so aim at the power of two that is nearest to the count.
  auto wantedBlocks = static_cast<int64_t>(
      llvm::bit_floor<uint64_t>(target.getMultiprocessors() * 3 / 2));
  int64_t parts = 1;
  while (parts < maxParts && 2 * parts * blocks <= wantedBlocks &&
         shape.depth >= 2 * parts * leastPartDepth &&
         divisible % (2 * parts * sectorElements) == 0)
    parts *= 2;
  return parts;
}

/// Both return the parts of each sum along the second dimension.
static Value split(CoreBuilder &b, DotOp op, const ContractionShape &shape,
                   int64_t parts) {
  int64_t depth = shape.depth / parts;
  Value lhs = b.transpose(
      b.reshape(op.getLhs(), {shape.batch, shape.rows, parts, depth}),
      {0, 2, 1, 3});
  return b.dot(
      lhs, b.reshape(op.getRhs(), {shape.batch, parts, depth, shape.columns}));
}

static Value split(CoreBuilder &b, ConvOp op, const ContractionShape &shape,
                   int64_t parts, BlobHolders &holders) {
  Shape sizes(getShape(op.getFilter()));
  int64_t channels = sizes.end()[-2] /= parts;
  sizes.back() *= parts;
  auto weights = op.getFilter().getDefiningOp<ConstantOp>();
  Value filter = b.constant(evaluateOn(weights, [&](CoreBuilder &now) {
    Value cut = now.reshape(weights, {shape.depth / (parts * channels), parts,
                                      channels, shape.columns});
    return now.reshape(now.transpose(cut, {0, 2, 1, 3}), sizes);
  }));
  holders.add(filter.getDefiningOp<ConstantOp>());
  return b.reshape(b.conv(op.getInput(), filter, Sliding::of(op), parts),
                   {shape.rows, parts, shape.columns});
}

static bool splitIfThin(Operation *op, TargetAttr target,
                        BlobHolders &holders) {
  ContractionShape shape = ContractionShape::of(op);
  Value rhs = op->getOperand(1);
  auto weights = rhs.getDefiningOp<ConstantOp>();
  auto conv = dyn_cast<ConvOp>(op);
  int64_t parts = chooseParts(shape, getShape(rhs).drop_back().back(), target);
  // A copy of weights that others read would double them.
  if (parts == 1 || (conv && (!weights || !rhs.hasOneUse())))
    return false;
  OpBuilder builder(op);
  CoreBuilder b(builder, op->getLoc());
  Value partial = conv ? split(b, conv, shape, parts, holders)
                       : split(b, cast<DotOp>(op), shape, parts);
  Value result = op->getResult(0);
  result.replaceAllUsesWith(
      b.reshape(b.reduce(Combiner::Sum, partial, 1), getShape(result)));
  op->erase();
  if (conv) {
    holders.releaseIfUnused(weights);
    weights.erase();
  }
  return true;
}

namespace {
struct SplitDepth : cuda::impl::SplitDepthBase<SplitDepth> {
  void runOnOperation() override {
    TargetAttr target = getTargetOf(getOperation());
    BlobHolders holders(getOperation());
    getOperation().walk([&](Operation *op) {
      if (isContraction(op) && splitIfThin(op, target, holders))
        ++numSplit;
    });
  }
};
} // namespace
