//===- Contraction.cpp - Matmul and convolution kernels -------------------===//
//
// A register tile of a few rows by a few vectors sums over the whole depth, and
// goes through the epilogue before it is stored. A unit is one panel of columns
// for one block of rows. The block of the left operand stays in the L2 cache
// from panel to panel, and the panel stays there from tile to tile. A panel
// that is too deep for that is taken in parts, between which the sums of the
// block wait in scratch memory.
//
//===----------------------------------------------------------------------===//

#include "RegisterTile.h"

#include "xlac/Backends/Common/Arithmetic.h"
#include "xlac/Dialect/Core/Inference.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

namespace {
class ContractionEmitter {
public:
  explicit ContractionEmitter(Task &task);

  void emit();

private:
  bool canJoinTaps() const;
  Shape getDepthLoops() const;
  std::optional<Extents> findTerms() const;
  bool hasSmallWeights() const;
  int64_t chooseBlockRows() const;
  std::optional<Lookahead> getNextRows(const Index &first, int64_t rows,
                                       const Panel &panel) const;
  void listRows(const Index &block);
  Index locateRow(const Index &number, const Index &numberInBlock);
  void emitBlock(const Index &block, const Panel &panel);
  void emitTile(const RowTile &rows, const Panel &panel);
  void emitPartOfTile(const RowTile &rows, const Panel &panel,
                      const Index &block, const Index &part);
  Coordinates locateRows(const RowTile &rows);
  Index getStart(const Panel &panel, const Index &row) const;
  Values multiply(ArrayRef<Index> rows, const Panel &panel,
                  ArrayRef<Lookahead> lookaheads,
                  const std::optional<Index> &part = std::nullopt);
  void finish(ArrayRef<Index> rows, const Panel &panel, Values sums);
  Value readLhs(const Panel &panel, const Index &row, ArrayRef<Index> counters);

  Task &task;
  KernelBuilder &b;
  IndexSpace &space;
  Operation *op;
  Value lhs, rhs;
  ContractionShape shape;
  /// Whether the innermost loop runs over a convolution's last taps and its
  /// channels at once.
  bool joinsTaps;
  TileMultiplier multiplier;
  /// The part of the result that a run needs, and the rows of that. Tiles take
  /// those rows one after another, whatever padding lies between them.
  Extents needed, neededRows;
  RowBlocks blocks;
  /// If padding lies between the rows: where those of the current block are.
  std::optional<Buffer> rowList;
  /// Of the depth. If there may be several, the sums of the earlier ones.
  Index parts;
  std::optional<Buffer> totals;
};
} // namespace

ContractionEmitter::ContractionEmitter(Task &task)
    : task(task), b(task.b), space(task.space),
      op(getHero(task.elements.getFusion())), lhs(op->getOperand(0)),
      rhs(op->getOperand(1)), shape(ContractionShape::of(op)),
      joinsTaps(canJoinTaps()),
      multiplier(task, rhs, shape, getDepthLoops(), findTerms()),
      needed(Extents::ofRoots(task.elements)),
      neededRows(needed.project(shape.groups * shape.columns, shape.rows)),
      blocks(b, neededRows.getCount(), multiplier.getMaxRows(),
             chooseBlockRows(), /*isPanelCostly=*/!hasSmallWeights()),
      parts(multiplier.countParts()) {}

bool ContractionEmitter::canJoinTaps() const {
  auto conv = dyn_cast<ConvOp>(op);
  return conv && shape.groups == 1 && conv.getDilations().back() == 1 &&
         !Sliding::of(conv).isPadded() && task.elements.findBuffer(lhs);
}

Shape ContractionEmitter::getDepthLoops() const {
  if (!isa<ConvOp>(op))
    return {shape.depth};
  Shape loops(getShape(rhs).drop_back());
  if (joinsTaps)
    loops.back() *= std::exchange(loops[loops.size() - 2], 1);
  return loops;
}

/// The first part of the depth, if both operands are masked beyond it.
std::optional<Extents> ContractionEmitter::findTerms() const {
  if (!isa<DotOp>(op))
    return std::nullopt;
  Extents left = Extents::ofTerms(task.elements, lhs, Combiner::Sum);
  Extents right = Extents::ofTerms(task.elements, rhs, Combiner::Sum);
  Extents terms = left.project(1, shape.depth)
                      .unite(right.project(shape.columns, shape.depth));
  if (terms.isWhole() || terms.getRowLength() != shape.depth)
    return std::nullopt;
  return terms;
}

