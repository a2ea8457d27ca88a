//===- Regex.h - Running a compiled regular expression ------------*- C -*-===//
//
// `table` comes from xlac/Text/Regex.h. `scratch` has the size that
// getRegexScratchBytes gives, is aligned to 8 bytes, and may hold anything.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_LIB_TEXT_LIBRARY_REGEX_H
#define XLAC_LIB_TEXT_LIBRARY_REGEX_H

#include "Text.h"

/// Whether all of `input` matches.
bool xlac_regex_full_match(const int32_t *table, text input, void *scratch);

/// Writes `input` with its first match, or with every match, rewritten.
void xlac_regex_replace(const int32_t *table, text input, sink *out,
                        void *scratch);

#endif // XLAC_LIB_TEXT_LIBRARY_REGEX_H
