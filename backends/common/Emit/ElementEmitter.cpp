//===- ElementEmitter.cpp - Code for elements of a fusion -----------------===//

#include "xlac/Backends/Common/ElementEmitter.h"

#include "xlac/Analysis/Indexing.h"
#include "xlac/Analysis/Limits.h"
#include "xlac/Analysis/Shift.h"
#include "xlac/Backends/Common/Arithmetic.h"
#include "xlac/Dialect/Core/Visit.h"
#include "xlac/Support/Constants.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using arith::CmpIPredicate;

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
  // LLVM could not move these loads out of a loop with a store or a branch.
  for (MaskOp mask : fusion.getBody()->getOps<MaskOp>())
    if (isa<BlockArgument>(mask.getSize()))
      emitSize(mask.getSize(), getShape(mask)[mask.getAxis()]);
  if (llvm::any_of(fusion.getBody()->getOps<GatherOp>(), findShift))
    for (Value input : fusion.getBody()->getArguments())
      if (getRank(input) == 0)
        emit(input, 0);
}

Index ElementEmitter::emitSize(Value size, int64_t length) {
  auto [index, value] = sizes.lookup({size, length});
  if (!b.isVisible(value)) {
    index = b.clamp(emit(size, 0), {0, length});
    sizes[{size, length}] = {index, b.materialize(index)};
  }
  return index;
}

void ElementEmitter::assumeBelow(const Index &position, Value size) {
  comparisons[size][position] = b.integer(b.getI1Type(), 1);
}

