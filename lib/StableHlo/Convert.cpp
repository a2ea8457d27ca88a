//===- Convert.cpp - From an artifact to functions of the graph dialect ---===//
//
// A region becomes a function. What it uses from outside follows its own
// arguments, and the op's own operands. A tuple becomes its tensors.
//
//===----------------------------------------------------------------------===//

#include "NodeForm.h"
#include "OpForms.h"

#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Dialect/Graph/Traits.h"

#include "llvm/ADT/SetVector.h"

#include <map>

using namespace xlac;
using namespace xlac::hlo;
using mlir::Attribute;
using mlir::FlatSymbolRefAttr;
using mlir::NamedAttrList;
using mlir::OpBuilder;
using mlir::Value;

using Values = SmallVector<Value, 1>;

/// Tuples and captures multiply values, so a small file could have very many.
static constexpr size_t maxEdges = 1 << 24;

namespace {
/// The functions of one program, which join the library once all are complete.
class Converter {
public:
  Converter(StringRef artifact, const ConversionOptions &options,
            mlir::SymbolTable &library)
      : program(artifact, library.getOp()->getContext()), options(options),
        library(library), builder(library.getOp()->getContext()) {}

  Expected<FlatSymbolRefAttr> run();

  /// An empty function with a name of its own.
  graph::FuncOp createFunction(StringRef name);
  /// The function `name`, whose body is converted later. If its first argument
  /// is the index of the platform, it has only the branches for `first`.
  FlatSymbolRefAttr requestFunction(StringRef name,
                                    std::optional<int64_t> first,
                                    mlir::StringAttr source);
  void countEdges(size_t count);

  Program program;
  const ConversionOptions &options;

private:
  struct Request {
    graph::FuncOp function;
    const Region *body;
    std::optional<int64_t> platform;
    mlir::StringAttr source;
  };

  void convertMain(graph::FuncOp function, const Op &main);

  mlir::SymbolTable &library;
  OpBuilder builder;
  SmallVector<mlir::OwningOpRef<graph::FuncOp>> functions;
  std::map<std::pair<StringRef, std::optional<int64_t>>, FlatSymbolRefAttr>
      requested;
  SmallVector<Request> pending;
  size_t edgeCount = 0;
};

/// Fills one `graph.func`.
class Body {
public:
  /// `outer` is the body around a region, and null for a function.
  Body(Converter &converter, graph::FuncOp function, const Body *outer,
       mlir::StringAttr source)
      : converter(converter), program(converter.program), function(function),
        builder(OpBuilder::atBlockEnd(function.getBody())), outer(outer),
        source(source) {}

  Values addArguments(size_t count);
  void addArguments(ArrayRef<Definition> arguments);
  void bind(ValueId id, Values tensors) { values[id] = std::move(tensors); }
  void setKnown(ValueId id, int64_t number) { known[id] = number; }

  /// A node that checks `input` against `port`.
  Value checkArgument(Value input, const Port &port);
  /// A tensor that has `number` in all elements.
  Value createConstant(const Port &port, int64_t number);

  /// Converts the ops, and gives the values that `region` returns.
  ArrayRef<ValueId> convert(const Region &region);
  Values lookUp(ArrayRef<ValueId> ids);
  void finish(mlir::ValueRange results);

private:
  mlir::Location getUniqueName(StringRef name);
  graph::NodeOp createNode(StringRef name, StringRef op,
                           mlir::ValueRange inputs, NamedAttrList attributes,
                           ArrayRef<TensorSpec> outputs);

  graph::NodeOp findConstant(ValueId id) const;
  std::optional<int64_t> findKnown(ValueId id) const;
  std::optional<int64_t> evaluate(const Op &op, const NodeForm &form) const;

  void forward(const Op &op, ArrayRef<ValueId> sources);
  bool dissolve(const Op &op, const NodeForm &form);
  SmallVector<ValueId> findCaptures(const Op &op) const;
  FlatSymbolRefAttr outline(const Region &region, StringRef name,
                            ArrayRef<ValueId> captures, bool returnsCaptures);
  Values addRegions(const Op &op, NodeForm &form);
  void convert(const Op &op);

