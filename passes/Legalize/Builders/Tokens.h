//===- Tokens.h - The tokens of texts, in rows ----------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_TOKENS_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_TOKENS_H

#include "Rows.h"
#include "Text.h"

#include "xlac/Text/Call.h"

namespace xlac::legalize {

/// Where each row starts.
Expr dropLast(Expr splits);

/// The elements of `vector` at `indices`, which need not be in range.
Expr lookUp(Expr vector, Expr indices);

/// The sum of `counts` as a size, which is at most `most` in a good run.
FailureOr<Size> sumCounts(Expr counts, int64_t most);

struct Tokens {
  /// Those of all texts, in order.
  Expr values;
  /// How many each text has, which is at most `most`.
  Expr counts;
  int64_t most;
  Expr splits;

  /// The text that each token is from.
  Expr getRows() const { return findRows(splits, values.getDims().front()); }
};

/// Splits each of a vector of `texts`, at most `splits` times unless that is
/// -1.
FailureOr<Tokens> splitTexts(Expr texts, Value separator, xlac_split_rule rule,
                             int64_t splits = -1);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_TOKENS_H
