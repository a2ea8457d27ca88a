//===- Table.cpp - The sorted table of a checkpoint's index ---------------===//
//
// A table is a run of blocks and a footer. The footer locates the index block,
// whose values locate the data blocks. Each block is followed by a byte for its
// compression and a checksum.
//
//===----------------------------------------------------------------------===//

#include "Table.h"

#include "Checksum.h"
#include "xlac/Support/Error.h"

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"

#include <snappy.h>

using namespace xlac;
using llvm::support::endian::read32le;

static constexpr size_t footerBytes = 48;
static constexpr size_t trailerBytes = 5;

namespace {
/// Reads bytes in order. Past the end it gives zeros, and fails for good.
class Reader {
public:
  explicit Reader(StringRef bytes) : data(bytes, /*IsLittleEndian=*/true, 0) {}
  ~Reader() { consumeError(cursor.takeError()); }

  uint64_t readVarint() { return data.getULEB128(cursor); }
  StringRef readBytes(uint64_t size) { return data.getBytes(cursor, size); }

  bool hasFailed() { return !cursor; }
  bool hasMore() { return cursor && !data.eof(cursor); }

private:
  llvm::DataExtractor data;
  llvm::DataExtractor::Cursor cursor{0};
};
} // namespace

static std::optional<std::string> uncompressSnappy(StringRef block) {
  // Uncompressing allocates the size that the block states. Validating first
  // allocates nothing, and proves that the block really holds that much.
  std::string output;
  if (!snappy::IsValidCompressedBuffer(block.data(), block.size()) ||
      !snappy::Uncompress(block.data(), block.size(), &output))
    return std::nullopt;
  return output;
}

/// The content of the block whose offset and size come next in `handle`.
static Expected<std::string> readBlock(StringRef file, Reader &handle) {
  uint64_t offset = handle.readVarint();
  uint64_t size = handle.readVarint();
  StringRef rest = file.substr(offset);
  if (handle.hasFailed() || rest.size() < trailerBytes ||
      size > rest.size() - trailerBytes)
    return refusal("a block lies outside the file");
  if (!hasChecksum(rest.take_front(size + 1), read32le(rest.data() + size + 1)))
    return refusal("a block does not match its checksum");
  if (rest[size] == 0)
    return rest.take_front(size).str();
  if (rest[size] == 1)
    if (auto block = uncompressSnappy(rest.take_front(size)))
      return std::move(*block);
  return refusal("a block cannot be uncompressed");
}

/// Each key starts with some of the one before it. A block ends with a counted
/// list of offsets, which only a search would need.
static Error addEntries(StringRef block, Table &table) {
  uint64_t listBytes = 4;
  if (block.size() >= 4)
    listBytes += uint64_t{4} * read32le(block.end() - 4);
  if (listBytes > block.size())
    return refusal("a block is malformed");
  Reader reader(block.drop_back(listBytes));
  std::string key;
  while (reader.hasMore()) {
    uint64_t sharedSize = reader.readVarint();
    uint64_t ownSize = reader.readVarint();
    uint64_t valueSize = reader.readVarint();
    StringRef own = reader.readBytes(ownSize);
    StringRef value = reader.readBytes(valueSize);
    if (reader.hasFailed() || sharedSize > key.size())
      return refusal("a block is malformed");
    key.resize(sharedSize);
    key += own;
    if (!table.emplace(key, value).second)
      return refusal("a key is repeated");
  }
  return Error::success();
}

static Error addBlock(StringRef file, Reader &handle, Table &table) {
  Expected<std::string> block = readBlock(file, handle);
  return block ? addEntries(*block, table) : block.takeError();
}

bool xlac::isTable(StringRef content) {
  return content.size() >= footerBytes &&
         content.ends_with("\x57\xfb\x80\x8b\x24\x75\x47\xdb");
}

Expected<Table> xlac::readTable(StringRef content) {
  if (!isTable(content))
    return refusal("it lacks the footer of an index");
  Reader footer(content.take_back(footerBytes));
  // These locate a block of filters, which checkpoints leave empty.
  footer.readVarint();
  footer.readVarint();
  Table blocks, table;
  if (Error error = addBlock(content, footer, blocks))
    return std::move(error);
  for (StringRef location : llvm::make_second_range(blocks)) {
    Reader handle(location);
    if (Error error = addBlock(content, handle, table))
      return std::move(error);
  }
  return table;
}
