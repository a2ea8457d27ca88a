//===- Warp.cpp - Warping and resampling ----------------------------------===//
//
// Positions are worked out in f32, in TensorFlow's order, because their
// rounding picks the pixels.
//
//===----------------------------------------------------------------------===//

#include "Builders/Quantization.h"
#include "Builders/Resampling.h"

#include "llvm/ADT/StringSwitch.h"

#include <numbers>

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// ScaleAndTranslate
//===----------------------------------------------------------------------===//

namespace {
/// How much a pixel counts by its distance from a sample.
struct Filter {
  double radius;
  Expr (*weigh)(Expr distance);
};
} // namespace

template <int radius>
static Expr weighLanczos(Expr x) {
  Expr angle = x * std::numbers::pi;
  Expr lobe = radius * sin(angle) * sin(angle / radius) / (angle * angle);
  return select(x > radius, x.splat(0), select(x <= 1e-3, x.splat(1), lobe));
}

/// A deviation of a half, cut off at three of them.
static Expr weighGaussian(Expr x) {
  return select(x < 1.5, exp(-2 * x * x), x.splat(0));
}

static Expr weighBox(Expr x) {
  return select(x == 0.5, x, (x < 0.5).to(x.getDType()));
}

static Expr weighTriangle(Expr x) { return max(1 - x, 0); }

static Expr weighKeys(Expr x) {
  Expr near = (1.5 * x - 2.5) * x * x + 1;
  Expr far = ((2.5 - 0.5 * x) * x - 4) * x + 2;
  return select(x < 1, near, select(x < 2, far, x.splat(0)));
}

static Expr weighMitchell(Expr x) {
  Expr near = (7.0 / 6 * x - 2) * x * x + 8.0 / 9;
  Expr far = ((2 - 7.0 / 18 * x) * x - 10.0 / 3) * x + 16.0 / 9;
  return select(x < 1, near, select(x < 2, far, x.splat(0)));
}

static FailureOr<Filter> getFilter(Node &node) {
  StringRef name = node.getString("kernel_type");
  auto filter = llvm::StringSwitch<std::optional<Filter>>(name)
                    .CaseLower("lanczos1", Filter{1, weighLanczos<1>})
                    .CaseLower("lanczos3", Filter{3, weighLanczos<3>})
                    .CaseLower("lanczos5", Filter{5, weighLanczos<5>})
                    .CaseLower("gaussian", Filter{1.5, weighGaussian})
                    .CaseLower("box", Filter{1, weighBox})
                    .CaseLower("triangle", Filter{1, weighTriangle})
                    .CaseLower("keyscubic", Filter{2, weighKeys})
                    .CaseLower("mitchellcubic", Filter{2, weighMitchell})
                    .Default(std::nullopt);
  if (!filter)
    return node.refuse("does not support kernel_type = \"{0}\"; it takes "
                       "lanczos1, lanczos3, lanczos5, gaussian, box, triangle, "
                       "keyscubic or mitchellcubic",
                       name);
  return *filter;
}

/// Checks what the op and its gradient share.
static FailureOr<Filter> checkScaling(Node &node) {
  for (StringRef name : {"scale", "translation"})
    if (!node.requireEqual(node.getCount(node.getInput(name)), 2))
      return node.refuse("needs 2 elements in its input '{0}', but has {1}",
                         name, node.getInput(name));
  if (!node.requireAtMost(1, node.getDim(node.getInput(0), 3)))
    return node.refuse("needs at least one channel, but has {0}",
                       node.getInput(0));
  node.checkAtRunTime(Expr(node, node.getInput("scale")) > 0,
                      "a scale is not positive");
  return getFilter(node);
}

