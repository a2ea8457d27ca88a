//===- Nodes.h - Recognising and making nodes -----------------------------===//

#ifndef XLAC_PASSES_GRAPH_NODES_H
#define XLAC_PASSES_GRAPH_NODES_H

#include "xlac/Dialect/Graph/GraphOps.h"

#include "mlir/IR/Builders.h"

namespace xlac {

/// The node that gives `value`; null for an argument.
inline graph::NodeOp getSource(mlir::Value value) {
  return value.getDefiningOp<graph::NodeOp>();
}

inline bool isControl(mlir::Value value) {
  return isa<graph::ControlType>(value.getType());
}

inline graph::ReturnOp getReturn(graph::FuncOp func) {
  return cast<graph::ReturnOp>(func.getBody()->getTerminator());
}

/// Whether the attribute `name` of `node` is there and is `value`.
bool hasFlag(graph::NodeOp node, StringRef name, bool value);

/// Whether `node` compiles only as part of what `functionalize` makes of it.
bool isTf1ControlFlow(graph::NodeOp node);

bool isVariable(graph::NodeOp node);

/// The number of outputs among which `node` chooses, if it is a well-formed
/// Switch or _SwitchN; otherwise 0.
unsigned getSwitchWidth(graph::NodeOp node);

/// Whether `node` is an Enter whose value serves every iteration.
bool isInvariantEnter(graph::NodeOp node);

graph::NodeOp createNode(mlir::OpBuilder &builder, mlir::Location loc,
                         StringRef op, mlir::ValueRange inputs,
                         mlir::ValueRange after, unsigned outputCount,
                         ArrayRef<mlir::NamedAttribute> attrs = {});

/// The output of a new Const node.
mlir::Value createConstant(mlir::OpBuilder &builder, mlir::Location loc,
                           mlir::ElementsAttr value);

/// A node that passes `value` on in place of `original`, under its name. A
/// reference to a variable stays one if it did in `original`.
graph::NodeOp createIdentity(mlir::OpBuilder &builder, graph::NodeOp original,
                             mlir::Value value, mlir::ValueRange after = {});

/// The i32 constant that a Merge gives when it takes its input `index`.
mlir::Value createValueIndex(mlir::OpBuilder &builder, mlir::Location loc,
                             unsigned index, mlir::ValueRange after = {});

/// Moves the uses of the control result of `from` to `to`, and those of as many
/// outputs as both have.
void replaceUses(graph::NodeOp from, graph::NodeOp to);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_NODES_H
