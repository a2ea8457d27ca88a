//===- Text.h - Builds ops on strings -------------------------------------===//
//
// `==` and `!=` of two Exprs take strings, as does every op that only moves
// elements.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_TEXT_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_TEXT_H

#include "Expr.h"
#include "TextSize.h"

namespace xlac::legalize {

/// A constant. Its texts must take less than 2 GiB together.
Value makeStrings(Node &node, ArrayRef<StringRef> texts,
                  ArrayRef<int64_t> shape);
inline Expr makeString(Node &node, StringRef text) {
  return {node, makeStrings(node, text, {})};
}

/// The value of an input that must be one string, known at compile time.
FailureOr<StringRef> evaluateString(Node &node, StringRef input);

/// One use of a function of Text/Functions.def.
struct TextCall {
  using Option = std::variant<int64_t, StringRef>;

  StringRef function;
  Values inputs;
  SmallVector<Option> options = {};
};

/// Refuses the node if a pattern among the options is bad.
LogicalResult checkOptions(Node &node, const TextCall &call);

/// Calls a function that makes no text. The result has `dims`, or else the
/// shape of the first input.
Expr readText(Node &node, const TextCall &call,
              const std::optional<Dims> &dims = {});

/// Calls one that makes text of `size`. Where that rests on `--bound`, a run
/// that makes more fails.
FailureOr<Expr> writeText(Node &node, const TextCall &call, TextSize size,
                          const std::optional<Dims> &dims = {});

/// Integers of the same shape that are ordered as the strings are, and equal
/// where those are.
inline Expr rankStrings(Expr strings) {
  return readText(strings.getNode(), {"rank", {strings}});
}

/// SipHash-2-4, as u64.
inline Expr sipHash(Expr strings, int64_t key0, int64_t key1) {
  return readText(strings.getNode(), {"siphash", {strings}, {key0, key1}});
}

/// Each integer in decimal digits.
FailureOr<Expr> formatIntegers(Expr integers);

/// For each of `starts`, so many of the vector `parts` from there, with the
/// scalar `separator` between them. No two runs may overlap, and no count may
/// be above `longestRun`.
FailureOr<Expr> joinRuns(Expr parts, Expr starts, Expr counts, Value separator,
                         std::optional<int64_t> longestRun = {});

/// Joins the strings along the last `axes` dimensions, and drops those.
FailureOr<Expr> joinLastAxes(Expr parts, int64_t axes, StringRef separator);

/// Joins tensors of one shape, element by element.
FailureOr<Expr> joinStrings(Node &node, ArrayRef<Value> parts,
                            StringRef separator);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_TEXT_H
