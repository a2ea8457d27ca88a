//===- Executable.cpp - A model that can run in this process --------------===//

#include "xlac/Backends/Common/Executable.h"

#include "xlac/Analysis/Contraction.h"
#include "xlac/Analysis/Work.h"
#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace xlac;

/// Users see all kernels that multiply matrices under one name.
static StringRef getKindName(core::FusionOp fusion) {
  Operation *hero = core::getHero(fusion);
  return stringifyEnum(hero && isContraction(hero)
                           ? core::FusionKind::Contraction
                           : fusion.getKind());
}

KernelProfile KernelProfile::of(Operation *op, double seconds) {
  KernelProfile profile;
  auto fusion = dyn_cast<core::FusionOp>(op);
  profile.description =
      fusion ? getKindName(fusion) : op->getName().stripDialect();
  if (op->getNumResults() > 0)
    profile.description += " " + formatType(op->getResult(0));

  // The op that a kernel is built around names it best.
  SmallVector<Operation *> ops;
  op->walk([&](Operation *nested) { ops.push_back(nested); });
  llvm::SetVector<StringRef> nodes;
  for (Operation *nested : ops)
    if (core::takesEpilogue(nested))
      nodes.insert_range(getNodeNames(nested->getLoc()));
  nodes.insert_range(getNodeNames(op->getLoc()));
  for (StringRef node : nodes)
    profile.nodes.push_back(node.str());

  Work work = getWork(op);
  profile.seconds = seconds;
  profile.flops = work.flops;
  profile.bytes = work.bytes;
  return profile;
}
