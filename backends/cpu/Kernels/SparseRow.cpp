//===- SparseRow.cpp - A row with many zeros by a matrix ------------------===//
//
// Reading the weights bounds such a product, and after relu about half of them
// meet a zero. A call first lists the other elements of the row. A unit is then
// one panel of columns.
//
//===----------------------------------------------------------------------===//

#include "RegisterTile.h"

#include "xlac/Backends/Common/Arithmetic.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

bool cpu::isSparseRow(Operation *contraction) {
  auto shape = ContractionShape::of(contraction);
  return contraction->hasAttr(skipsZerosAttrName) && isa<DotOp>(contraction) &&
         shape.type == DType::F32 && shape.batch * shape.rows == 1 &&
         contraction->getOperand(1).getDefiningOp<UnpackOp>();
}

/// Stores the positions of the elements of `row` that are not zero, without a
/// branch, and returns their number.
static Index listNonzeros(Task &task, Value row, const Buffer &positions) {
  KernelBuilder &b = task.b;
  Values count = b.loop(
      0, positions.size, b.integer(b.getOffsetType(), 0),
      [&](const Index &position, ArrayRef<Value> found) {
        b.store(positions,
                b.bind(found.front(), Interval::below(positions.size)),
                b.materialize(position));
        Value bits = b.castTo<arith::BitcastOp>(
            task.elements.emit(row, position), b.getI32Type());
        Value counts = b.castTo<arith::ExtUIOp>(
            b.compare(arith::CmpIPredicate::ne, bits, 0), b.getOffsetType());
        return Values{b.apply<arith::AddIOp>(found.front(), counts)};
      });
  return b.bind(count.front(), {0, positions.size});
}

void cpu::emitSparseRowKernel(Task &task) {
  KernelBuilder &b = task.b;
  auto dot = cast<DotOp>(getHero(task.elements.getFusion()));
  auto shape = ContractionShape::of(dot);
  TileMultiplier multiplier(task, dot.getRhs(), shape, {shape.depth});
  Buffer positions = task.allocateScratch(DType::I64, shape.depth);
  Index count = listNonzeros(task, dot.getLhs(), positions);

  auto emitPanel = [&](const Index &number, int64_t columns) {
    Panel panel = {0, 0, number, columns};
    Coordinates offsets =
        task.getVectors(number * multiplier.getPanelWidth(), columns,
                        task.target.getLanes(shape.type));
    Values sums;
    for (const Index &offset : offsets)
      sums.push_back(
          b.real(b.withWidth(b.getF32Type(), task.space.getWidth(offset)), 0));
    sums = b.loop(
        0, count, sums, [&](const Index &entry, ArrayRef<Value> current) {
          Index depth =
              b.bind(b.load(positions, entry), Interval::below(shape.depth));
          Value element = task.elements.emit(dot.getLhs(), depth);
          Values next;
          for (auto [vector, sum] : llvm::enumerate(current)) {
            Value weights = b.getLanes(
                multiplier.readPanel(panel, vector, depth), 0, getWidth(sum));
            next.push_back(
                emitMultiplyAdd(b, shape.type, element, weights, sum));
          }
          return next;
        });
    task.emitEpilogue(dot, offsets, sums);
  };
  task.forEachUnit(multiplier.getPanels(), [&](const Index &unit) {
    task.withTile(unit, shape.columns, multiplier.getPanelWidth(), emitPanel);
  });
}
