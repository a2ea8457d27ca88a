//===- Readers.cpp - What reads a constant as weights ---------------------===//

#include "Readers.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::narrow;

/// A table of shorter rows holds single facts, and no embeddings.
static constexpr int64_t leastRowLength = 8;

static Channels getChannelsAlong(Value tensor, int64_t axis) {
  ArrayRef<int64_t> shape = getShape(tensor);
  return {shape[axis], getNumElements(shape.drop_front(axis + 1))};
}

/// The rows that `use` keeps apart, if it is a left operand or a table.
static std::optional<Channels> findRows(OpOperand &use) {
  Value tensor = use.get();
  if (use.getOperandNumber() != 0)
    return std::nullopt;
  std::optional<Channels> rows;
  if (auto gather = dyn_cast<GatherOp>(use.getOwner()))
    rows = getChannelsAlong(tensor, gather.getAxis());
  else if (isa<DotOp>(use.getOwner()))
    rows = getChannelsAlong(tensor, getRank(tensor) - 2);
  return rows && rows->stride >= leastRowLength ? rows : std::nullopt;
}

Readers Readers::of(ConstantOp constant) {
  Readers readers;
  std::optional<Channels> rows;
  SmallVector<Value> values = {constant};
  while (!values.empty()) {
    for (OpOperand &use : values.pop_back_val().getUses()) {
      Operation *op = use.getOwner();
      if (op->hasAttr(CoreDialect::exactAttrName))
        return {};
      if (isa<ReshapeOp>(op) ||
          (isa<ConvertOp>(op) && getByteWidth(getDType(op->getResult(0))) >
                                     getByteWidth(getDType(use.get())))) {
        values.push_back(op->getResult(0));
        continue;
      }
      if (isa<DotOp, ConvOp>(op) && use.getOperandNumber() == 1 &&
          (!readers.channels ||
           readers.channels->count == getShape(use.get()).back())) {
        readers.channels = {getShape(use.get()).back(), 1};
        readers.products.push_back(op);
        continue;
      }
      readers.hasOthers = true;
      if (!rows)
        rows = findRows(use);
    }
  }
  if (!readers.channels)
    readers.channels = rows;
  return readers;
}
