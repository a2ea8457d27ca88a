//===- EntryFunction.cpp - A function as the model ------------------------===//

#include "EntryFunction.h"

#include "Proto/Protos.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace xlac;

/// For some arguments of a function, by name, a tensor of the graph.
using Bindings = DenseMap<StringRef, StringRef>;

static Error refuseName(StringRef name, const Functions &functions) {
  if (functions.empty())
    return refusal("its graph has no functions; leave --function out");
  constexpr size_t limit = 10;
  auto names = llvm::to_vector(llvm::make_first_range(functions));
  llvm::sort(names, [&](StringRef left, StringRef right) {
    return std::pair(!left.contains(name), left) <
           std::pair(!right.contains(name), right);
  });
  std::string list = llvm::join(ArrayRef(names).take_front(limit), "', '");
  return refusal("it has no function '" + name + "'; give --function one of '" +
                 list + (names.size() > limit ? "', ..." : "'"));
}

/// A function takes the variables and tables that it captures as arguments.
/// They are those that the first call on the way from the graph passes.
static Bindings findResources(const proto::GraphDef &graph,
                              const Functions &functions,
                              const proto::FunctionDef *wanted) {
  DenseMap<const proto::FunctionDef *, Bindings> bindings;
  SmallVector<const proto::FunctionDef *> callers = {nullptr};
  for (size_t next = 0; next < callers.size(); ++next) {
    const proto::FunctionDef *caller = callers[next];
    Bindings outer = bindings.lookup(caller);
    for (const proto::NodeDef &node :
         caller ? caller->node_def() : graph.node()) {
      const proto::FunctionDef *callee = findCallee(node, functions);
      if (!callee || bindings.contains(callee))
        continue;
      callers.push_back(callee);
      Bindings &inner = bindings[callee];
      for (auto [argument, input] :
           llvm::zip(callee->signature().input_arg(), node.input()))
        if (argument.type() == proto::DT_RESOURCE)
          inner[argument.name()] =
              caller ? outer.lookup(input) : StringRef(input);
    }
  }
  return bindings.lookup(wanted);
}

/// The shape that `function` was traced with, or null.
static const proto::TensorShapeProto *
findShape(const proto::FunctionDef &function, int index) {
  for (const auto &argument : function.arg_attr())
    if (std::cmp_equal(argument.key(), index))
      for (const auto &entry : argument.value().attr())
        if (entry.key() == "_output_shapes" &&
            entry.value().list().shape_size() == 1)
          return &entry.value().list().shape(0);
  for (const auto &entry : function.attr())
    if (entry.key() == "_input_shapes" &&
        index < entry.value().list().shape_size())
      return &entry.value().list().shape(index);
  return nullptr;
}

/// A name that is neither that of a node nor the scope of one.
static std::string findFreeScope(const proto::GraphDef &graph) {
  DenseSet<StringRef> scopes;
  for (const proto::NodeDef &node : graph.node())
    scopes.insert(StringRef(node.name()).split('/').first);
  std::string scope = "function";
  while (scopes.contains(scope))
    scope += '_';
  return scope;
}

Expected<FunctionKeys> xlac::callFunction(proto::MetaGraphDef &meta,
                                          StringRef name) {
  proto::GraphDef &graph = *meta.mutable_graph_def();
  Functions functions = getFunctions(graph);
  const proto::FunctionDef *function = functions.lookup(name);
  if (!function)
    return refuseName(name, functions);
  if (!hasFixedTypes(*function))
    return refusal("the types of the function '" + name +
                   "' depend on its attributes; --fetch a call of it instead");
  Bindings resources = findResources(graph, functions, function);

  FunctionKeys keys;
  meta.clear_signature_def();
  meta.add_signature_def()->set_key("serving_default");
  proto::SignatureDef &signature =
      *meta.mutable_signature_def(0)->mutable_value();
  proto::NodeDef &call =
      addNode(graph, findFreeScope(graph), "StatefulPartitionedCall");
  addAttr(call, "f").mutable_func()->set_name(name.str());

  proto::AttrValue::ListValue *types = addAttr(call, "Tin").mutable_list();
  for (auto [index, argument] :
       llvm::enumerate(function->signature().input_arg())) {
    types->add_type(argument.type());
    if (argument.type() == proto::DT_RESOURCE) {
      StringRef resource = resources.lookup(argument.name());
      if (resource.empty())
        return refusal("the argument '" + argument.name() + "' of '" + name +
                       "' is a variable or another resource, and no call from "
                       "the graph shows which; export the function as a "
                       "signature");
      call.add_input(resource.str());
      continue;
    }
    proto::NodeDef &input =
        addNode(graph, call.name() + "/" + argument.name(), "Placeholder");
    addAttr(input, "dtype").set_type(argument.type());
    call.add_input(input.name());
    proto::SignatureDef::TensorEntry &key = *signature.add_inputs();
    key.set_key(argument.name());
    key.mutable_value()->set_name(input.name());
    // In an old graph, only the signature can say that it is a scalar.
    if (const proto::TensorShapeProto *shape = findShape(*function, index))
      *key.mutable_value()->mutable_tensor_shape() =
          *addAttr(input, "shape").mutable_shape() = *shape;
    keys.feeds.push_back(argument.name());
  }

  types = addAttr(call, "Tout").mutable_list();
  for (auto [index, result] :
       llvm::enumerate(function->signature().output_arg())) {
    types->add_type(result.type());
    proto::SignatureDef::TensorEntry &key = *signature.add_outputs();
    key.set_key(result.name());
    key.mutable_value()->set_name(call.name() + ":" + std::to_string(index));
    keys.fetches.push_back(result.name());
  }
  if (keys.fetches.empty())
    keys.fetches.push_back("^" + call.name());
  return keys;
}