/// Weights that stay in the L1 cache are free to read again for each block.
bool ContractionEmitter::hasSmallWeights() const {
  return multiplier.getStoredBytes() / (shape.batch * shape.groups) <=
         task.target.getL1Bytes() / 2;
}

int64_t ContractionEmitter::chooseBlockRows() const {
  int64_t lhsRow =
      std::min(shape.groups * shape.depth,
               getNumElements(lhs) / (shape.batch * shape.rows) + 1);
  int64_t rowBytes =
      (lhsRow + shape.groups * std::min(shape.columns, shape.depth * 8)) *
      getByteWidth(shape.lhsType);
  if (hasSmallWeights())
    return task.target.getL1Bytes() / 2 / rowBytes;
  // Otherwise each block reads all the weights again, so it must not be small,
  // least of all if they come from beyond the L2 cache.
  int64_t tiles =
      multiplier.getStoredBytes() / shape.batch > task.target.getL2Bytes() ? 32
                                                                           : 8;
  return std::max(tiles * multiplier.getMaxRows(),
                  task.target.getL2Bytes() / 2 / rowBytes);
}

Value ContractionEmitter::readLhs(const Panel &panel, const Index &row,
                                  ArrayRef<Index> counters) {
  auto conv = dyn_cast<ConvOp>(op);
  if (!conv)
    return task.elements.emit(
        lhs, (panel.batch * shape.rows + row) * shape.depth + counters.back());

  Coordinates at = space.delinearize(row, getShape(conv).drop_back());
  for (auto [dim, tap] : llvm::enumerate(counters.drop_back()))
    at[dim + 1] = at[dim + 1] * conv.getStrides()[dim] +
                  tap * conv.getDilations()[dim] - conv.getLow()[dim];
  at.push_back(panel.group * (getShape(lhs).back() / shape.groups) +
               counters.back());
  if (joinsTaps)
    return task.elements.emit(lhs, space.linearize(at, getShape(lhs)));
  return task.elements.emitPadded(lhs, at, emitZero(b, shape.lhsType));
}

/// A block would load all its rows from memory at once, while it works on the
/// first panel. So each tile prefetches a part of the corresponding tile of the
/// next block. That pays only if rows do not overlap, which those of most
/// convolutions do.
std::optional<Lookahead>
ContractionEmitter::getNextRows(const Index &first, int64_t rows,
                                const Panel &panel) const {
  const Buffer *buffer = task.elements.findBuffer(lhs);
  if (!buffer || buffer->size != shape.batch * shape.rows * shape.depth ||
      blocks.getCount() == 1 || getByteSize(lhs) <= task.target.getL2Bytes())
    return std::nullopt;
  int64_t share =
      llvm::divideCeilSigned(rows * shape.depth, multiplier.getPanels());
  return Lookahead{*buffer,
                   (first + blocks.getMaxRows()) * shape.depth +
                       panel.number * share,
                   share};
}

/// Finding a row takes divisions, which would outweigh a shallow tile.
void ContractionEmitter::listRows(const Index &block) {
  Index first = blocks.getFirstRow(block);
  neededRows.enumerate(first, blocks.getFirstRow(block + 1),
                       [&](const Index &number, const Index &row) {
                         b.store(*rowList,
                                 b.bind(b.materialize(number - first),
                                        Interval::below(rowList->size)),
                                 b.materialize(row));
                       });
}

Index ContractionEmitter::locateRow(const Index &number,
                                    const Index &numberInBlock) {
  if (!rowList)
    return neededRows.locate(number);
  Index row =
      b.bind(b.load(*rowList, numberInBlock), Interval::below(shape.rows));
  neededRows.assumeInside(row);
  return row;
}

Coordinates ContractionEmitter::locateRows(const RowTile &rows) {
  Coordinates places;
  for (int64_t row = 0; row < rows.count; ++row)
    places.push_back(locateRow(rows.first + row, rows.firstPart + row));
  return places;
}

/// The offset in the result of the first column of `panel` in `row`.
Index ContractionEmitter::getStart(const Panel &panel, const Index &row) const {
  return ((panel.batch * shape.rows + row) * shape.groups + panel.group) *
             shape.columns +
         panel.number * multiplier.getPanelWidth();
}

Values ContractionEmitter::multiply(ArrayRef<Index> rows, const Panel &panel,
                                    ArrayRef<Lookahead> lookaheads,
                                    const std::optional<Index> &part) {
  return multiplier.multiply(
      std::ssize(rows),
      [&](int64_t row, ArrayRef<Index> counters) {
        return readLhs(panel, rows[row], counters);
      },
      panel, lookaheads, part);
}

