//===- Decoder.h - The types, attributes and locations of an artifact -----===//

#ifndef XLAC_LIB_STABLEHLO_DECODER_H
#define XLAC_LIB_STABLEHLO_DECODER_H

#include "Bytecode.h"

#include "xlac/StableHlo/Artifact.h"

#include "mlir/IR/Builders.h"

namespace xlac::hlo {

/// A longer name or path is cut, since any number of ops may each get a copy.
inline constexpr size_t maxNameLength = 512;

/// What the location of an op says. Either part may be empty.
struct Origin {
  /// As in "jit(f)/dense/dot_general".
  StringRef name;
  /// As in "model.py:12".
  std::string source;
};

/// Decodes what the tables of a file hold. Each function takes a place in one
/// of them, and gives something harmless after a fault.
class Decoder {
public:
  Decoder(const Bytecode &file, Fault &fault, mlir::MLIRContext *context)
      : file(file), fault(fault), builder(context) {}

  /// The type of a value: one tensor, or each tensor of a tuple.
  SmallVector<TensorSpec, 1> getTensors(uint64_t type);
  bool isTuple(uint64_t type);

  /// In the form that a node's attributes have: integers are i64, and the cases
  /// of an enumeration are strings. What means nothing to xlac is a unit.
  mlir::Attribute getAttribute(uint64_t index) { return decode(index, 0); }

  Origin getOrigin(uint64_t location);

private:
  /// The code of an entry, which says what follows. Those of VHLO are `code`,
  /// and those of MLIR's builtin dialect are `builtin + code`.
  std::pair<uint64_t, Cursor> open(const std::vector<Encoded> &table,
                                   uint64_t index);

  mlir::Type getElementType(uint64_t type);
  TensorSpec getTensor(uint64_t type);

  mlir::Attribute decode(uint64_t index, unsigned depth);
  mlir::Attribute decodeAnew(uint64_t index, unsigned depth);
  mlir::Attribute decodeDictionary(Cursor &cursor, unsigned depth);
  mlir::Attribute decodeInteger(Cursor &cursor);
  mlir::Attribute decodeTensor(Cursor &cursor);
  mlir::Attribute decodeCase(Cursor &cursor, const std::vector<StringRef> &all);
  StringRef getString(uint64_t index);

  const Bytecode &file;
  Fault &fault;
  mlir::Builder builder;
  DenseMap<uint64_t, mlir::Attribute> decoded;
};

} // namespace xlac::hlo

#endif // XLAC_LIB_STABLEHLO_DECODER_H
