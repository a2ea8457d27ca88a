//===- BatchLoopProducts.cpp - Multiplies a whole sequence at once --------===//

#include "xlac/Analysis/Indexing.h"
#include "xlac/Passes/Simplify/Matching.h"
#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"

#include "llvm/ADT/SetVector.h"

namespace xlac {
#define GEN_PASS_DEF_BATCHLOOPPRODUCTSPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

/// With more rows than this in an iteration, the product is already bound by
/// arithmetic.
static constexpr int64_t maxRows = 16;
/// The products of all iterations are in the workspace at once.
static constexpr int64_t maxBytes = int64_t{32} << 20;

static bool isOutside(Value value, WhileOp loop) {
  return !loop.getRegion().isAncestor(value.getParentRegion());
}

/// Whether `value` is carried by `loop` and changes by one in each iteration.
static bool isCounter(Value value, WhileOp loop) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || argument.getOwner() != loop.getBody())
    return false;
  auto next = loop.getBody()
                  ->getTerminator()
                  ->getOperand(argument.getArgNumber())
                  .getDefiningOp<BinaryOp>();
  return next && next.getLhs() == argument &&
         (next.getKind() == BinaryKind::Add ||
          next.getKind() == BinaryKind::Sub) &&
         std::abs(getRealSplat(next.getRhs()).value_or(0)) == 1;
}

/// Whether `op` is of the kind that moves an index, turns it round or keeps it
/// in range. This only guesses that most rows are read; any index is right.
static bool keepsPace(Operation *op) {
  using enum BinaryKind;
  if (auto binary = dyn_cast_if_present<BinaryOp>(op))
    return llvm::is_contained({Add, Sub, Min, Max}, binary.getKind());
  return isa_and_present<CompareOp, ConvertOp, ReshapeOp, SelectOp>(op);
}

/// Whether a counter of `loop` is all that changes `index`.
static bool followsCounter(Value index, WhileOp loop) {
  llvm::SetVector<Value> values;
  values.insert(index);
  bool hasCounter = false;
  for (size_t next = 0; next < values.size(); ++next) {
    Value value = values[next];
    if (isCounter(value, loop))
      hasCounter = true;
    else if (isOutside(value, loop))
      continue;
    else if (keepsPace(value.getDefiningOp()))
      values.insert_range(value.getDefiningOp()->getOperands());
    else
      return false;
  }
  return hasCounter;
}

/// Whether the condition of `loop` keeps an integer below a constant that is
/// less than `limit`.
static bool stopsBefore(WhileOp loop, int64_t limit) {
  llvm::SetVector<Value> terms;
  terms.insert(loop.getBody()->getTerminator()->getOperand(0));
  for (size_t next = 0; next < terms.size(); ++next) {
    auto both = terms[next].getDefiningOp<BinaryOp>();
    if (both && both.getKind() == BinaryKind::And)
      terms.insert_range(both->getOperands());
    auto test = terms[next].getDefiningOp<CompareOp>();
    if (test && test.getPredicate() == Predicate::Lt &&
        isInteger(getDType(test.getLhs())) &&
        getRealSplat(test.getRhs()).value_or(limit) < limit)
      return true;
  }
  return false;
}

/// The gather by which `rows` steps through a sequence, if multiplying all of
/// that to `columns` is worth it.
static GatherOp findSequence(Value rows, int64_t columns, WhileOp loop) {
  auto gather = skipReshapes(rows).getDefiningOp<GatherOp>();
  if (!gather || gather.getAxis() != 0 ||
      getNumElements(gather.getIndices()) != 1 ||
      !isOutside(gather.getInput(), loop) ||
      !followsCounter(gather.getIndices(), loop))
    return nullptr;
  int64_t length = getShape(gather.getInput()).front();
  int64_t count = length * getShape(rows).front();
  bool fits = count <= maxBytes / getByteWidth(getDType(rows)) / columns;
  return fits && !stopsBefore(loop, length / 2) ? gather : nullptr;
}

static void batchProduct(Operation *op, RewriterBase &rewriter) {
  auto dot = dyn_cast<DotOp>(op);
  auto loop = dyn_cast<WhileOp>(op->getParentOp());
  if (!dot || !loop || getRank(dot) != 2 || getShape(dot).front() > maxRows ||
      !isOutside(dot.getRhs(), loop))
    return;
  // Many cells join their input to their state, and have one matrix for both.
  SmallVector<Value> parts = {dot.getLhs()};
  if (auto concat = dot.getLhs().getDefiningOp<ConcatOp>();
      concat && concat.getAxis() == 1 && !isHalf(getDType(dot)))
    parts = concat.getInputs();
  int64_t rows = getShape(dot).front(), columns = getShape(dot).back();
  GatherOp gather = findSequence(parts.front(), columns, loop);
  if (!gather)
    return;

  CoreBuilder b(rewriter, dot.getLoc());
  rewriter.setInsertionPoint(loop);
  int64_t length = getShape(gather.getInput()).front();
  int64_t depth = getShape(parts.front()).back(),
          rest = getShape(dot.getRhs()).front() - depth;
  Value sequence = b.reshape(gather.getInput(), {length * rows, depth});
  Value products =
      b.reshape(b.dot(sequence, b.sliceAxis(dot.getRhs(), 0, 0, depth)),
                {length, rows, columns});
  Value restWeights =
      rest > 0 ? b.sliceAxis(dot.getRhs(), 0, depth, rest) : nullptr;

  rewriter.setInsertionPoint(dot);
  Value result =
      b.reshape(b.gather(products, gather.getIndices(), 0), getShape(dot));
  if (restWeights)
    result = b.add(
        result, b.dot(b.concat(ArrayRef(parts).drop_front(), 1), restWeights));
  rewriter.replaceOp(dot, result);
}

namespace {
struct BatchLoopProducts
    : xlac::impl::BatchLoopProductsPassBase<BatchLoopProducts> {
  void runOnOperation() override {
    rewriteInOrder(getOperation(), batchProduct);
  }
};
} // namespace
