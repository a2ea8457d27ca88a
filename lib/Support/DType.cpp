//===- DType.cpp - Element types of tensors -------------------------------===//

#include "xlac/Support/DType.h"

#include "mlir/IR/Builders.h"

#include <array>

using namespace mlir;
using namespace xlac;

namespace {
struct Description {
  DType type;
  llvm::StringLiteral name;
  int64_t bytes;
};
} // namespace

/// In the order of the enumeration.
static constexpr std::array<Description, 16> descriptions = {{
    {DType::Bool, "bool", 1},
    {DType::I8, "i8", 1},
    {DType::I16, "i16", 2},
    {DType::I32, "i32", 4},
    {DType::I64, "i64", 8},
    {DType::U8, "u8", 1},
    {DType::U16, "u16", 2},
    {DType::U32, "u32", 4},
    {DType::U64, "u64", 8},
    {DType::F16, "f16", 2},
    {DType::BF16, "bf16", 2},
    {DType::F32, "f32", 4},
    {DType::F64, "f64", 8},
    {DType::C64, "c64", 8},
    {DType::String, "string", 16},
    {DType::C128, "c128", 16},
}};

int64_t xlac::getByteWidth(DType type) {
  return descriptions[llvm::to_underlying(type)].bytes;
}

StringRef xlac::getName(DType type) {
  return descriptions[llvm::to_underlying(type)].name;
}

std::optional<DType> xlac::parseDType(StringRef name) {
  for (const Description &description : descriptions)
    if (description.name == name)
      return description.type;
  return std::nullopt;
}

Type xlac::getMlirType(MLIRContext *context, DType type) {
  Builder builder(context);
  switch (type) {
  case DType::Bool:
    return builder.getI1Type();
  case DType::F16:
    return builder.getF16Type();
  case DType::BF16:
    return builder.getBF16Type();
  case DType::F32:
    return builder.getF32Type();
  case DType::F64:
    return builder.getF64Type();
  case DType::C64:
  case DType::C128:
    return ComplexType::get(getMlirType(context, getPartType(type)));
  default:
    return IntegerType::get(context, 8 * getByteWidth(type),
                            isUnsigned(type) ? IntegerType::Unsigned
                                             : IntegerType::Signless);
  }
}

std::optional<DType> xlac::toDType(Type elementType) {
  if (auto integer = dyn_cast<IntegerType>(elementType)) {
    if (integer.isSignlessInteger(1))
      return DType::Bool;
    if (integer.isSignlessInteger(128))
      return DType::String;
    for (const Description &description : descriptions)
      if (8 * description.bytes == integer.getWidth() &&
          (isSigned(description.type)
               ? integer.isSignless()
               : isUnsigned(description.type) && integer.isUnsigned()))
        return description.type;
    return std::nullopt;
  }
  if (elementType.isF32())
    return DType::F32;
  if (elementType.isF64())
    return DType::F64;
  if (elementType.isF16())
    return DType::F16;
  if (elementType.isBF16())
    return DType::BF16;
  if (auto complex = dyn_cast<ComplexType>(elementType))
    if (Type part = complex.getElementType(); part.isF32() || part.isF64())
      return part.isF32() ? DType::C64 : DType::C128;
  return std::nullopt;
}
