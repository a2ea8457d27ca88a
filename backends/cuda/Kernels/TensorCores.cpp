//===- TensorCores.cpp - Multiplying tiles with mma.sync ------------------===//
//
// An instruction gives thread 4g + t of a warp the rows g and g + 8 of the left
// operand, the column g of the right, a quarter of the depth of both by t, and
// the sums of those two rows in the columns 2t and 2t + 1.
//
// A sum does not care in which order the depth comes, nor does a product in
// which order the columns do. Both are permuted such that every access is a
// whole vector. Thread t takes the depths from 4t on. Four instructions take
// one lane each of eight vectors of columns, of which the vectors t and t + 4
// stand for the columns 2t and 2t + 1.
//
//===----------------------------------------------------------------------===//

#include "TensorCores.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::cuda;

/// Of a vector, and so also how many instructions share one read.
static constexpr int64_t lanes = 4;

Seat cuda::getSeatOnTensorCores(IndexSpace &space, const Tiling &tiling,
                                const Index &number) {
  Coordinates at =
      space.delinearize(number, {tiling.threadRows / fragmentRows,
                                 tiling.threadColumns / fragmentColumns,
                                 fragmentRows, fragmentColumns});
  return {at[0] * (fragmentRows * tiling.ownRows) + at[2],
          at[1] * (fragmentColumns * tiling.ownColumns / lanes) + at[3],
          fragmentRows, fragmentColumns};
}

/// The registers of the right fragments of the four instructions that cover
/// eight vectors of columns from `first`.
static std::array<Values, lanes> readRight(Grid &grid, Precision precision,
                                           OperandTile &rhs,
                                           const Index &iteration,
                                           const Index &depth,
                                           const Index &first, const Index &g) {
  Index vector = first + grid.space.divide(g, 2) +
                 grid.space.modulo(g, 2) * fragmentColumns;
  Values rows;
  for (int64_t row = 0; row < lanes; ++row)
    rows.push_back(rhs.read(iteration, depth + row, vector * lanes, lanes));
  std::array<Values, lanes> fragments;
  for (int64_t lane = 0; lane < lanes; ++lane)
    fragments[lane] = grid.nvvm.pack(
        precision, grid.b.fromLanes(llvm::map_to_vector(rows, [&](Value row) {
          return grid.b.getLane(row, lane);
        })));
  return fragments;
}

void cuda::multiplyOnTensorCores(Grid &grid, const Tiling &tiling,
                                 const Seat &seat, OperandTile &lhs,
                                 OperandTile &rhs, const Index &iteration,
                                 const Index &depth,
                                 MutableArrayRef<Value> sums) {
  KernelBuilder &b = grid.b;
  Index g = grid.space.modulo(seat.row, fragmentRows),
        t = grid.space.modulo(seat.vector, fragmentColumns);
  Index own = depth + t * lanes;
  SmallVector<Values> left;
  for (int64_t row = 0; row < tiling.ownRows; ++row)
    left.push_back(grid.nvvm.pack(
        tiling.precision,
        lhs.read(iteration, seat.row + row * seat.rowStep, own, lanes)));

  int64_t vectors = tiling.ownColumns / lanes;
  for (int64_t vector = 0; vector < vectors; vector += 2) {
    std::array<Values, lanes> right =
        readRight(grid, tiling.precision, rhs, iteration, own,
                  seat.vector - t + vector * seat.vectorStep, g);
    for (int64_t row = 0; row < tiling.ownRows; row += 2) {
      Value *upper = &sums[row * vectors + vector], *lower = upper + vectors;
      std::array quarters = {upper, upper + 1, lower, lower + 1};
      std::array<Values, 4> results;
      for (int64_t lane = 0; lane < lanes; ++lane) {
        Values fragment = llvm::map_to_vector(
            quarters, [&](Value *sum) { return b.getLane(*sum, lane); });
        // An instruction takes two registers of each row and column.
        for (size_t k = 0; k < right[lane].size(); k += 2)
          fragment =
              grid.nvvm.multiply(tiling.precision,
                                 {left[row][k], left[row + 1][k],
                                  left[row][k + 1], left[row + 1][k + 1]},
                                 ArrayRef(right[lane]).slice(k, 2), fragment);
        for (auto [result, value] : llvm::zip_equal(results, fragment))
          result.push_back(value);
      }
      for (auto [sum, result] : llvm::zip_equal(quarters, results))
        *sum = b.fromLanes(result);
    }
  }
}
