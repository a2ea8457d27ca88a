//===- Layouts.h - Layouts of weights that compilations share -------------===//

#ifndef XLAC_BACKENDS_CPU_PASSES_LAYOUTS_H
#define XLAC_BACKENDS_CPU_PASSES_LAYOUTS_H

#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Support/Tensor.h"

#include "mlir/IR/BuiltinOps.h"

namespace xlac::cpu {

/// What one pass chooses for the weights of a function. If that has
/// `core.layouts`, the choices that it lists stand, and new ones join them.
/// One with sizes at run time always gets such a list. Weights are known by
/// their bytes, since each program has its own names for them.
class LayoutChoices {
public:
  LayoutChoices(mlir::Operation *function, StringRef pass);
  ~LayoutChoices();

  /// Whether `predicate` holds for some earlier choice.
  bool hasChoice(function_ref<bool(ArrayRef<int64_t>)> predicate) const;

  /// The earlier choice for `weights`, if there is one.
  std::optional<Shape> find(const Tensor &weights) const;

  /// The same, or else `own`.
  Shape choose(const Tensor &weights, ArrayRef<int64_t> own);

private:
  std::string getKey(const Tensor &weights) const;

  mlir::Operation *function;
  StringRef pass;
  mlir::DictionaryAttr earlier;
  mlir::NamedAttrList added;
};

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PASSES_LAYOUTS_H
