//===- Program.h - The functions of an artifact ---------------------------===//

#ifndef XLAC_LIB_STABLEHLO_PROGRAM_H
#define XLAC_LIB_STABLEHLO_PROGRAM_H

#include "Decoder.h"

#include "llvm/ADT/StringMap.h"

namespace xlac::hlo {

/// An artifact that has been opened. Whatever goes wrong with it is recorded in
/// `fault`, until takeError() is called.
class Program {
public:
  Program(StringRef artifact, mlir::MLIRContext *context);

  /// It says which version the artifact has.
  Error takeError() const;

  /// Null after a fault.
  const Op *findFunction(StringRef name);

  /// Those of the op's attributes that are more than hints, by name.
  mlir::NamedAttrList getAttributes(const Op &op);

  /// The attributes that the op has by name. An early artifact has all there,
  /// and a later one those that the op's definition lacks.
  mlir::DictionaryAttr getDictionary(const Op &op);

  /// Whether the function's first argument is the index of the platform.
  bool takesPlatform(const Op &function);
  /// With a port for every argument and result of `main`, even for a token.
  Interface describe(const Op &main);

  Fault fault;
  Bytecode file;
  Decoder decoder;

private:
  void checkVersion();
  const Op *findWrappedFunction(const Op &main);
  /// The last argument is 1 from the end. Empty if it has no name.
  std::string nameArgument(const Op &function, size_t fromEnd);

  mlir::MLIRContext *context;
  /// As in "1.15.0". Empty if the artifact does not say.
  StringRef version;
  llvm::StringMap<const Op *> functions;
};

/// The op that ends `region`, or null after a fault.
const Op *findReturn(const Region &region, Fault &fault);

/// The text of a string attribute; empty for anything else.
StringRef getText(mlir::Attribute attribute);

} // namespace xlac::hlo

#endif // XLAC_LIB_STABLEHLO_PROGRAM_H
