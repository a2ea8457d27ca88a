//===- Image.cpp - Resizing of images -------------------------------------===//

#include "Builders/Resampling.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

/// From vectors to the columns of a matrix.
static Expr joinColumns(Node &node, ArrayRef<Expr> columns) {
  Values parts;
  for (Expr column : columns)
    parts.push_back(node.reshape(column, column.getDims().join(1)));
  return {node, node.concat(parts, 1)};
}

using Method = Taps (*)(Node &node, Size from, Size to);

static Expr getNearest(Node &node, Size from, Size to) {
  Expr positions = getSourcePositions(node, from, to), below = floor(positions);
  return node.getBool("align_corners")
             ? select(positions - below < 0.5, below, below + 1)
             : below;
}

static Taps getNearestTaps(Node &node, Size from, Size to) {
  Expr nearest = joinColumns(node, getNearest(node, from, to));
  return {nearest, nearest.splat(1)};
}

static Taps getLinearTaps(Node &node, Size from, Size to) {
  Expr exact = getSourceCoordinates(node, from, to), below = floor(exact);
  Expr fraction = exact - below;
  return {joinColumns(node, {below, ceil(exact)}),
          joinColumns(node, {1 - fraction, fraction})};
}

/// Keys's kernel with the given slope at 1, for a distance of at most 2.
static Expr weighCubic(Expr distance, double slope) {
  Expr near =
      (distance - 1) * ((slope + 2) * distance * distance - distance - 1);
  Expr far = slope * (distance - 1) * (distance - 2) * (distance - 2);
  return select(distance <= 1, near, far);
}

/// TensorFlow looks the weights up in a table, so positions are rounded to its
/// steps. With half_pixel_centers it has another slope, and leaves out the taps
/// beyond the edge.
static Taps getCubicTaps(Node &node, Size from, Size to) {
  constexpr double tableSteps = 1024;
  bool isCentered = hasHalfPixelCenters(node);
  Expr exact = getSourceCoordinates(node, from, to), below = floor(exact);
  Expr steps = ((exact - below) * tableSteps).apply(UnaryKind::RoundEven);
  Expr fraction = steps.to(DType::F64) / tableSteps;
  Expr zero = exact.splat(0), total = zero;
  SmallVector<Expr> coordinates, weights;
  for (double step : {-1, 0, 1, 2}) {
    Expr source = below + step;
    Expr weight = weighCubic(abs(step - fraction), isCentered ? -0.5 : -0.75)
                      .to(DType::F32);
    if (isCentered)
      weight = select((source >= 0) & (source < source.splatSize(from)), weight,
                      zero);
    total = total + weight;
    coordinates.push_back(source);
    weights.push_back(weight);
  }
  for (Expr &weight : weights)
    weight = weight / total;
  return {joinColumns(node, coordinates), joinColumns(node, weights)};
}

/// Each source pixel counts by the share of the target pixel that it covers.
static Taps getAreaTaps(Node &node, Size from, Size to) {
  Expr scale = getScale(node, from, to), pixels = getPixels(node, to, 0);
  Expr starts = pixels * spread(scale, pixels);
  Expr ends = (pixels + 1) * spread(scale, pixels);
  Value widest = node.reduce(Combiner::Max,
                             (ceil(ends) - floor(starts)).to(DType::I32), 0);
  // Besides the scale, there are two edges, each of which is rounded.
  int64_t most = ceilDiv(from, maximum(to - 1, 1)).getBound() + 4;
  Dims shape = {to, maximum(node.evaluateSize(widest), 1).assume({1, most})};

  Expr start = broadcastAlong(node, starts, shape, 1);
  Expr end = broadcastAlong(node, ends, shape, 1);
  Expr source = floor(start) + getPixels(node, shape, 1);
  Expr covered = min(source + 1, end) - max(source, start);
  return {min(source, ceil(end) - 1), max(covered, 0) / spread(scale, shape)};
}

//===----------------------------------------------------------------------===//
// Resizing
//===----------------------------------------------------------------------===//

static Outputs lowerResizeNearest(Node &node) {
  Dims size = XLAC_TRY(getTargetSize(node));
  Expr images(node, node.getInput(0));
  Expr rows = getNearest(node, node.getDim(images, 1), size[0]);
  Expr columns = getNearest(node, node.getDim(images, 2), size[1]);
  if (getShape(images)[1] <= size[0].getBound())
    return takePixels(takePixels(images, 2, columns), 1, rows);
  return takePixels(takePixels(images, 1, rows), 2, columns);
}

