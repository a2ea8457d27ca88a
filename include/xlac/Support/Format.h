//===- Format.h - Assembling text with fmt --------------------------------===//
//
// Format strings are checked when xlac is built. A name from a model is always
// an argument, and never part of the format. A library that includes this links
// `fmt::fmt`.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_SUPPORT_FORMAT_H
#define XLAC_SUPPORT_FORMAT_H

#include "llvm/ADT/StringRef.h"

#include <fmt/format.h>

template <>
struct fmt::formatter<llvm::StringRef> : formatter<string_view> {
  auto format(llvm::StringRef text, format_context &context) const {
    return formatter<string_view>::format({text.data(), text.size()}, context);
  }
};

#endif // XLAC_SUPPORT_FORMAT_H
