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
  return llvm::enum_seq_inclusive(DType::Bool, DType::String,
                                  llvm::force_iteration_on_noniterable_enum);
}

static bool isNamedBy(DType type, StringRef word) {
  return llvm::StringSwitch<bool>(word)
      .Case("any", !isString(type))
      .Case("number", type != DType::Bool && !isString(type))
      .Case("real", isInteger(type) || isFloat(type))
      .Case("float", isFloat(type))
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

std::string TypeSet::format() const {
  SmallVector<StringRef> names;
  for (DType type : getAllTypes())
    if (contains(type))
      names.push_back(getName(type));
  StringRef last = names.pop_back_val();
  return names.empty() ? last.str()
                       : llvm::join(names, ", ") + " or " + last.str();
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
    auto known = llvm::StringSwitch<std::optional<AttrKind>>(kind)
                     .Case("bool", AttrKind::Bool)
                     .Case("int", AttrKind::Int)
                     .Case("float", AttrKind::Float)
                     .Case("string", AttrKind::String)
                     .Case("shape", AttrKind::Shape)
                     .Case("tensor", AttrKind::Tensor)
                     .Case("function", AttrKind::Function)
                     .Case("count", AttrKind::Count)
                     .Case("ints", AttrKind::Ints)
                     .Case("floats", AttrKind::Floats)
                     .Case("strings", AttrKind::Strings)
                     .Case("types", AttrKind::Types)
                     .Case("shapes", AttrKind::Shapes)
                     .Case("functions", AttrKind::Functions)
                     .Default(std::nullopt);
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
  spec.kind = llvm::StringSwitch<InputKind>(type)
                  .Case("list", InputKind::List)
                  .Case("array", InputKind::Array)
                  .Case("variable", InputKind::Variable)
                  .Default(spec.kind);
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