  Converter &converter;
  Program &program;
  graph::FuncOp function;
  OpBuilder builder;
  const Body *outer;
  /// The place of the ops that have none, as in the functions of JAX's library:
  /// that of the first call. It may be null.
  mlir::StringAttr source;
  DenseMap<ValueId, Values> values;
  /// The small integers that choose among the branches for platforms.
  DenseMap<ValueId, int64_t> known;
  /// For each name of a node, the last suffix that has been tried.
  llvm::StringMap<unsigned> names;
  /// The nodes that may have an effect, and the last that is sure to.
  SmallVector<Value> effects;
  Value lastEffect;
};
} // namespace

//===----------------------------------------------------------------------===//
// Nodes
//===----------------------------------------------------------------------===//

mlir::Location Body::getUniqueName(StringRef name) {
  std::string unique = name.str();
  while (!names.try_emplace(unique).second)
    unique = (name + "_" + Twine(++names[name])).str();
  return mlir::NameLoc::get(builder.getStringAttr(unique));
}

static graph::ShapeAttr toShape(mlir::Builder builder, const TensorSpec &spec) {
  return builder.getAttr<graph::ShapeAttr>(
      spec.shape ? builder.getDenseI64ArrayAttr(*spec.shape) : nullptr);
}

graph::NodeOp Body::createNode(StringRef name, StringRef op,
                               mlir::ValueRange inputs,
                               NamedAttrList attributes,
                               ArrayRef<TensorSpec> outputs) {
  SmallVector<Attribute> types, shapes;
  for (const TensorSpec &output : outputs) {
    types.push_back(mlir::TypeAttr::get(output.element));
    shapes.push_back(toShape(builder, output));
  }
  attributes.set(statedTypesKey, builder.getArrayAttr(types));
  attributes.set(statedShapesKey, builder.getArrayAttr(shapes));
  converter.countEdges(outputs.size());
  SmallVector<mlir::Type> results(outputs.size(),
                                  builder.getType<graph::TensorType>());
  return graph::NodeOp::create(builder, getUniqueName(name), results,
                               builder.getType<graph::ControlType>(), op,
                               inputs, mlir::ValueRange(),
                               attributes.getDictionary(builder.getContext()));
}

Value Body::checkArgument(Value input, const Port &port) {
  NamedAttrList attributes;
  attributes.set("T", mlir::TypeAttr::get(port.tensor.element));
  attributes.set("shape", toShape(builder, port.tensor));
  return createNode(port.name, "EnsureShape", input, attributes, port.tensor)
      ->getResult(0);
}

