//===- VocabularyFiles.h - The contents that a text file gives a table ----===//

#ifndef XLAC_PASSES_GRAPH_TABLES_VOCABULARYFILES_H
#define XLAC_PASSES_GRAPH_TABLES_VOCABULARYFILES_H

#include "xlac/Dialect/Graph/GraphOps.h"

#include <array>

namespace xlac {

/// The keys and the values of a table, as the values of Const nodes.
using TableContents = std::array<mlir::ElementsAttr, 2>;

/// The element types of the keys and the values that `table` declares.
Expected<std::array<DType, 2>> getTableTypes(graph::NodeOp table);

/// What the InitializeTableFromTextFile `filler` puts into `table`. `name` is
/// the constant that names the file. If no file has that name, one in `folder`
/// may stand in. The module records which file is read.
Expected<TableContents> readVocabularyFile(graph::NodeOp table,
                                           graph::NodeOp filler,
                                           mlir::Value name, StringRef folder);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_TABLES_VOCABULARYFILES_H
