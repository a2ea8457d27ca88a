//===- BinarySearch.cpp - Positions in sorted rows ------------------------===//

#include "BinarySearch.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

Expr legalize::countPreceding(Value sorted, Expr values, bool countsEqual) {
  Node &node = values.getNode();
  int64_t axis = getRank(sorted) - 1;
  Size size = node.getDim(sorted, axis);
  DType type = llvm::isInt<31>(size.getBound()) ? DType::I32 : DType::I64;
  Expr count(node, node.splat(type, values.getDims(), 0));
  for (uint64_t step = llvm::bit_floor<uint64_t>(size.getBound()); step > 0;
       step /= 2) {
    Expr more = count + step;
    Expr last(node, node.gather(sorted, more - 1, axis, axis));
    Expr precedes =
        countsEqual ? (values < last).apply(UnaryKind::Not) : last < values;
    count = select((more <= more.splatSize(size)) & precedes, more, count);
  }
  return count;
}
