//===- Winograd.cpp - Convolution in a transformed domain -----------------===//
//
// The result is cut into patches of a few pixels. The input around a patch is
// transformed to as many points as the filter has been. Each point is then a
// matrix product, whose rows are the patches. Transforming the products back
// gives the pixels, which go through the epilogue.
//
// A unit is a band of columns for one block of patches. Both the transformed
// input and the products stay in the task's scratch memory.
//
// The transforms subtract, so they make NaN of an infinite input, and can
// overflow where the plain sum does not. Unless fast math is allowed, a result
// that is not finite is computed again as that plain sum.
//
//===----------------------------------------------------------------------===//

#include "xlac/Support/Winograd.h"

#include "RegisterTile.h"

#include "xlac/Backends/Common/Arithmetic.h"
#include "xlac/Support/FastMath.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;
using llvm::divideCeilSigned;

/// Enough that reading the transformed input again for each band costs little.
static constexpr int64_t vectorsPerBand = 8;

namespace {
/// Scratch memory of [points, patches, width].
struct Planes {
  Planes(Task &task, DType type, int64_t points, int64_t patches,
         int64_t width);

  Index getOffset(const Index &point, const Index &patch,
                  const Index &column) const {
    return point * pitch + patch * width + column;
  }

  int64_t width, pitch;
  Buffer buffer;
};

class WinogradEmitter {
public:
  explicit WinogradEmitter(Task &task);

  void emit();

private:
  using LineTransform = Values (WinogradEmitter::*)(const Winograd &,
                                                    ArrayRef<Value>);

  Value combine(ArrayRef<double> factors, ArrayRef<Value> values);
  Values transformInputLine(const Winograd &transform, ArrayRef<Value> line);
  Values transformOutputLine(const Winograd &transform, ArrayRef<Value> line);
  Values recoverFilterLine(const Winograd &transform, ArrayRef<Value> line);
  Values transformAll(Values values, LineTransform transformLine);

  int64_t chooseBlockRows() const;
  Coordinates countPatches() const;

  void
  forEachPatch(const Index &block,
               function_ref<void(const Coordinates &, const Index &)> body);
  Values readInputs(Coordinates corner, const Index &channel);
  Values sumDirectly(const Coordinates &corner, const Index &vector,
                     int64_t width);
  Values repair(ArrayRef<Value> pixels, function_ref<Values()> recompute);
  void emitInputs(const Index &block);
  void emitProducts(const Index &block, const Index &band);
  void emitOutputs(const Index &block, const Index &band);

  Task &task;
  KernelBuilder &b;
  ConvOp conv;
  Value weights;
  WinogradShape shape;
  SmallVector<Winograd, 3> transforms;
  TileMultiplier multiplier;
  int64_t lanes, panelsPerBand, bandWidth;
  /// How many patches a run needs along the batch and each spatial dimension.
  Coordinates patchCounts;
  RowBlocks blocks;
  Planes inputs, products;
};
} // namespace

// A transform touches all points at once. With a pitch of an odd number of
// cache lines, they fall into different sets of the cache.
Planes::Planes(Task &task, DType type, int64_t points, int64_t patches,
               int64_t width)
    : width(width) {
  int64_t line = cacheLineBytes / getByteWidth(type);
  pitch = (divideCeilSigned(patches * width, line) | 1) * line;
  buffer = task.allocateScratch(type, points * pitch);
}

WinogradEmitter::WinogradEmitter(Task &task)
    : task(task), b(task.b),
      conv(cast<ConvOp>(getHero(task.elements.getFusion()))),
      weights(conv.getFilter().getDefiningOp<FromWinogradOp>().getInput()),
      shape(conv, getShape(weights).drop_back(2)),
      multiplier(task, weights, shape.products, {shape.products.depth}),
      lanes(task.target.getLanes(shape.products.type)),
      panelsPerBand(EvenSplit(multiplier.getPanels(),
                              divideCeilSigned(vectorsPerBand * lanes,
                                               multiplier.getPanelWidth()))
                        .size),
      bandWidth(panelsPerBand * multiplier.getPanelWidth()),
      patchCounts(countPatches()),
      blocks(b, task.countUnits(patchCounts), multiplier.getMaxRows(),
             chooseBlockRows()),
      inputs(task, shape.products.type, shape.products.batch,
             blocks.getMaxRows(), llvm::alignTo(shape.products.depth, lanes)),
      products(task, shape.products.type, shape.products.batch,
               blocks.getMaxRows(), bandWidth) {
  for (auto [points, taps] :
       llvm::zip(shape.points, getShape(conv.getFilter())))
    transforms.emplace_back(points, taps);
}

