//===- Product.cpp - StableHLO's products and transforms ------------------===//

#include "Registrar.h"

#include "Builders/GeneralProducts.h"
#include "Legalizer/LowerAs.h"

#include "xlac/StableHlo/DuccFft.h"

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

/// TensorFlow has an op for each `kind` and rank. `lengths` are those of the
/// transformed axes, on the real side if there is one.
static Outputs buildFourier(Node &node, StringRef kind, Value input,
                            const Dims &lengths) {
  int64_t rank = std::ssize(lengths);
  if (rank < 1 || rank > 3 || rank > getRank(input) ||
      isComplex(getDType(input)) == (kind == "RFFT"))
    return node.refuse("cannot apply an {0} of the lengths {1} to {2}", kind,
                       lengths, input);
  Values inputs = {input};
  if (kind.contains('R'))
    inputs.push_back(node.integers(DType::I32, lengths));
  std::string name = kind.str() + (rank == 1 ? "" : std::to_string(rank) + "D");
  return XLAC_TRY(lowerAs(node, name, inputs));
}

static Outputs lowerFourier(Node &node) {
  XLAC_TRY(node.checkShape(node.getSizes("fft_length")));
  return buildFourier(node, node.getString("fft_type"), node.getInput(0),
                      node.getSizes("fft_length"));
}

/// What an early JAX writes for a CPU. Its strides and scale follow from the
/// shape.
static Outputs lowerDuccFft(Node &node) {
  Shape bytes = node.getInts("descriptor");
  std::optional<hlo::DuccFft> fft =
      hlo::DuccFft::read(std::vector<uint8_t>(bytes.begin(), bytes.end()));
  Dims shape = node.getSizes("shape");
  if (!fft || fft->rank > std::ssize(shape))
    return node.refuse("has a damaged descriptor");
  XLAC_TRY(node.checkShape(shape));
  Value input = node.getInput("operand");
  DType type = XLAC_TRY(getStatedType(node));
  std::string kind = fft->isForward ? "" : "I";
  kind += type == getDType(input) ? "FFT" : "RFFT";
  return buildFourier(node, kind, input, shape.takeBack(fft->rank));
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
  ops.add("@dynamic_ducc_fft",
          "const descriptor: {u8}[1], operand: {f32 f64 complex}, "
          "sizes shape: {int}[1], strides_in: {int}[1], strides_out: {int}[1], "
          "scale: {f64}[1]",
          "", lowerDuccFft);
}
