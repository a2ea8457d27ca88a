//===- Variants.h - Optionals, and lists of what is no tensor -------------===//
//
// The gradient of a branch gets the forward pass's values in optionals, and
// that of a loop in lists. Where branches and loops nest, so do those. Each is
// taken apart into tensors, its leaves, which is what core ops can carry.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_STATE_VARIANTS_H
#define XLAC_PASSES_LEGALIZE_STATE_VARIANTS_H

#include "State.h"

namespace xlac::legalize {

/// The object that `value` stands for. A refusal calls a T `expected`.
template <typename T>
FailureOr<T> getAs(Node &node, Value value, StringRef expected) {
  if (const T *object = node.getState().getIf<T>(value))
    return *object;
  return node.refuse("needs {0}, but has {1}", expected,
                     node.getState().describe(value));
}

/// `value` in a form that may be taken apart in one region and put together in
/// another: its lists refer to no size that depends on data.
FailureOr<Value> detach(Node &node, Value value);

/// The leaves of `value`. A tensor is its own.
Values getLeaves(Node &node, Value value);
/// Those of several, one after another.
Values getLeaves(Node &node, ArrayRef<Value> values);

/// A value like `model` with other leaves, of the same types.
Value replaceLeaves(Node &node, Value model, ArrayRef<Value> leaves);

/// Refuses a value with so many leaves that its parts must
/// nest without bound.
LogicalResult checkLeaves(Node &node, Value value);

/// Whether two values, which may be null, differ only in what their leaves
/// hold.
bool haveOneLayout(const State &state, Value lhs, Value rhs);

/// Makes `stack`, in which nothing is set, ready for items like `model`.
LogicalResult prepareStack(Node &node, Stack &stack, Value model);

/// The definition for a node whose op is applied to variants where it usually
/// takes tensors, such as the sum of two lists. Null for any other node.
const OpDefinition *findVariantOverload(graph::NodeOp op);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_STATE_VARIANTS_H
