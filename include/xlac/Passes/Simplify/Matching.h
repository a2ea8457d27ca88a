//===- Matching.h - Questions about values and shapes ---------------------===//

#ifndef XLAC_PASSES_SIMPLIFY_MATCHING_H
#define XLAC_PASSES_SIMPLIFY_MATCHING_H

#include "xlac/Dialect/Core/CoreBuilder.h"

namespace xlac::simplify {

/// The element of a splat constant, as a scalar.
std::optional<Tensor> getSplat(mlir::Value value);

/// The same as a double, unless it is complex. Only integers beyond 2^53 round.
std::optional<double> getRealSplat(mlir::Value value);

/// Whether `value` is a splat of zero, of either sign.
bool isZero(mlir::Value value);

/// The op that gives the elements of `value`, passing over a few reshapes.
mlir::Operation *getProducerBeforeReshapes(mlir::Value value);

/// The only op that uses `value`, if it does so once and in the same block.
mlir::Operation *getSoleUser(mlir::Value value);

/// Carries one value for each dimension of `from` over to `to`, which differs
/// by unit dimensions. Those get `fill`.
Shape mapDims(ArrayRef<int64_t> values, ArrayRef<int64_t> from,
              ArrayRef<int64_t> to, int64_t fill);

/// The dimensions of the result along which the elements may differ.
Shape getVaryingDims(core::BroadcastOp op);

/// The input of `op` without its unit dimensions: one for each varying one.
mlir::Value squeezeInput(core::CoreBuilder &b, core::BroadcastOp op);

/// Whether `value` is a constant or a broadcast that repeats its first
/// `channels` elements, whatever its shape.
bool isPerChannel(mlir::Value value, int64_t channels);

/// Those first elements of a per-channel value, as a vector.
mlir::Value getChannelVector(core::CoreBuilder &b, mlir::Value value,
                             int64_t channels);

/// The same as numbers, if `value` is per-channel and known.
std::optional<SmallVector<double>> getChannelValues(mlir::Value value,
                                                    int64_t channels);

/// A tensor like `like` that repeats `values` along its last dimension.
mlir::Value broadcastChannels(core::CoreBuilder &b, ArrayRef<double> values,
                              mlir::Value like);

} // namespace xlac::simplify

#endif // XLAC_PASSES_SIMPLIFY_MATCHING_H
