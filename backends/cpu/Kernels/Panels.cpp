//===- Panels.cpp - The right operand of a contraction --------------------===//

#include "Panels.h"

#include "xlac/Analysis/Indexing.h"
#include "xlac/Backends/Common/Arithmetic.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

/// The `core.unpack` that `value` is computed from, element by element.
static UnpackOp findUnpack(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || isa<UnpackOp, ReshapeOp>(op))
    return dyn_cast_if_present<UnpackOp>(op);
  for (Value operand : getAlignedOperands(op))
    if (UnpackOp unpack = findUnpack(operand))
      return unpack;
  return nullptr;
}

/// Whether `value` is computed from the transpose of a matrix in panels.
static bool isTransposeOfPanels(Value value) {
  Operation *op = value.getDefiningOp();
  if (auto transpose = dyn_cast_if_present<TransposeOp>(op))
    return getRank(value) == 2 &&
           findUnpack(skipReshapes(transpose.getInput()));
  return op && llvm::any_of(getAlignedOperands(op), isTransposeOfPanels);
}

PanelReader::PanelReader(Task &task, Value rhs, const ContractionShape &shape)
    : task(task), rhs(rhs), shape(shape), unpack(findUnpack(rhs)) {
  if (unpack && unpack.getInterleave() > 1 && !rhs.getDefiningOp<MaskOp>())
    multiplyAdd = MultiplyAdd::find(shape.lhsType, task.target);
  if (multiplyAdd && !multiplyAdd->takes(rhs))
    multiplyAdd.reset();
  // The weights may have been packed for another of their readers.
  if (unpack && (unpack.getGroups() != shape.groups ||
                 unpack.getInterleave() != getInterleave() ||
                 getNumElements(getShape(rhs).take_front(
                     unpack.getBatchDims())) != shape.batch)) {
    unpack = nullptr;
    multiplyAdd.reset();
  }
  if (multiplyAdd && multiplyAdd->saturates())
    blocks = BlockFactors::match(rhs);
  if (blocks)
    this->rhs = blocks->codes;
  width = chooseWidth();
}

/// The weights may have been packed for another batch size. If they fit in the
/// cache, a tile can have its own best width and read from several panels at no
/// cost.
int64_t PanelReader::chooseWidth() const {
  int64_t best = chooseTileColumns(shape, task.target),
          lanes = task.target.getLanes(shape.type);
  // There the neighbours in memory are along the depth.
  if (!unpack)
    return isTransposeOfPanels(rhs) ? 1 : best;
  int64_t stored = UnpackOp(unpack).getPanelWidth();
  bool isFree = stored % lanes == 0 && best % lanes == 0 &&
                getStoredBytes() <= task.target.getL2Bytes() / 2;
  return isFree ? best : stored;
}

int64_t PanelReader::getStoredBytes() const {
  return getByteSize(unpack ? unpack->getOperand(0) : rhs);
}

const Buffer *PanelReader::findRuns() const {
  if (!unpack || UnpackOp(unpack).getPanelWidth() != width)
    return nullptr;
  return task.elements.findBuffer(unpack->getOperand(0));
}

Index PanelReader::getStart(const Panel &panel) const {
  return ((panel.batch * shape.groups + panel.group) * getCount() +
          panel.number) *
         getRunLength();
}

/// The offsets in `rhs` of `lanes` of a step, from column `first` on.
Index PanelReader::getOffset(const Index &batch, const Index &group,
                             const Index &first, const Index &lanes,
                             const Index &step) const {
  int64_t interleave = getInterleave();
  Index depth = step * interleave + task.space.modulo(lanes, interleave);
  return ((batch * shape.depth + depth) * shape.groups + group) *
             shape.columns +
         first + task.space.divide(lanes, interleave);
}

/// The elements of `rhs` at `offset`. The emitter could find them in the panels
/// itself, but would not know that they are neighbours there.
Value PanelReader::decode(const Index &offset, const Index &storedOffset) {
  if (unpack)
    task.elements.define(unpack, offset,
                         task.elements.emit(unpack.getInput(), storedOffset));
  return emitConvert(task.b, getDType(rhs),
                     multiplyAdd ? multiplyAdd->getRhsType() : shape.type,
                     task.elements.emit(rhs, offset));
}

Value PanelReader::read(const Panel &panel, int64_t first, int64_t count,
                        const Index &step) {
  Index column = panel.number * width + first;
  if (!findRuns())
    return readColumns(panel.batch, panel.group, column, count, step);
  int64_t interleave = getInterleave();
  Index lanes = task.space.getLanes(count * interleave);
  return decode(getOffset(panel.batch, panel.group, column, lanes, step),
                getStart(panel) + (step * width + first) * interleave + lanes);
}

Value PanelReader::readFactors(const Panel &panel, int64_t first, int64_t count,
                               const Index &step) {
  Index block = panel.batch * (shape.depth / blocks->blockRows) +
                task.space.divide(step, getBlockSteps());
  return task.elements.emit(
      blocks->factors, (block * shape.groups + panel.group) * shape.columns +
                           panel.number * width + first +
                           task.space.getLanes(count));
}

Value PanelReader::readColumns(const Index &batch, const Index &group,
                               const Index &first, int64_t count,
                               const Index &step) {
  int64_t interleave = getInterleave();
  Index lanes = task.space.getLanes(count * interleave);
  Index offset = getOffset(batch, group, first, lanes, step);
  if (!unpack)
    return decode(offset, 0);
  int64_t stored = unpack.getPanelWidth();
  Index number = task.space.divide(first, stored);
  Index panel = (batch * shape.groups + group) *
                    llvm::divideCeilSigned(shape.columns, stored) +
                number;
  Index lane = (step - number) * stored + first;
  return decode(offset,
                panel * (shape.depth * stored) + lane * interleave + lanes);
}
