//===- Legalizer.cpp - Lowers the nodes of graph functions in order -------===//

#include "Legalizer.h"

#include "ConstantEvaluator.h"
#include "NodeOrder.h"
#include "Ops/Gradient.h"
#include "Sizes/Narrowing.h"
#include "Sizes/SizeEvaluator.h"
#include "State/Variants.h"

#include "xlac/Dialect/Graph/Cuts.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Calls recurse on the compiler's stack, here and in every later walk.
static constexpr size_t maxCallDepth = 64;
/// More than any real model has, so a mistake is refused and not run for hours.
static constexpr int64_t maxTensorBytes = int64_t{1} << 38;
/// Stops calls that expand exponentially within seconds.
static constexpr int64_t maxInlinedNodes = 1'000'000;

bool legalize::isWithinLimits(ArrayRef<int64_t> shape) {
  int64_t elements = 1;
  for (int64_t size : shape) {
    if (size < 0 || size > maxElements / elements)
      return false;
    elements *= std::max<int64_t>(size, 1);
  }
  return std::ssize(shape) <= maxRank;
}

Legalizer::Legalizer(ModuleOp module, Block *entry, ArrayAttr feedNames,
                     State &state)
    : symbols(module), feedNames(feedNames), builder(module.getContext(), this),
      entry(entry), state(state),
      evaluator(std::make_unique<ConstantEvaluator>(ConstantEvaluator::AnyRun)),
      firstRunEvaluator(
          std::make_unique<ConstantEvaluator>(ConstantEvaluator::FirstRun)),
      sizeEvaluator(std::make_unique<SizeEvaluator>(state.sizes, *evaluator)),
      bounds(core::SizeBounds::of(module)),
      order(std::make_unique<NodeOrder>(symbols, maxCallDepth)) {
  builder.setInsertionPointToEnd(entry);
}

Legalizer::~Legalizer() = default;

SizeTable &Legalizer::getSizes() { return state.sizes; }

std::optional<int64_t> Legalizer::findNodeBound(Location loc) const {
  if (bounds.byNode.empty())
    return std::nullopt;
  const auto *found =
      bounds.byNode.find(StringAttr::get(loc.getContext(), getNodeName(loc)));
  if (found == bounds.byNode.end())
    return std::nullopt;
  return found->second;
}

static LogicalResult verifyNewOp(Operation *op) {
  for (Value result : op->getResults())
    if (!isWithinLimits(getShape(result)) ||
        getByteSize(result) > maxTensorBytes)
      return emitError(op->getLoc())
             << "the tensor " << formatType(result)
             << " is too large; the limits are " << (maxTensorBytes >> 30)
             << " GiB and " << maxRank << " dimensions";
  return op->getName().verifyInvariants(op);
}

LogicalResult Legalizer::verifyNewOps() {
  for (Operation *op : unverified)
    hasInvalidOp = hasInvalidOp || failed(verifyNewOp(op));
  unverified.clear();
  return failure(hasInvalidOp);
}

std::optional<Tensor> Legalizer::evaluate(Value value) {
  if (failed(verifyNewOps()) || !state.sizes.isFixed(value))
    return std::nullopt;
  std::optional<Tensor> tensor = evaluator->evaluate(value);
  if (tensor || !state.sizes.hasSizes() || !SizeEvaluator::isSmall(value))
    return tensor;
  Dims elements = sizeEvaluator->evaluate(value);
  if (!elements.isFixed())
    return std::nullopt;
  return convert(Tensor::copyOf(DType::I64, getShape(value),
                                ArrayRef<int64_t>(elements.getBounds())),
                 getDType(value));
}

Dims Legalizer::evaluateSizes(Value tensor) {
  // Lowering ends as soon as this node is done.
  if (failed(verifyNewOps()))
    return Dims(getNumElements(tensor), 0);
  if (std::optional<Tensor> known = evaluator->evaluate(tensor))
    return convert(*known, DType::I64).getElements<int64_t>();
  Dims sizes = sizeEvaluator->evaluate(tensor);
  for (Size &size : sizes)
    size = applyNarrowing(state.sizes, size);
  return sizes;
}

