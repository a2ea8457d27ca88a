//===- Replacer.cpp - Putting feeds and constants in place of tensors -----===//

#include "Replacer.h"

#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Nodes.h"

using namespace mlir;
using namespace xlac;

Replacer::Replacer(graph::FuncOp entry, bool isForPartition)
    : entry(entry), builder(entry.getContext()),
      isTentative(entry->hasAttr(declaredFeedsAttrName)),
      isForPartition(isForPartition) {
  auto load = [](SmallVectorImpl<Attribute> &list, ArrayAttr recorded) {
    if (recorded)
      llvm::append_range(list, recorded);
  };
  load(names, entry.getFeedsAttr());
  load(types, entry.getFeedTypesAttr());
  load(declarations, entry->getAttrOfType<ArrayAttr>(declaredFeedsAttrName));
}

void Replacer::replace(const NamedTensor &tensor, Value value) {
  graph::NodeOp node = tensor.node;
  if (!replaced.insert({node, tensor.output}).second)
    return;
  if (hasTrait(node, Trait::ResourceVariable))
    node.getInputsMutable().assign(value);
  else if (tensor.output < node.getOutputs().size())
    node.getOutputs()[tensor.output].replaceAllUsesWith(value);
  if (hasTrait(node, Trait::DeclaresFeed))
    satisfied.insert(node.getControl());
  else if (node->hasAttr(addedAttrName))
    node->setAttr(replacedAttrName, builder.getUnitAttr());
}

LogicalResult Replacer::addFeed(const NamedTensor &tensor, const Feed &feed) {
  Type type = isForPartition ? Type(getPartialFeedType(tensor, feed))
                             : getFeedType(tensor, feed).value_or(nullptr);
  if (isTentative)
    declarations.push_back(describeFeed(
        tensor,
        feed.shape ? cast_if_present<RankedTensorType>(type) : nullptr));
  else if (!type)
    return failure();
  replace(tensor,
          entry.getBody()->addArgument(builder.getType<graph::TensorType>(),
                                       tensor.node->getLoc()));
  names.push_back(builder.getStringAttr(feed.name));
  types.push_back(TypeAttr::get(type ? type : builder.getNoneType()));
  return success();
}

void Replacer::finish() {
  dropControlEdges(entry, satisfied);
  entry.setFeedsAttr(builder.getArrayAttr(names));
  entry.setFeedTypesAttr(builder.getArrayAttr(types));
  if (isTentative)
    entry->setAttr(declaredFeedsAttrName, builder.getArrayAttr(declarations));
}

void xlac::dropControlEdges(graph::FuncOp func, const DenseSet<Value> &edges) {
  auto isDropped = [&](Value edge) { return edges.contains(edge); };
  auto dropFrom = [&](auto op) {
    if (llvm::any_of(op.getAfter(), isDropped))
      op.getAfterMutable().assign(
          llvm::filter_to_vector(op.getAfter(), std::not_fn(isDropped)));
  };
  llvm::for_each(func.getOps<graph::NodeOp>(), dropFrom);
  dropFrom(getReturn(func));
}