int64_t WinogradEmitter::chooseBlockRows() const {
  int64_t rowBytes = shape.products.batch * (shape.products.depth + bandWidth) *
                     getByteWidth(shape.products.type);
  // Each block reads all the weights, so large ones need a large block.
  int64_t least = getByteSize(weights) > task.target.getL2Bytes() / 2 ? 9 : 1;
  return std::max(least * multiplier.getMaxRows(),
                  task.target.getL2Bytes() / 2 / rowBytes);
}

Coordinates WinogradEmitter::countPatches() const {
  Extents needed = Extents::ofRoots(task.elements);
  ArrayRef<int64_t> result = getShape(conv->getResult(0));
  Coordinates counts = {needed.project(result, 0).getEnd()};
  for (auto [dim, pixels] : llvm::enumerate(shape.pixels))
    counts.push_back(
        b.divideUp(needed.project(result, dim + 1).getEnd(), pixels));
  return counts;
}

Value WinogradEmitter::combine(ArrayRef<double> factors,
                               ArrayRef<Value> values) {
  // Starting from a factor of one saves a multiplication.
  size_t first = llvm::find(factors, 1.0) - factors.begin();
  Value sum = first < factors.size() ? values[first] : nullptr;
  for (auto [number, factor, value] : llvm::enumerate(factors, values)) {
    if (number == first || factor == 0)
      continue;
    Value scale = b.real(value.getType(), factor);
    if (!sum)
      sum = b.apply<arith::MulFOp>(scale, value);
    else if (factor == 1)
      sum = b.apply<arith::AddFOp>(sum, value);
    else if (factor == -1)
      sum = b.apply<arith::SubFOp>(sum, value);
    else
      sum = emitMultiplyAdd(b, shape.products.type, scale, value, sum);
  }
  return sum;
}

/// The rows of a point and of its negative share their even and odd parts.
Values WinogradEmitter::transformInputLine(const Winograd &transform,
                                           ArrayRef<Value> line) {
  Values points = {combine(transform.input.front(), line)};
  for (size_t point = 1; point + 1 < line.size(); point += 2) {
    SmallVector<double> even(transform.input[point]), odd = even;
    double scale = odd[line.size() - 3];
    for (size_t power = 0; power < line.size(); ++power) {
      (power % 2 == 0 ? odd : even)[power] = 0;
      odd[power] /= scale;
    }
    Values parts = {combine(even, line), combine(odd, line)};
    points.append({combine({1, scale}, parts), combine({1, -scale}, parts)});
  }
  if (line.size() > 1)
    points.push_back(combine(transform.input.back(), line));
  return points;
}

/// Of a point and its negative, even pixels need the sum and odd ones the
/// difference.
Values WinogradEmitter::transformOutputLine(const Winograd &transform,
                                            ArrayRef<Value> line) {
  Values folded(line), pixels;
  for (size_t point = 1; point + 1 < line.size(); point += 2) {
    folded[point] = combine({1, 1}, line.slice(point, 2));
    folded[point + 1] = combine({1, -1}, line.slice(point, 2));
  }
  for (auto [pixel, row] : llvm::enumerate(transform.output)) {
    SmallVector<double> factors(row);
    for (size_t point = 1; point + 1 < line.size(); point += 2) {
      factors[point] = pixel % 2 == 0 ? row[point] : 0;
      factors[point + 1] = pixel % 2 == 0 ? 0 : row[point];
    }
    pixels.push_back(combine(factors, folded));
  }
  return pixels;
}

Values WinogradEmitter::recoverFilterLine(const Winograd &transform,
                                          ArrayRef<Value> line) {
  Values taps;
  for (ArrayRef<double> row : transform.inverse)
    taps.push_back(combine(row, line));
  return taps;
}

/// Transforms the last dimension of `values` and moves it to the front, once
/// for each dimension.
Values WinogradEmitter::transformAll(Values values,
                                     LineTransform transformLine) {
  for (const Winograd &transform : llvm::reverse(transforms)) {
    size_t length = transform.input.size(), lines = values.size() / length;
    Values next;
    for (size_t line = 0; line < lines; ++line) {
      Values results = (this->*transformLine)(
          transform, ArrayRef(values).slice(line * length, length));
      next.resize(lines * results.size());
      for (auto [place, result] : llvm::enumerate(results))
        next[place * lines + line] = result;
    }
    values = std::move(next);
  }
  return values;
}

