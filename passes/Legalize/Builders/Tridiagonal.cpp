//===- Tridiagonal.cpp - Eigenvalues by way of tridiagonal matrices -------===//
//
// Reflections make a matrix tridiagonal, bisection finds the values of that,
// and inverse iteration its vectors. Unlike the QR algorithm, all three take a
// fixed number of steps, and each step works on whole rows.
//
//===----------------------------------------------------------------------===//

#include "Tridiagonal.h"

#include "Householder.h"
#include "Positions.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Reduction
//===----------------------------------------------------------------------===//

namespace {
struct Reduction {
  /// The diagonal, and to its right in each row the adjoint of the packed
  /// column of a reflection.
  Expr packed;
  /// [batch, 1, N - 1]
  Expr weights;
};
} // namespace

/// Reflects `x` from both sides, once for each of its first rows. Every `part`
/// of those, it goes on with the smaller matrix that is left.
static FailureOr<Reduction> reduceToTridiagonal(Expr x, int64_t part) {
  Node &node = x.getNode();
  auto clearRow = [&](Value k, ArrayRef<Value> current) -> FailureOr<Values> {
    Expr a(node, current[0]), weights(node, current[1]);
    Expr next = Expr(node, k) + 1;
    auto [tail, weight, packed] =
        Reflection::clearing(getAdjoint(takeLine(a, rowAxis, k)), next);
    Expr down = getDistance(tail, rowAxis, next), zero = tail.splat(0);
    Expr v = select(down == 0, tail.splat(1), tail);
    Expr w = getAdjoint(multiplyMatrices(getAdjoint(v), a));
    w = select(down >= 0, w * spread(conj(weight), w), zero);
    Expr excess = reduceLines(Combiner::Sum, conj(v) * w, rowAxis) * weight;
    w = w - spread(excess * 0.5, v) * v;

    // One sum of both products keeps the matrix exactly self-adjoint.
    auto multiply = [&](Expr column, Expr other) {
      Expr left = spread(column, a);
      return left * spread(getAdjoint(other), a);
    };
    Expr change = multiply(v, w);
    a = a - (change + multiply(w, v));
    Expr isOwn = getDistance(a, rowAxis, k) == 0;
    a = select(isOwn, spread(getAdjoint(packed), a), a);
    isOwn = getDistance(weights, columnAxis, k) == 0;
    return Values{a, select(isOwn, spread(weight, weights), weights)};
  };
  int64_t size = getShape(x)[rowAxis], steps = std::min(part, size - 1);
  Value none = node.splat(x.getDType(), {node.getDim(x, 0), 1, steps}, 0);
  Values last = XLAC_TRY(node.buildLoop(steps, {x, none}, clearRow));
  Reduction first = {{node, last[0]}, {node, last[1]}};
  if (steps == size - 1)
    return first;
  auto [top, bottom] = splitLines(first.packed, rowAxis, steps);
  auto [unused, rest] = splitLines(bottom, columnAxis, steps);
  Reduction others = XLAC_TRY(reduceToTridiagonal(rest, part));
  bottom = joinLines(unused, others.packed, columnAxis);
  return Reduction{joinLines(top, bottom, rowAxis),
                   joinLines(first.weights, others.weights, columnAxis)};
}

//===----------------------------------------------------------------------===//
// Tridiagonal matrices
//===----------------------------------------------------------------------===//

namespace {
/// Real symmetric matrices in f64. Tensors here are [rows, batch, N], so that a
/// step along the diagonal works on all N eigenvalues at once.
class Tridiagonal {
public:
  /// From [batch, N] and [batch, N - 1].
  Tridiagonal(Expr diagonal, Expr beside);

  /// [1, batch, N], to the first `bits` of each.
  FailureOr<Expr> findValues(int64_t bits) const;
  /// Multiples of the vectors whose values are closest to `shifts`.
  FailureOr<Expr> findVectors(Expr shifts) const;

private:
  /// Row `i` of `x`, for each of the N.
  Expr getRow(Expr x, Expr i) const;
  /// The pivot of row `i` of the matrices less `shifts`, given that before it.
  Expr getPivot(Expr i, Expr shifts, Expr before) const;
  /// All rows that `step` gives, each from its number and the row before, which
  /// for the first is `start`.
  FailureOr<Expr> recur(Expr start, bool goesUp,
                        function_ref<Expr(Expr, Expr)> step) const;

