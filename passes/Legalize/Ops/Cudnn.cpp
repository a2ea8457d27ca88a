//===- Cudnn.cpp - The recurrent layers of cuDNN --------------------------===//
//
// These ops keep all parameters of a stack of layers in one vector. A *pass* is
// one direction of one layer, and the forward one comes first. The vector has
// the matrices of all passes, and then their biases:
//
//   matrices of a pass  [units, inputs] for each gate, then [units, outputs]
//                       for each gate, then any projection [outputs, units]
//   biases of a pass    [units] for each gate, twice
//
// The gates of an LSTM are input, forget, candidate and output. Those of a GRU
// are reset, update and candidate.
//
//===----------------------------------------------------------------------===//

#include "Recurrent.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// The layout of the parameters
//===----------------------------------------------------------------------===//

namespace {
/// The sizes that decide where each parameter is.
struct Network {
  int64_t layers, directions, gates, inputs, units;
  /// Zero if there is none.
  int64_t projection;
  /// The first layer adds its input to each gate, and has no matrices for it.
  bool skipsInput;

  int64_t getPasses() const { return layers * directions; }
  /// The width of the hidden state.
  int64_t getOutputs() const { return projection ? projection : units; }
  /// The columns of the matrices that a pass applies to its input.
  int64_t getInputs(int64_t pass) const {
    if (pass >= directions)
      return directions * getOutputs();
    return skipsInput ? 0 : inputs;
  }
  int64_t getMatricesPerPass() const { return 2 * gates + (projection != 0); }
  /// The shapes of all parameters, in their order.
  SmallVector<Shape> getShapes() const;
};
} // namespace

SmallVector<Shape> Network::getShapes() const {
  SmallVector<Shape> shapes;
  for (int64_t pass : llvm::seq(getPasses())) {
    shapes.append(gates, {units, getInputs(pass)});
    shapes.append(gates, {units, getOutputs()});
    if (projection)
      shapes.push_back({projection, units});
  }
  shapes.append(getPasses() * 2 * gates, {units});
  return shapes;
}

static int64_t countElements(ArrayRef<Shape> shapes) {
  int64_t count = 0;
  for (const Shape &shape : shapes)
    count += Dims(shape).getCount().getFixed();
  return count;
}

static int64_t countDirections(const Node &node) {
  return node.getString("direction") == "bidirectional" ? 2 : 1;
}

static int64_t getProjection(const Node &node) {
  return node.has("num_proj") ? node.getInt("num_proj") : 0;
}

static FailureOr<Network> describeNetwork(Node &node, int64_t layers,
                                          int64_t units, int64_t inputs) {
  // These limits keep the number of parameters within 64 bits.
  constexpr int64_t maxLayers = 1 << 10, maxWidth = 1 << 22;
  if (layers < 1 || layers > maxLayers || std::min(units, inputs) < 1 ||
      std::max(units, inputs) > maxWidth)
    return node.refuse("needs 1 to {0} layers, and 1 to {1} units and inputs, "
                       "but has {2}, {3} and {4}",
                       maxLayers, maxWidth, layers, units, inputs);
  StringRef mode = node.getString("rnn_mode");
  int64_t projection = getProjection(node);
  if (projection != 0 &&
      (mode != "lstm" || projection < 0 || projection > units))
    return node.refuse(
        "can only project an LSTM, to at most its {0} units, but "
        "has rnn_mode = \"{1}\" and num_proj = {2}",
        units, mode, projection);
  StringRef inputMode = node.getString("input_mode");
  if (inputMode == "skip_input" && inputs != units)
    return node.refuse("needs as many inputs as units for skip_input, but has "
                       "{0} and {1}",
                       inputs, units);
  int64_t gates = 1;
  if (!mode.starts_with("rnn"))
    gates = mode == "lstm" ? 4 : 3;
  return Network{layers,
                 countDirections(node),
                 gates,
                 inputs,
                 units,
                 projection,
                 inputMode != "linear_input" && inputs == units};
}

/// For the ops that are told the sizes.
static FailureOr<Network> readNetwork(Node &node) {
  return describeNetwork(node, node.getInt("num_layers"),
                         node.getInt("num_units"), node.getInt("input_size"));
}

static LogicalResult checkParams(Node &node, const Network &network) {
  return checkInputShape(node, "params", countElements(network.getShapes()));
}

