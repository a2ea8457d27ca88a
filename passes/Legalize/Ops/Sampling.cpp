//===- Sampling.cpp - Random choices and orders ---------------------------===//

#include "Gamma.h"

#include "Builders/BinarySearch.h"
#include "Builders/Philox.h"
#include "Builders/Positions.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// The running sums of each row's weights, in f64 as in TensorFlow. A logit
/// that is not finite has no weight.
static Expr accumulateWeights(Expr logits) {
  Node &node = logits.getNode();
  logits = logits.widen();
  Expr counts = isFinite(logits);
  Value greatest = node.reduce(
      Combiner::Max,
      select(counts, logits, logits.splat(-getLargestFinite(logits))), 1);
  Expr shift = broadcastAlong(node, greatest, logits.getDims(), 1);
  Expr weights = exp(logits.to(DType::F64) - shift.to(DType::F64));
  return {node, node.scan(Combiner::Sum,
                          select(counts, weights, weights.splat(0)), 1)};
}

/// The rows share one stream, as they do when TensorFlow has one thread.
static Outputs buildMultinomial(Node &node, StreamSource source) {
  Expr logits(node, node.getInput("logits"));
  if (!node.requireAtMost(1, node.getDim(logits, 1)))
    return node.refuse("needs at least one class, but has {0}", logits);
  XLAC_TRY(
      node.checkShape({node.getDim(logits, 0), node.getSize("num_samples")}));
  Size rows = node.getDim(logits, 0), count = node.getSize("num_samples");
  Dims shape = {rows, count};
  DType type = node.getType("output_dtype");
  // TensorFlow reserves two words for each sample, in whole blocks for a row.
  Stream stream =
      XLAC_TRY(source(node, rows * ceilDiv(count, 4) * 8 * reservePerNumber));
  if (shape.getCount() == 0)
    return node.splat(type, shape, 0);

  Expr sums = accumulateWeights(logits);
  Value totals = node.sliceAxis(sums, 1, node.getDim(sums, 1) - 1, 1);
  Expr fractions = takeNumbers(
      node, drawUniform(stream, DType::F64, shape.getCount()), shape);
  Expr targets = fractions * Expr(node, node.broadcastTo(totals, shape));
  return countPreceding(sums, targets, /*countsEqual=*/true).to(type);
}

/// Where each element comes from if, for each `i` in turn, the elements at `i`
/// and at `partners[i]`, which is no less, change places.
///
/// Swap `i` settles place `i`. It takes what the last earlier swap with the
/// same partner left there, or else the partner's own element. What swap `k`
/// leaves is what place `k` held by then, and that came from the last swap with
/// the partner `k`, and so on. Following those chains needs no loop over `i`.
static FailureOr<Expr> composeSwaps(Expr partners) {
  Node &node = partners.getNode();
  Size count = node.getCount(partners);
  Expr places(node, node.iota(DType::I32, count, 0));
  auto put = [&](Value rows, Value updates) {
    return Expr(node,
                scatterRows(node, Combiner::Replace, places, 1, rows, updates));
  };
  Expr held =
      put(select(partners != places, partners, places.splat(-1)), places);
  // Each round doubles the distance, and the chains of random swaps are short.
  auto skip = [&](Value, ArrayRef<Value> current) {
    Expr near(node, current.front()), far = take(near, near);
    return Values{far, node.reduce(Combiner::Max, far != near, 0)};
  };
  int64_t rounds = llvm::Log2_64_Ceil(count.getBound());
  held = {node, XLAC_TRY(node.buildLoop(rounds, {held}, skip)).front()};

  Expr order(node, node.sort(partners, count));
  Expr sorted = take(partners, order);
  Expr left = take(held, take(order, max(places - 1, 0)));
  return put(order, select(findChanges(sorted), sorted, left));
}

/// The shuffle of Fisher and Yates, with a word of the stream for each swap.
static Outputs buildShuffle(Node &node, StreamSource source) {
  Expr value(node, node.getInput("value"));
  Dims shape = value.getDims();
  Size count = shape.empty() ? 1 : shape.front();
  if (!llvm::isInt<32>(count.getBound()))
    return node.refuse("cannot shuffle {0} rows, which are too many", count);
  // The last row needs no swap, and nor does a tensor without elements.
  Size swaps = minimum(maximum(count - 1, 0), shape.getCount());
  Stream stream = XLAC_TRY(source(node, countBlocks(DType::U32, swaps)));
  if (swaps == 0)
    return value;

  Expr words = takeNumbers(node, drawBits(stream, DType::U32, count), count);
  Expr places(node, node.iota(DType::U32, count, 0));
  Expr partners = places + words % (places.splatSize(count) - places);
  return take(value, XLAC_TRY(composeSwaps(partners.to(DType::I32))));
}

void legalize::registerSamplingOps(OpRegistry &ops) {
  StringRef seeds = ", seed: int = 0, seed2: int = 0";
  StringRef inputs = "logits: T[2], sizes num_samples: {i32}[0]";
  StringRef types = "T: {float}, output_dtype: {index} = i64";
  ops.addSized("Multinomial", inputs, types + seeds, [](Node &node) {
    return buildMultinomial(node, getStatefulStream);
  });
  ops.addSized("StatelessMultinomial", inputs + ", seed: Tseed[1]",
               types + ", Tseed: {index}", [](Node &node) {
                 return buildMultinomial(node, getSeededStream);
               });

  StringRef anyType = "T: {any string}";
  ops.addSized("RandomShuffle", "value: T", anyType + seeds, [](Node &node) {
    return buildShuffle(node, getStatefulStream);
  });
  ops.addSized(
      "StatelessShuffle",
      "value: T, key: {u64}[1], counter: {u64}[1], const alg: {i32}[0]",
      anyType, [](Node &node) { return buildShuffle(node, getKeyedStream); });
  registerGammaOps(ops);
}
