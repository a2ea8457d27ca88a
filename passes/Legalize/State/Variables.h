//===- Variables.h - Reading and writing a variable input -----------------===//

#ifndef XLAC_PASSES_LEGALIZE_STATE_VARIABLES_H
#define XLAC_PASSES_LEGALIZE_STATE_VARIABLES_H

#include "State.h"

namespace xlac::legalize {

/// The value of the variable that is the input `name`.
inline FailureOr<Value> readVariable(Node &node, StringRef name) {
  State &state = node.getState();
  return state.readVariable(node.getLoc(),
                            state.getIf<Handle>(node.getInput(name))->cell);
}

/// Checks that `value` can replace or be combined with the variable's value.
inline LogicalResult checkFitsVariable(Node &node, StringRef name,
                                       Value value) {
  State &state = node.getState();
  Cell cell = state.getIf<Handle>(node.getInput(name))->cell;
  Value current = state.read(cell);
  if (current &&
      (getDType(current) != getDType(value) ||
       !node.requireEqual(node.getDims(current), node.getDims(value))))
    return node.refuse("has {0} for the variable '{1}', which is {2} and must "
                       "keep its type and shape",
                       value, state.getName(cell), current);
  return success();
}

/// Gives the variable a new value. The result is the input, which is what the
/// ops on reference variables return.
inline Outputs writeVariable(Node &node, StringRef name, Value value) {
  XLAC_TRY(checkFitsVariable(node, name, value));
  State &state = node.getState();
  Cell cell = state.getIf<Handle>(node.getInput(name))->cell;
  // Keras on JAX writes back what it has read, which leaves a weight frozen.
  if (value != state.read(cell))
    state.write(cell, node.resize(value, node.getDims(value)));
  return node.getInput(name);
}

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_STATE_VARIABLES_H
