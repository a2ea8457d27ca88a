//===- Decoder.cpp - The types, attributes and locations of an artifact ---===//
//
// The codes are those that StableHLO publishes for its versioned dialect, VHLO,
// and that MLIR has for its builtin one. Neither ever changes a code.
//
//===----------------------------------------------------------------------===//

#include "Decoder.h"

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Constants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::hlo;

/// No attribute that JAX writes is nearly this deep, so more is a cycle.
static constexpr unsigned maxDepth = 32;

static constexpr uint64_t builtins = 1 << 8, foreign = 2 << 8;

namespace {
enum TypeCode : uint16_t {
  ComplexCode = 1,
  RankedCode = 20,
  BoundedCode = 21,
  TokenCode = 22,
  TupleCode = 23,
  UnrankedCode = 25,
};

enum AttributeCode : uint16_t {
  ArrayCode = 1,
  BoolCode = 2,
  DirectionCode = 3,
  ComparisonCode = 4,
  DictionaryCode = 6,
  FourierCode = 7,
  IntegerCode = 9,
  AlgorithmCode = 12,
  StringCode = 14,
  TensorCode = 15,
  TransposeCode = 16,
  BuiltinDictionaryCode = builtins + 1,
  BuiltinStringCode = builtins + 2,
  CallSiteCode = builtins + 10,
  FileCode = builtins + 11,
  FusedCode = builtins + 12,
  FusedWithMetadataCode = builtins + 13,
  NameCode = builtins + 14,
  FileRangeCode = builtins + 22,
};
} // namespace

/// The element types by their codes, under xlac's names where it has them.
static constexpr llvm::StringLiteral elementNames[] = {
    "bool",      "",         "bf16",       "f16",        "f32",
    "f64",       "f8E4M3FN", "f8E5M2",     "",           "i64",
    "i4",        "i8",       "i16",        "i32",        "i64",
    "u4",        "u8",       "u16",        "u32",        "u64",
    "",          "",         "",           "",           "quantized",
    "",          "",         "f8E4M3FNUZ", "f8E5M2FNUZ", "f8E4M3B11FNUZ",
    "quantized", "i2",       "u2",         "",           "tf32",
    "f8E4M3",    "f8E3M4",   "f4E2M1FN",   "f6E2M3FN",   "f6E3M2FN",
    "f8E8M0FNU"};

