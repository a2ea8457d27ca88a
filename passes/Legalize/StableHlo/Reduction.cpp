//===- Reduction.cpp - StableHLO's reductions and windows -----------------===//

#include "Registrar.h"

#include "Builders/GeneralWindows.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// `operands` are some tensors, and then an initial value for each. Both are
/// converted to the types of the results, which may be wider.
static FailureOr<Reduction> getReduction(Node &node, ArrayRef<Value> operands,
                                         ArrayRef<Value> captures) {
  Values inputs(operands.take_front(operands.size() / 2)),
      initial(operands.drop_front(inputs.size()));
  for (auto [output, pair] : llvm::enumerate(llvm::zip(inputs, initial))) {
    DType type = XLAC_TRY(getStatedType(node, output));
    auto [input, first] = pair;
    input = node.convert(input, type);
    first = node.convert(first, type);
  }
  return Reduction::get(node, "body", inputs, initial, captures);
}

static Outputs lowerReduce(Node &node) {
  auto [operands, captures] = XLAC_TRY(RegionInputs::get(node));
  return XLAC_TRY(getReduction(node, operands, captures))
      .reduce(node.getInts("dimensions"));
}

/// An op without dilations has none of their attributes.
static FailureOr<GeneralWindow> getWindow(Node &node, int64_t rank) {
  auto read = [&](StringRef name) -> FailureOr<Shape> {
    return node.has(name) ? getPositiveInts(node, name, rank) : Shape(rank, 1);
  };
  Dims taps = node.getSizes("window_dimensions");
  if (std::ssize(taps) != rank || !llvm::all_of(taps, [&](Size size) {
        return node.requireBetween(1, size, maxElements, "a window is empty");
      }))
    return node.refuse("needs {0} positive number(s) in 'window_dimensions', "
                       "but has {1}",
                       rank, taps);
  return GeneralWindow{node.resolve(taps), XLAC_TRY(read("window_strides")),
                       XLAC_TRY(read("window_dilations")),
                       XLAC_TRY(read("base_dilations")),
                       XLAC_TRY(getSignedMargins(node, rank))};
}

static Outputs lowerReduceWindow(Node &node) {
  auto [operands, captures] = XLAC_TRY(RegionInputs::get(node));
  Reduction reduction = XLAC_TRY(getReduction(node, operands, captures));
  GeneralWindow window = XLAC_TRY(getWindow(node, getRank(operands.front())));
  return reduceWindows(reduction, window);
}

/// The gradient of pooling: each element of `source` goes to the winner of its
/// window.
static Outputs lowerSelectAndScatter(Node &node) {
  auto [operands, captures] = XLAC_TRY(RegionInputs::get(node));
  if (operands.size() != 3 || getRank(operands[2]) != 0 ||
      getDType(operands[1]) != getDType(operands[2]))
    return node.refuse("needs an operand, a source, and a scalar of the "
                       "source's type");
  Value input = operands[0], source = operands[1];
  DType compared = getDType(input), type = getDType(source);
  ScalarFunction keeps = XLAC_TRY(
      ScalarFunction::trace(node, "select", {compared, compared}, captures));
  std::optional<Combiner> combiner =
      XLAC_TRY(ScalarFunction::trace(node, "scatter", {type, type}, captures))
          .findCombiner();
  if (!combiner)
    return node.refuse("needs its 'scatter' to be a sum, a product, a minimum "
                       "or a maximum");
  GeneralWindow window = XLAC_TRY(getWindow(node, getRank(input)));
  Value winners = XLAC_TRY(findWinners(node, input, window, keeps));
  XLAC_TRY(node.checkSameShape({winners, source}));
  return scatterRows(node, *combiner,
                     node.broadcastTo(operands[2], node.getDims(input)),
                     getRank(input), winners, source);
}

void legalize::registerHloReductionOps(OpRegistry &registry) {
  HloRegistrar ops(registry);
  StringRef inputs = "inputs: {any}...";
  ops.add("reduce", inputs, "body: function, dimensions: ints", lowerReduce);
  StringRef window =
      "window_dimensions: ints, window_strides: ints, padding: ints";
  ops.add("reduce_window", inputs,
          "body: function, " + window +
              ", base_dilations: ints, window_dilations: ints",
          lowerReduceWindow);
  ops.add("@stablehlo.dynamic_reduce_window",
          inputs + ", sizes window_dimensions: {int}[1], "
                   "const window_strides: {int}[1], "
                   "const base_dilations: {int}[1], "
                   "const window_dilations: {int}[1], sizes padding: {int}[2]",
          "body: function", lowerReduceWindow);
  ops.add("select_and_scatter", inputs,
          "select: function, scatter: function, " + window,
          lowerSelectAndScatter);
}
