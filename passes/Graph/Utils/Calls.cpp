//===- Calls.cpp - Replacing calls by the nodes of their functions --------===//

#include "xlac/Passes/Graph/Calls.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Location.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace xlac;

/// These end the opening of calls that nest very deeply or expand
/// exponentially. Legalization takes or refuses the rest.
static constexpr unsigned maxDepth = 32;
static constexpr int64_t maxRepeatedNodes = 100'000;

graph::FuncOp xlac::findCallee(graph::NodeOp caller, Attribute name,
                               size_t inputCount, const SymbolTable &symbols) {
  auto symbol = dyn_cast_if_present<FlatSymbolRefAttr>(name);
  auto callee =
      symbol ? symbols.lookup<graph::FuncOp>(symbol.getAttr()) : nullptr;
  if (!callee || callee == caller.getParentOp() ||
      callee->hasAttr(graph::defectAttrName) ||
      callee.getBody()->getNumArguments() != inputCount ||
      getReturn(callee).getValues().size() < caller.getOutputs().size())
    return nullptr;
  return callee;
}

Attribute xlac::getCalleeName(graph::NodeOp node) {
  return hasTrait(node, Trait::Call) ? node.getAttrs().get("f")
                                     : FlatSymbolRefAttr::get(node.getOpAttr());
}

std::optional<Caller> xlac::matchCaller(graph::NodeOp node,
                                        const SymbolTable &symbols) {
  DictionaryAttr attrs = node.getAttrs();

  SmallVector<Attribute> names;
  if (hasTrait(node, Trait::If))
    names = {attrs.get("then_branch"), attrs.get("else_branch")};
  else if (hasTrait(node, Trait::While))
    names = {attrs.get("body")};
  else if (auto list = attrs.getAs<ArrayAttr>("branches");
           list && hasTrait(node, Trait::Case))
    names.assign(list.begin(), list.end());
  else if (hasTrait(node, Trait::Call) || symbols.lookup(node.getOpAttr()))
    names = {getCalleeName(node)};

  Caller caller = {
      node, {}, nullptr, hasTrait(node, Trait::If | Trait::Case) ? 1U : 0U};
  if (names.empty() || node.getInputs().size() < caller.firstArgument)
    return std::nullopt;
  size_t count = node.getInputs().size() - caller.firstArgument;
  for (Attribute name : names)
    if (!caller.bodies.emplace_back(findCallee(node, name, count, symbols)))
      return std::nullopt;
  if (!hasTrait(node, Trait::While))
    return caller;
  if (auto name = attrs.getAs<FlatSymbolRefAttr>("cond"))
    caller.condition = symbols.lookup<graph::FuncOp>(name.getAttr());
  if (!caller.condition ||
      caller.condition.getBody()->getNumArguments() != count ||
      getReturn(caller.bodies.front()).getValues().size() != count)
    return std::nullopt;
  return caller;
}

Returned xlac::copyBody(OpBuilder &builder, graph::FuncOp callee,
                        ValueRange inputs, Value start,
                        function_ref<void(graph::NodeOp)> visit) {
  IRMapping mapping;
  mapping.map(callee.getBody()->getArguments(), inputs);
  auto originals = callee.getOps<graph::NodeOp>();
  // A node may come before those that it reads.
  for (graph::NodeOp node : originals)
    builder.clone(*node, mapping);
  auto lookUp = [&](ValueRange values) {
    return llvm::map_to_vector(
        values, [&](Value value) { return mapping.lookup(value); });
  };
  for (graph::NodeOp node : originals) {
    graph::NodeOp copy = getSource(mapping.lookup(Value(node.getControl())));
    copy->setOperands(lookUp(node->getOperands()));
    if (llvm::none_of(node->getOperands(), llvm::IsaPred<OpResult>))
      copy.getAfterMutable().append(start);
    copy->setAttr(addedAttrName, builder.getUnitAttr());
    visit(copy);
  }
  Returned returned = {lookUp(getReturn(callee).getValues()),
                       lookUp(getReturn(callee).getAfter())};
  returned.after.push_back(start);
  return returned;
}

DictionaryAttr xlac::describeResults(graph::NodeOp call) {
  NamedAttrList attrs;
  if (Attribute types = call.getAttrs().get("Tout"))
    attrs.append("T", types);
  if (Attribute shapes = call.getAttrs().get("_output_shapes"))
    attrs.append("_output_shapes", shapes);
  return attrs.getDictionary(call.getContext());
}

NodeTable::NodeTable(graph::FuncOp entry, bool opensCalls)
    : symbols(entry->getParentOp()) {
  DenseSet<Operation *> closed = findAfterTf1ControlFlow(entry);
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    entries.try_emplace(
        getNodeName(node.getLoc()),
        Entry{.node = node, .mayOpen = opensCalls && !closed.contains(node)});
}

