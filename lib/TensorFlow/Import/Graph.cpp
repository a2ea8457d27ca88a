//===- Graph.cpp - From a GraphDef to the graph dialect -------------------===//

#include "Graph.h"

#include "Attributes.h"
#include "OutputArguments.h"
#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Error.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace xlac;

using NodeDefs = google::protobuf::RepeatedPtrField<proto::NodeDef>;
using Library = llvm::DenseMap<StringRef, proto::FunctionDef *>;

namespace {
/// Where an input comes from: an output or the control result of a node, or an
/// argument of the function.
struct Source {
  enum Kind : uint8_t { Output, Control, Argument } kind;
  unsigned node = 0;
  unsigned index = 0;
};

/// Fills the body of one `graph.func`. An op's results are fixed when it is
/// created and nodes come in any order, so inputs are first resolved, then the
/// ops are created, and then they are connected.
class BodyBuilder {
public:
  BodyBuilder(graph::FuncOp func, NodeDefs &defs,
              const OutputArguments &outputArguments,
              AttributeConverter &converter)
      : body(func.getRegion().front()), builder(OpBuilder::atBlockEnd(&body)),
        defs(defs), outputArguments(outputArguments), converter(converter),
        nodes(defs.size()) {}

  /// `function` is null for the graph itself. Nothing is built on an error.
  Error build(const proto::FunctionDef *function);

private:
  struct Node {
    SmallVector<Source, 2> inputs;
    unsigned outputCount = 0;
    StringAttr defect;
    graph::NodeOp op;
  };

  Error indexNodes();
  void findUnorderedOps(const proto::FunctionDef &function);
  Error addArguments(const proto::OpDef &signature);
  Expected<SmallVector<Source>>
  resolveResults(const proto::FunctionDef &function);
  Error resolve(StringRef input, SmallVectorImpl<Source> &sources);
  Expected<std::pair<unsigned, OutputRange>> findOutputs(StringRef input);
  Source addDefectiveResult(StringRef name, Error error);
  void createNode(proto::NodeDef &def, Node &node);
  void connect(ArrayRef<Source> sources, SmallVectorImpl<Value> &values,
               SmallVectorImpl<Value> &after);

  Block &body;
  OpBuilder builder;
  NodeDefs &defs;
  const OutputArguments &outputArguments;
  AttributeConverter &converter;
  std::vector<Node> nodes;
  llvm::DenseMap<StringRef, unsigned> nodeIndices;
  llvm::DenseMap<StringRef, unsigned> argumentIndices;
  /// The ops whose outputs are named in several ways, in no known order.
  llvm::DenseSet<StringRef> unorderedOps;
  bool isFunction = false;
};
} // namespace

Error BodyBuilder::indexNodes() {
  nodeIndices.reserve(defs.size());
  for (auto [index, def] : llvm::enumerate(defs)) {
    if (def.name().empty())
      return refusal("node number " + Twine(index + 1) + " has no name");
    if (!nodeIndices.try_emplace(def.name(), index).second)
      return refusal("two nodes are named '" + def.name() +
                     "'; names must be unique");
  }
  return Error::success();
}

Error BodyBuilder::addArguments(const proto::OpDef &signature) {
  for (const auto &argument : llvm::concat<const proto::OpDef::ArgDef>(
           signature.input_arg(), signature.output_arg()))
    if (!argument.number_attr().empty() || !argument.type_list_attr().empty())
      return refusal("its argument '" + argument.name() +
                     "' is a list of tensors, which is not supported");
  for (const auto &argument : signature.input_arg()) {
    if (!argumentIndices.try_emplace(argument.name(), body.getNumArguments())
             .second)
      return refusal("two arguments are named '" + argument.name() + "'");
    body.addArgument(builder.getType<graph::TensorType>(),
                     NameLoc::get(builder.getStringAttr(argument.name())));
  }
  return Error::success();
}

void BodyBuilder::findUnorderedOps(const proto::FunctionDef &function) {
  llvm::DenseMap<StringRef, StringRef> firstArguments;
  auto note = [&](StringRef input) {
    FunctionInput name = FunctionInput::parse(input);
    auto found = nodeIndices.find(name.source);
    if (name.output.empty() || found == nodeIndices.end())
      return;
    StringRef op = defs[found->second].op();
    if (firstArguments.try_emplace(op, name.output).first->second !=
            name.output &&
        !outputArguments.knows(op))
      unorderedOps.insert(op);
  };
  for (const proto::NodeDef &def : defs)
    llvm::for_each(def.input(), note);
  for (const auto &entry : function.ret())
    note(entry.value());
}

