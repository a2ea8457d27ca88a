//===- Inputs.h - Values to run a model on --------------------------------===//

#ifndef XLAC_DRIVER_RUN_INPUTS_H
#define XLAC_DRIVER_RUN_INPUTS_H

#include "xlac/Driver/Pipeline/ChosenSizes.h"

namespace xlac {

/// Legalizes the model, and converts the values of `--feed NAME=FILE.npy` to
/// the types that it takes. Returns what chooseSizes() does.
Expected<std::vector<SizeRange>> prepareInputs(Compilation &compilation);

/// How many feeds have such a value. It comes after prepareInputs().
size_t countGivenInputs(Compilation &compilation);

// These come after prepareInputs(), and give a tensor for each feed.

/// The values from `--feed NAME=FILE.npy`, which every feed must have.
Expected<SmallVector<Tensor>> getGivenInputs(Compilation &compilation);

/// Those values, and for the other feeds random ones of `sizes` that depend
/// only on `--seed`: floats in [-1, 1], and integers in [0, integerLimit).
SmallVector<Tensor> getGivenOrRandomInputs(Compilation &compilation,
                                           ArrayRef<int64_t> sizes,
                                           uint64_t integerLimit);

} // namespace xlac

#endif // XLAC_DRIVER_RUN_INPUTS_H
