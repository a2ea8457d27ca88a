//===- Recurrent.cpp - Fused recurrent cells and layers -------------------===//

#include "Recurrent.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

Expr legalize::readWidened(Node &node, StringRef name) {
  return Expr(node, node.getInput(name)).widen();
}

LogicalResult legalize::checkInputShape(Node &node, StringRef name,
                                        const Dims &shape) {
  Value input = node.getInput(name);
  if (!node.requireEqual(node.getDims(input), node.resolve(shape)))
    return node.refuse("needs the shape {0} for its input '{1}', but has {2}",
                       shape, name, input);
  return success();
}

Expr legalize::multiplyRows(Expr x, Value weights) {
  Node &node = x.getNode();
  Dims shape = x.getDims(), rows = shape.dropBack();
  Value product =
      node.dot(node.reshape(x, {rows.getCount(), shape.back()}), weights);
  return {node, node.reshape(product, rows.join(node.getDim(weights, 1)))};
}

Expr legalize::takeGate(Expr gates, int64_t index, int64_t count) {
  Node &node = gates.getNode();
  Size units = floorDiv(gates.getDims().back(), count);
  return {node,
          node.sliceAxis(gates, getRank(gates) - 1, units * index, units)};
}

FailureOr<Step> legalize::runSteps(
    Expr inputs, Size count, bool backwards, ArrayRef<Value> state,
    ArrayRef<Dims> outputShapes,
    function_ref<Step(Expr time, Expr input, ArrayRef<Value> state)> cell) {
  Node &node = inputs.getNode();
  Size length = node.getDim(inputs, 0);
  // The outputs are carried as matrices, which a scatter updates in place.
  Values carried(state);
  for (const Dims &shape : outputShapes)
    carried.push_back(
        node.splat(inputs.getDType(), {length, shape.getCount()}, 0));
  carried = XLAC_TRY(
      node.buildLoop(count, carried, [&](Value index, ArrayRef<Value> now) {
        Expr time(node, index);
        if (backwards)
          time = time.splatSize(count - 1) - time;
        Step step = cell(time, {node, node.gather(inputs, time, 0)},
                         now.take_front(state.size()));
        for (auto [stack, output] :
             llvm::zip_equal(now.drop_front(state.size()), step.outputs))
          step.state.push_back(
              scatterRows(node, Combiner::Replace, stack, 1, time, output));
        return step.state;
      }));
  Step result = {Values(ArrayRef(carried).take_front(state.size())), {}};
  for (auto [stack, shape] :
       llvm::zip_equal(llvm::drop_begin(carried, state.size()), outputShapes))
    result.outputs.push_back(node.reshape(stack, Dims(length).join(shape)));
  return result;
}

/// Converts results back from the compute type.
static Values narrow(Node &node, Values results) {
  for (Value &result : results)
    result = node.convert(result, getDType(node.getInput("x")));
  return results;
}

/// `x` and `h` side by side, times the input `weights`, plus the input `bias`.
static Expr applyDense(Expr x, Expr h, StringRef weights, StringRef bias) {
  Node &node = x.getNode();
  Expr product = multiplyRows({node, node.concat({Value(x), Value(h)}, 1)},
                              readWidened(node, weights));
  return product + spread(readWidened(node, bias), product);
}

//===----------------------------------------------------------------------===//
// LSTM
//===----------------------------------------------------------------------===//

namespace {
/// The outputs of the ops, by their positions.
enum LstmOutput : uint8_t { Cell = 1, Hidden = 6, NumLstmOutputs };
} // namespace

static LogicalResult checkLstm(Node &node) {
  Dims x = node.getDims(node.getInput("x")).takeBack(2);
  Size units = node.getDim(node.getInput("cs_prev"), 1);
  for (StringRef name : {"cs_prev", "h_prev"})
    XLAC_TRY(checkInputShape(node, name, {x[0], units}));
  XLAC_TRY(checkInputShape(node, "w", {x[1] + units, 4 * units}));
  if (node.getBool("use_peephole"))
    for (StringRef name : {"wci", "wcf", "wco"})
      XLAC_TRY(checkInputShape(node, name, units));
  return checkInputShape(node, "b", 4 * units);
}

