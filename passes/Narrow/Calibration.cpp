//===- Calibration.cpp - What products read on sample inputs --------------===//

#include "xlac/Passes/Narrow/Calibration.h"

#include "xlac/Dialect/Core/Target.h"
#include "xlac/Passes/Simplify/Folding.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Location.h"

#include <array>

using namespace mlir;
using namespace xlac;

static constexpr std::array<double ChannelStatistics::*, Calibration::fields>
    members = {&ChannelStatistics::least, &ChannelStatistics::most,
               &ChannelStatistics::sum, &ChannelStatistics::sumOfSquares,
               &ChannelStatistics::count};

static Statistics decode(ArrayRef<float> numbers) {
  Statistics statistics(numbers.size() / members.size());
  for (auto member : members)
    for (ChannelStatistics &channel : statistics)
      channel.*member = numbers.consume_front();
  return statistics;
}

std::string Calibration::getKey(Operation *product) {
  Value weights = product->getOperand(1);
  return (getNodeName(product->getLoc()) + " " + formatType(weights) + " " +
          getDigest(evaluateConstant(weights)))
      .str();
}

std::optional<Statistics> Calibration::lookUp(Operation *product) {
  auto entries = llvm::dyn_cast_if_present<DictionaryAttr>(
      core::getModuleAttr(product, core::calibrationAttrName));
  auto entry =
      entries ? entries.getAs<DenseF32ArrayAttr>(getKey(product)) : nullptr;
  if (!entry ||
      entry.size() != fields * getShape(product->getOperand(0)).back())
    return std::nullopt;
  Statistics statistics = decode(entry);
  bool isUsable =
      llvm::all_of(statistics, [](const ChannelStatistics &channel) {
        return channel.count > 0 && std::isfinite(channel.sumOfSquares) &&
               std::isfinite(channel.most - channel.least);
      });
  return isUsable ? statistics : Statistics();
}

void Calibration::add(StringRef key, const Tensor &result) {
  Statistics added = decode(result.getElements<float>());
  auto &[all, energies] = entries[key.str()];
  energies.push_back(0);
  all.resize(std::max(all.size(), added.size()));
  for (auto [total, part] : llvm::zip(all, added)) {
    total.least = std::min(total.least, part.least);
    total.most = std::max(total.most, part.most);
    total.sum += part.sum;
    total.sumOfSquares += part.sumOfSquares;
    total.count += part.count;
    energies.back() += part.sumOfSquares;
  }
}

/// How much of the sums is usual for a sample. A few extreme samples must not
/// pass for the signal, beside which the steps of their range would look fine.
static double findUsualShare(SmallVector<double> energies) {
  constexpr double usualSpread = 8;
  llvm::erase(energies, 0);
  llvm::sort(energies);
  double total = llvm::sum_of(energies);
  if (energies.empty() || !std::isfinite(total))
    return 1;
  double median = energies[(energies.size() - 1) / 2];
  return std::min(1.0, usualSpread * median * std::ssize(energies) / total);
}

DictionaryAttr Calibration::toAttribute(MLIRContext *context) const {
  SmallVector<NamedAttribute> attributes;
  for (const auto &[key, entry] : entries) {
    Statistics statistics = entry.totals;
    double share = findUsualShare(entry.energies);
    for (ChannelStatistics &channel : statistics) {
      channel.sum *= share;
      channel.sumOfSquares *= share;
    }
    SmallVector<float> numbers;
    for (auto member : members)
      for (const ChannelStatistics &channel : statistics)
        numbers.push_back(static_cast<float>(channel.*member));
    attributes.emplace_back(key, DenseF32ArrayAttr::get(context, numbers));
  }
  return DictionaryAttr::get(context, attributes);
}
