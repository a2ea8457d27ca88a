//===- Features.cpp - Features, and the ways to cross them ----------------===//

#include "Features.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

FailureOr<Feature> Feature::readDense(Node &node, Value matrix) {
  if (getRank(matrix) != 2)
    return node.refuse("needs a dense feature of rank 2, but has {0}", matrix);
  return Feature{flatten({node, matrix}), node.getDim(matrix, 0),
                 node.getDim(matrix, 1)};
}

FailureOr<Feature> Feature::readSparse(Node &node, Value indices, Value values,
                                       Value shape) {
  SparseTensor tensor =
      XLAC_TRY(SparseTensor::read(node, indices, values, shape));
  if (tensor.getRank() != 2)
    return node.refuse(
        "needs a sparse feature of rank 2, but has the shape {0}",
        tensor.shape);
  XLAC_TRY(node.checkShape(tensor.shape[0]));
  Size rows = node.resolve(tensor.shape[0]);
  checkIndices(tensor.indices[0], rows);
  checkOrder(tensor.indices[0], Predicate::Le, "the rows are not sorted");
  Expr lengths = countPerRow(tensor.indices[0], rows);
  Size width = tensor.getCount();
  if (tensor.shape[1].getBound() < width.getBound()) {
    width = tensor.shape[1].getBound();
    node.checkAtRunTime(lengths <= lengths.splatSize(width),
                        "a row has more values than its shape allows");
  }
  return Feature{tensor.values, rows, width, getSplits(lengths)};
}

FailureOr<Feature> Feature::readRagged(Node &node, Value values, Value splits) {
  if (getRank(values) != 1 || getRank(splits) != 1 ||
      !isInteger(getDType(splits)))
    return node.refuse("needs the values and splits of a ragged matrix, but "
                       "has {0} and {1}",
                       values, splits);
  Expr wide = Expr(node, splits).to(DType::I64);
  XLAC_TRY(checkSplits(wide, node.getCount(values)));
  return Feature{
      {node, values}, node.getCount(splits) - 1, node.getCount(values), wide};
}

/// A bound for the elements of the cross. Each value of any one feature meets
/// at most a full row of every other.
static Size boundElements(ArrayRef<Feature> features) {
  Dims widths;
  for (const Feature &feature : features)
    widths.push_back(feature.width.getBound());
  Size most = widths.getCount() * features.front().rows.getBound();
  for (auto [i, feature] : llvm::enumerate(features))
    most = minimum(most,
                   widths.with(i, getNumElements(feature.values)).getCount());
  return most;
}

/// Without sparse or ragged features, no size depends on data.
static FailureOr<Cross> crossDense(Node &node, Size rows, const Dims &widths) {
  Size width = widths.getCount();
  XLAC_TRY(node.checkShape({rows, width}));
  auto number = [&](int64_t axis) {
    return flatten(getPositions(node, {rows, width}, axis));
  };
  Expr starts = getPositions(node, rows + 1, 0);
  Cross cross = {{rows, minimum(rows, 1) * width},
                 {starts * starts.splatSize(width), number(0), number(1)},
                 unravelColumns(number(1), widths)};
  for (auto [choice, size] : llvm::zip_equal(cross.choices, widths))
    choice = choice + cross.elements.rows * choice.splatSize(size);
  return cross;
}

FailureOr<Cross> Cross::of(Node &node, ArrayRef<Feature> features) {
  if (features.empty())
    return node.refuse("needs at least one feature");
  Dims widths;
  for (const Feature &feature : features) {
    DType type = feature.values.getDType();
    if (type != DType::I64 && !isString(type))
      return node.refuse("needs features of i64 or string, but has {0}", type);
    if (!node.requireEqual(features.front().rows, feature.rows))
      return node.refuse("has features of {0} and of {1} rows",
                         features.front().rows, feature.rows);
    widths.push_back(feature.width);
  }
  Size rows = node.resolve(features.front().rows);
  if (llvm::none_of(features, [](const Feature &f) { return f.splits; }))
    return crossDense(node, rows, widths);

  Columns starts, lengths;
  Expr numbers = getPositions(node, rows, 0), counts = numbers.splat(1);
  for (const Feature &feature : features) {
    Expr width = numbers.splatSize(feature.width);
    starts.push_back(feature.splits ? take(*feature.splits, numbers)
                                    : numbers * width);
    lengths.push_back(feature.splits
                          ? take(*feature.splits, numbers + 1) - starts.back()
                          : width);
    // A count that is too great for any tensor stays so, and does not wrap.
    counts = min(counts * lengths.back(), 2.0 * maxElements);
  }
  Expansion elements = XLAC_TRY(expandRows(counts, boundElements(features)));
  Size longest = findLongest(
      counts, minimum(widths.getCount(), node.getCount(elements.rows)));
  Columns choices = starts;
  Expr rest = elements.places;
  for (size_t i : llvm::reverse(llvm::seq(features.size()))) {
    Expr length = take(lengths[i], elements.rows);
    choices[i] = take(starts[i], elements.rows) + (i ? rest % length : rest);
    rest = rest / length;
  }
  return Cross{{rows, longest}, elements, choices};
}
