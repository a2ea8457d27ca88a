//===- UnrollLoops.cpp - The unroll-loops pass ----------------------------===//

#include "xlac/Analysis/Rounds.h"
#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Support/TargetDescription.h"

#include "mlir/IR/IRMapping.h"

namespace xlac {
#define GEN_PASS_DEF_UNROLLLOOPSPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

static void unroll(WhileOp loop, int64_t rounds) {
  OpBuilder builder(loop);
  Block *body = loop.getBody();
  SmallVector<Value> values = loop.getInputs();
  for (int64_t round = 0; round < rounds; ++round) {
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

namespace {
struct UnrollLoops : xlac::impl::UnrollLoopsPassBase<UnrollLoops> {
  using UnrollLoopsPassBase::UnrollLoopsPassBase;

  void runOnOperation() override {
    if (!TargetDescription::of(getOperation()).isGpu)
      return;
    int64_t room = maxOps;
    getOperation().walk([&](WhileOp loop) {
      int64_t ops = 0;
      loop.getBody()->walk([&](Operation *) { ++ops; });
      Rounds rounds = countRounds(loop);
      if (!rounds.isExact || *rounds.most > room / ops)
        return;
      room -= (*rounds.most + 1) * ops;
      unroll(loop, *rounds.most);
    });
    if (room == maxOps)
      return;
    OpPassManager folding(ModuleOp::getOperationName());
    folding.addPass(createFoldConstantsPass());
    if (failed(runPipeline(folding, getOperation())))
      signalPassFailure();
  }
};
} // namespace
