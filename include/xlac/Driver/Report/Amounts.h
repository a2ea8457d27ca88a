//===- Amounts.h - Times, sizes and names for people to read --------------===//

#ifndef XLAC_DRIVER_REPORT_AMOUNTS_H
#define XLAC_DRIVER_REPORT_AMOUNTS_H

#include "xlac/Support/LLVM.h"

#include <string>

namespace xlac {

/// `1.250 ms`
std::string formatSeconds(double seconds);

/// With a decimal prefix before `unit`: `1.25 MB`, `640 B`.
std::string formatAmount(double amount, StringRef unit = "");

/// The first few of `nodes`, escaped, and the number of the others.
std::string formatNodes(ArrayRef<std::string> nodes, size_t limit = 3);

/// Zero if `whole` is: a kernel may be too quick for the clock.
inline double divide(double amount, double whole) {
  return whole > 0 ? amount / whole : 0;
}

} // namespace xlac

#endif // XLAC_DRIVER_REPORT_AMOUNTS_H
