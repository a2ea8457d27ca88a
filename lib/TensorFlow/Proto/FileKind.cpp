//===- FileKind.cpp - Telling files apart by their content ----------------===//

#include "FileKind.h"

#include "Checkpoint/Table.h"
#include "xlac/StableHlo/Artifact.h"
#include "xlac/StableHlo/Export.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

using namespace xlac;
using google::protobuf::internal::WireFormatLite;

bool xlac::isText(StringRef content) {
  // The tag of a node's op, which follows its name, is a control character.
  return llvm::none_of(content.take_front(4096), [](unsigned char byte) {
    return byte < ' ' && !llvm::isSpace(byte);
  });
}

static FileKind identifyText(StringRef text) {
  // MLIR's aliases of attributes look like the comments of a protocol buffer.
  text = text.ltrim();
  while (text.starts_with("#") || text.starts_with("//"))
    text = text.split('\n').second.ltrim();
  // An alias of a type, or an op in generic form.
  if (text.starts_with("!") || text.starts_with("\""))
    return FileKind::Mlir;
  if (text.starts_with("{"))
    return FileKind::Json;
  return llvm::StringSwitch<FileKind>(text.take_while([](char c) {
           return llvm::isAlnum(c) || c == '_' || c == '.';
         }))
      .Cases({"module", "builtin.module", "func.func", "graph.func"},
             FileKind::Mlir)
      .Cases({"saved_model_schema_version", "meta_graphs"},
             FileKind::SavedModel)
      .Cases({"meta_info_def", "graph_def", "saver_def", "collection_def",
              "signature_def", "asset_file_def", "object_graph_def"},
             FileKind::MetaGraphDef)
      .Case("model_checkpoint_path", FileKind::Checkpoint)
      .Case("ir_version", FileKind::Onnx)
      .Default(FileKind::GraphDef);
}

/// The first string or message with the field number `number` in a binary
/// message; empty if there is none.
static StringRef findField(StringRef message, int number) {
  google::protobuf::io::CodedInputStream stream(
      message.bytes_begin(), std::min<size_t>(message.size(), INT_MAX));
  uint32_t wanted = WireFormatLite::MakeTag(
      number, WireFormatLite::WIRETYPE_LENGTH_DELIMITED);
  while (uint32_t tag = stream.ReadTag()) {
    uint32_t size = 0;
    if (tag == wanted && stream.ReadVarint32(&size))
      return message.substr(stream.CurrentPosition(), size);
    if (!WireFormatLite::SkipField(&stream, tag))
      break;
  }
  return {};
}

/// Field 2 is the graph, whose first node has an op. In a GraphDef the same
/// path leads through the library to a field that functions do not have.
static bool isMetaGraphDef(StringRef message) {
  return !findField(findField(findField(message, 2), 1), 2).empty();
}

bool xlac::isGitLfsPointer(StringRef content) {
  return content.starts_with("version https://git-lfs");
}

FileKind xlac::identify(StringRef content) {
  if (content.starts_with("\x89HDF"))
    return FileKind::Hdf5;
  if (content.starts_with("PK\3\4"))
    return FileKind::Zip;
  if (content.starts_with("\x1f\x8b"))
    return FileKind::Gzip;
  if (content.starts_with("\x93NUMPY"))
    return FileKind::Npy;
  if (isGitLfsPointer(content))
    return FileKind::GitLfsPointer;
  if (isText(content))
    return identifyText(content);
  if (hlo::isArtifact(content) || hlo::Export::matches(content))
    return FileKind::StableHlo;
  if (isTable(content))
    return FileKind::Checkpoint;
  if (content.substr(256, 7) == StringRef("\0ustar ", 7) ||
      content.substr(256, 7) == StringRef("\0ustar\0", 7))
    return FileKind::Tar;

  // A GraphDef has TFL3 here if the name of its first node starts with it.
  if (content.substr(3, 5) == StringRef("\0TFL3", 5))
    return FileKind::TfLite;
  // ONNX has a version in field 1, where a GraphDef has nodes, and its graph in
  // field 7.
  if (content.starts_with("\x08") && !findField(content, 7).empty())
    return FileKind::Onnx;
  if (isMetaGraphDef(findField(content, 2)))
    return FileKind::SavedModel;
  if (isMetaGraphDef(content))
    return FileKind::MetaGraphDef;
  // What is left of a truncated SavedModel is its version and a MetaGraphDef's
  // tag.
  return content.starts_with("\x08\x01\x12") ? FileKind::SavedModel
                                             : FileKind::GraphDef;
}

Error xlac::refuseKind(StringRef path, FileKind kind, StringRef expected) {
  auto explain = [&](StringRef what, const Twine &remedy) {
    return refusal("'" + path + "' is " + what + ", not " + expected + "; " +
                   remedy);
  };
  StringRef exportIt =
      "write a SavedModel with keras.models.load_model(FILE).export(FOLDER)";
  switch (kind) {
  case FileKind::Hdf5:
    return explain("an HDF5 file such as Keras's .h5", exportIt);
  case FileKind::Zip:
    return explain("a zip archive such as a .keras file",
                   "unpack the graph, or " + exportIt);
  case FileKind::TfLite:
    return explain("a TFLite model",
                   "use the TensorFlow model that it was converted from");
  case FileKind::Onnx:
    return explain("an ONNX model",
                   "convert it to a SavedModel first, as onnx2tf does");
  case FileKind::GitLfsPointer:
    return explain("a Git LFS pointer", "fetch the file with 'git lfs pull'");
  case FileKind::Gzip:
    return explain("compressed with gzip", "unpack it first");
  case FileKind::Tar:
    return explain("a tar archive", "unpack it first");
  case FileKind::Json:
    return explain(
        "JSON, such as a TensorFlow.js model or a Keras configuration",
        "use the SavedModel that it came from, or export one");
  case FileKind::Npy:
    return explain("a NumPy array", "give arrays with --feed NAME=FILE.npy");
  case FileKind::Checkpoint:
    return explain(
        "part of a checkpoint",
        "name the graph, often PREFIX.meta, and add --checkpoint PREFIX");
  case FileKind::StableHlo:
  case FileKind::GraphDef:
  case FileKind::MetaGraphDef:
  case FileKind::SavedModel:
  case FileKind::Mlir:
    break;
  }
  llvm_unreachable("a kind of file that is taken");
}
