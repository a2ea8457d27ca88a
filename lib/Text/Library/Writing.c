//===- Writing.c - Functions that make new text ---------------------------===//

#include "Call.h"
#include "Case.h"
#include "Format.h"
#include "Regex.h"
#include "Utf8.h"

void xlac_text_pool(const struct xlac_text_call *call) {
  pool *fresh = call->result;
  fresh->free.next = fresh->bytes;
  fresh->free.end = fresh->bytes + (call->count - XLAC_TEXT_POOL_OVERHEAD) + 1;
}

typedef void writer(const struct xlac_text_call *call, int64_t i, sink *out);

/// Has `write` make each element of the result.
__attribute__((always_inline)) static inline void
write_each(const struct xlac_text_call *call, writer *write) {
  text *result = call->result;
  sink out = open_pool(call);
  for (int64_t i = 0; i < call->count; ++i) {
    const uint8_t *start = out.next;
    if (!is_full(&out))
      write(call, i, &out);
    result[i] = take_text(&out, start);
  }
  close_pool(call, out);
}

static text get_text(const struct xlac_text_call *call, int input, int64_t i) {
  return ((const text *)call->inputs[input])[i];
}

static int64_t get_integer(const struct xlac_text_call *call, int input,
                           int64_t i) {
  return ((const int64_t *)call->inputs[input])[i];
}

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
  if (value < least)
    return least;
  return value < most ? value : most;
}

static void write_number(const struct xlac_text_call *call, int64_t i,
                         sink *out) {
  const number_format *format = call->table;
  union {
    uint64_t bits;
    double real;
  } number = {(uint64_t)get_integer(call, 0, i)};
  if (format->conversion == 'd' || format->conversion == 'u')
    xlac_format_integer(format, number.bits, out);
  else
    xlac_format_float(format, number.real, out);
}

void xlac_text_format(const struct xlac_text_call *call) {
  write_each(call, write_number);
}

static void write_character(const struct xlac_text_call *call, int64_t i,
                            sink *out) {
  const int32_t *characters = call->inputs[0];
  put_utf8(out, (int32_t)clamp(characters[i], 0, 0x10ffff));
}

void xlac_text_encode(const struct xlac_text_call *call) {
  write_each(call, write_character);
}

/// Copies `input`, with the other case for the 26 letters from `first`.
static void put_swapped(sink *out, text input, uint8_t first) {
  uint8_t *to = out->next;
  size_t room = (size_t)(out->end - to);
  size_t count = input.size < room ? input.size : room;
  for (size_t i = 0; i < count; ++i) {
    uint8_t byte = input.data[i];
    to[i] = byte ^ ((uint8_t)(byte - first) < 26 ? 'a' ^ 'A' : 0);
  }
  out->next = to + count;
}

static void write_lower(const struct xlac_text_call *call, int64_t i,
                        sink *out) {
  put_swapped(out, get_text(call, 0, i), 'A');
}

static void write_upper(const struct xlac_text_call *call, int64_t i,
                        sink *out) {
  put_swapped(out, get_text(call, 0, i), 'a');
}

void xlac_text_lower(const struct xlac_text_call *call) {
  write_each(call, write_lower);
}

void xlac_text_upper(const struct xlac_text_call *call) {
  write_each(call, write_upper);
}

static void write_unicode_case(const struct xlac_text_call *call, int64_t i,
                               sink *out) {
  xlac_change_case(call->table, get_text(call, 0, i), out);
}

void xlac_text_unicode_case(const struct xlac_text_call *call) {
  write_each(call, write_unicode_case);
}

static void write_replaced(const struct xlac_text_call *call, int64_t i,
                           sink *out) {
  xlac_regex_replace(call->table, get_text(call, 0, i), out, call->scratch);
}

void xlac_text_replace(const struct xlac_text_call *call) {
  write_each(call, write_replaced);
}

static void write_joined(const struct xlac_text_call *call, int64_t i,
                         sink *out) {
  int64_t parts = call->input_counts[0];
  int64_t first = clamp(get_integer(call, 1, i), 0, parts);
  int64_t count = clamp(get_integer(call, 2, i), 0, parts - first);
  for (int64_t part = 0; part < count; ++part) {
    if (part > 0)
      put_text(out, get_text(call, 3, 0));
    put_text(out, get_text(call, 0, first + part));
  }
}

void xlac_text_join(const struct xlac_text_call *call) {
  write_each(call, write_joined);
}

/// The tokens of a row from `first`, which is negative within the left padding.
static text make_ngram(const struct xlac_text_call *call, const text *row,
                       int64_t length, int64_t first, int64_t width,
                       sink *out) {
  if (width == 1 && first >= 0 && first < length)
    return row[first];
  const uint8_t *start = out->next;
  for (int64_t at = first; at < first + width && !is_full(out); ++at) {
    if (at > first)
      put_text(out, get_text(call, 2, 0));
    put_text(out, at >= 0 && at < length ? row[at]
                                         : get_text(call, at < 0 ? 3 : 4, 0));
  }
  return take_text(out, start);
}

void xlac_text_ngrams(const struct xlac_text_call *call) {
  const text *tokens = call->inputs[0];
  int64_t options = get_option(call, 0), padding = get_option(call, 1);
  bool keeps_short = get_option(call, 2);
  text *next = call->result, *end = next + call->count;
  sink out = open_pool(call);
  for (int64_t row = 0; row + 1 < call->input_counts[1]; ++row) {
    int64_t total = call->input_counts[0];
    int64_t first = clamp(get_integer(call, 1, row), 0, total);
    int64_t length = clamp(get_integer(call, 1, row + 1), first, total) - first;
    const text *before = next;
    for (int64_t option = 3; option <= options; ++option) {
      int64_t width = get_option(call, option);
      int64_t pads = padding < 0 || padding >= width ? width - 1 : padding;
      for (int64_t at = -pads; at + width <= length + pads && next != end; ++at)
        *next++ = make_ngram(call, tokens + first, length, at, width, &out);
    }
    if (keeps_short && length > 0 && next == before && next != end)
      *next++ = make_ngram(call, tokens + first, length, -padding,
                           length + 2 * padding, &out);
  }
  while (next != end)
    *next++ = (text){NULL, 0};
  close_pool(call, out);
}
