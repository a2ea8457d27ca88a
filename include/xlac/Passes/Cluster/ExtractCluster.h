//===- ExtractCluster.h - A cluster as a module of its own ----------------===//

#ifndef XLAC_PASSES_CLUSTER_EXTRACTCLUSTER_H
#define XLAC_PASSES_CLUSTER_EXTRACTCLUSTER_H

#include "xlac/Dialect/Graph/GraphOps.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace xlac {

/// A module whose `@main` is a copy of `cluster`, ready for legalization. It
/// has its own copy of the weights, since later phases free them. `symbols` is
/// that of the module which holds `cluster`.
mlir::OwningOpRef<mlir::ModuleOp>
extractCluster(graph::FuncOp cluster, const mlir::SymbolTable &symbols);

} // namespace xlac

#endif // XLAC_PASSES_CLUSTER_EXTRACTCLUSTER_H
