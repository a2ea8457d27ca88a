//===- UnrollLoops.cpp - The unroll-loops pass ----------------------------===//

#include "xlac/Analysis/TripCount.h"
#include "xlac/Backends/Cuda/Passes.h"
#include "xlac/Passes/Simplify/Matching.h"
#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"

#include "mlir/IR/IRMapping.h"

namespace xlac::cuda {
#define GEN_PASS_DEF_UNROLLLOOPS
#include "xlac/Backends/Cuda/Passes.h.inc"
} // namespace xlac::cuda

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cuda;
using namespace xlac::simplify;

/// Each is a parameter of the kernel that joins them.
static constexpr int64_t maxJoinedRows = 256;

static void unroll(WhileOp loop, int64_t tripCount) {
  OpBuilder builder(loop);
  Block *body = loop.getBody();
  SmallVector<Value> values = loop.getInputs();
  for (int64_t iteration = 0; iteration < tripCount; ++iteration) {
    IRMapping mapping;
    mapping.map(body->getArguments(), values);
    for (Operation &op : body->without_terminator())
      builder.clone(op, mapping);
    values = llvm::map_to_vector(
        body->getTerminator()->getOperands(),
        [&](Value next) { return mapping.lookupOrDefault(next); });
  }
  loop.replaceAllUsesWith(values);
  loop.erase();
}

/// The rows, if `op` ends a series of scatters that replace them one by one.
static Value joinRows(Operation *op, CoreBuilder &b) {
  auto last = dyn_cast<ScatterOp>(op);
  if (!last || getShape(last).front() > maxJoinedRows)
    return nullptr;
  SmallVector<Value> rows(getShape(last).front());
  size_t missing = rows.size();
  for (ScatterOp write = last; missing > 0;
       write = llvm::dyn_cast_if_present<ScatterOp>(
           getProducerBeforeReshapes(write.getInput()))) {
    if (!write || write.getCombiner() != Combiner::Replace ||
        write.getType() != last.getType() ||
        getNumElements(write.getIndices()) != 1)
      return nullptr;
    std::optional<double> index = getRealSplat(write.getIndices());
    if (!index || *index < 0 || *index >= rows.size() || rows[*index])
      return nullptr;
    rows[*index] = write.getUpdates();
    --missing;
  }
  return b.concat(rows, 0);
}

namespace {
struct UnrollLoops : cuda::impl::UnrollLoopsBase<UnrollLoops> {
  using UnrollLoopsBase::UnrollLoopsBase;

  void runOnOperation() override {
    int64_t room = maxOps;
    getOperation().walk([&](WhileOp loop) {
      int64_t ops = 0;
      loop.getBody()->walk([&](Operation *) { ++ops; });
      TripCount trips = getTripCount(loop);
      if (!trips.isExact || *trips.most > room / ops)
        return;
      room -= (*trips.most + 1) * ops;
      unroll(loop, *trips.most);
      ++numLoops;
    });
    if (room == maxOps)
      return;
    OpPassManager folding(ModuleOp::getOperationName());
    folding.addPass(createFoldConstantsPass());
    if (failed(runPipeline(folding, getOperation())))
      return signalPassFailure();
    rewriteInOrder(getOperation(), [](Operation *op, RewriterBase &rewriter) {
      std::ignore = applyRule(joinRows, op, rewriter);
    });
  }
};
} // namespace