/// The node of a function that `input` names, and which of its outputs.
Expected<std::pair<unsigned, OutputRange>>
BodyBuilder::findOutputs(StringRef input) {
  FunctionInput name = FunctionInput::parse(input);
  if (name.output.empty())
    return refusal("'" + input +
                   "' is neither an argument of the function "
                   "nor of the form node:output:index");
  auto found = nodeIndices.find(name.source);
  if (found == nodeIndices.end())
    return refusal("there is no node named '" + name.source + "'");
  const proto::NodeDef &def = defs[found->second];
  if (unorderedOps.contains(def.op()))
    return refusal("the op " + def.op() +
                   " has several named outputs and is not supported");
  std::optional<OutputRange> outputs = outputArguments.find(def, name);
  if (!outputs)
    return refusal("'" + input + "' is no output of " + def.op());
  return std::pair(found->second, *outputs);
}

Error BodyBuilder::resolve(StringRef input, SmallVectorImpl<Source> &sources) {
  TensorName name = TensorName::parse(input);
  auto argument = argumentIndices.find(input);
  if (argument == argumentIndices.end() && name.output == 0)
    argument = argumentIndices.find(name.node);
  if (argument != argumentIndices.end()) {
    // Arguments are ready from the start, so nothing needs to wait for one.
    if (!name.isControl)
      sources.push_back({Source::Argument, 0, argument->second});
    return Error::success();
  }

  std::pair<unsigned, OutputRange> found;
  if (isFunction && !name.isControl) {
    if (Error error = findOutputs(input).moveInto(found))
      return error;
  } else if (nodeIndices.contains(name.node)) {
    found = {nodeIndices.at(name.node), {name.output, 1}};
  } else {
    return refusal("there is no node named '" + name.node + "'");
  }
  auto [node, outputs] = found;
  if (name.isControl) {
    sources.push_back({Source::Control, node, 0});
    return Error::success();
  }
  for (unsigned output : llvm::seq(outputs.count))
    sources.push_back({Source::Output, node, outputs.first + output});
  nodes[node].outputCount =
      std::max(nodes[node].outputCount, outputs.first + outputs.count);
  return Error::success();
}

/// Adds a node that stands for a result which cannot be read, so that the
/// function's other results stay of use.
Source BodyBuilder::addDefectiveResult(StringRef name, Error error) {
  proto::NodeDef &def = *defs.Add();
  def.set_name(name.str());
  def.set_op("Identity");
  Node &node = nodes.emplace_back();
  node.outputCount = 1;
  node.defect = builder.getStringAttr(toString(std::move(error)));
  return {Source::Output, static_cast<unsigned>(nodes.size() - 1), 0};
}

Expected<SmallVector<Source>>
BodyBuilder::resolveResults(const proto::FunctionDef &function) {
  llvm::DenseMap<StringRef, StringRef> returned;
  for (const auto &entry : function.ret())
    returned[entry.key()] = entry.value();

  SmallVector<Source> results;
  for (const auto &output : function.signature().output_arg()) {
    StringRef tensor = returned.lookup(output.name());
    if (tensor.empty() || tensor.starts_with("^"))
      return refusal("it returns nothing for '" + output.name() + "'");
    SmallVector<Source, 1> sources;
    if (Error error = resolve(tensor, sources))
      sources = {addDefectiveResult(output.name(), std::move(error))};
    if (sources.size() != 1)
      return refusal("it returns a list of tensors for '" + output.name() +
                     "'");
    results.push_back(sources.front());
  }
  for (const auto &entry : function.control_ret())
    if (Error error = resolve("^" + entry.value(), results))
      return std::move(error);
  return results;
}

void BodyBuilder::createNode(proto::NodeDef &def, Node &node) {
  if (def.op().empty())
    node.defect = builder.getStringAttr("it has no op");
  SmallVector<Type> outputs(node.outputCount,
                            builder.getType<graph::TensorType>());
  node.op = graph::NodeOp::create(
      builder, NameLoc::get(builder.getStringAttr(def.name())), outputs,
      builder.getType<graph::ControlType>(), converter.getSymbol(def.op()),
      ValueRange(), ValueRange(), converter.convertAll(def));
  if (node.defect)
    node.op->setAttr(graph::defectAttrName, node.defect);
}

