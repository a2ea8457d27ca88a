//===- DType.h - Element types of tensors ---------------------------------===//

#ifndef XLAC_SUPPORT_DTYPE_H
#define XLAC_SUPPORT_DTYPE_H

#include "xlac/Support/LLVM.h"

#include "mlir/IR/BuiltinTypes.h"

#include <optional>

namespace xlac {

/// In MLIR, signed integers are signless (`i32`), unsigned ones are `ui32`,
/// Bool is `i1` and C64 is `complex<f32>`. In memory a Bool takes one byte.
/// A String is an `xlac_string`, a pointer and a size, as an `i128`. The order
/// is that of the C interface's `xlac_type`.
enum class DType : uint8_t {
  Bool,
  I8,
  I16,
  I32,
  I64,
  U8,
  U16,
  U32,
  U64,
  F16,
  BF16,
  F32,
  F64,
  C64,
  String,
  C128,
};

inline bool isSigned(DType type) {
  return type >= DType::I8 && type <= DType::I64;
}
inline bool isUnsigned(DType type) {
  return type >= DType::U8 && type <= DType::U64;
}
inline bool isInteger(DType type) { return isSigned(type) || isUnsigned(type); }
inline bool isFloat(DType type) {
  return type >= DType::F16 && type <= DType::F64;
}
inline bool isHalf(DType type) {
  return type == DType::F16 || type == DType::BF16;
}
inline bool isComplex(DType type) {
  return type == DType::C64 || type == DType::C128;
}
inline bool isString(DType type) { return type == DType::String; }

/// The type of each part of a complex number. Any other type is its own part.
inline DType getPartType(DType type) {
  if (!isComplex(type))
    return type;
  return type == DType::C64 ? DType::F32 : DType::F64;
}
/// The complex type whose parts are `part`, which is f32 or f64.
inline DType getComplexType(DType part) {
  return part == DType::F64 ? DType::C128 : DType::C64;
}

/// The integer type of 1, 2, 4 or 8 bytes.
inline DType getIntegerType(int64_t bytes, bool isSigned) {
  return static_cast<DType>(
      llvm::to_underlying(isSigned ? DType::I8 : DType::U8) +
      llvm::Log2_64(bytes));
}

int64_t getByteWidth(DType type);

/// The name that users read and write: `bool`, `i32`, `u8`, `bf16`, `c64`.
StringRef getName(DType type);
std::optional<DType> parseDType(StringRef name);

mlir::Type getMlirType(mlir::MLIRContext *context, DType type);
std::optional<DType> toDType(mlir::Type elementType);

} // namespace xlac

#endif // XLAC_SUPPORT_DTYPE_H
