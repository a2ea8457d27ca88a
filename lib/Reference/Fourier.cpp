//===- Fourier.cpp - Discrete Fourier transforms --------------------------===//

#include "Ops.h"
#include "Wide.h"

#include "xlac/Support/Fourier.h"

using namespace xlac;
using namespace xlac::reference;

/// The transform of the elements at `x` that are `stride` apart, whose number
/// has the prime `factors`. It combines the transforms of interleaved parts.
static std::vector<Complex> transform(const Complex *x, int64_t stride,
                                      ArrayRef<int64_t> factors,
                                      ArrayRef<Complex> roots) {
  if (factors.empty())
    return {*x};
  int64_t length = getNumElements(factors), parts = factors.back();
  std::vector<Complex> sums(length);
  for (int64_t part : llvm::seq(parts)) {
    std::vector<Complex> own = transform(x + part * stride, stride * parts,
                                         factors.drop_back(), roots);
    for (int64_t k : llvm::seq(length))
      sums[k] += multiply(own[k % own.size()],
                          roots[part * k % length * (roots.size() / length)]);
  }
  return sums;
}

void reference::fourier(const Tensor &input, int64_t axis, bool isInverse,
                        Tensor &result) {
  int64_t length = input.getShape()[axis], count = result.getShape()[axis];
  int64_t inner = getNumElements(input.getShape().drop_front(axis + 1));
  std::vector<Complex> x = loadAll<Complex>(input), y(result.getNumElements());
  std::vector<Complex> roots(length);
  for (auto [power, root] : llvm::enumerate(roots))
    root = getRootOfUnity(power, length, isInverse);
  Shape factors = getPrimeFactors(length);

  for (int64_t line : llvm::seq(input.getNumElements() / length)) {
    int64_t outer = line / inner, column = line % inner;
    std::vector<Complex> sums =
        transform(&x[outer * length * inner + column], inner, factors, roots);
    for (int64_t k : llvm::seq(count))
      y[(outer * count + k) * inner + column] = sums[k];
  }
  storeAll(result, y);
}
