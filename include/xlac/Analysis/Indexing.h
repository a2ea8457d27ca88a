//===- Indexing.h - Which elements an op reads ----------------------------===//

#ifndef XLAC_ANALYSIS_INDEXING_H
#define XLAC_ANALYSIS_INDEXING_H

#include "xlac/Analysis/Index.h"
#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac {

/// The operands that `op` reads at the offset at which its result is read: all
/// of an element-wise op, and the input of a reshape, a mask or a trim.
mlir::ValueRange getAlignedOperands(mlir::Operation *op);

/// Whether `op` has such operands. Any others that it has are scalars.
bool keepsOffsets(mlir::Operation *op);
/// Whether `use` is one of them.
bool keepsOffsets(mlir::OpOperand &use);

/// The offset in the first operand of `op`, which is a view or keeps offsets,
/// of the element at `offset` in its result.
Index getOperandOffset(IndexSpace &space, mlir::Operation *op,
                       const Index &offset);

/// The tensor whose memory serves for `tensor`: what it is a reshape or a trim
/// of, or else itself.
mlir::Value skipReshapes(mlir::Value tensor);

/// Whether `tensor` is a constant or an input of the model, whose memory no
/// kernel may write to.
bool isReadOnly(mlir::Value tensor);

/// The shape of a reduction, with unit dimensions dropped and neighbours of one
/// kind merged. Reductions of equal form can share a loop.
class ReductionForm {
public:
  explicit ReductionForm(core::ReduceOp op);

  int64_t getKeptSize() const { return getNumElements(getSizes(false)); }
  int64_t getReducedSize() const { return getNumElements(getSizes(true)); }
  int64_t getInputSize() const { return getNumElements(sizes); }

  /// Whether elements that are neighbours in memory are combined.
  bool isRow() const { return endsReduced; }

  /// The size of the last dimension: reduced in a row form, otherwise kept.
  int64_t getMinorSize() const { return sizes.empty() ? 1 : sizes.back(); }

  /// The offset in the input of element `reduced` of those that make result
  /// `kept`.
  Index getInputOffset(IndexSpace &space, const Index &kept,
                       const Index &reduced) const;

  bool operator==(const ReductionForm &) const = default;

  /// The dimensions, which are alternately kept and reduced.
  ArrayRef<int64_t> getDims() const { return sizes; }
  bool isReduced(size_t dim) const {
    return ((sizes.size() - dim) % 2 == 1) == endsReduced;
  }

private:
  Shape getSizes(bool reduced) const;

  Shape sizes;
  bool endsReduced = false;
};

} // namespace xlac

#endif // XLAC_ANALYSIS_INDEXING_H