bool Legalizer::isAlwaysTrue(Value condition) {
  if (failed(verifyNewOps()))
    return false;
  std::optional<Tensor> known = state.sizes.isFixed(condition)
                                    ? evaluate(condition)
                                    : evaluator->evaluate(condition);
  return known && !llvm::is_contained(known->getElements<bool>(), false);
}

Value Legalizer::foldSizes(Node &node, Value output) {
  if (!output || !state.sizes.hasSizes() || !isTensor(output) ||
      !SizeEvaluator::isSmall(output) || !evaluator->findSource(output))
    return output;
  std::optional<Tensor> known = evaluate(output);
  return known ? node.constant(*known) : output;
}

std::optional<Tensor> Legalizer::evaluateInFirstRun(Value value) {
  if (failed(verifyNewOps()))
    return std::nullopt;
  return firstRunEvaluator->evaluate(value);
}

std::string Legalizer::explainUnknown(Value value) {
  for (Size size : state.sizes.getDims(value))
    if (!size.isFixed())
      return explainUnknown(size);
  Value source = evaluator->findSource(value);
  if (!source)
    return llvm::formatv("computing that takes more than {0} MiB or too long a "
                         "loop; give its value with --const",
                         ConstantEvaluator::maxBytes >> 20);
  auto argument = dyn_cast<BlockArgument>(source);
  if (!argument)
    return llvm::formatv(
        "that depends on the state of '{0}', which changes from run to run",
        getNodeName(source.getLoc()));
  if (argument.getOwner() != entry)
    return llvm::formatv("that changes from round to round of the loop '{0}'",
                         getNodeName(source.getLoc()));
  if (argument.getArgNumber() >= feedNames.size())
    return llvm::formatv(
        "that depends on a size of the feed '{0}', which comes "
        "at run time; give that feed one size with --feed",
        getNodeName(source.getLoc()));
  return llvm::formatv(
      "that depends on the value of the feed '{0}'; fix it with --const "
      "{0}=VALUE",
      cast<StringAttr>(feedNames[argument.getArgNumber()]).getValue());
}

/// It names what the size is made of, and prefers data to the feeds' sizes.
std::string Legalizer::explainUnknown(Size size) {
  const SizeSpace &space = state.sizes.getSpace();
  bool wantsData = size.dependsOnData();
  while (true) {
    const SizeSpace::Atom *atom = nullptr;
    for (const auto &[product, factor] : size.getFormula()->terms)
      for (unsigned number : product)
        if (space.getAtom(number).dependsOnData == wantsData)
          atom = &space.getAtom(number);
    if (atom->tensor)
      return explainUnknown(atom->tensor);
    bool isLeft =
        !atom->lhs.isFixed() && atom->lhs.dependsOnData() == wantsData;
    size = isLeft ? atom->lhs : atom->rhs;
  }
}

/// A constant of a type that we lack is an error only where it is computed on.
static std::optional<Unreadable> findUnreadableConstant(graph::NodeOp op) {
  auto stated = op.getAttrs().getAs<TypeAttr>("dtype");
  if (op.getOp() != "Const" || !stated)
    return std::nullopt;
  auto opaque = dyn_cast<graph::OpaqueType>(stated.getValue());
  if (!opaque)
    return std::nullopt;
  return Unreadable{getNodeName(op.getLoc()), opaque.getTensorFlowName()};
}

FailureOr<Values> Legalizer::lowerNode(graph::NodeOp op, Values inputs) {
  const OpDefinition *definition = findVariantOverload(op);
  if (!definition)
    definition = findGradientOverload(state, op, inputs);
  if (!definition)
    definition = OpRegistry::get().lookup(op.getOp());
  if (!definition)
    return emitError(op.getLoc())
           << "the op " << op.getOp()
           << " is not supported; docs/reference/ops.md lists those that are";

  if (std::optional<Unreadable> constant = findUnreadableConstant(op))
    return Values(op.getOutputs().size(), state.wrap(*constant));

  Node node(*this, op, definition->signature, std::move(inputs));
  XLAC_TRY(node.matchSignature());
  Values outputs = XLAC_TRY(definition->lower(node));
  XLAC_TRY(verifyNewOps());
  for (Value &output : outputs)
    output = foldSizes(node, output);
  if (outputs.size() < op.getOutputs().size())
    return node.refuse("has {0} output(s), but the graph uses output {1}",
                       outputs.size(), op.getOutputs().size() - 1);
  return outputs;
}