/// The weights of each sample add up to one, unless it lies outside the image.
static Taps getFilterTaps(Node &node, Filter filter, int64_t axis, Size from,
                          Size to) {
  auto read = [&](StringRef name) {
    Value element = node.sliceAxis(node.getInput(name), 0, axis - 1, 1);
    return Expr(node, node.reshape(element, {}));
  };
  Expr step = (1 / read("scale").to(DType::F64)).to(DType::F32);
  Expr origin = -step * read("translation");
  // To take out what fewer pixels cannot show, the filter is made wider.
  bool isStretched = node.getBool("antialias");
  Expr stretch = isStretched ? max(step, 1) : step.splat(1);
  Expr reach = stretch * filter.radius;
  Expr widest = min(2 * ceil(reach) + 1, reach.splatSize(from));
  Size count =
      isStretched
          ? maximum(node.evaluateSize(widest.to(DType::I32)), 1)
                .assume({1, from.getBound()})
          : minimum(2 * std::lround(std::ceil(filter.radius)) + 1, from);
  Dims shape = {to, count};

  Expr centers =
      (getPixels(node, to, 0) + 0.5) * spread(step, to) + spread(origin, to);
  auto perTap = [&](Expr perSample) {
    return broadcastAlong(node, perSample, shape, 1);
  };
  auto clamp = [&](Expr pixel) {
    return min(max(pixel, 0), pixel.splatSize(from - 1));
  };
  Expr first = clamp(ceil(centers - spread(reach, to) - 0.5));
  Expr last = clamp(floor(centers + spread(reach, to) - 0.5));
  Expr sources = perTap(first) + getPixels(node, shape, 1);
  Expr distances =
      abs((sources + 0.5 - perTap(centers)) * spread(1 / stretch, shape));
  Expr zeros = sources.splat(0);
  Expr weights =
      select(sources <= perTap(last), filter.weigh(distances), zeros);

  Expr totals(node, node.reduce(Combiner::Sum, weights, 1));
  Expr isSampled = (centers >= 0) & (centers <= centers.splatSize(from)) &
                   (abs(totals) >= 1000 * std::numeric_limits<float>::min());
  return {sources,
          select(perTap(isSampled), weights * perTap(1 / totals), zeros)};
}

static Outputs lowerScaleAndTranslate(Node &node) {
  Dims size = XLAC_TRY(getTargetSize(node));
  Filter filter = XLAC_TRY(checkScaling(node));
  Expr images = Expr(node, node.getInput(0)).to(DType::F32);
  for (int64_t axis : {1, 2})
    images =
        applyTaps(images, axis,
                  getFilterTaps(node, filter, axis, node.getDim(images, axis),
                                size[axis - 1]));
  return images;
}

static Outputs lowerScaleAndTranslateGrad(Node &node) {
  Dims size = XLAC_TRY(
      checkTargetSize(node, node.getDims(node.getInput(1)).pick({1, 2})));
  Filter filter = XLAC_TRY(checkScaling(node));
  Expr dy(node, node.getInput(0));
  for (int64_t axis : {1, 2})
    dy = revertTaps(dy, axis, size[axis - 1],
                    getFilterTaps(node, filter, axis, size[axis - 1],
                                  node.getDim(dy, axis)));
  return dy;
}

//===----------------------------------------------------------------------===//
// ImageProjectiveTransform
//===----------------------------------------------------------------------===//

/// Takes coordinates past an edge back into an axis of `pixels`, as the node's
/// fill_mode says.
static Expr foldIntoImage(Expr x, Size pixels) {
  Node &node = x.getNode();
  StringRef mode =
      node.has("fill_mode") ? node.getString("fill_mode") : "CONSTANT";
  if (mode == "CONSTANT")
    return x;
  Expr length = x.splatSize(pixels), last = x.splatSize(pixels - 1);
  if (mode != "NEAREST") {
    Expr distance = abs(x), before = x, after = x;
    if (mode == "REFLECT") {
      Expr period = x.splatSize(2 * pixels);
      Expr rest = distance - period * floor(distance / period);
      before = select(rest > length, period - rest, rest - 1);
      after = select(rest >= length, period - rest - 1, rest);
    } else {
      // TensorFlow counts the turns in a length that is one pixel short.
      Expr turns = floor(distance / max(last, 1));
      before = x + length * (turns + 1);
      after = x - length * turns;
    }
    x = select(x < 0, before, select(x > last, after, x));
  }
  return min(max(x, 0), last);
}

namespace {
/// Where in its image each pixel of the result comes from.
struct Origins {
  Expr y, x;
  /// False for a pixel that is projected to infinity.
  Expr isDefined;
};
} // namespace

/// `grid` is [transforms, rows, columns].
static Origins project(Node &node, const Dims &grid) {
  auto getEntry = [&](int64_t index) {
    Value entries = node.sliceAxis(node.getInput("transforms"), 1, index, 1);
    return broadcastAlong(node, node.reshape(entries, grid[0]), grid, {1, 2});
  };
  Expr row = getPixels(node, grid, 1), column = getPixels(node, grid, 2);
  auto combine = [&](int64_t first) {
    Expr across = getEntry(first) * column;
    return across + getEntry(first + 1) * row;
  };
  Dims image = node.getDims(node.getInput("images"));
  Expr depth = combine(6) + 1;
  auto locate = [&](int64_t first, Size pixels) {
    Expr linear = combine(first);
    return foldIntoImage((linear + getEntry(first + 2)) / depth, pixels);
  };
  return {locate(3, image[1]), locate(0, image[2]), depth != 0};
}

