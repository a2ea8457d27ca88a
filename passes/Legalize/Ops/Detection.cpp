//===- Detection.cpp - Ops on boxes ---------------------------------------===//
//
// A box is a row [y1, x1, y2, x2] of two opposite corners.
//
//===----------------------------------------------------------------------===//

#include "Builders/Indexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static LogicalResult checkBoxes(Node &node, Value boxes, StringRef perBox) {
  Value other = node.getInput(perBox);
  if (getShape(boxes) != ArrayRef<int64_t>{getNumElements(other), 4})
    return node.refuse(
        "needs a box of 4 numbers for each of its '{0}' {1}, but "
        "has {2}",
        perBox, other, boxes);
  return success();
}

static Expr getCoordinate(Node &node, Value boxes, int64_t column) {
  return {node, node.reshape(node.sliceAxis(boxes, 1, column, 1),
                             getShape(boxes).front())};
}

/// [boxes, count]: where the samples lie along the rows (axis 0) or the columns
/// of an image whose last pixel is at `last`.
static Expr getSamplePositions(Node &node, int64_t axis, int64_t last,
                               int64_t count) {
  Value boxes = node.getInput("boxes");
  Shape shape = {getShape(boxes).front(), count};
  Expr from = broadcastAlong(node, getCoordinate(node, boxes, axis), shape, 1);
  Expr to =
      broadcastAlong(node, getCoordinate(node, boxes, axis + 2), shape, 1);
  if (count == 1)
    return 0.5 * (from + to) * last;
  // In f64, so that it stays a correctly rounded division.
  Expr step =
      (((to - from) * last).to(DType::F64) / (count - 1)).to(DType::F32);
  // Both products are rounded before the sum, as in TensorFlow. That decides
  // whether a sample at the edge is inside the image.
  return from * last + getPositions(node, shape, 1).to(DType::F32) * step;
}

static Outputs lowerCropAndResize(Node &node) {
  Expr boxes(node, node.getInput("boxes")),
      sources(node, node.getInput("box_ind"));
  ArrayRef<int64_t> image = getShape(node.getInput(0));
  XLAC_TRY(checkBoxes(node, boxes, "box_ind"));
  Shape size = node.getInts("crop_size");
  if (size.size() != 2 || std::min({size[0], size[1], image[1], image[2]}) < 1)
    return node.refuse(
        "needs positive heights and widths, but crops {0} to {1}",
        node.getInput(0), size);
  Shape grid = {getNumElements(sources), size[0], size[1]}, shape = grid;
  shape.push_back(image[3]);
  XLAC_TRY(node.checkShape(shape));
  node.checkAtRunTime(isInRange(sources, image[0]),
                      "a box_ind is not in [0, " + Twine(image[0]) + ")");
  node.checkAtRunTime(isFinite(boxes), "a box is NaN or infinite");
  Expr outside(node, node.splat(DType::F32, shape,
                                node.getFloat("extrapolation_value")));
  if (image[0] == 0)
    return outside;

  Expr y = broadcastAlong(
      node, getSamplePositions(node, 0, image[1] - 1, size[0]), grid, 2);
  Expr x = broadcastAlong(
      node, getSamplePositions(node, 1, image[2] - 1, size[1]), grid, 1);
  Expr firstRow =
      broadcastAlong(node, sources.to(DType::I64), grid, {1, 2}) * image[1];
  Value pixels = node.reshape(node.getInput(0),
                              {getNumElements(image.drop_back()), image[3]});
  auto read = [&](Expr row, Expr column) {
    Expr start = (firstRow + row.to(DType::I64)) * image[2];
    return Expr(node, node.gather(pixels, start + column.to(DType::I64), 0))
        .to(DType::F32);
  };
  auto spread = [&](Expr perPixel) {
    return broadcastAlong(node, perPixel, shape, 3);
  };
  auto blend = [&](Expr position, auto readAt) {
    Expr first = readAt(floor(position)), second = readAt(ceil(position));
    return first + (second - first) * spread(position - floor(position));
  };
  auto round = [](Expr position) {
    return select(position - floor(position) < 0.5, floor(position),
                  ceil(position));
  };
  Expr inside =
      node.getString("method") == "nearest"
          ? read(round(y), round(x))
          : blend(y, [&](Expr row) {
              return blend(x, [&](Expr column) { return read(row, column); });
            });
  return select(
      spread((y >= 0) & (y <= image[1] - 1) & (x >= 0) & (x <= image[2] - 1)),
      inside, outside);
}

