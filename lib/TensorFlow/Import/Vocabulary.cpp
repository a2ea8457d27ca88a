//===- Vocabulary.cpp - The text files that fill lookup tables ------------===//

#include "xlac/TensorFlow/Vocabulary.h"

#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace xlac;

using Field = VocabularyFormat::Field;

/// A line loses one carriage return at its end. The last needs no line feed.
static std::vector<StringRef> splitLines(StringRef text) {
  std::vector<StringRef> lines;
  for (StringRef line : llvm::split(text, '\n')) {
    line.consume_back("\r");
    lines.push_back(line);
  }
  if (lines.back().empty())
    lines.pop_back();
  return lines;
}

static Error checkField(Field field, StringRef role) {
  if (field.index < VocabularyFormat::wholeLine)
    return refusal("there is no column " + Twine(field.index));
  bool fits = field.type == DType::I64;
  if (field.index != VocabularyFormat::lineNumber)
    fits |= field.type == DType::I32 || isString(field.type);
  if (field.index >= 0)
    fits |= field.type == DType::F32 || field.type == DType::F64;
  if (fits)
    return Error::success();
  return refusal(role + " of the type " + getName(field.type) +
                 " cannot come from the index " + Twine(field.index));
}

template <typename T>
static bool parseNumber(StringRef text, T &number) {
  // TensorFlow reads the field as a C string.
  text = text.split('\0').first.trim();
  if (text.empty())
    return false;
  if constexpr (std::is_floating_point_v<T>) {
    return llvm::to_float(text, number);
  } else {
    if (!text.starts_with("+-"))
      text.consume_front("+");
    return !text.getAsInteger(10, number);
  }
}

/// Returns whether `text` is an element of the type of `column`.
static bool setElement(Tensor &column, size_t row, StringRef text,
                       int64_t offset) {
  switch (column.getDType()) {
  case DType::I32: {
    int32_t number = 0;
    if (!parseNumber(text, number))
      return false;
    column.getMutableElements<uint32_t>()[row] =
        static_cast<uint32_t>(number) + static_cast<uint32_t>(offset);
    return true;
  }
  case DType::I64:
    return parseNumber(text, column.getMutableElements<int64_t>()[row]);
  case DType::F32:
    return parseNumber(text, column.getMutableElements<float>()[row]);
  case DType::F64:
    return parseNumber(text, column.getMutableElements<double>()[row]);
  default:
    column.getMutableElements<StringRef>()[row] = text;
    return true;
  }
}

static Expected<Tensor> readField(ArrayRef<StringRef> lines, Field field,
                                  const VocabularyFormat &format) {
  Tensor column = Tensor::allocate(field.type, {std::ssize(lines)});
  SmallVector<StringRef> parts;
  for (auto [row, line] : llvm::enumerate(lines)) {
    auto refuse = [&](const Twine &problem) {
      return refusal("line " + Twine(row + 1) + " " + problem);
    };
    if (line.empty())
      return refuse("is empty");
    if (field.index == VocabularyFormat::lineNumber) {
      column.getMutableElements<uint64_t>()[row] = row + format.offset;
      continue;
    }
    StringRef text = line;
    if (field.index >= 0) {
      parts.clear();
      line.split(parts, format.delimiter);
      if (field.index >= std::ssize(parts))
        return refuse("has " + Twine(parts.size()) +
                      " column(s), and so none with the index " +
                      Twine(field.index));
      text = parts[field.index];
    }
    if (!setElement(column, row, text, format.offset))
      return refuse("has no " + getName(field.type) + " at the index " +
                    Twine(field.index));
  }
  return column;
}

Expected<Vocabulary> Vocabulary::parse(StringRef text,
                                       const VocabularyFormat &format) {
  if (Error error = checkField(format.key, "keys"))
    return error;
  if (Error error = checkField(format.value, "values"))
    return error;
  std::vector<StringRef> lines = splitLines(text);
  if (format.size > std::ssize(lines))
    return refusal("it has " + Twine(lines.size()) +
                   " line(s), but vocab_size is " + Twine(format.size));
  if (format.size >= 0)
    lines.resize(format.size);
  if (lines.empty())
    return refusal("no line is taken from it");

  Vocabulary vocabulary;
  if (Error error =
          readField(lines, format.key, format).moveInto(vocabulary.keys))
    return error;
  if (Error error =
          readField(lines, format.value, format).moveInto(vocabulary.values))
    return error;
  return vocabulary;
}
