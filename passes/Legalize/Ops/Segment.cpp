//===- Segment.cpp - Reductions over segments -----------------------------===//

#include "Builders/Indexing.h"

#include "xlac/Reference/Evaluate.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// What every segment starts with. For min and max it is finite.
static Value buildInitial(Node &node, Combiner combiner, Value data,
                          ArrayRef<int64_t> shape) {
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
  if (getShape(data).take_front(getRank(ids)) != getShape(ids))
    return node.refuse(
        "needs the shape of its segment_ids {0} to begin that of its data {1}",
        ids, data);
  ArrayRef<int64_t> row = getShape(data).drop_front(getRank(ids));
  int64_t segments = node.getInt("num_segments");
  Shape shape = {segments};
  llvm::append_range(shape, row);
  XLAC_TRY(node.checkShape(shape));
  if (getNumElements(data) == 0)
    return buildInitial(node, combiner, data, shape);

  if (ids.getDType() == DType::I16 || !llvm::isInt<32>(segments))
    ids = ids.to(DType::I64);
  node.checkAtRunTime(ids < segments,
                      "a segment id is not less than " + Twine(segments));
  return scatterRows(node, combiner, buildInitial(node, combiner, data, shape),
                     1, ids, data);
}

namespace {
/// What the combined rows of a segment are divided by.
enum class Divisor : uint8_t { One, Count, RootOfCount };
} // namespace

/// The last id decides the number of segments, unless `num_segments` does. An
/// empty segment is zero, or one for a product.
static Outputs buildSortedSegment(Node &node, Combiner combiner,
                                  Divisor divisor) {
  Value data = node.getInput("data");
  Expr ids = Expr(node, node.getInput("segment_ids")).to(DType::I64);
  if (node.has("indices")) {
    Expr indices(node, node.getInput("indices"));
    checkIndices(indices, getShape(data).front());
    data = gatherChecked(node, data, indices, 0, 0);
  }
  Shape shape(getShape(data));
  int64_t count = getNumElements(ids);
  if (shape.front() != count)
    return node.refuse("needs a segment id for each of {0} rows, but has {1}",
                       shape.front(), count);
  if (node.has("num_segments"))
    shape.front() = node.getInt("num_segments");
  else if (std::optional<Shape> known = node.tryEvaluateInts(ids))
    shape.front() = count == 0 ? 0 : std::min(known->back(), maxElements) + 1;
  else
    return refuseDataDependentShape(node, node.getInput("segment_ids"));
  XLAC_TRY(node.checkShape(shape));
  checkIndices(ids, shape.front());
  if (count > 1)
    node.checkAtRunTime(Expr(node, node.sliceAxis(ids, 0, 0, count - 1)) <=
                            Expr(node, node.sliceAxis(ids, 0, 1, count - 1)),
                        "the segment ids are not sorted");

  DType type = getDType(data);
  data = node.widen(data);
  Value initial = node.broadcastTo(
      node.constant(getIdentityElement(combiner, getDType(data))), shape);
  Expr result(node, scatterRows(node, combiner, initial, 1, ids, data));
  Value sizes =
      scatterRows(node, Combiner::Sum, node.splat(DType::I64, shape.front(), 0),
                  1, ids, ids.splat(1));
  Expr size(node, node.broadcast(sizes, shape, {0}));
  if (combiner == Combiner::Min || combiner == Combiner::Max)
    result = select(size > 0, result, result.splat(0));
  if (divisor != Divisor::One) {
    size = max(size, 1).to(result.getDType());
    result = result / (divisor == Divisor::Count ? size : sqrt(size));
  }
  return result.to(type);
}

static void registerSortedSegmentOps(OpRegistry &ops) {
  auto sorted = [](Combiner combiner, Divisor divisor = Divisor::One) {
    return
        [=](Node &node) { return buildSortedSegment(node, combiner, divisor); };
  };
  auto add = [&](StringRef name, StringRef types, Lowering lower) {
    ops.add(name, "data: T[1+], segment_ids: Tindices[1]",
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
    std::string attrs =
        ("T: {" + types +
         "}, Tidx: {index}, Tsegmentids: {index}, sparse_gradient?: bool")
            .str();
    ops.add(name, inputs, attrs, sorted(Combiner::Sum, divisor));
    ops.add(name + "WithNumSegments",
            inputs + ", const num_segments: Tnumsegments[0]",
            attrs + ", Tnumsegments: {index}", sorted(Combiner::Sum, divisor));
  };
  addSparse("SparseSegmentSum", "real", Divisor::One);
  addSparse("SparseSegmentMean", "float", Divisor::Count);
  addSparse("SparseSegmentSqrtN", "float", Divisor::RootOfCount);
}

void legalize::registerSegmentOps(OpRegistry &ops) {
  auto add = [&](StringRef name, StringRef types, Combiner combiner) {
    ops.add(
        name,
        "data: T, segment_ids: Tindices, const num_segments: Tnumsegments[0]",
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