/// `body` gets the batch and position of the patch's first pixel, and its
/// number in the block.
void WinogradEmitter::forEachPatch(
    const Index &block,
    function_ref<void(const Coordinates &, const Index &)> body) {
  Index first = blocks.getFirstRow(block);
  Index count =
      b.clamp(blocks.getFirstRow(block + 1) - first, {0, blocks.getMaxRows()});
  b.forEach(0, count, [&](const Index &number) {
    Index patch = b.bind(b.materialize(first + number),
                         Interval::below(shape.products.rows));
    Coordinates corner = b.delinearize(patch, patchCounts);
    for (auto [dim, size] : llvm::enumerate(shape.pixels))
      corner[dim + 1] = corner[dim + 1] * size;
    body(corner, number);
  });
}

/// The coordinates of element `number` of a box of `sizes` at `corner`.
static Coordinates getPlace(Coordinates corner, ArrayRef<int64_t> sizes,
                            int64_t number, const Index &channel) {
  for (auto [dim, step] :
       llvm::enumerate(delinearize(number, computeStrides(sizes))))
    corner[dim + 1] += step;
  corner.push_back(channel);
  return corner;
}

/// The inputs of the patch whose first pixel is at `corner`.
Values WinogradEmitter::readInputs(Coordinates corner, const Index &channel) {
  for (auto [dim, low] : llvm::enumerate(conv.getLow()))
    corner[dim + 1] += -low;
  Value zero = b.real(b.getRegisterType(shape.products.type), 0);
  Values values;
  for (int64_t point = 0; point < shape.products.batch; ++point)
    values.push_back(task.elements.emitPadded(
        conv.getInput(), getPlace(corner, shape.points, point, channel), zero));
  return values;
}

/// One vector of each pixel of a patch, as a sum over its window.
Values WinogradEmitter::sumDirectly(const Coordinates &corner,
                                    const Index &vector, int64_t width) {
  DType type = shape.products.type;
  auto getDistance = [strides = computeStrides(shape.points)](
                         int64_t number, ArrayRef<int64_t> box) {
    return linearize(delinearize(number, computeStrides(box)), strides);
  };
  auto addChannel = [&](const Index &channel, ArrayRef<Value> current) {
    Values points;
    for (int64_t point = 0; point < shape.products.batch; ++point)
      points.push_back(multiplier.getReader().readColumns(
          point, 0, vector * lanes, width, channel));
    Values filter = transformAll(points, &WinogradEmitter::recoverFilterLine);
    Values patch = readInputs(corner, channel), sums(current);
    ArrayRef<int64_t> taps = getShape(conv.getFilter()).drop_back(2);
    for (auto [tap, weight] : llvm::enumerate(filter))
      for (auto [pixel, sum] : llvm::enumerate(sums))
        sum = emitMultiplyAdd(
            b, type,
            patch[getDistance(pixel, shape.pixels) + getDistance(tap, taps)],
            weight, sum);
    return sums;
  };
  Values zeros(getNumElements(shape.pixels),
               b.real(b.withWidth(b.getRegisterType(type), width), 0));
  return b.loop(0, shape.products.depth, zeros, addChannel);
}

/// Replaces each lane of `pixels` that is not finite by that of `recompute`.
Values WinogradEmitter::repair(ArrayRef<Value> pixels,
                               function_ref<Values()> recompute) {
  auto isFinite = [&](Value value) {
    Value zeroOrNan = b.apply<arith::SubFOp>(value, value);
    return b.compare(arith::CmpFPredicate::ORD, zeroOrNan, zeroOrNan);
  };
  auto replace = [&] {
    Values repaired = recompute();
    for (auto [again, pixel] : llvm::zip_equal(repaired, pixels))
      again = b.select(isFinite(pixel), pixel, again);
    return repaired;
  };
  // One test of their sum serves all pixels.
  Value sum = combine(SmallVector<double>(pixels.size(), 1), pixels);
  return b.ifAll(
      isFinite(sum), ValueRange(pixels).getTypes(),
      [&] { return Values(pixels); }, replace);
}

void WinogradEmitter::emitInputs(const Index &block) {
  int64_t depth = shape.products.depth;
  auto emitVector = [&](const Coordinates &corner, const Index &patch,
                        const Index &channel) {
    for (auto [point, value] :
         llvm::enumerate(transformAll(readInputs(corner, channel),
                                      &WinogradEmitter::transformInputLine)))
      b.store(inputs.buffer, inputs.getOffset(point, patch, channel), value);
  };
  forEachPatch(block, [&](const Coordinates &corner, const Index &patch) {
    b.forEach(0, divideCeilSigned(depth, lanes), [&](const Index &vector) {
      task.withTile(vector, depth, lanes,
                    [&](const Index &full, int64_t width) {
                      emitVector(corner, patch,
                                 full * lanes + task.space.getLanes(width));
                    });
    });
  });
}

