//===- Call.h - How the text library is called ----------------------------===//
//
// This is C, for both the library and the compiler.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_TEXT_CALL_H
#define XLAC_TEXT_CALL_H

#include <stdint.h>

// NOLINTBEGIN(readability-identifier-naming): C++ includes this too.

enum {
  XLAC_TEXT_MAX_INPUTS = 5,
  /// The bytes of a pool that hold no text.
  XLAC_TEXT_POOL_OVERHEAD = 64,
};

/// The argument of every function. The kernel that calls one fills it in, in
/// this order.
struct xlac_text_call {
  const void *inputs[XLAC_TEXT_MAX_INPUTS];
  void *result;
  /// What the compiler has made of the options.
  const void *table;
  void *scratch;
  /// For a function that makes text.
  void *pool;
  /// The numbers of elements.
  int64_t input_counts[XLAC_TEXT_MAX_INPUTS];
  int64_t count;
  /// The most that the function may take from the pool.
  int64_t capacity;
};

enum xlac_number_type {
  XLAC_NUMBER_I32,
  XLAC_NUMBER_I64,
  XLAC_NUMBER_U32,
  XLAC_NUMBER_U64,
  XLAC_NUMBER_F32,
  XLAC_NUMBER_F64,
};

enum xlac_split_rule {
  /// At the whole separator, or at runs of white space if that is empty.
  XLAC_SPLIT_AT_STRING,
  /// At any byte of the separator, or between all bytes if that is empty.
  XLAC_SPLIT_AT_BYTES,
  /// The same, without the empty tokens.
  XLAC_SPLIT_AT_RUNS_OF_BYTES,
  /// Between the characters of UTF-8, and the malformed sequences.
  XLAC_SPLIT_CHARACTERS,
};

// NOLINTEND(readability-identifier-naming)

#endif // XLAC_TEXT_CALL_H
