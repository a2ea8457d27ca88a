//===- Cast.h - Conversions between element types -------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_OPS_CAST_H
#define XLAC_PASSES_LEGALIZE_OPS_CAST_H

#include "Legalizer/Node.h"

namespace xlac::legalize {

/// Reads the bits of numbers as the type `to`. A narrower type adds a last
/// dimension, and a wider one takes it away.
Outputs buildBitcast(Node &node, Value input, DType to);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_OPS_CAST_H
