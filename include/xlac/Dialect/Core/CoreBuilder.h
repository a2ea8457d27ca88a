//===- CoreBuilder.h - Builds core ops from their operands ----------------===//

#ifndef XLAC_DIALECT_CORE_COREBUILDER_H
#define XLAC_DIALECT_CORE_COREBUILDER_H

#include "xlac/Dialect/Core/Inference.h"
#include "xlac/Support/Tensor.h"

#include "mlir/IR/Builders.h"

namespace xlac::core {

/// Creates core ops at the insertion point of an OpBuilder, works out their
/// types, and leaves out those that would change nothing. Operands must meet
/// the op's rules in CoreOps.td.
class CoreBuilder {
public:
  using Value = mlir::Value;

  CoreBuilder(mlir::OpBuilder &builder, mlir::Location loc)
      : builder(builder), loc(loc) {}

  mlir::OpBuilder &getBuilder() const { return builder; }
  mlir::Location getLoc() const { return loc; }

  Value constant(mlir::ElementsAttr value);
  /// At the location of an external weight, this is always a blob.
  Value constant(const Tensor &value);
  /// A constant whose every element is `value`, converted to `type`.
  Value splat(DType type, ArrayRef<int64_t> shape, double value);
  /// The same for an integer type, exact over all 64 bits.
  Value integerSplat(DType type, ArrayRef<int64_t> shape, int64_t value);
  Value splatLike(Value like, double value);
  Value iota(DType type, ArrayRef<int64_t> shape, int64_t axis);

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

  Value broadcast(Value input, ArrayRef<int64_t> shape, ArrayRef<int64_t> dims);
  /// Broadcasts with the last dimensions aligned, as NumPy does.
  Value broadcastTo(Value input, ArrayRef<int64_t> shape);
  Value reshape(Value input, ArrayRef<int64_t> shape);
  Value transpose(Value input, ArrayRef<int64_t> permutation);
  Value slice(Value input, ArrayRef<int64_t> starts, ArrayRef<int64_t> sizes,
              ArrayRef<int64_t> strides);
  /// `size` consecutive elements along one axis, and all of the others.
  Value sliceAxis(Value input, int64_t axis, int64_t start, int64_t size);
  /// An empty `interior` stands for none.
  Value pad(Value input, Value value, ArrayRef<int64_t> low,
            ArrayRef<int64_t> high, ArrayRef<int64_t> interior = {});
  Value concat(mlir::ValueRange inputs, int64_t axis);
  Value gather(Value input, Value indices, int64_t axis, int64_t batchDims = 0);
  Value scatter(Combiner combiner, Value input, Value indices, Value updates);

  // Each size is a scalar i64.
  Value mask(Value input, int64_t axis, Value size, Value value);
  Value trim(Value input, int64_t axis, Value size);
  /// Splits `axis` into dimensions of `lengths`.
  Value spread(Value input, int64_t axis, mlir::ValueRange sizes,
               ArrayRef<int64_t> lengths);
  /// Merges a dimension for each of `sizes`, from `axis` on.
  Value compact(Value input, int64_t axis, mlir::ValueRange sizes);

  /// By sum, product, min or max.
  Value reduce(Combiner combiner, Value input, ArrayRef<int64_t> dims);
  Value argReduce(Combiner combiner, Value input, int64_t axis,
                  DType indexType);
  Value scan(Combiner combiner, Value input, int64_t axis);
  Value sort(Value input, int64_t count);
  /// The first `count` frequencies.
  Value fourier(Value input, int64_t axis, int64_t count, bool isInverse);
  Value window(Combiner combiner, Value input, ArrayRef<int64_t> sizes,
               const Sliding &sliding);
  Value dot(Value lhs, Value rhs);
  Value conv(Value input, Value filter, const Sliding &sliding,
             int64_t groups = 1);

  void check(Value condition, const Twine &message);

private:
  template <typename Op, typename... Arguments>
  Value create(DType type, ArrayRef<int64_t> shape, Arguments... arguments) {
    return Op::create(builder, loc,
                      getTensorType(builder.getContext(), type, shape),
                      arguments...);
  }

  mlir::OpBuilder &builder;
  mlir::Location loc;
};

/// A copy of `op` with other operands and another type of result.
mlir::Value recreate(CoreBuilder &b, mlir::Operation *op,
                     mlir::ValueRange operands, DType type,
                     ArrayRef<int64_t> shape);

/// A copy of the dot or convolution `op`, which sums products of `lhs` and
/// `rhs` in `type`.
mlir::Value recreateProduct(CoreBuilder &b, mlir::Operation *op,
                            mlir::Value lhs, mlir::Value rhs, DType type);

/// Moves the padding of `op` into a `core.pad` of its input with `value`.
void makePaddingExplicit(mlir::OpBuilder &builder, ConvOp op, double value = 0);

/// A copy of an element-wise op, which takes the shape of `operands`.
mlir::Value recreate(CoreBuilder &b, mlir::Operation *op,
                     mlir::ValueRange operands);

} // namespace xlac::core

#endif // XLAC_DIALECT_CORE_COREBUILDER_H
