//===- Regex.c - Running a compiled regular expression --------------------===//
//
// Deterministic automata find the ends of a match. A Pike machine, which runs
// all threads of the program in step, does what the table has no automaton for
// and finds the groups.
//
//===----------------------------------------------------------------------===//

#include "Regex.h"

#include "RegexTable.h"

#define NOWHERE SIZE_MAX

/// One expression at work on one text.
typedef struct matcher {
  const regex_table *table;
  text input;
  uint64_t *scratch;
  /// Counts the steps of the Pike machine. Its marks in `scratch` are values of
  /// this clock, so they are cleared only once.
  uint64_t clock;
} matcher;

static const int32_t *part_at(const regex_table *table, int32_t offset) {
  return (const int32_t *)table + offset;
}

/// The side that the byte at `at` makes. `at` may be -1 or the text's size.
static int32_t side_at(const regex_table *table, text input, size_t at) {
  return at < input.size ? table->bytes[input.data[at]] >> REGEX_SIDE_SHIFT
                         : REGEX_NO_TEXT;
}

/// The column for the byte at `at`, which may be -1 or the text's size.
static uint32_t column_at(const regex_table *table, text input, size_t at) {
  return at < input.size ? table->bytes[input.data[at]] & REGEX_COLUMN_MASK
                         : table->last_column;
}

/// The first position from `at` on where a match may begin. Either end of the
/// text always counts as one.
static size_t skip(const regex_table *table, text input, size_t at) {
  if (at == 0)
    return 0;
  if (table->first_byte == REGEX_NO_BYTE)
    return input.size;
  if (table->first_byte != REGEX_SEVERAL_BYTES) {
    const uint64_t ones = 0x0101010101010101;
    for (; input.size - at >= 8; at += 8) {
      uint64_t word;
      __builtin_memcpy(&word, input.data + at, 8);
      word ^= ones * (uint64_t)table->first_byte;
      if ((word - ones) & ~word & (ones << 7)) // Some byte is now 0.
        break;
    }
  }
  while (at < input.size && !(table->bytes[input.data[at]] & REGEX_CAN_BEGIN))
    ++at;
  return at;
}

//===----------------------------------------------------------------------===//
// Deterministic automata
//===----------------------------------------------------------------------===//

/// Where the match that the forward automaton finds from `*from` on ends, or
/// NOWHERE. Moves `*from` over text that is no part of the match.
static size_t find_end(const regex_table *table, text input, size_t *from) {
  const int32_t *cells = part_at(table, table->forward.cells);
  uint32_t last_idle = table->forward.last_idle;
  size_t at = *from;
  size_t end = NOWHERE;
  uint32_t state;
  do {
    *from = at = skip(table, input, at);
    state = table->forward.starts[side_at(table, input, at - 1)];
    do {
      uint32_t cell = (cells + column_at(table, input, at))[state];
      if (cell & 1)
        end = at;
      state = cell >> 1;
      ++at;
    } while (state > last_idle);
  } while (state);
  return end;
}

/// Where the longest match that ends at `end` begins, from `from` on.
static size_t find_begin(const regex_table *table, text input, size_t from,
                         size_t end) {
  const int32_t *cells = part_at(table, table->backward.cells);
  uint32_t state = table->backward.starts[side_at(table, input, end)];
  size_t begin = end;
  for (size_t at = end; state; --at) {
    uint32_t cell = (cells + column_at(table, input, at - 1))[state];
    if (cell & 1)
      begin = at;
    state = at == from ? 0 : cell >> 1;
  }
  return begin;
}

//===----------------------------------------------------------------------===//
// The Pike machine
//===----------------------------------------------------------------------===//

/// What the threads share at one position. A thread is a state and its slots.
typedef struct step {
  size_t at;
  int32_t byte;  ///< -1 at the end of the text.
  int32_t sides; ///< The bit of an assertion's mask.
  bool may_end;
  uint64_t *survivors; ///< Where the next thread that reads `byte` goes.
} step;

/// Follows the edges from `state` in order of preference, and queues a thread
/// for each that reads the byte. Stops at a match, whose slots are then in
/// `slots`; otherwise leaves them as they were.
static bool follow(const matcher *m, step *now, int32_t state,
                   uint64_t *slots) {
  const regex_table *table = m->table;
  const int32_t *first_edges = part_at(table, table->first_edges);
  const regex_edge *edges = (const regex_edge *)part_at(table, table->edges);
  uint64_t clock = m->clock;
  uint64_t *visited = m->scratch;
  uint64_t *queued = visited + table->state_count;
  uint64_t *bottom = queued + table->state_count;
  uint64_t *top = bottom;

  if (visited[state] == clock)
    return false;
  visited[state] = clock;
  for (int32_t index = first_edges[state];;) {
    if (index == first_edges[state + 1]) {
      if (top == bottom)
        return false;
      top -= 2;
      state = (int32_t)(top[0] >> 32);
      index = (int32_t)top[0];
      if (edges[index].kind == REGEX_SAVE)
        slots[edges[index].low] = top[1];
      ++index;
      continue;
    }

    const regex_edge *edge = &edges[index];
    if (edge->kind == REGEX_BYTES) {
      if (now->byte >= edge->low && now->byte <= edge->high &&
          queued[edge->target] != clock) {
        queued[edge->target] = clock;
        *now->survivors++ = edge->target;
        for (int32_t i = 0; i < table->slot_count; ++i)
          *now->survivors++ = slots[i];
      }
    } else if (edge->kind == REGEX_MATCH) {
      if (now->may_end)
        return true;
    } else if (visited[edge->target] != clock &&
               (edge->kind == REGEX_SAVE || (edge->low & now->sides))) {
      top[0] = (uint64_t)state << 32 | (uint64_t)index;
      if (edge->kind == REGEX_SAVE) {
        top[1] = slots[edge->low];
        slots[edge->low] = now->at;
      }
      top += 2;
      state = edge->target;
      visited[state] = clock;
      index = first_edges[state];
      continue;
    }
    ++index;
  }
}

