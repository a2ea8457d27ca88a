//===- XlaProduct.cpp - XLA's products ------------------------------------===//

#include "Builders/DimensionNumbers.h"
#include "Builders/GeneralProducts.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
// The fields of XLA's DotDimensionNumbers.
enum DotField : uint8_t {
  LhsContracting = 1,
  RhsContracting,
  LhsBatch,
  RhsBatch
};
} // namespace

static DType getResultType(Node &node) {
  return node.has("preferred_element_type")
             ? node.getType("preferred_element_type")
             : getDType(node.getInput("lhs"));
}

static Outputs lowerDot(Node &node) {
  DimensionNumbers numbers = XLAC_TRY(DimensionNumbers::read(node));
  return XLAC_TRY(buildGeneralDot(
      node, {numbers.getList(LhsBatch), numbers.getList(LhsContracting)},
      {numbers.getList(RhsBatch), numbers.getList(RhsContracting)},
      getResultType(node)));
}

static Outputs lowerConv(Node &node) {
  DimensionNumbers numbers = XLAC_TRY(DimensionNumbers::read(node));
  // The fields of XLA's ConvolutionDimensionNumbers.
  ConvAxes axes = numbers.getConvAxes({.inputBatch = 7,
                                       .inputSpatial = 11,
                                       .inputFeature = 8,
                                       .kernelSpatial = 6,
                                       .kernelInput = 3,
                                       .kernelOutput = 4,
                                       .outputBatch = 9,
                                       .outputSpatial = 12,
                                       .outputFeature = 10});
  return XLAC_TRY(buildGeneralConv(node, axes, getResultType(node)));
}

// The precision only matters to hardware that multiplies with fewer digits.
void legalize::registerXlaProductOps(OpRegistry &ops) {
  StringRef attrs = "dimension_numbers: string, precision_config?: string";
  StringRef oneType = "T: {number}, ";
  StringRef threeTypes =
      "LhsT: {number}, RhsT: {number}, preferred_element_type: {number}, ";
  ops.addSized("XlaDot", "lhs: T, rhs: T", oneType + attrs, lowerDot);
  ops.addSized("XlaDotV2", "lhs: LhsT, rhs: RhsT", threeTypes + attrs,
               lowerDot);

  StringRef window =
      ", const window_strides: Tindices[1], sizes padding: Tindices[2], "
      "const lhs_dilation: Tindices[1], const rhs_dilation: Tindices[1], "
      "const feature_group_count: Tindices[0]";
  ops.addSized("XlaConv", "lhs: T[2-5], rhs: T[2-5]" + window,
               oneType + "Tindices: {index}, " + attrs, lowerConv);
  ops.addSized("XlaConvV2", "lhs: LhsT[2-5], rhs: RhsT[2-5]" + window,
               threeTypes + "Tindices: {index}, batch_group_count: int = 1, " +
                   attrs,
               lowerConv);

  ops.addSized("XlaEinsum", "inputs: T...", "T: {number}, equation: string",
               [](Node &node) -> Outputs {
                 if (size_t count = node.getInputs("inputs").size(); count != 2)
                   return node.refuse("takes 2 input(s), but has {0}", count);
                 return OpRegistry::get().lookup("Einsum")->lower(node);
               });
}
