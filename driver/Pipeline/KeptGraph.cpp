//===- KeptGraph.cpp - A graph to compile again for other sizes -----------===//

#include "xlac/Driver/Pipeline/KeptGraph.h"

#include "xlac/Dialect/Graph/GraphOps.h"

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

std::unique_ptr<KeptGraph> KeptGraph::of(ModuleOp module) {
  auto main = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!main || llvm::all_of(FeedSizes::of(main).sizes, [](SizeAttr size) {
        return size.getLeast() == size.getMost();
      }))
    return nullptr;
  return std::make_unique<KeptGraph>(module);
}

KeptGraph::KeptGraph(ModuleOp module) : graph(module.clone()) {
  // Attributes of different types may share a blob.
  DenseSet<AsmResourceBlob *> seen;
  AttrTypeWalker walker;
  walker.addWalk([&](DenseResourceElementsAttr value) {
    AsmResourceBlob *blob = value.getRawHandle().getBlob();
    if (blob && !blob->getData().empty() && seen.insert(blob).second)
      weights.emplace_back(value,
                           std::make_shared<AsmResourceBlob>(std::move(*blob)));
  });
  module.walk([&](graph::NodeOp node) { walker.walk(node.getAttrs()); });
  restoreWeights();
}

void KeptGraph::restoreWeights() const {
  for (const auto &[value, blob] : weights)
    value.getRawHandle().getResource()->setBlob(AsmResourceBlob(
        blob->getData(), blob->getDataAlignment(),
        [owner = blob](void *, size_t, size_t) {}, /*dataIsMutable=*/false));
}

OwningOpRef<ModuleOp> KeptGraph::withRanges(ArrayRef<SizeRange> ranges) const {
  restoreWeights();
  OwningOpRef<ModuleOp> copy = graph.get().clone();
  auto main = copy->lookupSymbol<graph::FuncOp>(graph::entryName);
  Builder b(main);
  FeedSizes feeds = FeedSizes::of(main);
  for (auto [size, range] : llvm::zip_equal(feeds.sizes, ranges))
    size =
        SizeAttr::get(b.getContext(), size.getName(), range.least, range.most);
  feeds.attachTo(main);

  SmallVector<Type> types;
  for (auto [slot, type] :
       llvm::enumerate(main.getFeedTypesAttr().getAsValueRange<TypeAttr>())) {
    auto tensor = cast<RankedTensorType>(type);
    Shape shape(tensor.getShape());
    for (auto [axis, length] : llvm::enumerate(shape))
      if (int64_t number = feeds.lookup(slot, axis); number != fixedAxis)
        length = ranges[number].most;
    types.push_back(tensor.clone(shape));
  }
  main.setFeedTypesAttr(b.getTypeArrayAttr(types));
  return copy;
}
