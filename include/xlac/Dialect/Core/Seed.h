//===- Seed.h - The variable that seeds a model's random ops --------------===//
//
// Random ops that have no seed of their own all read one core.variable, a
// scalar u64 that nothing assigns. It has the attribute `core.seed`, and does
// not start as its `initial`: whoever starts the model gives it a value, or
// else takes one from the system.
//
//     %seed = core.variable 1 {core.seed} dense<0> : tensor<ui64>
//
// With `core.fixed` as well, `initial` takes the place of the system's value.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DIALECT_CORE_SEED_H
#define XLAC_DIALECT_CORE_SEED_H

#include "xlac/Dialect/Core/CoreOps.h"

#include "mlir/IR/BuiltinOps.h"

namespace xlac::core {

void markAsSeed(VariableOp variable);
bool isSeed(VariableOp variable);

/// The seed of `module`, or null if it has none.
VariableOp findSeed(mlir::ModuleOp module);

/// Makes `value` the seed of every start that is given none.
void fixSeed(VariableOp seed, uint64_t value);
/// Nothing if the system is to choose.
std::optional<uint64_t> getFixedSeed(VariableOp seed);

} // namespace xlac::core

#endif // XLAC_DIALECT_CORE_SEED_H
