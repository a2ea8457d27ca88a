//===- Reading.c - Functions from strings to numbers ----------------------===//

#include "Call.h"
#include "Parse.h"
#include "Regex.h"
#include "SipHash.h"
#include "Utf8.h"

#include "xlac/Support/FarmHash.h"

void xlac_text_length(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  int32_t *result = call->result;
  bool in_characters = get_option(call, 0);
  for (int64_t i = 0; i < call->count; ++i) {
    size_t length = in[i].size;
    if (in_characters)
      for (size_t at = 0; at < in[i].size; ++at)
        length -= is_trail_byte(in[i].data[at]);
    result[i] = (int32_t)length;
  }
}

void xlac_text_equal(const struct xlac_text_call *call) {
  const text *lhs = call->inputs[0], *rhs = call->inputs[1];
  bool *result = call->result;
  for (int64_t i = 0; i < call->count; ++i)
    result[i] = lhs[i].size == rhs[i].size && compare_text(lhs[i], rhs[i]) == 0;
}

void xlac_text_is_lost(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  bool *result = call->result;
  for (int64_t i = 0; i < call->count; ++i)
    result[i] = in[i].data == lost_text().data;
}

/// Moves the position at `root` of a heap down to its place.
static void sift(const text *keys, int32_t *heap, int64_t root, int64_t count) {
  int32_t moved = heap[root];
  for (int64_t child = 2 * root + 1; child < count; child = 2 * root + 1) {
    if (child + 1 < count &&
        compare_text(keys[heap[child]], keys[heap[child + 1]]) < 0)
      ++child;
    if (compare_text(keys[moved], keys[heap[child]]) >= 0)
      break;
    heap[root] = heap[child];
    root = child;
  }
  heap[root] = moved;
}

void xlac_text_rank(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  int32_t *order = call->scratch, *result = call->result;
  // The padding is empty strings, which need no sorting.
  int64_t count = 0;
  for (int64_t i = 0; i < call->count; ++i) {
    result[i] = 0;
    if (in[i].size > 0)
      order[count++] = (int32_t)i;
  }
  for (int64_t root = count / 2 - 1; root >= 0; --root)
    sift(in, order, root, count);
  for (int64_t last = count - 1; last > 0; --last) {
    int32_t greatest = order[0];
    order[0] = order[last];
    order[last] = greatest;
    sift(in, order, 0, last);
  }
  int32_t rank = count < call->count;
  for (int64_t i = 0; i < count; ++i) {
    rank += i > 0 && compare_text(in[order[i - 1]], in[order[i]]) != 0;
    result[order[i]] = rank;
  }
}

/// The scratch memory has the first original of each bucket of a hash table.
/// Until the end, the result of an original is the complement of the next.
void xlac_text_original(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  int32_t *heads = call->scratch, *result = call->result;
  const int32_t none = (int32_t)call->count;
  for (int32_t i = 0; i < none; ++i)
    heads[i] = none;
  for (int32_t i = 0; i < none; ++i) {
    uint64_t hash = farm_fingerprint64((const char *)in[i].data, in[i].size);
    int32_t *head = &heads[(hash >> 32) * (uint64_t)none >> 32], other = *head;
    while (other != none && compare_text(in[other], in[i]) != 0)
      other = ~result[other];
    result[i] = other != none ? other : ~*head;
    if (other == none)
      *head = i;
  }
  for (int32_t i = 0; i < none; ++i)
    if (result[i] < 0)
      result[i] = i;
}

void xlac_text_siphash(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  uint64_t *result = call->result;
  for (int64_t i = 0; i < call->count; ++i)
    result[i] = xlac_siphash(get_option(call, 0), get_option(call, 1), in[i]);
}

static uint64_t murmur(uint64_t seed, text input) {
  const uint64_t factor = 0xc6a4a7935bd1e995;
  uint64_t hash = seed ^ (input.size * factor);
  for (size_t at = 0; at < input.size; at += 8) {
    uint64_t word = 0;
    for (size_t i = 0; i < 8 && at + i < input.size; ++i)
      word |= (uint64_t)input.data[at + i] << (8 * i);
    if (input.size - at >= 8) {
      word *= factor;
      word = (word ^ (word >> 47)) * factor;
    }
    hash = (hash ^ word) * factor;
  }
  hash = (hash ^ (hash >> 47)) * factor;
  return hash ^ (hash >> 47);
}

void xlac_text_murmur(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  uint64_t *result = call->result;
  for (int64_t i = 0; i < call->count; ++i)
    result[i] = murmur(get_option(call, 0), in[i]);
}

void xlac_text_decode(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  int32_t *result = call->result;
  for (int64_t i = 0; i < call->count; ++i) {
    size_t at = 0;
    result[i] = in[i].size > 0 ? decode_utf8(in[i], &at) : -1;
  }
}

/// The number is in the low bits, and is zero if there is none.
static bool parse(int64_t type, text input, uint64_t *bits) {
  union {
    int32_t i32;
    int64_t i64;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
  } number = {.u64 = 0};
  bool is_number = false;
  switch (type) {
  case XLAC_NUMBER_I32:
    is_number = xlac_parse_i32(input, &number.i32);
    break;
  case XLAC_NUMBER_I64:
    is_number = xlac_parse_i64(input, &number.i64);
    break;
  case XLAC_NUMBER_U32:
    is_number = xlac_parse_u32(input, &number.u32);
    break;
  case XLAC_NUMBER_U64:
    is_number = xlac_parse_u64(input, &number.u64);
    break;
  case XLAC_NUMBER_F32:
    is_number = xlac_parse_f32(input, &number.f32);
    break;
  default:
    is_number = xlac_parse_f64(input, &number.f64);
  }
  *bits = is_number ? number.u64 : 0;
  return is_number;
}

void xlac_text_parse(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  uint64_t *result = call->result;
  for (int64_t i = 0; i < call->count; ++i)
    parse(get_option(call, 0), in[i], &result[i]);
}

void xlac_text_is_number(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  bool *result = call->result;
  uint64_t bits = 0;
  for (int64_t i = 0; i < call->count; ++i)
    result[i] = parse(get_option(call, 0), in[i], &bits);
}

void xlac_text_matches(const struct xlac_text_call *call) {
  const text *in = call->inputs[0];
  bool *result = call->result;
  for (int64_t i = 0; i < call->count; ++i)
    result[i] = xlac_regex_full_match(call->table, in[i], call->scratch);
}
