//===- Reduction.cpp - Reductions, scans and sorting ----------------------===//

#include "Builders/Indexing.h"
#include "Builders/Spread.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// An op with `reduction_indices` and `keep_dims`. `function` drops the axes.
static Lowering
reduction(std::function<Value(Expr, ArrayRef<int64_t>)> function) {
  return [function = std::move(function)](Node &node) -> Outputs {
    Expr input(node, node.getInput(0));
    Shape axes = XLAC_TRY(
        node.resolveAxes(node.getInts("reduction_indices"), getRank(input)));
    Value result = function(input, axes);
    if (!node.getBool("keep_dims"))
      return result;
    Dims shape = input.getDims();
    for (int64_t axis : axes)
      shape[axis] = 1;
    return node.reshape(result, shape);
  };
}

static Lowering reduction(Combiner combiner) {
  return reduction([combiner](Expr x, ArrayRef<int64_t> axes) {
    return x.getNode().reduce(combiner, x, axes);
  });
}

static Expr sum(Expr x, ArrayRef<int64_t> axes) {
  return {x.getNode(), x.getNode().reduce(Combiner::Sum, x, axes)};
}

/// Integers are summed in 64 bits. The mean of no floats is NaN, as 0 / 0 is.
static Value buildMean(Expr x, ArrayRef<int64_t> axes) {
  Node &node = x.getNode();
  DType type = x.getDType();
  DType wide = isSigned(type)     ? DType::I64
               : isUnsigned(type) ? DType::U64
                                  : getComputeType(type);
  Expr total = sum(x.to(wide), axes);
  Expr count(node, node.splatSize(wide, total.getDims(),
                                  x.getDims().pick(axes).getCount()));
  return (total / count).to(type);
}

static Value buildEuclideanNorm(Expr x, ArrayRef<int64_t> axes) {
  Expr wide = x.widen(), squares = sum(wide * conj(wide), axes);
  return sqrt(isInteger(x.getDType()) ? squares.to(DType::F64) : squares)
      .to(x.getDType());
}

static Outputs lowerL2Loss(Node &node) {
  Expr x(node, node.getInput(0)), wide = x.widen();
  return (sum(wide * wide, getSequence(getRank(x))) * 0.5).to(x.getDType());
}

static Lowering argReduction(Combiner combiner) {
  return [combiner](Node &node) -> Outputs {
    Value input = node.getInput(0);
    int64_t axis =
        XLAC_TRY(node.resolveAxis(node.getInt("dimension"), getRank(input)));
    if (!node.requireAtMost(1, node.getDim(input, axis)))
      return node.refuse("has nothing to choose from in dimension {0} of {1}",
                         axis, input);
    DType type = node.getType("output_type");
    return node.convert(node.argReduce(combiner, input, axis,
                                       type == DType::I64 ? type : DType::I32),
                        type);
  };
}

/// `identity` is what an exclusive scan starts with.
static Lowering scan(Combiner combiner, double identity) {
  return [=](Node &node) -> Outputs {
    Value x = node.getInput(0);
    int64_t axis = XLAC_TRY(node.resolveAxis(node.getInt("axis"), getRank(x)));
    if (getNumElements(x) == 0)
      return x;
    auto orient = [&](Value value) {
      return node.getBool("reverse") ? reverseAxes(node, value, axis) : value;
    };
    x = orient(x);
    if (node.getBool("exclusive")) {
      Shape none(getRank(x), 0), low = none;
      low[axis] = 1;
      Dims shape = node.getDims(x);
      Value shortened = node.sliceAxis(x, axis, 0, maximum(shape[axis] - 1, 0));
      x = node.pad(shortened, node.splat(getDType(x), {}, identity), low, none);
      x = node.resize(x, shape);
    }
    return orient(node.scan(combiner, x, axis));
  };
}

/// The results are sorted even where `sorted` leaves their order open.
static Outputs lowerTopK(Node &node) {
  Value input = node.getInput(0);
  int64_t last = getRank(input) - 1;
  Size count = node.getSize("k"), size = node.getDim(input, last);
  if (!node.requireBetween(0, count, size, "k is not in [0, the row's length]"))
    return node.refuse("cannot take k = {0} elements from each row of {1}",
                       count, input);
  XLAC_TRY(node.checkShape(count));
  if (!llvm::isInt<32>(size.getBound()))
    return node.refuse("has rows too long for i32 positions in {0}", input);
  Value positions = node.sort(input, count);
  return Values{node.gather(input, positions, last, last),
                node.convert(positions, node.getType("index_type"))};
}

/// NaN counts as the greatest.
static Outputs lowerNthElement(Node &node) {
  Value input = node.getInput(0);
  int64_t last = getRank(input) - 1;
  Size n = node.getSize("n"), size = node.getDim(input, last);
  if (!node.requireBetween(0, n, size - 1, "n is not in [0, the row's length)"))
    return node.refuse("has no element n = {0} in the rows of {1}", n, input);
  if (!llvm::isInt<32>(size.getBound()))
    return node.refuse("has rows too long for i32 positions in {0}", input);
  n = node.resolve(n);
  Size place = node.getBool("reverse") ? n : node.resolve(size) - 1 - n;
  place = place.assume({0, size.getBound() - 1});
  Value positions =
      node.gather(node.sort(input, place + 1), node.materialize(place), last);
  return node.gather(input, positions, last, last);
}

