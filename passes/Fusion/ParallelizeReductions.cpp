//===- ParallelizeReductions.cpp - Shares out reductions ------------------===//

#include "Grouping.h"
#include "Reductions.h"

#include "xlac/Passes/Fusion/Passes.h"

#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "parallelize-reductions"

namespace xlac {
#define GEN_PASS_DEF_PARALLELIZEREDUCTIONS
#include "xlac/Passes/Fusion/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// Replaces `group` with a fusion for each time that it is cut into chunks, and
/// one for the rest, in the order in which they run.
static SmallVector<FusionOp> splitIfLong(FusionOp group,
                                         const ChunkOptions &options) {
  if (group.getKind() != FusionKind::Reduction || !canSplit(group))
    return {group};

  OpBuilder builder(group);
  DenseMap<Value, Value> outside = mapArguments(group);
  SmallVector<ReduceOp> reductions(group.getBody()->getOps<ReduceOp>());
  SmallVector<FusionOp> stages;
  while (int64_t chunk =
             chooseChunk(ReductionForm(reductions.front()), options)) {
    LDBG() << "reducing " << formatType(reductions.front().getInput())
           << " in chunks of " << chunk;
    SmallVector<Value> partials;
    for (ReduceOp &reduction : reductions)
      reduction = splitReduction(reduction, chunk, partials);
    stages.push_back(extractFusion(builder, partials, {}, outside));
    for (auto [partial, result] :
         llvm::zip_equal(partials, stages.back().getResults()))
      outside[partial] = result;
  }
  if (stages.empty())
    return {group};

  SmallVector<Operation *> checks(group.getBody()->getOps<CheckOp>());
  stages.push_back(extractFusion(builder, llvm::to_vector(group.getRoots()),
                                 checks, outside));
  group.replaceAllUsesWith(stages.back());
  group.erase();
  return stages;
}

static LogicalResult parallelize(FusionOp fusion, const ChunkOptions &options) {
  Operation *next = fusion->getNextNode();
  FailureOr<SmallVector<FusionOp>> groups = SmallVector<FusionOp>{fusion};
  if (fusion.getKind() == FusionKind::Multi)
    groups = splitIntoGroups(fusion);
  if (failed(groups))
    return failure();

  SmallVector<SmallVector<FusionOp>> kernels;
  for (FusionOp group : *groups) {
    SmallVector<FusionOp> stages = splitIfLong(group, options);
    kernels.resize(std::max(kernels.size(), stages.size()));
    for (auto [kernel, stage] : llvm::zip(kernels, stages))
      kernel.push_back(stage);
  }
  for (ArrayRef<FusionOp> kernel : kernels) {
    for (FusionOp group : kernel)
      group->moveBefore(next);
    joinGroups(kernel, /*sequential=*/false);
  }
  return success();
}

namespace {
struct ParallelizeReductions
    : xlac::impl::ParallelizeReductionsBase<ParallelizeReductions> {
  using ParallelizeReductionsBase::ParallelizeReductionsBase;

  void runOnOperation() override {
    ChunkOptions chunks = {chunkElements, chunkRows, enoughRows, enoughColumns};
    if (failed(checkChunkOptions(getOperation(), chunks)))
      return signalPassFailure();
    SmallVector<FusionOp> fusions;
    getOperation().walk([&](FusionOp fusion) {
      if (!isa<ParallelOp>(fusion->getParentOp()) &&
          (fusion.getKind() == FusionKind::Multi ||
           fusion.getKind() == FusionKind::Reduction))
        fusions.push_back(fusion);
    });
    for (FusionOp fusion : fusions)
      if (failed(parallelize(fusion, chunks)))
        return signalPassFailure();
  }
};
} // namespace