/// An error at or in `op`, a node of the graph itself, may have named a node
/// that no option can. This names some that it can.
static void suggestStopping(graph::NodeOp op) {
  auto site = dyn_cast<CallSiteLoc>(op.getLoc());
  bool runsFunctions =
      op.getAttrs()
          .walk([](FlatSymbolRefAttr) { return WalkResult::interrupt(); })
          .wasInterrupted();
  if (!site && !runsFunctions)
    return;
  if (std::string fetches = graph::suggestFetches(op); !fetches.empty())
    emitRemark(site ? site.getCaller() : op.getLoc())
        << "no option can name the nodes that it runs; to compile the part "
           "before the error, use "
        << fetches;
}

FailureOr<Values> Legalizer::lowerBody(graph::FuncOp function,
                                       ValueRange arguments) {
  Block *body = function.getBody();
  DenseMap<Value, Value> lowered;
  for (auto [from, to] : llvm::zip_equal(body->getArguments(), arguments))
    lowered[from] = to;

  auto lookUp = [&](Operation *user, ValueRange values) -> FailureOr<Values> {
    Values found;
    for (Value value : values)
      if (!found.emplace_back(lowered.lookup(value)))
        return emitError(user->getLoc(),
                         "an input comes from a later node; legalize needs the "
                         "dependency order that prune gives");
    return found;
  };

  for (Operation *next : order->sort(function)) {
    if (auto launch = dyn_cast<graph::LaunchOp>(next)) {
      Values inputs = XLAC_TRY(lookUp(launch, launch.getInputs()));
      Values outputs = XLAC_TRY(
          lowerBody(symbols.lookup<graph::FuncOp>(launch.getCallee()), inputs));
      for (auto [to, from] : llvm::zip_first(outputs, launch->getResults()))
        lowered[from] = to;
      continue;
    }
    auto op = cast<graph::NodeOp>(next);
    Values inputs = XLAC_TRY(lookUp(op, op.getInputs()));
    FailureOr<Values> outputs = lowerNode(op, std::move(inputs));
    if (failed(outputs)) {
      if (function.isTopLevel())
        suggestStopping(op);
      return failure();
    }
    for (auto [from, to] : llvm::zip_first(op.getOutputs(), *outputs))
      lowered[from] = to;
  }
  auto terminator = dyn_cast<graph::ReturnOp>(body->getTerminator());
  if (!terminator)
    return function.emitOpError("does not end in graph.return");
  return lookUp(terminator, terminator.getValues());
}

FailureOr<Values> Legalizer::lowerCall(Node &caller, StringRef name,
                                       ValueRange arguments) {
  auto function = symbols.lookup<graph::FuncOp>(name);
  if (!function)
    return caller.refuse("calls '{0}', which is not in the graph's library",
                         name);
  Block *body = function.getBody();
  if (body->getNumArguments() != arguments.size())
    return caller.refuse("passes {0} argument(s) to '{1}', which takes {2}",
                         arguments.size(), name, body->getNumArguments());
  if (llvm::is_contained(callStack, function))
    return caller.refuse(
        "calls '{0}' from within itself; recursion is not supported", name);
  if (callStack.size() == maxCallDepth)
    return caller.refuse("nests functions more than {0} deep", maxCallDepth);
  inlinedSize += llvm::range_size(*body);
  if (inlinedSize > maxInlinedNodes)
    return caller.refuse("expands the graph's functions to more than {0} nodes",
                         maxInlinedNodes);

  callStack.push_back(function);
  Site outer = std::exchange(
      state.site,
      state.getSite(state.getSite(state.site, caller.getOp()), function));
  FailureOr<Values> results = lowerBody(function, arguments);
  state.site = outer;
  callStack.pop_back();
  return results;
}