void ContractionEmitter::finish(ArrayRef<Index> rows, const Panel &panel,
                                Values sums) {
  Coordinates offsets;
  for (const Index &row : rows)
    offsets.append(task.getVectors(getStart(panel, row), panel.columns,
                                   task.target.getLanes(shape.type)));
  for (auto [sum, offset] : llvm::zip_equal(sums, offsets))
    sum = b.getLanes(sum, 0, space.getWidth(offset));
  task.emitEpilogue(op->getResult(0), offsets, sums);
}

void ContractionEmitter::emitPartOfTile(const RowTile &rows, const Panel &panel,
                                        const Index &block, const Index &part) {
  Coordinates places = locateRows(rows);
  Values sums = multiply(places, panel, {}, part);
  int64_t lanes = task.target.getLanes(shape.type);
  int64_t width = multiplier.getPanelWidth();
  int64_t vectors = std::ssize(sums) / rows.count;
  Index first = b.bind(b.materialize(rows.first - blocks.getFirstRow(block)),
                       {0, blocks.getMaxRows() - rows.count});
  Value isFirst = b.isBelow(part, 1);
  for (auto [number, sum] : llvm::enumerate(sums)) {
    Index offset = (first + number / vectors) * width +
                   number % vectors * lanes + space.getLanes(getWidth(sum));
    Value total = emitBinary(b, BinaryKind::Add, shape.type,
                             b.load(*totals, offset), sum);
    sum = b.select(isFirst, sum, total);
    b.store(*totals, offset, sum);
  }
  b.ifThen(b.isLess(parts, part + 2), [&] { finish(places, panel, sums); });
}

void ContractionEmitter::emitTile(const RowTile &rows, const Panel &panel) {
  Coordinates places = locateRows(rows);
  // The epilogue's operands are prefetched while the tile is computed. With
  // small weights a tile is too quick for that, so they are prefetched a block
  // ahead.
  int64_t lead = hasSmallWeights() ? blocks.getMaxRows() : 0;
  for (const Buffer &stream :
       task.getStreams(getNumElements(op->getResult(0)), lhs))
    for (const Index &row : places)
      task.prefetch(stream, getStart(panel, row + lead), panel.columns);

  Panel next = panel;
  next.number += 1;
  SmallVector<Lookahead> lookaheads =
      multiplier.getLookahead(rows, panel, next);
  Index first = panel.batch * shape.rows + places.front();
  if (std::optional<Lookahead> nextRows = getNextRows(first, rows.count, panel))
    lookaheads.push_back(*nextRows);
  finish(places, panel, multiply(places, panel, lookaheads));
}

void ContractionEmitter::emitBlock(const Index &block, const Panel &panel) {
  b.forEach(0, parts, [&](const Index &part) {
    blocks.forEachTile(block, [&](const RowTile &rows) {
      if (totals)
        emitPartOfTile(rows, panel, block, part);
      else
        emitTile(rows, panel);
    });
  });
}

void ContractionEmitter::emit() {
  int64_t pitch = shape.groups * shape.columns;
  Extents batches = needed.project(shape.rows * pitch, shape.batch);
  Index panels = b.divideUp(needed.project(1, shape.columns).getEnd(),
                            multiplier.getPanelWidth());
  Coordinates grid = {batches.getCount(), blocks.getCount(), shape.groups,
                      panels};
  if (neededRows.getRowLength() != shape.rows && !blocks.isFixed())
    rowList = task.allocateScratch(DType::I64, blocks.getMaxRows());
  if (parts != 1)
    totals = task.allocateScratch(shape.type, blocks.getMaxRows() *
                                                  multiplier.getPanelWidth());
  Index units = task.countUnits(grid);
  auto [first, last] = task.takeUnits(space.getRange(units).most, units);
  b.forEach(first, last, [&](const Index &unit) {
    Coordinates at = b.delinearize(unit, grid);
    if (rowList)
      b.ifThen(task.startsRun(unit, first, at[2] + at[3]),
               [&] { listRows(at[1]); });
    Index batch = batches.locate(at[0]);
    task.withTile(at[3], shape.columns, multiplier.getPanelWidth(),
                  [&](const Index &number, int64_t columns) {
                    emitBlock(at[1], {batch, at[2], number, columns});
                  });
  });
}

void cpu::emitContractionKernel(Task &task) { ContractionEmitter(task).emit(); }
