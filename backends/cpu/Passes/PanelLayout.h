//===- PanelLayout.h - One way to cut weights into panels -----------------===//

#ifndef XLAC_BACKENDS_CPU_PASSES_PANELLAYOUT_H
#define XLAC_BACKENDS_CPU_PASSES_PANELLAYOUT_H

#include "xlac/Dialect/Core/CoreBuilder.h"

namespace xlac::cpu {

/// The result type and the attributes of a `core.unpack`.
struct PanelLayout {
  /// As LayoutChoices keeps it.
  static PanelLayout fromNumbers(ArrayRef<int64_t> numbers);
  Shape toNumbers() const;

  /// Whether the two are for operands of the same form.
  bool servesAs(const PanelLayout &other) const {
    return shape == other.shape && batchDims == other.batchDims &&
           groups == other.groups;
  }

  /// Builds the panels of `weights`, which has the elements of `shape`.
  mlir::Value pack(core::CoreBuilder &b, mlir::Value weights) const;
  mlir::Value unpack(core::CoreBuilder &b, mlir::Value packed) const;

  Shape shape;
  int64_t batchDims = 0, groups = 1, width = 1, interleave = 1;
};

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PASSES_PANELLAYOUT_H
