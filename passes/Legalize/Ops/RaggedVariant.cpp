//===- RaggedVariant.cpp - Ragged tensors in variants ---------------------===//
//
// tf.map_fn turns a ragged tensor into a vector of variants, and gives its loop
// one of them at a time. That vector stays the whole tensor here, from which
// each iteration takes a row. The rows that the loop makes go into a Stack.
//
//===----------------------------------------------------------------------===//

#include "RaggedVariant.h"

#include "Builders/Rows.h"
#include "State/Lists.h"
#include "State/Variants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs lowerToVariant(Node &node) {
  ArrayRef<Value> nested = node.getInputs("rt_nested_splits");
  if (node.getInt("RAGGED_RANK") != std::ssize(nested))
    return node.refuse("has RAGGED_RANK = {0}, but {1} such input(s)",
                       node.getInt("RAGGED_RANK"), nested.size());
  Ragged ragged = {Values(nested.size()), node.getInput("rt_dense_values"),
                   node.getBool("batched_input")};
  if (getRank(ragged.values) == 0 && (ragged.isBatch || !nested.empty()))
    return node.refuse("needs values with rows, but has {0}", ragged.values);
  for (Size count = 0; size_t level : llvm::reverse(llvm::seq(nested.size()))) {
    if (level + 1 == nested.size())
      count = node.getDim(ragged.values, 0);
    Expr splits = Expr(node, nested[level]).to(DType::I64);
    XLAC_TRY(checkSplits(splits, count));
    ragged.partitions[level] = ragged.isBatch ? splits : getLengths(splits);
    count = node.getCount(splits) - 1;
  }
  return node.getState().wrap(ragged);
}

static Size countVariants(Node &node, const Ragged &batch) {
  return batch.partitions.empty() ? node.getDim(batch.values, 0)
                                  : node.getCount(batch.partitions.front()) - 1;
}

Outputs legalize::lowerRaggedShape(Node &node) {
  Ragged ragged = XLAC_TRY(
      getAs<Ragged>(node, node.getInput(0), "a tensor, or a ragged one"));
  return node.integers(node.getType("out_type"),
                       ragged.isBatch ? Dims(countVariants(node, ragged))
                                      : Dims());
}

Outputs legalize::lowerRaggedRow(Node &node) {
  const auto *found = node.getState().getIf<Ragged>(node.getInput("list"));
  if (!found || !found->isBatch)
    return node.refuse("needs the rows of a ragged tensor, but has {0}",
                       node.getState().describe(node.getInput("list")));
  Ragged batch = *found, row;
  Size rows = countVariants(node, batch);
  Expr start = Expr(node, node.getInput("index")).to(DType::I64);
  node.checkAtRunTime(isInRange(start, rows), "an index is outside the list");
  if (batch.partitions.empty()) {
    row.values = take({node, batch.values}, start);
    return node.getState().wrap(row);
  }

  // The row covers a range at each level, and so one at the next.
  Expr end = start + 1;
  Size count = 1;
  auto slice = [&](Expr x) {
    return take(x, getPositions(node, count, 0) +
                       Expr(node, node.broadcastTo(start, count)));
  };
  for (auto [level, partition] : llvm::enumerate(batch.partitions)) {
    Expr splits(node, partition);
    if (level > 0)
      row.partitions.push_back(slice(getLengths(splits)));
    start = take(splits, start);
    end = take(splits, end);
    Size most = level + 1 < batch.partitions.size()
                    ? node.getCount(batch.partitions[level + 1]) - 1
                    : node.getDim(batch.values, 0);
    // A list of the loop's results has room for the longest in each row.
    count = XLAC_TRY(checkLooseSize(
        node, node.evaluateSize(end - start).assume({0, most.getBound()}),
        rows * node.getDims(batch.values).dropFront().getCount()));
  }
  row.values = slice({node, batch.values});
  return node.getState().wrap(row);
}

/// The tensor whose rows are the items of `stack`.
static FailureOr<Ragged> joinItems(Node &node, const Stack &stack) {
  State &state = node.getState();
  if (!stack.model) {
    if (!node.requireEqual(stack.reserved, 0))
      return node.refuse("reads a list in which nothing has been set");
    int64_t rank = XLAC_TRY(getPartCount(node, "output_ragged_rank", 0));
    return Ragged{Values(rank, node.splat(DType::I64, 0, 0)),
                  node.splat(node.getType("Tvalues"), 0, 0)};
  }
  if (XLAC_TRY(getAs<Ragged>(node, stack.model, "ragged tensors")).isBatch)
    return node.refuse("cannot join variants of rank 2");
  Ragged joined;
  for (Value column : ArrayRef(stack.columns).drop_back()) {
    const List &list = *state.getIf<List>(column);
    // Dense items become the rows of a dense tensor only if they are scalars.
    if (list.shape.dims.empty() && node.getInt("output_ragged_rank") == 0)
      return Ragged{{}, XLAC_TRY(stackItems(node, list))};
    Values all = XLAC_TRY(concatItems(node, list));
    if (joined.partitions.empty())
      joined.partitions.push_back(all[1]);
    joined.partitions.push_back(all[0]);
  }
  joined.values = joined.partitions.pop_back_val();
  return joined;
}

static Outputs lowerFromVariant(Node &node) {
  Value input = node.getInput(0);
  const auto *stack = node.getState().getIf<Stack>(input);
  Ragged ragged =
      XLAC_TRY(stack ? joinItems(node, *stack)
                     : getAs<Ragged>(node, input, "a ragged tensor"));
  XLAC_TRY(
      node.checkStatedType("Tvalues", node.getAttr("Tvalues"), ragged.values));
  int64_t stated = node.getInt("output_ragged_rank");
  if (stated != std::ssize(ragged.partitions))
    return node.refuse("has output_ragged_rank = {0}, but a tensor with {1} "
                       "ragged dimension(s)",
                       stated, ragged.partitions.size());
  Values outputs;
  for (Value partition : ragged.partitions) {
    Expr rows(node, partition);
    outputs.push_back(
        (ragged.isBatch ? rows : getSplits(rows)).to(node.getType("Tsplits")));
  }
  outputs.push_back(ragged.values);
  return outputs;
}

void legalize::registerRaggedVariantOps(OpRegistry &ops) {
  ops.addSized("RaggedTensorToVariant",
               "rt_nested_splits: Tsplits[1]..., rt_dense_values: Tvalues",
               "Tvalues: {any string}, Tsplits: {index}, RAGGED_RANK: int, "
               "batched_input: bool",
               lowerToVariant);
  ops.addSized("RaggedTensorFromVariant", "any encoded_ragged: {any}",
               "Tvalues: {any string}, Tsplits: {index} = i64, "
               "input_ragged_rank: int, output_ragged_rank: int",
               lowerFromVariant);
}
