//===- Phase.cpp - The order of the phase's passes ------------------------===//

#include "xlac/Passes/Graph/Passes.h"

void xlac::buildGraphPhase(mlir::OpPassManager &passes,
                           const Selection &selection) {
  passes.addPass(createPrunePass(selection));
  passes.addPass(createDropMessagesPass());
  passes.addPass(createFoldBranchesPass());
  passes.addPass(createResolveCallsPass());
  passes.addPass(createCheckVariablesPass());
  passes.addPass(createFunctionalizePass());
  passes.addPass(createClusterPass());
}
