//===- CombinedSuppression.cpp - Non-max suppression in all classes -------===//
//
// TensorFlow suppresses within each class, and then keeps the best of all the
// survivors. The best box that is left in any class is always the next of
// those. So each round here takes that box, and passes over the boxes of its
// class alone. The number of rounds is that of the results, however many
// classes there are.
//
//===----------------------------------------------------------------------===//

#include "Detection.h"

#include "Builders/Indexing.h"
#include "Builders/Spread.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// The sizes and limits of one node.
struct Problem {
  Size images, boxes, classes;
  /// 1 if all classes share their boxes, or else one for each.
  Size boxSets;
  /// How many boxes each class may keep.
  Size quota;
  /// How many results each image has room for.
  Size slots;
};

/// The values that the loop carries, by their positions.
enum Carried : uint8_t {
  /// [images * classes, boxes]: the scores, or -inf for a box that is out.
  Scores,
  /// [images, classes]: the greatest of each row of those.
  BestScores,
  /// [images, classes]: how many boxes have been taken.
  Counts,
  // [slots, images]: the results so far. An empty slot has the score -inf.
  TakenScores,
  TakenClasses,
  TakenBoxes,
};
} // namespace

static FailureOr<Problem> readProblem(Node &node) {
  Value boxes = node.getInput("boxes"), scores = node.getInput("scores");
  Size boxSets = node.getDim(boxes, 2), classes = node.getDim(scores, 2);
  if (!node.requireEqual(node.getDims(boxes).drop(2),
                         node.getDims(scores).with(2, 4)) ||
      !node.requireBroadcast(boxSets, classes))
    return node.refuse("needs a box of 4 numbers for each of its 'scores' {0}, "
                       "or one for all classes, but has {1}",
                       scores, boxes);
  for (StringRef name : {"max_output_size_per_class", "max_total_size"})
    if (!node.requireAtMost(1, node.getSize(name)))
      return node.refuse("needs a positive {0}, but has {1}", name,
                         node.getSize(name));
  Size quota = node.getSize("max_output_size_per_class");
  Size slots = node.getSize("max_total_size");
  if (node.getBool("pad_per_class"))
    slots = minimum(slots, quota * classes);
  XLAC_TRY(node.checkShape({node.getDim(scores, 0), slots, 4}));
  Expr tolerated(node, node.getInput("iou_threshold"));
  node.checkAtRunTime((tolerated >= 0) & (tolerated <= 1),
                      "iou_threshold is not in [0, 1]");
  Dims shape = node.getDims(scores);
  return Problem{shape[0],
                 shape[1],
                 shape[2],
                 node.resolve(boxSets),
                 node.resolve(quota),
                 node.resolve(slots)};
}

/// The row of each image's entry `index`, where each has `count` rows.
static Expr getRows(Expr index, Size count) {
  Node &node = index.getNode();
  Expr image(node, node.iota(DType::I32, index.getDims(), 0));
  return image * image.splatSize(count) + index;
}

/// Which set of boxes the classes `labels` have.
static Expr getBoxSets(const Problem &problem, Expr labels) {
  return min(labels, labels.splatSize(problem.boxSets - 1));
}

/// One round. `corners` holds [images * boxSets, boxes] for each coordinate.
static Values takeBest(Node &node, const Problem &problem,
                       ArrayRef<Value> corners, Value round,
                       ArrayRef<Value> state) {
  Dims perBox = {problem.images, problem.boxes},
       perClass = {problem.images, problem.classes};
  auto argMax = [&](Value matrix) {
    return Expr(node, node.argReduce(Combiner::ArgMax, matrix, 1, DType::I32));
  };
  auto pick = [&](Value matrix, Value columns) {
    return Expr(node, node.gather(matrix, columns, 1, 1));
  };
  auto isAt = [&](Value columns, const Dims &shape) {
    return broadcastAlong(node, columns, shape, 1) ==
           Expr(node, node.iota(DType::I32, shape, 1));
  };

  Expr label = argMax(state[BestScores]);
  Expr score = pick(state[BestScores], label);
  Expr rows = getRows(label, problem.classes);
  Expr left(node, node.gather(state[Scores], rows, 0));
  Expr box = argMax(left);

  Expr setRows = getRows(getBoxSets(problem, label), problem.boxSets);
  Expr place = setRows.to(DType::I64);
  place = place * place.splatSize(problem.boxes) + box.to(DType::I64);
  Expr overlaps = buildOverlaps(
      [&](int64_t corner) {
        return Expr(node, problem.boxSets == 1
                              ? corners[corner]
                              : node.gather(corners[corner], setRows, 0));
      },
      [&](int64_t corner) {
        Value all =
            node.reshape(corners[corner], node.getCount(corners[corner]));
        return broadcastAlong(node, node.gather(all, place, 0), perBox, 1);
      });
  Expr tolerated = spread({node, node.getInput("iou_threshold")}, perBox);
  left = select(isAt(box, perBox) | (overlaps > tolerated),
                left.splat(-INFINITY), left);

  Expr isLabel = isAt(label, perClass);
  Expr counts = Expr(node, state[Counts]) + isLabel.to(DType::I32);
  Expr best =
      broadcastAlong(node, node.reduce(Combiner::Max, left, 1), perClass, 1);
  best = select(counts < counts.splatSize(problem.quota), best,
                best.splat(-INFINITY));
  auto record = [&](Carried slots, Value taken) {
    return scatterRows(node, Combiner::Replace, state[slots], 1, round, taken);
  };
  return {node.scatter(Combiner::Replace, state[Scores], rows, left),
          node.select(isLabel, best, state[BestScores]),
          counts,
          record(TakenScores, score),
          record(TakenClasses, label),
          record(TakenBoxes, box),
          node.reduce(Combiner::Max, score > -INFINITY, 0)};
}

