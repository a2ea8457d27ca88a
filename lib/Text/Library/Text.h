//===- Text.h - What all functions of the text library share ------*- C -*-===//
//
// The library is freestanding C. It is compiled to bitcode, which goes into the
// objects that use it, and into xlac, which folds constants with it.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_LIB_TEXT_LIBRARY_TEXT_H
#define XLAC_LIB_TEXT_LIBRARY_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Laid out as an `xlac_string` is. `data` may be null if `size` is 0.
typedef struct text {
  const uint8_t *data;
  size_t size;
} text;

/// Where one string is written. It drops what comes after `end`.
typedef struct sink {
  uint8_t *next;
  uint8_t *end;
} sink;

static inline bool is_full(const sink *out) { return out->next == out->end; }

static inline void put_byte(sink *out, uint8_t byte) {
  if (!is_full(out))
    *out->next++ = byte;
}

static inline void put_text(sink *out, text piece) {
  size_t room = (size_t)(out->end - out->next);
  size_t count = piece.size < room ? piece.size : room;
  for (size_t i = 0; i < count; ++i)
    out->next[i] = piece.data[i];
  out->next += count;
}

/// The bytes from `begin` up to `end`, which are in range.
static inline text cut(text whole, size_t begin, size_t end) {
  return (text){begin ? whole.data + begin : whole.data, end - begin};
}

/// Negative, zero or positive, as `lhs` comes before, with or after `rhs`.
static inline int compare_text(text lhs, text rhs) {
  for (size_t i = 0; i < lhs.size && i < rhs.size; ++i)
    if (lhs.data[i] != rhs.data[i])
      return lhs.data[i] - rhs.data[i];
  return (lhs.size > rhs.size) - (lhs.size < rhs.size);
}

#endif // XLAC_LIB_TEXT_LIBRARY_TEXT_H
