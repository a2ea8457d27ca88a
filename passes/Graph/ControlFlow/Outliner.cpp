//===- Outliner.cpp - Copying nodes into new functions --------------------===//

#include "Outliner.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;

static void growArguments(graph::FuncOp func, unsigned count) {
  while (func.getBody()->getNumArguments() < count)
    func.getBody()->addArgument(graph::TensorType::get(func.getContext()),
                                func.getLoc());
}

unsigned Outliner::addArgument(Value value, Value input) {
  auto [entry, isNew] = argumentNumbers.try_emplace(value, inputs.size());
  if (isNew)
    inputs.push_back(input);
  return entry->second;
}

ArrayRef<Value> Outliner::finishArguments() {
  for (graph::FuncOp func : functions)
    growArguments(func, inputs.size());
  return inputs;
}

FailureOr<graph::FuncOp> Outliner::outline(Location loc, StringRef role,
                                           ArrayRef<Value> results,
                                           Resolver resolve, Filter isInside) {
  OpBuilder builder(loc.getContext());
  auto func = graph::FuncOp::create(
      builder, loc, builder.getStringAttr(getNodeName(loc) + "/" + role),
      ArrayAttr(), ArrayAttr(), ArrayAttr());
  outlined.symbols.insert(func);
  outlined.functions.push_back(func);
  functions.push_back(func);
  Block *body = builder.createBlock(&func.getRegion());

  // A copy gets its operands later, since an inner loop is a cycle.
  DenseMap<Operation *, graph::NodeOp> copies;
  SmallVector<graph::NodeOp> unconnected;
  auto copy = [&](OpResult result) -> Value {
    auto node = cast<graph::NodeOp>(result.getOwner());
    graph::NodeOp &copied = copies[node];
    if (!copied) {
      copied = createNode(builder, node.getLoc(), node.getOp(), {}, {},
                          node.getOutputs().size());
      copied.setAttrsAttr(node.getAttrs());
      unconnected.push_back(node);
    }
    return copied->getResult(result.getResultNumber());
  };
  auto connect = [&](ValueRange operands, MutableOperandRange tensors,
                     function_ref<MutableOperandRange()> getEdges) {
    SmallVector<Value> newTensors, newEdges;
    for (Value operand : operands) {
      FailureOr<Value> value = resolve(operand);
      if (failed(value))
        return failure();
      if (!*value)
        continue;
      if (isInside(*value)) {
        (isControl(*value) ? newEdges : newTensors)
            .push_back(copy(cast<OpResult>(*value)));
      } else if (isControl(*value)) {
        after.insert(*value);
      } else {
        unsigned number = addArgument(*value, *value);
        growArguments(func, number + 1);
        newTensors.push_back(body->getArgument(number));
      }
    }
    tensors.assign(newTensors);
    getEdges().assign(newEdges);
    return success();
  };

  auto terminator =
      graph::ReturnOp::create(builder, loc, ValueRange(), ValueRange());
  builder.setInsertionPoint(terminator);
  if (failed(connect(results, terminator.getValuesMutable(),
                     [&] { return terminator.getAfterMutable(); })))
    return failure();
  while (!unconnected.empty()) {
    graph::NodeOp node = unconnected.pop_back_val();
    if (hasTrait(node, Trait::UsesState) &&
        !outlined.statefulNodes.insert(node).second)
      return emitError(node.getLoc())
             << "this " << node.getOp()
             << " may use state, and would have to run twice: for a loop's "
                "condition and its body, or for a conditional and a later one "
                "that reaches into its branch; pass its value on as a loop "
                "variable or a result, or fix the predicate with --const";
    graph::NodeOp copied = copies.lookup(node);
    if (failed(connect(node->getOperands(), copied.getInputsMutable(),
                       [&] { return copied.getAfterMutable(); })))
      return failure();
  }
  return func;
}
