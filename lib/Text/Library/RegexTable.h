//===- RegexTable.h - The layout of a compiled expression ---------*- C -*-===//
//
// The compiler writes this and the text library reads it. Everything is made of
// 32-bit words. An offset counts words from the start of the table, and is 0
// for a part that the table lacks.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_LIB_TEXT_LIBRARY_REGEXTABLE_H
#define XLAC_LIB_TEXT_LIBRARY_REGEXTABLE_H

#include <stdint.h>

// NOLINTBEGIN(readability-identifier-naming): C++ includes this too.

/// What lies on one side of a position, as far as assertions can tell.
enum regex_side {
  REGEX_OTHER,
  REGEX_WORD,
  REGEX_NEWLINE,
  REGEX_NO_TEXT,
  REGEX_SIDES
};

/// An assertion is a mask, with this bit set if it holds between the two.
static inline int32_t regex_between(int32_t before, int32_t after) {
  return 1 << (before * REGEX_SIDES + after);
}

/// The fields of a word of `regex_table::bytes`.
enum regex_byte {
  REGEX_COLUMN_MASK = 0xff,
  /// A match that is not at the start of the text can begin at this byte.
  REGEX_CAN_BEGIN = 0x100,
  REGEX_SIDE_SHIFT = 9
};

/// Values of `regex_table::first_byte` other than a byte.
enum regex_first_byte { REGEX_NO_BYTE = -1, REGEX_SEVERAL_BYTES = -2 };

/// A deterministic automaton. A state is the index of the first cell of its
/// row, and state 0 is dead. A cell holds twice the next state, plus 1 if a
/// match ends before the byte that it reads.
typedef struct regex_automaton {
  int32_t cells; ///< An offset.
  /// The first state, by the side that the automaton comes from.
  int32_t starts[REGEX_SIDES];
  /// The states up to this one have no match under way.
  int32_t last_idle;
} regex_automaton;

enum regex_edge_kind {
  REGEX_BYTES,  ///< Reads a byte from `low` to `high`.
  REGEX_ASSERT, ///< Goes on if the mask `low` allows it.
  REGEX_SAVE,   ///< Notes the position in slot `low`.
  REGEX_MATCH
};

/// An edge of the program, which is a nondeterministic automaton.
typedef struct regex_edge {
  int32_t kind;
  int32_t low;
  int32_t high;
  int32_t target;
} regex_edge;

/// Slots 0 and 1 hold the ends of the match, and each further pair those of a
/// group that the rewrite names.
enum { REGEX_MAX_SLOTS = 20 };

typedef struct regex_table {
  /// Tells whether the text matches, or where the first match ends.
  regex_automaton forward;
  /// Goes from the end of a match to its beginning.
  regex_automaton backward;
  /// The column of both automata for the end of the text.
  int32_t last_column;
  /// The bytes of every match, or -1 if that varies.
  int32_t match_size;
  /// The one byte with REGEX_CAN_BEGIN, or a `regex_first_byte`.
  int32_t first_byte;

  /// The program is there only if the automata do not suffice. It starts in
  /// state 0.
  int32_t state_count;
  /// The offset of the index of each state's first edge, and then of the count
  /// of edges. A state's edges are in order of preference.
  int32_t first_edges;
  int32_t edges; ///< An offset.
  int32_t slot_count;

  /// The offset of the rewrite. Each word is a byte, or the complement of the
  /// first slot of a group.
  int32_t rewrite;
  int32_t rewrite_size;
  int32_t is_global;

  int32_t bytes[256];
} regex_table;

/// The 64-bit words of scratch memory for each state of the program: two marks,
/// a stack frame of two words, and a thread in each of two lists.
static inline int32_t regex_scratch_words(int32_t slot_count) {
  return 4 + 2 * (1 + slot_count);
}

// NOLINTEND(readability-identifier-naming)

#endif // XLAC_LIB_TEXT_LIBRARY_REGEXTABLE_H
