//===- Probe.h - Trying nodes one at a time -------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_PROBE_H
#define XLAC_PASSES_LEGALIZE_PROBE_H

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Support/DType.h"

#include <memory>
#include <optional>
#include <string>

namespace xlac {

/// Legalizes the nodes of a pruned function one by one, to learn which of them
/// can be compiled and what they give. It goes on after a refusal, and leaves
/// the function as it is. All values here are tensors of that function.
class Probe {
public:
  explicit Probe(graph::FuncOp func);
  ~Probe();

  /// Makes `tensor` known by its type alone, which is static.
  void assume(mlir::Value tensor, mlir::RankedTensorType type);

  /// Whether `tensor` has been assumed, or its node lowered.
  bool knows(mlir::Value tensor) const;

  /// Lowers `node`, whose inputs are known. Of the inputs that `isHidden`
  /// accepts it sees only the type. Returns why legalization refuses the node,
  /// or else an empty string.
  std::string lower(graph::NodeOp node,
                    function_ref<bool(mlir::Value)> isHidden);

  /// Whether the last node lowered changes a variable, a TensorArray or the
  /// counter of a random op.
  bool hasChangedState() const;

  /// Null if `tensor` is not known, or is a handle or a list.
  mlir::RankedTensorType getType(mlir::Value tensor) const;

  /// Null unless `tensor` is a tensor that is known at compile time.
  mlir::ElementsAttr getValue(mlir::Value tensor);

  /// The same for the first run, in which the state is known too.
  mlir::ElementsAttr getValueInFirstRun(mlir::Value tensor);

private:
  struct Impl;
  std::unique_ptr<Impl> impl;
};

/// The element type that the op and the attributes of `node` ask of an input.
std::optional<DType> getStatedInputType(graph::NodeOp node, size_t index);

} // namespace xlac

#endif // XLAC_PASSES_LEGALIZE_PROBE_H
