//===- Diagonal.cpp - Diagonals and bands of matrices ---------------------===//
//
// Diagonal d of a matrix is where column - row = d. A band of diagonals is
// packed as rows, the highest first, each padded to the length of the longest.
//
//===----------------------------------------------------------------------===//

#include "Builders/Indexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
struct Band {
  int64_t low = 0, high = 0;
  /// Of the matrix.
  int64_t rows = 0, columns = 0;

  int64_t getCount() const { return high - low + 1; }
  int64_t getLongest() const {
    return std::min(rows + std::min<int64_t>(high, 0),
                    columns - std::max<int64_t>(low, 0));
  }
  Expr getLength(Expr diagonal) const {
    return min(min(diagonal, 0) + rows, columns - max(diagonal, 0));
  }
  /// A single diagonal is packed without a dimension for the band.
  Shape getPackedShape(ArrayRef<int64_t> batch) const {
    Shape shape(batch);
    if (low != high)
      shape.push_back(getCount());
    shape.push_back(getLongest());
    return shape;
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
  band.rows = getShape(input).drop_back().back();
  band.columns = getShape(input).back();
  for (int64_t diagonal : {band.low, band.high})
    if (diagonal != 0 && (diagonal <= -band.rows || diagonal >= band.columns))
      return node.refuse("has the diagonal {0}, which is outside {1}", diagonal,
                         input);
  return band;
}

/// The amount of padding before a diagonal in its packed row. `align` names the
/// side for those above the main one, and then for those below.
static Expr getIndent(const Band &band, Expr diagonal) {
  Node &node = diagonal.getNode();
  StringRef align = node.has("align") ? node.getString("align") : "";
  Expr slack = band.getLongest() - band.getLength(diagonal),
       none = slack.splat(0);
  return select(diagonal > 0, align.starts_with("RIGHT") ? slack : none,
                align.ends_with("RIGHT") ? slack : none);
}

static Value buildPadding(Node &node, ArrayRef<int64_t> shape) {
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
  ArrayRef<int64_t> shape = getShape(otherwise);
  Shape flat(shape.drop_back(2));
  flat.push_back(getNumElements(source) / getNumElements(flat));
  Value taken =
      node.gather(node.reshape(source, flat), positions, std::ssize(flat) - 1);
  return node.select(node.broadcastTo(isTaken, shape), taken, otherwise);
}

static Value unpackBand(Node &node, const Band &band, Value packed,
                        Value background) {
  Shape shape = {band.rows, band.columns};
  Expr row = getPositions(node, shape, 0),
       column = getPositions(node, shape, 1);
  Expr diagonal = column - row;
  return takeWhere((diagonal >= band.low) & (diagonal <= band.high), packed,
                   (band.high - diagonal) * band.getLongest() +
                       getIndent(band, diagonal) + min(row, column),
                   background);
}

static Outputs lowerMatrixDiag(Node &node) {
  Value packed = node.getInput(0);
  Band band = XLAC_TRY(readBand(node));
  ArrayRef<int64_t> batch = getShape(packed).drop_back();
  if (band.getCount() > 1) {
    if (batch.empty() || batch.back() != band.getCount())
      return node.refuse("needs {0} diagonals, but has {1}", band.getCount(),
                         packed);
    batch = batch.drop_back();
  }

  int64_t length = getShape(packed).back();
  int64_t leastRows = length - std::min<int64_t>(band.high, 0),
          leastColumns = length + std::max<int64_t>(band.low, 0);
  band.rows = node.has("num_rows") ? node.getInt("num_rows") : -1;
  band.columns = node.has("num_cols") ? node.getInt("num_cols") : -1;
  if (band.rows == -1 && band.columns == -1)
    band.rows = band.columns = std::max(leastRows, leastColumns);
  else if (band.rows == -1)
    band.rows = leastRows;
  else if (band.columns == -1)
    band.columns = leastColumns;
  if (band.getLongest() != length)
    return node.refuse(
        "has diagonals of length {0}, but a matrix of {1} by {2} "
        "needs {3}",
        length, band.rows, band.columns, band.getLongest());

  Shape shape(batch);
  shape.append({band.rows, band.columns});
  XLAC_TRY(node.checkShape(shape));
  return unpackBand(node, band, packed, buildPadding(node, shape));
}

static Outputs lowerMatrixSetDiag(Node &node) {
  Value input = node.getInput(0), packed = node.getInput(1);
  Band band = XLAC_TRY(readBandOf(node, input));
  Shape expected = band.getPackedShape(getShape(input).drop_back(2));
  if (getShape(packed) != ArrayRef(expected))
    return node.refuse("needs diagonals of shape {0} for {1}, but has {2}",
                       expected, input, packed);
  return unpackBand(node, band, packed, input);
}

static Outputs lowerMatrixDiagPart(Node &node) {
  Value input = node.getInput(0);
  Band band = XLAC_TRY(readBandOf(node, input));
  ArrayRef<int64_t> batch = getShape(input).drop_back(2);
  Shape plane = {band.getCount(), band.getLongest()}, shape(batch);
  llvm::append_range(shape, plane);
  Expr diagonal = band.high - getPositions(node, plane, 0);
  Expr step = getPositions(node, plane, 1) - getIndent(band, diagonal);
  Expr row = step - min(diagonal, 0), column = step + max(diagonal, 0);
  return node.reshape(takeWhere((step >= 0) & (step < band.getLength(diagonal)),
                                input, row * band.columns + column,
                                buildPadding(node, shape)),
                      band.getPackedShape(batch));
}

/// A negative number of diagonals keeps the whole triangle.
static Outputs lowerMatrixBandPart(Node &node) {
  Expr input(node, node.getInput(0));
  ArrayRef<int64_t> plane = getShape(input).take_back(2);
  auto isWithin = [&](StringRef name, int64_t axis) {
    Expr count = Expr(node, node.getInput(name)).to(DType::I64);
    node.checkAtRunTime(count <= plane[axis],
                        name + " exceeds " + Twine(plane[axis]));
    count = {node, node.broadcastTo(count, plane)};
    return (count < 0) | (getPositions(node, plane, axis) -
                              getPositions(node, plane, 1 - axis) <=
                          count);
  };
  Expr isAboveLowest = isWithin("num_lower", 0);
  Expr isKept = isAboveLowest & isWithin("num_upper", 1);
  return node.select(node.broadcastTo(isKept, getShape(input)), input,
                     input.splat(0));
}

/// The diagonal of a flattened square is every (size + 1)th element.
static Outputs lowerDiag(Node &node) {
  Value input = node.getInput(0);
  Shape shape(getShape(input));
  llvm::append_range(shape, getShape(input));
  XLAC_TRY(node.checkShape(shape));
  int64_t size = getNumElements(input);
  return node.reshape(node.pad(node.reshape(input, size),
                               node.splat(getDType(input), {}, 0), {0}, {0},
                               size),
                      shape);
}

static Outputs lowerDiagPart(Node &node) {
  Value input = node.getInput(0);
  ArrayRef<int64_t> shape = getShape(input).take_front(getRank(input) / 2);
  if (getShape(input).drop_front(shape.size()) != shape)
    return node.refuse("needs a shape of two equal halves, but has {0}", input);
  int64_t size = getNumElements(shape);
  return node.reshape(
      node.slice(node.reshape(input, size * size), {0}, size, size + 1), shape);
}

void legalize::registerDiagonalOps(OpRegistry &ops) {
  StringRef attrs = "T: {any}";
  ops.add("Diag", "diagonal: T[1+]", attrs, lowerDiag);
  ops.add("DiagPart", "input: T[2+]", attrs, lowerDiagPart);

  auto addVersions = [&](StringRef name, StringRef inputs, StringRef later,
                         const Lowering &lower) {
    std::string banded = (inputs + ", const k: {i32}[0-1]" + later).str();
    ops.add(name, inputs, attrs, lower);
    ops.add(name + "V2", banded, attrs, lower);
    ops.add(name + "V3", banded,
            attrs + ", align: (LEFT_RIGHT RIGHT_LEFT LEFT_LEFT RIGHT_RIGHT) = "
                    "RIGHT_LEFT",
            lower);
  };
  addVersions("MatrixDiag", "diagonal: T[1+]",
              ", const num_rows: {i32}[0], const num_cols: {i32}[0], "
              "padding_value: T[0]",
              lowerMatrixDiag);
  addVersions("MatrixDiagPart", "input: T[2+]", ", padding_value: T[0]",
              lowerMatrixDiagPart);
  addVersions("MatrixSetDiag", "input: T[2+], diagonal: T[1+]", "",
              lowerMatrixSetDiag);
  ops.add("MatrixBandPart",
          "input: T[2+], num_lower: Tindex[0], num_upper: Tindex[0]",
          attrs + ", Tindex: {index}", lowerMatrixBandPart);
}