  Node &node;
  int64_t size;
  Dims row;
  /// [N, batch, 1], and the N + 1 elements beside it, with zeros at both ends.
  Expr diagonal, beside;
};
} // namespace

static Expr toRows(Expr vectors) {
  Node &node = vectors.getNode();
  Expr x(node, node.transpose(getRealPart(vectors).to(DType::F64), {1, 0}));
  return {node, node.reshape(x, x.getDims().join(1))};
}

Tridiagonal::Tridiagonal(Expr diagonal, Expr beside)
    : node(diagonal.getNode()), size(getShape(diagonal).back()),
      row(Dims(1).join(diagonal.getDims())), diagonal(toRows(diagonal)),
      beside(toRows(beside)) {
  this->beside = {node, node.pad(this->beside, node.splat(DType::F64, {}, 0),
                                 {1, 0, 0}, {1, 0, 0})};
}

Expr Tridiagonal::getRow(Expr x, Expr i) const {
  return spread(take(x, flatten(i)), row);
}

Expr Tridiagonal::getPivot(Expr i, Expr shifts, Expr before) const {
  Expr square = getRow(beside * beside, i), quotient = square / before;
  quotient = select(square == 0, square, quotient);
  return getRow(diagonal, i) - shifts - quotient;
}

/// As many pivots are negative as there are values below a shift. Each round of
/// bisection settles a bit, in a form of f64 that is ordered as integers are,
/// so that small values get as many digits as large ones.
FailureOr<Expr> Tridiagonal::findValues(int64_t bits) const {
  Expr sign(node, node.integerSplat(DType::I64, row, INT64_MIN));
  auto decode = [&](Expr code) {
    Expr flipped = code ^ sign;
    code = select(code < 0, flipped, code.apply(UnaryKind::Not));
    return Expr(node, node.bitcast(code, DType::F64));
  };
  auto bisect = [&](Value round, ArrayRef<Value> known) -> FailureOr<Values> {
    Expr code(node, known.front()),
        place = 63 - Expr(node, round).to(DType::I64);
    Expr trial = code | spread(1 << place, row), shifts = decode(trial);
    auto count = [&](Value i, ArrayRef<Value> state) -> FailureOr<Values> {
      Expr pivot = getPivot({node, i}, shifts, {node, state[0]});
      return Values{pivot, Expr(node, state[1]) - (getBits(pivot) >> 63)};
    };
    Values last =
        XLAC_TRY(node.buildLoop(size, {shifts.splat(1), code.splat(0)}, count));
    Expr below(node, last[1]);
    return Values{select(getPositions(node, row, 2) >= below, trial, code)};
  };
  return decode(
      {node, XLAC_TRY(node.buildLoop(bits, {sign.splat(0)}, bisect)).front()});
}

FailureOr<Expr> Tridiagonal::recur(Expr start, bool goesUp,
                                   function_ref<Expr(Expr, Expr)> step) const {
  auto addRow = [&](Value round, ArrayRef<Value> state) -> FailureOr<Values> {
    Expr i = goesUp ? size - 1 - Expr(node, round) : Expr(node, round);
    Expr next = step(i, {node, state[0]});
    return Values{next,
                  scatterRows(node, Combiner::Replace, state[1], 1, i, next)};
  };
  Value none = node.splat(DType::F64, row.with(0, size), 0);
  return Expr(node,
              XLAC_TRY(node.buildLoop(size, {start, none}, addRow)).back());
}

/// Numbers in [-1, 1) without a pattern, the same for each matrix.
static Expr scramble(Node &node, const Dims &shape) {
  Expr x = getPositions(node, shape, 0) * shape.back().getBound();
  x = (x + getPositions(node, shape, 2) + 1).to(DType::U32);
  for (double factor : {0x9e3779b1U, 0x85ebca6bU, 0xc2b2ae35U}) {
    x = x * factor;
    x = x ^ (x >> 15);
  }
  return x.to(DType::I32).to(DType::F64) * 0x1p-31;
}