/// Finds the preferred match that begins at `at` or, unless `is_anchored`,
/// after it, and that ends at `end`, unless that is NOWHERE.
static bool run_program(matcher *m, size_t at, bool is_anchored, size_t end,
                        size_t *match) {
  const regex_table *table = m->table;
  size_t states = table->state_count;
  size_t slot_count = table->slot_count;
  if (m->clock == 0)
    for (size_t i = 0; i < 2 * states; ++i)
      m->scratch[i] = 0;
  uint64_t *threads = m->scratch + 4 * states;
  uint64_t *threads_end = threads;
  uint64_t *spare = threads + states * (1 + slot_count);

  bool found = false;
  for (bool may_begin = true;; ++at) {
    if (threads == threads_end) {
      if (!may_begin)
        return found;
      if (!is_anchored)
        at = skip(table, m->input, at);
    }
    ++m->clock;
    step now = {at, at < m->input.size ? m->input.data[at] : -1,
                regex_between(side_at(table, m->input, at - 1),
                              side_at(table, m->input, at)),
                end == NOWHERE || at == end, spare};

    // A match outranks the threads after it, and those that begin later.
    uint64_t *winner = NULL;
    for (uint64_t *t = threads; t != threads_end && !winner;
         t += 1 + slot_count)
      if (follow(m, &now, (int32_t)t[0], t + 1))
        winner = t + 1;
    uint64_t fresh[REGEX_MAX_SLOTS];
    if (may_begin && !winner) {
      // A group that takes no part in the match is empty.
      for (size_t i = 0; i < slot_count; ++i)
        fresh[i] = at;
      if (follow(m, &now, 0, fresh))
        winner = fresh;
    }
    if (winner) {
      for (size_t i = 0; i < slot_count; ++i)
        match[i] = winner[i];
      match[1] = at;
      found = true;
    }
    if (at == end || at == m->input.size)
      return found;

    may_begin = !is_anchored && !found;
    uint64_t *survivors = spare;
    spare = threads;
    threads = survivors;
    threads_end = now.survivors;
  }
}

//===----------------------------------------------------------------------===//
// Matching and replacing
//===----------------------------------------------------------------------===//

bool xlac_regex_full_match(const int32_t *table, text input, void *scratch) {
  matcher m = {(const regex_table *)table, input, scratch, 0};
  size_t from = 0;
  if (m.table->forward.cells)
    return find_end(m.table, input, &from) == input.size;
  size_t match[REGEX_MAX_SLOTS];
  return run_program(&m, from, true, input.size, match);
}

/// Fills the slots of the first match from `from` on, if there is one.
static bool search(matcher *m, size_t from, size_t *match) {
  const regex_table *table = m->table;
  size_t end = NOWHERE;
  bool is_anchored = false;
  if (table->forward.cells) {
    end = find_end(table, m->input, &from);
    if (end == NOWHERE)
      return false;
    is_anchored = table->match_size >= 0 || table->backward.cells;
    if (table->match_size >= 0)
      from = end - table->match_size;
    else if (table->backward.cells)
      from = find_begin(table, m->input, from, end);
  }
  match[0] = from;
  match[1] = end;
  return !table->state_count || run_program(m, from, is_anchored, end, match);
}

/// The size of the UTF-8 character at `at`, or 1 if it is malformed. As in RE2,
/// a surrogate is well formed.
static size_t character_size(text input, size_t at) {
  const uint8_t *bytes = input.data + at;
  size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
  if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || size > input.size - at)
    return 1;
  for (size_t i = 1; i < size; ++i)
    if ((bytes[i] & 0xc0) != 0x80)
      return 1;
  bool is_in_range = bytes[0] == 0xe0   ? bytes[1] >= 0xa0
                     : bytes[0] == 0xf0 ? bytes[1] >= 0x90
                                        : bytes[0] != 0xf4 || bytes[1] < 0x90;
  return is_in_range ? size : 1;
}

void xlac_regex_replace(const int32_t *table, text input, sink *out,
                        void *scratch) {
  matcher m = {(const regex_table *)table, input, scratch, 0};
  const int32_t *rewrite = part_at(m.table, m.table->rewrite);
  // Stores of bytes cannot alias a local sink, so copies can use vectors.
  sink result = *out;
  size_t match[REGEX_MAX_SLOTS];
  size_t copied = 0;
  size_t last_end = NOWHERE;
  for (size_t from = 0; !is_full(&result) && search(&m, from, match);) {
    if (match[1] == last_end) {
      // An empty match does not count directly after another match.
      if (from == input.size)
        break;
      from += character_size(input, from);
      continue;
    }
    put_text(&result, cut(input, copied, match[0]));
    for (int32_t i = 0; i < m.table->rewrite_size; ++i) {
      int32_t word = rewrite[i];
      if (word >= 0)
        put_byte(&result, (uint8_t)word);
      else
        put_text(&result, cut(input, match[~word], match[~word + 1]));
    }
    from = copied = last_end = match[1];
    if (!m.table->is_global)
      break;
  }
  put_text(&result, cut(input, copied, input.size));
  *out = result;
}
