//===- Probe.cpp - Trying nodes one at a time -----------------------------===//

#include "xlac/Passes/Legalize/Probe.h"

#include "State/State.h"

#include "xlac/Support/Constants.h"
#include "xlac/Support/Location.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

struct Probe::Impl {
  explicit Impl(graph::FuncOp func);

  /// A legalizer stays failed once it has failed.
  void restart() { legalizer.emplace(module, entry, names, *state); }
  graph::FuncOp isolate(graph::NodeOp node);

  ModuleOp module;
  /// Holds the lowered ops, and the functions of single nodes.
  OwningOpRef<ModuleOp> scratch;
  Block *entry;
  /// For each tensor, an argument of `entry` that stands for an unknown value
  /// of it, and the name of that.
  DenseMap<Value, Value> standIns;
  ArrayAttr names;
  DenseMap<Value, Value> lowered;
  VariableSet written;
  std::optional<State> state;
  std::optional<Legalizer> legalizer;
  bool hasChangedState = false;
};

Probe::Impl::Impl(graph::FuncOp func)
    : module(func->getParentOfType<ModuleOp>()),
      scratch(ModuleOp::create(func.getLoc())) {
  func.getContext()->loadDialect<core::CoreDialect, func::FuncDialect>();
  auto builder = OpBuilder::atBlockEnd(scratch->getBody());
  entry = func::FuncOp::create(builder, func.getLoc(), "probe",
                               builder.getFunctionType({}, {}))
              .addEntryBlock();
  SmallVector<Attribute> nameList;
  auto add = [&](ValueRange tensors, bool areOutputs) {
    for (auto [index, tensor] : llvm::enumerate(tensors)) {
      standIns[tensor] =
          entry->addArgument(builder.getNoneType(), tensor.getLoc());
      nameList.push_back(builder.getStringAttr(
          getNodeName(tensor.getLoc()) + ":" + Twine(areOutputs ? index : 0)));
    }
  };
  add(func.getBody()->getArguments(), /*areOutputs=*/false);
  for (graph::NodeOp node : func.getOps<graph::NodeOp>())
    add(node.getOutputs(), /*areOutputs=*/true);
  names = builder.getArrayAttr(nameList);
  state.emplace(entry, written);
  restart();
}

/// A function that only runs a copy of `node`.
graph::FuncOp Probe::Impl::isolate(graph::NodeOp node) {
  auto builder = OpBuilder::atBlockEnd(scratch->getBody());
  Location loc = node.getLoc();
  auto func = graph::FuncOp::create(builder, loc, node.getOpAttr(), ArrayAttr(),
                                    ArrayAttr(), ArrayAttr());
  Block &body = func.getRegion().emplaceBlock();
  for (Value input : node.getInputs())
    body.addArgument(input.getType(), input.getLoc());
  builder.setInsertionPointToEnd(&body);
  auto copy = graph::NodeOp::create(
      builder, loc, node.getOutputs().getTypes(), node.getControl().getType(),
      node.getOpAttr(), body.getArguments(), ValueRange(), node.getAttrs());
  graph::ReturnOp::create(builder, loc, copy.getOutputs(), ValueRange());
  return func;
}

Probe::Probe(graph::FuncOp func) : impl(std::make_unique<Impl>(func)) {}

Probe::~Probe() {
  // A refused node may leave ops that use the state's blocks.
  impl->scratch.get()->dropAllReferences();
}

void Probe::assume(Value tensor, RankedTensorType type) {
  Value standIn = impl->lowered[tensor] = impl->standIns.at(tensor);
  standIn.setType(type);
}

bool Probe::knows(Value tensor) const { return impl->lowered.contains(tensor); }

std::string Probe::lower(graph::NodeOp node,
                         function_ref<bool(Value)> isHidden) {
  Values inputs;
  for (Value input : node.getInputs()) {
    Value value = impl->lowered.at(input);
    if (isTensor(value) && isHidden(input)) {
      value = impl->standIns.at(input);
      value.setType(getType(input));
    }
    inputs.push_back(value);
  }

  std::string reason;
  ScopedDiagnosticHandler handler(node.getContext(), [&](Diagnostic &message) {
    if (!reason.empty() || message.getSeverity() != DiagnosticSeverity::Error)
      return;
    if (message.getLocation() != node.getLoc())
      reason = ("in '" + getNodeName(message.getLocation()) + "': ").str();
    reason += message.str();
  });
  State &state = *impl->state;
  size_t mark = state.mark();
  FailureOr<Values> outputs =
      impl->legalizer->lowerBody(impl->isolate(node), inputs);
  impl->hasChangedState = state.mark() != mark;
  if (failed(outputs)) {
    state.undo(mark);
    state.loopDepth = 0;
    impl->restart();
    assert(!reason.empty() && "every failure is reported");
    return reason;
  }
  for (auto [output, value] : llvm::zip_equal(node.getOutputs(), *outputs))
    impl->lowered[output] = value;
  return "";
}

bool Probe::hasChangedState() const { return impl->hasChangedState; }

RankedTensorType Probe::getType(Value tensor) const {
  Value value = impl->lowered.lookup(tensor);
  return value ? dyn_cast<RankedTensorType>(value.getType()) : nullptr;
}

ElementsAttr Probe::getValue(Value tensor) {
  RankedTensorType type = getType(tensor);
  if (!type || isString(getDType(type)))
    return {};
  std::optional<Tensor> value =
      impl->legalizer->evaluate(impl->lowered.at(tensor));
  return value ? toAttribute(tensor.getContext(), *value) : ElementsAttr();
}

ElementsAttr Probe::getValueInFirstRun(Value tensor) {
  RankedTensorType type = getType(tensor);
  if (!type || isString(getDType(type)))
    return {};
  std::optional<Tensor> value =
      impl->legalizer->evaluateInFirstRun(impl->lowered.at(tensor));
  return value ? toAttribute(tensor.getContext(), *value) : ElementsAttr();
}

/// The type of input `offset` among those that `spec` describes.
static std::optional<DType>
getStatedType(graph::NodeOp node, const InputSpec &spec, size_t offset) {
  Attribute stated = node.getAttrs().get(spec.typeAttr);
  if (auto list = dyn_cast_if_present<ArrayAttr>(stated))
    stated = offset < list.size() ? list[offset] : Attribute();
  if (auto type = dyn_cast_if_present<TypeAttr>(stated))
    return toDType(type.getValue());
  auto allowed = llvm::filter_to_vector(
      llvm::enum_seq_inclusive(DType::Bool, DType::String,
                               llvm::force_iteration_on_noniterable_enum),
      [&](DType type) { return spec.types.contains(type); });
  return allowed.size() == 1 ? std::optional(allowed.front()) : std::nullopt;
}

std::optional<DType> xlac::getStatedInputType(graph::NodeOp node,
                                              size_t index) {
  const OpDefinition *definition = OpRegistry::get().lookup(node.getOp());
  size_t given = node.getInputs().size();
  if (!definition || given + 1 < definition->signature.inputs.size())
    return std::nullopt;
  ArrayRef<InputSpec> specs = definition->signature.inputs;
  for (const InputSpec &spec : specs) {
    size_t count = spec.isVariadic ? given + 1 - specs.size() : 1;
    if (index >= count)
      index -= count;
    else if (spec.kind == InputKind::Tensor || spec.kind == InputKind::Any)
      return getStatedType(node, spec, index);
    else
      break;
  }
  return std::nullopt;
}
