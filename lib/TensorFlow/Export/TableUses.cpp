//===- TableUses.cpp - Which lookup tables a graph may change -------------===//

#include "TableUses.h"

#include "xlac/Dialect/Graph/Traits.h"

#include "llvm/ADT/SetVector.h"

using namespace xlac;

/// A tensor: its function, or null for the graph; its node or argument, or no
/// name for a result of the function; and its number there.
using Handle = std::tuple<const proto::FunctionDef *, StringRef, int>;

/// The number that stands for every output of a node.
static constexpr int anyOutput = -1;

namespace {
class TableUses {
public:
  explicit TableUses(const proto::GraphDef &graph);

  DenseSet<StringRef> findChanged();

private:
  void addResults(const proto::FunctionDef &function);
  void addNode(const proto::FunctionDef *scope, const proto::NodeDef &node);
  bool addCaller(const proto::FunctionDef *scope, const proto::NodeDef &node,
                 ArrayRef<Handle> inputs);
  SmallVector<const proto::FunctionDef *>
  findCallees(const proto::NodeDef &node) const;

  Functions functions;
  /// For a tensor, those that are passed on as it.
  DenseMap<Handle, SmallVector<Handle, 1>> origins;
  llvm::SetVector<Handle> changed;
};
} // namespace

/// `text` is NODE, NODE:NUMBER, or in a function NODE:OUTPUT:NUMBER.
static Handle parseHandle(const proto::FunctionDef *scope, StringRef text) {
  int number = 0;
  if (text.rsplit(':').second.getAsInteger(10, number))
    number = 0;
  return {scope, text.split(':').first, number};
}

TableUses::TableUses(const proto::GraphDef &graph)
    : functions(getFunctions(graph)) {
  for (const proto::NodeDef &node : graph.node())
    addNode(nullptr, node);
  for (const proto::FunctionDef &function : graph.library().function()) {
    addResults(function);
    for (const proto::NodeDef &node : function.node_def())
      addNode(&function, node);
  }
}

void TableUses::addResults(const proto::FunctionDef &function) {
  DenseMap<StringRef, StringRef> tensors;
  for (const auto &entry : function.ret())
    tensors[entry.key()] = entry.value();
  int number = 0;
  for (const auto &result : function.signature().output_arg())
    origins[{&function, "", number++}].push_back(
        parseHandle(&function, tensors.lookup(result.name())));
}

void TableUses::addNode(const proto::FunctionDef *scope,
                        const proto::NodeDef &node) {
  SmallVector<Handle> inputs;
  for (StringRef input : node.input())
    if (!input.starts_with("^"))
      inputs.push_back(parseHandle(scope, input));
  StringRef op = node.op();
  if (op == "IdentityN") {
    int number = 0;
    for (const Handle &input : inputs)
      origins[{scope, node.name(), number++}].push_back(input);
  } else if (hasTrait(op, Trait::Forwards)) {
    origins[{scope, node.name(), anyOutput}].append(inputs);
  } else if (!hasTrait(op, Trait::ReadsTable) &&
             !addCaller(scope, node, inputs)) {
    changed.insert_range(inputs);
  }
}

/// The functions of a call, a branch or a loop, of which the body comes first.
/// One that the library lacks is null.
SmallVector<const proto::FunctionDef *>
TableUses::findCallees(const proto::NodeDef &node) const {
  auto lookup = [&](StringRef key) {
    const proto::AttrValue *attr = findAttr(node, key);
    return attr ? functions.lookup(attr->func().name()) : nullptr;
  };
  StringRef op = node.op();
  if (hasTrait(op, Trait::If))
    return {lookup("then_branch"), lookup("else_branch")};
  if (hasTrait(op, Trait::While))
    return {lookup("body"), lookup("cond")};
  const proto::AttrValue *branches = findAttr(node, "branches");
  if (!hasTrait(op, Trait::Case) || !branches)
    return {findCallee(node, functions)};
  SmallVector<const proto::FunctionDef *> callees;
  for (const proto::NameAttrList &branch : branches->list().func())
    callees.push_back(functions.lookup(branch.name()));
  return callees;
}

/// Returns whether `node` is a well-formed call, branch or loop.
bool TableUses::addCaller(const proto::FunctionDef *scope,
                          const proto::NodeDef &node, ArrayRef<Handle> inputs) {
  StringRef op = node.op();
  if (hasTrait(op, Trait::If | Trait::Case) && !inputs.empty())
    inputs = inputs.drop_front();
  SmallVector<const proto::FunctionDef *> callees = findCallees(node);
  for (const proto::FunctionDef *callee : callees) {
    if (!callee ||
        std::cmp_not_equal(callee->signature().input_arg_size(), inputs.size()))
      return false;
    const auto &signature = callee->signature();
    for (int i = 0; i < signature.input_arg_size(); ++i) {
      auto &passed = origins[{callee, signature.input_arg(i).name(), 0}];
      passed.push_back(inputs[i]);
      if (hasTrait(op, Trait::While)) {
        passed.emplace_back(callees.front(), "", i);
        origins[{scope, node.name(), i}].push_back(inputs[i]);
      }
    }
    for (int i = 0; i < signature.output_arg_size(); ++i)
      origins[{scope, node.name(), i}].emplace_back(callee, "", i);
  }
  return true;
}

DenseSet<StringRef> TableUses::findChanged() {
  DenseSet<StringRef> names;
  for (size_t next = 0; next < changed.size(); ++next) {
    auto [scope, name, number] = changed[next];
    if (!scope)
      names.insert(name);
    changed.insert({scope, name, anyOutput});
    changed.insert_range(origins.lookup({scope, name, number}));
  }
  return names;
}

DenseSet<StringRef> xlac::findChangedTables(const proto::GraphDef &graph) {
  return TableUses(graph).findChanged();
}
