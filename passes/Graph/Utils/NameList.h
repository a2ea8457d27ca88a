//===- NameList.h - Many names in one message -----------------------------===//

#ifndef XLAC_PASSES_GRAPH_UTILS_NAMELIST_H
#define XLAC_PASSES_GRAPH_UTILS_NAMELIST_H

#include "xlac/Support/LLVM.h"

#include "llvm/ADT/StringExtras.h"

namespace xlac {

/// Quotes the first few of `names`.
template <typename Names>
std::string listNames(const Names &names) {
  constexpr size_t limit = 10;
  std::string list =
      "'" + llvm::join(ArrayRef(names).take_front(limit), "', '") + "'";
  if (names.size() > limit)
    list += " and " + std::to_string(names.size() - limit) + " more";
  return list;
}

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_UTILS_NAMELIST_H
