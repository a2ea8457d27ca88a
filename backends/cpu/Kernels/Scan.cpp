//===- Scan.cpp - Kernels of running totals -------------------------------===//

#include "Skeleton.h"

#include "xlac/Backends/Common/Lines.h"
#include "xlac/Backends/Common/Reducer.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <numeric>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

/// Combines each lane with all before it, over distances that double.
static Value scanLanes(KernelBuilder &b, const Reducer &reducer, Value x) {
  int64_t width = getWidth(x);
  Value identity = reducer.getIdentity(width).front();
  for (int64_t distance = 1; distance < width; distance *= 2)
    x = reducer.combineElements(
        vector::ShuffleOp::create(
            b, identity, x,
            llvm::to_vector(llvm::seq(width - distance, 2 * width - distance))),
        x);
  return x;
}

/// Takes a row a vector at a time. That regroups its terms, so it is not for
/// floats, whose running sum could then fall where a term is positive.
static void emitRow(Task &task, ScanOp op, const Index &row, int64_t lanes) {
  KernelBuilder &b = task.b;
  ElementEmitter &elements = task.elements;
  Lines lines = Lines::of(elements.getFusion());
  Reducer reducer(b, op.getCombiner(), getDType(op.getResult()));
  auto scanFrom = [&](const Index &begin, const Index &end, int64_t width,
                      ArrayRef<Value> carry) {
    return b.loop(
        begin, end, carry, [&](const Index &step, ArrayRef<Value> before) {
          Index offset =
              row * lines.length + step * width + task.space.getLanes(width);
          Value own = scanLanes(
              b, reducer, b.splat(elements.emit(op.getInput(), offset), width));
          b.store(elements.getResultBuffer(0), offset,
                  reducer.combineElements(before[0], own));
          return Values{
              reducer.combineElements(before[0], b.getLane(own, width - 1))};
        });
  };
  Index end = lines.findNeededAlong(elements).getEnd();
  Index vectors = task.space.divide(end, lanes);
  scanFrom(vectors * lanes, end, 1,
           scanFrom(0, vectors, lanes, reducer.getIdentity()));
}

void cpu::emitScanKernel(Task &task, ScanOp op) {
  Lines lines = Lines::of(task.elements.getFusion());
  Extents needed = lines.findNeeded(task.elements);
  DType type = getDType(op.getResult());
  if (lines.inner == 1 && !isFloat(type))
    return task.forEachUnit(needed, [&](const Index &row) {
      emitRow(task, op, row, task.getLanes(op.getInput()));
    });

  int64_t columns = std::gcd(lines.inner, needed.getRowLength());
  int64_t parts = lines.inner / columns;
  task.forEachTile(needed, columns, getUnitColumns(type),
                   [&](const Index &row, const Index &first, int64_t width) {
                     emitScan(task.elements, op, task.space.divide(row, parts),
                              task.space.modulo(row, parts) * columns + first +
                                  task.space.getLanes(width));
                   });
}
