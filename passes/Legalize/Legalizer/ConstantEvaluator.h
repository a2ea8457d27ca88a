//===- ConstantEvaluator.h - Values known at compile time -----------------===//

#ifndef XLAC_PASSES_LEGALIZE_LEGALIZER_CONSTANTEVALUATOR_H
#define XLAC_PASSES_LEGALIZE_LEGALIZER_CONSTANTEVALUATOR_H

#include "xlac/Support/Tensor.h"

#include "mlir/IR/Value.h"

namespace xlac::legalize {

/// Evaluates core values on demand. Each op is visited once however often it is
/// asked for, so no op may be erased while the evaluator is in use. Of a loop,
/// only the part that a result needs is run.
class ConstantEvaluator {
public:
  /// Keeps a huge Fill behind a shape from exhausting the compiler's memory.
  static constexpr int64_t maxBytes = int64_t{1} << 29;

  /// In the first run, variables have their first values.
  enum Run : uint8_t { AnyRun, FirstRun };

  explicit ConstantEvaluator(Run run) : run(run) {}

  /// A feed, a variable or an argument of a loop around `value` on which it
  /// depends, or null.
  mlir::Value findSource(mlir::Value value);

  /// Nothing if `value` has such a source, needs a long loop, or would take all
  /// that has been evaluated past `maxBytes`.
  std::optional<Tensor> evaluate(mlir::Value value);

private:
  std::optional<Tensor> compute(mlir::Value value,
                                ArrayRef<mlir::Value> inputs);

  Run run;
  DenseMap<mlir::Value, mlir::Value> sources;
  DenseMap<mlir::Value, std::optional<Tensor>> tensors;
  int64_t bytesLeft = maxBytes;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_LEGALIZER_CONSTANTEVALUATOR_H
