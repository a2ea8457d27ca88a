//===- GeneralReductions.h - XLA's reductions by a function ---------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_GENERALREDUCTIONS_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_GENERALREDUCTIONS_H

#include "ScalarFunction.h"
#include "Xla.h"

namespace xlac::legalize {

/// For a sum, a product, a minimum or a maximum.
BinaryKind toBinaryKind(Combiner combiner);

/// Tensors of one shape, a scalar to start from for each, and a function that
/// takes an element of each and then another of each.
struct Reduction {
  /// The function is in the attribute `name`.
  static FailureOr<Reduction> get(Node &node, StringRef name,
                                  ArrayRef<Value> inputs,
                                  ArrayRef<Value> initial,
                                  ArrayRef<Value> captures = {});

  /// Combines the elements along `axes`, and drops those.
  FailureOr<Values> reduce(Shape axes) const;

  /// Applies the function at each position.
  FailureOr<Values> combine(ArrayRef<Value> lhs, ArrayRef<Value> rhs) const;
  /// Combines the initial value into what `combiner` has given.
  Value addInitial(Value result) const;

  Node &node;
  Values inputs, initial;
  ScalarFunction function;
  /// What the function is, if a core op can combine so.
  std::optional<Combiner> combiner;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_GENERALREDUCTIONS_H