/// Intersection over union of each box with the one at `chosen`. It is zero for
/// a box without area.
static Expr buildOverlaps(Node &node, Value boxes, Value chosen) {
  Value other =
      node.broadcastTo(node.gather(boxes, chosen, 0), getShape(boxes));
  Expr one(node, node.splat(DType::F32, getShape(boxes).front(), 1));
  Expr area = one, otherArea = one, shared = one;
  for (int64_t axis : {0, 1}) {
    auto getExtent = [&](Value corners) {
      Expr a = getCoordinate(node, corners, axis),
           b = getCoordinate(node, corners, axis + 2);
      return std::pair{min(a, b), max(a, b)};
    };
    auto [low, high] = getExtent(boxes);
    auto [otherLow, otherHigh] = getExtent(other);
    area = area * (high - low);
    otherArea = otherArea * (otherHigh - otherLow);
    shared = shared * max(min(high, otherHigh) - max(low, otherLow), 0);
  }
  return select((area > 0) & (otherArea > 0),
                shared / (area + otherArea - shared), one.splat(0));
}

/// The chosen indices, their scores and their number. Each iteration takes the
/// best box that is left and lowers the scores of those that overlap it. A box
/// that is out of the running has the score -inf.
static FailureOr<Values> suppress(Node &node, Expr sigma) {
  Value boxes = node.widen(node.getInput("boxes"));
  Expr scores(node, node.getInput("scores"));
  DType type = scores.getDType();
  XLAC_TRY(checkBoxes(node, boxes, "scores"));
  if (!node.getBool("pad_to_max_output_size"))
    return refuseDataDependentShape(
        node, {node.getInput("boxes"), scores},
        "; or export it with pad_to_max_output_size");
  int64_t limit = node.getInt("max_output_size");
  XLAC_TRY(node.checkShape(limit));
  Expr tolerated(node, node.getInput("iou_threshold"));
  node.checkAtRunTime((tolerated >= 0) & (tolerated <= 1),
                      "iou_threshold is not in [0, 1]");
  node.checkAtRunTime(sigma >= 0, "soft_nms_sigma is negative");

  ArrayRef<int64_t> shape = getShape(scores);
  auto spread = [&](Value scalar, ArrayRef<int64_t> to) {
    return Expr(node, node.broadcastTo(scalar, to));
  };
  Expr least = spread(node.getInput("score_threshold"), shape).to(type);
  Expr out = scores.splat(-INFINITY), softness = spread(sigma, shape);
  Values state = {node.splat(DType::I32, limit, 0), node.splat(type, limit, 0),
                  node.splat(DType::I32, {}, 0),
                  select(scores > least, scores, out)};
  auto takeBest = [&](Value iteration, ArrayRef<Value> current) {
    Expr left(node, current[3]);
    Value best = node.argReduce(Combiner::ArgMax, left, 0, DType::I32);
    Expr score(node, node.gather(left, best, 0)), isFound = score > -INFINITY;
    Expr isSlot =
        spread(isFound, limit) & (Expr(node, node.iota(DType::I32, limit, 0)) ==
                                  spread(iteration, limit));

    Expr overlap = buildOverlaps(node, boxes, best).to(type);
    Expr isSoft = softness > 0;
    left =
        select(isSoft, left * exp(-0.5 / softness * overlap * overlap), left);
    Expr isOther =
        Expr(node, node.iota(DType::I32, shape, 0)) != spread(best, shape);
    Expr stays = isOther & (left > least) &
                 (isSoft | (overlap <= spread(tolerated, shape).to(type)));
    return Values{node.select(isSlot, spread(best, limit), current[0]),
                  node.select(isSlot, spread(score, limit), current[1]),
                  node.add(current[2], isFound.to(DType::I32)),
                  select(stays, left, out)};
  };
  state =
      XLAC_TRY(node.buildLoop(std::min(limit, shape.front()), state, takeBest));
  state.pop_back();
  return state;
}

static Outputs lowerNonMaxSuppressionV4(Node &node) {
  Value sigma = node.splat(getDType(node.getInput(0)), {}, 0);
  Values results = XLAC_TRY(suppress(node, {node, sigma}));
  return Values{results[0], results[2]};
}

void legalize::registerDetectionOps(OpRegistry &ops) {
  ops.add("CropAndResize",
          "image: T[4], boxes: {f32}[2], box_ind: {i32}[1], const crop_size: "
          "{i32}[1]",
          "T: {real}, method: (bilinear nearest) = bilinear, "
          "extrapolation_value: float = 0",
          lowerCropAndResize);

  StringRef inputs =
      "boxes: T[2], scores: T[1], const max_output_size: {i32}[0], ";
  StringRef attrs = "T: {f16 f32}, pad_to_max_output_size: bool = false";
  ops.add("NonMaxSuppressionV4",
          inputs +
              "iou_threshold: T_threshold[0], score_threshold: T_threshold[0]",
          attrs + ", T_threshold: {f16 f32}", lowerNonMaxSuppressionV4);
  ops.add(
      "NonMaxSuppressionV5",
      inputs +
          "iou_threshold: T[0], score_threshold: T[0], soft_nms_sigma: T[0]",
      attrs, [](Node &node) {
        return suppress(node, {node, node.getInput("soft_nms_sigma")});
      });
}