/// Inverse iteration. Each vector has a start of its own, so those of a
/// repeated value span its space.
FailureOr<Expr> Tridiagonal::findVectors(Expr shifts) const {
  // A step multiplies a vector by up to about 1 / leastPivot, which must stay
  // in range. The shifts are so close that a second step leaves only rounding.
  constexpr double leastPivot = 0x1p-100;
  constexpr int64_t steps = 2;
  Expr zero = shifts.splat(0);
  Expr pivots = XLAC_TRY(
      recur(shifts.splat(1), /*goesUp=*/false, [&](Expr i, Expr before) {
        Expr pivot = getPivot(i, shifts, before);
        return select(abs(pivot) < leastPivot, pivot.splat(leastPivot), pivot);
      }));
  auto iterate = [&](Value, ArrayRef<Value> current) -> FailureOr<Values> {
    Expr y = XLAC_TRY(recur(zero, /*goesUp=*/false, [&](Expr i, Expr above) {
      Expr taken = getRow(beside, i) * above;
      Expr rest = getRow({node, current.front()}, i) - taken;
      return rest / getRow(pivots, i);
    }));
    return Values{
        XLAC_TRY(recur(zero, /*goesUp=*/true, [&](Expr i, Expr below) {
          Expr taken = getRow(beside, i + 1) * below;
          taken = taken / getRow(pivots, i);
          return getRow(y, i) - taken;
        }))};
  };
  Value start = scramble(node, pivots.getDims());
  return Expr(node, XLAC_TRY(node.buildLoop(steps, start, iterate)).front());
}

//===----------------------------------------------------------------------===//
// Both together
//===----------------------------------------------------------------------===//

FailureOr<EigenEstimate> legalize::estimateEigenFactors(Expr matrices,
                                                        bool wantsVectors) {
  constexpr int64_t leastPart = 64, maxParts = 4;
  Node &node = matrices.getNode();
  DType type = matrices.getDType(), part = getPartType(type);
  int64_t size = getShape(matrices)[rowAxis];
  auto [packed, weights] = XLAC_TRY(reduceToTridiagonal(
      matrices, std::max(leastPart, findPart(size, maxParts))));
  // Without the first row and the last column, this has the form of QR factors.
  Expr columns = splitLines(getAdjoint(packed), rowAxis, 1).second;
  columns = splitLines(columns, columnAxis, size - 1).first;
  Expr diagonal = takeDiagonal(packed);
  Tridiagonal tridiagonal(diagonal, takeDiagonal(columns));

  // The sign, the exponent, and enough of the fraction to round to f32.
  constexpr int64_t narrowBits = 1 + 11 + 26;
  Expr values = XLAC_TRY(tridiagonal.findValues(
      wantsVectors || part == DType::F64 ? 64 : narrowBits));
  EigenEstimate factors = {{node, node.transpose(values.to(part), {1, 2, 0})},
                           {}};
  if (!wantsVectors)
    return factors;

  // From a little way off, values that only rounding tells apart attract alike.
  double offset = part == DType::F64 ? 0x1p-49 : 0x1p-40;
  Expr scale = spread(findScale(values, columnAxis), values);
  Expr z = XLAC_TRY(tridiagonal.findVectors(values + scale * offset));
  z = {node, node.transpose(z, {1, 0, 2})};
  z = divideParts(z, findScale(z, rowAxis));
  z = select(isFinite(z), z, z.splat(0)).to(part);
  QrFactors basis = XLAC_TRY(QrFactors::compute(z));
  z = XLAC_TRY(basis.getQ(size)).to(type);

  auto [top, rest] = splitLines(z, rowAxis, 1);
  rest = XLAC_TRY(
      QrFactors::fromReflections(columns, conj(weights)).multiplyByQ(rest));
  factors.vectors = joinLines(top, rest, rowAxis);
  return factors;
}
