//===- ContentCopier.cpp - Copying what computes a table's contents -------===//

#include "ContentCopier.h"

#include "../Variables/RestoreOps.h"
#include "../Variables/VariableUses.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;

/// Copying recurses, and a malformed graph may have a cycle.
static constexpr unsigned maxDepth = 512;

static Error refuseSource(Value tensor, const Twine &reason) {
  return refusal("its contents depend on '" + getNodeName(tensor.getLoc()) +
                 "', " + reason);
}

/// What `read` gives if it reads a variable that loading has just set, as
/// TensorFlow 2 does with the path of an asset. Otherwise null.
Value ContentCopier::findAssigned(graph::NodeOp read, const CallFrame *frame) {
  if (read.getOp() != "ReadVariableOp" || read.getInputs().size() != 1)
    return nullptr;
  Value handle = uses.trace({read.getInputs().front(), frame}).value;
  auto isWrite = [&](OpOperand &use) { return writes.leadsToWrite(use); };
  if (llvm::count_if(handle.getUses(), isWrite) != 1)
    return nullptr;
  auto writer =
      cast<graph::NodeOp>(llvm::find_if(handle.getUses(), isWrite)->getOwner());
  for (; frame; frame = frame->outer)
    read = frame->caller.node;
  if (!isAssignment(writer) || !findNeeded(read).contains(writer))
    return nullptr;
  return writer.getInputs().back();
}

/// For what has an identity: a feed, a variable or another table.
Expected<Value> ContentCopier::keep(Value tensor, const CallFrame *frame) {
  if (frame || !isInMain)
    return refuseSource(tensor, "which is no constant");
  if (writes.isWritten(tensor))
    return refuseSource(tensor, "which the init op changes");
  return tensor;
}

Expected<Value> ContentCopier::copy(FramedValue tensor, unsigned depth) {
  auto [value, frame] = uses.trace(tensor);
  graph::NodeOp node = getSource(value);
  if (!node || isVariable(node) ||
      hasTrait(node, Trait::Table | Trait::Placeholder))
    return keep(value, frame);
  if (hasTrait(node, Trait::Restores))
    return refuseSource(value, "which reads a checkpoint");
  if (isTf1ControlFlow(node))
    return refuseSource(value, "which is TF1 control flow");
  if (hasTrait(node, Trait::HasEffect))
    return refuseSource(value, "which has an effect");
  if (depth == maxDepth)
    return refuseSource(value, "through too long a chain of nodes");
  if (Value assigned = findAssigned(node, frame))
    return copy({assigned}, depth + 1);

  graph::NodeOp copied = copies.lookup({node, frame});
  if (!copied) {
    SmallVector<Value> inputs;
    for (Value input : node.getInputs())
      if (Error error =
              copy({input, frame}, depth + 1).moveInto(inputs.emplace_back()))
        return error;
    copied = copies[{node, frame}] = cast<graph::NodeOp>(builder.clone(*node));
    copied.getInputsMutable().assign(inputs);
    copied.getAfterMutable().clear();
    copied->setAttr(addedAttrName, builder.getUnitAttr());
  }
  return copied->getResult(cast<OpResult>(value).getResultNumber());
}
