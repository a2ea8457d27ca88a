//===- Basic.cpp - Constants and identities -------------------------------===//

#include "Builders/Text.h"
#include "State/State.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Whether a Const may be a variable that was frozen. Knowing the others is
/// worth much: an exponent, a divisor, a limit, or a large tensor of zeros.
static bool mayBeTrained(graph::NodeOp op, ElementsAttr value) {
  constexpr int64_t maxSplatElements = int64_t{1} << 16;
  if (value.getShapedType().getRank() > 0)
    return !value.isSplat() || value.getNumElements() <= maxSplatElements;
  return llvm::any_of(op.getOutputs().getUsers(), [](Operation *user) {
    auto reader = dyn_cast<graph::NodeOp>(user);
    return reader && llvm::is_contained<StringRef>(
                         {"Add", "AddV2", "Identity", "Mul", "PartitionedCall",
                          "StatefulPartitionedCall", "Sub"},
                         reader.getOp());
  });
}

static Value buildStrings(Node &node, DenseStringElementsAttr strings) {
  ArrayRef<int64_t> shape = strings.getType().getShape();
  ArrayRef<StringRef> texts = strings.getRawStringData();
  if (texts.size() == 1)
    return node.broadcastTo(makeString(node, texts.front()), shape);
  return makeStrings(node, texts, shape);
}

static Outputs lowerConst(Node &node) {
  auto elements = cast<ElementsAttr>(node.getAttr("value"));
  auto strings = dyn_cast<DenseStringElementsAttr>(elements);
  Value value = strings ? buildStrings(node, strings) : node.constant(elements);
  if (!strings && mayBeTrained(node.getOp(), elements))
    node.getState().markWeight(value);
  XLAC_TRY(node.checkStatedType(
      "dtype", node.getOp().getAttrs().getAs<TypeAttr>("dtype"), value));
  return value;
}

static Outputs lowerIdentity(Node &node) { return node.getInput(0); }

static Outputs lowerEnsureShape(Node &node) {
  Value input = node.getInput(0);
  DenseI64ArrayAttr dims =
      cast<graph::ShapeAttr>(node.getAttr("shape")).getDims();
  auto fits = [&](int64_t stated, Size size) {
    return stated < 0 || node.requireEqual(size, stated);
  };
  if (dims && !std::ranges::equal(dims.asArrayRef(), node.getDims(input), fits))
    return node.refuse("expects the shape {0}, but has {1}", dims.asArrayRef(),
                       input);
  return node.resize(input, node.getDims(input));
}

static Outputs lowerCheckNumerics(Node &node) {
  Value input = node.getInput(0);
  node.checkAtRunTime(
      node.compare(Predicate::Lt, node.unary(UnaryKind::Abs, input),
                   node.splatLike(input, INFINITY)),
      node.getString("message") + ": a value is NaN or infinite");
  return input;
}

/// As Python decides: a scalar by its value, and any other by its size.
static Outputs lowerToBool(Node &node) {
  Value input = node.getInput(0);
  if (getRank(input) > 0)
    input = node.materialize(node.getCount(input));
  return node.compare(Predicate::Ne, input, node.splatLike(input, 0));
}

void legalize::registerBasicOps(OpRegistry &ops) {
  ops.addSized("Const", "", "dtype?: {any string}, value: tensor", lowerConst);
  ops.addSized("NoOp", "", "", [](Node &) { return Values(); });
  ops.addSized("Identity RefIdentity StopGradient", "any input: T",
               "T: {any string}", lowerIdentity);
  ops.addSized("Snapshot", "input: T", "T: {any string}", lowerIdentity);
  ops.addSized("DeepCopy GuaranteeConst", "input: T", "T: {any string}",
               lowerIdentity);
  ops.addSized("PreventGradient", "input: T",
               "T: {any string}, message?: string", lowerIdentity);
  ops.addSized("PlaceholderWithDefault", "any input: dtype",
               "dtype: {any string}, shape?: shape", lowerIdentity);
  ops.addSized("IdentityN", "any input: T...", "T: types",
               [](Node &node) { return Values(node.getInputs("input")); });
  ops.addSized("EnsureShape", "input: T", "T: {any string}, shape: shape",
               lowerEnsureShape);
  ops.addSized("CheckNumerics CheckNumericsV2", "tensor: T",
               "T: {float}, message: string", lowerCheckNumerics);
  ops.addSized("ToBool", "input: T", "T: {any string}", lowerToBool);
  ops.addSized("ZerosLike", "x: T", "T: {any string}",
               [](Node &node) { return node.splatLike(node.getInput(0), 0); });
  ops.addSized("OnesLike", "x: T", "T: {any}",
               [](Node &node) { return node.splatLike(node.getInput(0), 1); });
}
