//===- GivenShape.cpp - Shapes and types as people write them -------------===//

#include "xlac/Formats/GivenShape.h"

#include "xlac/Formats/Input.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace xlac;

/// Proving that rows are independent takes time for every size of a range.
static constexpr int64_t maxRows = 65536;

/// Takes the names of xlac, NumPy and TensorFlow, in lower case.
static std::optional<DType> parseTypeName(StringRef name) {
  for (StringRef prefix : {"tf.", "np.", "numpy.", "dt_"})
    name.consume_front(prefix);
  for (auto [word, letter] :
       {std::pair("int", "i"), std::pair("uint", "u"), std::pair("float", "f"),
        std::pair("bfloat", "bf"), std::pair("complex", "c")})
    if (StringRef bits = name; bits.consume_front(word) && !bits.empty())
      return parseDType((letter + bits).str());
  return llvm::StringSwitch<std::optional<DType>>(name)
      .Case("half", DType::F16)
      .Cases({"float", "single"}, DType::F32)
      .Case("double", DType::F64)
      .Case("bool_", DType::Bool)
      .Cases({"str", "bytes"}, DType::String)
      .Default(parseDType(name));
}

/// Splits `text` into sizes and a type. An empty word stands for a misplaced
/// separator.
static SmallVector<StringRef> splitWords(StringRef text) {
  auto consumeSeparator = [](StringRef &rest) {
    return rest.consume_front(",") || rest.consume_front("x") ||
           rest.consume_front("×");
  };
  SmallVector<StringRef> words;
  // Python writes a tuple of one as (3,).
  if (text = text.trim(); text.size() > 1)
    text.consume_back(",");
  for (bool wantsWord = !text.empty(); wantsWord;) {
    StringRef word =
        text.take_front(std::min(text.find_first_of(",x \t"), text.find("×")));
    if (word.ends_with("comple"))
      word = text.take_front(word.size() + StringRef("x64").size());
    words.push_back(word);
    text = text.drop_front(word.size()).ltrim();
    wantsWord = consumeSeparator(text) || !text.empty();
    text = text.ltrim();
  }
  return words;
}

/// The words for the sizes; nothing if `text` gives only a type. What is not
/// understood is left among them.
static std::optional<SmallVector<StringRef>>
splitShape(StringRef text, std::optional<DType> &type) {
  text = text.trim();
  if (size_t open = text.find_first_of("(["); open != StringRef::npos) {
    size_t close = text.rfind(text[open] == '(' ? ')' : ']');
    if (close == StringRef::npos || close < open)
      return {{text}};
    std::string around = (text.take_front(open) + text.substr(close + 1)).str();
    StringRef name = StringRef(around).trim(" ,x");
    if (!name.empty() && !(type = parseTypeName(name)))
      return {{text}};
    return splitWords(text.slice(open + 1, close));
  }
  SmallVector<StringRef> words = splitWords(text);
  if (words.empty())
    return {{text}};
  if ((type = parseTypeName(words.back())))
    words.pop_back();
  if (words.empty())
    return std::nullopt;
  if (words.size() == 1 && words.front() == "scalar")
    words.clear();
  return words;
}

static bool isUnknown(StringRef size) {
  return size == "none" || size == "?" || size == "-1";
}

/// What to write in place of a word that xlac's own advice leaves to be filled
/// in. Empty for any other word.
static StringRef explainBlank(StringRef word) {
  return llvm::StringSwitch<StringRef>(word)
      .Case("n", "write a size, such as 8, in place of each N")
      .Case("shape", "write sizes, such as 1x224x224x3, in place of SHAPE")
      .Case("type", "write a type, such as f32 or i64, in place of TYPE")
      .Default("");
}

/// Shows the options that would do, with 64 as the example of a size.
static Error refuseUnknownSizes(StringRef flag, StringRef name,
                                ArrayRef<StringRef> sizes,
                                std::optional<DType> type) {
  auto suggest = [&](StringRef first) {
    SmallVector<StringRef> words(sizes);
    if (isUnknown(words.front()))
      words.front() = first;
    std::ranges::replace_if(words, isUnknown, "64");
    if (type)
      words.push_back(getName(*type));
    return (flag + " " + name + "=" + llvm::join(words, "x")).str();
  };
  if (flag != "--feed")
    return usageError("every size must be known; write it, as in " +
                      suggest("1"));
  if (llvm::any_of(sizes.drop_front(), isUnknown))
    return usageError("only the first size can be left to run time, as a "
                      "range; write a number for each other, as in " +
                      suggest("1..64"));
  return usageError("a size that is left to run time needs a range, as in " +
                    suggest("1..64") + "; for one size, write " + suggest("1"));
}

Expected<GivenShape> GivenShape::parse(StringRef flag, StringRef name,
                                       StringRef text) {
  GivenShape given;
  std::string lower = text.lower();
  std::optional<SmallVector<StringRef>> sizes = splitShape(lower, given.type);
  if (!sizes)
    return given;

  bool takesRange = flag == "--feed";
  given.shape.emplace(sizes->size(), 1);
  for (auto [axis, word, size] : llvm::enumerate(*sizes, *given.shape)) {
    if (auto [least, most] = word.split(".."); least != word) {
      if (!takesRange)
        return usageError("expected one size in place of the range");
      if (axis > 0)
        return usageError("only the first size can be a range");
      if (least.getAsInteger(10, given.leastRows) ||
          most.getAsInteger(10, size) || given.leastRows < 1 ||
          given.leastRows > size || size > maxRows)
        return usageError("expected a range within 1.." + Twine(maxRows) +
                          ", as in 1..64x3");
    } else if (StringRef advice = explainBlank(word); !advice.empty()) {
      return usageError(advice);
    } else if (!isUnknown(word) && word.getAsInteger(10, size)) {
      return usageError(Twine("expected ") +
                        (takesRange ? "a .npy file, or " : "") +
                        "a shape such as 1x224x224x3, 1x3xf32, scalar or f32");
    } else if (word.size() > 1 && word.front() == '0' && text.contains(',')) {
      return usageError("a comma separates sizes; write each number without "
                        "one, as in 1024");
    }
  }
  if (llvm::any_of(*sizes, isUnknown))
    return refuseUnknownSizes(flag, name, *sizes, given.type);
  if (Error error = checkShape(*given.shape))
    return error;
  return given;
}
