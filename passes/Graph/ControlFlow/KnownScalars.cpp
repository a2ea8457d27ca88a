//===- KnownScalars.cpp - Predicates that need no run ---------------------===//

#include "KnownScalars.h"

#include "xlac/Dialect/Graph/Traits.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace xlac;

std::optional<double> KnownScalars::lookup(Value value) const {
  auto entry = known.find(value);
  if (entry == known.end())
    return std::nullopt;
  return entry->second.value;
}

std::optional<KnownScalars::Scalar>
KnownScalars::readConstant(graph::NodeOp node) {
  auto elements = node.getAttrs().getAs<DenseIntOrFPElementsAttr>("value");
  if (!elements || elements.getType().getRank() != 0)
    return std::nullopt;
  Type type = elements.getElementType();
  if (isa<FloatType>(type))
    return Scalar{elements.getSplatValue<FloatAttr>().getValueAsDouble()};
  if (!isa<IntegerType>(type))
    return std::nullopt;
  bool isBool = type.isInteger(1);
  APFloat value(0.0);
  if (value.convertFromAPInt(elements.getSplatValue<APInt>(),
                             !isBool && !type.isUnsignedInteger(),
                             APFloat::rmTowardZero) != APFloat::opOK)
    return std::nullopt;
  return Scalar{value.convertToDouble(), isBool};
}

std::optional<bool> KnownScalars::computeBool(graph::NodeOp node) const {
  std::optional<double> left = lookup(node.getInputs().front());
  std::optional<double> right = lookup(node.getInputs().back());
  if (!left || !right)
    return std::nullopt;
  if (auto type = node.getAttrs().getAs<TypeAttr>("DstT");
      node.getOp() == "Cast" && type && type.getValue().isInteger(1))
    return *left != 0;
  return llvm::StringSwitch<std::optional<bool>>(node.getOp())
      .Case("LogicalNot", *left == 0)
      .Case("LogicalAnd", *left != 0 && *right != 0)
      .Case("LogicalOr", *left != 0 || *right != 0)
      .Case("Equal", *left == *right)
      .Case("NotEqual", *left != *right)
      .Case("Less", *left < *right)
      .Case("LessEqual", *left <= *right)
      .Case("Greater", *left > *right)
      .Case("GreaterEqual", *left >= *right)
      .Default(std::nullopt);
}

void KnownScalars::visit(graph::NodeOp node) {
  if (node.getOutputs().empty())
    return;
  auto copy = [&](Value from, Value to) {
    if (known.contains(from))
      known.try_emplace(to, known.lookup(from));
  };

  if (hasTrait(node, Trait::Constant)) {
    if (std::optional<Scalar> scalar = readConstant(node))
      known[node->getResult(0)] = *scalar;
  } else if (getSwitchWidth(node) != 0) {
    for (Value output : node.getOutputs())
      copy(node.getInputs().front(), output);
  } else if (isInvariantEnter(node) || hasTrait(node, Trait::KeepsElements)) {
    for (auto [input, output] : llvm::zip(node.getInputs(), node.getOutputs()))
      copy(input, output);
  } else if (!node.getInputs().empty()) {
    if (std::optional<bool> result = computeBool(node))
      known[node->getResult(0)] = {*result ? 1.0 : 0.0, true};
  }
}
