//===- Probe.cpp - Trying nodes one at a time -----------------------------===//

#include "xlac/Passes/Legalize/Probe.h"

#include "Sizes/SizeEvaluator.h"
#include "State/State.h"

#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Location.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

using SizeKey = std::tuple<const Formula *, int64_t, int64_t>;

static SizeKey getKey(Size size) {
  return {size.getFormula(), size.getRange().least, size.getRange().most};
}

struct Probe::Impl {
  Impl(graph::FuncOp func, ArrayRef<core::SizeAttr> sizes);

  /// A legalizer stays failed once it has failed.
  void restart() { legalizer.emplace(module, entry, names, *state); }
  graph::FuncOp isolate(graph::NodeOp node);
  Size getGiven(int64_t number, Value tensor, size_t axis);
  Value getStandIn(Value tensor, Operation *unit, RankedTensorType type,
                   ArrayRef<int64_t> axes);

  ModuleOp module;
  /// Holds the lowered ops, and the functions of single nodes.
  OwningOpRef<ModuleOp> scratch;
  Block *entry;
  /// Arguments of `entry` that stand for an unknown value of a tensor, and
  /// their names. Checks narrow what is known of one, so each unit takes its
  /// own from those that are spare.
  DenseMap<Value, SmallVector<Value, 2>> spareStandIns;
  DenseMap<std::pair<Value, Operation *>, Value> standIns;
  ArrayAttr names;
  DenseSet<Operation *> unitsWithSizes;
  DenseMap<Value, Value> lowered;
  SmallVector<core::SizeAttr> sizes;
  /// A size whose range has been narrowed is another one, because the types of
  /// its tensors are.
  DenseMap<SizeKey, int64_t> numbers;
  /// What stand-ins have for the size of a number: an unknown of its own.
  DenseMap<int64_t, Size> givenSizes;
  VariableSet written;
  std::optional<State> state;
  std::optional<Legalizer> legalizer;
  bool hasChangedState = false;
};

