//===- TableAttributes.h - Discardable attributes for lookup tables -------===//

#ifndef XLAC_DIALECT_GRAPH_TABLEATTRIBUTES_H
#define XLAC_DIALECT_GRAPH_TABLEATTRIBUTES_H

#include "llvm/ADT/StringRef.h"

namespace xlac {

/// On `@main`, until `load-tables`: the names of the nodes in the collection
/// `table_initializer`.
inline constexpr llvm::StringLiteral tableFillersAttrName =
    "graph.table_fillers";
/// The same: the folder of the model's file, if the graph reads a vocabulary.
inline constexpr llvm::StringLiteral folderAttrName = "graph.folder";

/// On the module, for the driver to take: the paths of the files that
/// `load-tables` has read.
inline constexpr llvm::StringLiteral vocabulariesAttrName =
    "graph.vocabularies";

} // namespace xlac

#endif // XLAC_DIALECT_GRAPH_TABLEATTRIBUTES_H
