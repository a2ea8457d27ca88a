//===- PanelLayout.cpp - One way to cut weights into panels ---------------===//

#include "PanelLayout.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

PanelLayout PanelLayout::fromNumbers(ArrayRef<int64_t> numbers) {
  return {Shape(numbers.drop_front(4)), numbers[0], numbers[1], numbers[2],
          numbers[3]};
}

Shape PanelLayout::toNumbers() const {
  Shape numbers = {batchDims, groups, width, interleave};
  numbers.append(shape);
  return numbers;
}

Value PanelLayout::pack(CoreBuilder &b, Value weights) const {
  int64_t batch = getNumElements(ArrayRef(shape).take_front(batchDims));
  int64_t depth = getNumElements(ArrayRef(shape).drop_back()) / batch;
  int64_t columns = shape.back() / groups;
  int64_t panels = llvm::divideCeilSigned(columns, width);
  Value packed = b.reshape(weights, {batch, depth, groups, columns});
  if (int64_t missing = panels * width - columns)
    packed = b.pad(packed, b.splat(getDType(weights), {}, 0), {0, 0, 0, 0},
                   {0, 0, 0, missing});
  if (interleave > 1) {
    packed = b.reshape(packed, {batch, depth / interleave, interleave,
                                groups * panels, width});
    packed = b.transpose(packed, {0, 3, 1, 4, 2});
  } else if (depth > 1 && groups * panels > 1) {
    packed = b.reshape(packed, {batch, depth, groups * panels, width});
    packed = b.transpose(packed, {0, 2, 1, 3});
  }

  Shape dims = shape;
  dims.end()[-2] /= interleave;
  dims.back() = width * interleave;
  dims.insert(dims.begin() + batchDims, groups * panels);
  return b.reshape(packed, dims);
}

Value PanelLayout::unpack(CoreBuilder &b, Value packed) const {
  return UnpackOp::create(
      b.getBuilder(), b.getLoc(),
      getTensorType(packed.getContext(), getDType(packed), shape), packed,
      batchDims, groups, interleave);
}
