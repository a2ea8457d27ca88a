//===- Signature.h - The inputs and attributes that an op takes -----------===//
//
// A signature is written as two comma-separated lists. Inputs:
//
//   x: T               its element type is the attribute T
//   mask: {bool}       its element type is one of a set
//   filter: T[4]       of rank 4; also [2+], [0-1], and [one] for one element
//   values: T...       any number of them; an op has at most one such input
//   const perm: Tperm  must be known at compile time
//   sizes shape: T     a short list of integers, which may come at run time
//   any input: T       passed on as it is, so it need not be a tensor
//   items: list        a TensorList; also array, a TensorArray's handle, and
//                      variable or, if the op writes it, mutable variable
//
// Attributes:
//
//   T: {float i32}     one of a set of element types: their names, or any,
//                      number, real, float, complex, int, signed, unsigned,
//                      index
//   mode: (SAME VALID) one of some strings; "" is the empty one
//   N: count           the number of tensors in the variadic input, not zero
//   axis: int          also bool, float, string, shape, tensor, function, and
//                      the lists ints, floats, strings, types, shapes and
//                      functions
//   rates: ints = 1 1  with a default
//   shape?: shape      may be absent
//
// Counts, and types that an input has, may always be absent.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_REGISTRY_SIGNATURE_H
#define XLAC_PASSES_LEGALIZE_REGISTRY_SIGNATURE_H

#include "xlac/Support/DType.h"

#include <bitset>
#include <limits>

namespace xlac::legalize {

class TypeSet {
public:
  /// From names separated by spaces.
  static TypeSet parse(StringRef text);

  bool contains(DType type) const { return members[llvm::to_underlying(type)]; }

  /// The names of the members, in the order of DType.
  SmallVector<StringRef> getNames() const;

  /// For messages: "f16, f32 or f64".
  std::string format() const;

private:
  std::bitset<llvm::to_underlying(DType::C128) + 1> members;
};

enum class InputKind : uint8_t { Tensor, Any, List, Array, Variable };

/// The word for `kind` in a signature.
StringRef getKeyword(InputKind kind);

struct InputSpec {
  StringRef name;
  /// The attribute that holds the element type, if there is one.
  StringRef typeAttr;
  TypeSet types;
  InputKind kind = InputKind::Tensor;
  int64_t minRank = 0;
  int64_t maxRank = std::numeric_limits<int64_t>::max();
  bool hasOneElement = false;
  bool isConstant = false;
  bool holdsSizes = false;
  bool isVariadic = false;
  bool isMutable = false;
};

enum class AttrKind : uint8_t {
  Bool,
  Int,
  Float,
  String,
  Type,
  Shape,
  Tensor,
  Function,
  Count,
  Ints,
  Floats,
  Strings,
  Types,
  Shapes,
  Functions,
};

StringRef getKeyword(AttrKind kind);

struct AttrSpec {
  StringRef name;
  AttrKind kind = AttrKind::Int;
  /// The values allowed for a type, and for a string unless there are none.
  TypeSet types;
  SmallVector<StringRef, 0> choices;
  std::optional<StringRef> defaultText;
  bool isRequired = true;

  /// Null if there is no default.
  mlir::Attribute getDefault(mlir::MLIRContext *context) const;
};

struct Signature {
  /// The result refers to the two strings.
  static Signature parse(StringRef inputs, StringRef attrs);

  const InputSpec *findInput(StringRef name) const;
  const AttrSpec *findAttr(StringRef name) const;

  SmallVector<InputSpec, 0> inputs;
  SmallVector<AttrSpec, 0> attrs;
  /// Whether its inputs may have sizes that come at run time.
  bool takesSizes = false;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_REGISTRY_SIGNATURE_H