Value ElementEmitter::isKept(MaskOp mask, const Index &offset) {
  Limit limit = Limit::along(getShape(mask), mask.getAxis(), mask.getSize());
  Index position =
      space.modulo(space.divide(offset, limit.stride), limit.getLength());
  if (Value known = comparisons[limit.size][position]; b.isVisible(known))
    return known.getDefiningOp<arith::ConstantOp>() ? nullptr : known;

  Index size = emitSize(limit.size, limit.getLength());
  // Where a vector crosses positions, this form divides no lanes by the stride.
  if (!space.getLaneStride(position))
    return b.isLess(space.modulo(offset, limit.span), size * limit.stride);
  Value isBelow = b.isLess(position, size);
  return comparisons[limit.size][position] = isBelow;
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

//===----------------------------------------------------------------------===//
// Element-wise ops: one overload each, from the operands' elements `x`
//===----------------------------------------------------------------------===//

static Value emitElementwise(KernelBuilder &b, UnaryOp op, ArrayRef<Value> x) {
  return emitUnary(b, op.getKind(), getDType(op.getInput()), x[0]);
}

static Value emitElementwise(KernelBuilder &b, BinaryOp op, ArrayRef<Value> x) {
  return emitBinary(b, op.getKind(), getDType(op.getLhs()), x[0], x[1]);
}

static Value emitElementwise(KernelBuilder &b, CompareOp op,
                             ArrayRef<Value> x) {
  return emitCompare(b, op.getPredicate(), getDType(op.getLhs()), x[0], x[1]);
}

static Value emitElementwise(KernelBuilder &b, SelectOp, ArrayRef<Value> x) {
  return b.select(x[0], x[1], x[2]);
}

static Value emitElementwise(KernelBuilder &b, ConvertOp op,
                             ArrayRef<Value> x) {
  return emitConvert(b, getDType(op.getInput()), getDType(op), x[0]);
}

static Value emitElementwise(KernelBuilder &b, BitcastOp op,
                             ArrayRef<Value> x) {
  return b.castTo<arith::BitcastOp>(x[0], b.getRegisterType(getDType(op)));
}

//===----------------------------------------------------------------------===//
// Other ops that fit in any kernel: one overload each, from the offset
//===----------------------------------------------------------------------===//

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

static Value emitElement(ElementEmitter &elements, IotaOp op,
                         const Index &offset) {
  KernelBuilder &b = elements.getBuilder();
  Index position = b.getSpace().delinearize(offset, getShape(op))[op.getAxis()];
  return b.resizeInteger(b.materialize(position),
                         b.getRegisterType(getDType(op)), /*isSigned=*/true);
}

static Value emitElement(ElementEmitter &elements, ConstantOp op,
                         const Index &) {
  KernelBuilder &b = elements.getBuilder();
  std::optional<Tensor> element = getSplatElement(op.getValue());
  assert(element && "only splats are fused");
  Type type = b.getRegisterType(element->getDType());
  if (element->getDType() == DType::F32)
    return emitReal(b, type, element->getElements<float>()[0]);
  if (element->getDType() == DType::F64)
    return emitReal(b, type, element->getElements<double>()[0]);
  if (element->getDType() == DType::C128) {
    std::complex<double> number =
        element->getElements<std::complex<double>>()[0];
    Value real = emitReal(b, b.getF64Type(), number.real());
    return emitBinary(b, BinaryKind::Complex, DType::F64, real,
                      emitReal(b, b.getF64Type(), number.imag()));
  }
  // The only constant string is all zeros.
  int64_t bits = 0;
  llvm::copy(element->getBytes().take_front(sizeof bits),
             reinterpret_cast<char *>(&bits));
  return b.integer(type, bits);
}

static bool hasMasks(const ElementEmitter &elements) {
  return !elements.getFusion().getBody()->getOps<MaskOp>().empty();
}

/// Whether ifAllBelow() takes `position`.
static bool isRunWithin(IndexSpace &space, const Index &position,
                        int64_t size) {
  return space.getLaneStride(position) == 1 && space.getWidth(position) <= size;
}

/// Elements of `tensor`: from `usual` if all lanes of `position` are below
/// `size`, which the index that it gets then knows, and else from `rare`.
static Value ifAllBelow(KernelBuilder &b, Value tensor, const Index &position,
                        int64_t size, function_ref<Value(const Index &)> usual,
                        function_ref<Value()> rare) {
  IndexSpace &space = b.getSpace();
  int64_t width = space.getWidth(position), starts = size - width + 1;
  Index first = space.getUniformPart(position);
  Value fits = b.isBelow(first, starts);
  if (!fits)
    return usual(position);
  return b.ifAll(
      fits, b.withWidth(b.getRegisterType(getDType(tensor)), width),
      [&] {
        Index known = b.bind(b.materialize(first), Interval::below(starts));
        return b.splat(usual(known + space.getLanes(width)), width);
      },
      [&] { return b.splat(rare(), width); });
}

/// The element at `coordinates` where they are inside `tensor`, seen as
/// `shape`, and `condition` holds, and `fill` elsewhere.
static Value emitInside(ElementEmitter &elements, Value tensor,
                        ArrayRef<int64_t> shape, Coordinates coordinates,
                        Value condition, Value fill) {
  KernelBuilder &b = elements.getBuilder();
  IndexSpace &space = b.getSpace();
  std::optional<size_t> straddling;
  for (auto [dim, coordinate, size] : llvm::enumerate(coordinates, shape)) {
    Interval range = space.getRange(coordinate);
    if (range.most < 0 || range.least >= size)
      return fill;
    // Under masks and shifts, a vector that may cross the edge is computed lane
    // by lane. A branch spares the others that.
    if (!straddling && hasMasks(elements) &&
        isRunWithin(space, coordinate, size) &&
        space.getWidth(space.divide(coordinate, size)) > 1) {
      straddling = dim;
      continue;
    }
    condition = b.both(condition, b.isBelow(coordinate, size));
    // Clamping lanes one by one would break up a vector load, so leave it to
    // the load to stay inside its buffer.
    if (space.getWidth(coordinate) == 1)
      coordinate = b.clamp(coordinate, Interval::below(size));
  }

  Value element;
  if (straddling) {
    Index position = coordinates[*straddling];
    int64_t size = shape[*straddling];
    auto read = [&](const Index &inside) {
      coordinates[*straddling] = inside;
      return elements.emit(tensor, space.linearize(coordinates, shape));
    };
    element = ifAllBelow(b, tensor, position, size, read, [&] {
      Value nearest = read(b.clamp(position, Interval::below(size)));
      return b.select(b.isBelow(position, size), nearest, fill);
    });
  } else {
    element = elements.emit(tensor, space.linearize(coordinates, shape));
  }
  return condition ? b.select(condition, element, fill) : element;
}

static Value emitElement(ElementEmitter &elements, PadOp op,
                         const Index &offset) {
  KernelBuilder &b = elements.getBuilder();
  IndexSpace &space = b.getSpace();
  // Dimensions at the end that get nothing join the one before, so that a
  // vector across them is still a run of the input. With sizes at run time they
  // stay apart if no vector crosses a row, so that each row is tested once.
  Shape from(getShape(op.getInput())), to(getShape(op)), lows(op.getLow()),
      gaps(op.getInterior());
  while (to.size() > 1 && from.back() == to.back() && gaps.end()[-2] == 0) {
    if ((hasMasks(elements) || op.getInput().getDefiningOp<TrimOp>()) &&
        space.getWidth(space.divide(offset, to.back())) == 1)
      break;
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
  return emitInside(elements, op.getInput(), from, coordinates, onGrid,
                    elements.emit(op.getValue(), 0));
}

static Value emitElement(ElementEmitter &elements, ConcatOp op,
                         const Index &offset) {
  KernelBuilder &b = elements.getBuilder();
  IndexSpace &space = b.getSpace();
  Coordinates coordinates = space.delinearize(offset, getShape(op));
  Value element = emitZero(b, getDType(op));
  for (Value input : op.getInputs()) {
    element = elements.emitPadded(input, coordinates, element);
    coordinates[op.getAxis()] += -getShape(input)[op.getAxis()];
  }
  return element;
}

static Value emitElement(ElementEmitter &elements, GatherOp op,
                         const Index &offset) {
  KernelBuilder &b = elements.getBuilder();
  IndexSpace &space = b.getSpace();
  ArrayRef<int64_t> input = getShape(op.getInput());
  int64_t axis = op.getAxis(), batchDims = op.getBatchDims();
  int64_t batch = getNumElements(input.take_front(batchDims));
  int64_t count = getNumElements(op.getIndices()) / batch;
  Shape shape = {batch,
                 getNumElements(input.slice(batchDims, axis - batchDims)),
                 count, getNumElements(input.drop_front(axis + 1))};

  Coordinates at = space.delinearize(offset, shape);
  auto lookUp = [&] {
    Value position = elements.emit(
        op.getIndices(), space.linearize({at[0], at[2]}, {batch, count}));
    shape[2] = input[axis];
    at[2] = b.clamp(position, Interval::below(shape[2]));
    return elements.emit(op.getInput(), space.linearize(at, shape));
  };
  Value shift = findShift(op);
  if (!shift || space.getWidth(at[2]) == 1 || space.getWidth(at[1]) > 1)
    return lookUp();

  // Away from the ends, a shifted vector is still a run of the input.
  int64_t inner = shape[3], length = input[axis] * inner;
  Index column = space.modulo(offset, count * inner);
  if (!isRunWithin(space, column, length))
    return lookUp();
  column += b.clamp(elements.emit(shift, 0), {-count, input[axis]}) * inner;
  auto read = [&](const Index &inside) {
    return elements.emit(op.getInput(), at[1] * length + inside);
  };
  return ifAllBelow(b, op, column, length, read, lookUp);
}

static Value emitElement(ElementEmitter &elements, UnpackOp op,
                         const Index &offset) {
  IndexSpace &space = elements.getBuilder().getSpace();
  ArrayRef<int64_t> shape = getShape(op);
  int64_t batch = getNumElements(shape.take_front(op.getBatchDims()));
  int64_t groups = op.getGroups(), columns = shape.back() / groups;
  int64_t width = op.getPanelWidth(), interleave = op.getInterleave();
  int64_t steps = getNumElements(shape.drop_back()) / batch / interleave;
  Coordinates at =
      space.delinearize(offset, {batch, steps, interleave, groups, columns});
  return elements.emit(
      op.getInput(),
      space.linearize({at[0], at[3], space.divide(at[4], width), at[1],
                       space.modulo(at[4], width), at[2]},
                      {batch, groups, llvm::divideCeilSigned(columns, width),
                       steps, width, interleave}));
}

static Value emitElement(ElementEmitter &elements, StringsOp op,
                         const Index &offset) {
  KernelBuilder &b = elements.getBuilder();
  const Buffer &bytes = *elements.findBuffer(op.getBytes());
  Type word = b.getI64Type(), pair = b.getRegisterType(DType::String);
  auto readUpTo = [&](Value tensor, Value most) {
    Value number =
        b.castTo<arith::ExtSIOp>(elements.emit(tensor, offset), word);
    return b.apply<arith::MinSIOp>(b.apply<arith::MaxSIOp>(number, 0), most);
  };
  Value size = b.integer(word, bytes.size);
  Value start = readUpTo(op.getStarts(), size);
  Value length = readUpTo(op.getLengths(), b.apply<arith::SubIOp>(size, start));
  Value data = b.apply<arith::AddIOp>(
      LLVM::PtrToIntOp::create(b, word, bytes.pointer), start);
  return b.apply<arith::OrIOp>(
      b.castTo<arith::ExtUIOp>(data, pair),
      b.apply<arith::ShLIOp>(b.castTo<arith::ExtUIOp>(length, pair), 64));
}

static Value emitElement(ElementEmitter &elements, MaskOp op,
                         const Index &offset) {
  Value isKept = elements.isKept(op, offset);
  Value element = elements.emit(op.getInput(), offset);
  return isKept ? elements.getBuilder().select(isKept, element,
                                               elements.emit(op.getValue(), 0))
                : element;
}

static Value emitElement(ElementEmitter &elements, TrimOp op,
                         const Index &offset) {
  return elements.emit(op.getInput(), offset);
}

Value ElementEmitter::emitPadded(Value tensor, Coordinates coordinates,
                                 Value fill) {
  return emitInside(*this, tensor, getShape(tensor), std::move(coordinates),
                    nullptr, fill);
}

Value ElementEmitter::emitOp(Operation *operation, const Index &offset) {
  return visitOp<TensorOpInterface>(
      operation, [&]<typename Op>(Op op) -> Value {
        constexpr bool needsSkeleton =
            std::is_same_v<Op, FromWinogradOp> ||
            (Implements<Op, HeroOpInterface> && !std::is_same_v<Op, ConcatOp>);
        if constexpr (needsSkeleton) {
          llvm::report_fatal_error("no element of " + Op::getOperationName() +
                                   " has been pinned");
        } else if constexpr (Op::template hasTrait<IsView>()) {
          return emit(op->getOperand(0), getOperandOffset(space, op, offset));
        } else if constexpr (Op::template hasTrait<IsElementwise>()) {
          Values x;
          for (Value operand : op->getOperands())
            x.push_back(emit(operand, offset));
          return emitElementwise(b, op, x);
        } else {
          return emitElement(*this, op, offset);
        }
      });
}