/// The run of parameters that `shapes` has at `index`, as a tensor of `dims`.
static Value takeParams(Node &node, ArrayRef<Shape> shapes, int64_t index,
                        const Dims &dims) {
  Value run =
      node.sliceAxis(node.getInput("params"), 0,
                     countElements(shapes.take_front(index)), dims.getCount());
  return node.reshape(run, dims);
}

static Outputs lowerParamsSize(Node &node) {
  Network network = XLAC_TRY(readNetwork(node));
  return node.integers(node.getType("S"), countElements(network.getShapes()));
}

/// Checks the attributes that count the matrices and the biases.
static LogicalResult checkCounts(Node &node, const Network &network) {
  auto check = [&](StringRef name, int64_t perPass) {
    if (node.has("num_params"))
      name = "num_params";
    int64_t count = network.getPasses() * perPass;
    return node.getInt(name) == count
               ? success()
               : node.refuse("needs {0} = {1} for its layers, but has {2}",
                             name, count, node.getInt(name));
  };
  XLAC_TRY(check("num_params_weights", network.getMatricesPerPass()));
  return check("num_params_biases", 2 * network.gates);
}

static Outputs lowerCanonicalToParams(Node &node) {
  Network network = XLAC_TRY(readNetwork(node));
  XLAC_TRY(checkCounts(node, network));
  SmallVector<Shape> shapes = network.getShapes();
  Values parts(node.getInputs("weights_and_biases"));
  if (parts.size() != shapes.size())
    return node.refuse("needs {0} weights and biases, but has {1}",
                       shapes.size(), parts.size());
  for (auto [index, part, shape] : llvm::enumerate(parts, shapes)) {
    int64_t count = countElements(shape);
    if (!node.requireEqual(node.getCount(part), count))
      return node.refuse(
          "needs the elements of {0} in parameter {1}, but has {2}",
          Dims(shape), index, part);
    part = node.reshape(part, count);
  }
  return node.concat(parts, 0);
}

static Outputs lowerParamsToCanonical(Node &node) {
  Network network = XLAC_TRY(readNetwork(node));
  XLAC_TRY(checkCounts(node, network));
  XLAC_TRY(checkParams(node, network));
  SmallVector<Shape> shapes = network.getShapes();
  Values parts;
  for (int64_t index : llvm::seq(std::ssize(shapes)))
    parts.push_back(takeParams(node, shapes, index, shapes[index]));
  return parts;
}

//===----------------------------------------------------------------------===//
// The layers
//===----------------------------------------------------------------------===//

static bool isLstm(const Node &node) {
  return node.getString("rnn_mode") == "lstm";
}

static bool isBatchMajor(Node &node) {
  return node.has("time_major") && !node.getBool("time_major");
}

/// Swaps the first two axes unless time comes first, and so also back.
static Expr swapIfBatchMajor(Expr x) {
  Node &node = x.getNode();
  if (!isBatchMajor(node))
    return x;
  return {node, node.transpose(x, {1, 0, 2})};
}

/// The same for states, of which TensorFlow swaps only the sizes: cuDNN gets
/// their elements in the order that they have.
static Expr reshapeIfBatchMajor(Expr states) {
  Node &node = states.getNode();
  if (!isBatchMajor(node))
    return states;
  return {node, node.reshape(states, states.getDims().pick({1, 0, 2}))};
}

/// The next hidden state before any projection, and for an LSTM the next cell.
static Values buildCell(Expr fromInput, Expr fromState, ArrayRef<Value> state) {
  Node &node = fromInput.getNode();
  StringRef mode = node.getString("rnn_mode");
  Expr sums = fromState + fromInput;
  if (mode == "lstm") {
    Expr kept = sigmoid(takeGate(sums, 1, 4)) * Expr(node, state[1]);
    Expr input = sigmoid(takeGate(sums, 0, 4));
    Expr cell = kept + input * tanh(takeGate(sums, 2, 4));
    Expr output = sigmoid(takeGate(sums, 3, 4));
    return {output * tanh(cell), cell};
  }
  if (mode == "gru") {
    Expr reset = sigmoid(takeGate(sums, 0, 3));
    Expr update = sigmoid(takeGate(sums, 1, 3));
    Expr recalled = reset * takeGate(fromState, 2, 3);
    Expr candidate = tanh(takeGate(fromInput, 2, 3) + recalled);
    Expr kept = update * Expr(node, state[0]);
    return {kept + (1 - update) * candidate};
  }
  return {mode == "rnn_relu" ? relu(sums) : tanh(sums)};
}

