//===- Quantization.h - Codes that stand for a range of floats ------------===//
//
// A quantised tensor holds integer codes, which the importer gives their plain
// integer type, and travels with the range of floats that they stand for. One
// rounding decides a whole step, so the formulas here and in the two families
// keep the order and the precision of each of TensorFlow's operations.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_QUANTIZATION_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_QUANTIZATION_H

#include "Spread.h"

namespace xlac::legalize {

/// The codes of an integer type of at most 32 bits.
struct Codes {
  explicit Codes(DType type)
      : steps(std::ldexp(1.0, 8 * getByteWidth(type)) - 1),
        lowest(isSigned(type) ? -(steps + 1) / 2 : 0), highest(lowest + steps) {
  }

  double steps, lowest, highest;
};

/// Scalars, or one for each slice in a shape that `spread` aligns.
struct Bounds {
  Expr low, high;
};

/// From two inputs of one element each.
inline Bounds getRange(Node &node, StringRef low, StringRef high) {
  return {{node, node.reshape(node.getInput(low), {})},
          {node, node.reshape(node.getInput(high), {})}};
}

/// Rounds halves away from zero. Adding a whole half would also round up the
/// number just below it.
inline Expr roundAway(Expr x) {
  double almostHalf = x.getDType() == DType::F32 ? std::nextafter(0.5F, 0.0F)
                                                 : std::nextafter(0.5, 0.0);
  Expr magnitude = floor(abs(x) + almostHalf);
  return select(x < 0, -magnitude, magnitude);
}

/// The mode MIN_FIRST, which moves the range so that zero has a code.
inline Expr quantizeMinFirst(Expr x, Bounds range, DType type) {
  Codes codes(type);
  Expr width = range.high - range.low;
  Expr scale = select(width == 0, width,
                      (codes.steps / width.to(DType::F64)).to(DType::F32));
  Expr offset = roundAway(range.low * scale) - codes.lowest;
  Expr code = roundAway(x * spread(scale, x)) - spread(offset, x);
  double greatestFloatInI32 = std::nextafter(0x1p31F, 0.0F);
  return min(max(code, codes.lowest),
             std::min(codes.highest, greatestFloatInI32))
      .to(type);
}

inline Expr dequantizeMinFirst(Expr x, Bounds range) {
  Codes codes(x.getDType());
  Expr width = range.high - range.low;
  Expr step = (width.to(DType::F64) / codes.steps).to(DType::F32);
  Expr low = select(width == 0, range.low, roundAway(range.low / step) * step);
  return spread(low - step * codes.lowest, x) +
         x.to(DType::F32) * spread(step, x);
}

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_QUANTIZATION_H
