//===- SlidingRules.cpp - Padding of convolutions and pooling -------------===//

#include "xlac/Passes/Simplify/Matching.h"
#include "xlac/Passes/Simplify/Rewriting.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

/// If `input` is a tensor with zeros around its spatial dimensions, adds their
/// amounts to `sliding` and gives the pad. A reshape of unit dimensions may lie
/// between, as it does before a 1-D convolution.
static PadOp absorbZeroPad(Value input, Sliding &sliding) {
  auto pad = dyn_cast_or_null<PadOp>(getProducerBeforeReshapes(input));
  if (!pad || !isZero(pad.getValue()) || llvm::sum_of(pad.getInterior()) != 0 ||
      getNumElements(pad.getInput()) == 0 ||
      !differByUnitDims(getShape(pad), getShape(input)))
    return nullptr;
  Shape low = mapDims(pad.getLow(), getShape(pad), getShape(input), 0);
  Shape high = mapDims(pad.getHigh(), getShape(pad), getShape(input), 0);
  if (low.front() + high.front() + low.back() + high.back() != 0)
    return nullptr;
  for (size_t dim : llvm::seq(sliding.low.size())) {
    sliding.low[dim] += low[dim + 1];
    sliding.high[dim] += high[dim + 1];
  }
  return pad;
}

/// The input of `pad`, with the dimensions that `padded` has.
static Value getUnpadded(PadOp pad, Value padded, CoreBuilder &b) {
  return b.reshape(pad.getInput(), mapDims(getShape(pad.getInput()),
                                           getShape(pad), getShape(padded), 1));
}

static Value simplifyOp(ConvOp op, CoreBuilder &b) {
  Sliding sliding = Sliding::of(op);
  PadOp pad = absorbZeroPad(op.getInput(), sliding);
  if (!pad)
    return nullptr;
  return b.conv(getUnpadded(pad, op.getInput(), b), op.getFilter(), sliding,
                op.getGroups());
}

static bool isRelu(Value value) {
  auto op = value.getDefiningOp<BinaryOp>();
  return op && op.getKind() == BinaryKind::Max &&
         llvm::any_of(op.getOperands(), isZero);
}

static Value simplifyOp(WindowOp op, CoreBuilder &b) {
  Sliding sliding = Sliding::of(op);
  ArrayRef<int64_t> sizes = op.getSizes();
  if (getNumElements(sizes) == 1 && !sliding.isPadded()) {
    Shape strides(getRank(op), 1);
    llvm::copy(sliding.strides, strides.begin() + 1);
    return b.slice(op.getInput(), Shape(getRank(op), 0), getShape(op), strides);
  }
  // A reduction shares out one large window, and reads it in order.
  if (sizes == getShape(op.getInput()).drop_front().drop_back() &&
      !sliding.isPadded()) {
    auto spatial = llvm::to_vector(llvm::seq<int64_t>(1, getRank(op) - 1));
    return b.reshape(b.reduce(op.getCombiner(), op.getInput(), spatial),
                     getShape(op));
  }

  PadOp pad = absorbZeroPad(op.getInput(), sliding);
  if (!pad)
    return nullptr;
  // Zeros change no sum, nor the maximum of a window with a result of relu.
  bool isNeverAllPadding = llvm::all_of(llvm::seq(sizes.size()), [&](size_t i) {
    return std::max(sliding.low[i], sliding.high[i]) < sizes[i];
  });
  Combiner combiner = op.getCombiner();
  if (!isNeverAllPadding ||
      !(combiner == Combiner::Sum ||
        (combiner == Combiner::Max && isRelu(pad.getInput()))))
    return nullptr;
  return b.window(combiner, getUnpadded(pad, op.getInput(), b), sizes, sliding);
}

/// Cutting the edges off a convolution is padding its input less.
static Value simplifyOp(SliceOp op, CoreBuilder &b) {
  auto conv = op.getInput().getDefiningOp<ConvOp>();
  ArrayRef<int64_t> shape = getShape(op), whole = getShape(op.getInput());
  if (!conv || !getSoleUser(conv) || shape.front() != whole.front() ||
      shape.back() != whole.back() ||
      llvm::count(op.getStrides(), 1) != getRank(op))
    return nullptr;
  Sliding sliding = Sliding::of(conv);
  for (auto [dim, stride] : llvm::enumerate(sliding.strides)) {
    int64_t before = op.getStarts()[dim + 1];
    int64_t after = whole[dim + 1] - shape[dim + 1] - before;
    sliding.low[dim] -= before * stride;
    sliding.high[dim] -= after * stride;
    if (sliding.low[dim] < 0 || sliding.high[dim] < 0)
      return nullptr;
  }
  return CoreBuilder(b.getBuilder(), conv.getLoc())
      .conv(conv.getInput(), conv.getFilter(), sliding, conv.getGroups());
}

Value simplify::simplifySliding(Operation *op, CoreBuilder &b) {
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<ConvOp, WindowOp, SliceOp>(
          [&](auto typed) { return simplifyOp(typed, b); })
      .Default(Value());
}
