//===- CoreInterfaces.h - What passes ask of a core op --------------------===//

#ifndef XLAC_DIALECT_CORE_COREINTERFACES_H
#define XLAC_DIALECT_CORE_COREINTERFACES_H

#include "xlac/Support/Shape.h"

#include "mlir/IR/OpImplementation.h"

#include "xlac/Dialect/Core/CoreEnums.h.inc"

namespace xlac::core {

class CoreBuilder;

/// The element at position `i` of `resultDim` in a result reads position
/// `start + i * stride` of a dimension of an operand.
struct DimMap {
  int64_t resultDim;
  int64_t stride = 1;
  int64_t start = 0;
};

/// What an op does with the elements of an operand.
enum class OperandRole : uint8_t {
  /// It does arithmetic on them, or compares them.
  Computed,
  /// They become elements of the result, unchanged.
  Copied,
  /// Their bits become elements of another type.
  Reinterpreted,
  /// They choose among the elements of other operands, as indices do.
  Selecting,
};

/// Which producers of an operand may be computed where the operand is read.
/// Each admits less than the one before.
enum class Admits : uint8_t {
  /// The op reads each element at most once.
  Anything,
  /// The op reads elements repeatedly, so it admits only what costs nothing.
  Views,
  /// The op is an inner loop that needs a constant stride in each dimension.
  StridedViews,
  /// The same, and the last dimension must stay the last.
  RowViews,
  /// The op needs the elements in memory, in order.
  Reshapes,
};

/// Whether the element-wise ops after a hero may run in its kernel.
enum class Epilogue : uint8_t {
  None,
  /// They may, and the result needs a buffer that no input uses.
  OutOfPlace,
  /// They may, and each element of the result is written only once, at the
  /// end. So it can replace an input that only those ops read.
  InPlace,
};

using UndoTranspose = function_ref<mlir::Value(mlir::Value)>;

/// Ops whose result at an index depends only on the operands at that index.
template <typename Op>
class IsElementwise : public mlir::OpTrait::TraitBase<Op, IsElementwise> {};

/// Ops whose every element is an element of their one operand, at a position
/// known at compile time. A reshape keeps each element's offset, and the other
/// views map every dimension.
template <typename Op>
class IsView : public mlir::OpTrait::TraitBase<Op, IsView> {};

/// Ops that say how the weights of a hero are stored. They always join the
/// kernel that reads them, and that hero's emitter reads their operand
/// directly.
template <typename Op>
class IsLayout : public mlir::OpTrait::TraitBase<Op, IsLayout> {};

inline bool isElementwise(mlir::Operation *op) {
  return op->hasTrait<IsElementwise>();
}
inline bool isView(mlir::Operation *op) { return op->hasTrait<IsView>(); }
inline bool isLayout(mlir::Operation *op) { return op->hasTrait<IsLayout>(); }

/// Whether `op` is a source that needs no memory, such as a splat or an iota.
bool isGenerator(mlir::Operation *op);

/// Whether `op` is a tensor op that computes with the elements of an operand,
/// rather than only moving them.
bool isArithmetic(mlir::Operation *op);

/// The kind of kernel that `op` needs; `loop` if it is no hero and fits in any.
FusionKind getFusionKind(mlir::Operation *op);

/// Whether `op` is a hero that takes an epilogue.
bool takesEpilogue(mlir::Operation *op);

} // namespace xlac::core

#include "xlac/Dialect/Core/CoreInterfaces.h.inc"

#endif // XLAC_DIALECT_CORE_COREINTERFACES_H
