//===- RegisterTile.h - The inner loop of a contraction -------------------===//

#ifndef XLAC_BACKENDS_CPU_KERNELS_REGISTERTILE_H
#define XLAC_BACKENDS_CPU_KERNELS_REGISTERTILE_H

#include "Panels.h"
#include "RowBlocks.h"

#include "xlac/Analysis/Contraction.h"
#include "xlac/Backends/Common/BlockedLoop.h"

namespace xlac::cpu {

/// Elements to fetch at an even pace while a tile is computed.
struct Lookahead {
  Buffer buffer;
  Index start;
  int64_t count;
  /// If tiles share the elements in a way that only a run knows: the distance
  /// from one fetch to the next, in place of a cache line.
  std::optional<Index> pace = std::nullopt;
};

/// Multiplies a few rows by a panel, with the sums in registers.
class TileMultiplier {
public:
  /// Gives elements of a row of the tile, by the counters of the depth loops.
  /// The last of those may have lanes.
  using RowReader = function_ref<mlir::Value(int64_t, ArrayRef<Index>)>;

  /// `depthLoops` are the sizes that make up the depth, outermost first. If
  /// there is only one, `terms` may say that a run needs less of it.
  TileMultiplier(Task &task, mlir::Value rhs, const ContractionShape &shape,
                 ArrayRef<int64_t> depthLoops,
                 std::optional<Extents> terms = std::nullopt);

  PanelReader &getReader() { return reader; }
  int64_t getPanelWidth() const { return reader.getWidth(); }
  int64_t getPanels() const { return reader.getCount(); }
  int64_t getStoredBytes() const { return reader.getStoredBytes(); }
  int64_t getMaxRows() const {
    return getMaxTileRows(getPanelWidth(), shape, task.target);
  }

  /// The weights that `rows` should fetch while they work on `panel`, if any.
  /// The tiles that share a panel take a part of `next` each, so that it
  /// arrives from memory before it is needed.
  SmallVector<Lookahead> getLookahead(const RowTile &rows, const Panel &panel,
                                      const Panel &next) const;

  /// If a panel outgrows the L2 cache, the tiles that share it should take its
  /// depth in this many parts. Otherwise 1.
  Index countParts() const;

  /// Returns the vectors of sums, row by row, over the whole depth or one
  /// `part`. The last vector of a row may have unused lanes.
  Values multiply(int64_t rows, RowReader readRow, const Panel &panel,
                  ArrayRef<Lookahead> lookaheads,
                  const std::optional<Index> &part = std::nullopt);

private:
  struct Tile {
    /// Each of the rows here is as many real ones as an instruction takes.
    int64_t rows, vectors, realRows;
    RowReader readRow;
    const Panel &panel;
    ArrayRef<Lookahead> lookaheads;
  };

  bool waitsForWeights() const;
  bool isPanelTooDeep() const;
  BlockedLoop getDepthLoop(size_t number) const;
  Values emitDepthLoops(const Tile &tile, const Coordinates &counters,
                        ArrayRef<mlir::Value> sums);
  Index getDepthOfRun() const { return terms ? terms->getEnd() : shape.depth; }
  Values emitDepthRange(const Tile &tile, const Index &begin, const Index &end,
                        int64_t most, ArrayRef<mlir::Value> sums);
  Values emitSteps(const Tile &tile, Coordinates counters, int64_t depth,
                   ArrayRef<mlir::Value> sums);
  Values emitStreams(const Tile &tile, const Index &position,
                     ArrayRef<mlir::Value> sums);
  void emitStep(const Tile &tile, ArrayRef<Index> counters,
                MutableArrayRef<mlir::Value> sums);
  void emitTwoSteps(const Tile &tile, ArrayRef<Index> counters,
                    MutableArrayRef<mlir::Value> sums);
  void emitPrefetch(const Tile &tile, const Index &depth);

  mlir::Value readRow(const Tile &tile, int64_t row, Coordinates counters);
  mlir::Value multiplyAdd(mlir::Value left, mlir::Value right, mlir::Value sum,
                          int64_t used);
  int64_t getRowsAtOnce() const;
  int64_t getVectorWidth(const Panel &panel, int64_t vector) const;

  Task &task;
  KernelBuilder &b;
  PanelReader reader;
  /// Their depths are in the steps of `reader`.
  ContractionShape shape;
  Shape depthLoops;
  std::optional<Extents> terms;
  int64_t lanes;
  /// The depth of a step: 1, unless a panel is so narrow that the vectors run
  /// along the depth.
  int64_t stepDepth = 1;
  /// How far the innermost loop is unrolled.
  int64_t steps = 1;
  /// Whether the steps of an iteration lie far apart. The hardware then fetches
  /// ahead in several places of a panel, and keeps more loads in flight.
  bool readsInStreams = false;
};

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_KERNELS_REGISTERTILE_H
