//===- Approximations.h - Transcendental functions on vectors -------------===//
//
// Each gives NaN for NaN, and the limit for an infinity. Their errors are in
// docs/reference/numerics.md.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_EMIT_APPROXIMATIONS_H
#define XLAC_BACKENDS_COMMON_EMIT_APPROXIMATIONS_H

#include "xlac/Backends/Common/KernelBuilder.h"

namespace xlac {

/// Of f32 or f64. A result below 1.5 times the least normal number may be zero.
mlir::Value approximateExp(KernelBuilder &b, mlir::Value x);

/// Of f32 or f64.
mlir::Value approximateExpm1(KernelBuilder &b, mlir::Value x);
mlir::Value approximateTanh(KernelBuilder &b, mlir::Value x);
mlir::Value approximateLog(KernelBuilder &b, mlir::Value x);
mlir::Value approximateLog1p(KernelBuilder &b, mlir::Value x);
mlir::Value approximateAtan2(KernelBuilder &b, mlir::Value y, mlir::Value x);

/// Of f32.
mlir::Value approximateErf(KernelBuilder &b, mlir::Value x);
mlir::Value approximateErfc(KernelBuilder &b, mlir::Value x);

/// These leave a vector with a hard case to `fallback`.
using Fallback = function_ref<mlir::Value()>;
/// sin(x + quadrants * pi/2), of f32 or f64.
mlir::Value approximateSin(KernelBuilder &b, mlir::Value x, int64_t quadrants,
                           Fallback fallback);
/// Of f32.
mlir::Value approximatePow(KernelBuilder &b, mlir::Value x, mlir::Value y,
                           Fallback fallback);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_EMIT_APPROXIMATIONS_H
