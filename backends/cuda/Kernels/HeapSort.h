//===- HeapSort.h - Sorting within one thread -----------------------------===//

#ifndef XLAC_BACKENDS_CUDA_KERNELS_HEAPSORT_H
#define XLAC_BACKENDS_CUDA_KERNELS_HEAPSORT_H

#include "xlac/Backends/Common/ElementEmitter.h"

namespace xlac::cuda {

/// An element of a row that is being sorted, and where in the row it was.
struct SortEntry {
  mlir::Value key, position;
};

/// Whether `core.sort` puts `lhs` before `rhs`, whose keys are of `type`.
mlir::Value emitPrecedes(KernelBuilder &b, DType type, SortEntry lhs,
                         SortEntry rhs);

/// Emits all the work of `row`.
void emitHeapSort(ElementEmitter &elements, core::SortOp op, const Index &row);

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_KERNELS_HEAPSORT_H
