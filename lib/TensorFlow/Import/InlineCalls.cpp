//===- InlineCalls.cpp - Opening the calls of a GraphDef ------------------===//

#include "InlineCalls.h"

#include "OutputArguments.h"
#include "Proto/Protos.h"
#include "xlac/Dialect/Graph/Traits.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

using namespace xlac;

/// These end the inlining of functions that recurse or expand exponentially.
static constexpr unsigned maxDepth = 64;
static constexpr int maxNodes = 1'000'000;

namespace {
class Inliner {
public:
  Inliner(proto::MetaGraphDef &meta, function_ref<bool(StringRef)> isKnownOp);

  void run();

private:
  /// One call on its way into the graph.
  struct Body {
    std::string prefix;
    DenseMap<StringRef, StringRef> arguments;
    DenseMap<StringRef, const proto::NodeDef *> nodes;
    /// The nodes that the results need.
    llvm::SetVector<const proto::NodeDef *> needed;
  };

  bool hasKnownOutputs(const proto::NodeDef &node) const;
  LogicalResult addInput(proto::NodeDef &node, StringRef input,
                         Body &body) const;
  LogicalResult addResults(proto::NodeDef &node,
                           const proto::FunctionDef &callee, Body &body) const;
  LogicalResult inlineCall(proto::NodeDef &call,
                           const proto::FunctionDef &callee);

  proto::GraphDef &graph;
  function_ref<bool(StringRef)> isKnownOp;
  Functions functions;
  OutputArguments outputArguments;
  llvm::StringSet<> names;
};
} // namespace

Inliner::Inliner(proto::MetaGraphDef &meta,
                 function_ref<bool(StringRef)> isKnownOp)
    : graph(*meta.mutable_graph_def()), isKnownOp(isKnownOp),
      functions(getFunctions(graph)),
      outputArguments(graph, meta.meta_info_def().stripped_op_list()) {
  for (const proto::NodeDef &node : graph.node())
    names.insert(node.name());
}

/// Whether it is certain which outputs of `node` its function refers to.
bool Inliner::hasKnownOutputs(const proto::NodeDef &node) const {
  const proto::AttrValue *shapes = findAttr(node, "_output_shapes");
  return outputArguments.knows(node.op()) || isKnownOp(node.op()) ||
         (shapes && shapes->list().shape_size() == 1);
}

/// Gives `node` what the function calls `input`.
LogicalResult Inliner::addInput(proto::NodeDef &node, StringRef input,
                                Body &body) const {
  bool isControl = input.consume_front("^");
  FunctionInput name = isControl || body.arguments.contains(input)
                           ? FunctionInput{input, "", std::nullopt}
                           : FunctionInput::parse(input);
  if (StringRef passed = body.arguments.lookup(name.source);
      !passed.empty() && name.output.empty() && name.index.value_or(0) == 0) {
    if (!isControl)
      node.add_input(passed.str());
    return success();
  }
  const proto::NodeDef *source = body.nodes.lookup(name.source);
  if (!source)
    return failure();
  body.needed.insert(source);
  if (isControl) {
    node.add_input("^" + body.prefix + source->name());
    return success();
  }
  std::optional<OutputRange> outputs = outputArguments.find(*source, name);
  if (name.output.empty() || !outputs || !hasKnownOutputs(*source))
    return failure();
  for (unsigned output : llvm::seq(outputs->count))
    node.add_input(body.prefix + source->name() + ":" +
                   std::to_string(outputs->first + output));
  return success();
}

/// Makes `node` give the results of `callee`, once its effects are done.
LogicalResult Inliner::addResults(proto::NodeDef &node,
                                  const proto::FunctionDef &callee,
                                  Body &body) const {
  DenseMap<StringRef, StringRef> returned;
  for (const auto &entry : callee.ret())
    returned[entry.key()] = entry.value();
  const auto &results = callee.signature().output_arg();
  node.set_op(results.empty() ? "NoOp" : "IdentityN");
  auto *types = results.empty() ? nullptr : addAttr(node, "T").mutable_list();
  for (const proto::OpDef::ArgDef &result : results) {
    types->add_type(result.type());
    StringRef tensor = returned.lookup(result.name());
    if (tensor.starts_with("^") || failed(addInput(node, tensor, body)))
      return failure();
  }
  for (const auto &entry : callee.control_ret())
    if (failed(addInput(node, "^" + entry.value(), body)))
      return failure();
  return success();
}

