//===- Index.cpp - StableHLO's reads and writes of windows ----------------===//

#include "Registrar.h"

#include "Builders/GeneralIndexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs lowerDynamicSlice(Node &node) {
  return XLAC_TRY(readWindow(node, node.getInput("operand"),
                             node.getInputs("start_indices"),
                             node.getSizes("slice_sizes")));
}

static Outputs lowerDynamicUpdateSlice(Node &node) {
  return XLAC_TRY(writeWindow(node, node.getInput("operand"),
                              node.getInputs("start_indices"),
                              node.getInput("update")));
}

static Outputs lowerGather(Node &node) {
  IndexAxes axes = {.window = node.getInts("offset_dims"),
                    .collapsed = node.getInts("collapsed_slice_dims"),
                    .indexed = node.getInts("start_index_map"),
                    .vector = node.getInt("index_vector_dim"),
                    .operandBatch = node.getInts("operand_batching_dims"),
                    .indicesBatch =
                        node.getInts("start_indices_batching_dims")};
  return XLAC_TRY(gatherWindows(node, node.getInput("operand"),
                                node.getInput("start_indices"), axes,
                                node.getSizes("slice_sizes")));
}

static Outputs lowerScatter(Node &node) {
  auto [inputs, captures] = XLAC_TRY(RegionInputs::get(node));
  if (inputs.size() != 3 || getDType(inputs[0]) != getDType(inputs[2]) ||
      !isInteger(getDType(inputs[1])))
    return node.refuse("needs one operand, integers as indices, and updates of "
                       "the operand's type");
  DType type = getDType(inputs[0]);
  ScalarFunction function = XLAC_TRY(ScalarFunction::trace(
      node, "update_computation", {type, type}, captures));
  IndexAxes axes = {.window = node.getInts("update_window_dims"),
                    .collapsed = node.getInts("inserted_window_dims"),
                    .indexed = node.getInts("scatter_dims_to_operand_dims"),
                    .vector = node.getInt("index_vector_dim"),
                    .operandBatch = node.getInts("input_batching_dims"),
                    .indicesBatch =
                        node.getInts("scatter_indices_batching_dims")};
  return XLAC_TRY(
      scatterWindows(node, inputs[0], inputs[1], inputs[2], axes, function));
}

void legalize::registerHloIndexOps(OpRegistry &registry) {
  HloRegistrar ops(registry);
  ops.add("dynamic_slice", "operand: T, start_indices: {int}[0]...",
          "T: {any}, slice_sizes: ints", lowerDynamicSlice);
  ops.add("dynamic_update_slice",
          "operand: T, update: T, start_indices: {int}[0]...", "T: {any}",
          lowerDynamicUpdateSlice);

  StringRef inputs = "operand: T, start_indices: {int}";
  StringRef axes = "T: {any}, offset_dims: ints, collapsed_slice_dims: ints, "
                   "start_index_map: ints, index_vector_dim: int, "
                   "operand_batching_dims: ints =, "
                   "start_indices_batching_dims: ints =";
  ops.add("gather", inputs, axes + ", slice_sizes: ints", lowerGather);
  ops.add("dynamic_gather", inputs + ", sizes slice_sizes: {int}[1]", axes,
          lowerGather);
  ops.add("scatter", "inputs: {any}...",
          "update_computation: function, update_window_dims: ints, "
          "inserted_window_dims: ints, scatter_dims_to_operand_dims: ints, "
          "index_vector_dim: int, input_batching_dims: ints =, "
          "scatter_indices_batching_dims: ints =",
          lowerScatter);
}
