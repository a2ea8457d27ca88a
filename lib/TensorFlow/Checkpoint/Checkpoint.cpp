//===- Checkpoint.cpp - Reading the values of variables -------------------===//

#include "xlac/TensorFlow/Checkpoint.h"

#include "Checksum.h"
#include "Proto/FileKind.h"
#include "Proto/Tensors.h"
#include "Slices.h"
#include "Table.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Error.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LEB128.h"

using namespace xlac;

/// Shards are numbered with five digits.
static constexpr int32_t maxShards = 99999;
static constexpr llvm::StringLiteral objectGraphKey =
    "_CHECKPOINTABLE_OBJECT_GRAPH";

static Expected<std::unique_ptr<llvm::MemoryBuffer>> readPart(StringRef path) {
  auto file = readFile(path);
  if (file && isGitLfsPointer((*file)->getBuffer()))
    return refuseKind(path, FileKind::GitLfsPointer, "part of a checkpoint");
  return file;
}

Expected<Checkpoint> Checkpoint::open(StringRef prefix) {
  std::string path = (prefix + ".index").str();
  if (!llvm::sys::fs::exists(path)) {
    auto other = llvm::MemoryBuffer::getFile(prefix);
    if (other && isTable((*other)->getBuffer()))
      return refusal("'" + prefix +
                     "' is a checkpoint in the single-file format of "
                     "TensorFlow before 0.12; restore it and save it again");
    return refusal("there is no '" + path +
                   "'; a checkpoint is PREFIX.index and its PREFIX.data-* "
                   "files, and --checkpoint takes their PREFIX");
  }
  auto file = readPart(path);
  if (!file)
    return file.takeError();
  auto damaged = [&](const Twine &problem) {
    return refusal("'" + path + "' is truncated or damaged: " + problem +
                   "; copy or save it again");
  };
  Checkpoint checkpoint(prefix);
  if (Error error =
          readTable((*file)->getBuffer()).moveInto(checkpoint.entries))
    return damaged(toString(std::move(error)));

  proto::BundleHeaderProto header;
  if (!header.ParseFromString(checkpoint.entries[""]) ||
      header.num_shards() < 1 || header.num_shards() > maxShards)
    return damaged("it has no valid header");
  if (header.endianness() != 0)
    return refusal("'" + path +
                   "' was written on a big-endian machine; restore it and "
                   "save it again on a little-endian one");
  checkpoint.shardCount = header.num_shards();
  return checkpoint;
}

std::string Checkpoint::getShardPath(int32_t shard) const {
  return llvm::formatv("{0}.data-{1:D5}-of-{2:D5}", prefix, shard, shardCount);
}

std::vector<std::string> Checkpoint::getFiles() const {
  std::vector<std::string> files = {prefix + ".index"};
  for (int32_t shard = 0; shard < shardCount; ++shard)
    if (std::string path = getShardPath(shard); llvm::sys::fs::exists(path))
      files.push_back(std::move(path));
  return files;
}

Error Checkpoint::refuseEntry(StringRef key, const Twine &problem) const {
  return refusal("'" + key + "' in the checkpoint '" + prefix + "' " + problem);
}

std::string Checkpoint::describeLack(StringRef key) const {
  return ("the graph restores it from '" + key + "', which the checkpoint '" +
          prefix + "' lacks; is the checkpoint of another model?")
      .str();
}

/// `storedKey` is `key`, or that of one of its slices.
Expected<proto::BundleEntryProto>
Checkpoint::getEntry(StringRef key, StringRef storedKey) const {
  auto found = entries.find(storedKey);
  proto::BundleEntryProto entry;
  if (found == entries.end() || !entry.ParseFromString(found->second) ||
      entry.shard_id() < 0 || entry.shard_id() >= shardCount ||
      entry.offset() < 0 || entry.size() < 0)
    return refuseEntry(key, "has no valid entry in the index");
  return entry;
}

Expected<StringRef> Checkpoint::getBytes(StringRef key,
                                         const proto::BundleEntryProto &entry) {
  if (entry.size() == 0)
    return StringRef();
  std::string path = getShardPath(entry.shard_id());
  std::unique_ptr<llvm::MemoryBuffer> &shard = shards[entry.shard_id()];
  if (!shard)
    if (Error error = readPart(path).moveInto(shard))
      return std::move(error);
  StringRef bytes = shard->getBuffer().substr(entry.offset(), entry.size());
  if (std::ssize(bytes) != entry.size())
    return refusal("'" + path + "' ends before '" + key +
                   "' does; copy or save it again");
  return bytes;
}

/// Strings are stored as their lengths in varints, a checksum of those, and
/// their bytes. The entry's checksum takes each length as four bytes instead.
Expected<Tensor> Checkpoint::readStrings(StringRef key,
                                         const proto::BundleEntryProto &entry,
                                         ArrayRef<int64_t> shape) {
  StringRef rest;
  if (Error error = getBytes(key, entry).moveInto(rest))
    return std::move(error);
  auto damaged = [&] {
    return refuseEntry(key, "is damaged; copy or save it again");
  };
  if (getNumElements(shape) > std::ssize(rest))
    return damaged();
  std::vector<uint32_t> lengths(getNumElements(shape));
  std::string summed;
  for (uint32_t &length : lengths) {
    unsigned width = 0;
    length = llvm::decodeULEB128(rest.bytes_begin(), &width, rest.bytes_end());
    rest = rest.drop_front(width);
    summed.append(sizeof length, '\0');
    llvm::support::endian::write32le(&summed[summed.size() - sizeof length],
                                     length);
  }
  summed += rest;
  if (!hasChecksum(summed, entry.crc32c()))
    return damaged();

  rest = rest.substr(sizeof(uint32_t));
  Tensor tensor = Tensor::allocate(DType::String, shape);
  for (auto [text, length] :
       llvm::zip_equal(tensor.getMutableElements<StringRef>(), lengths)) {
    if (length > rest.size())
      return damaged();
    text = rest.take_front(length);
    rest = rest.drop_front(length);
  }
  return tensor;
}

