//===- ElementEmitter.cpp - Code for elements of a fusion -----------------===//

#include "xlac/Backends/Common/ElementEmitter.h"

#include "xlac/Analysis/Indexing.h"
#include "xlac/Backends/Common/Arithmetic.h"
#include "xlac/Support/Constants.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using arith::CmpIPredicate;

Operation *xlac::getHero(FusionOp fusion) {
  if (fusion.getKind() == FusionKind::Concat)
    return fusion.getRoots().front().getDefiningOp();
  for (Operation &op : *fusion.getBody())
    if (isa<ConvOp, DotOp, ReduceOp, ScanOp, ScatterOp, SortOp, WindowOp>(op))
      return &op;
  return nullptr;
}

ElementEmitter::ElementEmitter(KernelBuilder &b, FusionOp fusion,
                               ArrayRef<Value> pointers, int64_t alignment,
                               FailureEmitter emitFailure)
    : b(b), space(b.getSpace()), fusion(fusion),
      emitFailure(std::move(emitFailure)), roots(fusion.getRoots()) {
  for (Value tensor :
       llvm::concat<Value>(fusion.getInputs(), fusion.getResults())) {
    // A result may take the place of an input of its size.
    bool isInvariant = llvm::none_of(fusion.getResults(), [&](Value result) {
      return getByteSize(result) == getByteSize(tensor);
    });
    buffers.push_back({pointers[buffers.size()], getDType(tensor),
                       getNumElements(tensor), alignment, isInvariant});
  }
  for (CheckOp check : fusion.getBody()->getOps<CheckOp>())
    roots.push_back(check.getCondition());
}

const Buffer *ElementEmitter::findBuffer(Value tensor) const {
  auto argument = dyn_cast<BlockArgument>(skipReshapes(tensor));
  return argument ? &buffers[argument.getArgNumber()] : nullptr;
}

void ElementEmitter::define(Value tensor, const Index &offset, Value elements) {
  emitted[tensor][offset] = elements;
}

Value ElementEmitter::emit(Value tensor, const Index &offset) {
  if (Value current = pinned.lookup(tensor))
    return current;
  if (Value known = emitted[tensor][offset]; b.isVisible(known))
    return known;
  Value elements = isa<BlockArgument>(tensor)
                       ? b.load(*findBuffer(tensor), offset)
                       : emitOp(tensor.getDefiningOp(), offset);
  define(tensor, offset, elements);
  return elements;
}

void ElementEmitter::emitRoots(const Index &offset,
                               function_ref<bool(Value)> selects) {
  // Every load comes before the first store, which may overwrite an input.
  Values elements;
  for (Value root : roots)
    elements.push_back(!selects || selects(root) ? emit(root, offset)
                                                 : nullptr);

  for (auto [number, value] : llvm::enumerate(elements)) {
    if (!value)
      continue;
    if (number < fusion.getNumResults()) {
      b.store(getResultBuffer(number), offset, value);
      continue;
    }
    Value holds = value;
    if (getWidth(holds) > 1)
      holds = vector::ReductionOp::create(b, vector::CombiningKind::AND, holds);
    auto check = static_cast<int32_t>(number - fusion.getNumResults());
    b.ifThen(b.compare(CmpIPredicate::eq, holds, 0),
             [&] { emitFailure(check); });
  }
}

Value ElementEmitter::emitOp(Operation *op, const Index &offset) {
  if (isElementwise(op))
    return emitElementwise(op, offset);
  if (isView(op))
    return emit(op->getOperand(0), getOperandOffset(space, op, offset));
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case([&](ConstantOp constant) { return emitConstant(constant); })
      .Case([&](IotaOp iota) {
        Index position =
            space.delinearize(offset, getShape(iota))[iota.getAxis()];
        return b.resizeInteger(b.materialize(position),
                               b.getRegisterType(getDType(iota.getResult())),
                               /*isSigned=*/true);
      })
      .Case([&](ConcatOp concat) { return emitConcat(concat, offset); })
      .Case([&](PadOp pad) { return emitPad(pad, offset); })
      .Case([&](GatherOp gather) { return emitGather(gather, offset); })
      .Default([](Operation *op) -> Value {
        llvm::report_fatal_error("no element of " +
                                 op->getName().getStringRef() +
                                 " has been pinned");
      });
}

Value ElementEmitter::emitElementwise(Operation *op, const Index &offset) {
  Values x;
  for (Value operand : op->getOperands())
    x.push_back(emit(operand, offset));
  DType from = getDType(op->getOperand(0)), to = getDType(op->getResult(0));
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case([&](UnaryOp op) { return emitUnary(b, op.getKind(), from, x[0]); })
      .Case([&](BinaryOp op) {
        return emitBinary(b, op.getKind(), from, x[0], x[1]);
      })
      .Case([&](CompareOp op) {
        return emitCompare(b, op.getPredicate(), from, x[0], x[1]);
      })
      .Case([&](SelectOp) { return b.select(x[0], x[1], x[2]); })
      .Case([&](ConvertOp) { return emitConvert(b, from, to, x[0]); })
      .Case([&](BitcastOp) {
        return b.castTo<arith::BitcastOp>(x[0], b.getRegisterType(to));
      });
}