/// A scalar that says whether the two are equal; null if they never are.
static Value testEqual(Node &node, const Dims &lhs, const Dims &rhs) {
  if (!std::ranges::equal(lhs, rhs, mayEqual))
    return {};
  Value left = node.integers(DType::I64, lhs);
  Value same =
      node.compare(Predicate::Eq, left, node.integers(DType::I64, rhs));
  return node.reduce(Combiner::Min, same, 0);
}

/// Interpolates by differences, which keeps an even area exact. An image of the
/// right size is copied, so that its infinities do not become NaN.
static Outputs lowerResizeBilinear(Node &node) {
  Dims size = XLAC_TRY(getTargetSize(node));
  Expr images(node, node.getInput(0));
  Dims original = images.getDims().pick({1, 2});
  if (original == size)
    return images.to(DType::F32);
  Value isCopy = testEqual(node, original, size);
  auto interpolate = [&](int64_t axis, function_ref<Expr(Expr)> read) {
    Expr exact = getSourceCoordinates(node, original[axis - 1], size[axis - 1]);
    Expr first = read(floor(exact)), second = read(ceil(exact));
    Value weights = foldTable(exact - floor(exact));
    Expr blend =
        first + (second - first) *
                    Expr(node, node.broadcast(weights, first.getDims(), axis));
    return isCopy ? select(spread({node, isCopy}, first), first, blend) : blend;
  };
  auto resizeRows = [&](Expr rows) {
    return interpolate(2, [&](Expr columns) {
      return takePixels(rows, 2, columns).to(DType::F32);
    });
  };
  // Where rows grow in number, each is resized once and then used repeatedly.
  if (original[0].getBound() <= size[0].getBound()) {
    Expr rows = resizeRows(images);
    return interpolate(1, [&](Expr row) { return takePixels(rows, 1, row); });
  }
  return interpolate(
      1, [&](Expr rows) { return resizeRows(takePixels(images, 1, rows)); });
}

static Lowering resize(Method method) {
  return [method](Node &node) -> Outputs {
    Dims size = XLAC_TRY(getTargetSize(node));
    Expr images(node, node.getInput(0));
    for (int64_t axis : {1, 2})
      images =
          applyTaps(images, axis,
                    method(node, node.getDim(images, axis), size[axis - 1]));
    return images;
  };
}

/// Sends each pixel's gradient back to its taps, in images of the given `size`.
static Value buildResizeGrad(Node &node, Method method, const Dims &size) {
  Expr dy = Expr(node, node.getInput(0)).widen();
  for (int64_t axis : {1, 2})
    dy = revertTaps(dy, axis, size[axis - 1],
                    method(node, size[axis - 1], node.getDim(dy, axis)));
  return dy;
}

static Lowering resizeGrad(Method method) {
  return [method](Node &node) -> Outputs {
    Value original = node.getInput(1);
    Dims size =
        XLAC_TRY(checkTargetSize(node, node.getDims(original).pick({1, 2})));
    return node.convert(buildResizeGrad(node, method, size),
                        getDType(original));
  };
}

static Outputs lowerResizeNearestGrad(Node &node) {
  Dims size = XLAC_TRY(getTargetSize(node));
  return node.convert(buildResizeGrad(node, getNearestTaps, size),
                      getDType(node.getInput(0)));
}

void legalize::registerImageOps(OpRegistry &ops) {
  StringRef inputs = "images: T[4], sizes size: {i32}[1]";
  StringRef attrs = "T: {real}, align_corners: bool = false, "
                    "half_pixel_centers: bool = false";
  ops.addSized("ResizeBilinear", inputs, attrs, lowerResizeBilinear);
  ops.addSized("ResizeNearestNeighbor", inputs, attrs, lowerResizeNearest);
  ops.addSized("ResizeBicubic", inputs, attrs, resize(getCubicTaps));
  ops.addSized("ResizeArea", inputs, "T: {real}, align_corners: bool = false",
               resize(getAreaTaps));

  StringRef gradInputs = "grads: {f32}[4], original_image: T[4]";
  ops.addSized("ResizeBilinearGrad", gradInputs, attrs,
               resizeGrad(getLinearTaps));
  ops.addSized("ResizeBicubicGrad", gradInputs, attrs,
               resizeGrad(getCubicTaps));
  ops.addSized("ResizeNearestNeighborGrad", "grads: T[4], sizes size: {i32}[1]",
               attrs, lowerResizeNearestGrad);
}
