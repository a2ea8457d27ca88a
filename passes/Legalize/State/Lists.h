//===- Lists.h - What TensorList and TensorArray ops share ----------------===//

#ifndef XLAC_PASSES_LEGALIZE_STATE_LISTS_H
#define XLAC_PASSES_LEGALIZE_STATE_LISTS_H

#include "State.h"

namespace xlac::legalize {

/// A list of `length` elements that have not been set, and so read as zeros.
FailureOr<List> createList(Node &node, DType type,
                           const std::optional<Shape> &statedShape,
                           int64_t length);

/// Adds to what is known of the elements' shape; -1 is an open size.
LogicalResult stateElementShape(Node &node, List &list,
                                const std::optional<Shape> &shape);

/// Gives the list `elements` of this shape, or checks that it has them.
LogicalResult fixElementShape(Node &node, List &list, ArrayRef<int64_t> shape);

/// Raises the capacity to at least `capacity`.
LogicalResult reserve(Node &node, List &list, int64_t capacity);

/// Cuts the list to the scalar `length`, or adds elements that are not set.
LogicalResult resizeList(Node &node, List &list, Value length);

/// Checks that the attribute `name`, if it is set, is the elements' type.
LogicalResult checkElementType(Node &node, const List &list, StringRef name);

/// The shape in an attribute; nothing if it is absent or of unknown rank.
std::optional<Shape> getShapeAttr(Node &node, StringRef name);

/// One element for a scalar index, and a stack of them for a vector.
FailureOr<Value> readItems(Node &node, const List &list, Value indices);

/// The reverse. An index past the end lengthens the list if `grows`, and
/// otherwise fails the run.
LogicalResult writeItems(Node &node, List &list, Value indices, Value items,
                         bool grows);

LogicalResult pushItem(Node &node, List &list, Value item);
FailureOr<Value> popItem(Node &node, List &list);

/// The elements of `tensor`, if it may be a shape, an axis or a flag and is
/// known at compile time.
std::optional<Shape> tryEvaluateSmall(Node &node, Value tensor);

/// The reverse: a constant of the type of `model`.
Value createSmall(Node &node, Value model, ArrayRef<int64_t> elements);

/// All elements, along a new first axis.
FailureOr<Value> stackItems(Node &node, List list);

/// All elements joined along their first axis, and the size of each along it.
FailureOr<Values> concatItems(Node &node, const List &list);

/// The stack of the pieces of `tensor`, whose sizes are the input `lengths`.
FailureOr<Value> splitIntoItems(Node &node, Value tensor);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_STATE_LISTS_H
