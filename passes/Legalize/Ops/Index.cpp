//===- Index.cpp - Ops that take indices at run time ----------------------===//

#include "Builders/Indexing.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs buildGather(Node &node, int64_t axis, int64_t batchDims) {
  Value params = node.getInput("params");
  Expr indices(node, node.getInput("indices"));
  ArrayRef<int64_t> shape = getShape(params);
  if (batchDims < 0 || batchDims > std::min(axis, getRank(indices)) ||
      shape.take_front(batchDims) != getShape(indices).take_front(batchDims))
    return node.refuse(
        "needs {0} and {1} to share {2} batch dimension(s) before axis {3}",
        params, indices, batchDims, axis);
  Shape result =
      core::inferGatherShape(shape, getShape(indices), axis, batchDims);
  XLAC_TRY(node.checkShape(result));
  if (getNumElements(result) > 0)
    checkIndices(indices, shape[axis]);
  return gatherChecked(node, params, indices, axis, batchDims);
}

static Outputs lowerGatherV2(Node &node) {
  int64_t axis = XLAC_TRY(
      node.resolveAxis(node.getInt("axis"), getRank(node.getInput("params"))));
  int64_t batchDims = node.getInt("batch_dims");
  return buildGather(node, axis,
                     batchDims < 0
                         ? batchDims + getRank(node.getInput("indices"))
                         : batchDims);
}

static Outputs lowerGatherNd(Node &node) {
  Value params = node.getInput(0), indices = node.getInput(1);
  int64_t depth = getShape(indices).back();
  if (depth > getRank(params))
    return node.refuse("indexes {0} dimension(s) of {1}", depth, params);
  ArrayRef<int64_t> limits = getShape(params).take_front(depth);
  Expr row = flattenIndices({node, indices}, limits);
  Shape rows = {getNumElements(limits)};
  llvm::append_range(rows, getShape(params).drop_front(depth));
  Value result = gatherChecked(node, node.reshape(params, rows), row, 0, 0);
  if (!ignoresBadIndices(node))
    return result;
  return node.select(
      node.broadcast(row >= 0, getShape(result), getSequence(getRank(row))),
      result, node.splatLike(result, 0));
}

static Outputs lowerOneHot(Node &node) {
  Value indices = node.getInput(0);
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("axis"), getRank(indices) + 1));
  Shape shape(getShape(indices));
  shape.insert(shape.begin() + axis, node.getInt("depth"));
  XLAC_TRY(node.checkShape(shape));
  Expr position(node, node.iota(DType::I64, shape, axis));
  Expr isHot =
      position ==
      broadcastAlong(node, node.convert(indices, DType::I64), shape, axis);
  return node.select(isHot, node.broadcastTo(node.getInput("on_value"), shape),
                     node.broadcastTo(node.getInput("off_value"), shape));
}

static Outputs lowerUnravelIndex(Node &node) {
  Expr indices(node, node.getInput(0));
  Shape dims = node.getInts("dims"), shape = {std::ssize(dims)};
  XLAC_TRY(node.checkShape(dims));
  // TensorFlow lets negative indices pass, and gives negative coordinates.
  Expr wide = indices.to(DType::I64);
  int64_t limit = getNumElements(dims);
  node.checkAtRunTime((wide < limit) & (wide.splat(limit) > 0),
                      "an index is not less than " + Twine(limit));
  llvm::append_range(shape, getShape(indices));
  auto spread = [&](ArrayRef<int64_t> perDimension) {
    return Expr(node, node.broadcast(node.integers(DType::I64, perDimension),
                                     shape, {0}));
  };
  Expr steps =
      broadcastAlong(node, wide, shape, {0}) / spread(computeStrides(dims));
  return (steps % spread(dims)).to(indices.getDType());
}

/// For each letter of the format `to`, its position in the format `from`.
static FailureOr<Shape> matchFormats(Node &node, StringRef from, StringRef to) {
  Shape positions;
  for (char letter : to)
    positions.push_back(from.find(letter));
  if (from.size() != to.size() || !isPermutationVector(positions))
    return node.refuse(
        "needs formats with the same distinct letters, but has {0} and {1}",
        from, to);
  return positions;
}

/// An input with two entries fewer than the formats has only the spatial ones.
static Outputs lowerDataFormatVecPermute(Node &node) {
  Value x = node.getInput(0);
  std::string from = node.getString("src_format").str(),
              to = node.getString("dst_format").str();
  if (getShape(x).front() + 2 == std::ssize(from))
    for (std::string *format : {&from, &to})
      llvm::erase_if(
          *format, [](char letter) { return letter == 'N' || letter == 'C'; });
  if (getShape(x).front() != std::ssize(from))
    return node.refuse("needs an entry for each letter of {0}, but has {1}",
                       from, x);
  return node.gather(
      x, node.integers(DType::I32, XLAC_TRY(matchFormats(node, from, to))), 0);
}

static Outputs lowerDataFormatDimMap(Node &node) {
  Expr x(node, node.getInput(0));
  Shape table = XLAC_TRY(matchFormats(node, node.getString("dst_format"),
                                      node.getString("src_format")));
  if (table.empty())
    return node.refuse("needs formats that are not empty");
  // No dimension is an error in TensorFlow: large ones wrap around, and most
  // that are too negative count as the last.
  x = (x + table.size()) % table.size();
  x = select(x < 0, x.splat(table.size() - 1), x);
  return gatherChecked(node, node.integers(x.getDType(), table), x, 0, 0);
}

void legalize::registerIndexOps(OpRegistry &ops) {
  StringRef types = "Tparams: {any}, Tindices: {i16 index}";
  // TensorFlow checks the indices whatever validate_indices says.
  ops.add("Gather", "params: Tparams[1+], indices: Tindices",
          types + ", validate_indices?: bool",
          [](Node &node) { return buildGather(node, 0, 0); });
  ops.add("GatherV2",
          "params: Tparams[1+], indices: Tindices, const axis: Taxis[0]",
          types + ", Taxis: {index}, batch_dims: int = 0", lowerGatherV2);
  ops.add("GatherNd", "params: Tparams[1+], indices: Tindices[1+]",
          types + ", " + badIndicesPolicyAttr, lowerGatherNd);
  ops.add("OneHot",
          "indices: TI, const depth: {i32}[0], on_value: T[0], off_value: T[0]",
          "T: {any}, TI: {i8 u8 index}, axis: int = -1", lowerOneHot);
  ops.add("UnravelIndex", "indices: Tidx[0-1], const dims: Tidx[1]",
          "Tidx: {index}", lowerUnravelIndex);
  StringRef formats =
      "T: {index}, src_format: string = NHWC, dst_format: string = NCHW";
  ops.add("DataFormatVecPermute", "x: T[1-2]", formats,
          lowerDataFormatVecPermute);
  ops.add("DataFormatDimMap", "x: T", formats, lowerDataFormatDimMap);
}