/// Values beyond an end of the range count for the bin at that end.
static Outputs lowerHistogram(Node &node) {
  Expr values(node, node.getInput("values"));
  Value range = node.getInput("value_range");
  if (!node.requireEqual(node.getCount(range), 2))
    return node.refuse("needs two elements in 'value_range', but has {0}",
                       range);
  Size count = node.getSize("nbins");
  if (!node.requireAtMost(1, count))
    return node.refuse("needs a positive 'nbins', but has {0}", count);
  XLAC_TRY(node.checkShape(count));
  Expr low(node, node.reshape(node.sliceAxis(range, 0, 0, 1), {}));
  Expr high(node, node.reshape(node.sliceAxis(range, 0, 1, 1), {}));
  node.checkAtRunTime(low < high, "the range is empty");
  Expr bins(node, node.materialize(count, DType::F64));
  if (isFloat(values.getDType())) {
    Expr isAnyTaken = spread(bins == 1, values);
    node.checkAtRunTime(isAnyTaken | (values == values), "a value is NaN");
  }

  // These are TensorFlow's roundings, which decide a value on a bin's edge.
  Expr start = low.to(DType::F64), step = high.to(DType::F64) / bins;
  step = step - start / bins;
  values = max(values, spread(low, values));
  values = min(values, spread(high, values)).to(DType::F64);
  Expr places = values - spread(start, values);
  places = places / spread(step, values);
  Expr last = spread(bins - 1, values);
  places = select(places < last, places, last);
  DType type = node.getType("dtype");
  return scatterRows(node, Combiner::Sum, node.splat(type, count, 0), 1,
                     places.to(DType::I32),
                     node.splat(type, values.getDims(), 1));
}

/// Classes that tie with the target do not count against it. A row with a
/// prediction that is not finite, or with a target out of range, gives false.
static Outputs buildInTopK(Node &node, Value k) {
  Expr predictions(node, node.getInput(0)), targets(node, node.getInput(1));
  Dims shape = predictions.getDims();
  if (!node.requireEqual(shape[0], node.getCount(targets)))
    return node.refuse("needs a target for each row of {0}, but has {1}",
                       predictions, targets);
  if (shape[1] == 0)
    return node.splat(DType::Bool, shape[0], 0);

  Expr own =
      broadcastAlong(node, node.gather(predictions, targets, 1, 1), shape, 1);
  Expr better = sum((predictions > own).to(DType::I64), 1);
  Expr allFinite(node, node.reduce(Combiner::Min, isFinite(predictions), 1));
  return (better < Expr(node, node.broadcastTo(k, shape[0]))) & allFinite &
         isInRange(targets, shape[1]);
}

void legalize::registerReductionOps(OpRegistry &ops) {
  StringRef axes = "const reduction_indices: Tidx[0-1]";
  StringRef attrs = "Tidx: {index}, keep_dims: bool = false";
  auto add = [&](StringRef name, StringRef types, Lowering lower) {
    ops.addSized(name, "input: T, " + axes, "T: {" + types + "}, " + attrs,
                 std::move(lower));
  };
  add("Sum", "number", reduction(Combiner::Sum));
  add("Prod", "number", reduction(Combiner::Product));
  add("Min", "real", reduction(Combiner::Min));
  add("Max", "real", reduction(Combiner::Max));
  add("Mean", "number", reduction(buildMean));
  add("EuclideanNorm", "number", reduction(buildEuclideanNorm));
  ops.addSized("All", "input: {bool}, " + axes, attrs,
               reduction(Combiner::Min));
  ops.addSized("Any", "input: {bool}, " + axes, attrs,
               reduction(Combiner::Max));
  ops.addSized("L2Loss", "t: T", "T: {float}", lowerL2Loss);

  StringRef argInputs = "input: T, const dimension: Tidx[0]";
  StringRef argAttrs =
      "T: {real bool}, Tidx: {i16 index}, output_type: {i16 u16 index} = i64";
  ops.addSized("ArgMin", argInputs, argAttrs, argReduction(Combiner::ArgMin));
  ops.addSized("ArgMax", argInputs, argAttrs, argReduction(Combiner::ArgMax));

  auto addScan = [&](StringRef name, StringRef types, Lowering lower) {
    ops.addSized(
        name, "x: T, const axis: Tidx[0]",
        "T: {" + types +
            "}, Tidx: {index}, exclusive: bool = false, reverse: bool = false",
        std::move(lower));
  };
  addScan("Cumsum", "number", scan(Combiner::Sum, 0));
  addScan("Cumprod", "number", scan(Combiner::Product, 1));
  addScan("CumulativeLogsumexp", "float", scan(Combiner::LogSumExp, -INFINITY));

  StringRef topAttrs =
      "T: {real}, sorted?: bool, index_type: {i16 index} = i32";
  ops.addSized("TopK", "input: T[1+]", topAttrs + ", k: int", lowerTopK);
  ops.addSized("TopKV2", "input: T[1+], sizes k: Tk[0]",
               topAttrs + ", Tk: {i16 index}", lowerTopK);
  ops.addSized("NthElement", "input: T[1+], sizes n: {i32}[0]",
               "T: {real}, reverse: bool = false", lowerNthElement);
  ops.addSized("HistogramFixedWidth",
               "values: T, value_range: T[1], sizes nbins: {i32}[0]",
               "T: {index f32 f64}, dtype: {index} = i32", lowerHistogram);

  StringRef ranked = "predictions: {f32}[2], targets: T[1]";
  ops.addSized("InTopK", ranked, "T: {index}, k: int", [](Node &node) {
    return buildInTopK(node,
                       node.integerSplat(DType::I64, {}, node.getInt("k")));
  });
  ops.addSized("InTopKV2", ranked + ", k: T[0]", "T: {index}", [](Node &node) {
    return buildInTopK(node, node.convert(node.getInput("k"), DType::I64));
  });
}
