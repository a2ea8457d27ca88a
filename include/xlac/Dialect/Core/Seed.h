//===- Seed.h - The variable that seeds a model's random ops --------------===//

#ifndef XLAC_DIALECT_CORE_SEED_H
#define XLAC_DIALECT_CORE_SEED_H

#include "xlac/Dialect/Core/CoreOps.h"

#include "mlir/IR/BuiltinOps.h"

namespace xlac::core {

/// The variable of `module` that is marked `seed`, or null if it has none.
VariableOp findSeed(mlir::ModuleOp module);

/// Makes `value` the seed of every start that is given none.
void fixSeed(VariableOp seed, uint64_t value);
/// The value that fixSeed() gave, or nothing if the system is to choose.
std::optional<uint64_t> getFixedSeed(VariableOp seed);

} // namespace xlac::core

#endif // XLAC_DIALECT_CORE_SEED_H
