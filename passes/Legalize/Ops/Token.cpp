//===- Token.cpp - Splitting and joining strings --------------------------===//

#include "Builders/Tokens.h"
#include "State/State.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Splitting
//===----------------------------------------------------------------------===//

/// The indices, the values and the shape of a sparse matrix.
static Values toSparse(const Tokens &tokens) {
  Node &node = tokens.values.getNode();
  Dims count = tokens.values.getDims();
  Expr rows = tokens.getRows();
  Expr columns = getPositions(node, count, 0) - lookUp(tokens.splits, rows);
  // The range of the columns may become that of a later size.
  columns = min(max(columns, 0), columns.splatSize(tokens.most - 1));
  Value indices = node.concat(
      {node.reshape(rows, count.join(1)), node.reshape(columns, count.join(1))},
      1);
  Size width = findLongest(tokens.counts, tokens.most);
  return {indices, tokens.values,
          node.integers(DType::I64, {node.getCount(tokens.counts), width})};
}

static Outputs lowerSplit(Node &node) {
  return toSparse(XLAC_TRY(
      splitTexts({node, node.getInput(0)}, node.getInput(1),
                 node.getBool("skip_empty") ? XLAC_SPLIT_AT_RUNS_OF_BYTES
                                            : XLAC_SPLIT_AT_BYTES)));
}

static Outputs lowerSplitV2(Node &node) {
  return toSparse(XLAC_TRY(splitTexts(
      {node, node.getInput(0)}, node.getInput(1), XLAC_SPLIT_AT_STRING,
      std::max<int64_t>(node.getInt("maxsplit"), -1))));
}

//===----------------------------------------------------------------------===//
// Joining
//===----------------------------------------------------------------------===//

static Outputs lowerJoin(Node &node) {
  Values parts(node.getInputs("inputs"));
  Values tensors = llvm::filter_to_vector(
      parts, [](Value part) { return getRank(part) > 0; });
  if (!tensors.empty()) {
    XLAC_TRY(node.checkSameShape(tensors));
    for (Value &part : parts)
      part = node.broadcastTo(part, node.getDims(tensors.front()));
  }
  return XLAC_TRY(joinStrings(node, parts, node.getString("separator")));
}

static Outputs lowerReduceJoin(Node &node) {
  Value input = node.getInput(0);
  int64_t rank = getRank(input);
  Shape given = node.getInts("reduction_indices");
  Shape axes = XLAC_TRY(node.resolveAxes(given, rank));
  // The axis that is named first varies fastest.
  Shape order = core::inferReduceShape(getSequence(rank), axes);
  for (int64_t axis : llvm::reverse(given))
    order.push_back(axis < 0 ? axis + rank : axis);
  Expr joined =
      XLAC_TRY(joinLastAxes({node, node.transpose(input, order)},
                            std::ssize(axes), node.getString("separator")));
  if (!node.getBool("keep_dims"))
    return joined;
  Dims kept = node.getDims(input);
  for (int64_t axis : axes)
    kept[axis] = 1;
  return node.reshape(joined, kept);
}

static Outputs lowerSegmentJoin(Node &node) {
  Value input = node.getInput(0);
  Expr ids(node, node.getInput(1));
  if (!node.requireEqual(node.getDims(input).takeFront(getRank(ids)),
                         ids.getDims()))
    return node.refuse(
        "needs the shape of its segment ids {0} to begin that of "
        "its inputs {1}",
        ids, input);
  Dims rest = node.getDims(input).dropFront(getRank(ids));
  Dims shape = Dims(node.getSize("num_segments")).join(rest);
  XLAC_TRY(node.checkShape(shape));
  ids = flatten(ids).to(DType::I64);
  checkIndices(ids, shape.front());

  // Each column of the input is put in the order of the segments.
  Size rows = node.getCount(ids), columns = rest.getCount();
  Expr order(node, node.sort(-ids, rows));
  Expr sorted = take({node, node.reshape(input, {rows, columns})}, order);
  Expr parts = flatten({node, node.transpose(sorted, {1, 0})});
  Value counts = countPerRow(ids, shape.front());
  Dims grid = {shape.front(), columns};
  Expr ends =
      broadcastAlong(node, node.scan(Combiner::Sum, counts, 0), grid, 1);

  // TensorFlow puts no separator after a text that is still empty.
  Expr row = getPositions(node, sorted.getDims(), 0);
  Expr isEmpty = readText(node, {"length", {sorted}, {0}}) == 0;
  Expr starts(node, scatterRows(node, Combiner::Min, ends, 1, take(ids, order),
                                select(isEmpty, row.splatSize(rows), row)));
  Expr column = getPositions(node, grid, 1);
  return node.reshape(
      XLAC_TRY(joinRuns(parts, starts + column * column.splatSize(rows),
                        ends - starts,
                        makeString(node, node.getString("separator")))),
      shape);
}

