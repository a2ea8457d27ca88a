//===- Lines.cpp - Ops that run along independent lines -------------------===//

#include "xlac/Backends/Common/Lines.h"

#include "xlac/Backends/Common/Reducer.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

Lines Lines::of(FusionOp fusion) {
  Operation *hero = getHero(fusion);
  ArrayRef<int64_t> shape = getShape(hero->getOperand(0));
  if (auto scatter = dyn_cast<ScatterOp>(hero))
    return {1, shape[1], shape[0] + getNumElements(scatter.getIndices())};
  auto scan = dyn_cast<ScanOp>(hero);
  int64_t axis = scan ? scan.getAxis() : std::ssize(shape) - 1;
  return {getNumElements(shape.take_front(axis)),
          getNumElements(shape.drop_front(axis + 1)), shape[axis]};
}

Extents Lines::findNeeded(ElementEmitter &elements) const {
  Extents result = Extents::ofRoots(elements);
  return result.project(result.getBound() / outer, outer)
      .join(result.project(1, inner));
}

Extents Lines::findNeededAlong(ElementEmitter &elements) const {
  Extents result = Extents::ofRoots(elements);
  return result.project(inner, result.getBound() / outer / inner);
}

SortCounts SortCounts::of(ElementEmitter &elements) {
  Lines lines = Lines::of(elements.getFusion());
  Index needed = lines.findNeededAlong(elements).getEnd();
  Value input = getHero(elements.getFusion())->getOperand(0);
  Index keys = Extents::ofTerms(elements, input, Combiner::Max)
                   .project(1, lines.length)
                   .getEnd();
  return {needed, keys, elements.getBuilder().min(needed, keys)};
}

void xlac::emitScan(ElementEmitter &elements, ScanOp op, const Index &outer,
                    const Index &inner) {
  KernelBuilder &b = elements.getBuilder();
  Lines lines = Lines::of(elements.getFusion());
  Reducer reducer(b, op.getCombiner(), getDType(op.getResult()));
  Index end = lines.findNeededAlong(elements).getEnd();
  b.loop(0, end, reducer.getIdentity(b.getSpace().getWidth(inner)),
         [&](const Index &step, ArrayRef<Value> state) {
           Index offset = (outer * lines.length + step) * lines.inner + inner;
           Value total = reducer.combineElements(
               state[0], elements.emit(op.getInput(), offset));
           b.store(elements.getResultBuffer(0), offset, total);
           return Values{total};
         });
}
