//===- String.cpp - Functions of each string ------------------------------===//

#include "Builders/Indexing.h"
#include "Builders/Text.h"

#include "xlac/Text/Call.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Expr getInput(Node &node) { return {node, node.getInput(0)}; }

static Outputs toBuckets(Expr hashes) {
  Node &node = hashes.getNode();
  int64_t buckets = node.getInt("num_buckets");
  if (buckets < 1)
    return node.refuse("needs at least one bucket, not {0}", buckets);
  return (hashes % hashes.splatSize(buckets)).to(DType::I64);
}

static Outputs lowerFastBucket(Node &node) {
  return toBuckets(getInput(node).apply(UnaryKind::Fingerprint));
}

static Outputs lowerStrongBucket(Node &node) {
  Shape key = node.getInts("key");
  if (key.size() != 2)
    return node.refuse("needs a key of two numbers, not {0}", key);
  return toBuckets(sipHash(getInput(node), key[0], key[1]));
}

static Outputs lowerOldBucket(Node &node) {
  constexpr int64_t seed = 0xDECAFCAFFE;
  return toBuckets(readText(node, {"murmur", {getInput(node)}, {seed}}));
}

static bool countsCharacters(Node &node) {
  return node.getString("unit") == "UTF8_CHAR";
}

static Outputs lowerLength(Node &node) {
  return readText(node, {"length", {getInput(node)}, {countsCharacters(node)}});
}

static Outputs lowerStrip(Node &node) {
  return readText(node, {"strip", {getInput(node)}});
}

static Outputs lowerSubstr(Node &node) {
  XLAC_TRY(node.checkSameShape({node.getInput(1), node.getInput(2)}));
  Values inputs = XLAC_TRY(node.broadcastInputs());
  for (Value &numbers : llvm::drop_begin(inputs))
    numbers = node.convert(numbers, DType::I64);
  Expr parts = readText(node, {"substring", inputs, {countsCharacters(node)}});
  node.checkAtRunTime(
      readText(node, {"is_lost", {parts}}).apply(UnaryKind::Not),
      "a position is out of range");
  return parts;
}

static Outputs changeCase(Node &node, bool toUpper) {
  Expr input = getInput(node);
  TextSize size = TextSize::of(node, input);
  if (node.getString("encoding").empty())
    return XLAC_TRY(
        writeText(node, {toUpper ? "upper" : "lower", {input}}, size));
  // A malformed byte becomes U+FFFD, and a Greek letter up to three.
  return XLAC_TRY(writeText(node, {"unicode_case", {input}, {toUpper}},
                            size.grow(3, 0, 0)));
}

/// An attribute of the static ops, and an input of the others.
static FailureOr<StringRef> getPattern(Node &node, StringRef name) {
  if (node.getOp().getInputs().size() == 1)
    return node.getString(name);
  return evaluateString(node, name);
}

static Outputs lowerFullMatch(Node &node) {
  TextCall call = {
      "matches", {getInput(node)}, {XLAC_TRY(getPattern(node, "pattern"))}};
  XLAC_TRY(checkOptions(node, call));
  return readText(node, call);
}

static Outputs lowerReplace(Node &node) {
  Expr input = getInput(node);
  StringRef pattern = XLAC_TRY(getPattern(node, "pattern"));
  StringRef rewrite = XLAC_TRY(getPattern(node, "rewrite"));
  TextCall call = {
      "replace", {input}, {pattern, rewrite, node.getBool("replace_global")}};
  XLAC_TRY(checkOptions(node, call));
  // The pattern may match before each byte, and at the end.
  return XLAC_TRY(writeText(
      node, call,
      TextSize::of(node, input)
          .grow(1 + rewrite.size(), getNumElements(input), rewrite.size())));
}

static Outputs lowerToNumber(Node &node) {
  DType type = node.getType("out_type");
  constexpr std::array types = {DType::I32, DType::I64, DType::U32,
                                DType::U64, DType::F32, DType::F64};
  static_assert(types[XLAC_NUMBER_F64] == DType::F64);
  int64_t code = llvm::find(types, type) - types.begin();
  Expr strings = getInput(node);
  Expr bits = readText(node, {"parse", {strings}, {code}});
  // What is no number gives zero, so only those need to be read again.
  Expr isNonzero = bits != 0;
  Expr doubtful = select(isNonzero, strings.splat(0), strings);
  node.checkAtRunTime(isNonzero |
                          readText(node, {"is_number", {doubtful}, {code}}),
                      "a string is not a number of the type " + getName(type));
  return node.bitcast(
      bits.to(getByteWidth(type) == 4 ? DType::U32 : DType::U64), type);
}

/// The digits of the largest finite number before its point.
static int64_t getMostDigits(DType type) {
  if (type == DType::F64)
    return std::numeric_limits<double>::max_exponent10 + 1;
  return std::numeric_limits<float>::max_exponent10 + 1;
}

