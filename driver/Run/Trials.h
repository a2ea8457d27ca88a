//===- Trials.h - The inputs on which a model is verified -----------------===//

#ifndef XLAC_DRIVER_RUN_TRIALS_H
#define XLAC_DRIVER_RUN_TRIALS_H

#include "Comparison.h"
#include "xlac/Driver/Pipeline/Compilation.h"

namespace xlac {

struct Trial {
  /// An output without bounds would go unchecked. So ordinary data holds it
  /// to the tolerance, which such data rarely exceeds. The others aim at
  /// steps and poles, where it would.
  Unbounded getRule() const {
    return kind.empty() ? Unbounded::UseTolerance : Unbounded::Accept;
  }

  /// What sets its random inputs apart, such as `sparse`. Empty for
  /// ordinary ones.
  StringRef kind;
  /// The options that choose its sizes, if they are not all given.
  std::string sizes;
  /// Where ordinary inputs come from, such as `random inputs`.
  std::string origin;
  SmallVector<Tensor> inputs;
  /// With narrow numbers it is left to a NarrowedModel, and the outputs of the
  /// model as it was are `unrounded`.
  SmallVector<Expectation> expected;
  SmallVector<Tensor> unrounded;
  /// Why the model does not take these inputs, if it does not.
  std::optional<std::string> refusal;
};

/// Interprets the model before any optimisation, on one set of inputs or more,
/// and at several of the sizes that the options leave open. The first set
/// is a sample of `--calibration`, if there are such and no input is given.
/// These are runs in a row, so a model with state must repeat them in order.
Expected<std::vector<Trial>> prepareTrials(Compilation &compilation,
                                           const VerifyOptions &options);

} // namespace xlac

#endif // XLAC_DRIVER_RUN_TRIALS_H