Expected<Tensor> Checkpoint::readStored(StringRef key, StringRef storedKey,
                                        DType type, ArrayRef<int64_t> shape) {
  Expected<proto::BundleEntryProto> entry = getEntry(key, storedKey);
  if (!entry)
    return entry.takeError();
  if (entry->size() != getNumElements(shape) * getByteWidth(type))
    return refuseEntry(key, "has " + Twine(entry->size()) +
                                " bytes, which does not fit " +
                                formatType(type, shape));
  Expected<StringRef> bytes = getBytes(key, *entry);
  if (!bytes)
    return bytes.takeError();
  if (!hasChecksum(*bytes, entry->crc32c()))
    return refusal("'" + getShardPath(entry->shard_id()) + "' is damaged: '" +
                   key +
                   "' does not match its checksum; copy or save it again");
  Tensor tensor = Tensor::allocate(type, shape);
  llvm::copy(*bytes, tensor.getMutableBytes().begin());
  if (type == DType::Bool)
    for (char &byte : tensor.getMutableBytes())
      byte = byte != 0;
  return tensor;
}

Expected<Tensor> Checkpoint::read(StringRef key, StringRef slice) {
  Expected<proto::BundleEntryProto> entry = getEntry(key, key);
  if (!entry)
    return entry.takeError();
  Expected<Shape> shape = getStaticShape(entry->shape());
  if (!shape)
    return refuseEntry(key, "cannot be read: " + toString(shape.takeError()));
  bool isWhole = slice.empty() && entry->slices().empty();
  if (isWhole && entry->dtype() == proto::DT_STRING)
    return readStrings(key, *entry, *shape);
  Expected<DType> type = getStorageType(entry->dtype());
  if (!type)
    return refuseEntry(key, "cannot be read: " + toString(type.takeError()));
  if (isWhole)
    return readStored(key, key, *type, *shape);

  std::optional<Slice> wanted = Slice::parse(slice, *shape);
  if (!wanted)
    return refuseEntry(key, "is " + formatType(*type, *shape) +
                                ", which has no slice '" + slice + "'");
  SmallVector<std::pair<std::string, Slice>> parts;
  if (entry->slices().empty())
    parts.emplace_back(key, *Slice::parse("", *shape));
  for (const proto::TensorSliceProto &stored : entry->slices()) {
    std::optional<Slice> part = Slice::get(stored, *shape);
    if (!part)
      return refuseEntry(key, "has a slice outside its shape");
    parts.emplace_back(getSliceKey(key, stored), *part);
  }

  // Reading comes first, so that only real data can claim much memory.
  SmallVector<std::pair<Tensor, Slice>> values;
  int64_t missing = getNumElements(wanted->sizes);
  for (const auto &[storedKey, part] : parts) {
    int64_t count = getNumElements(part.intersect(*wanted).sizes);
    if (count == 0)
      continue;
    Expected<Tensor> value = readStored(key, storedKey, *type, part.sizes);
    if (!value)
      return value.takeError();
    values.emplace_back(*value, part);
    missing -= count;
  }
  if (missing == 0) {
    Tensor tensor = Tensor::allocate(*type, wanted->sizes);
    llvm::BitVector written(tensor.getNumElements());
    for (const auto &[value, part] : values)
      copyOverlap(value, part, tensor, *wanted, written);
    if (written.all())
      return tensor;
  }
  return refuseEntry(key, "has slices that overlap or leave a gap");
}

Error Checkpoint::readObjectGraph() {
  keysByName.emplace();
  if (!contains(objectGraphKey))
    return Error::success();
  auto entry = getEntry(objectGraphKey, objectGraphKey);
  if (!entry)
    return entry.takeError();
  Expected<Tensor> text = readStrings(objectGraphKey, *entry, {});
  if (!text)
    return text.takeError();
  proto::TrackableObjectGraph graph;
  if (!graph.ParseFromString(text->getElements<StringRef>().front().str()))
    return refuseEntry(objectGraphKey, "is damaged; copy or save it again");

  for (const auto &node : graph.nodes())
    for (const auto &tensor : node.attributes()) {
      auto [known, isNew] =
          keysByName->try_emplace(tensor.full_name(), tensor.checkpoint_key());
      if (!isNew)
        known->second.clear();
    }
  return Error::success();
}

Expected<StringRef> Checkpoint::findInObjectGraph(StringRef name) {
  if (!keysByName)
    if (Error error = readObjectGraph())
      return std::move(error);
  auto found = keysByName->find(name);
  return found == keysByName->end() ? StringRef() : StringRef(found->second);
}
