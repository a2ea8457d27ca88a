//===- GeneralIndexing.h - XLA's reads and writes of windows --------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_GENERALINDEXING_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_GENERALINDEXING_H

#include "ScalarFunction.h"
#include "Xla.h"

namespace xlac::legalize {

// These two take a scalar integer for each dimension, and move the window until
// it lies within `input`.
FailureOr<Value> readWindow(Node &node, Value input, ArrayRef<Value> starts,
                            const Dims &sizes);
FailureOr<Value> writeWindow(Node &node, Value input, ArrayRef<Value> starts,
                             Value update);

/// The dimension numbers of a gather or a scatter. The windows are the result
/// of the one, and the updates of the other.
struct IndexAxes {
  /// Where the tensor of all windows has the axes of one window.
  Shape window;
  /// The axes of the operand that a window lacks, having one element there.
  Shape collapsed;
  /// The axis of the operand for each number of an index.
  Shape indexed;
  /// The axis of the indices along which the numbers of one index lie.
  int64_t vector;
  /// The axes of the operand and of the indices that go together.
  Shape operandBatch, indicesBatch;
};

/// Each window is moved until it lies within `operand`.
FailureOr<Value> gatherWindows(Node &node, Value operand, Value indices,
                               const IndexAxes &axes, const Dims &sizes);

/// `function` takes the old element and its update. A window that does not lie
/// wholly within `operand` is skipped.
FailureOr<Value> scatterWindows(Node &node, Value operand, Value indices,
                                Value updates, const IndexAxes &axes,
                                const ScalarFunction &function);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_GENERALINDEXING_H
