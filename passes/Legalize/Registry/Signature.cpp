//===- Signature.cpp - The inputs and attributes of an op -----------------===//
//
// Signatures are part of xlac's source, so a malformed one is a fatal error,
// which any test shows.
//
//===----------------------------------------------------------------------===//

#include "Signature.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static void expect(bool isWellFormed, StringRef text) {
  if (!isWellFormed)
    llvm::reportFatalInternalError("malformed signature at '" + text + "'");
}

static SmallVector<StringRef, 0> splitAt(StringRef text, char separator) {
  SmallVector<StringRef, 0> parts;
  text.split(parts, separator, /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return parts;
}

static int64_t parseInteger(StringRef text) {
  int64_t value = 0;
  expect(llvm::to_integer(text, value, 10), text);
  return value;
}

static auto getAllTypes() {
  return llvm::enum_seq_inclusive(DType::Bool, DType::C128,
                                  llvm::force_iteration_on_noniterable_enum);
}

static bool isNamedBy(DType type, StringRef word) {
  return llvm::StringSwitch<bool>(word)
      .Case("any", !isString(type))
      .Case("number", type != DType::Bool && !isString(type))
      .Case("real", isInteger(type) || isFloat(type))
      .Case("float", isFloat(type))
      .Case("complex", isComplex(type))
      .Case("int", isInteger(type))
      .Case("signed", isSigned(type))
      .Case("unsigned", isUnsigned(type))
      .Case("index", type == DType::I32 || type == DType::I64)
      .Default(word == getName(type));
}

TypeSet TypeSet::parse(StringRef text) {
  TypeSet set;
  for (StringRef word : splitAt(text, ' ')) {
    decltype(members) named;
    for (DType type : getAllTypes())
      named[llvm::to_underlying(type)] = isNamedBy(type, word);
    expect(named.any(), word);
    set.members |= named;
  }
  return set;
}

SmallVector<StringRef> TypeSet::getNames() const {
  SmallVector<StringRef> names;
  for (DType type : getAllTypes())
    if (contains(type))
      names.push_back(getName(type));
  return names;
}

std::string TypeSet::format() const {
  SmallVector<StringRef> names = getNames();
  StringRef last = names.pop_back_val();
  return names.empty() ? last.str()
                       : llvm::join(names, ", ") + " or " + last.str();
}

static constexpr std::pair<InputKind, llvm::StringLiteral> inputKeywords[] = {
    {InputKind::Tensor, "tensor"},
    {InputKind::Any, "any"},
    {InputKind::List, "list"},
    {InputKind::Array, "array"},
    {InputKind::Variable, "variable"}};

static constexpr std::pair<AttrKind, llvm::StringLiteral> attrKeywords[] = {
    {AttrKind::Bool, "bool"},          {AttrKind::Int, "int"},
    {AttrKind::Float, "float"},        {AttrKind::String, "string"},
    {AttrKind::Type, "type"},          {AttrKind::Shape, "shape"},
    {AttrKind::Tensor, "tensor"},      {AttrKind::Function, "function"},
    {AttrKind::Count, "count"},        {AttrKind::Ints, "ints"},
    {AttrKind::Floats, "floats"},      {AttrKind::Strings, "strings"},
    {AttrKind::Types, "types"},        {AttrKind::Shapes, "shapes"},
    {AttrKind::Functions, "functions"}};

template <typename Kind>
using Keywords = ArrayRef<std::pair<Kind, llvm::StringLiteral>>;

template <typename Kind>
static StringRef findKeyword(Keywords<Kind> keywords, Kind kind) {
  for (auto [candidate, word] : keywords)
    if (candidate == kind)
      return word;
  llvm_unreachable("every kind has a keyword");
}

template <typename Kind>
static std::optional<Kind> findKind(Keywords<Kind> keywords, StringRef word) {
  for (auto [kind, candidate] : keywords)
    if (candidate == word)
      return kind;
  return std::nullopt;
}

StringRef legalize::getKeyword(InputKind kind) {
  return findKeyword<InputKind>(inputKeywords, kind);
}

StringRef legalize::getKeyword(AttrKind kind) {
  return findKeyword<AttrKind>(attrKeywords, kind);
}

Attribute AttrSpec::getDefault(MLIRContext *context) const {
  if (!defaultText)
    return {};
  Builder builder(context);
  StringRef text = *defaultText;
  switch (kind) {
  case AttrKind::Bool:
    return builder.getBoolAttr(text == "true");
  case AttrKind::Int:
    return builder.getI64IntegerAttr(parseInteger(text));
  case AttrKind::Float:
    return builder.getF32FloatAttr(
        APFloat(APFloat::IEEEsingle(), text).convertToFloat());
  case AttrKind::String:
    return builder.getStringAttr(text);
  case AttrKind::Type:
    return TypeAttr::get(getMlirType(context, *parseDType(text)));
  case AttrKind::Ints:
    return builder.getI64ArrayAttr(
        llvm::map_to_vector(splitAt(text, ' '), parseInteger));
  default:
    llvm_unreachable("this kind of attribute takes no default");
  }
}

static AttrSpec parseAttr(StringRef text) {
  AttrSpec spec;
  auto [declaration, defaultText] = text.split('=');
  auto [name, kind] = declaration.trim().split(": ");
  if (text.contains('='))
    spec.defaultText = defaultText.trim();
  bool isOptional = name.consume_back("?");
  spec.name = name;

  if (kind.consume_front("{") && kind.consume_back("}")) {
    spec.kind = AttrKind::Type;
    spec.types = TypeSet::parse(kind);
  } else if (kind.consume_front("(") && kind.consume_back(")")) {
    spec.kind = AttrKind::String;
    spec.choices = splitAt(kind, ' ');
    llvm::replace(spec.choices, StringRef("\"\""), StringRef());
  } else {
    std::optional<AttrKind> known = findKind<AttrKind>(attrKeywords, kind);
    expect(known.has_value(), text);
    spec.kind = *known;
    spec.types = TypeSet::parse("any");
  }
  spec.isRequired =
      !isOptional && !spec.defaultText && spec.kind != AttrKind::Count;
  return spec;
}

static void parseRank(StringRef text, InputSpec &spec) {
  if (text == "one") {
    spec.hasOneElement = true;
  } else if (text.consume_back("+")) {
    spec.minRank = parseInteger(text);
  } else {
    auto [least, most] = text.split('-');
    spec.minRank = parseInteger(least);
    spec.maxRank = most.empty() ? spec.minRank : parseInteger(most);
  }
}

static InputSpec parseInput(StringRef text, MutableArrayRef<AttrSpec> attrs) {
  InputSpec spec;
  text = text.trim();
  spec.isConstant = text.consume_front("const ");
  spec.holdsSizes = text.consume_front("sizes ");
  if (text.consume_front("any "))
    spec.kind = InputKind::Any;
  spec.isVariadic = text.consume_back("...");
  auto [declaration, rank] = text.split('[');
  if (rank.consume_back("]"))
    parseRank(rank, spec);

  auto [name, type] = declaration.split(": ");
  spec.name = name;
  if (type.consume_front("{") && type.consume_back("}")) {
    spec.types = TypeSet::parse(type);
    return spec;
  }
  spec.isMutable = type.consume_front("mutable ");
  spec.kind = findKind<InputKind>(inputKeywords, type).value_or(spec.kind);
  if (spec.kind != InputKind::Tensor && spec.kind != InputKind::Any)
    return spec;
  spec.typeAttr = type;
  AttrSpec *attr = llvm::find_if(
      attrs, [&](const AttrSpec &attr) { return attr.name == spec.typeAttr; });
  expect(attr != attrs.end(), text);
  spec.types = attr->types;
  attr->isRequired = false;
  return spec;
}

Signature Signature::parse(StringRef inputs, StringRef attrs) {
  Signature signature;
  for (StringRef text : splitAt(attrs, ','))
    signature.attrs.push_back(parseAttr(text));
  for (StringRef text : splitAt(inputs, ','))
    signature.inputs.push_back(parseInput(text, signature.attrs));
  return signature;
}

template <typename Spec>
static const Spec *findByName(ArrayRef<Spec> specs, StringRef name) {
  const Spec *found =
      llvm::find_if(specs, [&](const Spec &spec) { return spec.name == name; });
  return found == specs.end() ? nullptr : found;
}

const InputSpec *Signature::findInput(StringRef name) const {
  return findByName<InputSpec>(inputs, name);
}

const AttrSpec *Signature::findAttr(StringRef name) const {
  return findByName<AttrSpec>(attrs, name);
}
