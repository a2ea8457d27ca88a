//===- Rows.cpp - Rows of unequal length ----------------------------------===//

#include "Rows.h"

#include "State/State.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

Expr legalize::getSplits(Expr lengths) {
  Node &node = lengths.getNode();
  Value zero = node.splat(DType::I64, 1, 0);
  if (getNumElements(lengths) == 0)
    return {node, zero};
  Value ends = node.scan(Combiner::Sum, lengths, 0);
  return {node, node.concat(Values{zero, ends}, 0)};
}

Expr legalize::getLengths(Expr splits) {
  Node &node = splits.getNode();
  Size rows = node.getCount(splits) - 1;
  Expr ends(node, node.sliceAxis(splits, 0, 1, rows));
  return ends - Expr(node, node.sliceAxis(splits, 0, 0, rows));
}

Expr legalize::getLast(Expr vector) {
  Node &node = vector.getNode();
  Value last = node.sliceAxis(vector, 0, node.getCount(vector) - 1, 1);
  return {node, node.reshape(last, {})};
}

Expr legalize::countPerRow(Expr ids, Size rows) {
  Node &node = ids.getNode();
  Value none = node.splat(DType::I64, rows, 0);
  Value ones = node.splat(DType::I64, ids.getDims(), 1);
  return {node, scatterRows(node, Combiner::Sum, none, 1, ids, ones)};
}

/// An element's row is the number of rows that have ended by then.
Expr legalize::findRows(Expr splits, Size count) {
  Node &node = splits.getNode();
  Expr ends(node, node.sliceAxis(splits, 0, 1, node.getCount(splits) - 1));
  return {node, node.scan(Combiner::Sum, countPerRow(ends, count), 0)};
}

Expr legalize::findPlaces(Expr rows) {
  Node &node = rows.getNode();
  Expr positions = getPositions(node, rows.getDims(), 0);
  Expr starts = select(findChanges(rows), positions, positions.splat(0));
  return positions - Expr(node, node.scan(Combiner::Max, starts, 0));
}

Size legalize::findLongest(Expr lengths, Size most) {
  Node &node = lengths.getNode();
  if (getNumElements(lengths) == 0)
    return 0;
  Expr longest(
      node, node.reduce(Combiner::Max, lengths, getSequence(getRank(lengths))));
  return node.evaluateSize(max(longest, 0)).assume({0, most.getBound()});
}

/// In a model that splits text, the rows of data are mostly its tokens. Their
/// worst case, one row with the tokens of all texts, would make the workspace
/// grow with the square of the batch. So `numbers`, each of which counts the
/// elements of `rows` rows, get the bound of as many texts if that is less than
/// `most`, but not less than `least`.
static Size boundByTexts(Expr numbers, int64_t rows, int64_t least, Size most) {
  Node &node = numbers.getNode();
  std::optional<int64_t> perText = node.getState().tokensPerText;
  if (!perText || (!most.dependsOnData() && most != unbounded))
    return most;
  Size bound = maximum(Size(rows) * *perText, least);
  if (most.getBound() <= bound.getBound())
    return most;
  node.checkAtRunTime(numbers <= numbers.splatSize(bound),
                      "a size is over its bound of " + Twine(bound.getBound()) +
                          "; compile the model with a greater --bound");
  return bound;
}

Size legalize::findLongestRow(Expr splits, Size count) {
  Expr lengths = getLengths(splits);
  int64_t rows = std::max<int64_t>(getNumElements(lengths), 1);
  return findLongest(
      lengths,
      boundByTexts(lengths, 1, llvm::divideCeilSigned(count.getBound(), rows),
                   count));
}

FailureOr<Size> legalize::checkLooseSize(Node &node, Size size, Size weight) {
  constexpr int64_t maxPaddedElements = 1 << 24;
  std::optional<int64_t> bound = node.findBound();
  if (bound && size.dependsOnData() &&
      (size * weight).getBound() > maxPaddedElements &&
      !node.requireBetween(0, size, *bound,
                           "a size is over its bound of " + Twine(*bound) +
                               "; compile the model with a greater --bound"))
    return node.refuse("has a size of at least {0}, which is over its bound; "
                       "use --bound {0} or more",
                       size.getRange().least);
  XLAC_TRY(node.checkShape(size));
  return node.resolve(size);
}

FailureOr<Expansion> legalize::expandRows(Expr lengths, Size most,
                                          Size weight) {
  Node &node = lengths.getNode();
  Expr splits = foldIndices(getSplits(lengths));
  most = boundByTexts(getLast(splits), getNumElements(lengths), 0, most);
  Size count = node.evaluateSize(getLast(splits)).assume({0, most.getBound()});
  count = XLAC_TRY(checkLooseSize(node, count, weight));
  Expr rows = findRows(splits, count);
  return Expansion{splits, rows,
                   getPositions(node, count, 0) - take(splits, rows)};
}

LogicalResult legalize::checkSplits(Expr splits, Size count) {
  Node &node = splits.getNode();
  if (!node.requireAtMost(1, node.getCount(splits)))
    return node.refuse("needs at least one row split, but has {0}", splits);
  checkOrder(splits, Predicate::Le, "the row splits are not sorted");
  node.checkAtRunTime(isInRange(splits, count + 1),
                      "a row split is negative or past the values");
  return success();
}

LogicalResult legalize::checkCompleteSplits(Expr splits, Size count) {
  Node &node = splits.getNode();
  XLAC_TRY(checkSplits(splits, count));
  Expr first(node, node.sliceAxis(splits, 0, 0, 1)), last = getLast(splits);
  node.checkAtRunTime(first == 0, "the row splits do not start at 0");
  node.checkAtRunTime(last == last.splatSize(count),
                      "the row splits do not end at the number of values");
  return success();
}

Expr legalize::selectRows(Expr flags, Expr ifSet, Value otherwise) {
  Node &node = flags.getNode();
  Dims shape = ifSet.getDims();
  Value condition = node.broadcast(flags, shape, getSequence(getRank(flags)));
  return {node,
          node.select(condition, ifSet, node.broadcastTo(otherwise, shape))};
}
