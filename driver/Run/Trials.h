//===- Trials.h - The inputs on which a model is verified -----------------===//

#ifndef XLAC_DRIVER_RUN_TRIALS_H
#define XLAC_DRIVER_RUN_TRIALS_H

#include "Comparison.h"
#include "xlac/Driver/Pipeline/Compilation.h"

namespace xlac {

struct Trial {
  /// An output without bounds would go unchecked. So the first trial holds it
  /// to the tolerance, which ordinary data rarely exceeds. The others aim at
  /// steps and poles, where it would.
  Unbounded getRule() const {
    return kind.empty() ? Unbounded::UseTolerance : Unbounded::Accept;
  }

  /// What sets its random inputs apart, such as `sparse`. Empty for the first.
  StringRef kind;
  SmallVector<Tensor> inputs;
  SmallVector<Expectation> expected;
};

/// Interprets the model before any optimisation, on one set of inputs or more.
/// These are runs in a row, so a model with state must repeat them in order.
Expected<std::vector<Trial>> prepareTrials(Compilation &compilation,
                                           const VerifyOptions &options);

} // namespace xlac

#endif // XLAC_DRIVER_RUN_TRIALS_H
