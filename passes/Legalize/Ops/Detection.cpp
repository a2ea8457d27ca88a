//===- Detection.cpp - Ops on boxes ---------------------------------------===//
//
// A box is a row [y1, x1, y2, x2] of two opposite corners.
//
//===----------------------------------------------------------------------===//

#include "Detection.h"

#include "Builders/Positions.h"
#include "Builders/Spread.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static LogicalResult checkBoxes(Node &node, Value boxes, StringRef perBox) {
  Value other = node.getInput(perBox);
  if (!node.requireEqual(node.getDims(boxes), {node.getCount(other), 4}))
    return node.refuse(
        "needs a box of 4 numbers for each of its '{0}' {1}, but "
        "has {2}",
        perBox, other, boxes);
  return success();
}

static Expr getCoordinate(Node &node, Value boxes, int64_t column) {
  return {node, node.reshape(node.sliceAxis(boxes, 1, column, 1),
                             node.getDim(boxes, 0))};
}

/// [boxes, count]: where the samples lie along the rows (axis 0) or the columns
/// of an image whose last pixel is at `last`.
static Expr getSamplePositions(Node &node, int64_t axis, Size lastPixel,
                               Size count) {
  Value boxes = node.getInput("boxes");
  Dims shape = {node.getDim(boxes, 0), count};
  Expr from = broadcastAlong(node, getCoordinate(node, boxes, axis), shape, 1);
  Expr to =
      broadcastAlong(node, getCoordinate(node, boxes, axis + 2), shape, 1);
  Expr last = from.splatSize(lastPixel);
  auto getMiddle = [&] { return 0.5 * (from + to) * last; };
  if (count == 1)
    return getMiddle();
  // In f64, so that it stays a correctly rounded division.
  Expr span = ((to - from) * last).to(DType::F64);
  Expr step = (span / span.splatSize(count - 1)).to(DType::F32);
  // Both products are rounded before the sum, as in TensorFlow. That decides
  // whether a sample at the edge is inside the image.
  Expr positions =
      from * last + getPositions(node, shape, 1).to(DType::F32) * step;
  if (!mayEqual(count, 1))
    return positions;
  Expr middle = getMiddle();
  return select(span.splatSize(count) == 1, middle, positions);
}

