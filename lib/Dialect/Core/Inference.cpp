//===- Inference.cpp - Result types of core ops ---------------------------===//

#include "xlac/Dialect/Core/Inference.h"

using namespace xlac;
using namespace xlac::core;

static std::optional<DType> onlyIf(bool valid, DType type) {
  return valid ? std::optional(type) : std::nullopt;
}

std::optional<DType> core::inferType(UnaryKind kind, DType type) {
  switch (kind) {
  case UnaryKind::Abs:
    return onlyIf(type != DType::Bool, getPartType(type));
  case UnaryKind::Neg:
    return onlyIf(type != DType::Bool, type);
  case UnaryKind::Sqrt:
  case UnaryKind::Rsqrt:
  case UnaryKind::Exp:
  case UnaryKind::Log:
  case UnaryKind::Tanh:
  case UnaryKind::Logistic:
    return onlyIf(isFloat(type) || isComplex(type), type);
  case UnaryKind::Floor:
  case UnaryKind::Ceil:
  case UnaryKind::RoundEven:
  case UnaryKind::Expm1:
  case UnaryKind::Log1p:
  case UnaryKind::Erf:
  case UnaryKind::Erfc:
  case UnaryKind::Sin:
  case UnaryKind::Cos:
    return onlyIf(isFloat(type), type);
  case UnaryKind::Not:
    return onlyIf(isInteger(type) || type == DType::Bool, type);
  case UnaryKind::PopCount:
    return onlyIf(isInteger(type), type);
  case UnaryKind::Real:
  case UnaryKind::Imag:
    return onlyIf(isComplex(type), getPartType(type));
  case UnaryKind::Fingerprint:
    return onlyIf(isString(type), DType::U64);
  }
  llvm_unreachable("unknown unary kind");
}

std::optional<DType> core::inferType(BinaryKind kind, DType type) {
  switch (kind) {
  case BinaryKind::Add:
  case BinaryKind::Sub:
  case BinaryKind::Mul:
  case BinaryKind::Div:
    return onlyIf(type != DType::Bool, type);
  case BinaryKind::Rem:
    return onlyIf(isInteger(type) || isFloat(type), type);
  case BinaryKind::Pow:
  case BinaryKind::Atan2:
    return onlyIf(isFloat(type), type);
  case BinaryKind::Min:
  case BinaryKind::Max:
    return onlyIf(!isComplex(type), type);
  case BinaryKind::And:
  case BinaryKind::Or:
  case BinaryKind::Xor:
    return onlyIf(isInteger(type) || type == DType::Bool, type);
  case BinaryKind::ShiftLeft:
  case BinaryKind::ShiftRight:
    return onlyIf(isInteger(type), type);
  case BinaryKind::Complex:
    return onlyIf(type == DType::F32 || type == DType::F64,
                  getComplexType(type));
  }
  llvm_unreachable("unknown binary kind");
}

Sliding Sliding::plain(int64_t spatialRank) {
  Shape ones(spatialRank, 1), zeros(spatialRank, 0);
  return {ones, ones, zeros, zeros};
}

Sliding Sliding::of(ConvOp op) {
  return {Shape(op.getStrides()), Shape(op.getDilations()), Shape(op.getLow()),
          Shape(op.getHigh())};
}

Sliding Sliding::of(WindowOp op) {
  return {Shape(op.getStrides()), Shape(op.getStrides().size(), 1),
          Shape(op.getLow()), Shape(op.getHigh())};
}

bool Sliding::isPadded() const {
  return llvm::sum_of(low) + llvm::sum_of(high) > 0;
}

Shape core::inferSlidingShape(ArrayRef<int64_t> input, ArrayRef<int64_t> window,
                              const Sliding &sliding, int64_t channels) {
  Shape shape = {input.front()};
  for (auto [dim, taps] : llvm::enumerate(window)) {
    int64_t padded = input[dim + 1] + sliding.low[dim] + sliding.high[dim];
    int64_t span = (taps - 1) * sliding.dilations[dim] + 1;
    shape.push_back(padded < span ? 0
                                  : (padded - span) / sliding.strides[dim] + 1);
  }
  shape.push_back(channels);
  return shape;
}

Shape core::inferPadShape(ArrayRef<int64_t> input, ArrayRef<int64_t> low,
                          ArrayRef<int64_t> high, ArrayRef<int64_t> interior) {
  Shape shape;
  for (auto [size, before, after, between] :
       llvm::zip_equal(input, low, high, interior))
    shape.push_back(before + size + std::max<int64_t>(size - 1, 0) * between +
                    after);
  return shape;
}

Shape core::inferGatherShape(ArrayRef<int64_t> input, ArrayRef<int64_t> indices,
                             int64_t axis, int64_t batchDims) {
  Shape shape(input.take_front(axis));
  llvm::append_range(shape, indices.drop_front(batchDims));
  llvm::append_range(shape, input.drop_front(axis + 1));
  return shape;
}

Shape core::inferCompactShape(ArrayRef<int64_t> input, int64_t axis,
                              size_t count) {
  Shape shape(input.take_front(axis));
  shape.push_back(getNumElements(input.slice(axis, count)));
  llvm::append_range(shape, input.drop_front(axis + count));
  return shape;
}

Shape core::inferReduceShape(ArrayRef<int64_t> input, ArrayRef<int64_t> dims) {
  Shape shape;
  for (auto [dim, size] : llvm::enumerate(input))
    if (!llvm::is_contained(dims, static_cast<int64_t>(dim)))
      shape.push_back(size);
  return shape;
}

Shape core::inferTransposeShape(ArrayRef<int64_t> input,
                                ArrayRef<int64_t> permutation) {
  Shape shape;
  for (int64_t dim : permutation)
    shape.push_back(input[dim]);
  return shape;
}
