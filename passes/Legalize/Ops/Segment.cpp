//===- Segment.cpp - Reductions over segments -----------------------------===//

#include "Builders/Rows.h"

#include "xlac/Reference/Evaluate.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// What every segment starts with. For min and max it is finite.
static Value buildInitial(Node &node, Combiner combiner, Value data,
                          const Dims &shape) {
  DType type = getDType(data);
  if (combiner == Combiner::Sum || combiner == Combiner::Product)
    return node.splat(type, shape, combiner == Combiner::Sum ? 0 : 1);
  if (combiner == Combiner::Max)
    return buildLeastFinite(node, data, shape);
  if (isFloat(type))
    return node.splat(type, shape, getLargestFinite(data));
  return node.integerSplat(
      type, shape, isSigned(type) ? llvm::maxIntN(8 * getByteWidth(type)) : -1);
}

/// Rows with a negative id are dropped.
static Outputs buildUnsortedSegment(Node &node, Combiner combiner) {
  Value data = node.getInput("data");
  Expr ids(node, node.getInput("segment_ids"));
  Dims row = XLAC_TRY(checkRowsOfData(node, "segment_ids"));
  Dims shape = Dims(node.getSize("num_segments")).join(row);
  XLAC_TRY(node.checkShape(shape));
  if (getNumElements(data) == 0)
    return buildInitial(node, combiner, data, shape);

  Size segments = node.getSize("num_segments");
  if (ids.getDType() == DType::I16 || !llvm::isInt<32>(segments.getBound()))
    ids = ids.to(DType::I64);
  node.checkAtRunTime(
      ids < ids.splatSize(segments),
      "a segment id is not less than " +
          (segments.isFixed() ? segments.format() : "num_segments"));
  return scatterRows(node, combiner, buildInitial(node, combiner, data, shape),
                     1, ids, data);
}

namespace {
/// What the combined rows of a segment are divided by.
enum class Divisor : uint8_t { One, Count, RootOfCount };
} // namespace

static Expr divide(Expr x, Expr members, Divisor divisor) {
  if (divisor == Divisor::One)
    return x;
  members = max(members, 1).to(x.getDType());
  return x / (divisor == Divisor::Count ? members : sqrt(members));
}

/// The last id decides the number of segments, unless `num_segments` does. An
/// empty segment is zero, or one for a product.
static Outputs buildSortedSegment(Node &node, Combiner combiner,
                                  Divisor divisor) {
  Value data = node.getInput("data");
  Expr ids = Expr(node, node.getInput("segment_ids")).to(DType::I64);
  if (node.has("indices")) {
    Expr indices(node, node.getInput("indices"));
    checkIndices(indices, node.getDim(data, 0));
    data = gatherChecked(node, data, indices, 0, 0);
  }
  Dims shape = node.getDims(data);
  if (!node.requireEqual(shape.front(), node.getCount(ids)))
    return node.refuse("needs a segment id for each of {0} rows, but has {1}",
                       shape.front(), node.getCount(ids));
  shape.front() = node.has("num_segments") ? node.getSize("num_segments")
                                           : XLAC_TRY(countRows(ids));
  XLAC_TRY(node.checkShape(shape));
  shape = node.resolve(shape);
  checkIndices(ids, shape.front());
  checkOrder(ids, Predicate::Le, "the segment ids are not sorted");

  DType type = getDType(data);
  data = node.widen(data);
  Value initial = node.broadcastTo(
      node.constant(getIdentityElement(combiner, getDType(data))), shape);
  Expr result(node, scatterRows(node, combiner, initial, 1, ids, data));
  Expr size(node, node.broadcast(countPerRow(ids, shape.front()), shape, {0}));
  if (combiner == Combiner::Min || combiner == Combiner::Max)
    result = select(size > 0, result, result.splat(0));
  return divide(result, size, divisor).to(type);
}

