//===- Bytecode.cpp - The container of a portable artifact ----------------===//

#include "Bytecode.h"

#include "xlac/StableHlo/Artifact.h"

#include "mlir/Bytecode/Encoding.h"

#include <array>

using namespace xlac;
using namespace xlac::hlo;
namespace format = mlir::bytecode;
namespace section = mlir::bytecode::Section;

static constexpr llvm::StringLiteral magic = "ML\xefR";
/// Everything that walks regions recurses. The module and a function take two.
static constexpr size_t maxDepth = 2 + 32;

namespace {
class Reader {
public:
  Reader(StringRef bytes, Fault &fault) : bytes(bytes), fault(fault) {}

  Bytecode read();

private:
  /// The values of a region that is being read. Operands number them from
  /// `first` on, and the regions within it from `end` on.
  struct Scope {
    uint64_t first, end;
    bool isOutermost;
    std::vector<ValueId> values = {};
  };

  std::pair<uint8_t, StringRef> readSection(Cursor &cursor);
  void readStrings(StringRef data);
  void readOpNames(StringRef data);
  void readEncoded(StringRef offsets, StringRef data);
  void readProperties(StringRef data);

  ValueId define();
  ValueId readOperand(Cursor &cursor);
  void readRegions(Cursor &cursor, Op &op, size_t count, bool isIsolated);
  Op readOp(Cursor &cursor);
  Region readBlock(Cursor &cursor);

  StringRef bytes;
  Fault &fault;
  Bytecode file;
  uint64_t version = 0;
  std::vector<StringRef> dialects, properties;
  std::vector<std::pair<StringRef, StringRef>> opNames;
  std::vector<Scope> scopes;
  ValueId valueCount = 0;
};
} // namespace

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

/// Its kind and its content.
std::pair<uint8_t, StringRef> Reader::readSection(Cursor &cursor) {
  constexpr uint8_t isAligned = 0x80;
  uint8_t kind = cursor.readByte();
  uint64_t length = cursor.readNumber();
  if (kind & isAligned) {
    uint64_t alignment = std::max<uint64_t>(cursor.readNumber(), 1);
    uint64_t offset = cursor.getRest().data() - bytes.data();
    cursor.readBytes((alignment - offset % alignment) % alignment);
  }
  return {kind & ~isAligned, cursor.readBytes(length)};
}

/// The lengths come in reverse, and count a final zero.
void Reader::readStrings(StringRef data) {
  Cursor cursor(data, fault);
  std::vector<uint64_t> lengths(cursor.readCount());
  for (uint64_t &length : llvm::reverse(lengths))
    length = cursor.readNumber();
  for (uint64_t length : lengths) {
    file.strings.push_back(cursor.readBytes(length - 1));
    cursor.readByte();
  }
}

void Reader::readOpNames(StringRef data) {
  Cursor cursor(data, fault);
  auto readName = [&](bool isFlagged) {
    auto [index, flag] = isFlagged ? cursor.readFlagged()
                                   : std::pair(cursor.readNumber(), false);
    return std::pair(cursor.lookUp(file.strings, index), flag);
  };
  dialects.resize(cursor.readCount());
  for (StringRef &dialect : dialects) {
    auto [name, hasVersion] = readName(version >= format::kDialectVersioning);
    dialect = name;
    if (hasVersion)
      readSection(cursor);
  }
  // The number of names.
  if (version >= format::kElideUnknownBlockArgLocation)
    cursor.readNumber();
  while (!cursor.isAtEnd()) {
    StringRef dialect = cursor.readFrom(dialects);
    for (size_t left = cursor.readCount(); left > 0; --left)
      opNames.emplace_back(
          dialect,
          readName(version >= format::kNativePropertiesEncoding).first);
  }
}

void Reader::readEncoded(StringRef offsets, StringRef data) {
  Cursor cursor(offsets, fault), content(data, fault);
  size_t attributeCount = cursor.readCount();
  // The number of types, which are all the rest.
  cursor.readNumber();
  while (!cursor.isAtEnd()) {
    StringRef dialect = cursor.readFrom(dialects);
    for (size_t left = cursor.readCount(); left > 0; --left) {
      auto [length, isBinary] = cursor.readFlagged();
      (file.attributes.size() < attributeCount ? file.attributes : file.types)
          .push_back({isBinary ? dialect : "", content.readBytes(length)});
    }
  }
}

