//===- Cutting.c - Functions that give parts of strings -------------------===//

#include "Call.h"
#include "Utf8.h"

static bool is_space(uint8_t byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static size_t skip_spaces(text input, size_t at) {
  while (at < input.size && is_space(input.data[at]))
    ++at;
  return at;
}

void xlac_text_strip(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  text *result = call->result;
  for (int64_t i = 0; i < call->count; ++i) {
    size_t begin = skip_spaces(in[i], 0), end = in[i].size;
    while (end > begin && is_space(in[i].data[end - 1]))
      --end;
    result[i] = cut(in[i], begin, end);
  }
}

//===----------------------------------------------------------------------===//
// Substrings
//===----------------------------------------------------------------------===//

static text take_bytes(text input, int64_t position, int64_t length) {
  size_t begin = (size_t)position + (position < 0 ? input.size : 0);
  if (begin > input.size)
    return lost_text();
  size_t rest = input.size - begin;
  return cut(input, begin, begin + ((size_t)length < rest ? length : rest));
}

/// These two move `at` over `count` characters, each of which is a byte and the
/// trailing bytes after it. They return whether there were so many.
static bool advance(text input, int64_t count, size_t *at) {
  for (; count > 0 && *at < input.size; --count)
    for (++*at; *at < input.size && is_trail_byte(input.data[*at]);)
      ++*at;
  return count == 0;
}

static bool retreat(text input, int64_t count, size_t *at) {
  for (; count > 0 && *at > 0; --count)
    for (--*at; *at > 0 && is_trail_byte(input.data[*at]);)
      --*at;
  return count == 0;
}

static text take_characters(text input, int64_t position, int64_t length) {
  size_t begin = 0, end = input.size;
  if (position >= 0) {
    if (!advance(input, position, &begin))
      return lost_text();
    end = begin;
    advance(input, length, &end);
    return cut(input, begin, end);
  }
  if (length < 0 || position < -(int64_t)input.size)
    return lost_text();
  int64_t kept = length < -position ? length : -position;
  if (!retreat(input, -position - kept, &end))
    return lost_text();
  begin = end;
  return retreat(input, kept, &begin) ? cut(input, begin, end) : lost_text();
}

void xlac_text_substring(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  const int64_t *positions = call->inputs[1], *lengths = call->inputs[2];
  text *result = call->result;
  for (int64_t i = 0; i < call->count; ++i)
    result[i] = get_option(call, 0)
                    ? take_characters(in[i], positions[i], lengths[i])
                    : take_bytes(in[i], positions[i], lengths[i]);
}

//===----------------------------------------------------------------------===//
// Tokens
//===----------------------------------------------------------------------===//

/// Counts tokens, and keeps as many as there is room for.
typedef struct tokens {
  text *kept;
  int64_t room, count;
} tokens;

static void add_token(tokens *list, text input, size_t begin, size_t end) {
  if (list->count < list->room)
    list->kept[list->count] = cut(input, begin, end);
  ++list->count;
}

static void split_at_spaces(text input, int64_t splits, tokens *list) {
  size_t at = skip_spaces(input, 0);
  for (; splits != 0 && at < input.size; splits -= splits > 0) {
    size_t begin = at;
    while (at < input.size && !is_space(input.data[at]))
      ++at;
    add_token(list, input, begin, at);
    at = skip_spaces(input, at);
  }
  if (splits == 0)
    add_token(list, input, at, input.size);
}

static void split_at_string(text input, text separator, int64_t splits,
                            tokens *list) {
  size_t begin = 0;
  for (size_t at = 0; splits != 0 && separator.size <= input.size - at;) {
    if (compare_text(cut(input, at, at + separator.size), separator) != 0) {
      ++at;
      continue;
    }
    add_token(list, input, begin, at);
    begin = at += separator.size;
    splits -= splits > 0;
  }
  add_token(list, input, begin, input.size);
}

static bool has_byte(text set, uint8_t byte) {
  for (size_t i = 0; i < set.size; ++i)
    if (set.data[i] == byte)
      return true;
  return false;
}

static void split_at_bytes(text input, text separators, bool keeps_empty,
                           tokens *list) {
  for (size_t begin = 0, at = 0; input.size > 0 && at <= input.size; ++at) {
    if (at < input.size && !has_byte(separators, input.data[at]))
      continue;
    if (keeps_empty || at > begin)
      add_token(list, input, begin, at);
    begin = at + 1;
  }
}

static void split_apart(text input, bool in_characters, tokens *list) {
  for (size_t at = 0; at < input.size;) {
    size_t begin = at;
    if (in_characters)
      decode_utf8(input, &at);
    else
      ++at;
    add_token(list, input, begin, at);
  }
}

static void split(const struct xlac_text_call *call, text input, tokens *list) {
  text separator = *(const text *)call->inputs[1];
  int64_t rule = get_option(call, 0), splits = get_option(call, 1);
  if (rule == XLAC_SPLIT_AT_STRING) {
    if (separator.size == 0 && splits != 0)
      split_at_spaces(input, splits, list);
    else
      split_at_string(input, separator, splits, list);
  } else if (rule == XLAC_SPLIT_CHARACTERS || separator.size == 0) {
    split_apart(input, rule == XLAC_SPLIT_CHARACTERS, list);
  } else {
    split_at_bytes(input, separator, rule == XLAC_SPLIT_AT_BYTES, list);
  }
}

void xlac_text_count_tokens(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  int64_t *result = call->result;
  for (int64_t i = 0; i < call->count; ++i) {
    tokens list = {NULL, 0, 0};
    split(call, in[i], &list);
    result[i] = list.count;
  }
}

void xlac_text_split(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  tokens list = {call->result, call->count, 0};
  for (int64_t i = 0; i < call->input_counts[0]; ++i)
    split(call, in[i], &list);
  for (int64_t i = list.count; i < list.room; ++i)
    list.kept[i] = (text){NULL, 0};
}
