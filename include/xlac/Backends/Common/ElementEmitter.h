//===- ElementEmitter.h - Code for elements of a fusion -------------------===//

#ifndef XLAC_BACKENDS_COMMON_ELEMENTEMITTER_H
#define XLAC_BACKENDS_COMMON_ELEMENTEMITTER_H

#include "xlac/Backends/Common/KernelBuilder.h"
#include "xlac/Dialect/Core/CoreOps.h"

#include <functional>

namespace xlac {

/// Turns a value in a fusion and an offset into the code for that element. A
/// target's skeleton supplies the loops, and the results of the ops that need
/// loops of their own.
class ElementEmitter {
public:
  using Value = mlir::Value;
  /// Emits the report that the check with an ordinal has failed.
  using FailureEmitter = std::function<void(int32_t)>;

  /// `pointers` has the address of each input and then of each result, aligned
  /// to `alignment` bytes, or to their element if that is 0.
  ElementEmitter(KernelBuilder &b, core::FusionOp fusion,
                 ArrayRef<Value> pointers, int64_t alignment,
                 FailureEmitter emitFailure);

  KernelBuilder &getBuilder() const { return b; }
  core::FusionOp getFusion() const { return fusion; }

  /// The elements of `tensor` at `offset`: a scalar if they are the same in all
  /// lanes. Each is emitted once for as long as it stays visible.
  Value emit(Value tensor, const Index &offset);

  /// The same by coordinates, with the scalar `fill` where they are outside.
  Value emitPadded(Value tensor, Coordinates coordinates, Value fill);

  /// Gives the elements of `tensor` at `offset`.
  void define(Value tensor, const Index &offset, Value elements);

  /// Gives the elements of `tensor` at whatever offset they are next asked for.
  /// This is how a skeleton supplies the result of its own loop: the fusion
  /// passes have proved that only the current elements are read.
  void pin(Value tensor, Value elements) { pinned[tensor] = elements; }

  /// The scalar `size` as that of a dimension of `length`.
  Index emitSize(Value size, int64_t length);

  /// States that `position` is below the scalar `size` in every lane, for the
  /// rest of the current block. A mask with that size then costs nothing there.
  void assumeBelow(const Index &position, Value size);

  /// Whether `mask` keeps the elements at `offset`; null if it surely does.
  Value isKept(core::MaskOp mask, const Index &offset);

  /// Stores the results and runs the checks whose tensors `selects` picks.
  void emitRoots(const Index &offset,
                 function_ref<bool(Value)> selects = nullptr);

  /// The values that are stored or checked.
  ArrayRef<Value> getRoots() const { return roots; }

  const Buffer &getResultBuffer(unsigned result) const {
    return buffers[fusion->getNumOperands() + result];
  }

  void streamInput(unsigned input) { buffers[input].isStreamed = true; }
  void streamResult(unsigned result) {
    buffers[fusion->getNumOperands() + result].isStreamed = true;
  }

  /// The buffer that holds `tensor` in order; null if it is computed or viewed.
  const Buffer *findBuffer(Value tensor) const;

private:
  Value emitOp(mlir::Operation *op, const Index &offset);

  KernelBuilder &b;
  IndexSpace &space;
  core::FusionOp fusion;
  FailureEmitter emitFailure;
  SmallVector<Buffer> buffers;
  /// The results, and then the conditions of the checks.
  Values roots;
  DenseMap<Value, std::map<Index, Value>> emitted;
  DenseMap<Value, Value> pinned;
  DenseMap<std::pair<Value, int64_t>, std::pair<Index, Value>> sizes;
  /// For a size and a position, whether that is below it.
  DenseMap<Value, std::map<Index, Value>> comparisons;
};

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_ELEMENTEMITTER_H
