//===- SizedBuilder.h - Builds core ops on tensors of any size ------------===//
//
// Each method does to the real elements of its operands what the core op of its
// name does to a tensor of fixed size. It adds whatever keeps the padding out
// of the result, so a lowering never sees the padding.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_SIZES_SIZEDBUILDER_H
#define XLAC_PASSES_LEGALIZE_SIZES_SIZEDBUILDER_H

#include "SizeTable.h"

namespace xlac::legalize {

using core::BinaryKind;
using core::Combiner;
using core::Predicate;
using core::UnaryKind;
using mlir::Value;

/// Sizes that an op needs to be equal must be one formula, or must have been
/// made so with learn(). A size that is given for a dimension must not be
/// negative in any run that succeeds.
class SizedBuilder {
public:
  SizedBuilder(mlir::OpBuilder &builder, mlir::Location loc, SizeTable &table)
      : b(builder, loc), table(table) {}

  mlir::OpBuilder &getBuilder() const { return b.getBuilder(); }
  mlir::Location getLoc() const { return b.getLoc(); }

  //===--- Sizes ----------------------------------------------------------===//

  // A lowering reads shapes through these. The type of a tensor, and so
  // getShape() and getNumElements(), have only the bounds.
  Dims getDims(Value tensor) const { return resolve(table.getDims(tensor)); }
  Size getDim(Value tensor, int64_t axis) const {
    return getDims(tensor)[axis];
  }
  Size getCount(Value tensor) const { return getDims(tensor).getCount(); }
  bool isFixed(Value tensor) const { return table.isFixed(tensor); }

  /// `size` in the form that this builder has learnt for it.
  Size resolve(Size size) const;
  Dims resolve(const Dims &dims) const;

  /// A scalar of any numeric type.
  Value materialize(Size size, DType type = DType::I64) {
    return table.materialize(b, resolve(size), type);
  }
  /// A vector of an integer type.
  Value integers(DType type, const Dims &sizes);
  /// A tensor whose every element is `size`.
  Value splatSize(DType type, const Dims &dims, Size size) {
    return broadcastTo(materialize(size, type), dims);
  }

  /// The elements of `input` in a tensor of `dims`, at the same positions. Any
  /// that `input` lacks are unspecified.
  Value resize(Value input, const Dims &dims);
  /// Fills the padding of `axis`, if it has any, with the scalar `value`.
  Value mask(Value input, int64_t axis, Value value);
  /// Says that no padding of `input` needs to be computed, for a reader whose
  /// own shape would not show that.
  Value trim(Value input);

  //===--- Sources and element-wise ops -----------------------------------===//

  Value constant(mlir::ElementsAttr value) { return b.constant(value); }
  Value constant(const Tensor &value) { return b.constant(value); }
  Value splat(DType type, const Dims &dims, double value);
  Value integerSplat(DType type, const Dims &dims, int64_t value);
  Value splatLike(Value like, double value) {
    return splat(getDType(like), getDims(like), value);
  }
  Value iota(DType type, const Dims &dims, int64_t axis);

  Value unary(UnaryKind kind, Value input);
  Value binary(BinaryKind kind, Value lhs, Value rhs);
  Value add(Value lhs, Value rhs) { return binary(BinaryKind::Add, lhs, rhs); }
  Value sub(Value lhs, Value rhs) { return binary(BinaryKind::Sub, lhs, rhs); }
  Value mul(Value lhs, Value rhs) { return binary(BinaryKind::Mul, lhs, rhs); }
  Value div(Value lhs, Value rhs) { return binary(BinaryKind::Div, lhs, rhs); }
  Value min(Value lhs, Value rhs) { return binary(BinaryKind::Min, lhs, rhs); }
  Value max(Value lhs, Value rhs) { return binary(BinaryKind::Max, lhs, rhs); }
  Value compare(Predicate predicate, Value lhs, Value rhs);
  Value select(Value condition, Value onTrue, Value onFalse);
  Value convert(Value input, DType type);
  Value bitcast(Value input, DType type);

  //===--- Data movement --------------------------------------------------===//

  /// A size of `input` may also be 1 in some runs, and match in the others.
  Value broadcast(Value input, const Dims &dims, ArrayRef<int64_t> axes);
  /// Broadcasts with the last dimensions aligned, as NumPy does.
  Value broadcastTo(Value input, const Dims &dims);
  /// The number of elements must be the same in every run, by any formula.
  Value reshape(Value input, const Dims &dims);
  Value transpose(Value input, ArrayRef<int64_t> permutation);
  Value slice(Value input, const Dims &starts, const Dims &sizes,
              ArrayRef<int64_t> strides);
  /// `size` consecutive elements along one axis, and all of the others.
  Value sliceAxis(Value input, int64_t axis, Size start, Size size);
  /// An empty `interior` stands for none.
  Value pad(Value input, Value value, const Dims &low, const Dims &high,
            ArrayRef<int64_t> interior = {});
  Value concat(mlir::ValueRange inputs, int64_t axis);
  /// An index in the padding gives unspecified elements, so it is not clamped
  /// as it would be on an axis of fixed size.
  Value gather(Value input, Value indices, int64_t axis, int64_t batchDims = 0);
  Value scatter(Combiner combiner, Value input, Value indices, Value updates);

  //===--- Ops that combine elements --------------------------------------===//

  /// By sum, product, min or max.
  Value reduce(Combiner combiner, Value input, ArrayRef<int64_t> axes);
  Value argReduce(Combiner combiner, Value input, int64_t axis,
                  DType indexType);
  Value scan(Combiner combiner, Value input, int64_t axis);
  Value sort(Value input, Size count);
  /// The length along `axis` must be fixed.
  Value fourier(Value input, int64_t axis, int64_t count, bool isInverse);
  Value window(Combiner combiner, Value input, ArrayRef<int64_t> sizes,
               const core::Sliding &sliding);
  Value dot(Value lhs, Value rhs);
  /// The taps must be fixed, and with several groups the whole filter.
  Value conv(Value input, Value filter, const core::Sliding &sliding,
             int64_t groups = 1);

  void check(Value condition, const Twine &message);

protected:
  /// From now on, takes `size` to be `known`.
  void learn(Size size, Size known);

private:
  /// `dims` as the shape of a tensor.
  Dims toShape(const Dims &dims) const;
  /// Gives a new value, whose type has their bounds, its `dims`.
  Value define(Value tensor, const Dims &dims);
  /// Cuts or extends each dimension of a type to `shape`.
  Value fitBounds(Value input, ArrayRef<int64_t> shape);
  /// Gives operands that must have one shape the same bounds.
  Dims unify(ArrayRef<Value *> operands);
  Size unify(Size lhs, Size rhs);

  Value maskWithIdentity(Value input, ArrayRef<int64_t> axes,
                         Combiner combiner);
  Value stretch(Value input, int64_t axis, Size size);
  Value gatherEvery(Value input, int64_t axis, Size start, Size count,
                    int64_t stride);
  Value concatAfterPadding(ArrayRef<Value> inputs, int64_t axis);
  Value regroup(Value input, int64_t axis, const Dims &from, const Dims &to);
  SmallVector<Value> materializeEach(const Dims &sizes);

  core::CoreBuilder b;
  SizeTable &table;
  SmallVector<std::pair<const Formula *, Size>, 0> facts;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_SIZES_SIZEDBUILDER_H
