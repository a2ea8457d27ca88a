//===- Effects.cpp - Nodes that must run although nothing reads them ------===//

#include "xlac/TensorFlow/Effects.h"

#include "Proto/Protos.h"
#include "xlac/Dialect/Graph/Traits.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"

using namespace xlac;
using llvm::BitVector;

/// For each node of a function, the numbers of some others.
using Edges = std::vector<SmallVector<unsigned, 2>>;

/// The functions that `node` runs, if TensorFlow counts it as stateful.
static SmallVector<StringRef, 2>
getStatefulCallees(const proto::NodeDef &node, const Functions &functions) {
  SmallVector<StringRef, 2> names;
  if (const proto::FunctionDef *callee = functions.lookup(node.op());
      callee && callee->signature().is_stateful())
    names.push_back(node.op());
  if (!hasTrait(node.op(),
                Trait::Call | Trait::Case | Trait::If | Trait::While) ||
      !hasTrait(node.op(), Trait::UsesState))
    return names;
  for (const auto &attr : node.attr()) {
    if (attr.value().has_func())
      names.push_back(attr.value().func().name());
    for (const proto::NameAttrList &branch : attr.value().list().func())
      names.push_back(branch.name());
  }
  return names;
}

/// The functions of which a default TensorFlow session runs every effect. It
/// runs only what the outputs need of a branch or loop body that it turns into
/// TF1 control flow, and of a partitioned call that has control outputs.
static DenseSet<StringRef> findRunWhole(const proto::GraphDef &graph) {
  Functions functions = getFunctions(graph);
  DenseSet<StringRef> names;
  auto visit = [&](const proto::NodeDef &node) {
    const proto::AttrValue *lowers =
        findAttr(node, "_lower_using_switch_merge");
    bool isPartitioned = node.op() == "StatefulPartitionedCall";
    for (StringRef name : getStatefulCallees(node, functions)) {
      const proto::FunctionDef *callee = functions.lookup(name);
      if (isPartitioned ? callee && callee->control_ret().empty()
                        : !lowers || !lowers->b())
        names.insert(name);
    }
    if (functions.contains(node.op()))
      names.insert(node.op());
  };
  llvm::for_each(graph.node(), visit);
  for (const proto::FunctionDef &function : graph.library().function())
    llvm::for_each(function.node_def(), visit);
  return names;
}

/// The nodes of all functions that have an effect, or call one that has.
static DenseSet<const proto::NodeDef *>
findEffects(const proto::GraphDef &graph) {
  struct Call {
    StringRef function;
    const proto::NodeDef *node;
  };
  Functions functions = getFunctions(graph);
  DenseMap<StringRef, SmallVector<Call>> calls;
  DenseSet<const proto::NodeDef *> effects;
  llvm::SetVector<StringRef> withEffects;
  for (const proto::FunctionDef &function : graph.library().function()) {
    StringRef name = function.signature().name();
    for (const proto::NodeDef &node : function.node_def()) {
      for (StringRef callee : getStatefulCallees(node, functions))
        calls[callee].push_back({name, &node});
      if (!functions.contains(node.op()) &&
          hasTrait(node.op(), Trait::HasEffect)) {
        effects.insert(&node);
        withEffects.insert(name);
      }
    }
  }
  for (size_t next = 0; next < withEffects.size(); ++next) {
    for (auto [caller, node] : calls[withEffects[next]]) {
      effects.insert(node);
      withEffects.insert(caller);
    }
  }
  return effects;
}

/// The nodes at the end of a path of one edge or more from one of `start`.
static BitVector follow(const Edges &edges, const BitVector &start) {
  BitVector reached(edges.size());
  auto worklist = llvm::to_vector(start.set_bits());
  while (!worklist.empty()) {
    for (unsigned next : edges[worklist.pop_back_val()]) {
      if (reached.test(next))
        continue;
      reached.set(next);
      worklist.push_back(next);
    }
  }
  return reached;
}

static void complete(proto::FunctionDef &function,
                     const DenseSet<const proto::NodeDef *> &allEffects) {
  auto nodes = llvm::to_vector(llvm::make_pointer_range(function.node_def()));
  BitVector effects(nodes.size());
  for (auto [number, node] : llvm::enumerate(nodes))
    effects[number] = allEffects.contains(node);
  if (effects.none())
    return;

  DenseMap<StringRef, unsigned> numbers;
  for (auto [number, node] : llvm::enumerate(nodes))
    numbers[node->name()] = number;
  Edges sources(nodes.size()), users(nodes.size());
  for (auto [number, node] : llvm::enumerate(nodes)) {
    for (StringRef input : node->input()) {
      auto source = numbers.find(input.ltrim('^').split(':').first);
      if (source == numbers.end())
        continue;
      sources[number].push_back(source->second);
      users[source->second].push_back(number);
    }
  }
  BitVector listed(nodes.size());
  for (const auto &entry : function.control_ret())
    if (auto found = numbers.find(entry.value()); found != numbers.end())
      listed.set(found->second);
  listed |= follow(sources, listed);
  effects.reset(listed);

  // Nothing can wait for a node within a TF1 branch or loop, but only for the
  // node that ends it. Of those and the effects, the last ones are enough.
  BitVector later = follow(users, effects);
  for (unsigned number : later.set_bits())
    if (hasTrait(nodes[number]->op(), Trait::Exit | Trait::Merge))
      effects.set(number);
  effects.reset(follow(sources, effects));
  for (unsigned number : effects.set_bits()) {
    std::string key = "xlac_effect_" + std::to_string(number);
    function.mutable_signature()->add_control_output(key);
    proto::FunctionDef::NameEntry &entry = *function.add_control_ret();
    entry.set_key(key);
    entry.set_value(nodes[number]->name());
  }
}

void xlac::completeControlOutputs(proto::GraphDef &graph) {
  DenseSet<const proto::NodeDef *> effects = findEffects(graph);
  DenseSet<StringRef> runWhole = findRunWhole(graph);
  for (proto::FunctionDef &function :
       *graph.mutable_library()->mutable_function())
    if (runWhole.contains(function.signature().name()))
      complete(function, effects);
}