/// All outputs of a step, from the sums for its four gates.
static Values buildLstmCell(Expr gates, Expr previous) {
  Node &node = gates.getNode();
  auto open = [&](Expr sum, StringRef peephole, Expr cell) {
    if (node.getBool("use_peephole"))
      sum = sum + cell * spread(readWidened(node, peephole), cell);
    return sigmoid(sum);
  };
  // The second version has cuDNN's order of gates, and no bias of its own.
  bool isFirstVersion = node.has("forget_bias");
  Expr forgetSum = takeGate(gates, isFirstVersion ? 2 : 1, 4);
  if (isFirstVersion)
    forgetSum = forgetSum + node.getFloat("forget_bias");
  Expr input = open(takeGate(gates, 0, 4), "wci", previous);
  Expr forget = open(forgetSum, "wcf", previous);
  Expr candidate = tanh(takeGate(gates, isFirstVersion ? 1 : 2, 4));
  Expr added = input * candidate, cell = added + forget * previous;
  if (double limit = node.getFloat("cell_clip"); limit > 0)
    cell = max(min(cell, limit), -limit);
  Expr output = open(takeGate(gates, 3, 4), "wco", cell), squashed = tanh(cell);
  return {input, cell, forget, output, candidate, squashed, output * squashed};
}

static Outputs lowerLstmCell(Node &node) {
  XLAC_TRY(checkLstm(node));
  Expr x = readWidened(node, "x");
  Expr gates = applyDense(x, readWidened(node, "h_prev"), "w", "b");
  return narrow(node, buildLstmCell(gates, readWidened(node, "cs_prev")));
}

static Outputs lowerBlockLstm(Node &node) {
  XLAC_TRY(checkLstm(node));
  Size count = node.getSize("seq_len_max");
  Size length = node.getDim(node.getInput("x"), 0);
  if (!node.requireBetween(0, count, length,
                           "seq_len_max is not in [0, " + length.format() +
                               "]"))
    return node.refuse("needs a seq_len_max in [0, {0}], but has {1}", length,
                       count);

  Expr x = readWidened(node, "x"), cell = readWidened(node, "cs_prev");
  Size width = x.getDims().back(), units = cell.getDims().back();
  auto takeWeights = [&](Size start, Size rows) {
    return node.widen(node.sliceAxis(node.getInput("w"), 0, start, rows));
  };
  Expr sums = multiplyRows(x, takeWeights(0, width));
  sums = sums + spread(readWidened(node, "b"), sums);
  Value recurrent = takeWeights(width, units);
  Step last = XLAC_TRY(runSteps(
      sums, node.resolve(count), /*backwards=*/false,
      {cell, readWidened(node, "h_prev")},
      SmallVector<Dims>(NumLstmOutputs, cell.getDims()),
      [&](Expr, Expr input, ArrayRef<Value> state) {
        Values outputs =
            buildLstmCell(multiplyRows({node, state[1]}, recurrent) + input,
                          {node, state[0]});
        return Step{{outputs[Cell], outputs[Hidden]}, outputs};
      }));
  return narrow(node, last.outputs);
}

//===----------------------------------------------------------------------===//
// GRU
//===----------------------------------------------------------------------===//

static Outputs lowerGruCell(Node &node) {
  Dims input = node.getDims(node.getInput("x"));
  Size units = node.getDim(node.getInput("h_prev"), 1);
  XLAC_TRY(checkInputShape(node, "h_prev", {input[0], units}));
  XLAC_TRY(checkInputShape(node, "w_ru", {input[1] + units, 2 * units}));
  XLAC_TRY(checkInputShape(node, "w_c", {input[1] + units, units}));
  XLAC_TRY(checkInputShape(node, "b_ru", 2 * units));
  XLAC_TRY(checkInputShape(node, "b_c", units));

  Expr x = readWidened(node, "x"), previous = readWidened(node, "h_prev");
  Expr gates = sigmoid(applyDense(x, previous, "w_ru", "b_ru"));
  Expr reset = takeGate(gates, 0, 2), update = takeGate(gates, 1, 2);
  Expr candidate = tanh(applyDense(x, previous * reset, "w_c", "b_c"));
  return Values{reset, update, candidate,
                update * (previous - candidate) + candidate};
}

void legalize::registerRecurrentOps(OpRegistry &ops) {
  std::string rest = "cs_prev: T[2], h_prev: T[2], w: T[2], wci: T[1], "
                     "wcf: T[1], wco: T[1], b: T[1]";
  std::string sequence = "sizes seq_len_max: {i64}[0], x: T[3], " + rest;
  std::string common = "T: {f16 f32}, use_peephole: bool = false, ";
  std::string attrs = common + "forget_bias: float = 1, cell_clip: float = 3";
  ops.addSized("LSTMBlockCell", "x: T[2], " + rest, attrs, lowerLstmCell);
  ops.addSized("BlockLSTM", sequence, attrs, lowerBlockLstm);
  ops.addSized("BlockLSTMV2", sequence, common + "cell_clip: float = 0",
               lowerBlockLstm);
  ops.addSized("GRUBlockCell",
               "x: T[2], h_prev: T[2], w_ru: T[2], w_c: T[2], b_ru: T[1], "
               "b_c: T[1]",
               "T: {f32}", lowerGruCell);
  registerCudnnOps(ops);
}
