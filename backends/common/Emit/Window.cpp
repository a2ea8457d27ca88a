//===- Window.cpp - Pooling and depthwise as one --------------------------===//

#include "xlac/Backends/Common/Window.h"

#include "xlac/Backends/Common/Arithmetic.h"
#include "xlac/Backends/Common/Reducer.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

WindowTaps::WindowTaps(ElementEmitter &elements)
    : elements(elements), b(elements.getBuilder()),
      op(getHero(elements.getFusion())) {
  if (auto conv = dyn_cast<ConvOp>(op)) {
    sizes.assign(getShape(conv.getFilter()).drop_back(2));
    sliding = Sliding::of(conv);
  } else {
    auto window = cast<WindowOp>(op);
    sizes.assign(window.getSizes());
    sliding = Sliding::of(window);
    combiner = window.getCombiner();
  }
  Extents terms = Extents::ofTerms(elements, getInput(), combiner);
  for (size_t dim = 1; dim <= sizes.size(); ++dim) {
    Extents real = terms.project(getInputShape(), dim);
    realInputs.push_back(real.getRowLength() == real.getBound()
                             ? real
                             : Extents(elements, real.getBound()));
  }
}

Index WindowTaps::getPosition(size_t dim, const Index &output,
                              const Index &tap) const {
  return output * sliding.strides[dim] + tap * sliding.dilations[dim] -
         sliding.low[dim];
}

Values WindowTaps::forEachTap(
    size_t dim, const Index &output, ArrayRef<Value> initial,
    function_ref<Values(const Index &, const Index &, ArrayRef<Value>)> body)
    const {
  int64_t size = getInputShape()[dim + 1], dilation = sliding.dilations[dim];
  auto getFirstTapFrom = [&](const Index &position) {
    return b.getSpace().divide(
        position - getPosition(dim, output, 0) + (dilation - 1), dilation);
  };
  Index begin = b.max(getFirstTapFrom(0), 0);
  Index end = b.min(getFirstTapFrom(getRealEnd(dim)), sizes[dim]);
  return b.loop(
      begin, end, initial, [&](const Index &tap, ArrayRef<Value> state) {
        Index position = b.bind(b.materialize(getPosition(dim, output, tap)),
                                Interval::below(size));
        assumeReal(dim, position);
        return body(tap, position, state);
      });
}

Value WindowTaps::getIdentity(int64_t width) const {
  return Reducer(b, combiner, getDType(getResult())).getIdentity(width).front();
}

Value WindowTaps::accumulate(Value state, Coordinates pixel, Coordinates tap,
                             const Index &channel) const {
  IndexSpace &space = b.getSpace();
  DType type = getDType(getResult());
  int64_t multiplier = getShape(getResult()).back() / getInputShape().back();
  pixel.push_back(space.divide(channel, multiplier));
  auto conv = dyn_cast<ConvOp>(op);
  DType inputType = getDType(getInput());
  Value fill = conv ? emitZero(b, inputType) : getIdentity(1);
  Value element = elements.emitPadded(getInput(), pixel, fill);
  if (element == fill)
    return state;

  if (!conv)
    return Reducer(b, combiner, type).combineElements(state, element);
  tap.append({Index(0), channel});
  Value weight = elements.emit(
      conv.getFilter(), space.linearize(tap, getShape(conv.getFilter())));
  return emitMultiplyAdd(
      b, type, emitConvert(b, inputType, type, element),
      emitConvert(b, getDType(conv.getFilter()), type, weight), state);
}