graph::NodeOp NodeTable::lookup(StringRef name) {
  if (!entries.contains(name))
    openScopes(name);
  return entries.lookup(name).node;
}

void NodeTable::update(graph::NodeOp node) {
  entries[getNodeName(node.getLoc())].node = node;
}

/// Recursion counts as too deep.
bool NodeTable::isTooDeep(const Entry &call, graph::FuncOp callee) const {
  unsigned depth = 0;
  for (StringAttr name = call.caller; name; name = entries.at(name).caller)
    if (++depth == maxDepth || entries.at(name).callee == callee)
      return true;
  return false;
}

/// Names `copy` after `scope`, the call that it was copied for.
void NodeTable::addCopy(graph::NodeOp copy, StringAttr scope) {
  // In MLIR that is written by hand, a node may lack a name.
  StringRef own = getNodeName(copy.getLoc());
  if (own.empty())
    return;
  Builder builder(copy);
  Entry entry = {.node = copy, .caller = scope, .mayOpen = true};
  // The name may be taken, since TensorFlow puts the constant inputs of a call
  // in its scope too.
  StringAttr wanted = builder.getStringAttr(scope.getValue() + "/" + own);
  StringAttr name = wanted;
  for (unsigned suffix = 1; !entries.try_emplace(name, entry).second; ++suffix)
    name = builder.getStringAttr(wanted.getValue() + "_" + Twine(suffix));
  copy->setLoc(NameLoc::get(name));
}

/// Gives `copy` the hints for clustering that `call` has and it lacks.
static void inheritHints(graph::NodeOp copy, graph::NodeOp call) {
  for (StringRef hint : {"_XlaCompile", "_XlaMustCompile", "_XlaScope"}) {
    Attribute value = call.getAttrs().get(hint);
    if (!value || copy.getAttrs().contains(hint))
      continue;
    NamedAttrList attrs(copy.getAttrs());
    attrs.append(hint, value);
    copy.setAttrsAttr(attrs.getDictionary(copy.getContext()));
  }
}

/// Does nothing unless `name` is that of a call which can be opened.
void NodeTable::open(StringRef name) {
  auto found = entries.find(name);
  if (found == entries.end() || !std::exchange(found->second.mayOpen, false))
    return;
  graph::NodeOp call = found->second.node;
  graph::FuncOp callee =
      findCallee(call, getCalleeName(call), call.getInputs().size(), symbols);
  if (!callee || call->hasAttr(graph::defectAttrName) ||
      isTooDeep(found->second, callee) ||
      (copiedFunctions.contains(callee) && repeatedNodes > maxRepeatedNodes) ||
      llvm::any_of(callee.getOps<graph::NodeOp>(), isTf1ControlFlow))
    return;
  if (!copiedFunctions.insert(callee).second)
    repeatedNodes += llvm::range_size(*callee.getBody());
  found->second.callee = callee;

  // A call waits for the effects before each input, even one that it ignores.
  OpBuilder builder(call);
  graph::NodeOp inputs =
      createNode(builder, call.getLoc(), "IdentityN", call.getInputs(), {}, 0);
  inputs->setAttr(addedAttrName, builder.getUnitAttr());
  graph::NodeOp start =
      createNode(builder, call.getLoc(), "NoOp", {}, call.getAfter(), 0);
  start->setDiscardableAttrs(call->getDiscardableAttrDictionary());
  start.getAfterMutable().append(inputs.getControl());

  StringAttr scope = builder.getStringAttr(name);
  Returned returned = copyBody(builder, callee, call.getInputs(),
                               start.getControl(), [&](graph::NodeOp copy) {
                                 addCopy(copy, scope);
                                 inheritHints(copy, call);
                               });
  call.setOp("IdentityN");
  call.setAttrsAttr(describeResults(call));
  call.getInputsMutable().assign(returned.values);
  call.getAfterMutable().assign(returned.after);
  call->setAttr(addedAttrName, builder.getUnitAttr());
}

/// Opens the calls that `name` may lie in, from the outside in. That fixed
/// order decides which of two nodes with one name gets a suffix.
void NodeTable::openScopes(StringRef name) {
  for (size_t end = name.find('/'); end != StringRef::npos;
       end = name.find('/', end + 1))
    open(name.take_front(end));
}

void NodeTable::openCalls(SmallVector<Operation *> roots) {
  DenseSet<Operation *> visited(llvm::from_range, roots);
  while (!roots.empty()) {
    Operation *op = roots.pop_back_val();
    if (auto node = dyn_cast<graph::NodeOp>(op);
        node &&
        (hasTrait(node, Trait::Call) || symbols.lookup(node.getOpAttr()))) {
      StringRef name = getNodeName(node.getLoc());
      openScopes(name);
      if (entries.lookup(name).node == node)
        open(name);
    }
    for (Value operand : op->getOperands())
      if (Operation *source = operand.getDefiningOp();
          source && visited.insert(source).second)
        roots.push_back(source);
  }
}
