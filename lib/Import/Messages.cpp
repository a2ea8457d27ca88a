//===- Messages.cpp - Protocol buffers from files -------------------------===//

#include "Messages.h"

#include "FileKind.h"
#include "SavedModel.pb.h"
#include "xlac/Import/Input.h"
#include "xlac/Support/Error.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

using namespace mlir;
using namespace xlac;
namespace protobuf = google::protobuf;

namespace {
/// Keeps the first error and the first warning of the text parser.
struct TextProblems : protobuf::io::ErrorCollector {
  explicit TextProblems(StringRef path) : path(path) {}

  void AddError(int line, int column, const std::string &text) override {
    record(error, line, column, text);
  }
  void AddWarning(int line, int column, const std::string &text) override {
    if (!StringRef(text).contains(proto::Ignored::descriptor()->full_name()))
      record(warning, line, column, text);
  }
  void record(std::string &first, int line, int column, StringRef text) {
    if (first.empty())
      first = llvm::formatv("{0}:{1}:{2}: {3}", path, line + 1, column + 1,
                            text.rtrim('.'));
  }

  StringRef path;
  std::string error;
  std::string warning;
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

Error xlac::parseMessage(StringRef path, StringRef content,
                         protobuf::Message &message, MLIRContext *context) {
  if (content.size() > INT_MAX)
    return refusal("'" + path +
                   "' is larger than the 2 GB that a protocol "
                   "buffer can hold");
  protobuf::io::ArrayInputStream stream(content.data(), content.size());
  if (!isText(content)) {
    if (message.ParseFromZeroCopyStream(&stream))
      return Error::success();
    return refusal("'" + path + "' is truncated, damaged or not a " +
                   message.GetDescriptor()->name() +
                   "; copy or export it again");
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
  // It is a field of a later TensorFlow, or else a typing mistake.
  if (!problems.warning.empty())
    emitWarning(UnknownLoc::get(context))
        << problems.warning << "; unknown fields are skipped";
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
    return llvm::MemoryBuffer::getMemBufferCopy(text, path);
  if (content.consume_front("\xef\xbb\xbf"))
    return llvm::MemoryBuffer::getMemBufferCopy(content, path);
  return file;
}
