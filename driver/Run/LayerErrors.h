//===- LayerErrors.h - What rounding costs in each layer ------------------===//

#ifndef XLAC_DRIVER_RUN_LAYERERRORS_H
#define XLAC_DRIVER_RUN_LAYERERRORS_H

#include "xlac/Driver/Pipeline/Compilation.h"

#include <cmath>

namespace xlac {

/// A product with constant weights, or a gather from a table of them.
struct LayerError {
  enum class Method : uint8_t {
    KnownRanges,
    ScaledInRun,
    Bf16Products,
    WeightsOnly,
    Unrounded
  };

  /// The norm of the errors over that of the results.
  double getRelativeNorm() const {
    return noise == 0 ? 0 : std::sqrt(noise / signal);
  }

  /// Empty if the op has no name.
  std::string node;
  Method method = Method::Unrounded;
  /// The type that the weights are stored in.
  DType weights = DType::F32;
  /// The sums of the squares of its errors, and of its unrounded results.
  double noise = 0, signal = 0;
};

/// Runs the simplified `module` once, and measures each layer on the input that
/// it gets without rounding, as `compilation` rounds it. Ops that come from one
/// node and are computed alike count as one. This uses `module` up.
Expected<std::vector<LayerError>> measureLayers(Compilation &compilation,
                                                mlir::ModuleOp module,
                                                ArrayRef<Tensor> inputs);

} // namespace xlac

#endif // XLAC_DRIVER_RUN_LAYERERRORS_H
