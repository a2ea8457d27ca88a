//===- Bounds.h - How far a right result may be from the reference --------===//
//
// A running error analysis. Beside each element it carries how far another
// implementation may be from it that differs only by rounding: one that sums in
// another order, fuses multiplications with additions, keeps more digits,
// flushes denormals, and has functions as exact as
// docs/reference/numerics.md says.
//
// Each distance is carried twice. The worst one adds errors up. It is tight
// after a few ops, but grows exponentially through a deep network. The likely
// one takes errors to be independent and adds their squares, so it grows no
// faster than real errors do. The worst one is kept within a fixed multiple of
// it, which is the room for errors that are not independent.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_REFERENCE_BOUNDS_H
#define XLAC_REFERENCE_BOUNDS_H

#include "xlac/Support/Tensor.h"

#include "mlir/IR/Operation.h"

#include <optional>

namespace xlac {

struct BoundedTensor {
  /// Tensors of f64, in the shape of the value.
  struct Distances {
    Tensor worst, likely;
  };

  /// A tensor whose elements may be anything.
  static BoundedTensor unbounded(const Tensor &value);

  bool isExact() const { return !distances; }

  /// For each element, as f64, the distance beyond which another result is
  /// wrong. Where that is infinite, any result is right; elsewhere NaN and the
  /// infinities must be the same. It exceeds the usual tolerance of the largest
  /// element only where the likely error does.
  Tensor getBounds() const;

  Tensor value;
  /// Nothing if every implementation gives these very elements.
  std::optional<Distances> distances = std::nullopt;
};

/// What evaluate() gives, with its distances.
BoundedTensor evaluateWithBounds(mlir::Operation *op,
                                 ArrayRef<BoundedTensor> operands);

/// Room for the rounding errors of a deep network in a floating-point `type`,
/// relative to a tensor's largest element.
double getUsualTolerance(DType type);

} // namespace xlac

#endif // XLAC_REFERENCE_BOUNDS_H
