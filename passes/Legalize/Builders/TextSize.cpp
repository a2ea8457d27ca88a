//===- TextSize.cpp - How much memory text can take -----------------------===//

#include "TextSize.h"

#include "xlac/Dialect/Core/Text.h"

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

namespace {
class Measurer {
public:
  explicit Measurer(Node &node) : node(node) {}

  TextSize measure(Value tensor);

private:
  TextSize measure(StringsOp op);
  TextSize measure(TextOp op);
  TextSize measureSources(Operation *op);

  Node &node;
  /// Keeps each query short, and its recursion shallow.
  int64_t visitsLeft = 256;
};
} // namespace

TextSize Measurer::measure(StringsOp op) {
  TextSize size;
  for (int64_t length : node.tryEvaluateInts(op.getLengths()).value_or(Shape()))
    size = size + TextSize::each(1, length);
  return size;
}

TextSize Measurer::measure(TextOp op) {
  uint64_t count = getNumElements(op.getResult()), capacity = op.getCapacity();
  if (!isString(getDType(op.getInputs().front())))
    return {capacity / std::max<uint64_t>(count, 1), capacity};
  if (!makesText(op))
    return measure(op.getInputs().front());
  TextSize sources = measureSources(op);
  // An n-gram of one token is that token.
  if (op.getFunction() == "ngrams")
    capacity = SaturatingAdd(capacity, sources.total);
  return {sources.isAssumed
              ? std::min<uint64_t>(capacity, node.findBound().value_or(0))
              : capacity,
          capacity, sources.isAssumed};
}

TextSize Measurer::measureSources(Operation *op) {
  TextSize size;
  for (Value operand : op->getOperands())
    if (isString(getDType(operand)))
      size = size + measure(operand);
  return size;
}

TextSize Measurer::measure(Value tensor) {
  uint64_t count = getNumElements(tensor);
  Operation *op = tensor.getDefiningOp();
  if (count == 0 || isa_and_present<ConstantOp>(op))
    return {};
  if (!isa_and_present<TensorOpInterface>(op) || --visitsLeft < 0) {
    TextSize size = TextSize::each(count, node.findBound().value_or(0));
    size.isAssumed = true;
    return size;
  }
  if (auto strings = dyn_cast<StringsOp>(op))
    return measure(strings);
  if (auto text = dyn_cast<TextOp>(op))
    return measure(text);
  TextSize size = measureSources(op);
  uint64_t repeated = SaturatingMultiply(count, size.longest);
  bool fills = isa<MaskOp, PadOp>(op) &&
               !op->getOperands().back().getDefiningOp<ConstantOp>();
  if (fills || isa<BroadcastOp, GatherOp>(op))
    size.total = repeated;
  return size;
}

TextSize TextSize::of(Node &node, Value tensor) {
  return Measurer(node).measure(tensor);
}

LogicalResult legalize::repeatText(Node &node, WhileOp loop,
                                   std::optional<int64_t> iterations) {
  if (!carriesStrings(loop))
    return success();
  SmallVector<TextOp> writers;
  loop.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto text = dyn_cast<TextOp>(op); text && makesText(text))
      writers.push_back(text);
    auto inner = dyn_cast<WhileOp>(op);
    return inner && !carriesStrings(inner) ? WalkResult::skip()
                                           : WalkResult::advance();
  });
  if (!iterations || *iterations >= std::numeric_limits<int32_t>::max())
    iterations = node.findBound();
  for (TextOp op : writers) {
    if (!iterations)
      return node.refuseUnbounded("the number of iterations that make text");
    op.setRepeats(std::clamp<uint64_t>(
        SaturatingMultiply<uint64_t>(op.getRepeats(), *iterations), 1,
        maxElements));
  }
  return success();
}
