//===- Format.h - Numbers as printf writes them -------------------*- C -*-===//

#ifndef XLAC_LIB_TEXT_LIBRARY_FORMAT_H
#define XLAC_LIB_TEXT_LIBRARY_FORMAT_H

#include "Text.h"

/// One conversion of printf.
typedef struct number_format {
  /// 'd' or 'u' for an integer; 'f', 'e' or 'g' for a float.
  int32_t conversion;
  /// 0, ' ', '+', '-', '0' or '#'.
  int32_t flag;
  /// Negative if there is none. Integers have no precision.
  int32_t width, precision;
} number_format;

/// `bits` is sign-extended for 'd', and zero-extended for 'u'.
void xlac_format_integer(const number_format *format, uint64_t bits, sink *out);

/// Rounds the exact value to the nearest, and a tie to an even digit.
void xlac_format_float(const number_format *format, double value, sink *out);

#endif // XLAC_LIB_TEXT_LIBRARY_FORMAT_H
