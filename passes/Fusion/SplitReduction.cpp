//===- SplitReduction.cpp - Cuts a long reduction into chunks -------------===//

#include "Reductions.h"

#include "xlac/Analysis/Limits.h"

#include <limits>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

LogicalResult xlac::checkChunkOptions(Operation *op,
                                      const ChunkOptions &options) {
  constexpr int64_t least = 16, most = 1 << 24;
  for (int64_t size : {options.chunkElements, options.chunkRows})
    if (size < least || size > most)
      return op->emitError()
             << "chunk-elements and chunk-rows must be from " << least << " to "
             << most << ", but one is " << size;
  return success();
}

int64_t xlac::chooseChunk(const ReductionForm &form,
                          const ChunkOptions &options) {
  // Below this a second kernel costs more than sharing the work gains.
  constexpr int64_t leastInput = 1 << 17;
  int64_t chunk = options.chunkElements;
  int64_t results = form.getKeptSize(), length = form.getReducedSize();
  if (form.getInputSize() < leastInput)
    return 0;

  if (form.isRow()) {
    // Even with results enough for every core, a very long sum loses digits.
    bool splits = length >= 4 * chunk &&
                  (results < options.enoughRows || length > 16 * chunk);
    return splits ? chunk : 0;
  }
  int64_t rows = std::max(options.chunkRows, chunk / form.getMinorSize());
  bool splits =
      length >= 8 * rows && (results < options.enoughColumns || length > chunk);
  return splits ? rows : 0;
}

/// A divisor of `size` near `wish`, with as many factors of two as can be had;
/// or `wish` itself if there is none.
static int64_t findChunkLength(int64_t size, int64_t wish) {
  int64_t best = wish, bestScore = -1;
  for (int64_t length = 2 * wish - 1; length > wish / 2; --length) {
    int64_t score = llvm::countr_zero<uint64_t>(length);
    if (size % length == 0 && length < size && score > bestScore)
      std::tie(best, bestScore) = std::pair(length, score);
  }
  return best;
}

/// The scalar that leaves any element as it is under `combiner`.
static Value getIdentity(CoreBuilder &b, Combiner combiner, DType type) {
  if (combiner == Combiner::Sum || combiner == Combiner::Product)
    return b.splat(type, {}, combiner == Combiner::Product);
  bool greatest = combiner == Combiner::Min || combiner == Combiner::ArgMin;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (isFloat(type))
    return b.splat(type, {}, greatest ? infinity : -infinity);
  if (!isSigned(type))
    return b.integerSplat(type, {}, greatest ? -1 : 0);
  int64_t bits = 8 * getByteWidth(type);
  return b.integerSplat(type, {},
                        greatest ? llvm::maxIntN(bits) : llvm::minIntN(bits));
}

namespace {
/// Leads the results of the chunks from the first kernel to the second.
struct Partials {
  /// Stores `tensor`, whose dimension `dim` numbers the chunks. Gives it with
  /// `fill` for the chunks that hold only padding, which are not computed.
  Value store(CoreBuilder &b, Value tensor, int64_t dim, Value fill) const {
    stored.push_back(count ? b.trim(tensor, dim, count) : tensor);
    return count ? b.mask(stored.back(), dim, count, fill) : tensor;
  }

  SmallVectorImpl<Value> &stored;
  /// How many chunks a run needs; null for all.
  Value count;
};
} // namespace

/// How many chunks of `length` positions along `dim` are inside `limits`.
static Value countChunks(CoreBuilder &b, ArrayRef<Limit> limits,
                         ArrayRef<int64_t> shape, int64_t dim, int64_t length) {
  Limit whole = Limit::along(shape, dim, nullptr);
  const Limit *limit = llvm::find_if(
      limits, [&](const Limit &one) { return one.span == whole.span; });
  if (limit == limits.end())
    return nullptr;
  auto number = [&](int64_t value) {
    return b.integerSplat(DType::I64, {}, value);
  };
  int64_t pitch = length * whole.stride;
  Value count = b.max(limit->size, number(0));
  count = b.min(count, number(limit->getLength()));
  count = b.mul(count, number(limit->stride));
  count = b.add(count, number(pitch - 1));
  return b.div(count, number(pitch));
}

/// The length of the rows along `dim` that each end in padding, or 1. Chunks
/// must not cut across those, or no kernel could tell where the padding is.
static int64_t findPaddedRows(ArrayRef<Limit> limits, ArrayRef<int64_t> shape,
                              int64_t dim) {
  Limit whole = Limit::along(shape, dim, nullptr);
  int64_t length = 1;
  for (const Limit &limit : limits)
    if (limit.span < whole.span && findLeadingDim(shape, limit.span) == dim)
      length = std::max(length, limit.span / whole.stride);
  return length;
}

