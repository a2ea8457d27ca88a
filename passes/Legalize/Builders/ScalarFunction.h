//===- ScalarFunction.h - The function of a reduction, sort or scatter ----===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_SCALARFUNCTION_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_SCALARFUNCTION_H

#include "Legalizer/Node.h"

namespace xlac::legalize {

/// `value` as a formula such as "select(gt(a,b),a,b)", by which to recognise
/// it. The formula ends at the values for which `name` gives a text. Empty if
/// it would be very long, or need more than element-wise ops and splats.
std::string describeFormula(Value value, function_ref<std::string(Value)> name);

/// A function of scalars that has been lowered once, in a block of its own. The
/// core dialect has no ops with such a function, so it is either recognised or
/// applied to whole tensors.
class ScalarFunction {
public:
  /// The function in the attribute `name` takes a scalar of each of `types`,
  /// and then `captures`.
  static FailureOr<ScalarFunction> trace(Node &node, StringRef name,
                                         ArrayRef<DType> types,
                                         ArrayRef<Value> captures = {});

  ArrayRef<Value> getResults() const { return results; }
  /// Nothing for any other value.
  std::optional<unsigned> findArgument(Value value) const;

  /// Checks that the results are scalars of `types`.
  LogicalResult checkResults(ArrayRef<DType> types) const;

  /// The formulas of the results with a space between them, in which the
  /// arguments are a, b, c and so on.
  std::string describe() const;
  /// If it is a sum, a product, a minimum, a maximum or its second argument.
  std::optional<Combiner> findCombiner() const;

  /// What the values `wanted` of the function are at each position of
  /// `arguments`, which have one shape.
  FailureOr<Values> apply(ArrayRef<Value> arguments,
                          ArrayRef<Value> wanted) const;
  FailureOr<Values> apply(ArrayRef<Value> arguments) const {
    return apply(arguments, results);
  }

private:
  ScalarFunction(Node &node, StringRef name, mlir::Block *block, Values results)
      : node(&node), name(name), block(block), results(std::move(results)) {}

  Node *node;
  StringRef name;
  mlir::Block *block;
  Values results;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_SCALARFUNCTION_H
