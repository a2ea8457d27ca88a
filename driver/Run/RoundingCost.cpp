//===- RoundingCost.cpp - Telling the user what narrow numbers cost -------===//

#include "RoundingCost.h"

#include "Elements.h"
#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Support/Format.h"

#include <map>

using namespace xlac;

static constexpr size_t listedLayers = 5;

/// The relative norm of the errors, and the cosine, over the elements that are
/// finite in both tensors.
static std::pair<double, double> compareAsVectors(const Tensor &actual,
                                                  const Tensor &exact) {
  double noise = 0, signal = 0, power = 0, product = 0;
  for (int64_t index : llvm::seq(exact.getNumElements())) {
    std::complex<double> x = getNumber(actual, index);
    std::complex<double> y = getNumber(exact, index);
    if (!std::isfinite(std::norm(x) + std::norm(y)))
      continue;
    noise += std::norm(x - y);
    signal += std::norm(y);
    power += std::norm(x);
    product += (x * std::conj(y)).real();
  }
  if (noise == 0)
    return {0, 1};
  return {std::sqrt(noise / signal),
          product == 0 ? 0 : product / std::sqrt(signal) / std::sqrt(power)};
}

/// Returns the figure that a tolerance applies to.
static double printOutput(StringRef name, const Tensor &actual,
                          const Tensor &exact) {
  llvm::raw_ostream &os = llvm::outs() << "  " << escape(name) << ": ";
  DType type = exact.getDType();
  if (actual.getShape() != exact.getShape()) {
    os << fmt::format("{} instead of {}\n", formatType(type, actual.getShape()),
                      formatType(type, exact.getShape()));
    return HUGE_VAL;
  }
  Comparison result = Comparison::exactly(actual, exact);
  if (!isRounded(type)) {
    int64_t count = exact.getNumElements();
    double share = static_cast<double>(result.mismatches) /
                   static_cast<double>(std::max<int64_t>(count, 1));
    os << fmt::format("{} of {} elements differ ({:.3g}%)\n", result.mismatches,
                      count, 100 * share);
    return share;
  }
  auto [norm, cosine] = compareAsVectors(actual, exact);
  os << fmt::format("error {:.2g}, relative norm {:.2g}, cosine {:.6f}\n",
                    result.error, norm, cosine);
  return result.error;
}

static std::string describeMethod(const LayerError &layer) {
  switch (layer.method) {
  case LayerError::Method::KnownRanges:
    return "bytes with known ranges";
  case LayerError::Method::ScaledInRun:
    return "bytes scaled in each run";
  case LayerError::Method::Bf16Products:
    return "products of bf16";
  case LayerError::Method::WeightsOnly:
    return fmt::format("weights only, in {}", getName(layer.weights));
  case LayerError::Method::Unrounded:
    return fmt::format("left in {}", getName(layer.weights));
  }
  llvm_unreachable("unknown method");
}

static void printMethods(ArrayRef<LayerError> layers) {
  std::map<std::pair<LayerError::Method, std::string>, int64_t> counts;
  for (const LayerError &layer : layers)
    ++counts[{layer.method, describeMethod(layer)}];
  if (counts.empty()) {
    llvm::outs() << "The model has no layers with constant weights.\n";
    return;
  }
  llvm::outs() << "How the layers are computed:\n";
  for (const auto &[method, count] : counts)
    llvm::outs() << fmt::format("  {:>7}  {}\n", count, method.second);
}

static void printWorstLayers(std::vector<LayerError> layers) {
  llvm::erase_if(layers,
                 [](const LayerError &layer) { return layer.noise == 0; });
  if (layers.empty())
    return;
  llvm::sort(layers, [](const LayerError &a, const LayerError &b) {
    return std::pair(-a.getRelativeNorm(), StringRef(a.node)) <
           std::pair(-b.getRelativeNorm(), StringRef(b.node));
  });
  llvm::outs() << "The layers that add most, by the relative norm of their own "
                  "error:\n";
  for (const LayerError &layer : ArrayRef(layers).take_front(listedLayers))
    llvm::outs() << fmt::format(
        "  {:>7.2g}  {} ({})\n", layer.getRelativeNorm(),
        layer.node.empty() ? "an op without a name" : escape(layer.node),
        describeMethod(layer));
}

Error xlac::reportRoundingCost(const Trial &trial, ArrayRef<Port> ports,
                               ArrayRef<Tensor> outputs,
                               ArrayRef<LayerError> layers,
                               std::optional<double> tolerance) {
  llvm::outs() << "\nThe cost of rounding, on " << escape(trial.origin);
  if (!trial.sizes.empty())
    llvm::outs() << " with " << escape(trial.sizes);
  llvm::outs() << ":\n";
  int64_t exceeding = 0;
  for (auto [port, actual, exact] :
       llvm::zip_equal(ports, outputs, trial.unrounded))
    exceeding +=
        printOutput(port.name, actual, exact) > tolerance.value_or(HUGE_VAL);
  printWorstLayers(layers);
  printMethods(layers);
  llvm::outs().flush();
  if (exceeding == 0)
    return Error::success();
  return runError(fmt::format(
      "rounding moves {} of {} outputs by more than --tolerance {:g}",
      exceeding, ports.size(), tolerance.value_or(HUGE_VAL)));
}
