//===- FoldBranches.cpp - Remove branches that are never taken ------------===//

#include "FoldBranches.h"

#include "../Utils/Demand.h"
#include "KnownScalars.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Calls.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Location.h"

namespace xlac {
#define GEN_PASS_DEF_FOLDBRANCHESPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

/// Ends the inlining of functions that recurse or expand exponentially. Later
/// passes refuse those.
static constexpr int64_t maxInlinedNodes = 100'000;

namespace {
/// Visits the nodes in order. A replacement goes after the node that it
/// replaces, and so is visited in its turn.
class BranchFolder {
public:
  BranchFolder(graph::FuncOp func, const SymbolTable &symbols)
      : func(func), symbols(symbols), builder(func.getContext()) {}

  FailureOr<bool> run();

private:
  LogicalResult visit(graph::NodeOp node);
  std::optional<unsigned> chooseBranch(Value selector, bool isBool,
                                       unsigned width);
  SmallVector<Value> getAfterAnd(graph::NodeOp node, Value predicate);
  void foldSwitch(graph::NodeOp node);
  void foldMerge(graph::NodeOp node);
  LogicalResult foldCall(graph::NodeOp node);
  void inlineCall(graph::NodeOp call, graph::FuncOp callee, ValueRange inputs,
                  ValueRange after);
  void markDead(graph::NodeOp node, graph::NodeOp cause) {
    for (Value result : node->getResults())
      dead[result] = cause;
  }

