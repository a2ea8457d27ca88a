//===- Text.h - What passes ask about ops on text -------------------------===//

#ifndef XLAC_DIALECT_CORE_TEXT_H
#define XLAC_DIALECT_CORE_TEXT_H

#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Text/Functions.h"

namespace xlac::core {

const TextFunction &getTextFunction(TextOp op);
const TextTable &getTextTable(TextOp op);

/// Whether the results of `op` may lie in memory that it has written.
bool makesText(TextOp op);

/// Whether `op`, which may be null, makes a pool. Its buffer must last until
/// the end of its block.
bool isPool(mlir::Operation *op);

/// The pool that reserve-text has given `op`, or null.
mlir::Value getPool(TextOp op);

/// Whether text that an iteration makes can outlast it.
bool carriesStrings(WhileOp loop);

} // namespace xlac::core

#endif // XLAC_DIALECT_CORE_TEXT_H
