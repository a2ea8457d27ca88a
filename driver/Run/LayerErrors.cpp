//===- LayerErrors.cpp - What rounding costs in each layer ----------------===//
//
// Each layer gets a twin with a copy of the weights that is not rounded, and
// the twin takes its place in the model. The layer itself then feeds only a sum
// of squared differences, which the model returns. So the real pass decides how
// to round each layer, and sees all that it saw before: who shares the weights,
// the FakeQuant before it, the loop around it.
//
//===----------------------------------------------------------------------===//

#include "LayerErrors.h"

#include "NarrowedModel.h"
#include "xlac/Analysis/Widening.h"
#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Passes/Simplify/Folding.h"
#include "xlac/Support/Location.h"

#include <map>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// On the difference of a layer and its twin: the number of the layer.
static constexpr llvm::StringLiteral layerAttrName = "xlac.layer";

/// The operand that has the weights, if `op` is a layer.
static OpOperand *findWeights(Operation *op) {
  if (!isa<ConvOp, DotOp, GatherOp>(op) ||
      op->hasAttr(CoreDialect::exactAttrName) ||
      !isFloat(getDType(op->getResult(0))))
    return nullptr;
  for (OpOperand &use : llvm::reverse(op->getOpOperands())) {
    if (!isFloat(getDType(use.get())) || getRank(use.get()) < 2)
      continue;
    std::optional<ConstantCost> cost = getConstantCost(use.get());
    if (cost && cost->storedElements > 1)
      return &use;
  }
  return nullptr;
}

/// The floats of `tensor`, stored as integers so that no pass takes them for
/// weights.
static Value buildHidden(CoreBuilder &b, const Tensor &tensor) {
  DType type = tensor.getDType();
  DType bits = isHalf(type)         ? DType::U16
               : type == DType::F32 ? DType::U32
                                    : DType::U64;
  return b.bitcast(b.constant(Tensor::wrap(bits, tensor.getShape(),
                                           tensor.getBytes().data())),
                   type);
}

/// Replaces a loop or a branch by one that also gives a result of `type`.
static Value addResult(Operation *op, Type type) {
  OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                       op->getResultTypes(), op->getAttrs());
  state.addTypes(type);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  ResultRange results = OpBuilder(op).create(state)->getResults();
  op->replaceAllUsesWith(results.drop_back());
  op->erase();
  return results.back();
}

static void addOperand(Operation *op, Value value) {
  op->insertOperands(op->getNumOperands(), value);
}

namespace {
/// Adds the twins. Its *sums* are an f64[layers, 2], with the noise and the
/// signal of each layer in some part of the model; or null if that has none.
class Prober {
public:
  /// Makes the sums of `entry` its only result, if it has any.
  void probe(func::FuncOp entry);

  std::vector<LayerError> layers;
  /// For each layer, the number of the operand that has its weights.
  SmallVector<unsigned> weightOperands;

private:
  Value probe(Block &block);
  Value probe(WhileOp loop);
  Value probe(IfOp branch);
  Value probe(OpOperand &weights);

  DenseMap<Value, Value> copies;
};
} // namespace

Value Prober::probe(OpOperand &weights) {
  Operation *layer = weights.getOwner();
  OpBuilder builder(layer->getContext());
  CoreBuilder b(builder, layer->getLoc());
  Value &copy = copies[weights.get()];
  if (!copy) {
    builder.setInsertionPointAfterValue(weights.get());
    copy = buildHidden(b, evaluateConstant(weights.get()));
  }
  builder.setInsertionPointAfter(layer);
  Operation *twin = builder.clone(*layer);
  twin->setOperand(weights.getOperandNumber(), copy);
  layer->replaceAllUsesWith(twin);

  Value error = b.sub(layer->getResult(0), twin->getResult(0));
  error.getDefiningOp()->setAttr(layerAttrName,
                                 builder.getIndexAttr(std::ssize(layers)));
  layers.push_back({getNodeName(layer->getLoc()).str()});
  weightOperands.push_back(weights.getOperandNumber());

  // This also leaves out padding, which is NaN in the interpreter.
  Value exact = twin->getResult(0);
  Value isFinite = b.compare(Predicate::Lt, b.unary(UnaryKind::Abs, exact),
                             b.splatLike(exact, HUGE_VAL));
  auto sumSquares = [&](Value terms) {
    terms = b.select(isFinite, terms, b.splatLike(terms, 0));
    terms = b.convert(b.reshape(terms, {getNumElements(terms)}), DType::F64);
    return b.reshape(b.reduce(Combiner::Sum, b.mul(terms, terms), {0}), {1, 1});
  };
  return b.concat({sumSquares(error), sumSquares(exact)}, 1);
}

