//===- Amounts.cpp - Times, sizes and names for people to read ------------===//

#include "xlac/Driver/Report/Amounts.h"

#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Support/Format.h"

#include "llvm/ADT/StringExtras.h"

using namespace xlac;

std::string xlac::formatSeconds(double seconds) {
  if (seconds >= 1)
    return fmt::format("{:.3f} s", seconds);
  if (seconds >= 1e-3)
    return fmt::format("{:.3f} ms", seconds * 1e3);
  return fmt::format("{:.3f} us", seconds * 1e6);
}

std::string xlac::formatAmount(double amount, StringRef unit) {
  StringRef prefixes = "kMGTPE", prefix;
  while (amount >= 999.5 && !prefixes.empty()) {
    amount /= 1000;
    prefix = prefixes.take_front();
    prefixes = prefixes.drop_front();
  }
  return fmt::format("{:.3g}{}{}{}", amount,
                     prefix.empty() && unit.empty() ? "" : " ", prefix, unit);
}

std::string xlac::formatNodes(ArrayRef<std::string> nodes, size_t limit) {
  std::string text = llvm::join(nodes.take_front(limit), ", ");
  if (nodes.size() > limit)
    text += fmt::format(" and {} more", nodes.size() - limit);
  return escape(text);
}
