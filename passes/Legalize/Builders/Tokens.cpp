//===- Tokens.cpp - The tokens of texts, in rows --------------------------===//

#include "Tokens.h"

#include "State/State.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

Expr legalize::dropLast(Expr splits) {
  Node &node = splits.getNode();
  return {node, node.sliceAxis(splits, 0, 0, node.getCount(splits) - 1)};
}

Expr legalize::lookUp(Expr vector, Expr indices) {
  Node &node = vector.getNode();
  if (getNumElements(vector) == 0)
    return {node, node.splat(vector.getDType(), indices.getDims(), 0)};
  return {node, node.gather(vector, indices, 0)};
}

FailureOr<Size> legalize::sumCounts(Expr counts, int64_t most) {
  Node &node = counts.getNode();
  Expr sum(node, node.reduce(Combiner::Sum, counts, 0));
  if (std::optional<Shape> known = node.tryEvaluateInts(sum))
    return Size(std::clamp<int64_t>(known->front(), 0, most));
  Size total = node.getLegalizer().getSizes().getSpace().addElement(
      min(max(sum, 0), sum.splatSize(most)), 0, {0, most});
  if (!isWithinLimits(most))
    return node.refuse("may give {0} strings, which are too many", most);
  return total;
}

/// The most tokens that one of `texts` can have.
static FailureOr<int64_t> boundTokens(Expr texts, Expr counts, int64_t splits) {
  Node &node = texts.getNode();
  if (std::optional<Shape> known = node.tryEvaluateInts(counts))
    return known->empty() ? 0 : *llvm::max_element(*known);
  TextSize size = TextSize::of(node, texts);
  int64_t most = splits < 0 ? unbounded : std::min(splits, maxElements) + 1;
  if (!size.isAssumed)
    most = std::min<int64_t>(most,
                             std::min<uint64_t>(size.longest, maxElements) + 1);
  std::optional<int64_t> bound =
      most == unbounded ? node.findBound()
                        : node.getLegalizer().findNodeBound(node.getLoc());
  if (!bound && most == unbounded)
    return node.refuseUnbounded("the number of tokens in a text");
  if (!bound || most <= *bound)
    return most;
  node.checkAtRunTime(counts <= counts.splatSize(*bound),
                      "the tokens of a text are over their bound of " +
                          Twine(*bound) +
                          "; compile the model with a greater --bound");
  std::optional<int64_t> &perText = node.getState().tokensPerText;
  perText = std::max(perText, bound);
  return *bound;
}

FailureOr<Tokens> legalize::splitTexts(Expr texts, Value separator,
                                       xlac_split_rule rule, int64_t splits) {
  Node &node = texts.getNode();
  TextCall call = {"count_tokens", {texts, separator}, {rule, splits}};
  Expr counts = readText(node, call);
  int64_t most = XLAC_TRY(boundTokens(texts, counts, splits));
  counts = min(counts, counts.splatSize(most));
  uint64_t all =
      llvm::SaturatingMultiply<uint64_t>(getNumElements(texts), most);
  if (TextSize size = TextSize::of(node, texts); !size.isAssumed)
    all = std::min(all, size.grow(1, getNumElements(texts), 1).total);
  Size total = XLAC_TRY(sumCounts(counts, std::min<uint64_t>(all, unbounded)));
  call.function = "split";
  return Tokens{readText(node, call, total), counts, most, getSplits(counts)};
}
