//===- Skeleton.h - The loop structures of CPU kernels --------------------===//

#ifndef XLAC_BACKENDS_CPU_KERNELS_SKELETON_H
#define XLAC_BACKENDS_CPU_KERNELS_SKELETON_H

#include "xlac/Backends/Common/ElementEmitter.h"
#include "xlac/Support/TargetDescription.h"

namespace xlac::cpu {

inline constexpr int64_t cacheLineBytes = 64;
inline constexpr int64_t pageBytes = 4096;

/// Runs `body` for those of the `count` units from `first` that are in [begin,
/// end). It gets their distance from `first`.
void forEachUnitOf(KernelBuilder &b, mlir::Value begin, mlir::Value end,
                   int64_t first, int64_t count,
                   function_ref<void(const Index &)> body);

/// A kernel's function while it is being written: hands out its units of work
/// and its scratch memory.
class Task {
public:
  /// The function does the units in [begin, end).
  Task(ElementEmitter &elements, const TargetDescription &target,
       mlir::Value begin, mlir::Value end, mlir::Value scratch)
      : elements(elements), b(elements.getBuilder()), space(b.getSpace()),
        target(target), begin(begin), end(end), scratch(scratch) {}

  /// Adds `count` units to the kernel, and runs `body` for those of this call.
  void forEachUnit(int64_t count, function_ref<void(const Index &)> body);

  /// Runs `body` for `tile`, one of those that cut `total` into pieces of
  /// `size`. It is emitted again for a last, smaller piece, and gets the size.
  void withTile(const Index &tile, int64_t total, int64_t size,
                function_ref<void(const Index &, int64_t)> body);

  /// The vectors that cover `size` elements from `start`.
  Coordinates getVectors(const Index &start, int64_t size, int64_t lanes);

  /// The lanes that fit a register for every value as large as `tensor`.
  int64_t getLanes(mlir::Value tensor) const;

  /// Brings `count` elements into the L2 cache. They need not be in the buffer.
  void prefetch(const Buffer &buffer, const Index &start, int64_t count);

  Buffer allocateScratch(DType type, int64_t size);

  /// Emits `body` where it never runs, and returns its block for inspection.
  mlir::Block *emitTrial(function_ref<void()> body);
  /// Removes that code. Nothing may be emitted afterwards.
  void eraseTrials();

  int64_t getUnits() const { return units; }
  int64_t getScratchBytes() const { return scratchBytes; }

  ElementEmitter &elements;
  KernelBuilder &b;
  IndexSpace &space;
  const TargetDescription &target;

private:
  mlir::Value begin, end, scratch;
  int64_t units = 0, scratchBytes = 0;
  SmallVector<mlir::Operation *> trials;
};

void emitLoopKernel(Task &task);
void emitConcatKernel(Task &task);
void emitLinesKernel(Task &task);
void emitReductionKernel(Task &task);
void emitContractionKernel(Task &task);
void emitWindowKernel(Task &task);

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_KERNELS_SKELETON_H
