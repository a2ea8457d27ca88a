//===- Butterflies.cpp - A Fourier transform in every lane ----------------===//

#include "Butterflies.h"

#include "xlac/Backends/Common/Arithmetic.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Fourier.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

/// The code of a butterfly grows with the square of an odd radix.
static constexpr int64_t maxUnrolledRadix = 7;

ComplexVector Slots::load(const Index &slot, int64_t width) const {
  Index offset = slot * (2 * lanes) + task.space.getLanes(width);
  return {task.b.load(buffer, offset), task.b.load(buffer, offset + lanes)};
}

void Slots::store(const Index &slot, ComplexVector value) const {
  Index offset = slot * (2 * lanes) + task.space.getLanes(lanes);
  task.b.store(buffer, offset, value.re);
  task.b.store(buffer, offset + lanes, value.im);
}

void Slots::transpose(ArrayRef<Index> slots) const {
  for (int64_t part : {0, 1}) {
    auto getOffset = [&](const Index &slot) {
      return (slot * 2 + part) * lanes + task.space.getLanes(lanes);
    };
    Values square;
    for (const Index &slot : slots)
      square.push_back(task.b.load(buffer, getOffset(slot)));
    transposeSquare(task.b, square);
    for (auto [slot, row] : llvm::zip_equal(slots, square))
      task.b.store(buffer, getOffset(slot), row);
  }
}

/// The odd primes, and then powers of two that fill half of the registers.
static Shape chooseRadices(int64_t length, TargetAttr target) {
  int64_t twos = int64_t{1} << llvm::countr_zero<uint64_t>(length);
  Shape radices = getPrimeFactors(length / twos);
  for (; twos > 1; twos /= radices.back())
    radices.push_back(std::min(twos, target.getVectorRegisters() / 4));
  return radices;
}

Butterflies::Butterflies(Task &task, DType partType, int64_t lanes,
                         int64_t length, bool isInverse)
    : task(task), b(task.b), type(partType), lanes(lanes), length(length),
      isInverse(isInverse), radices(chooseRadices(length, task.target)) {
  SmallVector<double> parts;
  for (int64_t power : llvm::seq(length)) {
    std::complex<double> root = getRootOfUnity(power, length, isInverse);
    parts.append({root.real(), root.imag()});
  }
  roots = task.defineTable(
      convert(Tensor::copyOf<double>(DType::F64, 2 * length, parts), type));
}

int64_t Butterflies::findSlot(int64_t frequency) const {
  int64_t slot = 0;
  for (int64_t radix : radices) {
    slot = slot * radix + frequency % radix;
    frequency /= radix;
  }
  return slot;
}

ComplexVector Butterflies::add(ComplexVector x, ComplexVector y) {
  return {b.apply<arith::AddFOp>(x.re, y.re),
          b.apply<arith::AddFOp>(x.im, y.im)};
}

ComplexVector Butterflies::subtract(ComplexVector x, ComplexVector y) {
  return {b.apply<arith::SubFOp>(x.re, y.re),
          b.apply<arith::SubFOp>(x.im, y.im)};
}

ComplexVector Butterflies::addScaled(ComplexVector sum, ComplexVector x,
                                     Value factor) {
  return {emitMultiplyAdd(b, type, x.re, factor, sum.re),
          emitMultiplyAdd(b, type, x.im, factor, sum.im)};
}

ComplexVector Butterflies::timesI(ComplexVector x) {
  return {arith::NegFOp::create(b, x.im), x.re};
}

ComplexVector Butterflies::getRoot(const Index &power) {
  return {b.load(roots, power * 2), b.load(roots, power * 2 + 1)};
}

ComplexVector Butterflies::rotate(ComplexVector x, const Index &power) {
  if (power == 0)
    return x;
  if (power * 4 == length)
    return isInverse ? timesI(x) : timesI(timesI(timesI(x)));
  auto [cosine, sine] = getRoot(power);
  ComplexVector straight = {b.apply<arith::MulFOp>(x.re, cosine),
                            b.apply<arith::MulFOp>(x.im, cosine)};
  return addScaled(straight, timesI(x), sine);
}

