//===- Precision.td - How products round their operands -------------------===//

#ifndef XLAC_DIALECT_CORE_PRECISION_TD
#define XLAC_DIALECT_CORE_PRECISION_TD

include "mlir/IR/EnumAttr.td"

def Core_Precision : I32Enum<"Precision", "rounding of a product's operands", [
  I32EnumCase<"F32", 0, "f32">, I32EnumCase<"TF32", 1, "tf32">,
  I32EnumCase<"F16", 2, "f16">, I32EnumCase<"BF16", 3, "bf16">]> {
  let cppNamespace = "::xlac";
}

#endif // XLAC_DIALECT_CORE_PRECISION_TD
