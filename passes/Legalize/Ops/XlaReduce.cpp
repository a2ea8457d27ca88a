//===- XlaReduce.cpp - XLA's reductions by a function ---------------------===//

#include "XlaParts.h"

#include "Builders/GeneralWindows.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs buildReduce(Node &node, ArrayRef<Value> inputs,
                           ArrayRef<Value> initial) {
  Reduction reduction =
      XLAC_TRY(Reduction::get(node, "reducer", inputs, initial));
  return reduction.reduce(node.getInts("dimensions_to_reduce"));
}

/// The inputs are some tensors, and then an initial value for each.
static Outputs lowerVariadicReduce(Node &node) {
  ArrayRef<Value> all = node.getInputs("inputs");
  ArrayRef<Value> inputs = all.take_front(all.size() / 2),
                  initial = all.drop_front(inputs.size());
  XLAC_TRY(node.checkStatedTypes("T", inputs));
  return buildReduce(node, inputs, initial);
}

static Outputs lowerReduceWindow(Node &node) {
  Reduction reduction =
      XLAC_TRY(Reduction::get(node, "computation", node.getInput("input"),
                              node.getInput("init_value")));
  int64_t rank = getRank(node.getInput("input"));
  GeneralWindow window = {
      XLAC_TRY(getPositiveInts(node, "window_dimensions", rank)),
      XLAC_TRY(getPositiveInts(node, "window_strides", rank)),
      XLAC_TRY(getPositiveInts(node, "window_dilations", rank)),
      XLAC_TRY(getPositiveInts(node, "base_dilations", rank)),
      XLAC_TRY(getSignedMargins(node, rank))};
  return reduceWindows(reduction, window);
}

void legalize::registerXlaReduceOps(OpRegistry &ops) {
  StringRef attrs = ", dimensions_to_reduce: ints, reducer: function";
  ops.addSized("XlaReduce", "input: T, init_value: T[0]", "T: {any}" + attrs,
               [](Node &node) {
                 return buildReduce(node, node.getInput(0), node.getInput(1));
               });
  ops.addSized("XlaVariadicReduceV2", "inputs: {any}...", "T?: types" + attrs,
               lowerVariadicReduce);
  ops.addSized(
      "XlaReduceWindow",
      "input: T, init_value: T[0], const window_dimensions: Tindices[1], "
      "const window_strides: Tindices[1], const base_dilations: Tindices[1], "
      "const window_dilations: Tindices[1], sizes padding: Tindices[2]",
      "T: {real bool}, Tindices: {index}, computation: function",
      lowerReduceWindow);
}
