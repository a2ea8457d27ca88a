//===- Product.cpp - StableHLO's products and transforms ------------------===//

#include "Registrar.h"

#include "Builders/GeneralProducts.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs lowerDot(Node &node) {
  DType type = XLAC_TRY(getStatedType(node));
  return XLAC_TRY(buildGeneralDot(node,
                                  {node.getInts("lhs_batching_dimensions"),
                                   node.getInts("lhs_contracting_dimensions")},
                                  {node.getInts("rhs_batching_dimensions"),
                                   node.getInts("rhs_contracting_dimensions")},
                                  type));
}

static Outputs lowerConvolution(Node &node) {
  auto join = [&](StringRef first, StringRef second, StringRef third) {
    return joinAxes(
        {node.getInts(first), node.getInts(second), node.getInts(third)});
  };
  ConvAxes axes = {join("input_batch_dimension", "input_spatial_dimensions",
                        "input_feature_dimension"),
                   join("kernel_spatial_dimensions",
                        "kernel_input_feature_dimension",
                        "kernel_output_feature_dimension"),
                   join("output_batch_dimension", "output_spatial_dimensions",
                        "output_feature_dimension")};
  for (auto [dim, isReversed] :
       llvm::enumerate(node.getInts("window_reversal")))
    if (isReversed)
      axes.reversed.push_back(dim);
  DType type = XLAC_TRY(getStatedType(node));
  return XLAC_TRY(buildGeneralConv(node, axes, type));
}

/// TensorFlow has an op for each kind and rank, with the same `fft_length`.
static Outputs lowerFourier(Node &node) {
  Value input = node.getInput(0);
  StringRef kind = node.getString("fft_type");
  int64_t rank = std::ssize(node.getInts("fft_length"));
  if (rank < 1 || rank > 3 || rank > getRank(input) ||
      isComplex(getDType(input)) == (kind == "RFFT"))
    return node.refuse("cannot apply an {0} of the lengths {1} to {2}", kind,
                       node.getInts("fft_length"), input);
  std::string name = kind.str() + (rank == 1 ? "" : std::to_string(rank) + "D");
  return OpRegistry::get().lookup(name)->lower(node);
}

void legalize::registerHloProductOps(OpRegistry &registry) {
  HloRegistrar ops(registry);
  ops.add("dot_general", "lhs: {any}, rhs: {any}",
          "lhs_batching_dimensions: ints, rhs_batching_dimensions: ints, "
          "lhs_contracting_dimensions: ints, rhs_contracting_dimensions: ints",
          lowerDot);

  StringRef operands = "lhs: {any}[2-5], rhs: {any}[2-5]";
  StringRef window =
      "window_strides: ints, lhs_dilation: ints, rhs_dilation: ints, "
      "window_reversal: ints =, feature_group_count: int, "
      "batch_group_count: int, input_batch_dimension: int, "
      "input_spatial_dimensions: ints, input_feature_dimension: int, "
      "kernel_spatial_dimensions: ints, kernel_input_feature_dimension: int, "
      "kernel_output_feature_dimension: int, output_batch_dimension: int, "
      "output_spatial_dimensions: ints, output_feature_dimension: int";
  ops.add("convolution", operands, "padding: ints, " + window,
          lowerConvolution);
  ops.add("dynamic_conv", operands + ", sizes padding: {int}[2]", window,
          lowerConvolution);
  ops.add("fft", "operand: {f32 f64 complex}",
          "fft_type: (FFT IFFT RFFT IRFFT), fft_length: ints", lowerFourier);
}
