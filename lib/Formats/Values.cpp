//===- Values.cpp - The values that users give to tensors -----------------===//

#include "xlac/Formats/Values.h"

#include "xlac/Support/Error.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/SmallString.h"

using namespace xlac;
using llvm::APFloat;
using llvm::APInt;
using llvm::APSInt;

static const llvm::fltSemantics &getSemantics(DType type) {
  switch (type) {
  case DType::F16:
    return APFloat::IEEEhalf();
  case DType::BF16:
    return APFloat::BFloat();
  case DType::F64:
    return APFloat::IEEEdouble();
  default:
    return APFloat::IEEEsingle();
  }
}

/// The bits of one element. A complex one gets only a real part.
static std::optional<uint64_t> parseElement(StringRef text, DType type) {
  unsigned bits = 8 * getByteWidth(type);
  if (type == DType::Bool) {
    if (text == "1" || text.equals_insensitive("true"))
      return 1;
    if (text == "0" || text.equals_insensitive("false"))
      return 0;
  } else if (isSigned(type)) {
    int64_t value = 0;
    if (!text.getAsInteger(10, value) && llvm::isIntN(bits, value))
      return value;
  } else if (isUnsigned(type)) {
    uint64_t value = 0;
    if (!text.getAsInteger(10, value) && llvm::isUIntN(bits, value))
      return value;
  } else {
    APFloat value(getSemantics(getPartType(type)));
    auto status = llvm::expectedToOptional(
        value.convertFromString(text, APFloat::rmNearestTiesToEven));
    if (status && !(*status & APFloat::opOverflow))
      return value.bitcastToAPInt().getZExtValue();
  }
  return std::nullopt;
}

Expected<Tensor> xlac::parseLiteral(StringRef literal, DType type) {
  if (isString(type))
    return refusal("strings cannot be fixed at compile time; feed them");
  bool isBracketed = (literal.starts_with("[") && literal.ends_with("]")) ||
                     (literal.starts_with("(") && literal.ends_with(")"));
  if (isBracketed) {
    literal = literal.drop_front().drop_back().trim();
    literal.consume_back(",");
  }
  SmallVector<StringRef> items;
  if (!literal.empty())
    literal.split(items, ',');

  Shape shape;
  if (isBracketed || items.size() != 1)
    shape.push_back(items.size());
  Tensor tensor = Tensor::allocate(type, shape);
  char *next = tensor.getMutableBytes().data();
  for (StringRef item : items) {
    std::optional<uint64_t> bits = parseElement(item.trim(), type);
    if (!bits)
      return refusal("'" + item + "' is not a value of type " + getName(type));
    for (int64_t byte = 0; byte < getByteWidth(getPartType(type)); ++byte)
      next[byte] = static_cast<char>(*bits >> (8 * byte));
    next += getByteWidth(type);
  }
  return tensor;
}

bool xlac::isConvertible(DType given, DType wanted) {
  auto isReal = [](DType type) { return isInteger(type) || isFloat(type); };
  return given == wanted || (isReal(given) && isReal(wanted));
}

/// The bits of an element of type `from` as one of `to`, if it fits.
static std::optional<APInt> convertElement(const APInt &bits, DType from,
                                           DType to) {
  constexpr auto rounding = APFloat::rmNearestTiesToEven;
  unsigned width = 8 * getByteWidth(to);
  bool ignored = false;
  if (isInteger(from) && isInteger(to)) {
    APSInt value(bits, isUnsigned(from));
    APSInt result(value.extOrTrunc(width), isUnsigned(to));
    if (APSInt::isSameValue(value, result))
      return result;
  } else if (isInteger(from)) {
    APFloat result(getSemantics(to));
    if (result.convertFromAPInt(bits, isSigned(from), rounding) ==
        APFloat::opOK)
      return result.bitcastToAPInt();
  } else if (APFloat value(getSemantics(from), bits); isInteger(to)) {
    APSInt result(width, isUnsigned(to));
    if (value.convertToInteger(result, rounding, &ignored) == APFloat::opOK)
      return result;
  } else if (!(value.convert(getSemantics(to), rounding, &ignored) &
               APFloat::opOverflow)) {
    return value.bitcastToAPInt();
  }
  return std::nullopt;
}

static llvm::SmallString<32> formatElement(const APInt &bits, DType type) {
  llvm::SmallString<32> text;
  if (isInteger(type))
    bits.toString(text, 10, isSigned(type));
  else
    APFloat(getSemantics(type), bits).toString(text);
  return text;
}

Expected<Tensor> xlac::convertValues(const Tensor &values, DType type) {
  DType given = values.getDType();
  assert(isConvertible(given, type));
  if (given == type)
    return values;
  Tensor result = Tensor::allocate(type, values.getShape());
  const char *source = values.getBytes().data();
  char *target = result.getMutableBytes().data();
  int64_t sourceWidth = getByteWidth(given), width = getByteWidth(type);
  for (int64_t index : llvm::seq(values.getNumElements())) {
    uint64_t word = 0;
    std::memcpy(&word, source + index * sourceWidth, sourceWidth);
    APInt bits(8 * sourceWidth, word);
    std::optional<APInt> converted = convertElement(bits, given, type);
    if (!converted)
      return refusal("element " + Twine(index) + " of the file is " +
                     formatElement(bits, given) + ", which does not fit " +
                     getName(type) + "; save values that do");
    std::memcpy(target + index * width, converted->getRawData(), width);
  }
  return result;
}
