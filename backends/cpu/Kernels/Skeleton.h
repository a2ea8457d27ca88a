//===- Skeleton.h - The loop structures of CPU kernels --------------------===//

#ifndef XLAC_BACKENDS_CPU_KERNELS_SKELETON_H
#define XLAC_BACKENDS_CPU_KERNELS_SKELETON_H

#include "xlac/Backends/Common/Extents.h"
#include "xlac/Backends/Cpu/TileModel.h"
#include "xlac/Dialect/Core/Target.h"
#include "xlac/Support/Tensor.h"

namespace xlac::cpu {

/// About a microsecond of work, and a multiple of every vector width.
inline constexpr int64_t elementsPerUnit = 4096;

/// How many columns of `type` a thread takes at least, where threads share out
/// the columns of each row. From 32 bits on, that is a cache line, so that two
/// do not write to one.
inline int64_t getUnitColumns(DType type) {
  return cacheLineBytes / std::max<int64_t>(4, getByteWidth(type));
}

/// Runs `body` for those of the `count` units from `first` that are in [begin,
/// end). It gets their distance from `first`.
void forEachUnitOf(KernelBuilder &b, mlir::Value begin, mlir::Value end,
                   int64_t first, int64_t count,
                   function_ref<void(const Index &)> body);

/// Where piece `number` of `split` starts. It may be one past the last.
Index getStart(KernelBuilder &b, const EvenSplit &split, const Index &number);

/// Transposes a square of vectors, whose side is a power of two.
void transposeSquare(KernelBuilder &b, MutableArrayRef<mlir::Value> square);

/// A kernel's function while it is being written: hands out its units of work
/// and its scratch memory.
class Task {
public:
  /// `call`, `begin` and `end` are the function's arguments.
  Task(ElementEmitter &elements, core::TargetAttr target, mlir::Value call,
       mlir::Value begin, mlir::Value end)
      : elements(elements), b(elements.getBuilder()), space(b.getSpace()),
        target(target), call(call), begin(begin), end(end),
        scratch(b.call("xlac_scratch", call.getType(), call)) {}

  /// Adds `count` units to the kernel, and runs `body` for those of this call.
  void forEachUnit(int64_t count, function_ref<void(const Index &)> body);

  /// Adds `count` units, of which a run needs only the first `needed`, and
  /// gives the range of those that fall to this call. They are shared out in
  /// the same proportion as all would be, so threads stay balanced at any size.
  std::pair<Index, Index> takeUnits(int64_t count, const Index &needed);

  /// Runs `body` for the positions in `needed`, each of which is a unit.
  void forEachUnit(const Extents &needed,
                   function_ref<void(const Index &)> body);
  /// The same for the points of a grid that is `counts` large in this run.
  void forEachUnit(ArrayRef<Index> counts,
                   function_ref<void(ArrayRef<Index>)> body);

  /// Cuts rows of `columns` into tiles of `size`, each of which is a unit. For
  /// those that touch `needed`, `body` gets the row, the first column and the
  /// size. It is emitted again for a last, smaller tile.
  void
  forEachTile(const Extents &needed, int64_t columns, int64_t size,
              function_ref<void(const Index &, const Index &, int64_t)> body);

  /// The number of points in a grid of `counts`.
  Index countUnits(ArrayRef<Index> counts);

  /// Whether `unit` is the `first` of this call, or has the `place` 0 among the
  /// units that share some preparation. Null if it always is.
  mlir::Value startsRun(const Index &unit, const Index &first,
                        const Index &place);

  /// Runs `body` with the offset of `at` if that is inside `shape`.
  void ifInside(Coordinates at, ArrayRef<int64_t> shape,
                function_ref<void(const Index &)> body);

  /// Runs `body` for `tile`, one of those that cut `total` into pieces of
  /// `size`. It is emitted again for a last, smaller piece, and gets the size.
  void withTile(const Index &tile, int64_t total, int64_t size,
                function_ref<void(const Index &, int64_t)> body);

  /// The vectors that cover `size` elements from `start`.
  Coordinates getVectors(const Index &start, int64_t size, int64_t lanes);

  /// The lanes that fit a register for every value as large as `tensor`.
  int64_t getLanes(mlir::Value tensor) const;

  /// How many registers a vector should span for rows of `length`. A polynomial
  /// is one long chain, and a core overlaps chains only if they are
  /// interleaved: with four, softmax takes a fifth less time.
  int64_t getInterleaving(int64_t length, int64_t lanes) const;

  /// Finishes and stores the elements of `hero` that are at some offsets.
  void emitEpilogue(mlir::Value hero, ArrayRef<Index> offsets,
                    ArrayRef<mlir::Value> values);

  /// The inputs and results of `size` elements that the L2 cache cannot be
  /// expected to hold, but for those under `except`.
  SmallVector<Buffer> getStreams(int64_t size,
                                 mlir::Value except = nullptr) const;

  /// Brings `count` elements into the L2 cache. They need not be in the buffer.
  void prefetch(const Buffer &buffer, const Index &start, int64_t count);

  /// Stores the results of `size` elements past the cache, if they are the
  /// model's outputs and the kernel moves so much that the cache would not keep
  /// them. That saves reading each line before it is overwritten.
  bool streamResults(int64_t size);
  /// Orders such stores before whatever follows the kernel.
  void finishStreaming();

  Buffer allocateScratch(DType type, int64_t size);
  /// Defines constant numbers beside the kernel's function.
  Buffer defineTable(const Tensor &numbers);

  /// Emits `body` where it never runs, and returns its block for inspection.
  mlir::Block *emitTrial(function_ref<void()> body);
  /// Removes that code. Nothing may be emitted afterwards.
  void eraseTrials();

  int64_t getUnits() const { return units; }
  int64_t getScratchBytes() const { return scratchBytes; }

  ElementEmitter &elements;
  KernelBuilder &b;
  IndexSpace &space;
  core::TargetAttr target;
  /// In a run of small groups that outgrows the cache: the inputs of the next.
  SmallVector<Buffer> nextInputs;

private:
  mlir::Value call, begin, end, scratch;
  int64_t units = 0, scratchBytes = 0, tables = 0;
  bool isStreaming = false;
  SmallVector<mlir::Operation *> trials;
};

void emitLoopKernel(Task &task);
/// For one result, seen as matrices of `rows` by `columns`.
void emitTransposingLoop(Task &task, const Extents &needed, int64_t rows,
                         int64_t columns);
void emitConcatKernel(Task &task);
void emitScanKernel(Task &task, core::ScanOp op);
void emitScatterKernel(Task &task, core::ScatterOp op);
void emitFourierKernel(Task &task, core::FourierOp op);
void emitSortKernel(Task &task);
void emitRelayoutKernel(Task &task);
void emitReductionKernel(Task &task);
void emitContractionKernel(Task &task);
void emitWinogradKernel(Task &task);
void emitWindowKernel(Task &task);
void emitTextKernel(Task &task, core::TextOp op);

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_KERNELS_SKELETON_H
