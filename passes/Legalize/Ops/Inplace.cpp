//===- Inplace.cpp - Updates of rows --------------------------------------===//
//
// TensorFlow writes these results over an operand. Here each is a new value,
// which takes the operand's buffer if nothing else needs that.
//
//===----------------------------------------------------------------------===//

#include "Builders/Indexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Zeros also serve where `init` leaves the elements open.
static Outputs lowerEmpty(Node &node) {
  Dims shape = node.getSizes("shape");
  XLAC_TRY(node.checkShape(shape));
  return node.splat(node.getType("dtype"), shape, 0);
}

static Outputs lowerParallelConcat(Node &node) {
  ArrayRef<Value> rows = node.getInputs("values");
  XLAC_TRY(node.checkSameShape(rows));
  if (!node.requireEqual(node.getDim(rows.front(), 0), 1))
    return node.refuse("needs one row in each input, but has {0}",
                       rows.front());
  Dims shape = node.getDims(rows.front()).with(0, std::ssize(rows));
  DenseI64ArrayAttr stated =
      cast<graph::ShapeAttr>(node.getAttr("shape")).getDims();
  if (stated && !node.requireEqual(shape, stated.asArrayRef()))
    return node.refuse("states the shape {0}, but its inputs make {1}",
                       stated.asArrayRef(), shape);
  return node.resize(node.concat(rows, 0), shape);
}

/// An index wraps around, and so is never out of range.
static Outputs updateRows(Node &node, Combiner combiner, Value updates) {
  Value input = node.getInput("x");
  Expr indices = Expr(node, node.getInput("i")).to(DType::I64);
  Dims expected = node.getDims(input).with(0, node.getCount(indices));
  if (!node.requireEqual(node.getDims(updates), expected))
    return node.refuse("needs updates of shape {0} for {1}, but has {2}",
                       expected, input, updates);
  Expr count = indices.splatSize(node.getDim(input, 0));
  return scatterRows(node, combiner, input, 1,
                     (indices % count + count) % count, updates);
}

void legalize::registerInplaceOps(OpRegistry &ops) {
  ops.addSized("Empty", "sizes shape: {i32}[1]",
               "dtype: {any string}, init: bool = false", lowerEmpty);
  ops.addSized("ParallelConcat", "values: T[1+]...",
               "T: {any string}, N: count, shape: shape", lowerParallelConcat);

  StringRef inputs = "x: T[1+], i: {i32}[1], v: T";
  ops.addSized("InplaceUpdate", inputs, "T: {any string}", [](Node &node) {
    return updateRows(node, Combiner::Replace, node.getInput("v"));
  });
  ops.addSized("InplaceAdd", inputs, "T: {number}", [](Node &node) {
    return updateRows(node, Combiner::Sum, node.getInput("v"));
  });
  ops.addSized("InplaceSub", inputs, "T: {number}", [](Node &node) {
    return updateRows(node, Combiner::Sum, -Expr(node, node.getInput("v")));
  });
}