/// Inlined nodes would run on the dead side of a Switch, and two copies of a
/// loop would share the name of their frame.
static bool isTf1ControlFlow(const proto::NodeDef &node) {
  return hasTrait(node.op(), Trait::Enter | Trait::Switch | Trait::SwitchN);
}

/// Variables find their place in the checkpoint through the calls that restore.
static bool mustStayInFunction(const proto::NodeDef &node) {
  return node.op() == "RestoreV2" || node.op() == "SaveV2" ||
         isTf1ControlFlow(node) ||
         llvm::any_of(node.attr(), [](const proto::NodeDef::AttrEntry &entry) {
           return entry.value().value_case() == proto::AttrValue::kPlaceholder;
         });
}

static bool isMarkedForXla(const proto::NodeDef &call) {
  const proto::AttrValue *must = findAttr(call, "_XlaMustCompile");
  return (must && must->b()) || findAttr(call, "_XlaCompile") ||
         findAttr(call, "_XlaScope");
}

/// Changes nothing if it fails.
LogicalResult Inliner::inlineCall(proto::NodeDef &call,
                                  const proto::FunctionDef &callee) {
  if (isMarkedForXla(call) || !hasFixedTypes(callee) ||
      llvm::any_of(callee.node_def(), mustStayInFunction))
    return failure();
  Body body;
  body.prefix = call.name() + "/";
  proto::GraphDef added;
  proto::NodeDef &start = addNode(added, body.prefix + "call_start", "NoOp");
  SmallVector<StringRef> inputs;
  for (const std::string &input : call.input()) {
    if (input.starts_with("^"))
      start.add_input(input);
    else
      inputs.push_back(input);
  }
  if (std::ssize(inputs) != callee.signature().input_arg_size())
    return failure();
  for (auto [argument, input] :
       llvm::zip_equal(callee.signature().input_arg(), inputs))
    body.arguments[argument.name()] = input;
  for (const proto::NodeDef &node : callee.node_def())
    if (!body.nodes.try_emplace(node.name(), &node).second)
      return failure();

  proto::NodeDef end;
  end.set_name(call.name());
  if (failed(addResults(end, callee, body)))
    return failure();
  if (const proto::AttrValue *shapes = findAttr(call, "_output_shapes"))
    addAttr(end, "_output_shapes") = *shapes;
  bool waits = start.input_size() > 0;
  if (waits)
    end.add_input("^" + start.name());
  for (size_t next = 0; next < body.needed.size(); ++next) {
    const proto::NodeDef &original = *body.needed[next];
    proto::NodeDef &copy = *added.add_node() = original;
    copy.set_name(body.prefix + original.name());
    copy.clear_input();
    for (const std::string &input : original.input())
      if (failed(addInput(copy, input, body)))
        return failure();
    if (waits && copy.op() != "Const")
      copy.add_input("^" + start.name());
  }

  auto nodes = llvm::drop_begin(*added.mutable_node(), waits ? 0 : 1);
  if (llvm::any_of(nodes, [&](const proto::NodeDef &node) {
        return names.contains(node.name());
      }))
    return failure();
  for (proto::NodeDef &node : nodes) {
    names.insert(node.name());
    *graph.add_node() = std::move(node);
  }
  call = std::move(end);
  return success();
}

void Inliner::run() {
  if (llvm::any_of(graph.node(), isTf1ControlFlow))
    return;
  std::vector<unsigned> depths(graph.node_size());
  for (int next = 0; next < graph.node_size() && graph.node_size() < maxNodes;
       ++next) {
    proto::NodeDef &node = *graph.mutable_node(next);
    const proto::FunctionDef *callee = findCallee(node, functions);
    if (callee && depths[next] < maxDepth &&
        succeeded(inlineCall(node, *callee)))
      depths.resize(graph.node_size(), depths[next] + 1);
  }
}

void xlac::inlineCalls(proto::MetaGraphDef &meta,
                       function_ref<bool(StringRef)> isKnownOp) {
  Inliner(meta, isKnownOp).run();
}
