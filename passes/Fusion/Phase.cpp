//===- Phase.cpp - The order of the phase's passes ------------------------===//

#include "xlac/Passes/Fusion/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

void xlac::buildFusionPhase(mlir::OpPassManager &passes) {
  mlir::OpPassManager &function = passes.nest<mlir::func::FuncOp>();
  function.addPass(createUseWinograd());
  function.addPass(createAssignLayouts());
  function.addPass(createSplitDepth());
  function.addPass(createSplitConcats());
  function.addPass(createFuse());
  function.addPass(createLiftConstants());
  function.addPass(createFuseReductions());
  function.addPass(createFuseAttention());
  function.addPass(createParallelizeReductions());
  function.addPass(createSequenceReductions());
}
