//===- Registrar.h - What the lowerings of StableHLO's ops share ----------===//

#ifndef XLAC_PASSES_LEGALIZE_STABLEHLO_REGISTRAR_H
#define XLAC_PASSES_LEGALIZE_STABLEHLO_REGISTRAR_H

#include "Legalizer/Node.h"

namespace xlac::legalize {

/// Registers ops whose results are checked against the types that the program
/// states for them. All take sizes at run time.
class HloRegistrar {
public:
  explicit HloRegistrar(OpRegistry &ops) : ops(ops) {}

  /// As OpRegistry::addSized(). A name such as "add" stands for
  /// "stablehlo.add", and one such as "@Sharding" for a custom call.
  void add(const Twine &names, const Twine &inputs, const Twine &attrs,
           Lowering lower);

  /// The lowering of a TensorFlow op, for an op with the same meaning and the
  /// same names in its signature.
  Lowering like(StringRef op) const { return ops.lookup(op)->lower; }

private:
  OpRegistry &ops;
};

// What the program states of an output. -1 is a size that comes at run time.
FailureOr<DType> getStatedType(Node &node, size_t output = 0);
FailureOr<Shape> getStatedShape(Node &node, size_t output = 0);

/// The same shape, for an op that cannot give sizes at run time.
FailureOr<Dims> getFixedShape(Node &node, size_t output = 0);
/// The input `output_shape` if the op has it, and otherwise the stated shape.
FailureOr<Dims> getOutputShape(Node &node, size_t output = 0);

/// The tensors of the variadic input `inputs` of an op with regions.
struct RegionInputs {
  static FailureOr<RegionInputs> get(Node &node);

  ArrayRef<Value> operands;
  /// What the functions of the regions take after their own arguments.
  ArrayRef<Value> captures;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_STABLEHLO_REGISTRAR_H
