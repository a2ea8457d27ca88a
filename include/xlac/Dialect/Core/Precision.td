//===- Precision.td - The numbers that products work on -------------------===//

#ifndef XLAC_DIALECT_CORE_PRECISION_TD
#define XLAC_DIALECT_CORE_PRECISION_TD

include "mlir/IR/EnumAttr.td"

def Core_Precision : I32Enum<"Precision", "rounding of a product's operands", [
  I32EnumCase<"F32", 0, "f32">, I32EnumCase<"TF32", 1, "tf32">,
  I32EnumCase<"F16", 2, "f16">, I32EnumCase<"BF16", 3, "bf16">,
  I32EnumCase<"Int8", 4, "int8">]> {
  let cppNamespace = "::xlac";
}

def Core_Instructions
    : I32BitEnum<"Instructions", "instructions for narrow numbers", [
  I32BitEnumCaseNone<"None", "none">,
  // Converts between f16 and f32.
  I32BitEnumCaseBit<"ConvertF16", 0, "convert_f16">,
  // Each of the others adds several products to every lane of a vector.
  // x86: two of i16; two of u8 by i8, which saturate at 16 bits; four of those,
  // which do not; and two of bf16.
  I32BitEnumCaseBit<"Pmaddwd", 1, "pmaddwd">,
  I32BitEnumCaseBit<"Pmaddubsw", 2, "pmaddubsw">,
  I32BitEnumCaseBit<"Vpdpbusd", 3, "vpdpbusd">,
  I32BitEnumCaseBit<"Vdpbf16ps", 4, "vdpbf16ps">,
  // AArch64: four of i8; eight of u8 by i8, for two rows at once; and two of
  // bf16.
  I32BitEnumCaseBit<"Sdot", 5, "sdot">,
  I32BitEnumCaseBit<"Usmmla", 6, "usmmla">,
  I32BitEnumCaseBit<"Bfdot", 7, "bfdot">]> {
  let cppNamespace = "::xlac";
  let separator = "|";
}

#endif // XLAC_DIALECT_CORE_PRECISION_TD
