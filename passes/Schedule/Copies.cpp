//===- Copies.cpp - Kernels that only copy --------------------------------===//

#include "Copies.h"

#include "Structure.h"

#include "xlac/Analysis/Indexing.h"
#include "xlac/Analysis/Limits.h"
#include "xlac/Support/Constants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

static std::optional<Tensor> getSplatElementOf(Value tensor) {
  auto constant = skipReshapes(tensor).getDefiningOp<ConstantOp>();
  return constant ? getSplatElement(constant.getValue()) : std::nullopt;
}

/// Creates a kernel before `user` whose result equals `source`.
static Value createCopy(Value source, Operation *user,
                        const llvm::DenseSet<Value> &stale) {
  OpBuilder builder(user);
  Location loc = source.getLoc();
  std::optional<Tensor> element = getSplatElementOf(source);
  auto fusion =
      FusionOp::create(builder, loc, source.getType(), FusionKind::Loop,
                       element ? ValueRange() : ValueRange(source));
  Block *body = builder.createBlock(&fusion.getRegion());
  Value root;
  if (element)
    root = ConstantOp::create(
        builder, loc, source.getType(),
        toSplatAttribute(builder.getContext(), *element, getShape(source)));
  else
    root = body->addArgument(source.getType(), loc);
  CoreBuilder b(builder, loc);
  for (Limit limit : findStoredLimits(source)) {
    if (stale.contains(skipReshapes(limit.size)))
      continue;
    fusion.getInputsMutable().append(limit.size);
    limit.size = body->addArgument(limit.size.getType(), loc);
    root = addTrim(b, root, limit);
  }
  YieldOp::create(builder, loc, root);
  return fusion.getResult(0);
}

/// A splat that nothing reads would still take up room in the object.
static void eraseIfUnused(Value tensor) {
  while (tensor && tensor.use_empty()) {
    Operation *op = tensor.getDefiningOp();
    if (!isa_and_present<ConstantOp, ReshapeOp, TrimOp>(op))
      return;
    tensor = isa<ConstantOp>(op) ? Value() : op->getOperand(0);
    op->erase();
  }
}

void xlac::replaceWithCopy(OpOperand &use, Operation *before,
                           const llvm::DenseSet<Value> &stale) {
  Value tensor = use.get();
  use.set(createCopy(tensor, before, stale));
  eraseIfUnused(tensor);
}

Value xlac::getCopied(Operation *kernel) {
  auto fusion = dyn_cast<FusionOp>(kernel);
  if (!fusion || fusion.getNumResults() != 1)
    return nullptr;
  Value root = fusion.getRoots().front();
  while (auto trim = root.getDefiningOp<TrimOp>())
    root = trim.getInput();
  auto argument = dyn_cast<BlockArgument>(root);
  return argument ? fusion.getInputs()[argument.getArgNumber()] : nullptr;
}

Value xlac::findUpdated(Operation *kernel) {
  auto fusion = dyn_cast<FusionOp>(kernel);
  if (!fusion || fusion.getKind() != FusionKind::Scatter)
    return getCopied(kernel);
  for (Value input : fusion.getInputs())
    if (mayOverwrite(fusion, input))
      return input;
  return nullptr;
}

SmallVector<Operation *> xlac::getReaders(Value tensor) {
  SmallVector<Operation *> readers;
  SmallVector<Value> aliases = {tensor};
  while (!aliases.empty()) {
    for (OpOperand &use : aliases.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      if (isa<ReshapeOp, TrimOp>(user) && use.getOperandNumber() == 0)
        aliases.push_back(user->getResult(0));
      else if (!isa<AssignOp>(user) || use.getOperandNumber() != 0)
        readers.push_back(user);
    }
  }
  return readers;
}

SmallVector<Operation *> xlac::getReaders(Value tensor, Block &block) {
  SmallVector<Operation *> readers = getReaders(tensor);
  for (Operation *&reader : readers)
    reader = block.findAncestorOpInBlock(*reader);
  return readers;
}