/// The sums of the two halves give the even frequencies, and their differences
/// the odd ones.
SmallVector<ComplexVector>
Butterflies::transformPowerOfTwo(ArrayRef<ComplexVector> x) {
  int64_t half = std::ssize(x) / 2;
  if (half == 0)
    return {x.front()};
  SmallVector<ComplexVector> sums, differences, all;
  for (int64_t j : llvm::seq(half)) {
    sums.push_back(add(x[j], x[j + half]));
    differences.push_back(
        rotate(subtract(x[j], x[j + half]), j * length / (2 * half)));
  }
  sums = transformPowerOfTwo(sums);
  for (auto [even, odd] : llvm::zip(sums, transformPowerOfTwo(differences)))
    all.append({even, odd});
  return all;
}

/// The elements j and radix - j share a cosine, and so do two such frequencies.
void Butterflies::transformOdd(int64_t radix, Reader read, Writer write) {
  int64_t half = radix / 2;
  auto forEachPair =
      [&](Values state,
          function_ref<Values(const Index &, ArrayRef<Value>)> body) {
        if (radix > maxUnrolledRadix)
          return b.loop(1, half + 1, state, body);
        for (int64_t j = 1; j <= half; ++j)
          state = body(j, state);
        return state;
      };

  Slots pairs(task, type, lanes, radix);
  ComplexVector first = read(0);
  Values total = forEachPair(
      {first.re, first.im}, [&](const Index &j, ArrayRef<Value> sum) {
        ComplexVector x = read(j), y = read(radix - j), both = add(x, y);
        pairs.store(j, both);
        pairs.store(radix - j, subtract(x, y));
        ComplexVector next = add({sum[0], sum[1]}, both);
        return Values{next.re, next.im};
      });
  write(0, {total[0], total[1]});

  Value zero = emitZero(b, type, lanes);
  forEachPair({}, [&](const Index &k, ArrayRef<Value>) {
    Values sums =
        forEachPair({first.re, first.im, zero, zero}, [&](const Index &j,
                                                          ArrayRef<Value> sum) {
          Index power = task.space.modulo(b.multiply(j, k), radix);
          auto [cosine, sine] = getRoot(power * (length / radix));
          ComplexVector even =
              addScaled({sum[0], sum[1]}, pairs.load(j), cosine);
          ComplexVector odd =
              addScaled({sum[2], sum[3]}, pairs.load(radix - j), sine);
          return Values{even.re, even.im, odd.re, odd.im};
        });
    ComplexVector even = {sums[0], sums[1]}, odd = timesI({sums[2], sums[3]});
    write(k, add(even, odd));
    write(radix - k, subtract(even, odd));
    return Values();
  });
}

void Butterflies::emit(const Slots &signals) {
  int64_t blocks = 1;
  for (int64_t radix : radices) {
    int64_t stride = length / blocks / radix;
    auto emitButterfly = [&](const Index &block, const Index &j) {
      auto getSlot = [&](const Index &k) {
        return (block * radix + k) * stride + j;
      };
      auto read = [&](const Index &k) { return signals.load(getSlot(k)); };
      auto write = [&](const Index &k, ComplexVector value) {
        signals.store(getSlot(k), rotate(value, b.multiply(j, k) * blocks));
      };
      if (radix % 2 == 1)
        return transformOdd(radix, read, write);
      auto inputs = llvm::map_to_vector(llvm::seq(radix), read);
      for (auto [k, value] : llvm::enumerate(transformPowerOfTwo(inputs)))
        write(static_cast<int64_t>(k), value);
    };
    b.forEach(0, blocks, [&](const Index &block) {
      b.forEach(0, stride, [&](const Index &j) { emitButterfly(block, j); });
    });
    blocks *= radix;
  }
}
