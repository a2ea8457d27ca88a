//===- Unicode.cpp - Between UTF-8 and code points ------------------------===//

#include "Builders/Tokens.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static constexpr int64_t lastCode = 0x10ffff;

static LogicalResult checkEncoding(Node &node, StringRef name) {
  StringRef encoding = node.getString(name);
  if (encoding.equals_insensitive("UTF-8") ||
      encoding.equals_insensitive("UTF8"))
    return success();
  return node.refuse("supports only UTF-8, but its {0} is '{1}'", name,
                     encoding);
}

namespace {
/// Code points, in rows.
struct Characters {
  Expr values, splits;
  /// Where each starts in its text.
  Expr offsets;
};
} // namespace

static FailureOr<Characters> drop(const Characters &all, Expr unwanted) {
  Expr wanted = unwanted.apply(UnaryKind::Not);
  Expr kept = XLAC_TRY(findPositions(wanted));
  return Characters{lookUp(all.values, kept),
                    lookUp(getSplits(wanted.to(DType::I64)), all.splits),
                    lookUp(all.offsets, kept)};
}

/// Treats the characters that are `bad` as the attribute `errors` says. Of
/// those, only the `fatal` ones fail a strict run.
static FailureOr<Characters> handleErrors(Characters all, Expr bad, Expr fatal,
                                          const Twine &message) {
  Node &node = bad.getNode();
  int64_t replacement = node.getInt("replacement_char");
  if (replacement < 0 || replacement > lastCode)
    return node.refuse("has a replacement_char of {0}, which is not in Unicode",
                       replacement);
  if (node.getString("errors") == "ignore")
    return drop(all, bad);
  if (node.getString("errors") == "strict")
    node.checkAtRunTime(fatal.apply(UnaryKind::Not), message);
  all.values = select(bad, all.values.splatSize(replacement), all.values);
  return all;
}

static FailureOr<Characters> decode(Node &node, bool areControlsFatal) {
  XLAC_TRY(checkEncoding(node, "input_encoding"));
  Tokens tokens =
      XLAC_TRY(splitTexts(flatten({node, node.getInput(0)}),
                          makeString(node, ""), XLAC_SPLIT_CHARACTERS));
  Expr values = readText(node, {"decode", {tokens.values}});
  Expr bytes = getSplits(
      readText(node, {"length", {tokens.values}, {0}}).to(DType::I64));
  Expr offsets =
      dropLast(bytes) - lookUp(bytes, lookUp(tokens.splits, tokens.getRows()));
  Expr bad = values < (node.getBool("replace_control_characters") ? ' ' : 0);
  return handleErrors({values, tokens.splits, offsets}, bad,
                      areControlsFatal ? bad : values < 0,
                      "a string is not valid UTF-8");
}

/// Makes one character of each pair of surrogates in a row.
static FailureOr<Characters> joinSurrogates(Characters all) {
  Node &node = all.values.getNode();
  Size count = node.getCount(all.values);
  auto shift = [&](Expr x, int64_t start) {
    Value padded = node.pad(x, node.splat(x.getDType(), {}, 0), 1, 1);
    return Expr(node, node.sliceAxis(padded, 0, start, count));
  };
  Expr values = all.values, plane = values >> 10;
  Expr continuesRow(node, scatterRows(node, Combiner::Replace,
                                      node.splat(DType::Bool, count, 1), 1,
                                      all.splits, (all.splits < 0)));
  Expr endsPair = (shift(plane, 0) == 0x36) & (plane == 0x37) & continuesRow;
  Expr joined = ((values & 0x3ff) << 10) + (shift(values, 2) & 0x3ff) + 0x10000;
  all.values = select(shift(endsPair, 2), joined, values);
  return drop(all, endsPair);
}

static FailureOr<Expr> encode(const Characters &characters) {
  constexpr uint64_t longest = 4;
  Node &node = characters.values.getNode();
  XLAC_TRY(checkEncoding(node, "output_encoding"));
  Expr parts = XLAC_TRY(
      writeText(node, {"encode", {characters.values}},
                TextSize::each(getNumElements(characters.values), longest)));
  return joinRuns(parts, dropLast(characters.splits),
                  getLengths(characters.splits), makeString(node, ""));
}

static Outputs lowerDecode(Node &node) {
  Characters characters = XLAC_TRY(decode(node, /*areControlsFatal=*/false));
  return Values{characters.splits.to(node.getType("Tsplits")),
                characters.values, characters.offsets};
}

static Outputs lowerEncode(Node &node) {
  Expr values(node, node.getInput(0));
  Expr splits = Expr(node, node.getInput(1)).to(DType::I64);
  XLAC_TRY(checkCompleteSplits(splits, node.getCount(values)));
  Expr bad = (values < 0) | (values > lastCode);
  bool ignores = node.getString("errors") == "ignore";
  // The surrogates, and the 66 noncharacters.
  if (!ignores)
    bad = bad | ((values >> 11) == 0x1b) | ((values & 0xfffe) == 0xfffe) |
          ((values >= 0xfdd0) & (values <= 0xfdef));
  Characters characters =
      XLAC_TRY(handleErrors({values, splits, values}, bad, bad,
                            "a number is not a Unicode character"));
  if (ignores)
    characters = XLAC_TRY(joinSurrogates(characters));
  return XLAC_TRY(encode(characters));
}

static Outputs lowerTranscode(Node &node) {
  return node.reshape(
      XLAC_TRY(encode(XLAC_TRY(decode(node, /*areControlsFatal=*/true)))),
      node.getDims(node.getInput(0)));
}

void legalize::registerUnicodeOps(OpRegistry &ops) {
  std::string errors = "errors: (strict replace ignore) = replace, "
                       "replacement_char: int = 65533";
  std::string decoding = "input_encoding: string, " + errors +
                         ", replace_control_characters: bool = false";
  ops.addSized("UnicodeDecode UnicodeDecodeWithOffsets", "input: {string}",
               decoding + ", Tsplits: {index} = i64", lowerDecode);
  ops.addSized(
      "UnicodeEncode", "input_values: {i32}[1], input_splits: Tsplits[1]",
      "output_encoding: string, " + errors + ", Tsplits: {index}", lowerEncode);
  ops.addSized("UnicodeTranscode", "input: {string}",
               decoding + ", output_encoding: string", lowerTranscode);
}
