//===- Broadcasting.h - Shapes that are given as inputs -------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_BROADCASTING_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_BROADCASTING_H

#include "Legalizer/Node.h"

namespace xlac::legalize {

/// The shape that the `const` inputs s0 and s1 broadcast to.
inline FailureOr<Shape> broadcastShapeInputs(Node &node) {
  Shape lhs = node.getInts("s0"), rhs = node.getInts("s1");
  XLAC_TRY(node.checkShape(lhs));
  XLAC_TRY(node.checkShape(rhs));
  if (std::optional<Shape> shape = Node::findBroadcastShape(lhs, rhs))
    return *shape;
  return node.refuse("cannot broadcast the shapes {0} and {1} together", lhs,
                     rhs);
}

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_BROADCASTING_H
