//===- Diagonal.cpp - Diagonals and bands of matrices ---------------------===//
//
// Diagonal d of a matrix is where column - row = d. A band of diagonals is
// packed as rows, the highest first, each padded to the length of the longest.
//
//===----------------------------------------------------------------------===//

#include "Builders/Positions.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
struct Band {
  int64_t low = 0, high = 0;
  /// Of the matrix.
  Size rows = 0, columns = 0;

  int64_t getCount() const { return high - low + 1; }
  Size getLongest() const {
    return minimum(rows + std::min<int64_t>(high, 0),
                   columns - std::max<int64_t>(low, 0));
  }
  Expr getLength(Expr diagonal) const {
    return min(min(diagonal, 0) + diagonal.splatSize(rows),
               diagonal.splatSize(columns) - max(diagonal, 0));
  }
  /// A single diagonal is packed without a dimension for the band.
  Dims getPackedShape(const Dims &batch) const {
    return (low == high ? batch : batch.join(getCount())).join(getLongest());
  }
};
} // namespace

static FailureOr<Band> readBand(Node &node) {
  if (!node.has("k"))
    return Band();
  Shape k = node.getInts("k");
  if (k.empty() || k.size() > 2 || k.front() > k.back())
    return node.refuse(
        "needs a diagonal, or the lowest and the highest, in 'k', but has {0}",
        k);
  return Band{k.front(), k.back()};
}

/// The band of the matrices in `input`.
static FailureOr<Band> readBandOf(Node &node, Value input) {
  Band band = XLAC_TRY(readBand(node));
  Dims plane = node.getDims(input).takeBack(2);
  for (int64_t diagonal : {band.low, band.high})
    if (diagonal != 0 && !(node.requireAtMost(1 - diagonal, plane[0]) &&
                           node.requireAtMost(diagonal + 1, plane[1])))
      return node.refuse("has the diagonal {0}, which is outside {1}", diagonal,
                         input);
  band.rows = node.resolve(plane[0]);
  band.columns = node.resolve(plane[1]);
  return band;
}

/// The amount of padding before a diagonal in its packed row. `align` names the
/// side for those above the main one, and then for those below.
static Expr getIndent(const Band &band, Expr diagonal) {
  Node &node = diagonal.getNode();
  StringRef align = node.has("align") ? node.getString("align") : "";
  Expr slack = diagonal.splatSize(band.getLongest()) - band.getLength(diagonal),
       none = slack.splat(0);
  return select(diagonal > 0, align.starts_with("RIGHT") ? slack : none,
                align.ends_with("RIGHT") ? slack : none);
}

static Value buildPadding(Node &node, const Dims &shape) {
  return node.has("padding_value")
             ? node.broadcastTo(node.getInput("padding_value"), shape)
             : node.splat(getDType(node.getInput(0)), shape, 0);
}

/// For each matrix of `otherwise`, takes from the same batch entry of `source`
/// the elements at the flat `positions`, wherever `isTaken`.
static Value takeWhere(Expr isTaken, Value source, Expr positions,
                       Value otherwise) {
  Node &node = isTaken.getNode();
  if (getNumElements(source) == 0 || getNumElements(otherwise) == 0)
    return otherwise;
  Dims shape = node.getDims(otherwise), flat = shape.dropBack(2);
  flat.push_back(node.getDims(source).dropFront(flat.size()).getCount());
  Value taken =
      node.gather(node.reshape(source, flat), positions, std::ssize(flat) - 1);
  return node.select(node.broadcastTo(isTaken, shape), taken, otherwise);
}

/// Each row of `squares` takes one element of `diagonals`, without a gather.
static Value setMainDiagonal(Expr diagonals, Value squares) {
  Node &node = diagonals.getNode();
  Dims shape = node.getDims(squares), plane = shape.takeBack(2);
  Expr row(node, node.iota(DType::I32, plane, 0));
  Expr column(node, node.iota(DType::I32, plane, 1));
  return node.select(
      node.broadcastTo(row == column, shape),
      broadcastAlong(node, diagonals, shape, std::ssize(shape) - 1), squares);
}

static Value unpackBand(Node &node, const Band &band, Value packed,
                        Value background) {
  if (band.low == 0 && band.high == 0 && band.rows == band.columns)
    return setMainDiagonal({node, packed}, background);
  Dims shape = {band.rows, band.columns};
  Expr row = getPositions(node, shape, 0),
       column = getPositions(node, shape, 1);
  Expr diagonal = column - row;
  return takeWhere((diagonal >= band.low) & (diagonal <= band.high), packed,
                   (band.high - diagonal) *
                           diagonal.splatSize(band.getLongest()) +
                       getIndent(band, diagonal) + min(row, column),
                   background);
}

