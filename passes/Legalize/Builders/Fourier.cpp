//===- Fourier.cpp - Discrete Fourier transforms from products ------------===//
//
// Everything here transforms the columns of planes [1 or 2, n, columns]. A
// Cooley-Tukey step takes the radix from the front of n and moves it to the
// front of the columns. So it is one real product with long rows and one
// element-wise pass, and the result comes out in its natural order.
//
//===----------------------------------------------------------------------===//

#include "Fourier.h"

#include "Indexing.h"
#include "Matrices.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "xlac/Reference/Evaluate.h"

#include <complex>
#include <numbers>

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// A step costs work in proportion to its radix, and one pass over memory.
static constexpr int64_t maxRadix = 16;
/// Up to here a prime's own matrix is less work than Bluestein's two transforms
/// of two to four times the length, and takes at most 150 kB in f32.
static constexpr int64_t maxDirectPrime = 97;

using Complex = std::complex<double>;
using Entries = llvm::function_ref<Complex(int64_t row, int64_t column)>;

namespace {
class Transformer {
public:
  Transformer(Node &node, DType type, Direction direction)
      : node(node), type(type), direction(direction) {}

  Value transform(Value x);

private:
  Complex getRoot(int64_t power, int64_t order) const;
  Value getPlanes(int64_t rows, int64_t columns, Entries entries);
  Value multiply(Value x, Value factors);

  Value transformDirectly(Value x, int64_t count);
  Value addMirrorImages(Value x, int64_t radix);
  Value transformByFactors(Value x, int64_t radix);
  /// The factors before and after the convolution, and its filter.
  using Chirp = std::pair<Value, Value>;
  Chirp tabulateChirp(int64_t n, int64_t padded);
  Chirp computeChirp(Size n, int64_t padded);
  Value transformByChirp(Value x);

  Node &node;
  DType type;
  Direction direction;
};
} // namespace

Complex Transformer::getRoot(int64_t power, int64_t order) const {
  double turns =
      static_cast<double>(power % order) / static_cast<double>(order);
  return std::polar(1.0, 2 * std::numbers::pi * turns *
                             llvm::to_underlying(direction));
}

/// A constant [2, rows, columns].
Value Transformer::getPlanes(int64_t rows, int64_t columns, Entries entries) {
  Tensor planes = Tensor::allocate(DType::F64, {2, rows, columns});
  MutableArrayRef<double> parts = planes.getMutableElements<double>();
  for (int64_t i = 0, count = rows * columns; i < count; ++i) {
    Complex entry = entries(i / columns, i % columns);
    parts[i] = entry.real();
    parts[count + i] = entry.imag();
  }
  return node.constant(convert(planes, type));
}

/// The complex product of each element of `x` and its factor. `factors` has the
/// rank of `x` and broadcasts to its other dimensions.
Value Transformer::multiply(Value x, Value factors) {
  Dims shape = node.getDims(x).with(0, 2);
  auto repeat = [&](Value value) {
    return Expr(node, node.broadcastTo(value, shape));
  };
  if (getShape(x).front() == 1)
    return repeat(x) * repeat(factors);
  Value re = node.sliceAxis(factors, 0, 0, 1);
  Value im = node.sliceAxis(factors, 0, 1, 1);
  Expr cross = repeat(node.concat({node.unary(UnaryKind::Neg, im), im}, 0));
  Expr straight = repeat(x) * repeat(re);
  return straight + repeat(reverseAxes(node, x, {0})) * cross;
}

/// The first `count` frequencies, by the real matrix [re, -im; im, re], or its
/// left half for a real input.
Value Transformer::transformDirectly(Value x, int64_t count) {
  int64_t planes = getShape(x)[0], n = getShape(x)[1];
  Size columns = node.getDim(x, 2);
  Value matrix = getPlanes(count, planes * n, [&](int64_t row, int64_t column) {
    Complex root = getRoot(row * column, n);
    return column < n ? root : root * Complex(0, 1);
  });
  matrix = node.reshape(matrix, {2 * count, planes * n});
  Value sums = multiplyMatrices({node, matrix},
                                {node, node.reshape(x, {planes * n, columns})});
  return node.reshape(sums, {2, count, columns});
}

/// Completes [2, rest, radix / 2 + 1, columns] to all `radix` residues. The
/// transform of real numbers has at n - k the conjugate of what it has at k.
Value Transformer::addMirrorImages(Value x, int64_t radix) {
  int64_t missing = radix - getShape(x)[2];
  if (missing == 0)
    return x;
  Value images = reverseAxes(node, node.sliceAxis(x, 2, 1, missing), {1, 2});
  Value signs =
      getPlanes(1, 1, [](int64_t, int64_t) { return Complex(1, -1); });
  signs =
      node.broadcastTo(node.reshape(signs, {2, 1, 1, 1}), node.getDims(images));
  return node.concat({x, node.mul(images, signs)}, 2);
}

