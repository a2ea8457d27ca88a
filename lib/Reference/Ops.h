//===- Ops.h - One function for each core op ------------------------------===//
//
// Each writes a `result` that is zeroed, has the op's type and is not empty.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_LIB_REFERENCE_OPS_H
#define XLAC_LIB_REFERENCE_OPS_H

#include "xlac/Dialect/Core/Inference.h"
#include "xlac/Support/Tensor.h"

namespace xlac::reference {

// Elementwise.cpp
void iota(int64_t axis, Tensor &result);
void unary(core::UnaryKind kind, const Tensor &input, Tensor &result);
void binary(core::BinaryKind kind, const Tensor &lhs, const Tensor &rhs,
            Tensor &result);
void compare(core::Predicate predicate, const Tensor &lhs, const Tensor &rhs,
             Tensor &result);

// Movement.cpp
void select(const Tensor &condition, const Tensor &onTrue,
            const Tensor &onFalse, Tensor &result);
void broadcast(const Tensor &input, ArrayRef<int64_t> dims, Tensor &result);
void transpose(const Tensor &input, ArrayRef<int64_t> permutation,
               Tensor &result);
void slice(const Tensor &input, ArrayRef<int64_t> starts,
           ArrayRef<int64_t> strides, Tensor &result);
void pad(const Tensor &input, const Tensor &value, ArrayRef<int64_t> low,
         ArrayRef<int64_t> interior, Tensor &result);
/// Copies the first `shape` elements of each dimension, and leaves the others.
void copyCorner(const Tensor &input, ArrayRef<int64_t> shape, Tensor &result);
void concat(ArrayRef<Tensor> inputs, int64_t axis, Tensor &result);
void gather(const Tensor &input, const Tensor &indices, int64_t axis,
            int64_t batchDims, Tensor &result);
void unpack(const Tensor &input, int64_t batchDims, int64_t groups,
            int64_t interleave, Tensor &result);

// Padding.cpp
void mask(const Tensor &input, int64_t axis, const Tensor &size,
          const Tensor &value, Tensor &result);
void trim(const Tensor &input, int64_t axis, const Tensor &size,
          Tensor &result);
void spread(const Tensor &input, int64_t axis, ArrayRef<Tensor> sizes,
            Tensor &result);
void compact(const Tensor &input, int64_t axis, ArrayRef<Tensor> sizes,
             Tensor &result);

// Combining.cpp
void scatter(core::Combiner combiner, const Tensor &input,
             const Tensor &indices, const Tensor &updates, Tensor &result);
void reduce(core::Combiner combiner, const Tensor &input,
            ArrayRef<int64_t> dims, Tensor &result);
void scan(core::Combiner combiner, const Tensor &input, int64_t axis,
          Tensor &result);
void sort(const Tensor &input, Tensor &result);
void window(core::Combiner combiner, const Tensor &input,
            ArrayRef<int64_t> sizes, const core::Sliding &sliding,
            Tensor &result);

// Contraction.cpp
void dot(const Tensor &lhs, const Tensor &rhs, Tensor &result);
void conv(const Tensor &input, const Tensor &filter,
          const core::Sliding &sliding, int64_t groups, Tensor &result);

// Fourier.cpp
void fourier(const Tensor &input, int64_t axis, bool isInverse, Tensor &result);

// Strings.cpp
void strings(mlir::MLIRContext *context, const Tensor &bytes,
             const Tensor &starts, const Tensor &lengths, Tensor &out);
void text(core::TextOp op, ArrayRef<Tensor> in, Tensor &out);

} // namespace xlac::reference

#endif // XLAC_LIB_REFERENCE_OPS_H
