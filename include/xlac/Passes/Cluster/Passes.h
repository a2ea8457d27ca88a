//===- Passes.h - Clustering, which ends the graph phase ------------------===//

#ifndef XLAC_PASSES_CLUSTER_PASSES_H
#define XLAC_PASSES_CLUSTER_PASSES_H

#include "xlac/Passes/Graph/Selection.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace xlac {

/// Passes.td describes these.
enum class ClusterMode : uint8_t { Whole, Split, Partition };

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "xlac/Passes/Cluster/Passes.h.inc"

/// Adds the passes of the graph phase to a pass manager for a module.
void buildGraphPhase(mlir::OpPassManager &passes, const Selection &selection);

} // namespace xlac

#endif // XLAC_PASSES_CLUSTER_PASSES_H
