//===- Reducer.h - Code that combines elements ----------------------------===//

#ifndef XLAC_BACKENDS_COMMON_REDUCER_H
#define XLAC_BACKENDS_COMMON_REDUCER_H

#include "xlac/Backends/Common/KernelBuilder.h"
#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac {

/// The arithmetic of a combiner. A state stands for some of the elements: it is
/// their combination and, for argmin and argmax, its position.
class Reducer {
public:
  Reducer(KernelBuilder &b, core::Combiner combiner, DType type)
      : b(b), combiner(combiner), type(type), resultType(type) {}
  Reducer(KernelBuilder &b, core::ReduceOp op);

  /// The number of values in a state.
  size_t getSize() const;

  /// The state of no elements.
  Values getIdentity(int64_t width = 1) const;

  /// The state of the one `element` at `position` among those to combine.
  Values lift(mlir::Value element, const Index &position) const;

  Values combine(ArrayRef<mlir::Value> lhs, ArrayRef<mlir::Value> rhs) const;
  /// The same, and cheaper, if in each lane `later` is of later positions.
  Values append(ArrayRef<mlir::Value> state, ArrayRef<mlir::Value> later) const;

  /// The same for a combiner whose state is one value.
  mlir::Value combineElements(mlir::Value lhs, mlir::Value rhs) const;

  /// `state`, followed by empty lanes up to `width`.
  Values widen(ArrayRef<mlir::Value> state, int64_t width) const;

  /// Combines all lanes of `state` into one.
  Values combineLanes(ArrayRef<mlir::Value> state) const;

  mlir::Value getResult(ArrayRef<mlir::Value> state) const;

private:
  mlir::Value getExtreme(bool greatest) const;

  KernelBuilder &b;
  core::Combiner combiner;
  DType type, resultType;
};

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_REDUCER_H
