//===- TileModel.cpp - The sizes and times of register tiles --------------===//

#include "xlac/Backends/Cpu/TileModel.h"

#include "xlac/Backends/Cpu/MultiplyAdd.h"

using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;
using llvm::divideCeilSigned;

WinogradShape::WinogradShape(ConvOp op, ArrayRef<int64_t> points)
    : points(points), patches(getShape(op).drop_back()),
      products(ContractionShape::of(op)) {
  for (auto [dim, count] : llvm::enumerate(points)) {
    pixels.push_back(count - getShape(op.getFilter())[dim] + 1);
    patches[dim + 1] = divideCeilSigned(patches[dim + 1], pixels.back());
  }
  products.batch = getNumElements(points);
  products.rows = getNumElements(patches);
  products.depth = getShape(op.getInput()).back();
  // The transforms need vectors of columns, so rule out any along the depth.
  products.run = 1;
}

EvenSplit::EvenSplit(int64_t total, int64_t limit)
    : count(divideCeilSigned(total, limit)),
      size(divideCeilSigned(total, count)),
      fullCount(total - count * (size - 1)) {}

void EvenSplit::addPiece() {
  int64_t total = fullCount + count * (size - 1);
  size = divideCeilSigned(total, ++count);
  fullCount = total - count * (size - 1);
}

/// Whether the weights have BlockFactors, and each multiply-add takes two
/// steps.
static bool hasFactors(const ContractionShape &shape, TargetAttr target) {
  auto instruction = MultiplyAdd::find(shape.lhsType, target);
  return instruction && instruction->saturates() && shape.rhsType == DType::I16;
}

int64_t cpu::getMaxTileRows(int64_t columns, const ContractionShape &shape,
                            TargetAttr target) {
  // Beside its sums, a tile holds all values of its shorter side and one of the
  // longer, and a product if there is no FMA.
  int64_t vectors = divideCeilSigned(columns, target.getLanes(shape.type));
  int64_t temporaries = target.getFma() ? 0 : 1;
  auto instruction = MultiplyAdd::find(shape.lhsType, target);
  if (instruction)
    temporaries = instruction->getTemporaries();
  int64_t registers = target.getVectorRegisters() - 1 - temporaries;
  // Each row may need a general register for its address.
  constexpr int64_t addressRegisters = 8;
  // Two steps of the weights, two of a row, and two products. The factors are
  // operands in memory.
  if (hasFactors(shape, target))
    return std::clamp<int64_t>((target.getVectorRegisters() - 4) / vectors - 2,
                               1, addressRegisters);
  int64_t rows = 1;
  while (rows < addressRegisters &&
         (rows + 1) * vectors + std::min(rows + 1, vectors) <= registers)
    ++rows;
  return instruction && rows > 1 ? rows - rows % instruction->getRows() : rows;
}

/// Cycles for one step along the depth, on a core that starts two FMAs and two
/// loads a cycle and finishes an FMA in four.
static double getTileCycles(int64_t rows, int64_t vectors) {
  double cycles = std::max({rows * vectors / 2.0, (rows + vectors) / 2.0, 4.0});
  // Among equals, prefer the tile that streams fewer weights from the cache.
  return cycles + 0.05 * vectors;
}

static double getPanelCycles(int64_t rows, int64_t maxRows, int64_t vectors) {
  EvenSplit split(rows, maxRows);
  return split.fullCount * getTileCycles(split.size, vectors) +
         (split.count - split.fullCount) *
             getTileCycles(split.size - 1, vectors);
}

/// Cycles for one of the products, with tiles of `width` columns.
static double getProductCycles(const ContractionShape &shape, int64_t width,
                               TargetAttr target) {
  int64_t lanes = target.getLanes(shape.type);
  int64_t maxRows = getMaxTileRows(width, shape, target);
  if (width < lanes) {
    // Unaligned vectors cost more, and at the end the lanes are added up.
    constexpr double penalty = 1.5, stepsPerTile = 10;
    int64_t steps =
        shape.depth / shape.run * divideCeilSigned(shape.run, lanes);
    return shape.columns * getPanelCycles(shape.rows, maxRows, 1) *
           (penalty * steps + stepsPerTile);
  }
  int64_t total = divideCeilSigned(shape.columns, lanes),
          vectors = width / lanes, panels = total / vectors;
  double cycles = panels * getPanelCycles(shape.rows, maxRows, vectors);
  if (total % vectors != 0)
    cycles += getPanelCycles(shape.rows, maxRows, total % vectors);
  // Starting a tile and storing it take as long as this many steps.
  constexpr int64_t stepsPerTile = 4;
  auto instruction = MultiplyAdd::find(shape.lhsType, target);
  if (!instruction)
    return cycles * (shape.depth + stepsPerTile);
  // One that saturates needs a second multiplication to widen. With
  // factors that serves two steps, which makes Zen 3 a sixth faster.
  double cost = hasFactors(shape, target)  ? 1.7
                : instruction->saturates() ? 2
                                           : 1;
  return cycles *
         (cost * divideCeilSigned(shape.depth, instruction->getInterleave()) +
          stepsPerTile);
}

int64_t cpu::chooseTileColumns(const ContractionShape &shape,
                               TargetAttr target) {
  int64_t lanes = target.getLanes(shape.type), best = lanes;
  auto consider = [&](int64_t width) {
    if (getProductCycles(shape, width, target) <
        getProductCycles(shape, best, target))
      best = width;
  };
  // Factors leave room for few vectors, and the sums of integers take one
  // cycle.
  if (hasFactors(shape, target))
    return std::min(divideCeilSigned(shape.columns, lanes),
                    target.getVectorRegisters() / 8) *
           lanes;
  for (int64_t vectors = 2; vectors <= target.getVectorRegisters() / 2 &&
                            (vectors - 1) * lanes < shape.columns;
       ++vectors)
    consider(vectors * lanes);
  if (shape.columns < lanes && shape.run > 1 &&
      !MultiplyAdd::find(shape.lhsType, target))
    consider(1);
  return best;
}

double cpu::estimateTileCycles(const ContractionShape &shape,
                               TargetAttr target) {
  return shape.batch * shape.groups *
         getProductCycles(shape, chooseTileColumns(shape, target), target);
}

double cpu::estimateCycles(const ContractionShape &shape, TargetAttr target) {
  constexpr double memoryBytesPerCycle = 4;
  double memory = shape.depth * shape.columns * getByteWidth(shape.lhsType) /
                  memoryBytesPerCycle;
  return std::max(estimateTileCycles(shape, target),
                  shape.batch * shape.groups * memory);
}

double cpu::estimateCycles(const WinogradShape &shape, TargetAttr target) {
  // To load, transform and store one vector of one point.
  constexpr double cyclesPerVector = 4;
  const ContractionShape &products = shape.products;
  int64_t lanes = target.getLanes(products.type);
  int64_t vectors = divideCeilSigned(products.depth, lanes) +
                    divideCeilSigned(products.columns, lanes);
  return estimateCycles(products, target) +
         cyclesPerVector * products.batch * products.rows * vectors;
}
