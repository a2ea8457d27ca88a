//===- Cast.cpp - Conversions between element types -----------------------===//

#include "Cast.h"

#include "Builders/Expr.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static DType getUnsignedOfWidth(DType type) {
  return getIntegerType(getByteWidth(type), /*isSigned=*/false);
}

static int64_t getPrecision(Node &node, DType type) {
  return cast<FloatType>(getMlirType(node.getLoc().getContext(), type))
      .getFPMantissaWidth();
}

/// Clears the bits of the mantissa that `narrow` lacks, so that converting to
/// it rounds toward zero.
static Expr truncateMantissa(Expr x, DType narrow) {
  if (isComplex(x.getDType())) {
    Expr first = truncateMantissa(real(x), narrow);
    return complex(first, truncateMantissa(imag(x), narrow));
  }
  Node &node = x.getNode();
  DType type = x.getDType();
  int64_t dropped = getPrecision(node, type) - getPrecision(node, narrow);
  Expr bits(node, node.bitcast(x, getUnsignedOfWidth(type)));
  Expr cleared(node, node.bitcast(bits >> dropped << dropped, type));
  return select(isNan(x), x, cleared);
}

static Outputs lowerCast(Node &node) {
  Expr x(node, node.getInput(0));
  DType to = node.getType("DstT");
  if (isComplex(x.getDType()) && isFloat(to))
    x = real(x);
  DType from = getPartType(x.getDType()), part = getPartType(to);
  if (node.getBool("Truncate") && isFloat(from) && isFloat(part) &&
      getByteWidth(part) < getByteWidth(from))
    x = truncateMantissa(x, part);
  return x.to(to);
}

/// Where in `wide` a part of the type `narrow` lies, by its position along the
/// last dimension.
static Expr getShifts(Expr wide, DType narrow) {
  Node &node = wide.getNode();
  Value positions =
      node.iota(wide.getDType(), wide.getDims(), getRank(wide) - 1);
  return Expr(node, positions) * (8 * getByteWidth(narrow));
}

/// The narrow parts of each element along a new last dimension, least
/// significant first.
static Value splitBits(Node &node, Value input, DType to) {
  DType from = getDType(input);
  Dims shape = node.getDims(input).join(getByteWidth(from) / getByteWidth(to));
  // No integer type is as wide as c128, so it goes by way of its two parts.
  if (from == DType::C128) {
    Expr column(node, node.reshape(input, node.getDims(input).join(1)));
    Value parts = node.concat({real(column), imag(column)}, getRank(input));
    return getByteWidth(to) == getByteWidth(DType::F64)
               ? node.bitcast(parts, to)
               : node.reshape(splitBits(node, parts, to), shape);
  }
  Value bits = node.bitcast(input, getUnsignedOfWidth(from));
  Expr repeated(node, node.broadcast(bits, shape, getSequence(getRank(input))));
  Expr parts = repeated >> getShifts(repeated, to);
  return node.bitcast(parts.to(getUnsignedOfWidth(to)), to);
}

/// The reverse.
static Value joinBits(Node &node, Value input, DType to) {
  DType from = getDType(input);
  int64_t last = getRank(input) - 1;
  if (to == DType::C128) {
    int64_t half = getByteWidth(DType::F64) / getByteWidth(from);
    auto getPart = [&](int64_t start) {
      Value bits = node.sliceAxis(input, last, start, half);
      return Expr(node, joinBits(node, bits, DType::F64));
    };
    Expr first = getPart(0);
    return complex(first, getPart(half));
  }
  Expr bits = Expr(node, node.bitcast(input, getUnsignedOfWidth(from)))
                  .to(getUnsignedOfWidth(to));
  Expr parts = bits << getShifts(bits, from);
  return node.bitcast(node.reduce(Combiner::Sum, parts, last), to);
}

Outputs legalize::buildBitcast(Node &node, Value input, DType to) {
  int64_t fromWidth = getByteWidth(getDType(input)), toWidth = getByteWidth(to);
  if (fromWidth == toWidth)
    return node.bitcast(input, to);
  if (fromWidth > toWidth)
    return splitBits(node, input, to);
  Dims shape = node.getDims(input);
  if (shape.empty() || !node.requireEqual(shape.back(), toWidth / fromWidth))
    return node.refuse("needs a last dimension of {0} to make {1}, but has {2}",
                       toWidth / fromWidth, to, input);
  return joinBits(node, input, to);
}

void legalize::registerCastOps(OpRegistry &ops) {
  ops.addSized("Cast", "x: SrcT",
               "SrcT: {any}, DstT: {any}, Truncate: bool = false", lowerCast);
  ops.addSized(
      "Bitcast", "input: T", "T: {number}, type: {number}", [](Node &node) {
        return buildBitcast(node, node.getInput(0), node.getType("type"));
      });
}