Value Transformer::transformByFactors(Value x, int64_t radix) {
  int64_t planes = getShape(x)[0], n = getShape(x)[1];
  Size columns = node.getDim(x, 2);
  int64_t rest = n / radix;
  int64_t kept = planes == 1 && radix <= maxRadix ? radix / 2 + 1 : radix;
  // Splitting first leaves one pass to squeeze out the columns' padding.
  x = node.reshape(x, {planes, radix, rest, columns});
  x = node.reshape(x, {planes, radix, rest * columns});
  x = kept < radix ? transformDirectly(x, kept) : transform(x);
  x = node.transpose(node.reshape(x, {2, kept, rest, columns}), {0, 2, 1, 3});
  Value twiddles = getPlanes(rest, kept, [&](int64_t row, int64_t column) {
    return getRoot(row * column, n);
  });
  x = multiply(x, node.reshape(twiddles, {2, rest, kept, 1}));
  x = transform(node.reshape(x, {2, rest, kept * columns}));
  x = addMirrorImages(node.reshape(x, {2, rest, kept, columns}), radix);
  return node.reshape(x, {2, n, columns});
}

Transformer::Chirp Transformer::tabulateChirp(int64_t n, int64_t padded) {
  Value factors = getPlanes(
      n, 1, [&](int64_t j, int64_t) { return getRoot(j * j, 2 * n); });
  Value filter = getPlanes(padded, 1, [&](int64_t row, int64_t) {
    int64_t j = std::min(row, padded - row);
    return j < n
               ? std::conj(getRoot(j * j, 2 * n)) / static_cast<double>(padded)
               : Complex();
  });
  return {factors, filter};
}

Transformer::Chirp Transformer::computeChirp(Size n, int64_t padded) {
  Expr j = getPositions(node, {1, n, 1}, 1);
  Expr turns = (j * j % j.splatSize(2 * n)).to(DType::F64);
  Expr angle = turns / turns.splatSize(n) *
               (std::numbers::pi * llvm::to_underlying(direction));
  Expr re = cos(angle).to(type), im = sin(angle).to(type);

  Expr row = getPositions(node, padded, 0), distance = min(row, padded - row);
  Value conjugates = node.concat({re, -im}, 0);
  Expr filter(node, node.gather(conjugates, distance, 1));
  Expr isUsed = broadcastAlong(node, distance < row.splatSize(n),
                               filter.getDims(), {0, 2});
  return {node.concat({re, im}, 0),
          select(isUsed, filter / padded, filter.splat(0))};
}

/// Bluestein's algorithm: since 2jk = j² + k² - (k - j)², the transform is a
/// convolution with a chirp, which transforms of a power of two compute. Any
/// power that is large enough serves, so one serves a whole range of lengths.
Value Transformer::transformByChirp(Value x) {
  Size n = node.getDim(x, 1);
  auto padded = static_cast<int64_t>(llvm::PowerOf2Ceil(2 * n.getBound() - 1));
  auto [chirp, filter] = n.isFixed() ? tabulateChirp(n.getFixed(), padded)
                                     : computeChirp(n, padded);

  Transformer forward(node, type, Direction::Forward);
  Value zero = node.splat(type, {}, 0);
  x = node.pad(multiply(x, chirp), zero, {0, 0, 0}, {0, padded - n, 0});
  x = forward.transform(x);
  x = multiply(x, forward.transform(filter));
  x = Transformer(node, type, Direction::Inverse).transform(x);
  return multiply(node.sliceAxis(x, 1, 0, n), chirp);
}

/// A factor of `n` that leads to few steps of similar size; `n` if it is prime.
static int64_t chooseRadix(int64_t n) {
  int64_t steps = 1;
  for (int64_t reach = maxRadix; reach < n; reach *= maxRadix)
    ++steps;
  double ideal = std::pow(n, 1.0 / static_cast<double>(steps)) - 1e-6;
  int64_t best = n;
  for (int64_t factor = 2; factor < n; ++factor) {
    if (n % factor != 0)
      continue;
    if (factor > maxRadix && best != n)
      break;
    best = factor;
    if (static_cast<double>(factor) >= ideal)
      break;
  }
  return best;
}

Value Transformer::transform(Value x) {
  if (!node.getDim(x, 1).isFixed())
    return transformByChirp(x);
  int64_t n = getShape(x)[1];
  if (n <= maxRadix)
    return transformDirectly(x, n);
  if (int64_t radix = chooseRadix(n); radix < n)
    return transformByFactors(x, radix);
  return n <= maxDirectPrime ? transformDirectly(x, n) : transformByChirp(x);
}

/// The columns of zeros with which no vector of a step straddles two rows. With
/// only a few columns, those would be most of the work.
static int64_t countExtraColumns(Size columns) {
  constexpr int64_t lanes = 16;
  if (!columns.isFixed() || columns.getFixed() < lanes / 2)
    return 0;
  return llvm::offsetToAlignment(columns.getFixed(), llvm::Align(lanes));
}

Value legalize::transformAxis(Node &node, Value planes, int64_t axis,
                              Direction direction) {
  Shape order = getSequence(getRank(planes));
  std::rotate(order.begin() + 1, order.begin() + axis,
              order.begin() + axis + 1);
  Value x = node.transpose(planes, order);
  Dims shape = node.getDims(x);
  x = node.reshape(x, {shape[0], shape[1], shape.dropFront(2).getCount()});
  Size columns = node.getDim(x, 2), extra = countExtraColumns(columns);
  if (extra != 0)
    x = node.pad(x, node.splat(getDType(x), {}, 0), {0, 0, 0}, {0, 0, extra});
  x = Transformer(node, getDType(x), direction).transform(x);
  if (extra != 0)
    x = node.sliceAxis(x, 2, 0, columns);
  shape.front() = 2;
  return node.transpose(node.reshape(x, shape), invertPermutationVector(order));
}
