//===- Loops.cpp - Takes needless work out of loops -----------------------===//

#include "xlac/Dialect/Core/Text.h"
#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"

#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"
#include "llvm/ADT/SetVector.h"

namespace xlac {
#define GEN_PASS_DEF_HOISTINVARIANTSPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// The carried values on which the condition, a used result or an effect
/// depends.
static BitVector findNeededValues(WhileOp op) {
  Block *body = op.getBody();
  Operation *yield = body->getTerminator();
  BitVector needed(op.getNumResults());
  llvm::SetVector<Value> values;
  auto needOperands = [&](Operation *user) {
    user->walk(
        [&](Operation *nested) { values.insert_range(nested->getOperands()); });
  };
  for (OpResult result : op.getResults())
    if (result.getResultNumber() == 0 || !result.use_empty())
      values.insert(body->getArgument(result.getResultNumber()));
  for (Operation &nested : body->without_terminator())
    if (!isMemoryEffectFree(&nested))
      needOperands(&nested);

  DenseSet<Operation *> visited;
  for (size_t next = 0; next < values.size(); ++next) {
    Value value = values[next];
    if (value.getParentBlock() != body)
      continue;
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      needed.set(argument.getArgNumber());
      values.insert(yield->getOperand(argument.getArgNumber()));
    } else if (visited.insert(value.getDefiningOp()).second) {
      needOperands(value.getDefiningOp());
    }
  }
  return needed;
}

LogicalResult simplify::dropIdleValues(WhileOp op, RewriterBase &rewriter) {
  Block *body = op.getBody();
  Operation *yield = body->getTerminator();
  BitVector idle = findNeededValues(op).flip();
  for (unsigned slot = 1; slot < op.getNumResults(); ++slot) {
    Value next = yield->getOperand(slot);
    while (next != op.getOperand(slot) && next.getDefiningOp<TrimOp>())
      next = next.getDefiningOp<TrimOp>().getInput();
    if (next == op.getOperand(slot) || next == body->getArgument(slot))
      idle.set(slot);
  }
  if (idle.none())
    return failure();

  SmallVector<Value> inputs, results;
  for (auto [slot, input] : llvm::enumerate(op.getInputs())) {
    if (idle.test(slot)) {
      rewriter.replaceAllUsesWith(body->getArgument(slot), input);
      rewriter.replaceAllUsesWith(op.getResult(slot), input);
    } else {
      inputs.push_back(input);
      results.push_back(op.getResult(slot));
    }
  }
  rewriter.modifyOpInPlace(yield, [&] { yield->eraseOperands(idle); });
  body->eraseArguments(idle);
  auto narrow = WhileOp::create(rewriter, op.getLoc(),
                                ValueRange(inputs).getTypes(), inputs);
  rewriter.inlineRegionBefore(op.getRegion(), narrow.getRegion(),
                              narrow.getRegion().end());
  rewriter.replaceAllUsesWith(results, narrow.getResults());
  rewriter.eraseOp(op);
  return success();
}

/// Whether `op` sorts, and each iteration of `loop` says how much of the order
/// it needs. Selecting that can take far less time than one whole sort.
static bool selectsWithin(Operation *op, WhileOp loop) {
  return isa<SortOp>(op) && llvm::all_of(op->getUsers(), [&](Operation *user) {
           auto trim = dyn_cast<TrimOp>(user);
           return trim &&
                  loop.getRegion().isAncestor(trim.getSize().getParentRegion());
         });
}

namespace {
struct HoistInvariants : xlac::impl::HoistInvariantsPassBase<HoistInvariants> {
  // Fusion copies splats, iotas and broadcasts back into the loop.
  void runOnOperation() override {
    getOperation().walk([](WhileOp loop) {
      moveLoopInvariantCode(
          &loop.getRegion(),
          [&](Value value, Region *region) {
            return !region->isAncestor(value.getParentRegion());
          },
          [&](Operation *op, Region *) {
            // Its `repeats` do not count the iterations of the loops outside.
            if (auto text = dyn_cast<TextOp>(op);
                text && makesText(text) && !carriesStrings(loop))
              return false;
            return op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
                   !selectsWithin(op, loop);
          },
          [&](Operation *op, Region *) { op->moveBefore(loop); });
    });
  }
};
} // namespace