  graph::FuncOp func;
  const SymbolTable &symbols;
  OpBuilder builder;
  KnownScalars scalars;
  /// Each value that is never live, with the Switch that makes it so.
  DenseMap<Value, graph::NodeOp> dead;
  int64_t inlinedNodes = 0;
  bool isChanged = false;
};

struct FoldBranchesPass : xlac::impl::FoldBranchesPassBase<FoldBranchesPass> {
  void runOnOperation() override;
};
} // namespace

/// A bool counts from false. An index out of range takes the last branch.
std::optional<unsigned> BranchFolder::chooseBranch(Value selector, bool isBool,
                                                   unsigned width) {
  std::optional<double> value = scalars.lookup(selector);
  if (!value || width == 0)
    return std::nullopt;
  if (isBool)
    return *value != 0;
  return *value >= 0 && *value < width ? static_cast<unsigned>(*value)
                                       : width - 1;
}

/// The control edges of `node`, and one that keeps what a known `predicate`
/// brings besides its value: its effects, and its place in a branch or loop.
SmallVector<Value> BranchFolder::getAfterAnd(graph::NodeOp node,
                                             Value predicate) {
  graph::NodeOp source = getSource(predicate);
  if (getSwitchWidth(source) != 0)
    source = createNode(builder, node.getLoc(), "Identity", predicate, {}, 0);
  SmallVector<Value> after(node.getAfter());
  after.push_back(source.getControl());
  return after;
}

void BranchFolder::foldSwitch(graph::NodeOp node) {
  Value predicate = node.getInputs()[1];
  std::optional<unsigned> taken = chooseBranch(
      predicate, hasTrait(node, Trait::Switch), getSwitchWidth(node));
  if (!taken)
    return;
  graph::NodeOp identity = createIdentity(builder, node, node.getInputs()[0],
                                          getAfterAnd(node, predicate));
  if (*taken < node.getOutputs().size())
    node.getOutputs()[*taken].replaceAllUsesWith(identity.getOutputs().front());
  node.getControl().replaceAllUsesWith(identity.getControl());
  markDead(node, node);
  isChanged = true;
}

void BranchFolder::foldMerge(graph::NodeOp node) {
  auto isLive = [&](Value value) { return !dead.contains(value); };
  SmallVector<Value> after = llvm::filter_to_vector(node.getAfter(), isLive);
  node.getAfterMutable().assign(after);

  // A loop's Merge lives and dies with its Enter.
  SmallVector<unsigned> live;
  graph::NodeOp cause;
  bool isInLoop = false;
  for (auto [index, input] : llvm::enumerate(node.getInputs())) {
    if (hasTrait(getSource(input), Trait::NextIteration))
      isInLoop = true;
    else if (isLive(input))
      live.push_back(index);
    else
      cause = dead.lookup(input);
  }
  if (live.empty() && cause)
    return markDead(node, cause);
  if (live.size() != 1 || isInLoop || node.getOutputs().size() > 2)
    return;
  graph::NodeOp identity =
      createIdentity(builder, node, node.getInputs()[live.front()], after);
  replaceUses(node, identity);
  if (node.getOutputs().size() == 2)
    node.getOutputs()[1].replaceAllUsesWith(createValueIndex(
        builder, node.getLoc(), live.front(), identity.getControl()));
  isChanged = true;
}

void BranchFolder::inlineCall(graph::NodeOp call, graph::FuncOp callee,
                              ValueRange inputs, ValueRange after) {
  Location caller = call.getLoc();
  if (auto site = dyn_cast<CallSiteLoc>(caller))
    caller = site.getCaller();
  graph::NodeOp start =
      createNode(builder, call.getLoc(), "NoOp", {}, after, 0);
  start->setDiscardableAttrs(call->getDiscardableAttrDictionary());
  Returned returned = copyBody(
      builder, callee, inputs, start.getControl(), [&](graph::NodeOp copy) {
        copy->setLoc(CallSiteLoc::get(copy.getLoc(), caller));
        ++inlinedNodes;
      });
  graph::NodeOp end =
      createNode(builder, call.getLoc(), "IdentityN", returned.values,
                 returned.after, call.getOutputs().size());
  end.setAttrsAttr(describeResults(call));
  end->setAttr(addedAttrName, builder.getUnitAttr());
  replaceUses(call, end);
  isChanged = true;
}

/// Inlines the taken branch of an If or a Case, so that the inputs of the
/// others are no longer needed; and a function that is passed a known flag, so
/// that its branches can see it. What is malformed stays, for legalization to
/// report.
LogicalResult BranchFolder::foldCall(graph::NodeOp node) {
  DictionaryAttr attrs = node.getAttrs();
  ValueRange inputs = node.getInputs();
  if (inputs.empty() || inlinedNodes > maxInlinedNodes)
    return success();

  Attribute name;
  Value selector;
  if (hasTrait(node, Trait::If | Trait::Case)) {
    bool isIf = hasTrait(node, Trait::If);
    SmallVector<Attribute> names;
    if (isIf)
      names = {attrs.get("else_branch"), attrs.get("then_branch")};
    else if (auto list = attrs.getAs<ArrayAttr>("branches"))
      names.assign(list.begin(), list.end());
    selector = inputs.front();
    inputs = inputs.drop_front();
    if (auto taken = chooseBranch(selector, isIf, names.size()))
      name = names[*taken];
  } else if (hasTrait(node, Trait::Call) &&
             llvm::any_of(inputs,
                          [&](Value input) { return scalars.isFlag(input); })) {
    name = attrs.get("f");
  }

  graph::FuncOp callee = findCallee(node, name, inputs.size(), symbols);
  if (!callee)
    return success();
  if (failed(keepNeededNodes(callee)))
    return failure();
  // Two copies of a TF1 loop would share the name of their frame.
  if (llvm::any_of(
          callee.getRegion().getOps<graph::NodeOp>(),
          [](graph::NodeOp inner) { return hasTrait(inner, Trait::Enter); }))
    return success();
  inlineCall(node, callee, inputs,
             selector ? getAfterAnd(node, selector)
                      : SmallVector<Value>(node.getAfter()));
  return success();
}

LogicalResult BranchFolder::visit(graph::NodeOp node) {
  builder.setInsertionPointAfter(node);
  if (hasTrait(node, Trait::Merge)) {
    foldMerge(node);
    return success();
  }
  for (Value operand : node->getOperands()) {
    if (graph::NodeOp cause = dead.lookup(operand)) {
      markDead(node, cause);
      return success();
    }
  }
  scalars.visit(node);
  if (getSwitchWidth(node) == 0)
    return foldCall(node);
  foldSwitch(node);
  return success();
}

FailureOr<bool> BranchFolder::run() {
  for (Operation &op : *func.getBody())
    if (auto node = dyn_cast<graph::NodeOp>(op); node && failed(visit(node)))
      return failure();
  if (!isChanged)
    return false;

  auto terminator = cast<graph::ReturnOp>(func.getBody()->getTerminator());
  for (Value result : terminator.getValues())
    if (graph::NodeOp cause = dead.lookup(result))
      return emitError(result.getLoc())
             << "it is fetched, but lies on the side of '"
             << getNodeName(cause.getLoc())
             << "' that a constant predicate never takes";
  terminator.getAfterMutable().assign(llvm::filter_to_vector(
      terminator.getAfter(), [&](Value edge) { return !dead.contains(edge); }));
  if (failed(keepNeededNodes(func)))
    return failure();
  return true;
}

FailureOr<bool> xlac::foldBranches(graph::FuncOp func,
                                   const SymbolTable &symbols) {
  return BranchFolder(func, symbols).run();
}

void FoldBranchesPass::runOnOperation() {
  SymbolTable symbols(getOperation());
  bool isChanged = false;
  for (graph::FuncOp func : getOperation().getOps<graph::FuncOp>()) {
    FailureOr<bool> hasFolded = foldBranches(func, symbols);
    if (failed(hasFolded))
      return signalPassFailure();
    isChanged |= *hasFolded;
  }
  if (isChanged && failed(keepDemanded(getOperation())))
    signalPassFailure();
}
