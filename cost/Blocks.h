//===- Blocks.h - The cycles of straight-line code ------------------------===//

#ifndef XLAC_COST_BLOCKS_H
#define XLAC_COST_BLOCKS_H

#include "xlac/Dialect/Core/Target.h"

namespace xlac::cost {

/// For each block in `module`, the cycles of one pass on an out-of-order core,
/// without those of the loops, branches and bodies that it calls.
DenseMap<mlir::Block *, double> estimateBlockCycles(mlir::ModuleOp module,
                                                    core::TargetAttr target);

} // namespace xlac::cost

#endif // XLAC_COST_BLOCKS_H