/// Null unless a sequence may be shorter than the input.
static Value getSequenceLengths(Node &node, Size steps) {
  if (!node.has("sequence_lengths"))
    return {};
  Expr lengths(node, node.getInput("sequence_lengths"));
  node.checkAtRunTime(isInRange(lengths, steps + 1),
                      "a sequence length is not in [0, " + steps.format() +
                          "]");
  std::optional<Shape> known = node.tryEvaluateInts(lengths);
  auto isFull = [&](int64_t length) { return length == steps; };
  return known && llvm::all_of(*known, isFull) ? Value() : Value(lengths);
}

/// One direction of one layer over `x`, which is [steps, batch, inputs].
static FailureOr<Step> runPass(const Network &network, int64_t pass, Expr x,
                               ArrayRef<Value> initial, Value lengths) {
  Node &node = x.getNode();
  SmallVector<Shape> shapes = network.getShapes();
  int64_t gates = network.gates, width = gates * network.units;
  // The matrices of all gates lie together, and so do their biases.
  auto takeMatrix = [&](int64_t index, int64_t rows, int64_t columns) {
    index += pass * network.getMatricesPerPass();
    return node.widen(node.transpose(
        takeParams(node, shapes, index, {rows, columns}), {1, 0}));
  };
  auto takeBias = [&](int64_t index) {
    index +=
        network.getPasses() * network.getMatricesPerPass() + pass * 2 * gates;
    return Expr(node, takeParams(node, shapes, index, width)).widen();
  };

  int64_t inputs = network.getInputs(pass), outputs = network.getOutputs();
  Expr sums = inputs == 0 ? Expr(node, node.concat(Values(gates, x), 2))
                          : multiplyRows(x, takeMatrix(0, width, inputs));
  // A GRU's reset gate also acts on the bias for the state.
  bool isGru = node.getString("rnn_mode") == "gru";
  Expr bias = takeBias(0), stateBias = takeBias(gates);
  sums = sums + spread(isGru ? bias : bias + stateBias, sums);
  Value recurrent = takeMatrix(gates, width, outputs), projection;
  if (network.projection)
    projection = takeMatrix(2 * gates, outputs, network.units);

  auto step = [&](Expr time, Expr fromInput, ArrayRef<Value> state) {
    Expr fromState = multiplyRows({node, state[0]}, recurrent);
    if (isGru)
      fromState = fromState + spread(stateBias, fromState);
    Values next = buildCell(fromInput, fromState, state);
    if (projection)
      next[0] = multiplyRows({node, next[0]}, projection);
    if (!lengths)
      return Step{next, {next[0]}};
    // Past its end a sequence keeps its state, and gives zeros. So going
    // backwards, it starts at its own end.
    Expr isRunning = spread(time, lengths) < Expr(node, lengths);
    auto choose = [&](Value running, Value ended) {
      return node.select(
          broadcastAlong(node, isRunning, node.getDims(running), 1), running,
          ended);
    };
    Value output = choose(next[0], node.splatLike(next[0], 0));
    for (auto [value, previous] : llvm::zip_equal(next, state))
      value = choose(value, previous);
    return Step{next, {output}};
  };
  return runSteps(sums, node.getDim(x, 0), pass % network.directions == 1,
                  initial, node.getDims(initial[0]), step);
}

