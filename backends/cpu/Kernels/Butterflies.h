//===- Butterflies.h - A Fourier transform in every lane ------------------===//

#ifndef XLAC_BACKENDS_CPU_KERNELS_BUTTERFLIES_H
#define XLAC_BACKENDS_CPU_KERNELS_BUTTERFLIES_H

#include "Skeleton.h"

namespace xlac::cpu {

struct ComplexVector {
  mlir::Value re, im;
};

/// Complex vectors in scratch memory.
class Slots {
public:
  Slots(Task &task, DType partType, int64_t lanes, int64_t count)
      : task(task), lanes(lanes),
        buffer(task.allocateScratch(partType, 2 * lanes * count)) {}

  /// The first `width` lanes.
  ComplexVector load(const Index &slot, int64_t width) const;
  ComplexVector load(const Index &slot) const { return load(slot, lanes); }
  void store(const Index &slot, ComplexVector value) const;
  /// Transposes as many `slots` as there are lanes.
  void transpose(ArrayRef<Index> slots) const;

private:
  Task &task;
  int64_t lanes;
  Buffer buffer;
};

/// Transforms signals that lie one in each lane of `length` slots, in place and
/// by decimation in frequency. No lane meets another, so nothing is shuffled.
class Butterflies {
public:
  Butterflies(Task &task, DType partType, int64_t lanes, int64_t length,
              bool isInverse);

  void emit(const Slots &signals);

  /// The slot in which a frequency ends up.
  int64_t findSlot(int64_t frequency) const;

private:
  using Reader = function_ref<ComplexVector(const Index &)>;
  using Writer = function_ref<void(const Index &, ComplexVector)>;

  ComplexVector add(ComplexVector x, ComplexVector y);
  ComplexVector subtract(ComplexVector x, ComplexVector y);
  /// `sum` and `x` times a real `factor`.
  ComplexVector addScaled(ComplexVector sum, ComplexVector x,
                          mlir::Value factor);
  ComplexVector timesI(ComplexVector x);
  /// The root of unity of the order `length`, to a power below that.
  ComplexVector getRoot(const Index &power);
  ComplexVector rotate(ComplexVector x, const Index &power);

  SmallVector<ComplexVector> transformPowerOfTwo(ArrayRef<ComplexVector> x);
  void transformOdd(int64_t radix, Reader read, Writer write);

  Task &task;
  KernelBuilder &b;
  DType type;
  int64_t lanes, length;
  bool isInverse;
  /// Of the passes over the slots, in their order.
  Shape radices;
  Buffer roots;
};

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_KERNELS_BUTTERFLIES_H