static FailureOr<Values> suppress(Node &node, const Problem &problem) {
  Expr scores(node, node.transpose(node.getInput("scores"), {0, 2, 1}));
  Expr least = spread({node, node.getInput("score_threshold")}, scores);
  scores = select(scores > least, scores, scores.splat(-INFINITY));

  Value planes = node.transpose(node.getInput("boxes"), {3, 0, 2, 1});
  Values corners;
  for (int64_t corner : llvm::seq(4))
    corners.push_back(
        node.reshape(node.sliceAxis(planes, 0, corner, 1),
                     {problem.images * problem.boxSets, problem.boxes}));

  Dims perSlot = {problem.slots, problem.images};
  Values state = {
      node.reshape(scores, {problem.images * problem.classes, problem.boxes}),
      node.reduce(Combiner::Max, scores, 2),
      node.splat(DType::I32, {problem.images, problem.classes}, 0),
      node.splat(DType::F32, perSlot, -INFINITY),
      node.splat(DType::I32, perSlot, 0),
      node.splat(DType::I32, perSlot, 0)};
  Size rounds = minimum(
      problem.slots, problem.classes * minimum(problem.quota, problem.boxes));
  return node.buildLoop(rounds, state, [&](Value round, ArrayRef<Value> now) {
    return takeBest(node, problem, corners, round, now);
  });
}

static Outputs lowerCombinedSuppression(Node &node) {
  Problem problem = XLAC_TRY(readProblem(node));
  Dims shape = {problem.images, problem.slots};
  Expr zeros(node, node.splat(DType::F32, shape, 0));
  Expr noBoxes(node, node.splat(DType::F32, shape.join(4), 0));
  if (getNumElements(node.getInput("scores")) == 0)
    return Values{noBoxes, zeros, zeros,
                  node.splat(DType::I32, problem.images, 0)};

  Values state = XLAC_TRY(suppress(node, problem));
  auto perImage = [&](Carried slots) {
    return Expr(node, node.transpose(state[slots], {1, 0}));
  };
  Expr scores = perImage(TakenScores), labels = perImage(TakenClasses);
  Expr places = perImage(TakenBoxes) * labels.splatSize(problem.boxSets);
  places = places + getBoxSets(problem, labels);
  Value all =
      node.reshape(node.getInput("boxes"),
                   {problem.images, problem.boxes * problem.boxSets, 4});
  Expr boxes(node, node.gather(all, places, 1, 1));
  if (node.getBool("clip_boxes"))
    boxes = max(min(boxes, 1), 0);

  Expr isTaken = scores > -INFINITY;
  return Values{
      select(broadcastAlong(node, isTaken, shape.join(4), 2), boxes, noBoxes),
      select(isTaken, scores, zeros),
      select(isTaken, labels.to(DType::F32), zeros),
      node.reduce(Combiner::Sum, isTaken.to(DType::I32), 1)};
}

void legalize::registerCombinedSuppression(OpRegistry &ops) {
  ops.addSized("CombinedNonMaxSuppression",
               "boxes: {f32}[4], scores: {f32}[3], sizes "
               "max_output_size_per_class: {i32}[0], sizes max_total_size: "
               "{i32}[0], iou_threshold: {f32}[0], score_threshold: {f32}[0]",
               "pad_per_class: bool = false, clip_boxes: bool = true",
               lowerCombinedSuppression);
}
