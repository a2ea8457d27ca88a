//===- Calls.cpp - Replacing calls by the nodes of their functions --------===//

#include "Calls.h"

#include "Nodes.h"
#include "Reachability.h"
#include "xlac/Passes/Graph/Unsupported.h"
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

static bool isSeeded(graph::NodeOp node) {
  return llvm::any_of(std::array{"seed", "seed2"}, [&](StringRef name) {
    auto seed = node.getAttrs().getAs<IntegerAttr>(name);
    return seed && !seed.getValue().isZero();
  });
}

static DenseSet<Operation *> findClosedCalls(graph::FuncOp entry) {
  DenseSet<Operation *> closed = findAfterTf1ControlFlow(entry);
  DenseMap<Attribute, SmallVector<graph::NodeOp>> calls;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (isCall(node))
      calls[node.getAttrs().get("f")].push_back(node);
  if (calls.empty())
    return closed;
  Culprits seeded(entry->getParentOfType<ModuleOp>(), isSeeded);
  for (ArrayRef<graph::NodeOp> alike : llvm::make_second_range(calls))
    if (alike.size() > 1 && seeded.find(alike.front()))
      closed.insert_range(alike);
  return closed;
}

NodeTable::NodeTable(graph::FuncOp entry, bool opensCalls)
    : symbols(entry->getParentOp()) {
  DenseSet<Operation *> closed = findClosedCalls(entry);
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

void NodeTable::addCopy(graph::NodeOp copy, graph::NodeOp call) {
  // In MLIR that is written by hand, a node may lack a name.
  if (getNodeName(copy.getLoc()).empty())
    return;
  Builder builder(copy);
  StringRef scope = getNodeName(call.getLoc());
  // TensorFlow gives the constant inputs of a call names in its scope, too.
  std::string wanted = (scope + "/" + getNodeName(copy.getLoc())).str();
  StringAttr name = builder.getStringAttr(wanted);
  for (unsigned suffix = 1; entries.contains(name); ++suffix)
    name = builder.getStringAttr(wanted + "_" + Twine(suffix));
  copy->setLoc(NameLoc::get(name));
  entries[name] = {
      .node = copy, .caller = builder.getStringAttr(scope), .mayOpen = true};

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
      findCallee(call,
                 isCall(call) ? call.getAttrs().get("f")
                              : FlatSymbolRefAttr::get(call.getOpAttr()),
                 call.getInputs().size(), symbols);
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

  Returned returned =
      copyBody(builder, callee, call.getInputs(), start.getControl(),
               [&](graph::NodeOp copy) { addCopy(copy, call); });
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
        node && (isCall(node) || symbols.lookup(node.getOpAttr()))) {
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