static Outputs lowerMatrixDiag(Node &node) {
  Value packed = node.getInput(0);
  Band band = XLAC_TRY(readBand(node));
  Dims batch = node.getDims(packed).dropBack();
  if (band.getCount() > 1 &&
      (batch.empty() ||
       !node.requireEqual(batch.pop_back_val(), band.getCount())))
    return node.refuse("needs {0} diagonals, but has {1}", band.getCount(),
                       packed);

  Size length = node.getDims(packed).back();
  Size leastRows = length - std::min<int64_t>(band.high, 0),
       leastColumns = length + std::max<int64_t>(band.low, 0);
  Size rows = node.has("num_rows") ? node.getSize("num_rows") : -1,
       columns = node.has("num_cols") ? node.getSize("num_cols") : -1;
  Dims plane = {rows == -1 ? leastRows : rows,
                columns == -1 ? leastColumns : columns};
  if (rows == -1 && columns == -1)
    plane = Dims(2, maximum(leastRows, leastColumns));
  XLAC_TRY(node.checkShape(batch.join(plane)));
  band.rows = node.resolve(plane[0]);
  band.columns = node.resolve(plane[1]);
  if (!node.requireEqual(band.getLongest(), length))
    return node.refuse(
        "has diagonals of length {0}, but a matrix of {1} by {2} "
        "needs {3}",
        length, band.rows, band.columns, band.getLongest());
  return unpackBand(node, band, packed, buildPadding(node, batch.join(plane)));
}

static Outputs lowerMatrixSetDiag(Node &node) {
  Value input = node.getInput(0), packed = node.getInput(1);
  Band band = XLAC_TRY(readBandOf(node, input));
  Dims expected = band.getPackedShape(node.getDims(input).dropBack(2));
  if (!node.requireEqual(node.getDims(packed), expected))
    return node.refuse("needs diagonals of shape {0} for {1}, but has {2}",
                       expected, input, packed);
  return unpackBand(node, band, packed, input);
}

static Outputs lowerMatrixDiagPart(Node &node) {
  Value input = node.getInput(0);
  Band band = XLAC_TRY(readBandOf(node, input));
  Dims batch = node.getDims(input).dropBack(2);
  Dims plane = {band.getCount(), band.getLongest()};
  Expr diagonal = band.high - getPositions(node, plane, 0);
  Expr step = getPositions(node, plane, 1) - getIndent(band, diagonal);
  Expr row = step - min(diagonal, 0), column = step + max(diagonal, 0);
  return node.reshape(takeWhere((step >= 0) & (step < band.getLength(diagonal)),
                                input,
                                row * row.splatSize(band.columns) + column,
                                buildPadding(node, batch.join(plane))),
                      band.getPackedShape(batch));
}

/// A negative number of diagonals keeps the whole triangle.
static Outputs lowerMatrixBandPart(Node &node) {
  Expr input(node, node.getInput(0));
  Dims plane = input.getDims().takeBack(2);
  auto isWithin = [&](StringRef name, int64_t axis) {
    Expr count = Expr(node, node.getInput(name)).to(DType::I64);
    std::string limit =
        plane[axis].isFixed() ? plane[axis].format() : "the size of the matrix";
    node.checkAtRunTime(count <= count.splatSize(plane[axis]),
                        name + " exceeds " + limit);
    count = {node, node.broadcastTo(count, plane)};
    return (count < 0) | (getPositions(node, plane, axis) -
                              getPositions(node, plane, 1 - axis) <=
                          count);
  };
  Expr isAboveLowest = isWithin("num_lower", 0);
  Expr isKept = isAboveLowest & isWithin("num_upper", 1);
  return node.select(node.broadcastTo(isKept, input.getDims()), input,
                     input.splat(0));
}

static Outputs lowerDiag(Node &node) {
  Expr input(node, node.getInput(0));
  Dims shape = input.getDims().join(input.getDims());
  XLAC_TRY(node.checkShape(shape));
  Size size = node.getCount(input);
  Value zeros = node.splat(input.getDType(), {size, size}, 0);
  return node.reshape(setMainDiagonal(flatten(input), zeros), shape);
}

static Outputs lowerDiagPart(Node &node) {
  Value input = node.getInput(0);
  Dims shape = node.getDims(input).takeFront(getRank(input) / 2);
  if (!node.requireEqual(node.getDims(input).dropFront(shape.size()), shape))
    return node.refuse("needs a shape of two equal halves, but has {0}", input);
  Dims square(2, node.resolve(shape).getCount());
  return node.reshape(takeDiagonal({node, node.reshape(input, square)}), shape);
}

void legalize::registerDiagonalOps(OpRegistry &ops) {
  StringRef attrs = "T: {any}";
  ops.addSized("Diag", "diagonal: T[1+]", attrs, lowerDiag);
  ops.addSized("DiagPart", "input: T[2+]", attrs, lowerDiagPart);

  auto addVersions = [&](StringRef name, StringRef inputs, StringRef later,
                         const Lowering &lower) {
    std::string banded = (inputs + ", const k: {i32}[0-1]" + later).str();
    ops.addSized(name, inputs, attrs, lower);
    ops.addSized(name + "V2", banded, attrs, lower);
    ops.addSized(name + "V3", banded,
                 attrs +
                     ", align: (LEFT_RIGHT RIGHT_LEFT LEFT_LEFT RIGHT_RIGHT) = "
                     "RIGHT_LEFT",
                 lower);
  };
  addVersions("MatrixDiag", "diagonal: T[1+]",
              ", sizes num_rows: {i32}[0], sizes num_cols: {i32}[0], "
              "padding_value: T[0]",
              lowerMatrixDiag);
  addVersions("MatrixDiagPart", "input: T[2+]", ", padding_value: T[0]",
              lowerMatrixDiagPart);
  addVersions("MatrixSetDiag", "input: T[2+], diagonal: T[1+]", "",
              lowerMatrixSetDiag);
  ops.addSized("MatrixBandPart",
               "input: T[2+], num_lower: Tindex[0], num_upper: Tindex[0]",
               attrs + ", Tindex: {index}", lowerMatrixBandPart);
}
