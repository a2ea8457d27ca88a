//===- Widening.h - Reading weights as they are stored --------------------===//
//
// Weights of 8 or 16 bits stay so in memory. The ops that make wider numbers of
// them are neither folded nor given a kernel, but run wherever the weights are
// read. Those *widening* ops are converts and basic arithmetic, whose other
// operands are small constants, such as a scale for each channel:
//
//   %wide = core.convert %codes : tensor<64x64xi8> -> tensor<64x64xf32>
//   %weights = core.binary mul %wide, %scales
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_ANALYSIS_WIDENING_H
#define XLAC_ANALYSIS_WIDENING_H

#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac {

/// A constant of fewer elements is not worth keeping narrow, or sharing.
inline constexpr int64_t minWeightElements = 1024;

/// The way from stored weights to a value that is read from them.
struct WeightsPath {
  /// Nothing unless `value` comes from weights by a few reshapes, transposes,
  /// slices and widening ops.
  static std::optional<WeightsPath> to(mlir::Value value);

  /// Whether the steps keep every element at its offset.
  bool isInOrder() const;

  /// The result of a large `core.constant`, or of a `core.unpack`.
  mlir::Value stored;
  /// For each op on the way, the operand that has the weights. The first is
  /// `stored`.
  SmallVector<mlir::OpOperand *, 4> steps;
};

/// Whether `op` is an element-wise op on such a path.
bool isWidening(mlir::Operation *op);

/// Whether `op` is on a path with a widening op or a `core.unpack` before it,
/// or is one of those. Its result in memory would be a second copy of weights.
bool decodesWeights(mlir::Operation *op);

} // namespace xlac

#endif // XLAC_ANALYSIS_WIDENING_H
