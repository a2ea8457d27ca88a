//===- ExpandFourier.cpp - The expand-fourier pass ------------------------===//
//
// Everything here transforms the columns of planes [1 or 2, n, columns], which
// hold the real parts and then any imaginary parts. A Cooley-Tukey step takes
// the radix from the front of n and moves it to the front of the columns. So it
// is one real product with long rows and one element-wise pass, and the result
// comes out in its natural order.
//
//===----------------------------------------------------------------------===//

#include "xlac/Backends/Cuda/Passes.h"
#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Fourier.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace xlac::cuda {
#define GEN_PASS_DEF_EXPANDFOURIER
#include "xlac/Backends/Cuda/Passes.h.inc"
} // namespace xlac::cuda

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// A step costs work in proportion to its radix, and one pass over memory.
static constexpr int64_t maxRadix = 16;

using Complex = std::complex<double>;

namespace {
class Transformer {
public:
  Transformer(CoreBuilder &b, FourierOp op)
      : b(b), type(getPartType(getDType(op.getResult()))),
        isInverse(op.getInverse()) {}

  Value transform(Value x);

private:
  Value getPlanes(int64_t rows, int64_t columns,
                  function_ref<Complex(int64_t, int64_t)> getEntry);
  Value multiply(Value x, Value factors);
  Value transformDirectly(Value x, int64_t count);
  Value addMirrorImages(Value x, int64_t radix);
  Value transformByFactors(Value x, int64_t radix);

  CoreBuilder &b;
  DType type;
  bool isInverse;
};

struct ExpandFourier : cuda::impl::ExpandFourierBase<ExpandFourier> {
  void runOnOperation() override;
};
} // namespace

/// A constant [2, rows, columns].
Value Transformer::getPlanes(int64_t rows, int64_t columns,
                             function_ref<Complex(int64_t, int64_t)> getEntry) {
  Tensor planes = Tensor::allocate(DType::F64, {2, rows, columns});
  MutableArrayRef<double> parts = planes.getMutableElements<double>();
  for (int64_t i = 0, count = rows * columns; i < count; ++i) {
    Complex entry = getEntry(i / columns, i % columns);
    parts[i] = entry.real();
    parts[count + i] = entry.imag();
  }
  return b.constant(convert(planes, type));
}

/// The complex product of each element of `x` and its factor. `factors` has the
/// rank of `x` and broadcasts to its other dimensions.
Value Transformer::multiply(Value x, Value factors) {
  ArrayRef<int64_t> shape = getShape(x);
  Value re = b.sliceAxis(factors, 0, 0, 1), im = b.sliceAxis(factors, 0, 1, 1);
  Value cross = b.concat({b.unary(UnaryKind::Neg, im), im}, 0);
  Value straight = b.mul(x, b.broadcastTo(re, shape));
  Value swapped = b.slice(x, {1, 0, 0, 0}, shape, {-1, 1, 1, 1});
  return b.add(straight, b.mul(swapped, b.broadcastTo(cross, shape)));
}

/// The first `count` frequencies, by the real matrix [re, -im; im, re], or its
/// left half for a real input.
Value Transformer::transformDirectly(Value x, int64_t count) {
  int64_t planes = getShape(x)[0], n = getShape(x)[1], columns = getShape(x)[2];
  Value matrix = getPlanes(count, planes * n, [&](int64_t row, int64_t column) {
    Complex root = getRootOfUnity(row * column, n, isInverse);
    return column < n ? root : root * Complex(0, 1);
  });
  matrix = b.reshape(matrix, {2 * count, planes * n});
  Value sums = b.dot(matrix, b.reshape(x, {planes * n, columns}));
  sums.getDefiningOp()->setAttr(CoreDialect::exactAttrName,
                                b.getBuilder().getUnitAttr());
  return b.reshape(sums, {2, count, columns});
}

/// Completes [2, rest, radix / 2 + 1, columns] to all `radix` residues. The
/// transform of real numbers has at n - k the conjugate of what it has at k.
Value Transformer::addMirrorImages(Value x, int64_t radix) {
  Shape shape(getShape(x));
  shape[2] = radix - shape[2];
  if (shape[2] == 0)
    return x;
  Value images =
      b.slice(x, {0, shape[1] - 1, shape[2], 0}, shape, {1, -1, -1, 1});
  Value signs =
      getPlanes(1, 1, [](int64_t, int64_t) { return Complex(1, -1); });
  signs = b.broadcast(signs, shape, {0, 1, 2});
  return b.concat({x, b.mul(images, signs)}, 2);
}

Value Transformer::transformByFactors(Value x, int64_t radix) {
  int64_t planes = getShape(x)[0], n = getShape(x)[1], columns = getShape(x)[2];
  int64_t rest = n / radix;
  int64_t kept = planes == 1 && radix <= maxRadix ? radix / 2 + 1 : radix;
  x = b.reshape(x, {planes, radix, rest * columns});
  x = kept < radix ? transformDirectly(x, kept) : transform(x);
  x = b.transpose(b.reshape(x, {2, kept, rest, columns}), {0, 2, 1, 3});
  Value twiddles = getPlanes(rest, kept, [&](int64_t row, int64_t column) {
    return getRootOfUnity(row * column, n, isInverse);
  });
  x = multiply(x, b.reshape(twiddles, {2, rest, kept, 1}));
  x = transform(b.reshape(x, {2, rest, kept * columns}));
  x = addMirrorImages(b.reshape(x, {2, rest, kept, columns}), radix);
  return b.reshape(x, {2, n, columns});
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
  int64_t n = getShape(x)[1], radix = n <= maxRadix ? n : chooseRadix(n);
  return radix < n ? transformByFactors(x, radix) : transformDirectly(x, n);
}

static Value expand(CoreBuilder &b, FourierOp op) {
  int64_t axis = op.getAxis();
  Shape order = llvm::to_vector<4>(llvm::seq(getRank(op)));
  std::rotate(order.begin(), order.begin() + axis, order.begin() + axis + 1);
  Value x = b.transpose(op.getInput(), order);
  Shape shape(getShape(x));
  x = b.reshape(x, {1, shape[0], getNumElements(x) / shape[0]});
  if (isComplex(getDType(x)))
    x = b.concat({b.unary(UnaryKind::Real, x), b.unary(UnaryKind::Imag, x)}, 0);

  shape[0] = getShape(op)[axis];
  x = b.sliceAxis(Transformer(b, op).transform(x), 1, 0, shape[0]);
  auto getPart = [&](int64_t plane) {
    return b.transpose(b.reshape(b.sliceAxis(x, 0, plane, 1), shape),
                       invertPermutationVector(order));
  };
  Value re = getPart(0);
  return b.binary(BinaryKind::Complex, re, getPart(1));
}

void ExpandFourier::runOnOperation() {
  getOperation().walk([](FourierOp op) {
    OpBuilder builder(op);
    CoreBuilder b(builder, op.getLoc());
    op.replaceAllUsesWith(expand(b, op));
    op.erase();
  });
}
