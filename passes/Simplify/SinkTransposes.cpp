//===- SinkTransposes.cpp - The sink-transposes pass ----------------------===//

#include "xlac/Passes/Simplify/Matching.h"
#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace xlac {
#define GEN_PASS_DEF_SINKTRANSPOSESPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

namespace {
class Sinker {
public:
  void visit(Operation *op, RewriterBase &rewriter);

private:
  Value sink(Operation *op, CoreBuilder &b);
  Value sinkThroughAll(Operation *op, CoreBuilder &b);
  bool isFreeToTranspose(Value value, ArrayRef<int64_t> permutation) const;

  /// The transposes seen so far, by input and permutation.
  llvm::DenseSet<std::pair<Value, Attribute>> existing;
};

struct SinkTransposes : xlac::impl::SinkTransposesPassBase<SinkTransposes> {
  void runOnOperation() override {
    Sinker sinker;
    rewriteInOrder(getOperation(), [&](Operation *op, RewriterBase &rewriter) {
      sinker.visit(op, rewriter);
    });
  }
};
} // namespace

/// Transposes `value`, together with the transpose that gives it, if one does.
static Value compose(Value value, ArrayRef<int64_t> permutation,
                     CoreBuilder &b) {
  if (auto first = value.getDefiningOp<TransposeOp>())
    return b.transpose(first.getInput(),
                       applyPermutation(first.getPermutation(), permutation));
  return b.transpose(value, permutation);
}

/// The permutation that puts `dims` in their order when they are sorted.
static Shape getRanks(ArrayRef<int64_t> dims) {
  Shape ranks;
  for (int64_t dim : dims)
    ranks.push_back(
        llvm::count_if(dims, [&](int64_t other) { return other < dim; }));
  return ranks;
}

static Value sinkThroughReduce(ReduceOp op, TransposeOp transpose,
                               CoreBuilder &b) {
  Shape reduced, kept;
  for (auto [dim, source] : llvm::enumerate(transpose.getPermutation()))
    (llvm::is_contained(op.getDims(), static_cast<int64_t>(dim)) ? reduced
                                                                 : kept)
        .push_back(source);
  llvm::sort(reduced);
  Value input = transpose.getInput();
  Value result =
      isArgCombiner(op.getCombiner())
          ? b.argReduce(op.getCombiner(), input, reduced[0], getDType(op))
          : b.reduce(op.getCombiner(), input, reduced);
  return b.transpose(result, getRanks(kept));
}

/// Passes the ExpandDims and Squeeze around a 1-D convolution. The new
/// transpose leaves the unit dimensions where they are.
static Value sinkThroughReshape(ReshapeOp op, TransposeOp transpose,
                                CoreBuilder &b) {
  ArrayRef<int64_t> shape = getShape(op);
  if (!differByUnitDims(getShape(transpose), shape))
    return nullptr;
  Shape sources, dims = getNonUnitDims(shape);
  for (int64_t dim : getNonUnitDims(getShape(transpose)))
    sources.push_back(transpose.getPermutation()[dim]);
  Shape permutation = llvm::to_vector<4>(llvm::seq(getRank(op)));
  Shape before(shape);
  for (auto [dim, rank] : llvm::zip_equal(dims, getRanks(sources))) {
    permutation[dim] = dims[rank];
    before[dims[rank]] = shape[dim];
  }
  return b.transpose(b.reshape(transpose.getInput(), before), permutation);
}

bool Sinker::isFreeToTranspose(Value value,
                               ArrayRef<int64_t> permutation) const {
  return isa_and_nonnull<TransposeOp, BroadcastOp, ConstantOp>(
             value.getDefiningOp()) ||
         existing.contains(
             {value, DenseI64ArrayAttr::get(value.getContext(), permutation)});
}

/// For an element-wise op or a concat, whose operands must all take the order
/// of dimensions that the first transposed one had.
Value Sinker::sinkThroughAll(Operation *op, CoreBuilder &b) {
  auto first = llvm::find_if(op->getOperands(), [](Value operand) {
    return isa_and_nonnull<TransposeOp>(operand.getDefiningOp());
  });
  if (first == op->operand_end())
    return nullptr;
  ArrayRef<int64_t> permutation =
      (*first).getDefiningOp<TransposeOp>().getPermutation();
  SmallVector<int64_t> inverse = invertPermutationVector(permutation);
  for (Value operand : op->getOperands())
    if (!isFreeToTranspose(operand, inverse))
      return nullptr;

  SmallVector<Value> operands;
  for (Value operand : op->getOperands())
    operands.push_back(compose(operand, inverse, b));
  auto concat = dyn_cast<ConcatOp>(op);
  return b.transpose(concat ? b.concat(operands, permutation[concat.getAxis()])
                            : recreate(b, op, operands),
                     permutation);
}

Value Sinker::sink(Operation *op, CoreBuilder &b) {
  if (isElementwise(op) || isa<ConcatOp>(op))
    return sinkThroughAll(op, b);
  if (!isa<TransposeOp, ReduceOp, ReshapeOp, SliceOp, PadOp>(op))
    return nullptr;
  auto transpose = op->getOperand(0).getDefiningOp<TransposeOp>();
  if (!transpose)
    return nullptr;
  if (auto second = dyn_cast<TransposeOp>(op))
    return compose(transpose, second.getPermutation(), b);
  if (auto reduce = dyn_cast<ReduceOp>(op))
    return sinkThroughReduce(reduce, transpose, b);
  if (auto reshape = dyn_cast<ReshapeOp>(op))
    return sinkThroughReshape(reshape, transpose, b);

  ArrayRef<int64_t> permutation = transpose.getPermutation();
  auto undo = [&](ArrayRef<int64_t> values) {
    return applyPermutation(values, invertPermutationVector(permutation));
  };
  Value input = transpose.getInput();
  if (auto slice = dyn_cast<SliceOp>(op))
    return b.transpose(b.slice(input, undo(slice.getStarts()),
                               undo(getShape(slice)), undo(slice.getStrides())),
                       permutation);
  auto pad = cast<PadOp>(op);
  return b.transpose(b.pad(input, pad.getValue(), undo(pad.getLow()),
                           undo(pad.getHigh()), undo(pad.getInterior())),
                     permutation);
}

void Sinker::visit(Operation *op, RewriterBase &rewriter) {
  CoreBuilder b(rewriter, op->getLoc());
  if (Value replacement = sink(op, b))
    rewriter.replaceOp(op, replacement);
  else if (auto transpose = dyn_cast<TransposeOp>(op))
    existing.insert({transpose.getInput(), transpose.getPermutationAttr()});
}
