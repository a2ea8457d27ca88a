//===- Movement.cpp - Ops that copy elements unchanged --------------------===//

#include "Ops.h"

#include "xlac/Reference/Evaluate.h"

#include <cstring>

using namespace xlac;
using namespace xlac::reference;

namespace {
/// Elements of a tensor at `offset + index * strides`.
struct View {
  int64_t offset = 0;
  Shape strides;
};

/// One loop of a copy, with its steps in bytes.
struct Loop {
  int64_t count = 1, from = 0, to = 0;
};
} // namespace

static View viewAll(const Tensor &tensor) {
  return {0, getStrides(tensor.getShape())};
}

template <int64_t Width>
static void copyPlane(const char *from, char *to, Loop rows, Loop columns) {
  if (columns.from == Width && columns.to == Width) {
    for (int64_t row = 0; row < rows.count; ++row)
      std::memcpy(to + row * rows.to, from + row * rows.from,
                  columns.count * Width);
    return;
  }
  // A transpose goes in strips, whose cache lines serve the following rows.
  int64_t strip = std::abs(columns.from) > Width ? 64 : columns.count;
  for (int64_t first = 0; first < columns.count; first += strip) {
    int64_t end = std::min(first + strip, columns.count);
    for (int64_t row = 0; row < rows.count; ++row)
      for (int64_t column = first; column < end; ++column)
        std::memcpy(to + row * rows.to + column * columns.to,
                    from + row * rows.from + column * columns.from, Width);
  }
}

/// Copies the elements at all indices of `shape` from one view to another.
static void copyView(ArrayRef<int64_t> shape, const Tensor &input,
                     const View &source, Tensor &result, const View &target) {
  if (getNumElements(shape) == 0)
    return;
  int64_t width = getByteWidth(input.getDType());
  SmallVector<Loop> loops;
  for (auto [count, from, to] :
       llvm::zip_equal(shape, source.strides, target.strides)) {
    if (count == 1)
      continue;
    Loop loop = {count, from * width, to * width};
    if (!loops.empty() && loops.back().from == count * loop.from &&
        loops.back().to == count * loop.to)
      loop.count *= loops.pop_back_val().count;
    loops.push_back(loop);
  }
  auto takeInnermost = [&] {
    return loops.empty() ? Loop() : loops.pop_back_val();
  };
  Loop columns = takeInnermost();
  for (Loop &loop : loops)
    if (loop.from == width)
      std::swap(loop, loops.back());
  Loop rows = takeInnermost();

  auto *copy = width == 1   ? copyPlane<1>
               : width == 2 ? copyPlane<2>
               : width == 4 ? copyPlane<4>
               : width == 8 ? copyPlane<8>
                            : copyPlane<16>;
  const char *from = input.getBytes().data() + source.offset * width;
  char *to = result.getMutableBytes().data() + target.offset * width;
  int64_t planes = getNumElements(shape) / (rows.count * columns.count);
  for (int64_t plane = 0; plane < planes; ++plane) {
    int64_t rest = plane, fromOffset = 0, toOffset = 0;
    for (const Loop &loop : llvm::reverse(loops)) {
      fromOffset += rest % loop.count * loop.from;
      toOffset += rest % loop.count * loop.to;
      rest /= loop.count;
    }
    copy(from + fromOffset, to + toOffset, rows, columns);
  }
}

static void fillFrom(const Tensor &input, const View &source, Tensor &result) {
  copyView(result.getShape(), input, source, result, viewAll(result));
}

static void placeAt(const Tensor &input, Tensor &result, const View &target) {
  copyView(input.getShape(), input, viewAll(input), result, target);
}

void reference::select(const Tensor &condition, const Tensor &onTrue,
                       const Tensor &onFalse, Tensor &result) {
  int64_t width = getByteWidth(result.getDType());
  const char *choices[] = {onFalse.getBytes().data(), onTrue.getBytes().data()};
  char *to = result.getMutableBytes().data();
  for (auto [i, holds] : llvm::enumerate(condition.getBytes()))
    std::memcpy(to + i * width, choices[holds != 0] + i * width, width);
}

