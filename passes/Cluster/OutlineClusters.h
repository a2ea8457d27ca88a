//===- OutlineClusters.h - Moving clusters into functions -----------------===//

#ifndef XLAC_PASSES_CLUSTER_OUTLINECLUSTERS_H
#define XLAC_PASSES_CLUSTER_OUTLINECLUSTERS_H

#include "FindClusters.h"

namespace xlac {

/// Makes all of `entry` one cluster. This hands over its block, and so takes no
/// time or memory for each node.
void outlineWholeGraph(graph::FuncOp entry);

/// Moves each group of `plan` into a function, and leaves a launch in its
/// place. Only constants are copied.
void outlineClusters(graph::FuncOp entry, const ClusterPlan &plan);

} // namespace xlac

#endif // XLAC_PASSES_CLUSTER_OUTLINECLUSTERS_H
