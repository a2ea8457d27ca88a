//===- Calibration.h - What products read on sample inputs ----------------===//

#ifndef XLAC_PASSES_NARROW_CALIBRATION_H
#define XLAC_PASSES_NARROW_CALIBRATION_H

#include "xlac/Support/Tensor.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

#include <map>

namespace xlac {

/// The finite elements that one channel of a product's left operand has held.
struct ChannelStatistics {
  double getMean() const { return sum / count; }
  double getVariance() const {
    return std::max(0.0, sumOfSquares / count - getMean() * getMean());
  }

  double least = HUGE_VAL, most = -HUGE_VAL;
  double sum = 0, sumOfSquares = 0, count = 0;
};

using Statistics = SmallVector<ChannelStatistics, 0>;

/// Gathers the results of a module that has been through observe-products.
class Calibration {
public:
  /// Each result is f32[fields, channels], with the fields of
  /// ChannelStatistics.
  static constexpr int64_t fields = 5;

  /// The name of the result for `product`, which has known weights. It is the
  /// same in every compilation of a model, whatever the sizes.
  static std::string getKey(mlir::Operation *product);

  /// What the module around `product` has recorded for it; or else nothing.
  /// They are empty if the numbers were too large to sum, or none was finite.
  static std::optional<Statistics> lookUp(mlir::Operation *product);

  void add(StringRef key, const Tensor &result);

  /// For `core.calibration`: for each key, an array laid out like a result.
  mlir::DictionaryAttr toAttribute(mlir::MLIRContext *context) const;

private:
  struct Entry {
    Statistics totals;
    /// The sum of all squares, in each sample.
    SmallVector<double> energies;
  };

  std::map<std::string, Entry, std::less<>> entries;
};

} // namespace xlac

#endif // XLAC_PASSES_NARROW_CALIBRATION_H
