//===- EightBit.h - What the layers on codes share ------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_OPS_EIGHTBIT_H
#define XLAC_PASSES_LEGALIZE_OPS_EIGHTBIT_H

#include "Builders/Quantization.h"

namespace xlac::legalize {

/// The three results of a layer.
Values withRange(Value codes, Bounds range);

/// For the codes of an op that treats them as `op` treats any integers.
Outputs lowerAs(StringRef op, Node &node, Bounds range);

// The conversions that TensorFlow makes one number at a time, in f64.

/// As an f64, which lies beyond `codes` if `number` lies beyond the range.
Expr getUnclampedCode(Expr number, Bounds range, Codes codes);
Expr getCode(Expr number, Bounds range, DType type);
Expr getNumber(Expr code, Bounds range);

/// Each code's distance from the code of zero, as i32.
Expr center(Node &node, Value input, Bounds range);

/// The range of i32 sums of products of centred u8 codes.
Bounds getProductRange(Bounds lhs, Bounds rhs);

/// The shape that the first two inputs broadcast to.
FailureOr<Dims> broadcastOperands(Node &node);

/// The declarations of inputs that are ends of ranges.
std::string declareBounds(ArrayRef<StringRef> names);

void registerEightBitElementOps(OpRegistry &ops);
void registerUniformQuantizeOps(OpRegistry &ops);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_OPS_EIGHTBIT_H
