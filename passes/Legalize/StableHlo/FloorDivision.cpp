//===- FloorDivision.cpp - JAX's division of sizes ------------------------===//

#include "FloorDivision.h"

#include "Builders/ScalarFunction.h"
#include "Sizes/SizeEvaluator.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

Value legalize::restoreFloorDivision(Node &node, Value chosen) {
  auto choice = chosen.getDefiningOp<core::SelectOp>();
  if (!node.getLegalizer().getSizes().hasSizes() || getRank(chosen) != 0 ||
      !llvm::is_contained({DType::I32, DType::I64}, getDType(chosen)))
    return chosen;
  auto guarded = choice.getOnFalse().getDefiningOp<core::SelectOp>();
  auto division =
      guarded ? guarded.getOnFalse().getDefiningOp<core::BinaryOp>() : nullptr;
  if (!division || division.getKind() != BinaryKind::Div)
    return chosen;
  Size lhs = node.evaluateSize(division.getLhs()),
       rhs = node.evaluateSize(division.getRhs());
  if (lhs.dependsOnData() || rhs.dependsOnData() || !isAtMost(1, rhs) ||
      !fitsType(lhs.getRange(), getDType(chosen)) ||
      !fitsType(rhs.getRange(), getDType(chosen)))
    return chosen;
  // The signs may have become constants, so they are known by their sizes.
  auto comparesSigns = [&](Value value) {
    auto test = value.getDefiningOp<core::CompareOp>();
    return test && test.getPredicate() == Predicate::Ne &&
           getDType(test.getLhs()) == getDType(chosen) &&
           node.evaluateSize(test.getLhs()) == minimum(maximum(lhs, -1), 1) &&
           node.evaluateSize(test.getRhs()) == 1;
  };
  std::string formula = describeFormula(chosen, [&](Value value) {
    return value == division            ? "q"
           : value == division.getLhs() ? "a"
           : value == division.getRhs() ? "b"
           : comparesSigns(value)       ? "signs"
                                        : "";
  });
  if (formula != "select(and(signs,ne(select(eq(b,0),a,rem(a,b)),0)),"
                 "sub(select(eq(b,0),-1,q),1),select(eq(b,0),-1,q))")
    return chosen;
  return node.materialize(floorDiv(lhs, rhs), getDType(chosen));
}
