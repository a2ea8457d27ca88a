//===- Visit.h - Calls a function with a core op as its own class ---------===//
//
// The reference and the emitters have one overload for each op. They are called
// through the list of ops that TableGen writes, so an op that lacks one does
// not compile. Such overloads must not share their name with a function that
// takes an `Operation *` or a `Value`, to which every op converts.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DIALECT_CORE_VISIT_H
#define XLAC_DIALECT_CORE_VISIT_H

#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac::core {

template <typename Op, typename Interface>
concept Implements = Op::template hasTrait<Interface::template Trait>();

namespace detail {
template <typename Interface, typename Op, typename... Rest, typename Visitor>
auto visitAmong(mlir::Operation *op, Visitor &visitor) {
  constexpr bool isLast = !(Implements<Rest, Interface> || ...);
  if constexpr (isLast)
    return visitor(cast<Op>(op));
  else if constexpr (Implements<Op, Interface>)
    return isa<Op>(op) ? visitor(cast<Op>(op))
                       : visitAmong<Interface, Rest...>(op, visitor);
  else
    return visitAmong<Interface, Rest...>(op, visitor);
}
} // namespace detail

/// Calls `visitor` with `op`, which implements `Interface`. The visitor must
/// take every core op that does, and give the same type for all.
template <typename Interface, typename Visitor>
auto visitOp(mlir::Operation *op, Visitor visitor) {
  return detail::visitAmong<Interface,
#define GET_OP_LIST
#include "xlac/Dialect/Core/CoreOps.cpp.inc"
                            >(op, visitor);
}

} // namespace xlac::core

#endif // XLAC_DIALECT_CORE_VISIT_H