Value Prober::probe(WhileOp loop) {
  Block &body = *loop.getBody();
  Value sums = probe(body);
  if (!sums)
    return nullptr;
  OpBuilder builder(loop);
  CoreBuilder b(builder, loop.getLoc());
  addOperand(loop, b.splatLike(sums, 0));
  builder.setInsertionPoint(body.getTerminator());
  addOperand(body.getTerminator(),
             b.add(body.addArgument(sums.getType(), loop.getLoc()), sums));
  return addResult(loop, sums.getType());
}

Value Prober::probe(IfOp branch) {
  std::array<Value, 2> sums = {probe(*branch.getBody(0)),
                               probe(*branch.getBody(1))};
  if (!sums[0] && !sums[1])
    return nullptr;
  Value both;
  for (unsigned taken : {0, 1}) {
    Operation *yield = branch.getBody(taken)->getTerminator();
    OpBuilder builder(yield);
    CoreBuilder b(builder, branch.getLoc());
    SmallVector<Value> parts;
    for (auto [side, part] : llvm::enumerate(sums))
      if (part)
        parts.push_back(side == taken ? part : b.splatLike(part, 0));
    both = b.concat(parts, 0);
    addOperand(yield, both);
  }
  return addResult(branch, both.getType());
}

Value Prober::probe(Block &block) {
  SmallVector<Value> parts;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    Value sums;
    if (auto loop = dyn_cast<WhileOp>(op))
      sums = probe(loop);
    else if (auto branch = dyn_cast<IfOp>(op))
      sums = probe(branch);
    else if (OpOperand *weights = findWeights(&op))
      sums = probe(*weights);
    if (sums)
      parts.push_back(sums);
  }
  if (parts.empty())
    return nullptr;
  OpBuilder builder(block.getTerminator());
  return CoreBuilder(builder, builder.getUnknownLoc()).concat(parts, 0);
}

void Prober::probe(func::FuncOp entry) {
  Value sums = probe(entry.front());
  if (!sums)
    return;
  entry.front().getTerminator()->setOperands(sums);
  entry.removeResAttrsAttr();
  entry.setType(FunctionType::get(entry.getContext(), entry.getArgumentTypes(),
                                  sums.getType()));
}

/// Reads off how `layer` is computed from the ops that give its `result` after
/// rounding: a product or a gather, and then perhaps scales and offsets.
static void findMethod(LayerError &layer, Value result, unsigned operand) {
  using enum LayerError::Method;
  bool areScalesKnown = true;
  Operation *op = result.getDefiningOp();
  for (; isa<BinaryOp, ConvertOp>(op); op = op->getOperand(0).getDefiningOp())
    areScalesKnown &=
        getConstantCost(op->getOperands().drop_front()).has_value();

  Value weights = op->getOperand(operand);
  std::optional<WeightsPath> path = WeightsPath::to(weights);
  layer.weights = getDType(path ? path->stored : weights);
  DType sums = getDType(op->getResult(0));
  if (isInteger(sums))
    layer.method = areScalesKnown ? KnownRanges : ScaledInRun;
  else if (getDType(weights) != sums)
    layer.method = Bf16Products;
  else
    layer.method = layer.weights == sums ? Unrounded : WeightsOnly;
}

/// Unrolling a loop, for one, makes several ops of a node.
static std::vector<LayerError> mergeByNode(ArrayRef<LayerError> layers) {
  std::vector<LayerError> merged;
  std::map<std::tuple<StringRef, LayerError::Method, DType>, size_t> places;
  for (const LayerError &layer : layers) {
    auto [place, isNew] = places.try_emplace(
        {layer.node, layer.method, layer.weights}, merged.size());
    if (isNew || layer.node.empty()) {
      merged.push_back(layer);
      continue;
    }
    merged[place->second].noise += layer.noise;
    merged[place->second].signal += layer.signal;
  }
  return merged;
}

Expected<std::vector<LayerError>> xlac::measureLayers(Compilation &compilation,
                                                      ModuleOp module,
                                                      ArrayRef<Tensor> inputs) {
  Prober prober;
  if (Error error = narrowLike(compilation, module,
                               [&] { prober.probe(getEntry(module)); }))
    return error;
  if (prober.layers.empty())
    return prober.layers;
  module.walk([&](BinaryOp op) {
    if (auto number = op->getAttrOfType<IntegerAttr>(layerAttrName))
      findMethod(prober.layers[number.getInt()], op.getLhs(),
                 prober.weightOperands[number.getInt()]);
  });

  Expected<SmallVector<Tensor>> results =
      createInterpreter(module)->run(inputs);
  if (!results)
    return results.takeError();
  ArrayRef<double> sums = results->front().getElements<double>();
  for (LayerError &layer : prober.layers) {
    layer.noise = sums.consume_front();
    layer.signal = sums.consume_front();
    // A result that rounding has made NaN is as bad as any can be.
    if (std::isnan(layer.noise))
      layer.noise = HUGE_VAL;
  }
  return mergeByNode(prober.layers);
}
