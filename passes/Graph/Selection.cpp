//===- Selection.cpp - The part of a graph to compile ---------------------===//

#include "xlac/Passes/Graph/Selection.h"

#include "xlac/Import/Input.h"
#include "xlac/Import/Npy.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace xlac;

/// Proving that rows are independent takes time for every size of a range.
static constexpr int64_t maxRows = 65536;

static bool namesFile(StringRef text) {
  return text.ends_with_insensitive(".npy") ||
         (text.contains('/') && llvm::sys::fs::exists(text));
}

/// Reads `1x3`, `1x3xf32`, `scalar`, `scalarxf32` or `f32`, or `1..8x3`.
static Error parseShape(StringRef text, Feed &feed) {
  if (auto [least, rest] = text.split(".."); least != text) {
    if (least.contains('x') || rest.contains(".."))
      return usageError("only the first size can be a range");
    if (Error error = parseShape(rest, feed))
      return error;
    if (least.getAsInteger(10, feed.leastRows) || !feed.shape ||
        feed.shape->empty() || feed.leastRows < 1 ||
        feed.leastRows > feed.shape->front() || feed.shape->front() > maxRows)
      return usageError("expected a range within 1.." + Twine(maxRows) +
                        ", as in 1..64x3");
    return Error::success();
  }
  SmallVector<StringRef> parts;
  text.split(parts, 'x');
  if ((feed.type = parseDType(parts.back())))
    parts.pop_back();
  if (parts.empty())
    return Error::success();
  feed.shape.emplace();
  if (parts.size() == 1 && parts.front() == "scalar")
    return Error::success();
  for (StringRef part : parts)
    if (part.getAsInteger(10, feed.shape->emplace_back()))
      return usageError("expected a .npy file, or a shape such as 1x224x224x3, "
                        "1x3xf32, scalar or f32");
  return checkShape(*feed.shape);
}

static Expected<Feed> parseFeed(StringRef option) {
  auto [name, rest] = option.split('=');
  if (name.empty() || name.starts_with("^"))
    return usageError("--feed '" + option + "': expected the name of a tensor");
  Feed feed;
  feed.name = name;
  if (name == option)
    return feed;
  if (!namesFile(rest)) {
    if (Error error = parseShape(rest, feed))
      return usageError("--feed '" + option +
                        "': " + toString(std::move(error)));
    return feed;
  }
  if (Error error = readNpy(rest).moveInto(feed.value))
    return std::move(error);
  feed.type = feed.value->getDType();
  feed.shape.emplace(feed.value->getShape());
  return feed;
}

Expected<Feed> xlac::parseShapeOption(StringRef option) {
  auto [name, rest] = option.split('=');
  Feed feed;
  feed.name = name;
  if (name.empty() || name.starts_with("^") ||
      llvm::errorToBool(parseShape(rest, feed)) || feed.leastRows)
    return usageError("--shape '" + option +
                      "': expected NAME=SHAPE, with a shape such as "
                      "1x224x224x3, 1x3xf32, scalar or f32");
  return feed;
}

static Expected<FixedTensor> parseConstant(StringRef option) {
  auto [name, rest] = option.split('=');
  if (name.empty() || name.starts_with("^") || rest.empty())
    return usageError("--const '" + option +
                      "': expected NAME=VALUE or NAME=FILE.npy");
  FixedTensor constant;
  constant.name = name;
  if (!namesFile(rest))
    constant.literal = rest;
  else if (Error error = readNpy(rest).moveInto(constant.value))
    return std::move(error);
  return constant;
}

Expected<Selection> Selection::parse(ArrayRef<std::string> feeds,
                                     ArrayRef<std::string> fetches,
                                     ArrayRef<std::string> constants) {
  Selection selection;
  selection.fetches = fetches;
  for (StringRef option : feeds)
    if (Error error =
            parseFeed(option).moveInto(selection.feeds.emplace_back()))
      return std::move(error);
  for (StringRef option : constants)
    if (Error error =
            parseConstant(option).moveInto(selection.constants.emplace_back()))
      return std::move(error);
  for (StringRef option : llvm::concat<const std::string>(feeds, constants))
    if (StringRef rest = option.split('=').second; namesFile(rest))
      selection.files.emplace_back(rest);
  return selection;
}

static const llvm::fltSemantics &getSemantics(DType type) {
  switch (type) {
  case DType::F16:
    return llvm::APFloat::IEEEhalf();
  case DType::BF16:
    return llvm::APFloat::BFloat();
  case DType::F64:
    return llvm::APFloat::IEEEdouble();
  default:
    return llvm::APFloat::IEEEsingle();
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
    llvm::APFloat value(getSemantics(type));
    auto status = llvm::expectedToOptional(
        value.convertFromString(text, llvm::APFloat::rmNearestTiesToEven));
    if (status && !(*status & llvm::APFloat::opOverflow))
      return value.bitcastToAPInt().getZExtValue();
  }
  return std::nullopt;
}

Expected<Tensor> xlac::parseLiteral(StringRef literal, DType type) {
  if (isString(type))
    return refusal("strings cannot be fixed at compile time; feed them");
  bool isBracketed = literal.starts_with("[") && literal.ends_with("]");
  if (isBracketed)
    literal = literal.drop_front().drop_back().trim();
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
    for (int64_t byte = 0; byte < getByteWidth(type); ++byte)
      *next++ = static_cast<char>(*bits >> (8 * byte));
  }
  return tensor;
}
