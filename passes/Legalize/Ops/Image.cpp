//===- Image.cpp - Resizing of images -------------------------------------===//
//
// Each axis is resized on its own, by gathering at positions worked out here.
// That arithmetic is in f32 as in TensorFlow, whose rounding picks the pixels.
//
//===----------------------------------------------------------------------===//

#include "Builders/Indexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Beyond this f32 cannot tell neighbouring pixels apart.
static constexpr int64_t maxImageSize = 1 << 24;

static bool hasHalfPixelCenters(const Node &node) {
  return node.has("half_pixel_centers") && node.getBool("half_pixel_centers");
}

/// Checks the height and width that the first input is resized to.
static LogicalResult checkTargetSize(Node &node, ArrayRef<int64_t> size) {
  Value images = node.getInput(0);
  auto isValid = [](int64_t extent) {
    return extent > 0 && extent <= maxImageSize;
  };
  if (size.size() != 2 || !llvm::all_of(size, isValid) ||
      !llvm::all_of(getShape(images).slice(1, 2), isValid))
    return node.refuse(
        "needs heights and widths in [1, {0}], but resizes {1} to {2}",
        maxImageSize, images, size);
  if (node.getBool("align_corners") && hasHalfPixelCenters(node))
    return node.refuse("cannot have both align_corners and half_pixel_centers");
  return success();
}

static FailureOr<Shape> getTargetSize(Node &node) {
  Shape size = node.getInts("size");
  XLAC_TRY(checkTargetSize(node, size));
  return size;
}

/// The distance between neighbours among `to` pixels, along an axis of `from`.
static float getScale(Node &node, int64_t from, int64_t to) {
  int64_t inset = node.getBool("align_corners") && from > 1 && to > 1 ? 1 : 0;
  return static_cast<float>(from - inset) / static_cast<float>(to - inset);
}

/// Where each of `to` pixels lies along an axis of `from`, measured from the
/// edge.
static SmallVector<float> getSourcePositions(Node &node, int64_t from,
                                             int64_t to) {
  float scale = getScale(node, from, to),
        center = hasHalfPixelCenters(node) ? 0.5F : 0;
  return llvm::map_to_vector(llvm::seq(to), [&](int64_t pixel) {
    return (static_cast<float>(pixel) + center) * scale;
  });
}

namespace {
/// The weighted pixels that make up each pixel along a resized axis.
struct Taps {
  /// How many each has.
  int64_t count;
  /// Of the axis that they come from.
  int64_t limit;
  Shape sources = {};
  SmallVector<float> weights = {};

  /// The pixel at the whole `position`, or at the nearest edge.
  void add(float position, float weight) {
    sources.push_back(std::clamp<int64_t>(position, 0, limit - 1));
    weights.push_back(weight);
  }
  Shape getShape() const { return {std::ssize(sources) / count, count}; }
};

using Method = Taps (*)(Node &node, int64_t from, int64_t to);
} // namespace

static Taps getNearestTaps(Node &node, int64_t from, int64_t to) {
  bool rounds = node.getBool("align_corners");
  Taps taps = {1, from};
  for (float position : getSourcePositions(node, from, to))
    taps.add(rounds ? std::round(position) : std::floor(position), 1);
  return taps;
}

static Taps getLinearTaps(Node &node, int64_t from, int64_t to) {
  float center = hasHalfPixelCenters(node) ? 0.5F : 0;
  Taps taps = {2, from};
  for (float fromEdge : getSourcePositions(node, from, to)) {
    float position = fromEdge - center, below = std::floor(position);
    taps.add(below, 1 - (position - below));
    taps.add(std::ceil(position), position - below);
  }
  return taps;
}

/// Keys's kernel with the given slope at 1, for a distance of at most 2.
static double weighCubic(double distance, double slope) {
  return distance <= 1
             ? (distance - 1) *
                   ((slope + 2) * distance * distance - distance - 1)
             : slope * (distance - 1) * (distance - 2) * (distance - 2);
}

