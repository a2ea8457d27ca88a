//===- Amounts.cpp - Times, sizes and names for people to read ------------===//

#include "xlac/Driver/Report/Amounts.h"

#include "xlac/Driver/Support/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace xlac;

std::string xlac::formatSeconds(double seconds) {
  if (seconds >= 1)
    return llvm::formatv("{0:f3} s", seconds);
  if (seconds >= 1e-3)
    return llvm::formatv("{0:f3} ms", seconds * 1e3);
  return llvm::formatv("{0:f3} us", seconds * 1e6);
}

std::string xlac::formatAmount(double amount, StringRef unit) {
  StringRef prefixes = "kMGTPE", prefix;
  while (amount >= 999.5 && !prefixes.empty()) {
    amount /= 1000;
    prefix = prefixes.take_front();
    prefixes = prefixes.drop_front();
  }
  std::string text;
  llvm::raw_string_ostream(text)
      << llvm::format("%.3g", amount)
      << (prefix.empty() && unit.empty() ? "" : " ") << prefix << unit;
  return text;
}

std::string xlac::formatNodes(ArrayRef<std::string> nodes, size_t limit) {
  std::string text = llvm::join(nodes.take_front(limit), ", ");
  if (nodes.size() > limit)
    text += " and " + std::to_string(nodes.size() - limit) + " more";
  return escape(text);
}
