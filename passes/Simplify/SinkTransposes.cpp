//===- SinkTransposes.cpp - The sink-transposes pass ----------------------===//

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
  /// Tells whether a transpose has moved past `op`.
  bool visit(Operation *op, RewriterBase &rewriter);

private:
  Value sink(Operation *op, CoreBuilder &b);
  bool isFreeToTranspose(Value value, ArrayRef<int64_t> permutation) const;

  /// The transposes seen so far, by input and permutation.
  llvm::DenseSet<std::pair<Value, Attribute>> existing;
};

struct SinkTransposes : xlac::impl::SinkTransposesPassBase<SinkTransposes> {
  void runOnOperation() override {
    Sinker sinker;
    rewriteInOrder(getOperation(), [&](Operation *op, RewriterBase &rewriter) {
      if (sinker.visit(op, rewriter))
        ++numSunk;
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

bool Sinker::isFreeToTranspose(Value value,
                               ArrayRef<int64_t> permutation) const {
  return isa_and_nonnull<TransposeOp, BroadcastOp, ConstantOp>(
             value.getDefiningOp()) ||
         existing.contains(
             {value, DenseI64ArrayAttr::get(value.getContext(), permutation)});
}

/// The operands that have the rank of the first must all take the order of
/// dimensions that the first transposed one had.
Value Sinker::sink(Operation *op, CoreBuilder &b) {
  auto tensorOp = dyn_cast<TensorOpInterface>(op);
  if (!tensorOp)
    return nullptr;
  auto operands =
      llvm::make_filter_range(op->getOperands(), [&](Value operand) {
        return getRank(operand) == getRank(op->getOperand(0));
      });
  auto first = llvm::find_if(operands, [](Value operand) {
    return isa_and_nonnull<TransposeOp>(operand.getDefiningOp());
  });
  if (first == operands.end())
    return nullptr;
  ArrayRef<int64_t> permutation =
      (*first).getDefiningOp<TransposeOp>().getPermutation();
  SmallVector<int64_t> inverse = invertPermutationVector(permutation);
  for (Value operand : operands)
    if (!isFreeToTranspose(operand, inverse))
      return nullptr;
  return tensorOp.sinkTranspose(b, permutation, [&](Value operand) {
    return compose(operand, inverse, b);
  });
}

bool Sinker::visit(Operation *op, RewriterBase &rewriter) {
  CoreBuilder b(rewriter, op->getLoc());
  if (Value replacement = sink(op, b)) {
    rewriter.replaceOp(op, replacement);
    return true;
  }
  if (auto transpose = dyn_cast<TransposeOp>(op))
    existing.insert({transpose.getInput(), transpose.getPermutationAttr()});
  return false;
}
