//===- XlaIndex.cpp - XLA's reads and writes of windows -------------------===//

#include "XlaParts.h"

#include "Builders/DimensionNumbers.h"
#include "Builders/GeneralIndexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// The input `name` as a scalar for each dimension of `input`.
static FailureOr<Values> getStarts(Node &node, StringRef name, Value input) {
  Value indices = node.getInput(name);
  if (!node.requireEqual(node.getCount(indices), getRank(input)))
    return node.refuse("needs an index for each dimension of {0}, but has {1}",
                       input, indices);
  Values starts;
  for (int64_t axis : llvm::seq(getRank(input)))
    starts.push_back(node.reshape(node.sliceAxis(indices, 0, axis, 1), {}));
  return starts;
}

static Outputs lowerDynamicSlice(Node &node) {
  Value input = node.getInput("input");
  Values starts = XLAC_TRY(getStarts(node, "start_indices", input));
  return XLAC_TRY(
      readWindow(node, input, starts, node.getSizes("size_indices")));
}

static Outputs lowerDynamicUpdateSlice(Node &node) {
  Value input = node.getInput("input");
  Values starts = XLAC_TRY(getStarts(node, "indices", input));
  return XLAC_TRY(writeWindow(node, input, starts, node.getInput("update")));
}

/// The messages of both ops number their fields alike.
static FailureOr<IndexAxes> readIndexAxes(Node &node) {
  enum Field : uint8_t {
    WindowDims = 1,
    CollapsedDims,
    IndexMap,
    IndexVectorDim,
    OperandBatchingDims,
    IndicesBatchingDims
  };
  DimensionNumbers numbers = XLAC_TRY(DimensionNumbers::read(node));
  return IndexAxes{.window = numbers.getList(WindowDims),
                   .collapsed = numbers.getList(CollapsedDims),
                   .indexed = numbers.getList(IndexMap),
                   .vector = numbers.get(IndexVectorDim),
                   .operandBatch = numbers.getList(OperandBatchingDims),
                   .indicesBatch = numbers.getList(IndicesBatchingDims)};
}

static Outputs lowerGather(Node &node) {
  IndexAxes axes = XLAC_TRY(readIndexAxes(node));
  return XLAC_TRY(gatherWindows(node, node.getInput("operand"),
                                node.getInput("start_indices"), axes,
                                node.getSizes("slice_sizes")));
}

static Outputs lowerScatter(Node &node) {
  Value operand = node.getInput("operand");
  DType type = getDType(operand);
  ScalarFunction function =
      XLAC_TRY(ScalarFunction::trace(node, "update_computation", {type, type}));
  IndexAxes axes = XLAC_TRY(readIndexAxes(node));
  return XLAC_TRY(scatterWindows(node, operand,
                                 node.getInput("scatter_indices"),
                                 node.getInput("updates"), axes, function));
}

void legalize::registerXlaIndexOps(OpRegistry &ops) {
  StringRef types = "T: {any}, Tindices: {index}";
  ops.addSized("XlaDynamicSlice",
               "input: T, start_indices: Tindices[1], "
               "sizes size_indices: Tindices[1]",
               types, lowerDynamicSlice);
  ops.addSized("XlaDynamicUpdateSlice",
               "input: T, update: T, indices: Tindices[1]", types,
               lowerDynamicUpdateSlice);
  StringRef attrs = ", dimension_numbers: string, indices_are_sorted?: bool";
  ops.addSized(
      "XlaGather",
      "operand: T, start_indices: Tindices, sizes slice_sizes: Tindices[1]",
      types + attrs, lowerGather);
  ops.addSized(
      "XlaScatter", "operand: T, scatter_indices: Tindices, updates: T",
      "T: {real bool}, Tindices: {index}, update_computation: function" + attrs,
      lowerScatter);
}
