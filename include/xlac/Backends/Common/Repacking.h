//===- Repacking.h - Laying weights out anew ------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_REPACKING_H
#define XLAC_BACKENDS_COMMON_REPACKING_H

#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Support/Constants.h"

namespace xlac {

/// The value that `build` makes of the constant `weights`, worked out now.
Tensor evaluateOn(core::ConstantOp weights,
                  function_ref<mlir::Value(core::CoreBuilder &)> build);

/// Erases the tensor ops under `root` that nothing needs. It frees no blob.
void eraseDeadOps(mlir::Operation *root);

/// Counts the constant ops that hold each attribute, so that a blob can be
/// freed with the last of them and the weights are never held twice.
class BlobHolders {
public:
  explicit BlobHolders(mlir::Operation *root) {
    root->walk([&](core::ConstantOp op) { add(op); });
  }

  void add(core::ConstantOp op) { ++counts[op.getValue()]; }

  /// Frees the blob of `op` if nothing uses it. The op is then for erasing.
  void releaseIfUnused(core::ConstantOp op) {
    if (op->use_empty() && --counts[op.getValue()] == 0)
      releaseBlob(op.getValue());
  }

private:
  DenseMap<mlir::Attribute, int64_t> counts;
};

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_REPACKING_H
