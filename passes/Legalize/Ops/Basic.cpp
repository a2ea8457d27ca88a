//===- Basic.cpp - Constants and identities -------------------------------===//

#include "Legalizer/Node.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs lowerConst(Node &node) {
  Value value = node.constant(cast<ElementsAttr>(node.getAttr("value")));
  XLAC_TRY(node.checkStatedType("dtype", node.getAttr("dtype"), value));
  return value;
}

static Outputs lowerIdentity(Node &node) { return node.getInput(0); }

static Outputs lowerEnsureShape(Node &node) {
  Value input = node.getInput(0);
  DenseI64ArrayAttr dims =
      cast<graph::ShapeAttr>(node.getAttr("shape")).getDims();
  auto fits = [](int64_t stated, int64_t size) {
    return stated < 0 || stated == size;
  };
  if (dims && !std::ranges::equal(dims.asArrayRef(), getShape(input), fits))
    return node.refuse("expects the shape {0}, but has {1}", dims.asArrayRef(),
                       input);
  return input;
}

static Outputs lowerCheckNumerics(Node &node) {
  Value input = node.getInput(0);
  node.checkAtRunTime(
      node.compare(Predicate::Lt, node.unary(UnaryKind::Abs, input),
                   node.splatLike(input, INFINITY)),
      node.getString("message") + ": a value is NaN or infinite");
  return input;
}

void legalize::registerBasicOps(OpRegistry &ops) {
  ops.add("Const", "", "dtype?: {any}, value: tensor", lowerConst);
  ops.add("NoOp", "", "", [](Node &) { return Values(); });
  ops.add("Identity RefIdentity StopGradient", "any input: T",
          "T: {any string}", lowerIdentity);
  ops.add("Snapshot", "input: T", "T: {any}", lowerIdentity);
  ops.add("PreventGradient", "input: T", "T: {any}, message?: string",
          lowerIdentity);
  ops.add("PlaceholderWithDefault", "any input: dtype",
          "dtype: {any}, shape?: shape", lowerIdentity);
  ops.add("IdentityN", "any input: T...", "T: types",
          [](Node &node) { return Values(node.getInputs("input")); });
  ops.add("EnsureShape", "input: T", "T: {any}, shape: shape",
          lowerEnsureShape);
  ops.add("CheckNumerics CheckNumericsV2", "tensor: T",
          "T: {float}, message: string", lowerCheckNumerics);
  ops.add("ZerosLike", "x: T", "T: {any}",
          [](Node &node) { return node.splatLike(node.getInput(0), 0); });
  ops.add("OnesLike", "x: T", "T: {any}",
          [](Node &node) { return node.splatLike(node.getInput(0), 1); });
}
