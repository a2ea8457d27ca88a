//===- Winograd.cpp - Convolution with fewer multiplications --------------===//

#include "xlac/Support/Winograd.h"

#include <cmath>

using namespace xlac;

using Matrix = Winograd::Matrix;
/// Coefficients, from the constant one up.
using Polynomial = Matrix::value_type;

/// The points but infinity. On random data, these six have half the mean error
/// and a quarter of the greatest error of the usual 1 and 2.
static Polynomial getPoints(int64_t count) {
  if (count == 4)
    return {0, 1, -1};
  return {0, 0.625, -0.625, 1.5, -1.5};
}

/// The product of `x - root` over all `roots` but the one at `skipped`.
static Polynomial fromRoots(ArrayRef<double> roots, size_t skipped) {
  Polynomial product(roots.size() + 1, 0);
  product[0] = 1;
  for (auto [number, root] : llvm::enumerate(roots))
    if (number != skipped)
      for (size_t power = roots.size() + 1; power-- > 0;)
        product[power] =
            (power > 0 ? product[power - 1] : 0) - root * product[power];
  return product;
}

/// The product of the distances from one of `points` to the others.
static double getLagrangeScale(ArrayRef<double> points, size_t number) {
  double scale = 1;
  for (auto [other, point] : llvm::enumerate(points))
    if (other != number)
      scale *= points[number] - point;
  return scale;
}

/// Interpolates through the first points, as many as there are taps.
static Matrix getInverse(int64_t points, int64_t taps) {
  if (points == 1)
    return {{1}};
  Polynomial finite = getPoints(points);
  ArrayRef<double> used = ArrayRef(finite).take_front(taps);
  Matrix inverse(taps, Polynomial(points, 0));
  for (int64_t number = 0; number < taps; ++number) {
    Polynomial basis = fromRoots(used, number);
    for (int64_t power = 0; power < taps; ++power)
      inverse[power][number] = basis[power] * getLagrangeScale(finite, number) /
                               getLagrangeScale(used, number);
  }
  return inverse;
}

Winograd::Winograd(int64_t points, int64_t taps)
    : filter(points, Polynomial(taps, 0)),
      output(points - taps + 1, Polynomial(points, 0)),
      inverse(getInverse(points, taps)) {
  assert(exists(points, taps));
  Polynomial finite = points == 1 ? Polynomial() : getPoints(points);
  for (auto [number, point] : llvm::enumerate(finite)) {
    input.push_back(fromRoots(finite, number));
    for (auto [power, factor] : llvm::enumerate(filter[number]))
      factor = std::pow(point, power) / getLagrangeScale(finite, number);
    for (auto [power, row] : llvm::enumerate(output))
      row[number] = std::pow(point, power);
  }
  input.push_back(fromRoots(finite, finite.size()));
  filter.back().back() = output.back().back() = 1;
}

/// Multiplies the leading dimensions of `from` by a matrix each, in f64.
template <typename T>
static void applyMatrices(ArrayRef<Matrix> matrices, const Tensor &from,
                          Tensor &to) {
  // A slice at a time, so that the work stays in the cache.
  int64_t width = from.getShape().back();
  int64_t slices = from.getShape()[matrices.size()];
  ArrayRef<T> source = from.getElements<T>();
  MutableArrayRef<T> target = to.getMutableElements<T>();
  std::vector<double> values, next;
  for (int64_t slice = 0; slice < slices; ++slice) {
    values.clear();
    for (size_t at = slice * width; at < source.size(); at += slices * width)
      llvm::append_range(values, source.slice(at, width));

    size_t outer = 1;
    for (const Matrix &matrix : matrices) {
      size_t rows = matrix.size(), columns = matrix.front().size();
      size_t inner = values.size() / outer / columns;
      next.assign(outer * rows * inner, 0);
      for (size_t row = 0; row < outer * rows; ++row)
        for (auto [column, factor] : llvm::enumerate(matrix[row % rows]))
          for (size_t i = 0; i < inner; ++i)
            next[row * inner + i] +=
                factor * values[(row / rows * columns + column) * inner + i];
      values.swap(next);
      outer *= rows;
    }

    for (size_t place = 0; place < outer; ++place)
      std::copy_n(&values[place * width], width,
                  &target[(place * slices + slice) * width]);
  }
}

static void applyMatrices(ArrayRef<Matrix> matrices, const Tensor &from,
                          Tensor &to) {
  if (from.getDType() == DType::F32)
    return applyMatrices<float>(matrices, from, to);
  applyMatrices<double>(matrices, from, to);
}

Tensor xlac::toWinograd(const Tensor &filter, ArrayRef<int64_t> points) {
  Shape shape(filter.getShape());
  SmallVector<Matrix, 3> matrices;
  for (auto [size, count] : llvm::zip(shape, points))
    matrices.push_back(Winograd(count, std::exchange(size, count)).filter);
  Tensor transformed = Tensor::allocate(filter.getDType(), shape);
  applyMatrices(matrices, filter, transformed);
  return transformed;
}

void xlac::fromWinograd(const Tensor &transformed, Tensor &filter) {
  SmallVector<Matrix, 3> matrices;
  for (auto [points, taps] :
       llvm::zip(transformed.getShape().drop_back(2), filter.getShape()))
    matrices.push_back(Winograd(points, taps).inverse);
  applyMatrices(matrices, transformed, filter);
}
