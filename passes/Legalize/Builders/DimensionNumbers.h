//===- DimensionNumbers.h - The axes of TensorFlow's Xla ops --------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_DIMENSIONNUMBERS_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_DIMENSIONNUMBERS_H

#include "GeneralProducts.h"

namespace xlac::legalize {

/// The numbers of the fields in which a message has a convolution's axes.
struct ConvFields {
  uint64_t inputBatch, inputSpatial, inputFeature;
  uint64_t kernelSpatial, kernelInput, kernelOutput;
  uint64_t outputBatch, outputSpatial, outputFeature;
};

/// The attribute `dimension_numbers`: a protocol buffer whose fields are all
/// integers or lists of them. Fields go by their numbers.
class DimensionNumbers {
public:
  static FailureOr<DimensionNumbers> read(Node &node);

  Shape getList(uint64_t field) const;
  /// A field that is absent is zero.
  int64_t get(uint64_t field) const;
  ConvAxes getConvAxes(const ConvFields &fields) const;

private:
  SmallVector<std::pair<uint64_t, int64_t>> entries;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_DIMENSIONNUMBERS_H
