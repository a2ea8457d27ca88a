//===- Kernels.cpp - Ops that group others into kernels -------------------===//

#include "Verification.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

LogicalResult FusionOp::verify() {
  if (!llvm::equal(getBody()->getArgumentTypes(), getInputs().getTypes()))
    return emitOpError("needs one argument of the same type for each input");
  if (getInPlace() && getKind() != FusionKind::Scatter)
    return emitOpError("is in place, but is no scatter");
  return success();
}

/// Whether the loops of a fusion of `kind` can compute `op`.
static bool canHold(FusionKind kind, Operation *op) {
  FusionKind needed = getFusionKind(op);
  if (needed == kind || needed == FusionKind::Loop || isa<ConcatOp>(op))
    return true;
  if (needed == FusionKind::Reduction)
    return kind == FusionKind::Multi || kind == FusionKind::Attention;
  return kind == FusionKind::Attention && isa<DotOp>(op);
}

LogicalResult FusionOp::verifyRegions() {
  FusionKind kind = getKind();
  for (Operation &op : *getBody())
    if (!canHold(kind, &op))
      return emitOpError() << "of kind " << stringifyEnum(kind)
                           << " cannot hold '" << op.getName() << "'";
  if (kind == FusionKind::Attention &&
      llvm::range_size(getBody()->getOps<DotOp>()) != 2)
    return emitOpError("of kind attention needs two dots");
  if (kind != FusionKind::Loop && kind != FusionKind::Multi && !getHero(*this))
    return emitOpError() << "of kind " << stringifyEnum(kind)
                         << " holds no op of that kind";
  return success();
}

Operation *core::getHero(FusionOp fusion) {
  FusionKind kind = fusion.getKind() == FusionKind::Attention
                        ? FusionKind::Contraction
                        : fusion.getKind();
  for (HeroOpInterface hero : fusion.getBody()->getOps<HeroOpInterface>())
    if (hero.getFusionKind() == kind)
      return hero;
  return nullptr;
}

OperandRange FusionOp::getRoots() {
  return getBody()->getTerminator()->getOperands();
}

LogicalResult ParallelOp::verify() {
  SmallVector<Value> inputs, results;
  for (Operation &op : getBody()->without_terminator()) {
    auto group = dyn_cast<FusionOp>(op);
    if (!group || (group.getKind() != FusionKind::Loop &&
                   group.getKind() != FusionKind::Reduction))
      return emitOpError("may hold only loop and reduction fusions");
    llvm::append_range(inputs, group.getInputs());
    llvm::append_range(results, group.getResults());
  }
  if (!llvm::equal(getBody()->getArgumentTypes(), getInputs().getTypes()) ||
      !llvm::equal(getBody()->getArguments(), inputs) ||
      !llvm::equal(getBody()->back().getOperands(), results))
    return emitOpError("needs the inputs and results of its groups, in order");
  return success();
}
