//===- Nodes.cpp - Recognising and making nodes ---------------------------===//

#include "xlac/Passes/Graph/Nodes.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Support/DType.h"

using namespace mlir;
using namespace xlac;

bool xlac::hasFlag(graph::NodeOp node, StringRef name, bool value) {
  auto flag = node.getAttrs().getAs<BoolAttr>(name);
  return flag && flag.getValue() == value;
}

bool xlac::isTf1ControlFlow(graph::NodeOp node) {
  return hasTrait(node, Trait::Tf1ControlFlow);
}

bool xlac::isVariable(graph::NodeOp node) {
  return hasTrait(node, Trait::ResourceVariable | Trait::ReferenceVariable);
}

unsigned xlac::getSwitchWidth(graph::NodeOp node) {
  if (!node || node.getInputs().size() != 2)
    return 0;
  int64_t width = 0;
  if (hasTrait(node, Trait::Switch))
    width = 2;
  else if (hasTrait(node, Trait::SwitchN))
    if (auto count = node.getAttrs().getAs<IntegerAttr>("num_outs"))
      width = count.getValue().getSExtValue();
  return width >= std::ssize(node.getOutputs()) && llvm::isUInt<16>(width)
             ? width
             : 0;
}

bool xlac::isInvariantEnter(graph::NodeOp node) {
  if (!hasTrait(node, Trait::Enter))
    return false;
  auto isConstant = node.getAttrs().getAs<BoolAttr>("is_constant");
  return isConstant && isConstant.getValue();
}

graph::NodeOp xlac::createNode(OpBuilder &builder, Location loc, StringRef op,
                               ValueRange inputs, ValueRange after,
                               unsigned outputCount,
                               ArrayRef<NamedAttribute> attrs) {
  SmallVector<Type> outputs(outputCount, builder.getType<graph::TensorType>());
  return graph::NodeOp::create(builder, loc, outputs,
                               builder.getType<graph::ControlType>(), op,
                               inputs, after, builder.getDictionaryAttr(attrs));
}

Value xlac::createConstant(OpBuilder &builder, Location loc,
                           ElementsAttr value) {
  Type type = isa<DenseStringElementsAttr>(value)
                  ? getMlirType(builder.getContext(), DType::String)
                  : value.getElementType();
  return createNode(builder, loc, "Const", {}, {}, 1,
                    {{"dtype", TypeAttr::get(type)}, {"value", value}})
      .getOutputs()
      .front();
}

graph::NodeOp xlac::createIdentity(OpBuilder &builder, graph::NodeOp original,
                                   Value value, ValueRange after) {
  bool keepsReference = hasTrait(original, Trait::Reference);
  return createNode(builder, original.getLoc(),
                    keepsReference ? "RefIdentity" : "Identity", value, after,
                    1);
}

Value xlac::createValueIndex(OpBuilder &builder, Location loc, unsigned index,
                             ValueRange after) {
  auto value = DenseElementsAttr::get(
      RankedTensorType::get({}, builder.getI32Type()), APInt(32, index));
  return createNode(builder, loc, "Const", {}, after, 1,
                    builder.getNamedAttr("value", value))
      .getOutputs()
      .front();
}

void xlac::replaceUses(graph::NodeOp from, graph::NodeOp to) {
  for (auto [old, output] : llvm::zip(from.getOutputs(), to.getOutputs()))
    old.replaceAllUsesWith(output);
  from.getControl().replaceAllUsesWith(to.getControl());
}
