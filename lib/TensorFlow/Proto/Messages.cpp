//===- Messages.cpp - Protocol buffers from files -------------------------===//

#include "Messages.h"

#include "FileKind.h"
#include "SavedModel.pb.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

using namespace xlac;
namespace protobuf = google::protobuf;

/// Rewords the parser's warning `Message type "T" has no field named "F".`
static std::string explainUnknownField(StringRef warning) {
  SmallVector<StringRef> parts;
  warning.split(parts, '"');
  const protobuf::Descriptor *type =
      parts.size() == 5
          ? protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(
                parts[1].str())
          : nullptr;
  if (!type)
    return "an extension is not a field of TensorFlow's; remove it";

  StringRef given = parts[3];
  auto names =
      llvm::map_to_vector(llvm::seq(type->field_count()), [&](int index) {
        return StringRef(type->field(index)->name());
      });
  auto distance = [&](StringRef name) {
    return given.edit_distance_insensitive(name);
  };
  StringRef nearest = *std::ranges::min_element(names, {}, distance);
  return (type->name() + " has no field '" + given + "'; " +
          (distance(nearest) <= (given.size() + 1) / 3
               ? "did you mean '" + nearest.str() + "'?"
               : "its fields are " + llvm::join(names, ", ")))
      .str();
}

namespace {
/// Keeps the first error of the text parser, and the first unknown field. The
/// parser only warns of those, since it has to skip all in an Ignored message.
struct TextProblems : protobuf::io::ErrorCollector {
  explicit TextProblems(StringRef path) : path(path) {}

  void AddError(int line, int column, const std::string &text) override {
    if (error.empty())
      error = locate(line, column, StringRef(text).rtrim('.'));
  }
  void AddWarning(int line, int column, const std::string &text) override {
    if (unknownField.empty() &&
        !StringRef(text).contains(proto::Ignored::descriptor()->full_name()))
      unknownField = locate(line, column, explainUnknownField(text));
  }
  std::string locate(int line, int column, StringRef text) const {
    return llvm::formatv("{0}:{1}:{2}: {3}", path, line + 1, column + 1, text);
  }

  StringRef path;
  std::string error;
  std::string unknownField;
};

/// Tells the text parser what a `google.protobuf.Any` holds.
struct PackedTypes : protobuf::TextFormat::Finder {
  const protobuf::Descriptor *
  FindAnyType(const protobuf::Message &, const std::string &,
              const std::string &name) const override {
    return name == "tensorflow.AssetFileDef" ? proto::AssetFileDef::descriptor()
                                             : proto::Ignored::descriptor();
  }
};
} // namespace

/// Says why `content` is no binary `type`. A stray control character makes text
/// pass for binary.
static Error refuseBinary(StringRef path, StringRef content, StringRef type) {
  auto isStray = [](char byte) { return !isText(StringRef(&byte, 1)); };
  std::string start = content.take_front(4096).str();
  llvm::erase_if(start, isStray);
  if (!llvm::Regex(R"([a-z_]+:? *\{[[:space:]]*[a-z_]+ *[:{])").match(start))
    return refusal("'" + path + "' is truncated, damaged or not a " + type +
                   "; copy or export it again");
  size_t at = content.find_if(isStray);
  return refusal(llvm::formatv(
      "{0}:{1}: the text has the control character {2:x2}; {3}", path,
      content.take_front(at).count('\n') + 1,
      unsigned{content.bytes_begin()[at]},
      content[at] == 0 ? "save the file as UTF-8, with no such character"
                       : "remove it"));
}

Error xlac::parseMessage(StringRef path, StringRef content,
                         protobuf::Message &message) {
  if (content.size() > INT_MAX)
    return refusal("'" + path +
                   "' is larger than the 2 GB that a protocol "
                   "buffer can hold");
  protobuf::io::ArrayInputStream stream(content.data(), content.size());
  if (!isText(content)) {
    if (message.ParseFromZeroCopyStream(&stream))
      return Error::success();
    return refuseBinary(path, content, message.GetDescriptor()->name());
  }

  TextProblems problems(path);
  PackedTypes packedTypes;
  protobuf::TextFormat::Parser parser;
  parser.SetFinder(&packedTypes);
  parser.RecordErrorsTo(&problems);
  parser.AllowUnknownField(true);
  parser.SetRecursionLimit(
      protobuf::io::CodedInputStream::GetDefaultRecursionLimit());
  if (!parser.Parse(&stream, &message))
    return refusal(problems.error +
                   "; the file is truncated, damaged or not a text " +
                   message.GetDescriptor()->name());
  if (!problems.unknownField.empty())
    return refusal(problems.unknownField);
  return Error::success();
}

Expected<std::unique_ptr<llvm::MemoryBuffer>>
xlac::readDecoded(StringRef path) {
  auto file = readFile(path);
  if (!file)
    return file;
  StringRef content = (*file)->getBuffer();
  ArrayRef<char> bytes(content.data(), content.size());
  std::string text;
  if (llvm::hasUTF16ByteOrderMark(bytes) &&
      llvm::convertUTF16ToUTF8String(bytes, text))
    content = text;
  content.consume_front("\xef\xbb\xbf");
  // Where lines end in CR alone, a comment would reach to the end of the file.
  if (isText(content) && !content.contains('\n')) {
    text = content.str();
    llvm::replace(text, '\r', '\n');
    content = text;
  }
  if (content.data() == bytes.data())
    return file;
  return llvm::MemoryBuffer::getMemBufferCopy(content, path);
}