void Reader::readProperties(StringRef data) {
  Cursor cursor(data, fault);
  properties.resize(data.empty() ? 0 : cursor.readCount());
  for (StringRef &encoded : properties)
    encoded = cursor.readBlob();
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

ValueId Reader::define() {
  return scopes.back().values.emplace_back(valueCount++);
}

ValueId Reader::readOperand(Cursor &cursor) {
  uint64_t number = cursor.readNumber();
  for (const Scope &scope : llvm::reverse(scopes)) {
    if (number >= scope.first && number - scope.first < scope.values.size())
      return scope.values[number - scope.first];
    if (scope.isOutermost)
      break;
  }
  fault.setDamaged("an operand has no definition");
  return 0;
}

/// The order of the uses of `count` values, which means nothing to a program.
static void skipUseOrders(Cursor &cursor, size_t count) {
  for (size_t left = count > 1 ? cursor.readCount() : 1; left > 0; --left) {
    if (count > 1)
      cursor.readNumber();
    for (size_t uses = cursor.checkCount(cursor.readFlagged().first); uses > 0;
         --uses)
      cursor.readNumber();
  }
}

void Reader::readRegions(Cursor &cursor, Op &op, size_t count,
                         bool isIsolated) {
  if (scopes.size() > maxDepth)
    return fault.set("nests regions more than " + Twine(maxDepth - 2) +
                     " deep");
  while (op.regions.size() < count && !fault) {
    Region &region = op.regions.emplace_back();
    uint64_t blockCount = cursor.readNumber();
    if (blockCount > 1)
      return fault.setDamaged("a region has several blocks");
    if (blockCount == 0)
      continue;
    uint64_t first = isIsolated ? 0 : scopes.back().end;
    scopes.push_back({first, first + cursor.readCount(), isIsolated});
    region = readBlock(cursor);
    scopes.pop_back();
  }
}

Op Reader::readOp(Cursor &cursor) {
  using namespace format::OpEncodingMask;
  Op op;
  std::tie(op.dialect, op.name) = cursor.readFrom(opNames);
  uint8_t parts = cursor.readByte();
  op.location = cursor.readNumber();
  if (parts & kHasAttrs)
    op.attributes = cursor.readNumber();
  if (parts & kHasProperties)
    op.properties = cursor.readFrom(properties);
  if (parts & kHasResults)
    op.results.resize(cursor.readCount());
  for (Definition &result : op.results)
    result.type = cursor.readNumber();
  if (parts & kHasOperands)
    op.operands.resize(cursor.readCount());
  for (ValueId &operand : op.operands)
    operand = readOperand(cursor);
  if (parts & kHasSuccessors)
    fault.setDamaged("an op jumps to another block");
  if (parts & kHasUseListOrders)
    skipUseOrders(cursor, op.results.size());

  op.firstInnerValue = valueCount;
  if (parts & kHasInlineRegions) {
    auto [count, isIsolated] = cursor.readFlagged();
    if (isIsolated && version >= format::kLazyLoading) {
      Cursor inner(readSection(cursor).second, fault);
      readRegions(inner, op, count, isIsolated);
    } else {
      readRegions(cursor, op, count, isIsolated);
    }
  }
  for (Definition &result : op.results)
    result.id = define();
  return op;
}

Region Reader::readBlock(Cursor &cursor) {
  Region region;
  auto [opCount, hasArguments] = cursor.readFlagged();
  region.arguments.resize(hasArguments ? cursor.readCount() : 0);
  for (Definition &argument : region.arguments) {
    auto [type, hasLocation] = version >= format::kElideUnknownBlockArgLocation
                                   ? cursor.readFlagged()
                                   : std::pair(cursor.readNumber(), true);
    argument = {define(), type};
    if (hasLocation)
      argument.location = cursor.readNumber();
  }
  if (hasArguments && version >= format::kUseListOrdering && cursor.readByte())
    skipUseOrders(cursor, region.arguments.size());
  while (region.ops.size() < opCount && !fault)
    region.ops.push_back(readOp(cursor));
  return region;
}

//===----------------------------------------------------------------------===//
// The whole file
//===----------------------------------------------------------------------===//

/// The version of the bytecode, and the producer.
static std::pair<uint64_t, StringRef> readHeader(Cursor &cursor, Fault &fault) {
  if (cursor.readBytes(magic.size()) != magic)
    fault.setDamaged("it does not start as MLIR bytecode does");
  uint64_t version = cursor.readNumber();
  StringRef producer = cursor.readBytes(cursor.getRest().find('\0'));
  cursor.readByte();
  return {version, producer};
}

Bytecode Reader::read() {
  Cursor cursor(bytes, fault);
  version = readHeader(cursor, fault).first;
  if (version > format::kVersion)
    fault.set("is in version " + Twine(version) +
              " of MLIR's bytecode, and xlac reads up to version " +
              Twine(static_cast<int>(format::kVersion)) +
              "; export the model with an older JAX");
  std::array<StringRef, section::kNumSections> sections;
  while (!cursor.isAtEnd()) {
    auto [kind, data] = readSection(cursor);
    if (kind < sections.size())
      sections[kind] = data;
    else
      fault.setDamaged("it has a section of no known kind");
  }
  readStrings(sections[section::kString]);
  readOpNames(sections[section::kDialect]);
  readEncoded(sections[section::kAttrTypeOffset], sections[section::kAttrType]);
  readProperties(sections[section::kProperties]);

  Cursor body(sections[section::kIR], fault);
  scopes.push_back({0, 0, /*isOutermost=*/true});
  std::vector<Op> top = readBlock(body).ops;
  if (top.size() == 1 && top.front().regions.size() == 1)
    file.ops = std::move(top.front().regions.front().ops);
  else
    fault.setDamaged("it holds no module");
  return std::move(file);
}

bool hlo::isArtifact(StringRef content) { return content.starts_with(magic); }

StringRef Bytecode::readProducer(StringRef bytes) {
  Fault fault;
  Cursor cursor(bytes, fault);
  return readHeader(cursor, fault).second;
}

Bytecode Bytecode::read(StringRef bytes, Fault &fault) {
  return Reader(bytes, fault).read();
}