static Outputs lowerProjectiveTransform(Node &node) {
  Value images = node.getInput("images"),
        transforms = node.getInput("transforms");
  Size count = node.getDim(transforms, 0);
  if (!node.requireEqual(node.getDim(transforms, 1), 8) ||
      !node.requireBroadcast(count, node.getDim(images, 0)))
    return node.refuse("needs a transform of 8 numbers for each or for all of "
                       "the images {0}, but has {1}",
                       images, transforms);
  Dims size = node.getDims(images).pick({1, 2});
  if (node.has("output_shape")) {
    size = node.getSizes("output_shape");
    auto isPositive = [&](Size side) { return node.requireAtMost(1, side); };
    if (size.size() != 2 || !llvm::all_of(size, isPositive))
      return node.refuse("needs a positive height and width in its input "
                         "'output_shape', but has {0}",
                         size);
  }
  Dims image = node.getDims(images);
  Dims shape = Dims(image[0]).join(size).join(image[3]);
  XLAC_TRY(node.checkShape(shape));
  shape = node.resolve(shape);
  Dims grid = shape.dropBack();

  DType type = getDType(images);
  Expr filler(node, node.has("fill_value") ? node.getInput("fill_value")
                                           : node.splat(DType::F32, {}, 0));
  filler = spread(filler.to(type), shape);
  Size area = image[1] * image[2];
  if (area == 0)
    return filler;

  auto perChannel = [&](Expr perPixel) {
    return broadcastAlong(node, spread(perPixel, grid), shape, 3);
  };
  Value pixels = node.reshape(images, {image[0], area, image[3]});
  DType indexType = llvm::isInt<32>(area.getBound()) ? DType::I32 : DType::I64;
  auto read = [&](Expr row, Expr column) {
    Expr isInside = (row >= 0) & (row < row.splatSize(image[1])) &
                    (column >= 0) & (column < column.splatSize(image[2]));
    Expr start = row.to(indexType);
    start = start * start.splatSize(image[2]);
    Expr index =
        select(isInside, start + column.to(indexType), start.splat(-1));
    Expr found(node, node.gather(pixels, spread(index, grid), 1, 1));
    return select(perChannel(index) >= 0, found, filler);
  };
  auto blend = [&](Expr position, auto readAt) {
    Expr below = floor(position), above = below + 1;
    Expr first = perChannel(above - position) * readAt(below).to(DType::F32);
    return first + perChannel(position - below) * readAt(above).to(DType::F32);
  };

  Origins from = project(node, grid.with(0, node.resolve(count)));
  if (node.getString("interpolation") == "NEAREST") {
    Expr row = roundAway(from.y);
    return select(perChannel(from.isDefined), read(row, roundAway(from.x)),
                  filler);
  }
  Expr blended = blend(from.y, [&](Expr row) {
    return blend(from.x, [&](Expr column) { return read(row, column); });
  });
  return select(perChannel(from.isDefined), blended.to(type), filler);
}

void legalize::registerWarpOps(OpRegistry &ops) {
  StringRef motion = ", scale: {f32}[1], translation: {f32}[1]";
  StringRef filter = ", kernel_type: string = lanczos3, antialias: bool = true";
  ops.addSized("ScaleAndTranslate",
               "images: T[4], sizes size: {i32}[1]" + motion,
               "T: {real}" + filter, lowerScaleAndTranslate);
  ops.addSized("ScaleAndTranslateGrad",
               "grads: T[4], original_image: T[4]" + motion,
               "T: {f32}" + filter, lowerScaleAndTranslateGrad);

  std::string inputs = "images: dtype[4], transforms: {f32}[2]";
  std::string attrs =
      "dtype: {u8 index float}, interpolation: (NEAREST BILINEAR)";
  ops.addSized("ImageProjectiveTransform", inputs, attrs,
               lowerProjectiveTransform);
  inputs += ", sizes output_shape: {i32}[1]";
  attrs += ", fill_mode: (CONSTANT REFLECT WRAP NEAREST) = CONSTANT";
  ops.addSized("ImageProjectiveTransformV2", inputs, attrs,
               lowerProjectiveTransform);
  ops.addSized("ImageProjectiveTransformV3", inputs + ", fill_value: {f32}[0]",
               attrs, lowerProjectiveTransform);
}