void WinogradEmitter::emitProducts(const Index &block, const Index &band) {
  int64_t points = shape.products.batch, width = multiplier.getPanelWidth();
  Index firstPatch = blocks.getFirstRow(block);
  Index firstPanel = band * panelsPerBand;
  auto emitTile = [&](const RowTile &rows, const Panel &panel) {
    const Index &point = panel.batch;
    Index patch = b.bind(b.materialize(rows.first - firstPatch),
                         {0, blocks.getMaxRows() - rows.count});
    Panel next = panel;
    next.batch = task.space.modulo(point + 1, points);
    next.number += task.space.divide(point + 1, points) * panelsPerBand;
    Values sums = multiplier.multiply(
        rows.count,
        [&](int64_t row, ArrayRef<Index> depth) {
          return b.load(inputs.buffer,
                        inputs.getOffset(point, patch + row, depth.back()));
        },
        panel, multiplier.getLookahead(rows, panel, next));
    int64_t vectors = std::ssize(sums) / rows.count;
    for (auto [number, sum] : llvm::enumerate(sums)) {
      Index column = (panel.number - firstPanel) * width +
                     number % vectors * lanes +
                     task.space.getLanes(getWidth(sum));
      b.store(products.buffer,
              products.getOffset(point, patch + number / vectors, column), sum);
    }
  };
  Index lastPanel = b.min(firstPanel + panelsPerBand, multiplier.getPanels());
  b.forEach(0, points, [&](const Index &point) {
    b.forEach(firstPanel, lastPanel, [&](const Index &panel) {
      task.withTile(panel, shape.products.columns, width,
                    [&](const Index &number, int64_t columns) {
                      blocks.forEachTile(block, [&](const RowTile &rows) {
                        emitTile(rows, {point, 0, number, columns});
                      });
                    });
    });
  });
}

void WinogradEmitter::emitOutputs(const Index &block, const Index &band) {
  ArrayRef<int64_t> result = getShape(conv);
  Index firstVector = band * (bandWidth / lanes);
  auto emitVector = [&](const Coordinates &corner, const Index &patch,
                        const Index &vector, int64_t width) {
    Index inBand = b.bind(b.materialize(vector - firstVector),
                          Interval::below(bandWidth / lanes));
    Values values;
    for (int64_t point = 0; point < shape.products.batch; ++point)
      values.push_back(b.load(
          products.buffer,
          products.getOffset(point, patch,
                             inBand * lanes + task.space.getLanes(width))));
    Values pixels = transformAll(values, &WinogradEmitter::transformOutputLine);
    if (!allowsFastMath(conv))
      pixels =
          repair(pixels, [&] { return sumDirectly(corner, vector, width); });
    for (auto [pixel, value] : llvm::enumerate(pixels)) {
      Coordinates at = getPlace(corner, shape.pixels, pixel,
                                vector * lanes + task.space.getLanes(width));
      task.elements.pin(conv, value);
      task.ifInside(at, result, [&](const Index &offset) {
        task.elements.emitRoots(offset);
      });
    }
  };
  Index lastVector = b.min(firstVector + bandWidth / lanes,
                           divideCeilSigned(result.back(), lanes));
  forEachPatch(block, [&](const Coordinates &corner, const Index &patch) {
    b.forEach(firstVector, lastVector, [&](const Index &vector) {
      task.withTile(vector, result.back(), lanes,
                    [&](const Index &full, int64_t width) {
                      emitVector(corner, patch, full, width);
                    });
    });
  });
}

void WinogradEmitter::emit() {
  int64_t bands = divideCeilSigned(multiplier.getPanels(), panelsPerBand);
  Index units = blocks.getCount() * bands;
  auto [first, last] = task.takeUnits(task.space.getRange(units).most, units);
  b.forEach(first, last, [&](const Index &unit) {
    Index block = task.space.divide(unit, bands),
          band = task.space.modulo(unit, bands);
    b.ifThen(task.startsRun(unit, first, band), [&] { emitInputs(block); });
    emitProducts(block, band);
    emitOutputs(block, band);
  });
}

void cpu::emitWinogradKernel(Task &task) { WinogradEmitter(task).emit(); }
