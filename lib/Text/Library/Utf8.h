//===- Utf8.h - Reading and writing UTF-8 -------------------------*- C -*-===//
//
// TensorFlow finds characters in two ways. The ops that need code points decode
// with ICU. StringLength and Substr only tell trail bytes from the others, and
// check nothing.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_LIB_TEXT_LIBRARY_UTF8_H
#define XLAC_LIB_TEXT_LIBRARY_UTF8_H

#include "Text.h"

enum { ReplacementCharacter = 0xfffd };

static inline bool is_trail_byte(uint8_t byte) { return (byte & 0xc0) == 0x80; }

/// Whether `code` is a code point, and no surrogate.
static inline bool is_scalar_value(int32_t code) {
  return (code >= 0 && code < 0xd800) || (code > 0xdfff && code <= 0x10ffff);
}

/// Reads the character at `*at`, which is less than the size, and moves past
/// it. If it is malformed, returns -1 and, like ICU, moves past the longest
/// start of a well-formed sequence, or else past one byte.
static inline int32_t decode_utf8(text input, size_t *at) {
  uint8_t lead = input.data[(*at)++];
  if (lead < 0x80)
    return lead;
  if (lead < 0xc2 || lead > 0xf4)
    return -1;
  int trail = 1 + (lead >= 0xe0) + (lead >= 0xf0);
  int32_t code = lead & (0x3f >> trail);
  // The second byte rules out overlong forms, surrogates and too large codes.
  uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (; trail > 0; --trail) {
    if (*at == input.size || input.data[*at] < low || input.data[*at] > high)
      return -1;
    code = code << 6 | (input.data[(*at)++] & 0x3f);
    low = 0x80;
    high = 0xbf;
  }
  return code;
}

/// Writes U+FFFD if `code` is no scalar value.
static inline void put_utf8(sink *out, int32_t code) {
  if (!is_scalar_value(code))
    code = ReplacementCharacter;
  if (code < 0x80) {
    put_byte(out, (uint8_t)code);
    return;
  }
  int trail = 1 + (code >= 0x800) + (code >= 0x10000);
  put_byte(out, (uint8_t)(0xff80 >> trail | code >> (6 * trail)));
  while (trail-- > 0)
    put_byte(out, (uint8_t)(0x80 | (code >> (6 * trail) & 0x3f)));
}

#endif // XLAC_LIB_TEXT_LIBRARY_UTF8_H
