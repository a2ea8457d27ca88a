//===- Encoding.h - Ops that turn activations into bytes ------------------===//

#ifndef XLAC_PASSES_NARROW_ENCODING_H
#define XLAC_PASSES_NARROW_ENCODING_H

#include "Coding.h"

#include "xlac/Dialect/Core/CoreBuilder.h"

namespace xlac::narrow {

/// The codes of a tensor whose first dimension has a range for each position.
struct ScaledCodes {
  /// Takes the ranges from `source`, and the codes from `padded`, which has
  /// the same elements and perhaps zeros.
  static ScaledCodes build(core::CoreBuilder &b, mlir::Value source,
                           mlir::Value padded);

  mlir::Value codes;
  /// Vectors of f32, with an element for each of those positions.
  mlir::Value steps, zeros;
};

/// Gives tensors their codes for ranges that are known. Each is first a mere
/// `core.convert`, since what can be saved shows only when all readers have
/// been rewritten.
class Encoder {
public:
  mlir::Value getCodes(core::CoreBuilder &b, mlir::Value value,
                       const Coding &coding);

  /// Builds the real codes in place of `op`, if that stands for any. It must
  /// get the ops in order, when none is dead.
  void finish(mlir::Operation *op, mlir::RewriterBase &rewriter);

private:
  DenseMap<mlir::Operation *, Coding> pending;
};

} // namespace xlac::narrow

#endif // XLAC_PASSES_NARROW_ENCODING_H
