//===- Samples.h - The inputs in a folder for calibration -----------------===//

#ifndef XLAC_DRIVER_PIPELINE_SAMPLES_H
#define XLAC_DRIVER_PIPELINE_SAMPLES_H

#include "xlac/Dialect/Core/Ports.h"

namespace xlac {

/// The files `in0.npy`, `in1.npy` and so on in `folder`, up to the first that
/// is missing.
std::vector<std::string> listSampleFiles(StringRef folder);

/// Sets of inputs for a model, all of the same shapes.
class Samples {
public:
  static Expected<Samples> read(StringRef folder, const Ports &ports);

  int64_t getCount() const { return count; }
  /// The values of the sizes that the caller gives.
  ArrayRef<int64_t> getSizes() const { return sizes; }
  SmallVector<Tensor> get(int64_t number) const;

private:
  /// For each input, its values along a first axis. A single one serves all.
  SmallVector<Tensor> stacks;
  int64_t count = 1;
  Shape sizes;
};

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_SAMPLES_H