/// Adds the gradient of each segment to the rows that went into it. A sparse
/// result has only those rows, in ascending order, and then their indices.
static Outputs buildSparseSegmentGrad(Node &node, Divisor divisor,
                                      bool isSparse) {
  Expr gradient(node, node.getInput("grad"));
  Expr indices(node, node.getInput("indices"));
  Expr ids = Expr(node, node.getInput("segment_ids")).to(DType::I64);
  XLAC_TRY(node.checkSameShape({indices, ids}));
  Size rows = node.getSize(isSparse ? "dense_output_dim0" : "output_dim0");
  if (!isSparse)
    XLAC_TRY(node.checkShape(rows));
  Dims shape = gradient.getDims();
  checkIndices(ids, shape.front());
  checkIndices(indices, node.resolve(rows));

  Expr members(node,
               node.broadcast(countPerRow(ids, shape.front()), shape, {0}));
  Expr shares = take(divide(gradient.widen(), members, divisor), ids);
  auto sumInto = [&](Size count, Value targets) {
    Value zeros = node.splat(shares.getDType(), shape.with(0, count), 0);
    return node.convert(
        scatterRows(node, Combiner::Sum, zeros, 1, targets, shares),
        gradient.getDType());
  };
  if (!isSparse)
    return sumInto(rows, indices);

  Expr order(node, node.sort(-indices, node.getCount(indices)));
  indices = take(indices, order);
  shares = take(shares, order);
  Expr isFirst = findChanges(indices);
  Expr used = take(indices, XLAC_TRY(findPositions(isFirst)));
  return Values{sumInto(node.getCount(used), numberFlags(isFirst)), used};
}

static void registerSortedSegmentOps(OpRegistry &ops) {
  auto sorted = [](Combiner combiner, Divisor divisor = Divisor::One) {
    return
        [=](Node &node) { return buildSortedSegment(node, combiner, divisor); };
  };
  auto add = [&](StringRef name, StringRef types, Lowering lower) {
    ops.addSized(name, "data: T[1+], segment_ids: Tindices[1]",
                 "T: {" + types + "}, Tindices: {index}", std::move(lower));
  };
  add("SegmentSum", "number", sorted(Combiner::Sum));
  add("SegmentMean", "number", sorted(Combiner::Sum, Divisor::Count));
  add("SegmentProd", "number", sorted(Combiner::Product));
  add("SegmentMin", "real", sorted(Combiner::Min));
  add("SegmentMax", "real", sorted(Combiner::Max));

  auto addSparse = [&](StringRef name, StringRef types, Divisor divisor) {
    StringRef inputs =
        "data: T[1+], indices: Tidx[1], segment_ids: Tsegmentids[1]";
    StringRef indexAttrs = "Tidx: {index}, Tsegmentids: {index}";
    std::string attrs =
        ("T: {" + types + "}, " + indexAttrs + ", sparse_gradient?: bool")
            .str();
    ops.addSized(name, inputs, attrs, sorted(Combiner::Sum, divisor));
    ops.addSized(name + "WithNumSegments",
                 inputs + ", sizes num_segments: Tnumsegments[0]",
                 attrs + ", Tnumsegments: {index}",
                 sorted(Combiner::Sum, divisor));
    for (bool isSparse : {false, true})
      ops.addSized(name + (isSparse ? "GradV2" : "Grad"),
                   "grad: T[1+], indices: Tidx[1], segment_ids: "
                   "Tsegmentids[1], sizes " +
                       Twine(isSparse ? "dense_" : "") +
                       "output_dim0: {i32}[0]",
                   "T: {float}, " + indexAttrs, [=](Node &node) {
                     return buildSparseSegmentGrad(node, divisor, isSparse);
                   });
  };
  addSparse("SparseSegmentSum", "real", Divisor::One);
  addSparse("SparseSegmentMean", "float", Divisor::Count);
  addSparse("SparseSegmentSqrtN", "float", Divisor::RootOfCount);
}

void legalize::registerSegmentOps(OpRegistry &ops) {
  auto add = [&](StringRef name, StringRef types, Combiner combiner) {
    ops.addSized(
        name,
        "data: T, segment_ids: Tindices, sizes num_segments: Tnumsegments[0]",
        "T: {" + types + "}, Tindices: {i16 index}, Tnumsegments: {index}",
        [combiner](Node &node) {
          return buildUnsortedSegment(node, combiner);
        });
  };
  add("UnsortedSegmentSum", "number", Combiner::Sum);
  add("UnsortedSegmentProd", "number", Combiner::Product);
  add("UnsortedSegmentMin", "real", Combiner::Min);
  add("UnsortedSegmentMax", "real", Combiner::Max);
  registerSortedSegmentOps(ops);
}
