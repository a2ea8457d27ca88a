//===- Bytecode.h - The container of a portable artifact ------------------===//
//
// A portable artifact is MLIR bytecode. MLIR's own reader trusts its input: a
// damaged length makes it allocate without limit, and attributes that refer to
// each other keep it going for ever. It also needs a dialect for everything in
// the file, and JAX mixes in that of its sharding. This reader only splits the
// file into ops, and leaves attributes and types encoded until they are needed.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_LIB_STABLEHLO_BYTECODE_H
#define XLAC_LIB_STABLEHLO_BYTECODE_H

#include "Cursor.h"

namespace xlac::hlo {

/// Numbers the values of the whole file in the order of their definitions.
using ValueId = size_t;

/// An attribute or a type, in the encoding of its dialect.
struct Encoded {
  /// Empty if it is in MLIR's text form, which no portable artifact needs.
  StringRef dialect;
  StringRef bytes;
};

/// Types, attributes and locations go by their places in the file's tables.
struct Definition {
  ValueId id;
  uint64_t type;
  std::optional<uint64_t> location = std::nullopt;
};

struct Op;

/// A region has one block, or none.
struct Region {
  SmallVector<Definition, 0> arguments;
  std::vector<Op> ops;
};

struct Op {
  StringRef dialect, name;
  uint64_t location = 0;
  /// A dictionary. Before version 5 of the bytecode it has the properties too.
  std::optional<uint64_t> attributes;
  /// The places of the op's own attributes, in the order of their names.
  std::optional<StringRef> properties;
  /// Each has been defined before, in this region or in one around it.
  SmallVector<ValueId, 2> operands;
  std::vector<Region> regions;
  /// The values below this one come from outside the regions.
  ValueId firstInnerValue = 0;
  SmallVector<Definition, 1> results;
};

/// It refers to the bytes that it was read from.
struct Bytecode {
  /// What has written the file, as in "StableHLO_v1.15.0". Empty if unknown.
  static StringRef readProducer(StringRef bytes);
  /// After a fault the result is incomplete.
  static Bytecode read(StringRef bytes, Fault &fault);

  std::vector<StringRef> strings;
  std::vector<Encoded> attributes, types;
  /// The ops of the module.
  std::vector<Op> ops;
};

} // namespace xlac::hlo

#endif // XLAC_LIB_STABLEHLO_BYTECODE_H
