//===- SharedState.h - Variables that several modules share ---------------===//
//
// Each signature of a model is a module of its own. To run over one state, they
// must agree on which variables are in it. A module with `core.shared_state`
// keeps those variables in the state even if it only reads them, and names
// every variable that another module may have too:
//
//   module attributes {core.shared_state = [":cache"]} {
//     ...
//     %cache = core.variable 0 {core.shared = ":cache"} dense<0> :
//     tensor<8xi32>
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DIALECT_CORE_SHAREDSTATE_H
#define XLAC_DIALECT_CORE_SHAREDSTATE_H

#include "xlac/Dialect/Core/CoreOps.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/SetVector.h"

namespace xlac::core {

inline constexpr llvm::StringLiteral sharedStateAttrName = "core.shared_state";
inline constexpr llvm::StringLiteral sharedNameAttrName = "core.shared";

using VariableNames = llvm::SetVector<mlir::StringAttr>;

/// Tells legalization that the state of `module` is shared, and that other
/// modules may write the variables in `written`.
void shareState(mlir::ModuleOp module, const VariableNames &written);

/// What shareState() was given; nothing if the module has its state to itself.
std::optional<VariableNames> getSharedState(mlir::ModuleOp module);

/// Null for a variable that no other module has.
mlir::StringAttr getSharedName(VariableOp variable);
void setSharedName(VariableOp variable, mlir::StringAttr name);

} // namespace xlac::core

#endif // XLAC_DIALECT_CORE_SHAREDSTATE_H
