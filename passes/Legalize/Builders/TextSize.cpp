//===- TextSize.cpp - How much memory text can take -----------------------===//

#include "TextSize.h"

#include "State/State.h"

#include "xlac/Dialect/Core/Text.h"
#include "xlac/Support/Constants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::legalize;
using llvm::SaturatingAdd;
using llvm::SaturatingMultiply;
using llvm::SaturatingMultiplyAdd;

TextSize TextSize::each(uint64_t count, uint64_t longest) {
  return {longest, SaturatingMultiply(count, longest)};
}

TextSize TextSize::grow(uint64_t factor, uint64_t count, uint64_t added) const {
  return {
      SaturatingMultiplyAdd(longest, factor, added),
      SaturatingMultiplyAdd(total, factor, SaturatingMultiply(count, added)),
      isAssumed};
}

TextSize TextSize::operator+(const TextSize &other) const {
  return {std::max(longest, other.longest), SaturatingAdd(total, other.total),
          isAssumed || other.isAssumed};
}

/// The tensors whose strings, or parts of them, make up `tensor`. Nothing if
/// they are not known.
static std::optional<SmallVector<Value>> findSources(Value tensor) {
  SmallVector<Value> sources;
  if (auto branch = tensor.getDefiningOp<IfOp>()) {
    for (Region &region : branch->getRegions())
      sources.push_back(region.front().getTerminator()->getOperand(
          cast<OpResult>(tensor).getResultNumber()));
    return sources;
  }
  auto op = tensor.getDefiningOp<TensorOpInterface>();
  if (!op)
    return std::nullopt;
  if (isa<TextOp>(op))
    return SmallVector{op->getOperand(0)};
  return llvm::filter_to_vector(
      llvm::to_vector(op->getOperands()),
      [](Value operand) { return isString(getDType(operand)); });
}

static TextSize measureConstants(StringsOp op) {
  Tensor lengths =
      toTensor(op.getLengths().getDefiningOp<ConstantOp>().getValue());
  TextSize size;
  for (int32_t length : lengths.getElements<int32_t>())
    size = size + TextSize::each(1, length);
  return size;
}

/// The size of the result of `op`, which moves the strings of `sources`.
static TextSize measureMoved(Operation *op, TextSize sources) {
  uint64_t count = getNumElements(op->getResult(0));
  bool fills = isa<MaskOp, PadOp>(op) &&
               !op->getOperands().back().getDefiningOp<ConstantOp>();
  if (!fills && !isa<BroadcastOp, GatherOp>(op))
    return sources;
  // A gather could repeat the longest token, but that is as long as its whole
  // text. Where a check follows anyway, the average length serves.
  uint64_t longest = sources.longest;
  if (sources.isAssumed && !fills)
    longest = llvm::divideCeil(
        sources.total, std::max<int64_t>(getNumElements(op->getOperand(0)), 1));
  sources.total = SaturatingMultiply(count, longest);
  return sources;
}

TextSize TextSize::of(Node &node, Value root) {
  DenseMap<Value, TextSize> known;
  SmallVector<Value> stack = {root};
  auto finish = [&](TextSize size) { known[stack.pop_back_val()] = size; };
  const auto &made = node.getState().madeText;
  while (!stack.empty()) {
    Value tensor = stack.back();
    uint64_t count = getNumElements(tensor);
    std::optional<SmallVector<Value>> sources = findSources(tensor);
    auto isNew = [&](Value value) { return !known.contains(value); };
    if (!isNew(tensor) || count == 0) {
      finish(known.lookup(tensor));
    } else if (made.contains(tensor)) {
      finish(made.at(tensor));
    } else if (auto strings = tensor.getDefiningOp<StringsOp>()) {
      finish(measureConstants(strings));
    } else if (!sources) {
      TextSize size = each(count, node.findBound().value_or(0));
      size.isAssumed = true;
      finish(size);
    } else if (llvm::any_of(*sources, isNew)) {
      llvm::append_range(stack, *sources);
    } else {
      TextSize size;
      for (Value source : *sources)
        size = size + known.at(source);
      finish(measureMoved(tensor.getDefiningOp(), size));
    }
  }
  return known.at(root);
}

SmallVector<TextOp> legalize::findLastingWriters(WhileOp loop) {
  SmallVector<TextOp> writers;
  loop.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto text = dyn_cast<TextOp>(op); text && makesText(text))
      writers.push_back(text);
    auto around = dyn_cast<WhileOp>(op);
    return around && !carriesStrings(around) ? WalkResult::skip()
                                             : WalkResult::advance();
  });
  return writers;
}
