//===- Resampling.cpp - Images at other positions -------------------------===//

#include "Resampling.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Beyond this f32 cannot tell neighbouring pixels apart.
static constexpr int64_t maxImageSize = 1 << 24;

bool legalize::hasHalfPixelCenters(const Node &node) {
  return node.has("half_pixel_centers") && node.getBool("half_pixel_centers");
}

FailureOr<Dims> legalize::checkTargetSize(Node &node, const Dims &size) {
  Value images = node.getInput(0);
  auto refuse = [&] {
    return node.refuse(
        "needs heights and widths in [1, {0}], but resizes {1} to {2}",
        maxImageSize, images, size);
  };
  if (size.size() != 2)
    return refuse();
  for (Size extent : size.join(node.getDims(images).pick({1, 2}))) {
    if (!node.requireAtMost(1, extent) || isAtMost(maxImageSize + 1, extent))
      return refuse();
    // This comes first, or the limit would pass for a bound.
    XLAC_TRY(node.checkShape(extent));
    if (!node.requireAtMost(extent, maxImageSize))
      return refuse();
  }
  if (hasHalfPixelCenters(node) && node.getBool("align_corners"))
    return node.refuse("cannot have both align_corners and half_pixel_centers");
  return node.resolve(size);
}

FailureOr<Dims> legalize::getTargetSize(Node &node) {
  return checkTargetSize(node, node.getSizes("size"));
}

Expr legalize::getPixels(Node &node, const Dims &shape, int64_t axis) {
  return getPositions(node, shape, axis).to(DType::F32);
}

Expr legalize::getScale(Node &node, Size from, Size to) {
  Size inset =
      node.getBool("align_corners") ? minimum(minimum(from, to) - 1, 1) : 0;
  // Rounding the quotient to f64 first does not change it.
  Expr length(node, node.materialize(from - inset, DType::F64));
  return (length / length.splatSize(to - inset)).to(DType::F32);
}

Expr legalize::getSourcePositions(Node &node, Size from, Size to) {
  Expr pixels = getPixels(node, to, 0);
  if (hasHalfPixelCenters(node))
    pixels = pixels + 0.5;
  return pixels * spread(getScale(node, from, to), pixels);
}

Expr legalize::getSourceCoordinates(Node &node, Size from, Size to) {
  Expr positions = getSourcePositions(node, from, to);
  return hasHalfPixelCenters(node) ? positions - 0.5 : positions;
}

Value legalize::foldTable(Expr table) {
  Node &node = table.getNode();
  std::optional<Tensor> known = node.getLegalizer().evaluate(table);
  return known ? node.resize(node.constant(*known), table.getDims())
               : Value(table);
}

/// The pixels at whole `coordinates`, or at the nearest edge, of `length`.
static Value toSources(Expr coordinates, Size length) {
  return foldTable(min(max(coordinates, 0), coordinates.splatSize(length - 1))
                       .to(DType::I32));
}

Expr legalize::takePixels(Expr images, int64_t axis, Expr coordinates) {
  Node &node = images.getNode();
  Value sources = toSources(coordinates, node.getDim(images, axis));
  return {node, node.gather(images, sources, axis)};
}

/// Weighs `pixels`, which have a dimension for the taps after `axis`.
static Value weigh(Node &node, Value pixels, int64_t axis, const Taps &taps) {
  Value weights = node.convert(foldTable(taps.weights), getDType(pixels));
  return node.mul(
      pixels, node.broadcast(weights, node.getDims(pixels), {axis, axis + 1}));
}

Expr legalize::applyTaps(Expr images, int64_t axis, const Taps &taps) {
  Node &node = images.getNode();
  Expr pixels = takePixels(images, axis, taps.coordinates).to(DType::F32);
  Value terms = weigh(node, pixels, axis, taps);
  return {node, node.reduce(Combiner::Sum, terms, axis + 1)};
}

Expr legalize::revertTaps(Expr gradients, int64_t axis, Size length,
                          const Taps &taps) {
  Node &node = gradients.getNode();
  Shape swap = getSequence(getRank(gradients));
  std::swap(swap[0], swap[axis]);
  Value rows = node.transpose(gradients, swap);
  Dims shape = node.getDims(rows);
  Dims repeated = taps.weights.getDims().join(shape.dropFront());
  Value shares = weigh(node, broadcastAlong(node, rows, repeated, 1), 0, taps);
  Value zeros = node.splat(getDType(rows), shape.with(0, length), 0);
  rows = scatterRows(node, Combiner::Sum, zeros, 1,
                     toSources(taps.coordinates, length), shares);
  return {node, node.transpose(rows, swap)};
}
