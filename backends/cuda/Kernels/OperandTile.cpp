//===- OperandTile.cpp - An operand's way through shared memory -----------===//

#include "OperandTile.h"

#include "xlac/Analysis/Indexing.h"

#include <numeric>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cuda;

/// Whether the first two rows of the matrices in `tensor` begin side by side in
/// memory.
static bool isColumnMajor(IndexSpace &space, Value tensor) {
  if (getShape(tensor).drop_back().back() == 1)
    return false;
  Index first = 0, second = getShape(tensor).back();
  for (Operation *view = tensor.getDefiningOp(); view && isView(view);
       view = view->getOperand(0).getDefiningOp()) {
    first = getOperandOffset(space, view, first);
    second = getOperandOffset(space, view, second);
  }
  return second - first == 1;
}

OperandTile::OperandTile(Grid &grid, const Tiling &tiling, Side side,
                         Place place)
    : grid(grid), b(grid.b), space(grid.space), tiling(tiling), side(side),
      place(std::move(place)), op(getHero(grid.elements.getFusion())),
      shape(ContractionShape::of(op)), tensor(op->getOperand(side)),
      sizes{shape.rows, shape.depth}, tile{tiling.getRows(), tiling.depth} {
  // How many neighbours in a row are neighbours in memory.
  int64_t run = getShape(op->getOperand(Right)).drop_back().back();
  if (side == Right) {
    sizes = {shape.depth, shape.columns};
    tile = {tiling.depth, tiling.getColumns()};
    run = shape.columns;
  }
  if (isa<DotOp>(op) && isColumnMajor(space, tensor)) {
    vectorDim = 0;
    run = sizes[0];
  }
  lanes = std::gcd(std::min(tiling.lanes, tile[vectorDim]), run);

  // Padding moves each row to other banks. That is needed where threads that
  // are served together, eight at the least, go to different rows.
  bool crossesRows =
      vectorDim == 0 || (side == Left && (tiling.threadColumns < 8 ||
                                          tiling.getDepthLanes() == 1));
  pitch = tile[1];
  if (crossesRows && pitch > tiling.lanes && !tiling.usesTensorCores())
    pitch += tiling.lanes;
  shared = grid.allocateShared(shape.type, tiling.stages * tile[0] * pitch);
  planPieces();
}

void OperandTile::planPieces() {
  int64_t rows = tile[0] / getLanes(0), columns = tile[1] / getLanes(1);
  // Down a column, threads take just enough to use each sector in full.
  int64_t down = 1;
  if (vectorDim == 0)
    down = std::min(rows, sectorBytes / (lanes * getByteWidth(shape.type)));
  for (int64_t first = 0; first < rows * columns; first += grid.getThreads()) {
    Confined piece = grid.confine(grid.getThread() + first, rows * columns);
    Coordinates at =
        space.delinearize(piece.index, {rows / down, columns, down});
    pieces.push_back({{at[0] * down + at[2], at[1]}, piece.isInside});
  }
}

/// For tensor cores, the vectors in a row are permuted instead of padded. Eight
/// threads that are served together read four vectors of two neighbouring rows
/// on the left, and on the right two vectors of four rows that are four apart.
Index OperandTile::locate(const Index &iteration, const Index &row,
                          const Index &column) {
  Index start =
      (space.modulo(iteration, tiling.stages) * tile[0] + row) * pitch;
  if (!tiling.usesTensorCores())
    return start + column;
  constexpr int64_t vectors = bankBytes / vectorBytes;
  Coordinates at = space.delinearize(
      column, {pitch / (vectors * tiling.lanes), vectors, tiling.lanes});
  Index key = side == Left ? space.modulo(row, 2) * 4
                           : space.modulo(space.divide(row, 4), 4);
  Index vector =
      b.bind(b.apply<arith::XOrIOp>(b.materialize(at[1]), b.materialize(key)),
             Interval::below(vectors));
  return start + (at[0] * vectors + vector) * tiling.lanes + at[2];
}

Value OperandTile::read(const Index &iteration, const Index &row,
                        const Index &column, int64_t width) {
  return b.load(shared, locate(iteration, row, column) + space.getLanes(width));
}