/// The position of the extreme of [outer, chunks, length, inner] along its
/// middle dimensions, found by way of each chunk's. Only the first `size` of
/// those positions hold anything but `identity`, unless `size` is null.
static std::pair<Value, Value> findExtreme(CoreBuilder &b, ReduceOp op,
                                           Value input, Value size,
                                           Value identity,
                                           const Partials &partials) {
  Shape shape(getShape(input));
  DType indexType = getDType(op.getResult());
  if (isFloat(getDType(input))) {
    input = b.select(b.compare(Predicate::Eq, input, input), input,
                     b.broadcastTo(identity, shape));
    // The kernel cannot see the input's own mask behind the select.
    if (size)
      input = b.mask(input, 2, size, identity);
  }
  Value extremes = b.reduce(
      op.getCombiner() == Combiner::ArgMax ? Combiner::Max : Combiner::Min,
      input, 2);
  Value positions = b.argReduce(op.getCombiner(), input, 2, indexType);
  extremes = partials.store(b, extremes, 1, identity);
  positions = partials.store(b, positions, 1, b.integerSplat(indexType, {}, 0));

  Value chunk = b.argReduce(op.getCombiner(), extremes, 1, indexType);
  Value within =
      b.gather(b.transpose(positions, {0, 2, 1}), chunk, 2, /*batchDims=*/2);
  Value length = b.integerSplat(indexType, getShape(chunk), shape[2]);
  return {chunk, b.add(b.mul(chunk, length), within)};
}

ReduceOp xlac::splitReduction(ReduceOp op, int64_t chunk,
                              SmallVectorImpl<Value> &partials) {
  ReductionForm form(op);
  Shape shape(form.getDims()), reduced;
  for (int64_t dim = 0; dim < std::ssize(shape); ++dim)
    if (form.isReduced(dim))
      reduced.push_back(dim);
  int64_t cut = *llvm::max_element(reduced, [&](int64_t lhs, int64_t rhs) {
    return shape[lhs] < shape[rhs];
  });
  Limits limits = findLimits(op.getInput(), op.getCombiner());
  if (int64_t row = findPaddedRows(limits, shape, cut);
      row > 1 && !isArgCombiner(op.getCombiner())) {
    shape[cut] /= row;
    shape.insert(shape.begin() + cut + 1, row);
    for (int64_t &dim : reduced)
      dim += dim > cut;
    reduced.insert(llvm::upper_bound(reduced, cut), cut + 1);
    // Whole rows make chunks enough for every core, unless they are few.
    constexpr int64_t enoughChunks = 16;
    cut += shape[cut] < enoughChunks;
  }
  int64_t size = shape[cut];
  int64_t length = findChunkLength(
      size, std::max<int64_t>(1, chunk * size / form.getReducedSize()));
  int64_t chunks = llvm::divideCeilSigned(size, length);

  OpBuilder builder(op);
  CoreBuilder b(builder, op.getLoc());
  Value identity = getIdentity(b, op.getCombiner(), getDType(op.getInput()));
  Shape none(shape.size(), 0), missing = none;
  missing[cut] = chunks * length - size;
  Value input = b.pad(b.reshape(op.getInput(), shape), identity, none, missing);

  Partials parts = {partials, countChunks(b, limits, shape, cut, length)};
  Value last, result;
  if (isArgCombiner(op.getCombiner())) {
    ArrayRef<int64_t> dims = shape;
    input =
        b.reshape(input, {getNumElements(dims.take_front(cut)), chunks, length,
                          getNumElements(dims.drop_front(cut + 1))});
    Value needed = countChunks(b, limits, shape, cut, 1);
    std::tie(last, result) = findExtreme(b, op, input, needed, identity, parts);
  } else {
    int64_t chunkDim = cut - (llvm::find(reduced, cut) - reduced.begin());
    shape[cut] = length;
    shape.insert(shape.begin() + cut, chunks);
    for (int64_t &dim : reduced)
      dim += dim >= cut;
    Value first = b.reduce(op.getCombiner(), b.reshape(input, shape), reduced);
    last = result = b.reduce(
        op.getCombiner(), parts.store(b, first, chunkDim, identity), chunkDim);
  }
  op.replaceAllUsesWith(b.reshape(result, getShape(op)));
  op.erase();
  return last.getDefiningOp<ReduceOp>();
}