/// As printf does with the node's attributes.
static FailureOr<Expr> formatNumbers(Expr numbers) {
  Node &node = numbers.getNode();
  DType type = numbers.getDType();
  StringRef fill = node.getString("fill");
  int64_t width = node.getInt("width"), precision = node.getInt("precision");
  char conversion = isSigned(type) ? 'd' : 'u';
  Value bits;
  if (isFloat(type)) {
    conversion = node.getBool("scientific") ? 'e' : 'f';
    if (node.getBool("shortest"))
      conversion = 'g';
    // TensorFlow widens a denormal f32 to zero, and so must every target.
    if (type == DType::F32 || type == DType::BF16)
      numbers = select(abs(numbers) < std::numeric_limits<float>::min(),
                       numbers * 0, numbers);
    bits = node.bitcast(numbers.to(DType::F64), DType::U64);
  } else {
    bits = numbers.to(isSigned(type) ? DType::I64 : DType::U64).to(DType::U64);
  }
  // Besides the digits, there may be a sign and a point.
  int64_t longest = std::max(width, getMostDigits(type) +
                                        std::max<int64_t>(precision, 6) + 2);
  return writeText(node,
                   {"format",
                    {bits},
                    {conversion, fill.empty() ? 0 : fill[0], width, precision}},
                   TextSize::each(getNumElements(numbers), longest));
}

static Value splatString(Expr like, StringRef text) {
  Node &node = like.getNode();
  return node.broadcastTo(makeString(node, text), like.getDims());
}

static Outputs lowerAsString(Node &node) {
  constexpr int64_t maxWidth = int64_t{1} << 20;
  Expr input = getInput(node);
  DType type = input.getDType();
  bool isScientific = node.getBool("scientific");
  bool isShortest = node.getBool("shortest");
  int64_t width = node.getInt("width"), precision = node.getInt("precision");
  if (!isFloat(getPartType(type)) &&
      (isScientific || isShortest || precision >= 0))
    return node.refuse("takes a precision or a notation only for floats, but "
                       "has {0}",
                       input);
  if (isScientific && isShortest)
    return node.refuse("cannot be both scientific and shortest");
  if (width > maxWidth || precision > maxWidth)
    return node.refuse("needs a width and a precision of at most {0}",
                       maxWidth);
  StringRef fill = node.getString("fill");
  if (fill.size() > 1 || fill.find_first_not_of(" +-0#") != StringRef::npos)
    return node.refuse("cannot fill with '{0}'", fill);

  if (type == DType::Bool)
    return node.select(input, splatString(input, "true"),
                       splatString(input, "false"));
  if (isString(type) && width > 0)
    return node.refuse("does not support a width for strings");
  if (isString(type))
    return input;
  if (!isComplex(type))
    return XLAC_TRY(formatNumbers(input));
  Values parts = {splatString(input, "("), XLAC_TRY(formatNumbers(real(input))),
                  splatString(input, ","), XLAC_TRY(formatNumbers(imag(input))),
                  splatString(input, ")")};
  return XLAC_TRY(joinStrings(node, parts, ""));
}

void legalize::registerStringOps(OpRegistry &ops) {
  ops.addSized("StringToHashBucketFast", "input: {string}", "num_buckets: int",
               lowerFastBucket);
  ops.addSized("StringToHashBucketStrong", "input: {string}",
               "num_buckets: int, key: ints", lowerStrongBucket);
  ops.addSized("StringToHashBucket", "string_tensor: {string}",
               "num_buckets: int", lowerOldBucket);
  ops.addSized("StringLength", "input: {string}",
               "unit: (BYTE UTF8_CHAR) = BYTE", lowerLength);
  ops.addSized("StringStrip", "input: {string}", "", lowerStrip);
  ops.addSized("Substr", "input: {string}, pos: T, len: T",
               "T: {index}, unit: (BYTE UTF8_CHAR) = BYTE", lowerSubstr);
  StringRef encoding = "encoding: (\"\" utf-8) =";
  ops.addSized("StringLower", "input: {string}", encoding,
               [](Node &node) { return changeCase(node, /*toUpper=*/false); });
  ops.addSized("StringUpper", "input: {string}", encoding,
               [](Node &node) { return changeCase(node, /*toUpper=*/true); });
  ops.addSized("StaticRegexFullMatch", "input: {string}", "pattern: string",
               lowerFullMatch);
  ops.addSized("RegexFullMatch", "input: {string}, pattern: {string}[0]", "",
               lowerFullMatch);
  ops.addSized("StaticRegexReplace", "input: {string}",
               "pattern: string, rewrite: string, replace_global: bool = true",
               lowerReplace);
  ops.addSized("RegexReplace",
               "input: {string}, pattern: {string}[0], rewrite: {string}[0]",
               "replace_global: bool = true", lowerReplace);
  ops.addSized("StringToNumber", "string_tensor: {string}",
               "out_type: {i32 i64 u32 u64 f32 f64} = f32", lowerToNumber);
  ops.addSized(
      "AsString", "input: T",
      "T: {any string}, precision: int = -1, scientific: bool = false, "
      "shortest: bool = false, width: int = -1, fill: string =",
      lowerAsString);
}