Value Body::createConstant(const Port &port, int64_t number) {
  auto element = dyn_cast<mlir::IntegerType>(port.tensor.element);
  NamedAttrList attributes;
  if (element && (port.tensor.isToken || port.tensor.shape == Shape()))
    attributes.set(
        "value", mlir::DenseElementsAttr::get(
                     mlir::RankedTensorType::get(*port.tensor.shape, element),
                     llvm::APInt(64, number).zextOrTrunc(element.getWidth())));
  else
    program.fault.setDamaged("it takes no index for its platforms");
  return createNode(port.name, "stablehlo.constant", {}, attributes,
                    port.tensor)
      ->getResult(0);
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Values Body::addArguments(size_t count) {
  converter.countEdges(count);
  Values arguments;
  while (arguments.size() < count)
    arguments.push_back(function.getBody()->addArgument(
        builder.getType<graph::TensorType>(), builder.getUnknownLoc()));
  return arguments;
}

void Body::addArguments(ArrayRef<Definition> arguments) {
  for (const Definition &argument : arguments)
    bind(argument.id,
         addArguments(program.decoder.getTensors(argument.type).size()));
}

/// The constant that gives `id`, here or in a body around this one.
graph::NodeOp Body::findConstant(ValueId id) const {
  auto found = values.find(id);
  if (found == values.end())
    return outer ? outer->findConstant(id) : nullptr;
  auto node = found->second.size() == 1
                  ? found->second.front().getDefiningOp<graph::NodeOp>()
                  : nullptr;
  return hasTrait(node, Trait::Constant) && node.getInputs().empty() &&
                 node.getOutputs().size() == 1
             ? node
             : nullptr;
}

/// A region has a copy of each constant that it uses, and does not capture it.
Values Body::lookUp(ArrayRef<ValueId> ids) {
  Values tensors;
  for (ValueId id : ids) {
    if (graph::NodeOp constant =
            values.contains(id) ? nullptr : findConstant(id)) {
      mlir::Operation *copy = builder.clone(*constant);
      copy->setLoc(getUniqueName("constant"));
      bind(id, {copy->getResult(0)});
    }
    if (!values.contains(id))
      program.fault.setDamaged("a function uses a value of another");
    if (program.fault)
      break;
    tensors.append(values[id]);
    converter.countEdges(values[id].size());
  }
  return tensors;
}

std::optional<int64_t> Body::findKnown(ValueId id) const {
  if (auto found = known.find(id); found != known.end())
    return found->second;
  return outer ? outer->findKnown(id) : std::nullopt;
}

/// Follows what JAX does with the index of the platform. Only numbers that
/// every type of integer holds are known, so no conversion changes one.
std::optional<int64_t> Body::evaluate(const Op &op,
                                      const NodeForm &form) const {
  if (auto value = dyn_cast_if_present<mlir::DenseIntElementsAttr>(
          form.attributes.get("value"));
      value && form.op == "stablehlo.constant" &&
      value.getType().getRank() == 0 && (*value.begin()).ult(128))
    return (*value.begin()).getZExtValue();
  if (form.op != "stablehlo.convert" && form.op != "stablehlo.clamp")
    return std::nullopt;
  Shape numbers;
  for (ValueId operand : op.operands) {
    std::optional<int64_t> number = findKnown(operand);
    if (!number)
      return std::nullopt;
    numbers.push_back(*number);
  }
  if (numbers.size() == 3)
    return std::min(std::max(numbers[0], numbers[1]), numbers[2]);
  return numbers.size() == 1 ? std::optional(numbers.front()) : std::nullopt;
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

/// Makes `sources` the results of `op`.
void Body::forward(const Op &op, ArrayRef<ValueId> sources) {
  if (sources.size() != op.results.size())
    return program.fault.setDamaged("an op has too many results or too few");
  for (auto [result, source] : llvm::zip_equal(op.results, sources)) {
    bind(result.id, lookUp(source));
    if (std::optional<int64_t> number = findKnown(source))
      setKnown(result.id, *number);
  }
}

/// Converts an op that needs no node. Returns whether it is one.
bool Body::dissolve(const Op &op, const NodeForm &form) {
  // The casts lead to and from the ops of sharding, which are not in VHLO.
  if (form.op == "builtin.unrealized_conversion_cast" ||
      form.op == "sdy.sharding_constraint" || form.op == "sdy.reshard") {
    forward(op, op.operands);
    return true;
  }
  if (form.op == "custom_call@shape_assertion" && op.results.empty())
    return !converter.options.checksShapes;
  if (op.operands.size() == 1 && !op.regions.empty() &&
      form.op == "stablehlo.case") {
    std::optional<int64_t> index = findKnown(op.operands.front());
    if (index)
      forward(
          op,
          convert(op.regions[std::min<size_t>(*index, op.regions.size() - 1)]));
    return index.has_value();
  }
  if (op.results.size() != 1 || (form.op != "stablehlo.tuple" &&
                                 form.op != "stablehlo.get_tuple_element"))
    return false;

  Values tensors = lookUp(op.operands);
  if (auto index = dyn_cast_if_present<mlir::IntegerAttr>(
          form.attributes.get("index"))) {
    if (index.getValue().ult(tensors.size()))
      tensors = {tensors[index.getValue().getZExtValue()]};
    else
      program.fault.setDamaged("it reads past the end of a tuple");
  }
  bind(op.results.front().id, tensors);
  return true;
}

SmallVector<ValueId> Body::findCaptures(const Op &op) const {
  llvm::SetVector<ValueId> captures;
  SmallVector<const Op *> pending = {&op};
  while (!pending.empty()) {
    for (const Region &region : pending.pop_back_val()->regions) {
      for (const Op &inner : region.ops) {
        pending.push_back(&inner);
        for (ValueId operand : inner.operands)
          if (operand < op.firstInnerValue && !findConstant(operand))
            captures.insert(operand);
      }
    }
  }
  return SmallVector<ValueId>(captures.getArrayRef());
}

FlatSymbolRefAttr Body::outline(const Region &region, StringRef name,
                                ArrayRef<ValueId> captures,
                                bool returnsCaptures) {
  graph::FuncOp outlined = converter.createFunction(name);
  Body inner(converter, outlined, this, source);
  inner.addArguments(region.arguments);
  for (ValueId id : captures)
    inner.bind(id, inner.addArguments(lookUp(id).size()));
  Values results = inner.lookUp(inner.convert(region));
  if (returnsCaptures)
    results.append(inner.lookUp(captures));
  inner.finish(results);
  return FlatSymbolRefAttr::get(outlined);
}

/// Gives `form` the functions of the regions, and returns what they capture.
Values Body::addRegions(const Op &op, NodeForm &form) {
  const OpForm *listed = op.dialect == "vhlo" ? findOpForm(op.name) : nullptr;
  if (!listed || listed->regions.empty())
    return {};
  StringRef list = listed->regions.front();
  bool isList = list.consume_back("...");
  if (!isList && op.regions.size() != listed->regions.size()) {
    program.fault.setDamaged("an op has too many regions or too few");
    return {};
  }

  SmallVector<ValueId> captures = findCaptures(op);
  SmallVector<Attribute> functions;
  for (auto [index, region] : llvm::enumerate(op.regions)) {
    if (program.fault)
      return {};
    StringRef name = isList ? list : listed->regions[index];
    // A loop carries its captures along unchanged.
    functions.push_back(outline(region, name, captures,
                                form.op == "stablehlo.while" && index == 1));
    form.attributes.set(name, functions.back());
  }
  if (isList)
    form.attributes.set(list, builder.getArrayAttr(functions));
  Values captured = lookUp(captures);
  if (!captured.empty())
    form.attributes.set(capturesKey,
                        builder.getI64IntegerAttr(captured.size()));
  return captured;
}

void Body::convert(const Op &op) {
  NodeForm form = NodeForm::of(op, program, converter.options);
  if (program.fault || dissolve(op, form))
    return;
  Origin origin = program.decoder.getOrigin(op.location);
  mlir::StringAttr place =
      origin.source.empty() ? source : builder.getStringAttr(origin.source);
  if (place)
    form.attributes.set(sourceKey, place);
  Values inputs = lookUp(ArrayRef(op.operands).take_front(form.operandCount));
  inputs.append(addRegions(op, form));
  if (!form.calleeAttribute.empty()) {
    std::optional<int64_t> first;
    if (form.calleeAttribute == "f" && !op.operands.empty())
      first = findKnown(op.operands.front());
    if (auto callee = converter.requestFunction(form.callee, first, place))
      form.attributes.set(form.calleeAttribute, callee);
  }
  SmallVector<TensorSpec> outputs;
  SmallVector<size_t> counts;
  for (const Definition &result : op.results) {
    SmallVector<TensorSpec, 1> tensors =
        program.decoder.getTensors(result.type);
    converter.countEdges(counts.emplace_back(tensors.size()));
    outputs.append(tensors);
  }
  if (std::optional<int64_t> number = evaluate(op, form);
      number && outputs.size() == 1 &&
      (outputs[0].element.isInteger(32) || outputs[0].element.isInteger(64)))
    setKnown(op.results.front().id, *number);

  // An old JAX ends the name with the parameters of its primitive.
  StringRef name = origin.name.split('[').first;
  graph::NodeOp node = createNode(name.empty() ? form.op : name, form.op,
                                  inputs, form.attributes, outputs);

  mlir::ValueRange rest = node.getOutputs();
  for (auto [result, count] : llvm::zip_equal(op.results, counts)) {
    bind(result.id, rest.take_front(count));
    rest = rest.drop_front(count);
  }
  // What a shape assertion checks is not to be relied on before it.
  if (!form.hasEffect &&
      !hasTrait(node, Trait::Call | Trait::Case | Trait::If | Trait::While))
    return;
  if (lastEffect)
    node.getAfterMutable().append(lastEffect);
  effects.push_back(node.getControl());
  if (form.hasEffect)
    lastEffect = node.getControl();
}

ArrayRef<ValueId> Body::convert(const Region &region) {
  const Op *end = findReturn(region, program.fault);
  if (!end)
    return {};
  for (const Op &op : llvm::drop_end(region.ops))
    convert(op);
  return end->operands;
}

void Body::finish(mlir::ValueRange results) {
  graph::ReturnOp::create(builder, builder.getUnknownLoc(), results, effects);
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

void Converter::countEdges(size_t count) {
  edgeCount += count;
  if (edgeCount > maxEdges)
    program.fault.set("has more than " + Twine(maxEdges) +
                      " operands and results");
}

graph::FuncOp Converter::createFunction(StringRef name) {
  std::string unique = (options.prefix + "." + name.take_front(maxNameLength) +
                        "." + Twine(functions.size()))
                           .str();
  while (library.lookup(unique))
    unique += '_';
  graph::FuncOp function = *functions.emplace_back(graph::FuncOp::create(
      builder, builder.getUnknownLoc(), builder.getStringAttr(unique),
      mlir::ArrayAttr(), mlir::ArrayAttr(), mlir::ArrayAttr()));
  function.getRegion().emplaceBlock();
  return function;
}

FlatSymbolRefAttr Converter::requestFunction(StringRef name,
                                             std::optional<int64_t> first,
                                             mlir::StringAttr source) {
  const Op *original = program.findFunction(name);
  if (!original)
    return nullptr;
  if (first && !program.takesPlatform(*original))
    first.reset();
  FlatSymbolRefAttr &symbol = requested[{name, first}];
  if (!symbol) {
    pending.push_back(
        {createFunction(name), &original->regions.front(), first, source});
    symbol = FlatSymbolRefAttr::get(pending.back().function);
  }
  return symbol;
}

void Converter::convertMain(graph::FuncOp function, const Op &main) {
  Interface interface = program.describe(main);
  if (program.fault)
    return;
  const Region &region = main.regions.front();
  Body body(*this, function, /*outer=*/nullptr, /*source=*/nullptr);
  for (auto [index, argument, port] :
       llvm::enumerate(region.arguments, interface.arguments)) {
    if (index == 0 && options.platform) {
      body.bind(argument.id, {body.createConstant(port, *options.platform)});
      body.setKnown(argument.id, *options.platform);
    } else if (port.tensor.isToken) {
      body.bind(argument.id, {body.createConstant(port, 0)});
    } else {
      body.bind(argument.id,
                {body.checkArgument(body.addArguments(1).front(), port)});
    }
  }
  Values results;
  for (auto [id, port] : llvm::zip(body.convert(region), interface.results))
    if (!port.tensor.isToken)
      results.append(body.lookUp(id));
  body.finish(results);
}

Expected<FlatSymbolRefAttr> Converter::run() {
  graph::FuncOp entry = createFunction("main");
  if (const Op *main = program.findFunction("main"))
    convertMain(entry, *main);
  while (!pending.empty() && !program.fault) {
    auto [function, region, platform, source] = pending.pop_back_val();
    Body body(*this, function, /*outer=*/nullptr, source);
    body.addArguments(region->arguments);
    if (platform && !region->arguments.empty())
      body.setKnown(region->arguments.front().id, *platform);
    body.finish(body.lookUp(body.convert(*region)));
  }
  if (Error error = program.takeError())
    return error;
  for (mlir::OwningOpRef<graph::FuncOp> &function : functions)
    library.insert(function.release());
  return FlatSymbolRefAttr::get(entry);
}

Expected<FlatSymbolRefAttr>
hlo::convertArtifact(StringRef artifact, const ConversionOptions &options,
                     mlir::SymbolTable &library) {
  return Converter(artifact, options, library).run();
}