/// Finds the sizes of the network in the inputs, and checks those.
static FailureOr<Network> inferNetwork(Node &node) {
  int64_t timeAxis = isBatchMajor(node);
  Dims x = node.getDims(node.getInput("input"));
  Dims hidden = node.getDims(node.getInput("input_h")), cell = hidden;
  if (isLstm(node)) {
    cell = node.getDims(node.getInput("input_c"));
    if (cell.size() != 3)
      return node.refuse("needs rank 3 for its input 'input_c', but has {0}",
                         node.getInput("input_c"));
  }
  int64_t passes =
      XLAC_TRY(node.checkFixed(hidden[timeAxis], "the number of layers"));
  int64_t units = XLAC_TRY(node.checkFixed(cell[2], "the number of units"));
  int64_t inputs = XLAC_TRY(node.checkFixed(x[2], "the width of its input"));
  Network network = XLAC_TRY(
      describeNetwork(node, passes / countDirections(node), units, inputs));

  Size batch = x[1 - timeAxis];
  Dims rows = Dims(2, batch).with(timeAxis, network.getPasses());
  XLAC_TRY(checkInputShape(node, "input_h", rows.join(network.getOutputs())));
  if (isLstm(node))
    XLAC_TRY(checkInputShape(node, "input_c", rows.join(units)));
  if (node.has("sequence_lengths"))
    XLAC_TRY(checkInputShape(node, "sequence_lengths", batch));
  XLAC_TRY(checkParams(node, network));
  if (node.getBool("is_training") && node.getFloat("dropout") != 0 &&
      network.layers > 1)
    return node.refuse("does not support dropout between layers in training");
  return network;
}

static Outputs lowerCudnnRnn(Node &node) {
  Network network = XLAC_TRY(inferNetwork(node));
  Expr x = swapIfBatchMajor(readWidened(node, "input"));
  Value lengths = getSequenceLengths(node, node.getDim(x, 0));
  Values states = {reshapeIfBatchMajor(readWidened(node, "input_h"))};
  if (isLstm(node))
    states.push_back(reshapeIfBatchMajor(readWidened(node, "input_c")));

  SmallVector<Values, 2> lastStates(states.size());
  Values outputs;
  for (int64_t pass : llvm::seq(network.getPasses())) {
    Values initial;
    for (Value state : states)
      initial.push_back(node.reshape(node.sliceAxis(state, 0, pass, 1),
                                     node.getDims(state).dropFront()));
    Step last = XLAC_TRY(runPass(network, pass, x, initial, lengths));
    for (auto [all, state] : llvm::zip_equal(lastStates, last.state))
      all.push_back(node.reshape(state, Dims(1).join(node.getDims(state))));
    outputs.push_back(last.outputs.front());
    if (std::ssize(outputs) == network.directions)
      x = {node, node.concat(std::exchange(outputs, {}), 2)};
  }

  DType type = getDType(node.getInput("input"));
  Values results = {swapIfBatchMajor(x).to(type)};
  for (const Values &all : lastStates)
    results.push_back(
        reshapeIfBatchMajor({node, node.concat(all, 0)}).to(type));
  if (!isLstm(node))
    results.push_back(node.splat(type, {}, 0));
  // What remains is scratch for the gradient.
  results.push_back(node.splat(type, {0}, 0));
  if (node.getOp().getOp() != "CudnnRNN")
    results.push_back(node.splat(DType::I8, {0}, 0));
  return results;
}

void legalize::registerCudnnOps(OpRegistry &ops) {
  std::string attrs =
      "T: {float}, rnn_mode: (rnn_relu rnn_tanh lstm gru) = lstm, input_mode: "
      "(linear_input skip_input auto_select) = linear_input, direction: "
      "(unidirectional bidirectional) = unidirectional, dropout: float = 0, "
      "seed?: int, seed2?: int";
  std::string projected = attrs + ", num_proj: int = 0";

  StringRef inputs = "input: T[3], input_h: T[3], input_c: T, params: T[1]";
  StringRef training = ", is_training: bool = true";
  ops.addSized("CudnnRNN CudnnRNNV2", inputs, attrs + training, lowerCudnnRnn);
  ops.addSized("CudnnRNNV3", inputs + ", sequence_lengths: {i32}[1]",
               projected + training + ", time_major: bool = true",
               lowerCudnnRnn);

  StringRef sizes = "const num_layers: {i32}[0], const num_units: {i32}[0], "
                    "const input_size: {i32}[0]";
  ops.addSized("CudnnRNNParamsSize", sizes, projected + ", S: {index}",
               lowerParamsSize);
  auto addConversion = [&](StringRef name, StringRef input,
                           const Lowering &lower) {
    ops.addSized(name, sizes + input, attrs + ", num_params: int", lower);
    ops.addSized(
        name + "V2", sizes + input,
        projected + ", num_params_weights: int, num_params_biases: int", lower);
  };
  addConversion("CudnnRNNCanonicalToParams", ", weights_and_biases: T...",
                lowerCanonicalToParams);
  addConversion("CudnnRNNParamsToCanonical", ", params: T[1]",
                lowerParamsToCanonical);
}