/// The offset of the pixel under a tap of the filter, unless that is padding.
Confined OperandTile::findInConv(const Index &row, const Index &depth) {
  auto conv = cast<ConvOp>(op);
  ArrayRef<int64_t> filter = getShape(conv.getFilter()).drop_back();
  Coordinates tap = space.delinearize(depth, filter);
  Coordinates at = space.delinearize(row, getShape(conv).drop_back());
  Value isInside;
  for (size_t dim = 0; dim + 1 < tap.size(); ++dim) {
    Index pixel = at[dim + 1] * conv.getStrides()[dim] +
                  tap[dim] * conv.getDilations()[dim] - conv.getLow()[dim];
    int64_t size = getShape(tensor)[dim + 1];
    isInside = b.both(isInside, b.isBelow(pixel, size));
    at[dim + 1] = b.clamp(pixel, Interval::below(size));
  }
  at.push_back(place.group * filter.back() + tap.back());
  return {space.linearize(at, getShape(tensor)), isInside};
}

/// The offsets of a piece in `tensor`. If it is not inside, it is zeros.
Confined OperandTile::findSource(const Piece &piece, const Index &iteration) {
  std::array<Index, 2> at = {side == Left ? place.rowTile : iteration,
                             side == Left ? iteration : place.columnTile};
  // Past the last row or column any value will do, but not past the depth.
  Value isInDepth;
  for (auto [dim, position] : llvm::enumerate(at)) {
    int64_t width = getLanes(dim);
    Confined vector = grid.confine(
        position * (tile[dim] / width) + piece.at[dim], sizes[dim] / width);
    position = vector.index * width + space.getLanes(width);
    if (dim == (side == Left ? 1 : 0))
      isInDepth = vector.isInside;
  }
  if (side == Right)
    return {((place.batch * shape.depth + at[0]) * shape.groups + place.group) *
                    shape.columns +
                at[1],
            isInDepth};
  if (isa<DotOp>(op))
    return {(place.batch * shape.rows + at[0]) * shape.depth + at[1],
            isInDepth};
  Confined pixel = findInConv(at[0], at[1]);
  return {pixel.index, b.both(isInDepth, pixel.isInside)};
}

/// The address of the lanes at `offset` of `tensor`, if `cp.async` can copy
/// them. Otherwise null.
Value OperandTile::findAddress(Index offset) {
  if (!grid.options.target.getAsyncCopies() || getLanes(0) > 1 ||
      lanes * getByteWidth(shape.type) < 4)
    return nullptr;
  Value source = tensor;
  for (Operation *view; (view = source.getDefiningOp()) && isView(view);) {
    offset = getOperandOffset(space, view, offset);
    source = view->getOperand(0);
  }
  const Buffer *buffer = grid.elements.findBuffer(source);
  Index first = space.getUniformPart(offset);
  if (!buffer || offset != first + space.getLanes(lanes) ||
      space.modulo(first, lanes) != 0 ||
      !Interval::below(buffer->size).contains(space.getRange(offset)))
    return nullptr;
  return b.getAddress(*buffer, first);
}

void OperandTile::startCopy(const Index &iteration, Value isWanted) {
  for (const Piece &piece : pieces) {
    Confined source = findSource(piece, iteration);
    Value condition = b.both(isWanted, piece.isInside);
    Index row = piece.at[0] * getLanes(0), column = piece.at[1] * getLanes(1);
    if (Value from = findAddress(source.index)) {
      Value to = b.getAddress(shared, locate(iteration, row, column));
      b.ifThen(condition, [&] {
        grid.nvvm.copyAsync(to, from, lanes * getByteWidth(shape.type),
                            source.isInside);
      });
      continue;
    }
    Value value = grid.elements.emit(tensor, source.index);
    if (source.isInside)
      value = b.select(source.isInside, value, grid.getZero(shape.type));
    value = b.splat(value, lanes);
    int64_t width = getLanes(1);
    for (int64_t lane = 0; lane < getLanes(0); ++lane)
      stores.push_back(
          {locate(iteration, row + lane, column) + space.getLanes(width),
           b.getLanes(value, lane, width), condition});
  }
}

void OperandTile::finishCopy() {
  for (const Store &store : std::exchange(stores, {}))
    b.ifThen(store.condition,
             [&] { b.store(shared, store.offset, store.value); });
}