/// Hides a denormal from LLVM on a CPU, since parts of its constant folder do
/// not know that the CPU takes it for zero.
template <typename Float>
static Value emitReal(KernelBuilder &b, Type type, Float number) {
  Value value = b.real(type, number);
  if (std::fpclassify(number) != FP_SUBNORMAL || !b.hasVectorUnits())
    return value;
  return b.call(type.isF32() ? "llvm.arithmetic.fence.f32"
                             : "llvm.arithmetic.fence.f64",
                type, value);
}

Value ElementEmitter::emitConstant(ConstantOp op) {
  std::optional<Tensor> element = getSplatElement(op.getValue());
  assert(element && "only splats are fused");
  Type type = b.getRegisterType(element->getDType());
  if (element->getDType() == DType::F32)
    return emitReal(b, type, element->getElements<float>()[0]);
  if (element->getDType() == DType::F64)
    return emitReal(b, type, element->getElements<double>()[0]);
  int64_t bits = 0;
  llvm::copy(element->getBytes(), reinterpret_cast<char *>(&bits));
  return b.integer(type, bits);
}

/// The element at `coordinates` where they are inside `tensor`, seen as
/// `shape`, and `condition` holds, and `fill` elsewhere.
Value ElementEmitter::emitInside(Value tensor, ArrayRef<int64_t> shape,
                                 Coordinates coordinates, Value condition,
                                 Value fill) {
  for (auto [coordinate, size] : llvm::zip_equal(coordinates, shape)) {
    Interval range = space.getRange(coordinate);
    if (range.most < 0 || range.least >= size)
      return fill;
    condition = b.both(condition, b.isBelow(coordinate, size));
    // Clamping lanes one by one would break up a vector load, so leave it to
    // the load to stay inside its buffer.
    if (space.getWidth(coordinate) == 1)
      coordinate = b.clamp(coordinate, Interval::below(size));
  }
  Value element = emit(tensor, space.linearize(coordinates, shape));
  return condition ? b.select(condition, element, fill) : element;
}

Value ElementEmitter::emitPadded(Value tensor, Coordinates coordinates,
                                 Value fill) {
  return emitInside(tensor, getShape(tensor), std::move(coordinates), nullptr,
                    fill);
}

Value ElementEmitter::emitPad(PadOp op, const Index &offset) {
  // Dimensions at the end that get nothing join the one before, so that a
  // vector across them is still a run of the input.
  Shape from(getShape(op.getInput())), to(getShape(op)), lows(op.getLow()),
      gaps(op.getInterior());
  while (to.size() > 1 && from.back() == to.back() && gaps.end()[-2] == 0) {
    int64_t size = to.pop_back_val();
    for (Shape *sizes : {&from, &lows, &gaps})
      sizes->pop_back();
    for (Shape *sizes : {&from, &to, &lows})
      sizes->back() *= size;
  }

  Coordinates coordinates = space.delinearize(offset, to);
  Value onGrid;
  for (auto [coordinate, low, gap] : llvm::zip_equal(coordinates, lows, gaps)) {
    onGrid =
        b.both(onGrid, b.isBelow(space.modulo(coordinate - low, gap + 1), 1));
    coordinate = space.divide(coordinate - low, gap + 1);
  }
  return emitInside(op.getInput(), from, coordinates, onGrid,
                    emit(op.getValue(), 0));
}

Value ElementEmitter::emitConcat(ConcatOp op, const Index &offset) {
  Coordinates coordinates = space.delinearize(offset, getShape(op));
  Value element = arith::ConstantOp::create(
      b, b.getZeroAttr(b.getRegisterType(getDType(op.getResult()))));
  for (Value input : op.getInputs()) {
    element = emitPadded(input, coordinates, element);
    coordinates[op.getAxis()] += -getShape(input)[op.getAxis()];
  }
  return element;
}

Value ElementEmitter::emitGather(GatherOp op, const Index &offset) {
  ArrayRef<int64_t> input = getShape(op.getInput());
  int64_t axis = op.getAxis(), batchDims = op.getBatchDims();
  int64_t batch = getNumElements(input.take_front(batchDims));
  int64_t count = getNumElements(op.getIndices()) / batch;
  Shape shape = {batch,
                 getNumElements(input.slice(batchDims, axis - batchDims)),
                 count, getNumElements(input.drop_front(axis + 1))};

  Coordinates at = space.delinearize(offset, shape);
  Value position =
      emit(op.getIndices(), space.linearize({at[0], at[2]}, {batch, count}));
  shape[2] = input[axis];
  at[2] = b.clamp(position, Interval::below(shape[2]));
  return emit(op.getInput(), space.linearize(at, shape));
}
