//===- Cuts.cpp - The tensors at which options can cut a graph ------------===//

#include "xlac/Dialect/Graph/Cuts.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Support/DType.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;

bool graph::isNameable(NodeOp node) {
  auto func = dyn_cast_if_present<FuncOp>(node->getParentOp());
  return func && func.isTopLevel() && !isa<CallSiteLoc>(node.getLoc());
}

/// The type that `node` states for an output which it only hands on; else null.
static Type getPassedType(graph::NodeOp node, unsigned output) {
  DictionaryAttr attrs = node.getAttrs();
  Attribute stated = attrs.get("Tout");
  if (hasTrait(node, Trait::CopiesInputs | Trait::While) ||
      llvm::is_contained<StringRef>({"Reshape", "XlaWhile", "ZerosLike"},
                                    node.getOp()))
    stated = attrs.get("T");
  if (auto list = dyn_cast_if_present<ArrayAttr>(stated))
    stated = output < list.size() ? list[output] : Attribute();
  auto type = dyn_cast_if_present<TypeAttr>(stated);
  return type ? type.getValue() : Type();
}

bool graph::isCuttable(Value tensor) {
  auto node = tensor.getDefiningOp<NodeOp>();
  if (!node || !isNameable(node) || getNodeName(node.getLoc()).empty())
    return false;
  if (Type stated =
          getPassedType(node, cast<OpResult>(tensor).getResultNumber()))
    return toDType(stated).has_value();
  return hasTrait(node, Trait::JoinsList) ||
         !hasTrait(node, Trait::List | Trait::ResourceVariable | Trait::Table);
}

std::string graph::getCutName(Value tensor) {
  std::string name = getNodeName(tensor.getLoc()).str();
  if (unsigned output = cast<OpResult>(tensor).getResultNumber())
    name += ":" + std::to_string(output);
  return name;
}

std::vector<std::string>
graph::findCutBefore(NodeOp end, function_ref<bool(NodeOp)> isBlocked) {
  DenseSet<Operation *> blocked, fed;
  for (NodeOp node : end->getBlock()->getOps<NodeOp>()) {
    if ((isBlocked && isBlocked(node)) ||
        llvm::any_of(node->getOperands(), [&](Value edge) {
          return blocked.contains(edge.getDefiningOp());
        }))
      blocked.insert(node);
    if (llvm::any_of(node.getInputs(), [&](Value input) {
          return isa<BlockArgument>(input) ||
                 fed.contains(input.getDefiningOp());
        }))
      fed.insert(node);
  }

  constexpr size_t maxNames = 8;
  std::vector<std::string> names;
  llvm::SetVector<Value> tensors(llvm::from_range, end.getInputs());
  for (size_t i = 0; i < tensors.size() && names.size() < maxNames; ++i) {
    auto source = tensors[i].getDefiningOp<NodeOp>();
    if (!fed.contains(source))
      continue;
    if (blocked.contains(source) || !isCuttable(tensors[i]))
      tensors.insert_range(source.getInputs());
    else
      names.push_back(getCutName(tensors[i]));
  }
  return names;
}

std::string graph::suggestFetches(NodeOp end,
                                  function_ref<bool(NodeOp)> isBlocked) {
  SmallVector<std::string> options;
  for (StringRef name : findCutBefore(end, isBlocked))
    options.push_back("--fetch " + quoteForShell(name));
  return llvm::join(options, " ");
}

std::string graph::quoteForShell(StringRef word) {
  if (llvm::all_of(word, [](char c) {
        return llvm::isAlnum(c) || StringRef("+,-./:=_").contains(c);
      }))
    return word.str();
  return "'" +
         llvm::join(SmallVector<StringRef>(llvm::split(word, '\'')),
                    R"('\'')") +
         "'";
}
