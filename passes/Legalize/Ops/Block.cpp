//===- Block.cpp - Ops that move blocks between dimensions ----------------===//

#include "Builders/Indexing.h"
#include "Builders/Spatial.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Splits dimensions, reorders the parts, and merges them again.
static Value rearrange(Node &node, Value input, const Dims &split,
                       ArrayRef<int64_t> permutation, const Dims &merged) {
  return node.reshape(node.transpose(node.reshape(input, split), permutation),
                      merged);
}

/// The size of a block in each spatial dimension of `input`.
static FailureOr<Shape> getBlock(Node &node, Value input) {
  Shape block = node.has("block_size") ? Shape(2, node.getInt("block_size"))
                                       : node.getInts("block_shape");
  if (!isWithinLimits(block) || llvm::is_contained(block, 0))
    return node.refuse(
        "needs a block of positive and moderate sizes, but has {0}", block);
  if (std::ssize(block) >= getRank(input))
    return node.refuse(
        "needs a batch and {0} spatial dimension(s), but has {1}", block.size(),
        input);
  return block;
}

static Outputs lowerSpaceToDepth(Node &node) {
  Value input = toChannelsLast(node, node.getInput(0));
  int64_t block = XLAC_TRY(getBlock(node, input)).front();
  Dims shape = node.getDims(input);
  std::optional<Size> height =
      divideEvenly(node, shape[1], block, "the height");
  std::optional<Size> width = divideEvenly(node, shape[2], block, "the width");
  if (!height || !width)
    return node.refuse("cannot cut the image {0} into blocks of {1}",
                       node.getInput(0), block);
  shape = node.resolve(shape);
  Dims split = {shape[0], *height, block, *width, block, shape[3]};
  XLAC_TRY(node.checkShape(split));
  return fromChannelsLast(
      node, rearrange(node, input, split, {0, 1, 3, 2, 4, 5},
                      {shape[0], *height, *width, block * block * shape[3]}));
}

static Outputs lowerDepthToSpace(Node &node) {
  Value input = toChannelsLast(node, node.getInput(0));
  int64_t block = XLAC_TRY(getBlock(node, input)).front();
  Size channels = node.getDim(input, 3);
  std::optional<Size> depth =
      divideEvenly(node, channels, block * block, "the number of channels");
  if (!depth)
    return node.refuse("cannot make blocks of {0} by {0} from {1} channels",
                       block, channels);
  Dims shape = node.getDims(input);
  Dims split = {shape[0], shape[1], shape[2], block, block, *depth};
  XLAC_TRY(node.checkShape(split));
  return fromChannelsLast(
      node, rearrange(node, input, split, {0, 1, 3, 2, 4, 5},
                      {shape[0], shape[1] * block, shape[2] * block, *depth}));
}

/// From [batch, size0, block0, size1, block1, ..., rest...] to [block0, block1,
/// ..., batch, size0, size1, ..., rest...].
static Shape getBlocksFirstOrder(int64_t spatialRank, int64_t rank) {
  Shape order;
  for (int64_t dim = 0; dim < spatialRank; ++dim)
    order.push_back(2 * dim + 2);
  order.push_back(0);
  for (int64_t dim = 0; dim < spatialRank; ++dim)
    order.push_back(2 * dim + 1);
  llvm::append_range(order, llvm::seq(2 * spatialRank + 1, rank + spatialRank));
  return order;
}

/// The amounts in `name` for the spatial dimensions, and zero for the others.
static FailureOr<Margins> getSpatialMargins(Node &node, StringRef name,
                                            int64_t spatialRank, int64_t rank) {
  Margins margins = XLAC_TRY(getMargins(node, name, spatialRank));
  for (Dims *amounts : {&margins.low, &margins.high}) {
    amounts->insert(amounts->begin(), 0);
    amounts->resize(rank, 0);
  }
  return margins;
}

