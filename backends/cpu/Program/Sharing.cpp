//===- Sharing.cpp - At which sizes threads share a kernel ----------------===//

#include "Sharing.h"

#include "xlac/Analysis/Indexing.h"
#include "xlac/Analysis/Limits.h"
#include "xlac/Analysis/Work.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

/// The limits that `op` has on its own, and that its result may not show.
static Limits findOwnLimits(Operation *op) {
  if (auto reduce = dyn_cast<ReduceOp>(op))
    return findLimits(reduce.getInput(), reduce.getCombiner());
  Limits limits;
  if (auto dot = dyn_cast<DotOp>(op)) {
    for (const Limit &limit : findLimits(dot.getLhs(), Combiner::Sum))
      if (limit.span <= getShape(dot.getLhs()).back())
        limits.push_back(limit);
  } else if (auto spread = dyn_cast<SpreadOp>(op)) {
    for (auto [axis, size] : llvm::enumerate(spread.getSizes()))
      limits.push_back(
          Limit::along(getShape(spread), spread.getAxis() + axis, size));
  } else if (auto compact = dyn_cast<CompactOp>(op)) {
    for (auto [axis, size] : llvm::enumerate(compact.getSizes()))
      limits.push_back(Limit::along(getShape(compact.getInput()),
                                    compact.getAxis() + axis, size));
  }
  return limits;
}

/// Those that all of its loops have.
static Limits findKernelLimits(FusionOp fusion) {
  Operation *hero = getHero(fusion);
  Limits own = hero ? findOwnLimits(hero) : Limits();
  if (isa_and_present<SpreadOp, CompactOp>(hero))
    return own;
  Limits limits;
  if (auto roots = fusion.getRoots(); !roots.empty())
    limits = findLimits(*llvm::max_element(roots, [](Value lhs, Value rhs) {
      return getNumElements(lhs) < getNumElements(rhs);
    }));
  else if (auto checks = fusion.getOps<CheckOp>(); !hero && !checks.empty())
    limits = findLimits((*checks.begin()).getCondition(), Combiner::Min);
  // The roots of a softmax have the axis that it reduces.
  llvm::erase_if(own, [&](const Limit &limit) {
    return llvm::any_of(
        limits, [&](const Limit &other) { return other.size == limit.size; });
  });
  limits.append(own);
  return limits;
}

Sharing Sharing::of(Operation *kernel, const KernelInfo &info) {
  if (info.unitsPerChunk >= info.units)
    return {};
  // The group with the most work stands for all.
  auto fusion = dyn_cast<FusionOp>(kernel);
  if (!fusion)
    fusion =
        *llvm::max_element(kernel->getRegion(0).getOps<FusionOp>(),
                           [](FusionOp lhs, FusionOp rhs) {
                             return getWork(lhs).bytes < getWork(rhs).bytes;
                           });

  Sharing sharing;
  double product = 1;
  for (const Limit &limit : findKernelLimits(fusion)) {
    auto argument = dyn_cast<BlockArgument>(limit.size);
    if (argument && fusion != kernel)
      argument =
          dyn_cast<BlockArgument>(fusion.getOperand(argument.getArgNumber()));
    if (!argument)
      continue;
    sharing.factors.push_back({argument.getArgNumber(), limit.getLength()});
    product *= limit.getLength();
  }
  sharing.leastProduct =
      std::llround(product * KernelInfo::leastSharedCycles / info.cycles);
  return sharing;
}

int64_t cpu::getChunks(const KernelInfo &kernel) {
  int64_t chunks = llvm::divideCeilSigned(kernel.units, kernel.unitsPerChunk);
  assert(chunks <= UINT16_MAX && "the run-time code counts chunks in 16 bits");
  return chunks;
}
