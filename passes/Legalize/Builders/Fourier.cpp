//===- Fourier.cpp - Discrete Fourier transforms of any length ------------===//
//
// A core.fourier suits many signals of a modest length with small factors. Any
// other transform is made of such.
//
//===----------------------------------------------------------------------===//

#include "Fourier.h"

#include "Indexing.h"

#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Fourier.h"

#include <numbers>

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Up to here a prime factor is less work than Bluestein's two transforms of at
/// least twice the length.
static constexpr int64_t maxPrime = 97;
/// A vector of signals of this length stays in the L2 cache.
static constexpr int64_t maxLength = 2048;
/// With fewer signals, most lanes of a vector would be idle.
static constexpr int64_t leastSignals = 8;

using Complex = std::complex<double>;

/// A constant matrix of the complex type that suits `x`.
static Expr tabulate(Expr x, int64_t rows, int64_t columns,
                     function_ref<Complex(int64_t, int64_t)> getEntry) {
  Tensor table = Tensor::allocate(DType::C128, {rows, columns});
  for (auto [i, entry] : llvm::enumerate(table.getMutableElements<Complex>()))
    entry = getEntry(i / columns, i % columns);
  Node &node = x.getNode();
  DType type = getComplexType(getPartType(x.getDType()));
  return {node, node.constant(convert(table, type))};
}

/// `x` times `factors`, which lie along its `axes`.
static Expr multiplyAlong(Expr x, Value factors, ArrayRef<int64_t> axes) {
  Node &node = x.getNode();
  x = x.to(getDType(factors));
  factors = node.reshape(factors, x.getDims().pick(axes));
  return x * Expr(node, node.broadcast(factors, x.getDims(), axes));
}

static Expr takeFirst(Expr x, int64_t axis, Size count) {
  return {x.getNode(), x.getNode().sliceAxis(x, axis, 0, count)};
}

static Expr swapAxes(Expr x, int64_t first, int64_t second) {
  Shape order = getSequence(getRank(x));
  std::swap(order[first], order[second]);
  return {x.getNode(), x.getNode().transpose(x, order)};
}

/// A step of Cooley and Tukey's: sees each signal as a matrix of `rows`, and
/// transforms its columns and then its rows.
static Expr transformAsMatrix(Expr x, int64_t axis, int64_t rows,
                              Direction direction) {
  Node &node = x.getNode();
  Dims shape = x.getDims();
  int64_t n = shape[axis].getFixed(), columns = n / rows;
  x = {node, node.reshape(x, shape.takeFront(axis)
                                 .join({rows, columns})
                                 .join(shape.dropFront(axis + 1)))};
  Expr twiddles = tabulate(x, rows, columns, [&](int64_t row, int64_t column) {
    return getRootOfUnity(row * column, n, direction == Direction::Inverse);
  });
  x = multiplyAlong(transformAxis(x, axis, direction), twiddles,
                    {axis, axis + 1});
  x = transformAxis(swapAxes(x, axis, axis + 1), axis, direction);
  return {node, node.reshape(x, shape)};
}

namespace {
/// The factors before and after Bluestein's convolution, and its filter.
struct Chirp {
  Expr factors, filter;
};
} // namespace

static Chirp tabulateChirp(Expr x, int64_t n, int64_t padded,
                           Direction direction) {
  auto getFactor = [&](int64_t j, int64_t) {
    return getRootOfUnity(j * j, 2 * n, direction == Direction::Inverse);
  };
  auto getTap = [&](int64_t row, int64_t) {
    int64_t j = std::min(row, padded - row);
    return j < n ? std::conj(getFactor(j, 0)) / static_cast<double>(padded)
                 : Complex();
  };
  return {tabulate(x, n, 1, getFactor), tabulate(x, padded, 1, getTap)};
}

static Chirp computeChirp(Expr x, Size n, int64_t padded, Direction direction) {
  Node &node = x.getNode();
  DType type = getPartType(x.getDType());
  Expr j = getPositions(node, n, 0), square = j * j;
  Expr turns = (square % j.splatSize(2 * n)).to(DType::F64);
  Expr angle = turns / turns.splatSize(n) * std::numbers::pi;
  if (direction == Direction::Forward)
    angle = -angle;
  Expr re = cos(angle).to(type), im = sin(angle).to(type);

  Expr row = getPositions(node, padded, 0), distance = min(row, padded - row);
  Expr scaled = re / padded;
  Expr filter(node, node.gather(complex(scaled, im / -padded), distance, 0));
  Expr isUsed = distance < row.splatSize(n);
  return {complex(re, im), select(isUsed, filter, filter.splat(0))};
}

/// The least length from `least` on that is a power of two, or three or five
/// times one.
static int64_t findQuickLength(int64_t least) {
  auto roundUp = [&](int64_t odd) -> int64_t {
    return odd * llvm::PowerOf2Ceil(llvm::divideCeil(least, odd));
  };
  return std::min({roundUp(1), roundUp(3), roundUp(5)});
}

/// Bluestein's algorithm: since 2jk = j² + k² - (k - j)², the transform is a
/// convolution with a chirp, which transforms of another length compute. Any
/// length that is large enough serves, so one serves a whole range of lengths.
static Expr transformByChirp(Expr x, int64_t axis, Direction direction) {
  Node &node = x.getNode();
  Size n = node.getDim(x, axis);
  int64_t padded = findQuickLength(2 * n.getBound() - 1);
  auto [factors, filter] =
      n.isFixed() ? tabulateChirp(x, n.getFixed(), padded, direction)
                  : computeChirp(x, n, padded, direction);

  Dims none(getRank(x), 0);
  x = multiplyAlong(x, factors, axis);
  x = {node, node.pad(x, node.splat(x.getDType(), {}, 0), none,
                      none.with(axis, padded - n))};
  x = transformAxis(x, axis, Direction::Forward);
  x = multiplyAlong(x, transformAxis(filter, 0, Direction::Forward), axis);
  x = transformAxis(x, axis, n.getBound(), Direction::Inverse);
  return multiplyAlong(takeFirst(x, axis, n), factors, axis);
}

/// The greatest factor of `n` up to its square root.
static int64_t findMiddleFactor(int64_t n) {
  auto factor = static_cast<int64_t>(std::sqrt(n));
  while (n % factor != 0)
    --factor;
  return factor;
}

Expr legalize::transformAxis(Expr x, int64_t axis, Size count,
                             Direction direction) {
  Node &node = x.getNode();
  Size length = node.getDim(x, axis);
  int64_t n = length.getBound(), last = getRank(x) - 1;
  if (!length.isFixed() || (n > 1 && getPrimeFactors(n).back() > maxPrime))
    return takeFirst(transformByChirp(x, axis, direction), axis, count);

  int64_t signals = getNumElements(x) / n, rows = findMiddleFactor(n);
  if (n > maxLength || (signals < leastSignals && rows >= leastSignals))
    return takeFirst(transformAsMatrix(x, axis, rows, direction), axis, count);
  int64_t inner = getNumElements(getShape(x).drop_front(axis + 1));
  if (inner > 1 && inner < std::min(signals, leastSignals))
    return swapAxes(
        transformAxis(swapAxes(x, axis, last), last, count, direction), axis,
        last);
  Expr all(node, node.fourier(x, axis, std::min(count.getBound(), n),
                              direction == Direction::Inverse));
  return takeFirst(all, axis, count);
}
