//===- Phase.cpp - The order of the phase's passes ------------------------===//

#include "xlac/Passes/Legalize/Passes.h"

void xlac::buildLegalizePhase(mlir::OpPassManager &passes) {
  passes.addPass(createLegalizePass());
  passes.addPass(createSkipRoundingsPass());
}
