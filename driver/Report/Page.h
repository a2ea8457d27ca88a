//===- Page.h - The report as one HTML page -------------------------------===//

#ifndef XLAC_DRIVER_REPORT_PAGE_H
#define XLAC_DRIVER_REPORT_PAGE_H

#include "xlac/Cost/Estimate.h"

namespace xlac {

/// Its texts have been through escape(), but are no HTML yet.
struct Page {
  std::string title;
  SmallVector<std::pair<StringRef, std::string>> summary;
  const cost::Estimate &estimate;
  /// For each kernel, its seconds in a run, if those have been measured.
  std::vector<std::optional<double>> measured;
};

/// The page has no script, and refers to no other file.
void writeHtml(const Page &page, llvm::raw_ostream &os);

/// The distinct kernels whose results `kernel` reads, in ascending order.
SmallVector<unsigned> getProducers(const cost::KernelCost &kernel);

} // namespace xlac

#endif // XLAC_DRIVER_REPORT_PAGE_H
