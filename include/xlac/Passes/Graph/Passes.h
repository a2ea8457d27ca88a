//===- Passes.h - Passes on TensorFlow's graph ----------------------------===//

#ifndef XLAC_PASSES_GRAPH_PASSES_H
#define XLAC_PASSES_GRAPH_PASSES_H

#include "xlac/Passes/Graph/Selection.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace xlac {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "xlac/Passes/Graph/Passes.h.inc"

std::unique_ptr<mlir::Pass> createSelectTensorsPass(const Selection &selection);

/// Adds `select-tensors`, `load-tables`, `load-variables` and
/// `remove-unneeded`, which take a module from its import to a pruned one.
void buildPrunePipeline(mlir::OpPassManager &passes,
                        const Selection &selection);

/// Makes those four known to the pipeline parser as `prune`.
void registerPrunePipeline();

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_PASSES_H