void BodyBuilder::connect(ArrayRef<Source> sources,
                          SmallVectorImpl<Value> &values,
                          SmallVectorImpl<Value> &after) {
  for (const Source &source : sources) {
    if (source.kind == Source::Argument)
      values.push_back(body.getArgument(source.index));
    else if (source.kind == Source::Output)
      values.push_back(nodes[source.node].op->getResult(source.index));
    else
      after.push_back(nodes[source.node].op.getControl());
  }
}

Error BodyBuilder::build(const proto::FunctionDef *function) {
  isFunction = function != nullptr;
  if (Error error = indexNodes())
    return error;
  SmallVector<Source> results;
  if (function) {
    findUnorderedOps(*function);
    if (Error error = addArguments(function->signature()))
      return error;
    if (Error error = resolveResults(*function).moveInto(results))
      return error;
  }
  for (auto [def, node] : llvm::zip(defs, nodes))
    for (const std::string &input : def.input())
      if (Error error = resolve(input, node.inputs))
        node.defect = builder.getStringAttr("bad input '" + input +
                                            "': " + toString(std::move(error)));

  for (auto [def, node] : llvm::zip(defs, nodes))
    createNode(def, node);
  for (Node &node : nodes) {
    SmallVector<Value> inputs, after;
    connect(node.inputs, inputs, after);
    node.op.getInputsMutable().assign(inputs);
    node.op.getAfterMutable().assign(after);
  }
  SmallVector<Value> values, after;
  connect(results, values, after);
  graph::ReturnOp::create(builder, builder.getUnknownLoc(), values, after);
  return Error::success();
}

static graph::FuncOp addFunc(ModuleOp module, StringAttr name) {
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  auto func = graph::FuncOp::create(builder, builder.getUnknownLoc(), name,
                                    ArrayAttr(), ArrayAttr(), ArrayAttr());
  func.getRegion().emplaceBlock();
  return func;
}

static void addFunction(ModuleOp module, proto::FunctionDef &function,
                        const OutputArguments &outputArguments,
                        bool isAmbiguous, AttributeConverter &converter) {
  graph::FuncOp func =
      addFunc(module, converter.getSymbol(function.signature().name()));
  Error error =
      isAmbiguous ? refusal("the library has different functions of this name")
                  : BodyBuilder(func, *function.mutable_node_def(),
                                outputArguments, converter)
                        .build(&function);
  if (!error)
    return;
  auto builder = OpBuilder::atBlockEnd(&func.getRegion().front());
  func->setAttr(graph::defectAttrName,
                builder.getStringAttr(toString(std::move(error))));
  graph::ReturnOp::create(builder, func.getLoc(), ValueRange(), ValueRange());
}

Expected<OwningOpRef<ModuleOp>> xlac::convertGraph(proto::GraphDef &graph,
                                                   const proto::OpList &ops,
                                                   MLIRContext *context) {
  if (graph.node().empty())
    return refusal("it has no nodes; it is an empty graph, or not a GraphDef");
  context->loadDialect<graph::GraphDialect>();

  // Merged libraries repeat functions, which is harmless if they are equal.
  auto &functions = *graph.mutable_library()->mutable_function();
  Library library;
  llvm::DenseSet<StringRef> ambiguous;
  for (proto::FunctionDef &function : functions) {
    StringRef name = function.signature().name();
    if (name.empty())
      continue;
    auto [first, isNew] = library.try_emplace(name, &function);
    if (!isNew &&
        first->second->SerializeAsString() != function.SerializeAsString())
      ambiguous.insert(name);
  }

  std::string renamedMain = (graph::entryName + "_").str();
  while (library.contains(renamedMain))
    renamedMain += '_';
  AttributeConverter converter(context, graph.versions().producer(),
                               renamedMain);

  OutputArguments outputArguments(graph, ops);

  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(context));
  graph::FuncOp entry =
      addFunc(*module, StringAttr::get(context, graph::entryName));
  if (Error error =
          BodyBuilder(entry, *graph.mutable_node(), outputArguments, converter)
              .build(nullptr))
    return std::move(error);
  for (proto::FunctionDef &function : functions) {
    StringRef name = function.signature().name();
    if (library.lookup(name) == &function)
      addFunction(*module, function, outputArguments, ambiguous.contains(name),
                  converter);
  }
  return module;
}
