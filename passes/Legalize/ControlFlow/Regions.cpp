//===- Regions.cpp - What branches and loops share ------------------------===//

#include "Regions.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

Value legalize::toCondition(Node &node, Value tensor) {
  if (getRank(tensor) > 0)
    tensor = node.materialize(node.getCount(tensor));
  return node.convert(tensor, DType::Bool);
}

bool legalize::areEqual(Node &node, Value lhs, Value rhs) {
  if (lhs == rhs)
    return true;
  if (lhs.getType() != rhs.getType())
    return false;
  State &state = node.getState();
  if (!isTensor(lhs)) {
    const auto *first = state.getIf<Handle>(lhs),
               *second = state.getIf<Handle>(rhs);
    return (first && second && first->cell == second->cell) ||
           (state.getIf<Unreadable>(lhs) && state.getIf<Unreadable>(rhs));
  }
  // Only what may be a shape is worth evaluating.
  if (!isSigned(getDType(lhs)) || getRank(lhs) > 1 ||
      getNumElements(lhs) > maxRank || !node.isFixed(lhs) || !node.isFixed(rhs))
    return false;
  if (state.sizes.hasSizes())
    return node.evaluateSizes(lhs) == node.evaluateSizes(rhs);
  std::optional<Shape> known = node.tryEvaluateInts(lhs);
  return known && known == node.tryEvaluateInts(rhs);
}

bool legalize::mayBeOneTensor(Value lhs, Value rhs) {
  return isTensor(lhs) && isTensor(rhs) && getDType(lhs) == getDType(rhs) &&
         getRank(lhs) == getRank(rhs);
}

bool legalize::mayBeOneList(const List &lhs, const List &rhs) {
  return lhs.type == rhs.type && (!lhs.elements || !rhs.elements ||
                                  mayBeOneTensor(lhs.elements, rhs.elements));
}

Value legalize::fitToRegion(Node &node, Value tensor,
                            ArrayRef<int64_t> bounds) {
  Dims dims = node.getDims(tensor);
  if (getShape(tensor) != bounds)
    tensor = node.resize(tensor, bounds);
  core::CoreBuilder b(node.getBuilder(), node.getLoc());
  for (auto [axis, size, bound] : llvm::enumerate(dims, bounds))
    if (size != bound)
      tensor = b.trim(tensor, axis, node.materialize(size));
  return tensor;
}

bool legalize::holdsControlFlow(Node &node, Attribute function,
                                ArrayRef<StringRef> kinds) {
  llvm::SetVector<SymbolRefAttr> names;
  names.insert(cast<FlatSymbolRefAttr>(function));
  for (size_t next = 0; next < names.size(); ++next) {
    auto callee = SymbolTable::lookupNearestSymbolFrom<graph::FuncOp>(
        node.getOp(), names[next]);
    if (!callee)
      continue;
    for (graph::NodeOp op : callee.getBody()->getOps<graph::NodeOp>()) {
      StringRef kind = op.getOp();
      kind.consume_front("Stateless");
      if (llvm::is_contained(kinds, kind))
        return true;
      op.getAttrs().walk([&](FlatSymbolRefAttr name) { names.insert(name); });
    }
  }
  return false;
}
