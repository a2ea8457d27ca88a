//===- TableUses.h - Which lookup tables a graph may change ---------------===//

#ifndef XLAC_LIB_TENSORFLOW_EXPORT_TABLEUSES_H
#define XLAC_LIB_TENSORFLOW_EXPORT_TABLEUSES_H

#include "Proto/Protos.h"

#include "llvm/ADT/DenseSet.h"

namespace xlac {

/// The names of the nodes of `graph` with an output that reaches an op which
/// does more than read a table. Outputs are followed through calls, branches
/// and loops.
DenseSet<StringRef> findChangedTables(const proto::GraphDef &graph);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_EXPORT_TABLEUSES_H
