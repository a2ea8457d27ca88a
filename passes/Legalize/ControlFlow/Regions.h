//===- Regions.h - Branches and loops of graph functions ------------------===//
//
// Both thread the cells that their functions write, beside the node's values,
// and leave out of the core op whatever they can show to stay the same.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_CONTROLFLOW_REGIONS_H
#define XLAC_PASSES_LEGALIZE_CONTROLFLOW_REGIONS_H

#include "State/State.h"

namespace xlac::legalize {

/// Calls one of `functions`, of which there are several. For two, a true
/// `selector` picks the first. Otherwise it is a u32 position, and anything too
/// large picks the last.
FailureOr<Values> buildBranches(Node &node, Value selector,
                                ArrayRef<mlir::Attribute> functions,
                                ArrayRef<Value> arguments);

/// Calls the function `body` for as long as the function `condition` holds.
FailureOr<Values> buildWhile(Node &node, mlir::Attribute condition,
                             mlir::Attribute body, ArrayRef<Value> arguments);

/// A scalar is true unless it is zero, and any other tensor unless it is empty.
Value toCondition(Node &node, Value tensor);

/// Whether two values are known to be interchangeable: they are one, or handles
/// of one cell, or equal sizes.
bool areEqual(Node &node, Value lhs, Value rhs);

/// Whether the two differ at most in their sizes.
bool mayBeOneTensor(Value lhs, Value rhs);
bool mayBeOneList(const List &lhs, const List &rhs);

/// `tensor` as a value that enters or leaves a region in a type with `bounds`.
/// Whoever takes it there has to give it its sizes again.
Value fitToRegion(Node &node, Value tensor, ArrayRef<int64_t> bounds);

/// Whether `function`, or any that it calls, has a node of one of `kinds`, such
/// as "While", or of its stateless form.
bool holdsControlFlow(Node &node, mlir::Attribute function,
                      ArrayRef<StringRef> kinds);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_CONTROLFLOW_REGIONS_H
