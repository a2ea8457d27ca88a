//===- CaseLayout.h - The table that changes case -----------------*- C -*-===//
//
// The table is a list of 32-bit words: the header, the mapping runs, an operand
// for each of them, the context runs, and the expansions.
//
// A run is `first code point << CaseKindBits | kind`, and lasts until the next
// run. The first run of a list starts at 0.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_LIB_TEXT_LIBRARY_CASELAYOUT_H
#define XLAC_LIB_TEXT_LIBRARY_CASELAYOUT_H

/// The words of the header.
enum {
  /// 'A' in the table for lower case, and 'a' in the one for upper case.
  CaseFirstLetter,
  CaseMappingCount,
  /// 0 in the table for upper case, which needs no context.
  CaseContextCount,
  CaseHeaderSize
};

enum { CaseKindBits = 2 };

/// The kinds of mapping runs.
enum {
  /// The operand is added to each code point.
  CaseShift,
  /// The operand is added to every other code point, starting with the first.
  CaseShiftAlternate,
  /// The operand is the index in the table of code points that end with a 0.
  CaseExpand
};

/// The kinds of context runs, which decide whether a sigma ends a word.
enum { CaseUncased, CaseCased, CaseIgnorable };

#endif // XLAC_LIB_TEXT_LIBRARY_CASELAYOUT_H