static Outputs lowerNGrams(Node &node) {
  constexpr int64_t maxWidth = int64_t{1} << 16;
  Expr tokens(node, node.getInput(0));
  Shape widths = node.getInts("ngram_widths");
  int64_t padding = node.getInt("pad_width");
  bool keepsShort = node.getBool("preserve_short_sequences");
  if (llvm::any_of(widths, [](int64_t n) { return n < 1 || n > maxWidth; }) ||
      padding > maxWidth)
    return node.refuse("needs widths from 1 to {0}, but has {1} and a padding "
                       "of {2}",
                       maxWidth, widths, padding);
  if (keepsShort && padding < 0 && widths.empty())
    return node.refuse("needs a width, or a padding, to keep short sequences");
  Expr splits = Expr(node, node.getInput(1)).to(DType::I64);
  XLAC_TRY(checkCompleteSplits(splits, node.getCount(tokens)));
  Expr lengths = getLengths(splits), counts = lengths.splat(0);

  std::array<StringRef, 3> texts = {node.getString("separator"),
                                    node.getString("left_pad"),
                                    node.getString("right_pad")};
  uint64_t between =
      texts[0].size() + std::max(texts[1].size(), texts[2].size());
  TextSize given = TextSize::of(node, tokens), size = given.grow(0, 0, 0);
  int64_t rows = getNumElements(lengths), most = 0;
  for (int64_t width : widths) {
    int64_t pads = padding < 0 ? width - 1 : std::min(padding, width - 1);
    int64_t added = 2 * pads - width + 1;
    counts = counts + max(lengths + added, 0);
    int64_t count = getNumElements(tokens) + rows * std::max<int64_t>(added, 0);
    most = std::min(most + count, maxElements + 1);
    size = size + given.grow(width, count, width > 1 ? width * between : 0);
  }
  if (keepsShort) {
    counts = max(counts, min(lengths, 1));
    most = std::max(most, getNumElements(tokens));
    // A short row has fewer tokens than any width, if there is one.
    int64_t width = widths.empty() ? getNumElements(tokens) : widths.front();
    TextSize rest =
        given.grow(1, getNumElements(tokens), between)
            .grow(1, rows, 2 * std::max<int64_t>(padding, 0) * between);
    rest.longest =
        std::min(rest.total, TextSize::each(width, rest.longest).total);
    size = size + rest;
  }
  // Without any tokens, not even the padding gives n-grams.
  counts = counts * min(counts.splatSize(node.getCount(tokens)), 1);

  TextCall call = {
      "ngrams",
      {tokens, node.mask(splits, 0, node.materialize(node.getCount(tokens)))},
      {padding, keepsShort}};
  for (StringRef text : texts)
    call.inputs.push_back(makeString(node, text));
  call.options.append(widths.begin(), widths.end());
  Size total = XLAC_TRY(sumCounts(counts, most));
  if (std::optional<int64_t> &perText = node.getState().tokensPerText)
    perText = std::max(*perText, most / std::max<int64_t>(rows, 1));
  return Values{XLAC_TRY(writeText(node, call, size, total)),
                getSplits(counts).to(getDType(node.getInput(1)))};
}

void legalize::registerTokenOps(OpRegistry &ops) {
  ops.addSized("StringSplit", "input: {string}[1], delimiter: {string}[0]",
               "skip_empty: bool = true", lowerSplit);
  ops.addSized("StringSplitV2", "input: {string}[1], sep: {string}[0]",
               "maxsplit: int = -1", lowerSplitV2);
  ops.addSized("StringJoin", "inputs: {string}...",
               "N: count, separator: string =", lowerJoin);
  ops.addSized("ReduceJoin", "inputs: {string}, const reduction_indices: {i32}",
               "keep_dims: bool = false, separator: string =", lowerReduceJoin);
  ops.addSized("UnsortedSegmentJoin",
               "inputs: {string}, segment_ids: Tindices, "
               "sizes num_segments: Tnumsegments[0]",
               "Tindices: {index}, Tnumsegments: {index}, "
               "separator: string =",
               lowerSegmentJoin);
  ops.addSized("StringNGrams", "data: {string}[1], data_splits: Tsplits[1]",
               "Tsplits: {index}, separator: string, ngram_widths: ints, "
               "left_pad: string, right_pad: string, pad_width: int, "
               "preserve_short_sequences: bool",
               lowerNGrams);
}