Probe::Impl::Impl(graph::FuncOp func, ArrayRef<core::SizeAttr> sizes)
    : module(func->getParentOfType<ModuleOp>()),
      scratch(ModuleOp::create(func.getLoc())), sizes(sizes) {
  func.getContext()->loadDialect<core::CoreDialect, func::FuncDialect>();
  auto builder = OpBuilder::atBlockEnd(scratch->getBody());
  entry = func::FuncOp::create(builder, func.getLoc(), "probe",
                               builder.getFunctionType({}, {}))
              .addEntryBlock();
  SmallVector<Attribute> nameList;
  auto add = [&](ValueRange tensors, bool areOutputs) {
    for (auto [index, tensor] : llvm::enumerate(tensors)) {
      size_t count = tensor.getNumUses() + 1;
      for (Value &standIn :
           spareStandIns[tensor] = SmallVector<Value, 2>(count))
        standIn = entry->addArgument(builder.getNoneType(), tensor.getLoc());
      nameList.append(count,
                      builder.getStringAttr(getNodeName(tensor.getLoc()) + ":" +
                                            Twine(areOutputs ? index : 0)));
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

/// Messages call a size without a name after the first axis that has it.
Size Probe::Impl::getGiven(int64_t number, Value tensor, size_t axis) {
  auto [found, isNew] = givenSizes.try_emplace(number);
  Size &size = found->second;
  if (!isNew)
    return size;
  core::SizeAttr range = sizes[number];
  std::string name = range.getName().str();
  if (name.empty())
    name = (getNodeName(tensor.getLoc()) + ".shape[" + Twine(axis) + "]").str();
  Value scalar = entry->addArgument(
      getTensorType(tensor.getContext(), DType::I64, {}), tensor.getLoc());
  size = state->sizes.getSpace().addGiven(
      scalar, {range.getLeast(), range.getMost()}, name);
  state->sizes.setElements(scalar, size);
  numbers[getKey(size)] = number;
  return size;
}

/// What `unit` sees in place of `tensor`. A null unit is for assume().
Value Probe::Impl::getStandIn(Value tensor, Operation *unit,
                              RankedTensorType type, ArrayRef<int64_t> axes) {
  Dims dims = type.getShape();
  for (auto [axis, number] : llvm::enumerate(axes))
    if (number != core::fixedAxis)
      dims[axis] = getGiven(number, tensor, axis);
  Value &standIn = standIns[{tensor, unit}];
  if (!standIn)
    standIn = spareStandIns[tensor].pop_back_val();
  standIn.setType(type);
  state->sizes.setDims(standIn, dims);
  return standIn;
}

Probe::Probe(graph::FuncOp func, ArrayRef<core::SizeAttr> sizes)
    : impl(std::make_unique<Impl>(func, sizes)) {}

Probe::~Probe() {
  // A refused node may leave ops that use the state's blocks.
  impl->scratch.get()->dropAllReferences();
}

void Probe::assume(Value tensor, RankedTensorType type,
                   ArrayRef<int64_t> axes) {
  impl->lowered[tensor] = impl->getStandIn(tensor, nullptr, type, axes);
}

void Probe::forget(Value tensor) { impl->lowered.erase(tensor); }

bool Probe::knows(Value tensor) const { return impl->lowered.contains(tensor); }

std::string Probe::lower(graph::NodeOp node, Operation *unit,
                         function_ref<Sight(Value)> getSight) {
  State &state = *impl->state;
  Values inputs;
  for (Value input : node.getInputs()) {
    Value value = impl->lowered.at(input);
    Sight sight = isTensor(value) ? getSight(input) : Sight::Whole;
    if (sight != Sight::Whole)
      value = impl->getStandIn(input, unit, getType(input), getAxes(input));
    if (sight == Sight::ElementRanges) {
      if (std::optional<ElementRanges> ranges = findElementRanges(input)) {
        core::CoreBuilder b(impl->legalizer->getBuilder(), input.getLoc());
        value = b.max(value, b.constant(ranges->least));
        value = b.min(value, b.constant(ranges->most));
      }
    }
    if (!state.sizes.isFixed(value))
      impl->unitsWithSizes.insert(unit);
    inputs.push_back(value);
  }
  state.sizes.setHasSizes(impl->unitsWithSizes.contains(unit));

  std::string reason;
  ScopedDiagnosticHandler handler(node.getContext(), [&](Diagnostic &message) {
    if (!reason.empty() || message.getSeverity() != DiagnosticSeverity::Error)
      return;
    if (message.getLocation() != node.getLoc())
      reason = ("in '" + getNodeName(message.getLocation()) + "': ").str();
    reason += message.str();
  });
  size_t mark = state.mark();
  FailureOr<Values> outputs =
      impl->legalizer->lowerBody(impl->isolate(node), inputs);
  impl->hasChangedState = state.mark() != mark;
  if (state.sizes.hasSizes())
    impl->unitsWithSizes.insert(unit);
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

Shape Probe::getAxes(Value tensor) {
  Value value = impl->lowered.at(tensor);
  const SizeTable &table = impl->state->sizes;
  if (table.isFixed(value))
    return {};
  return llvm::map_to_vector<4>(table.getDims(value), [&](Size size) {
    if (size.isFixed())
      return core::fixedAxis;
    auto [found, isNew] =
        impl->numbers.try_emplace(getKey(size), impl->sizes.size());
    if (isNew)
      impl->sizes.push_back(core::SizeAttr::get(
          tensor.getContext(), "", size.getRange().least, size.getBound()));
    return found->second;
  });
}

ArrayRef<core::SizeAttr> Probe::getSizes() const { return impl->sizes; }

std::optional<Probe::ElementRanges> Probe::findElementRanges(Value tensor) {
  RankedTensorType type = getType(tensor);
  const SizeTable &table = impl->state->sizes;
  if (!type || impl->sizes.empty())
    return std::nullopt;
  Value value = impl->lowered.at(tensor);
  DType element = getDType(type);
  if ((element != DType::I32 && element != DType::I64) ||
      !table.isFixed(value) || !SizeEvaluator::isSmall(value))
    return std::nullopt;
  Shape least, most;
  for (Size size : impl->legalizer->evaluateSizes(value)) {
    Interval range = size.getRange();
    if (range.least == -unbounded || range.most == unbounded ||
        !fitsType(range, element))
      return std::nullopt;
    least.push_back(range.least);
    most.push_back(range.most);
  }
  auto toElements = [&](ArrayRef<int64_t> ends) {
    return toAttribute(
        tensor.getContext(),
        convert(Tensor::copyOf(DType::I64, type.getShape(), ends), element));
  };
  return ElementRanges{toElements(least), toElements(most)};
}

ElementsAttr Probe::getValue(Value tensor) {
  RankedTensorType type = getType(tensor);
  if (!type || isString(getDType(type)))
    return {};
  // The answer must not depend on the unit that was lowered last.
  impl->state->sizes.setHasSizes(false);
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
      llvm::enum_seq_inclusive(DType::Bool, DType::C128,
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
