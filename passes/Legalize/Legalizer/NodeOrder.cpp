//===- NodeOrder.cpp - The order in which nodes take effect ---------------===//

#include "NodeOrder.h"

#include "Registry/OpRegistry.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Whether `attr` names a function that may write.
bool NodeOrder::mayWrite(Attribute attr, size_t depth) {
  if (auto list = dyn_cast<ArrayAttr>(attr))
    return llvm::any_of(list,
                        [&](Attribute item) { return mayWrite(item, depth); });
  auto symbol = dyn_cast<FlatSymbolRefAttr>(attr);
  auto function =
      symbol ? symbols.lookup<graph::FuncOp>(symbol.getAttr()) : nullptr;
  if (!function || depth > maxCallDepth)
    return false;
  if (functionsThatWrite.try_emplace(function, false).second) {
    bool writes =
        llvm::any_of(function.getOps<graph::NodeOp>(), [&](graph::NodeOp node) {
          return mayWrite(node, depth + 1);
        });
    functionsThatWrite[function] = writes;
  }
  return functionsThatWrite.at(function);
}

bool NodeOrder::mayWrite(graph::NodeOp node, size_t depth) {
  const OpDefinition *definition = OpRegistry::get().lookup(node.getOp());
  if (definition && llvm::any_of(definition->signature.inputs,
                                 std::mem_fn(&InputSpec::isMutable)))
    return true;
  return llvm::any_of(node.getAttrs(), [&](NamedAttribute attr) {
    return mayWrite(attr.getValue(), depth);
  });
}

SmallVector<Operation *> NodeOrder::sort(graph::FuncOp function) {
  // Writers have odd stages, and all other nodes even ones.
  DenseMap<Operation *, size_t> stages;
  SmallVector<SmallVector<Operation *, 0>> byStage;
  for (Operation &op : *function.getBody()) {
    auto node = dyn_cast<graph::NodeOp>(op);
    if (!node && !isa<graph::LaunchOp>(op))
      continue;
    size_t stage = 0;
    for (Value operand : op.getOperands())
      stage = std::max(stage, stages.lookup(operand.getDefiningOp()));
    stage += stage % 2 + (node && mayWrite(node, 0) ? 1 : 0);
    if (stage != 0)
      stages[&op] = stage;
    if (stage >= byStage.size())
      byStage.resize(stage + 1);
    byStage[stage].push_back(&op);
  }
  SmallVector<Operation *> ops;
  for (ArrayRef<Operation *> stage : byStage)
    llvm::append_range(ops, stage);
  return ops;
}