/// TensorFlow looks the weights up in a table, so positions are rounded to its
/// steps. With half_pixel_centers it has another slope, and leaves out the taps
/// beyond the edge.
static Taps getCubicTaps(Node &node, int64_t from, int64_t to) {
  constexpr float tableSteps = 1024;
  bool isCentered = hasHalfPixelCenters(node);
  Taps taps = {4, from};
  for (float fromEdge : getSourcePositions(node, from, to)) {
    float position = fromEdge - (isCentered ? 0.5F : 0),
          below = std::floor(position);
    double fraction = std::rint((position - below) * tableSteps) / tableSteps;
    float total = 0;
    for (float step : {-1, 0, 1, 2}) {
      bool isLeftOut = isCentered && (below + step < 0 || below + step >= from);
      taps.add(below + step, isLeftOut ? 0
                                       : weighCubic(std::abs(step - fraction),
                                                    isCentered ? -0.5 : -0.75));
      total += taps.weights.back();
    }
    for (float &weight : MutableArrayRef(taps.weights).take_back(taps.count))
      weight /= total;
  }
  return taps;
}

/// Each source pixel counts by the share of the target pixel that it covers.
static Taps getAreaTaps(Node &node, int64_t from, int64_t to) {
  float scale = getScale(node, from, to);
  auto getEdge = [&](int64_t pixel) {
    return static_cast<float>(pixel) * scale;
  };
  Taps taps = {1, from};
  for (int64_t pixel : llvm::seq(to))
    taps.count = std::max<int64_t>(taps.count, std::ceil(getEdge(pixel + 1)) -
                                                   std::floor(getEdge(pixel)));
  for (int64_t pixel : llvm::seq(to)) {
    float start = getEdge(pixel), end = getEdge(pixel + 1);
    for (int64_t tap : llvm::seq(taps.count)) {
      float source = std::floor(start) + static_cast<float>(tap);
      float covered = std::min(source + 1, end) - std::max(source, start);
      taps.add(std::min(source, std::ceil(end) - 1),
               std::max(covered, 0.0F) / scale);
    }
  }
  return taps;
}

/// Every `count`th entry from `first`.
template <typename T>
static SmallVector<T> takeColumn(ArrayRef<T> table, int64_t first,
                                 int64_t count) {
  SmallVector<T> column;
  for (int64_t index = first; index < std::ssize(table); index += count)
    column.push_back(table[index]);
  return column;
}

static Expr takePixels(Expr images, int64_t axis, const Taps &taps,
                       int64_t tap) {
  Node &node = images.getNode();
  Value sources = node.integers(
      DType::I32, takeColumn<int64_t>(taps.sources, tap, taps.count));
  return {node, node.gather(images, sources, axis)};
}

static Outputs lowerResizeNearest(Node &node) {
  Shape size = XLAC_TRY(getTargetSize(node));
  Expr images(node, node.getInput(0));
  for (int64_t axis : {2, 1})
    images = takePixels(
        images, axis,
        getNearestTaps(node, getShape(images)[axis], size[axis - 1]), 0);
  return images;
}

/// Interpolates by differences, which keeps an even area exact.
static Outputs lowerResizeBilinear(Node &node) {
  Shape size = XLAC_TRY(getTargetSize(node));
  Expr images = Expr(node, node.getInput(0)).to(DType::F32);
  if (getShape(images).slice(1, 2) == ArrayRef(size))
    return images;
  for (int64_t axis : {2, 1}) {
    Taps taps = getLinearTaps(node, getShape(images)[axis], size[axis - 1]);
    Expr first = takePixels(images, axis, taps, 0),
         second = takePixels(images, axis, taps, 1);
    Value weights = node.constant(Tensor::copyOf<float>(
        DType::F32, size[axis - 1], takeColumn<float>(taps.weights, 1, 2)));
    images =
        first + (second - first) *
                    Expr(node, node.broadcast(weights, getShape(first), axis));
  }
  return images;
}

