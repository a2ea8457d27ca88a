//===- DropMessages.cpp - Remove what is only printed ---------------------===//

#include "../Utils/Demand.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace xlac {
#define GEN_PASS_DEF_DROPMESSAGESPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
struct DropMessagesPass : xlac::impl::DropMessagesPassBase<DropMessagesPass> {
  void runOnOperation() override;
};
} // namespace

/// The constant strings among `data`, less the labels of values: `x (a:0) = `.
static std::string getMessage(ValueRange data) {
  SmallVector<StringRef> parts;
  for (Value value : data) {
    graph::NodeOp source = getSource(value);
    if (getSwitchWidth(source) != 0)
      source = getSource(source.getInputs().front());
    if (!hasTrait(source, Trait::Constant))
      continue;
    auto strings = source.getAttrs().getAs<DenseStringElementsAttr>("value");
    if (!strings || strings.size() != 1)
      continue;
    StringRef text = strings.getRawStringData().front().trim();
    if (!text.empty() && !text.ends_with("="))
      parts.push_back(text);
  }
  return StringRef(llvm::join(parts, " ")).rtrim(':').str();
}

/// Drops the inputs of `node` after the first `count`. It takes over the
/// control edges of the nodes that format them, because TensorFlow leaves out
/// an edge that an input implies.
static void dropInputs(graph::NodeOp node, unsigned count) {
  llvm::SetVector<Value> after(llvm::from_range, node.getAfter());
  llvm::SetVector<Value> dropped(llvm::from_range,
                                 node.getInputs().drop_front(count));
  for (size_t i = 0; i < dropped.size(); ++i) {
    graph::NodeOp source = getSource(dropped[i]);
    if (hasTrait(source, Trait::Constant | Trait::FormatsText)) {
      after.insert_range(source.getAfter());
      dropped.insert_range(source.getInputs());
    } else if (hasTrait(source, Trait::UsesState) &&
               !hasTrait(source, Trait::Enter)) {
      after.insert(source.getControl());
    }
  }
  node.getInputsMutable().erase(count, node.getInputs().size() - count);
  node.getAfterMutable().assign(after.getArrayRef());
}

/// Returns whether `node` had a message.
static bool dropMessage(graph::NodeOp node) {
  StringRef op = node.getOp();
  if (!llvm::is_contained<StringRef>({"Assert", "Print", "PrintV2"}, op) ||
      node.getInputs().empty())
    return false;
  Builder builder(node);
  NamedAttrList attrs;
  if (op == "Assert") {
    if (node.getInputs().size() == 1)
      return false;
    std::string message = getMessage(node.getInputs().drop_front());
    if (!message.empty())
      attrs.append("_message", builder.getStringAttr(message));
  } else {
    node.setOp(op == "Print" ? "Identity" : "NoOp");
  }
  node.setAttrsAttr(attrs.getDictionary(node.getContext()));
  dropInputs(node, op == "PrintV2" ? 0 : 1);
  return true;
}

void DropMessagesPass::runOnOperation() {
  bool isChanged = false;
  getOperation().walk(
      [&](graph::NodeOp node) { isChanged |= dropMessage(node); });
  if (!isChanged)
    return markAllAnalysesPreserved();
  if (failed(keepDemanded(getOperation())))
    signalPassFailure();
}