static Outputs lowerCropAndResize(Node &node) {
  Expr boxes(node, node.getInput("boxes")),
      sources(node, node.getInput("box_ind"));
  XLAC_TRY(checkBoxes(node, boxes, "box_ind"));
  Dims image = node.getDims(node.getInput(0)),
       size = node.getSizes("crop_size");
  auto isPositive = [&](Size side) { return node.requireAtMost(1, side); };
  if (size.size() != 2 ||
      !llvm::all_of(size.join(image.pick({1, 2})), isPositive))
    return node.refuse(
        "needs positive heights and widths, but crops {0} to {1}",
        node.getInput(0), size);
  Dims shape = sources.getDims().join(size).join(image[3]);
  XLAC_TRY(node.checkShape(shape));
  image = node.resolve(image);
  shape = node.resolve(shape);
  Dims grid = shape.dropBack();
  node.checkAtRunTime(isInRange(sources, image[0]),
                      image[0].isFixed()
                          ? "a box_ind is not in [0, " + image[0].format() + ")"
                          : "a box_ind is not that of an image");
  node.checkAtRunTime(isFinite(boxes), "a box is NaN or infinite");
  Expr outside(node, node.splat(DType::F32, shape,
                                node.getFloat("extrapolation_value")));
  if (image[0] == 0)
    return outside;

  Expr y = broadcastAlong(
      node, getSamplePositions(node, 0, image[1] - 1, grid[1]), grid, 2);
  Expr x = broadcastAlong(
      node, getSamplePositions(node, 1, image[2] - 1, grid[2]), grid, 1);
  Expr firstRow = broadcastAlong(node, sources.to(DType::I64), grid, {1, 2});
  firstRow = firstRow * firstRow.splatSize(image[1]);
  Value pixels =
      node.reshape(node.getInput(0), {image.dropBack().getCount(), image[3]});
  auto read = [&](Expr row, Expr column) {
    Expr start = firstRow + row.to(DType::I64);
    start = start * start.splatSize(image[2]);
    return Expr(node, node.gather(pixels, start + column.to(DType::I64), 0))
        .to(DType::F32);
  };
  auto perChannel = [&](Expr perPixel) {
    return broadcastAlong(node, perPixel, shape, 3);
  };
  auto blend = [&](Expr position, auto readAt) {
    Expr first = readAt(floor(position)), second = readAt(ceil(position));
    return first + (second - first) * perChannel(position - floor(position));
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
  Expr isInside = (y >= 0) & (y <= y.splatSize(image[1] - 1)) & (x >= 0) &
                  (x <= x.splatSize(image[2] - 1));
  return select(perChannel(isInside), inside, outside);
}

//===----------------------------------------------------------------------===//
// Non-max suppression
//===----------------------------------------------------------------------===//

Expr legalize::buildOverlaps(function_ref<Expr(int64_t)> first,
                             function_ref<Expr(int64_t)> second) {
  struct Sides {
    Expr first, second, shared;
  };
  auto measure = [&](int64_t axis) {
    auto getExtent = [&](function_ref<Expr(int64_t)> corners) {
      Expr a = corners(axis), b = corners(axis + 2);
      return std::pair{min(a, b), max(a, b)};
    };
    auto [low, high] = getExtent(first);
    auto [otherLow, otherHigh] = getExtent(second);
    return Sides{high - low, otherHigh - otherLow,
                 max(min(high, otherHigh) - max(low, otherLow), 0)};
  };
  Sides heights = measure(0), widths = measure(1);
  Expr area = heights.first * widths.first,
       otherArea = heights.second * widths.second,
       shared = heights.shared * widths.shared;
  return select((area > 0) & (otherArea > 0),
                shared / (area + otherArea - shared), area.splat(0));
}

/// A scalar that some versions of the op take, or else `otherwise`.
static Expr getOptionalInput(Node &node, StringRef name, Value otherwise) {
  return {node, node.has(name) ? node.getInput(name) : otherwise};
}

namespace {
/// Takes the best box that is left, again and again, and lowers the scores of
/// those that overlap it. A box that is out of the running has the score -inf.
struct Suppression {
  Node &node;
  /// How much the boxes at some positions overlap the one at a scalar position.
  function_ref<Expr(Expr positions, Expr chosen)> getOverlaps;
  /// Scalars: the greatest overlap that leaves a box in, the score that it must
  /// exceed, and the width of a soft decay.
  Expr tolerated, least, sigma;
  Expr scores;
  /// How many boxes may be taken, and how many the results have room for.
  Size rounds, slots;

  /// The chosen positions, their scores and their number, before any is chosen.
  Values getEmptyResults() const;
  /// Those among the boxes at `positions`, for as long as the best of them has
  /// a score above `floor`.
  FailureOr<Values> chooseAmong(Expr positions, Expr floor,
                                bool endsEarly) const;
  /// Those among all, of which only the `first` best are looked at, and four
  /// times as many whenever these prove too few.
  FailureOr<Values> chooseAmongBest(int64_t first) const;
};
} // namespace

Values Suppression::getEmptyResults() const {
  return {node.splat(DType::I32, slots, 0),
          node.splat(scores.getDType(), slots, 0),
          node.splat(DType::I32, {}, 0)};
}

FailureOr<Values> Suppression::chooseAmong(Expr positions, Expr floor,
                                           bool endsEarly) const {
  Expr original = take(scores, positions), out = original.splat(-INFINITY);
  Expr softness = spread(sigma, out), isSoft = softness > 0;
  auto takeBest = [&](Value round, ArrayRef<Value> current) {
    Expr left(node, current[3]);
    // A negative score rises as it decays, but TensorFlow keeps its turn.
    Expr priority = select(isSoft, min(left, original), left);
    Expr best(node, node.argReduce(Combiner::ArgMax, priority, 0, DType::I32));
    Expr score = take(left, best), chosen = take(positions, best);
    Expr isFound = min(score, take(original, best)) > floor;
    Expr slot = select(isFound, {node, round}, best.splat(-1));

    Expr overlap = getOverlaps(positions, chosen).to(left.getDType());
    left =
        select(isSoft, left * exp(-0.5 / softness * overlap * overlap), left);
    Expr stays = positions != spread(chosen, out);
    stays = stays & (left > spread(least, out));
    stays = stays & (isSoft | (overlap <= spread(tolerated, out)));
    Values next = {
        scatterRows(node, Combiner::Replace, current[0], 1, slot, chosen),
        scatterRows(node, Combiner::Replace, current[1], 1, slot, score),
        node.add(current[2], isFound.to(DType::I32)), select(stays, left, out)};
    if (endsEarly)
      next.push_back(isFound);
    return next;
  };
  Values state = getEmptyResults();
  state.push_back(original);
  state = XLAC_TRY(
      node.buildLoop(minimum(rounds, node.getCount(out)), state, takeBest));
  state.pop_back();
  return state;
}

FailureOr<Values> Suppression::chooseAmongBest(int64_t first) const {
  int64_t bound = getNumElements(scores);
  Expr all(node,
           node.reduce(Combiner::Sum, (scores > -INFINITY).to(DType::I32), 0));
  auto attempt = [&](Value, ArrayRef<Value> current) -> FailureOr<Values> {
    Expr count = min(Expr(node, current.back()), all.to(DType::I64));
    Size size = node.evaluateSize(count).assume({0, bound});
    Expr positions(node, node.trim(node.sort(scores, size)));
    Expr isPartial = count < all.to(DType::I64), floor = least.splat(-INFINITY);
    if (node.has("soft_nms_sigma")) {
      // A lowered score may fall behind a box that is not looked at, or tie
      // with one at an earlier position.
      Expr last(node, node.reduce(Combiner::Min, take(scores, positions), 0));
      floor = select(isPartial & (sigma > 0), last, floor);
      positions =
          take(positions, {node, node.trim(node.sort(-positions, size))});
    }
    Values next = XLAC_TRY(chooseAmong(positions, floor, /*endsEarly=*/true));
    Expr found(node, next.back());
    next.push_back(count * 4);
    next.push_back(isPartial & (found < found.splatSize(rounds)));
    return next;
  };
  Values state = getEmptyResults();
  state.push_back(node.integerSplat(DType::I64, {}, first));
  state = XLAC_TRY(node.buildLoop(bound, state, attempt));
  state.pop_back();
  return state;
}

/// The chosen positions, their scores and their number.
static FailureOr<Values> suppress(Node &node, Expr tolerated,
                                  function_ref<Expr(Expr, Expr)> getOverlaps) {
  Expr scores(node, node.getInput("scores"));
  DType type = scores.getDType();
  Size boxes = node.getCount(scores);
  bool isPadded = node.has("pad_to_max_output_size") &&
                  node.getBool("pad_to_max_output_size");
  Size limit = node.getSize("max_output_size");
  if (!node.requireAtMost(0, limit))
    return node.refuse("has the negative max_output_size {0}", limit);
  if (isPadded)
    XLAC_TRY(node.checkShape(limit));
  limit = node.resolve(limit);
  Size rounds = minimum(limit, boxes);
  Expr sigma =
      getOptionalInput(node, "soft_nms_sigma", node.splat(type, {}, 0));
  node.checkAtRunTime(sigma >= 0, "soft_nms_sigma is negative");
  Expr least = getOptionalInput(node, "score_threshold",
                                buildLeastFinite(node, scores, {}))
                   .to(type);
  scores =
      select(scores > spread(least, scores), scores, scores.splat(-INFINITY));

  Suppression suppression = {
      node,   getOverlaps, tolerated.to(type),       least, sigma,
      scores, rounds,      isPadded ? limit : rounds};
  // Fewer boxes than this take less time than selecting among them.
  constexpr int64_t fewBoxes = 128;
  int64_t first = std::max(2 * rounds.getBound(), fewBoxes);
  // A loop of fixed length is the cheaper one for a GPU, which can unroll it.
  Values results =
      XLAC_TRY(boxes.getBound() <= fewBoxes
                   ? suppression.chooseAmong(
                         {node, node.iota(DType::I32, boxes, 0)},
                         least.splat(-INFINITY), !isPadded || !rounds.isFixed())
                   : suppression.chooseAmongBest(first));
  if (isPadded)
    return results;
  Size count = node.evaluateSize(results[2]).assume({0, rounds.getBound()});
  XLAC_TRY(node.checkShape(count));
  return Values{node.resize(results[0], count), node.resize(results[1], count),
                node.materialize(count, DType::I32)};
}

/// Only the last version gives the scores.
static Outputs lowerNonMaxSuppression(Node &node) {
  Value boxes = node.widen(node.getInput("boxes"));
  XLAC_TRY(checkBoxes(node, boxes, "scores"));
  Expr tolerated(
      node, node.getOp().getOp() == "NonMaxSuppression"
                ? node.splat(DType::F32, {}, node.getFloat("iou_threshold"))
                : node.getInput("iou_threshold"));
  node.checkAtRunTime((tolerated >= 0) & (tolerated <= 1),
                      "iou_threshold is not in [0, 1]");
  auto getOverlaps = [&](Expr positions, Expr chosen) {
    Expr own = take({node, boxes}, positions);
    Expr other = spread(take({node, boxes}, chosen), own);
    return buildOverlaps(
        [&](int64_t column) { return getCoordinate(node, own, column); },
        [&](int64_t column) { return getCoordinate(node, other, column); });
  };
  Values results = XLAC_TRY(suppress(node, tolerated, getOverlaps));
  if (!node.has("soft_nms_sigma"))
    results.erase(results.begin() + 1);
  return results;
}

static Outputs lowerNonMaxSuppressionWithOverlaps(Node &node) {
  Value overlaps = node.getInput("overlaps"), scores = node.getInput("scores");
  if (!node.requireEqual(node.getDims(overlaps),
                         Dims(2, node.getCount(scores))))
    return node.refuse("needs an overlap for each pair of its 'scores' {0}, "
                       "but has {1}",
                       scores, overlaps);
  Expr tolerated(node, node.getInput("overlap_threshold"));
  auto getOverlaps = [&](Expr positions, Expr chosen) {
    return Expr(node,
                node.gather(node.gather(overlaps, chosen, 1), positions, 0));
  };
  return XLAC_TRY(suppress(node, tolerated, getOverlaps)).front();
}

void legalize::registerDetectionOps(OpRegistry &ops) {
  ops.addSized(
      "CropAndResize",
      "image: T[4], boxes: {f32}[2], box_ind: {i32}[1], sizes crop_size: "
      "{i32}[1]",
      "T: {real}, method: (bilinear nearest) = bilinear, "
      "extrapolation_value: float = 0",
      lowerCropAndResize);

  std::string inputs =
      "boxes: T[2], scores: T[1], sizes max_output_size: {i32}[0]";
  std::string overlap = ", iou_threshold: T_threshold[0]",
              score = ", score_threshold: T_threshold[0]";
  std::string types = "T: {f16 f32}, T_threshold: {f16 f32}",
              padding = ", pad_to_max_output_size: bool = false";
  auto add = [&](StringRef version, const Twine &more, const Twine &attrs) {
    ops.addSized("NonMaxSuppression" + version, inputs + more, attrs,
                 lowerNonMaxSuppression);
  };
  add("", "", "T: {f32}, iou_threshold: float = 0.5");
  add("V2", overlap, types);
  add("V3", overlap + score, types);
  add("V4", overlap + score, types + padding);
  add("V5",
      ", iou_threshold: T[0], score_threshold: T[0], soft_nms_sigma: T[0]",
      "T: {f16 f32}" + padding);
  ops.addSized(
      "NonMaxSuppressionWithOverlaps",
      "overlaps: {f32}[2], scores: {f32}[1], sizes max_output_size: "
      "{i32}[0], overlap_threshold: {f32}[0], score_threshold: {f32}[0]",
      "", lowerNonMaxSuppressionWithOverlaps);
  registerCombinedSuppression(ops);
}
