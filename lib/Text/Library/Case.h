//===- Case.h - Lower and upper case of UTF-8 ---------------------*- C -*-===//

#ifndef XLAC_LIB_TEXT_LIBRARY_CASE_H
#define XLAC_LIB_TEXT_LIBRARY_CASE_H

#include "Text.h"

/// Does what StringLower or StringUpper does with the encoding "utf-8"; the
/// table, from `xlac::makeCaseTable`, says which. Like them it stops at a NUL,
/// and writes U+FFFD for a malformed sequence. It writes at most three bytes
/// for each that it reads.
void xlac_change_case(const int32_t *table, text input, sink *out);

#endif // XLAC_LIB_TEXT_LIBRARY_CASE_H
