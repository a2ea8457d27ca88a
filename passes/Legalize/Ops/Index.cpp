//===- Index.cpp - Ops that take indices at run time ----------------------===//

#include "Builders/Indexing.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs buildGather(Node &node, int64_t axis, int64_t batchDims) {
  Value params = node.getInput("params");
  Expr indices(node, node.getInput("indices"));
  if (batchDims < 0 || batchDims > std::min(axis, getRank(indices)) ||
      !node.requireEqual(node.getDims(params).takeFront(batchDims),
                         indices.getDims().takeFront(batchDims)))
    return node.refuse(
        "needs {0} and {1} to share {2} batch dimension(s) before axis {3}",
        params, indices, batchDims, axis);
  Dims shape = node.getDims(params);
  Dims result = shape.takeFront(axis)
                    .join(indices.getDims().dropFront(batchDims))
                    .join(shape.dropFront(axis + 1));
  XLAC_TRY(node.checkShape(result));
  // TensorFlow looks at no index if the slices that they choose are empty.
  Size passes = minimum(shape.drop(axis).getCount(), 1);
  if (passes == 1)
    checkIndices(indices, shape[axis]);
  else if (passes != 0)
    checkIndices(
        {node, node.broadcastTo(indices, Dims(passes).join(indices.getDims()))},
        shape[axis]);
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
  int64_t depth = XLAC_TRY(node.checkFixed(node.getDims(indices).back(),
                                           "the last size of its indices"));
  if (depth > getRank(params))
    return node.refuse("indexes {0} dimension(s) of {1}", depth, params);
  Dims limits = node.getDims(params).takeFront(depth);
  Expr row = flattenIndices({node, indices}, limits);
  Dims rows =
      Dims(limits.getCount()).join(node.getDims(params).dropFront(depth));
  Value result = gatherChecked(node, node.reshape(params, rows), row, 0, 0);
  if (!ignoresBadIndices(node))
    return result;
  return node.select(
      node.broadcast(row >= 0, node.getDims(result), getSequence(getRank(row))),
      result, node.splatLike(result, 0));
}

static Outputs lowerOneHot(Node &node) {
  Value indices = node.getInput(0);
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("axis"), getRank(indices) + 1));
  Dims shape = node.getDims(indices);
  shape.insert(shape.begin() + axis, node.getSize("depth"));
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
  Dims dims = node.getSizes("dims");
  XLAC_TRY(node.checkShape(dims));
  // TensorFlow lets negative indices pass, and gives negative coordinates.
  Expr wide = indices.to(DType::I64);
  Expr limit = wide.splatSize(dims.getCount());
  node.checkAtRunTime((wide < limit) & (limit > 0),
                      "an index is not less than " + dims.getCount().format());
  Dims shape = Dims(std::ssize(dims)).join(indices.getDims()), strides;
  for (size_t axis = 0; axis < dims.size(); ++axis)
    strides.push_back(dims.dropFront(axis + 1).getCount());
  auto spread = [&](const Dims &perDimension) {
    return Expr(node, node.broadcast(node.integers(DType::I64, perDimension),
                                     shape, {0}));
  };
  Expr steps = broadcastAlong(node, wide, shape, {0}) / spread(strides);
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
  int64_t count =
      XLAC_TRY(node.checkFixed(node.getDim(x, 0), "the number of entries"));
  if (count + 2 == std::ssize(from))
    for (std::string *format : {&from, &to})
      llvm::erase_if(
          *format, [](char letter) { return letter == 'N' || letter == 'C'; });
  if (count != std::ssize(from))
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
  StringRef types = "Tparams: {any string}, Tindices: {i16 index}";
  // TensorFlow checks the indices whatever validate_indices says.
  ops.addSized("Gather", "params: Tparams[1+], indices: Tindices",
               types + ", validate_indices?: bool",
               [](Node &node) { return buildGather(node, 0, 0); });
  ops.addSized("GatherV2",
               "params: Tparams[1+], indices: Tindices, const axis: Taxis[0]",
               types + ", Taxis: {index}, batch_dims: int = 0", lowerGatherV2);
  ops.addSized("GatherNd", "params: Tparams[1+], indices: Tindices[1+]",
               types + ", " + badIndicesPolicyAttr, lowerGatherNd);
  ops.addSized(
      "OneHot",
      "indices: TI, sizes depth: {i32}[0], on_value: T[0], off_value: T[0]",
      "T: {any string}, TI: {i8 u8 index}, axis: int = -1", lowerOneHot);
  ops.addSized("UnravelIndex", "indices: Tidx[0-1], sizes dims: Tidx[1]",
               "Tidx: {index}", lowerUnravelIndex);
  StringRef formats =
      "T: {index}, src_format: string = NHWC, dst_format: string = NCHW";
  ops.addSized("DataFormatVecPermute", "x: T[1-2]", formats,
               lowerDataFormatVecPermute);
  ops.addSized("DataFormatDimMap", "x: T", formats, lowerDataFormatDimMap);
}