static Outputs lowerSpaceToBatch(Node &node) {
  Value input = node.getInput(0);
  Shape block = XLAC_TRY(getBlock(node, input));
  int64_t spatialRank = std::ssize(block), rank = getRank(input);
  Margins margins =
      XLAC_TRY(getSpatialMargins(node, "paddings", spatialRank, rank));
  for (Size amount : margins.low.join(margins.high))
    XLAC_TRY(node.checkShape(amount));
  Value padded = node.pad(input, node.splat(getDType(input), {}, 0),
                          margins.low, margins.high);

  Dims merged = node.getDims(padded), split = {merged[0]};
  for (auto [size, extent] : llvm::zip(llvm::drop_begin(merged), block)) {
    std::optional<Size> count =
        divideEvenly(node, size, extent, "each padded spatial size");
    if (!count)
      return node.refuse("cannot cut the padded input {0} into blocks of {1}",
                         padded, block);
    size = *count;
    split.append({size, extent});
  }
  merged = node.resolve(merged);
  split.append(merged.dropFront(1 + spatialRank));
  XLAC_TRY(node.checkShape(split));
  merged[0] *= getNumElements(block);
  return rearrange(node, padded, split, getBlocksFirstOrder(spatialRank, rank),
                   merged);
}

static Outputs lowerBatchToSpace(Node &node) {
  Value input = node.getInput(0);
  Shape block = XLAC_TRY(getBlock(node, input));
  int64_t spatialRank = std::ssize(block), rank = getRank(input);
  Margins crops = XLAC_TRY(getSpatialMargins(node, "crops", spatialRank, rank));
  std::optional<Size> batch = divideEvenly(node, node.getDim(input, 0),
                                           getNumElements(block), "the batch");
  if (!batch)
    return node.refuse("cannot make blocks of {0} from the batch of {1}", block,
                       input);
  Dims merged = node.getDims(input).with(0, *batch);
  Dims split = Dims(block).join(merged);
  XLAC_TRY(node.checkShape(split));
  for (auto [size, extent] : llvm::zip(llvm::drop_begin(merged), block))
    size *= extent;

  Dims cropped;
  for (auto [size, low, high] :
       llvm::zip_equal(merged, crops.low, crops.high)) {
    Size rest = size - low - high;
    if (!node.requireAtMost(0, rest))
      return node.refuse("cannot crop {0} from the shape {1}",
                         node.getSizes("crops"), merged);
    cropped.push_back(rest.assume({0, size.getBound()}));
  }
  Value whole = rearrange(
      node, input, split,
      invertPermutationVector(getBlocksFirstOrder(spatialRank, rank)), merged);
  return node.slice(whole, crops.low, cropped, Shape(rank, 1));
}

void legalize::registerBlockOps(OpRegistry &ops) {
  StringRef depthAttrs =
      "T: {any string}, block_size: int, data_format: (NHWC NCHW) = NHWC";
  ops.addSized("SpaceToDepth", "input: T[4]", depthAttrs, lowerSpaceToDepth);
  ops.addSized("DepthToSpace", "input: T[4]", depthAttrs, lowerDepthToSpace);
  ops.addSized("SpaceToBatch", "input: T[4], sizes paddings: Tpaddings[2]",
               "T: {any string}, Tpaddings: {index}, block_size: int",
               lowerSpaceToBatch);
  ops.addSized("SpaceToBatchND",
               "input: T, const block_shape: Tblock_shape[1], sizes paddings: "
               "Tpaddings[2]",
               "T: {any string}, Tblock_shape: {index}, Tpaddings: {index}",
               lowerSpaceToBatch);
  ops.addSized("BatchToSpace", "input: T[4], sizes crops: Tidx[2]",
               "T: {any string}, Tidx: {index}, block_size: int",
               lowerBatchToSpace);
  ops.addSized(
      "BatchToSpaceND",
      "input: T, const block_shape: Tblock_shape[1], sizes crops: Tcrops[2]",
      "T: {any string}, Tblock_shape: {index}, Tcrops: {index}",
      lowerBatchToSpace);
}
