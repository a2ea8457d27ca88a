//===- MultiplyAdd.h - Instructions that sum several products -------------===//

#ifndef XLAC_BACKENDS_CPU_MULTIPLYADD_H
#define XLAC_BACKENDS_CPU_MULTIPLYADD_H

#include "xlac/Backends/Common/KernelBuilder.h"
#include "xlac/Dialect/Core/Target.h"

namespace xlac::cpu {

/// How a target adds products to a vector of 32-bit sums, if their left operand
/// is narrower than those.
class MultiplyAdd {
public:
  /// Nothing if the target must widen operands of `lhs`, and take one at a
  /// time.
  static std::optional<MultiplyAdd> find(DType lhs, core::TargetAttr target);

  /// The products that each lane takes, of neighbours along the depth.
  int64_t getInterleave() const { return 4 * getRows() / getByteWidth(lhs); }
  /// The rows that it takes at once. Its sums have a register for each.
  int64_t getRows() const {
    return instruction == Instructions::Usmmla ? 2 : 1;
  }
  DType getRhsType() const { return lhs == DType::U8 ? DType::I8 : lhs; }

  /// Whether `rhs` has that type or a narrower one, or is bytes with factors
  /// that it applies.
  bool takes(mlir::Value rhs) const;

  /// Whether it sums pairs of products in 16 bits, where they can saturate.
  bool saturates() const { return instruction == Instructions::Pmaddubsw; }

  /// The registers that it needs beside its operands and the sums.
  int64_t getTemporaries() const;

  /// Makes a register of `lanes` from the neighbours in each of its `rows`.
  static mlir::Value arrangeLeft(KernelBuilder &b, ArrayRef<mlir::Value> rows,
                                 int64_t lanes);

  /// `right` has the neighbours of as many columns as a register has lanes.
  mlir::Value emit(KernelBuilder &b, mlir::Value left, mlir::Value right,
                   mlir::Value sums) const;

  /// The columns of one row among `sums` of two rows.
  static mlir::Value getRow(KernelBuilder &b, mlir::Value sums, int64_t row);

  /// For one that saturates: takes two steps at once, sums their products in 16
  /// bits, and multiplies each lane of that by its i16 in `factors`.
  static mlir::Value emitTwo(KernelBuilder &b, ArrayRef<mlir::Value> left,
                             ArrayRef<mlir::Value> right, mlir::Value factors,
                             mlir::Value sums);

private:
  MultiplyAdd(Instructions instruction, DType lhs)
      : instruction(instruction), lhs(lhs) {}

  Instructions instruction;
  DType lhs;
};

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_MULTIPLYADD_H
