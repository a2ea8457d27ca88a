//===- Regex.h - Regular expressions, compiled to tables ------------------===//
//
// The syntax and the answers are those of RE2 with its default options, which
// TensorFlow uses. The text library runs the tables.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_TEXT_REGEX_H
#define XLAC_TEXT_REGEX_H

#include "xlac/Support/LLVM.h"

#include <cstdint>
#include <vector>

namespace xlac {

/// The table that `xlac_regex_full_match` reads.
Expected<std::vector<int32_t>> compileRegexMatch(StringRef pattern);

/// The table that `xlac_regex_replace` reads. A bad `rewrite` is no error: as
/// in RE2, it leaves the text as it is or is cut short.
Expected<std::vector<int32_t>>
compileRegexReplace(StringRef pattern, StringRef rewrite, bool global);

/// The bytes of scratch memory that a run of `table` needs, whatever the text.
/// Often 0.
int64_t getRegexScratchBytes(ArrayRef<int32_t> table);

} // namespace xlac

#endif // XLAC_TEXT_REGEX_H