/// Weighs `pixels`, which have a dimension for the taps after `axis`.
static Value weigh(Node &node, Value pixels, int64_t axis, const Taps &taps) {
  Value weights = node.convert(node.constant(Tensor::copyOf<float>(
                                   DType::F32, taps.getShape(), taps.weights)),
                               getDType(pixels));
  return node.mul(pixels,
                  node.broadcast(weights, getShape(pixels), {axis, axis + 1}));
}

static Lowering resize(Method method) {
  return [method](Node &node) -> Outputs {
    Shape size = XLAC_TRY(getTargetSize(node));
    Value images = node.convert(node.getInput(0), DType::F32);
    for (int64_t axis : {1, 2}) {
      Taps taps = method(node, getShape(images)[axis], size[axis - 1]);
      Value sources = node.reshape(node.integers(DType::I32, taps.sources),
                                   taps.getShape());
      images = node.reduce(
          Combiner::Sum,
          weigh(node, node.gather(images, sources, axis), axis, taps),
          axis + 1);
    }
    return images;
  };
}

/// Sends each pixel's gradient back to its taps, in images of the given `size`.
static Value buildResizeGrad(Node &node, Method method,
                             ArrayRef<int64_t> size) {
  Value dy = node.widen(node.getInput(0));
  // Each iteration brings its axis to the front.
  dy = node.transpose(dy, {2, 1, 0, 3});
  for (int64_t extent : size) {
    dy = node.transpose(dy, {1, 0, 2, 3});
    Shape shape(getShape(dy)), repeated = shape;
    Taps taps = method(node, extent, shape.front());
    repeated.insert(repeated.begin() + 1, taps.count);
    shape.front() = extent;
    Value shares = weigh(node, broadcastAlong(node, dy, repeated, 1), 0, taps);
    dy = scatterRows(node, Combiner::Sum, node.splat(getDType(dy), shape, 0), 1,
                     node.integers(DType::I32, taps.sources), shares);
  }
  return node.transpose(dy, {2, 1, 0, 3});
}

static Lowering resizeGrad(Method method) {
  return [method](Node &node) -> Outputs {
    Value original = node.getInput(1);
    ArrayRef<int64_t> size = getShape(original).slice(1, 2);
    XLAC_TRY(checkTargetSize(node, size));
    return node.convert(buildResizeGrad(node, method, size),
                        getDType(original));
  };
}

static Outputs lowerResizeNearestGrad(Node &node) {
  Shape size = XLAC_TRY(getTargetSize(node));
  return node.convert(buildResizeGrad(node, getNearestTaps, size),
                      getDType(node.getInput(0)));
}

void legalize::registerImageOps(OpRegistry &ops) {
  StringRef inputs = "images: T[4], const size: {i32}[1]";
  StringRef attrs = "T: {real}, align_corners: bool = false, "
                    "half_pixel_centers: bool = false";
  ops.add("ResizeBilinear", inputs, attrs, lowerResizeBilinear);
  ops.add("ResizeNearestNeighbor", inputs, attrs, lowerResizeNearest);
  ops.add("ResizeBicubic", inputs, attrs, resize(getCubicTaps));
  ops.add("ResizeArea", inputs, "T: {real}, align_corners: bool = false",
          resize(getAreaTaps));

  StringRef gradInputs = "grads: {f32}[4], original_image: T[4]";
  ops.add("ResizeBilinearGrad", gradInputs, attrs, resizeGrad(getLinearTaps));
  ops.add("ResizeBicubicGrad", gradInputs, attrs, resizeGrad(getCubicTaps));
  ops.add("ResizeNearestNeighborGrad", "grads: T[4], const size: {i32}[1]",
          attrs, lowerResizeNearestGrad);
}