void reference::broadcast(const Tensor &input, ArrayRef<int64_t> dims,
                          Tensor &result) {
  View source = {0, Shape(result.getRank(), 0)};
  Shape strides = getStrides(input.getShape());
  for (auto [dim, size, stride] :
       llvm::zip_equal(dims, input.getShape(), strides))
    source.strides[dim] = size == 1 ? 0 : stride;
  fillFrom(input, source, result);
}

void reference::transpose(const Tensor &input, ArrayRef<int64_t> permutation,
                          Tensor &result) {
  fillFrom(
      input,
      {0, core::inferTransposeShape(getStrides(input.getShape()), permutation)},
      result);
}

/// The view of `tensor` that takes `counts` elements `steps` apart.
static View viewEvery(const Tensor &tensor, ArrayRef<int64_t> starts,
                      ArrayRef<int64_t> steps, ArrayRef<int64_t> counts) {
  View view = viewAll(tensor);
  for (auto [stride, start, step, count] :
       llvm::zip_equal(view.strides, starts, steps, counts)) {
    view.offset += start * stride;
    // A step that is never taken may be large enough to overflow.
    if (count > 1)
      stride *= step;
  }
  return view;
}

void reference::slice(const Tensor &input, ArrayRef<int64_t> starts,
                      ArrayRef<int64_t> strides, Tensor &result) {
  fillFrom(input, viewEvery(input, starts, strides, result.getShape()), result);
}

void reference::pad(const Tensor &input, const Tensor &value,
                    ArrayRef<int64_t> low, ArrayRef<int64_t> interior,
                    Tensor &result) {
  if (llvm::any_of(value.getBytes(), [](char byte) { return byte != 0; }))
    broadcast(value, {}, result);
  Shape steps(interior);
  for (int64_t &step : steps)
    ++step;
  placeAt(input, result, viewEvery(result, low, steps, input.getShape()));
}

void reference::copyCorner(const Tensor &input, ArrayRef<int64_t> shape,
                           Tensor &result) {
  copyView(shape, input, viewAll(input), result, viewAll(result));
}

void reference::concat(ArrayRef<Tensor> inputs, int64_t axis, Tensor &result) {
  View target = viewAll(result);
  for (const Tensor &input : inputs) {
    placeAt(input, result, target);
    target.offset += input.getShape()[axis] * target.strides[axis];
  }
}

void reference::gather(const Tensor &input, const Tensor &indices, int64_t axis,
                       int64_t batchDims, Tensor &result) {
  ArrayRef<int64_t> shape = input.getShape();
  int64_t tables = getNumElements(shape.take_front(axis));
  int64_t batches = getNumElements(shape.take_front(batchDims));
  int64_t perBatch = indices.getNumElements() / batches;
  int64_t rowBytes = getNumElements(shape.drop_front(axis + 1)) *
                     getByteWidth(input.getDType());
  Tensor wideIndices = convert(indices, DType::I64);
  const char *from = input.getBytes().data();
  char *to = result.getMutableBytes().data();
  for (int64_t table = 0; table < tables; ++table) {
    int64_t batch = table / (tables / batches);
    for (int64_t index :
         wideIndices.getElements<int64_t>().slice(batch * perBatch, perBatch)) {
      int64_t row = std::clamp<int64_t>(index, 0, shape[axis] - 1);
      to = std::copy_n(from + (table * shape[axis] + row) * rowBytes, rowBytes,
                       to);
    }
  }
}

void reference::unpack(const Tensor &input, int64_t batchDims, int64_t groups,
                       int64_t interleave, Tensor &result) {
  ArrayRef<int64_t> shape = input.getShape();
  int64_t batches = getNumElements(shape.take_front(batchDims));
  int64_t rows = getNumElements(shape.drop_front(batchDims + 1).drop_back());
  int64_t panels = shape[batchDims], width = shape.back() / interleave;
  Tensor padded = Tensor::allocate(input.getDType(),
                                   {batches, rows, interleave, panels, width});
  transpose(input.reshape({batches, panels, rows, width, interleave}),
            {0, 2, 4, 1, 3}, padded);
  Tensor columns = result.reshape({batches * rows * interleave * groups,
                                   result.getShape().back() / groups});
  fillFrom(padded, {0, {panels / groups * width, 1}}, columns);
}
