//===- Functions.h - What is known about each text function ---------------===//

#ifndef XLAC_TEXT_FUNCTIONS_H
#define XLAC_TEXT_FUNCTIONS_H

#include "xlac/Support/Tensor.h"
#include "xlac/Text/Call.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace xlac {

/// The constant data with which a function runs, such as an automaton.
struct TextTable {
  std::vector<int32_t> words;
  int64_t scratchBytes = 0;
};

/// A row of Functions.def.
struct TextFunction {
  enum Kind : uint8_t {
    /// Any string that it gives is part of an input.
    Reads,
    /// The same, and it needs an i32 of scratch memory for each element.
    Sorts,
    /// It makes new text.
    Writes,
  };

  struct Input {
    DType type;
    /// Nothing for the shape of the result.
    std::optional<int64_t> rank;
  };

  /// Null if there is none.
  static const TextFunction *find(StringRef name);

  SmallVector<Input> getInputs() const;

  /// Fails if the options are not those of the function, or hold a bad pattern.
  /// They may be null. A table is made once, and is never freed.
  Expected<const TextTable &> getTable(mlir::ArrayAttr given) const;

  int64_t getScratchBytes(const TextTable &table, int64_t count) const {
    return kind == Sorts ? count * getByteWidth(DType::I32)
                         : table.scratchBytes;
  }

  /// The name of its C function.
  std::string getSymbol() const { return ("xlac_text_" + name).str(); }

  llvm::StringLiteral name, inputs;
  DType result;
  llvm::StringLiteral options;
  Kind kind;
  Expected<TextTable> (*pack)(ArrayRef<mlir::Attribute> options);
  void (*run)(const xlac_text_call *call);
};

} // namespace xlac

#endif // XLAC_TEXT_FUNCTIONS_H