std::pair<uint64_t, Cursor> Decoder::open(const std::vector<Encoded> &table,
                                          uint64_t index) {
  Encoded entry = Cursor("", fault).lookUp(table, index);
  Cursor cursor(entry.bytes, fault);
  if (entry.dialect != "vhlo" && entry.dialect != "builtin")
    return {foreign, cursor};
  uint64_t code = cursor.readNumber();
  if (code >= builtins || fault)
    return {foreign, cursor};
  return {entry.dialect == "vhlo" ? code : builtins + code, cursor};
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

static StringRef getElementName(uint64_t code) {
  StringRef name = code < std::size(elementNames) ? elementNames[code] : "";
  return name.empty() ? "an unknown type" : name;
}

Type Decoder::getElementType(uint64_t type) {
  auto [code, cursor] = open(file.types, type);
  StringRef name = getElementName(code);
  if (code == ComplexCode) {
    StringRef part =
        getElementName(open(file.types, cursor.readNumber()).first);
    name = part == "f32" ? "c64" : part == "f64" ? "c128" : name;
  }
  if (std::optional<DType> known = parseDType(name))
    return getMlirType(builder.getContext(), *known);
  return builder.getType<graph::OpaqueType>(name);
}

TensorSpec Decoder::getTensor(uint64_t type) {
  auto [code, cursor] = open(file.types, type);
  if (code == TokenCode)
    return {builder.getI1Type(), Shape{0}, /*isToken=*/true};
  if (code == UnrankedCode)
    return {getElementType(cursor.readNumber())};
  if (code != RankedCode && code != BoundedCode)
    return {builder.getType<graph::OpaqueType>("what is no tensor")};

  // xlac works the bounds out for itself.
  if (code == BoundedCode)
    cursor.readNumber();
  Shape shape(cursor.readCount()), known;
  for (int64_t &size : shape) {
    size = cursor.readSigned();
    known.push_back(ShapedType::isDynamic(size) ? 1 : size);
    size = std::max<int64_t>(size, -1);
  }
  if (Error error = checkShape(known))
    fault.set("has a tensor that xlac cannot hold: " +
              toString(std::move(error)));
  Type element = getElementType(cursor.readNumber());
  return {element, fault ? Shape() : shape};
}

bool Decoder::isTuple(uint64_t type) {
  return open(file.types, type).first == TupleCode;
}

SmallVector<TensorSpec, 1> Decoder::getTensors(uint64_t type) {
  auto [code, cursor] = open(file.types, type);
  if (code != TupleCode)
    return {getTensor(type)};
  SmallVector<TensorSpec, 1> tensors;
  for (size_t left = cursor.readCount(); left > 0 && !fault; --left) {
    uint64_t element = cursor.readNumber();
    if (isTuple(element))
      fault.set("has a tuple within a tuple, which is not supported");
    tensors.push_back(getTensor(element));
  }
  return tensors;
}

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

Attribute Decoder::decodeDictionary(Cursor &cursor, unsigned depth) {
  SmallVector<NamedAttribute> entries;
  for (size_t left = cursor.readCount(); left > 0; --left) {
    auto name = dyn_cast<StringAttr>(decode(cursor.readNumber(), depth));
    Attribute value = decode(cursor.readNumber(), depth);
    if (name && !name.empty())
      entries.emplace_back(name, value);
  }
  if (DictionaryAttr::findDuplicate(entries, /*isSorted=*/false))
    fault.setDamaged("a dictionary has a key twice");
  return builder.getDictionaryAttr(fault ? ArrayRef<NamedAttribute>()
                                         : entries);
}

Attribute Decoder::decodeInteger(Cursor &cursor) {
  std::optional<DType> type = toDType(getElementType(cursor.readNumber()));
  if (!type || !isInteger(*type))
    return builder.getUnitAttr();
  unsigned bits = 8 * getByteWidth(*type);
  int64_t value = bits == 8 ? cursor.readByte() : cursor.readSigned();
  return builder.getI64IntegerAttr(
      isSigned(*type) ? llvm::SignExtend64(value, bits) : value);
}

/// Bools take a bit each. Nothing if `bytes` has another length.
static std::optional<Tensor> unpackBools(StringRef bytes,
                                         ArrayRef<int64_t> shape) {
  if (std::ssize(bytes) != llvm::divideCeilSigned(getNumElements(shape), 8))
    return std::nullopt;
  Tensor tensor = Tensor::allocate(DType::Bool, shape);
  for (auto [index, bit] : llvm::enumerate(tensor.getMutableElements<bool>()))
    bit = bytes.bytes_begin()[index / 8] >> index % 8 & 1;
  return tensor;
}

/// The bytes hold every element, or one that stands for all.
Attribute Decoder::decodeTensor(Cursor &cursor) {
  MLIRContext *context = builder.getContext();
  TensorSpec spec = getTensor(cursor.readNumber());
  StringRef bytes = cursor.readBlob();
  std::optional<DType> type = toDType(spec.element);
  if (!type)
    return builder.getAttr<graph::InvalidAttr>(
        ("its elements are " +
         cast<graph::OpaqueType>(spec.element).getTensorFlowName() +
         ", which is not supported")
            .str());
  if (!spec.shape || llvm::is_contained(*spec.shape, -1))
    fault.setDamaged("a constant has no fixed shape");
  if (fault)
    return builder.getUnitAttr();

  auto copy = [&](ArrayRef<int64_t> shape) {
    Tensor tensor = Tensor::allocate(*type, shape);
    llvm::copy(bytes, tensor.getMutableBytes().begin());
    return tensor;
  };
  int64_t width = getByteWidth(*type);
  if (type == DType::Bool) {
    if (std::optional<Tensor> bits = unpackBools(bytes, *spec.shape))
      return toAttribute(context, *bits);
    if (std::optional<Tensor> bit = unpackBools(bytes, {}))
      return toSplatAttribute(context, *bit, *spec.shape);
  } else if (std::ssize(bytes) == width * getNumElements(*spec.shape)) {
    return toAttribute(context, copy(*spec.shape));
  } else if (std::ssize(bytes) == width) {
    return toSplatAttribute(context, copy({}), *spec.shape);
  }
  fault.setDamaged("a constant has too many bytes or too few");
  return builder.getUnitAttr();
}

Attribute Decoder::decodeCase(Cursor &cursor,
                              const std::vector<StringRef> &all) {
  return builder.getStringAttr(cursor.readFrom(all));
}

Attribute Decoder::decodeAnew(uint64_t index, unsigned depth) {
  auto [code, cursor] = open(file.attributes, index);
  switch (code) {
  case ArrayCode: {
    SmallVector<Attribute> items(cursor.readCount());
    for (Attribute &item : items)
      item = decode(cursor.readNumber(), depth);
    return builder.getArrayAttr(items);
  }
  case DictionaryCode:
  case BuiltinDictionaryCode:
    return decodeDictionary(cursor, depth);
  case StringCode:
  case BuiltinStringCode:
    return builder.getStringAttr(cursor.readFrom(file.strings));
  case BoolCode:
    return builder.getBoolAttr(cursor.readNumber() != 0);
  case IntegerCode:
    return decodeInteger(cursor);
  case TensorCode:
    return decodeTensor(cursor);
  case DirectionCode:
    return decodeCase(cursor, {"EQ", "NE", "GE", "GT", "LE", "LT"});
  case ComparisonCode:
    return decodeCase(cursor,
                      {"NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"});
  case FourierCode:
    return decodeCase(cursor, {"FFT", "IFFT", "RFFT", "IRFFT"});
  case AlgorithmCode:
    return decodeCase(cursor, {"DEFAULT", "THREE_FRY", "PHILOX"});
  case TransposeCode:
    return decodeCase(cursor,
                      {"INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"});
  default:
    return builder.getUnitAttr();
  }
}

Attribute Decoder::decode(uint64_t index, unsigned depth) {
  if (depth == maxDepth)
    fault.set("nests attributes more than " + Twine(maxDepth) + " deep");
  Cursor("", fault).lookUp(file.attributes, index);
  if (fault)
    return builder.getUnitAttr();
  if (Attribute known = decoded.lookup(index))
    return known;
  Attribute attribute = decodeAnew(index, depth + 1);
  return decoded[index] = attribute;
}

//===----------------------------------------------------------------------===//
// Locations
//===----------------------------------------------------------------------===//

StringRef Decoder::getString(uint64_t index) {
  auto text = dyn_cast<StringAttr>(getAttribute(index));
  return text ? text.getValue() : "";
}

/// JAX gives the name, and within it a traceback whose first frame is the
/// innermost one outside of JAX.
Origin Decoder::getOrigin(uint64_t location) {
  Origin origin;
  for (unsigned depth = 0; depth < maxDepth; ++depth) {
    auto [code, cursor] = open(file.attributes, location);
    if (code == FileCode || code == FileRangeCode) {
      StringRef path = getString(cursor.readNumber()).take_back(maxNameLength);
      // A range has up to four numbers, of which the line is the first.
      bool hasLine = code == FileCode || cursor.readNumber() > 0;
      origin.source =
          hasLine ? (path + ":" + Twine(cursor.readNumber())).str() : "";
      break;
    }
    if (code == NameCode) {
      // A name that ends in a colon is only the kind of the op.
      StringRef name = getString(cursor.readNumber());
      if (origin.name.empty() && !name.ends_with(":"))
        origin.name = name.take_front(maxNameLength);
    } else if (code == FusedCode || code == FusedWithMetadataCode) {
      if (cursor.readNumber() == 0)
        break;
    } else if (code != CallSiteCode) {
      break;
    }
    location = cursor.readNumber();
  }
  return origin;
}
