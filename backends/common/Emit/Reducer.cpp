//===- Reducer.cpp - Code that combines elements --------------------------===//

#include "xlac/Backends/Common/Reducer.h"

#include "xlac/Backends/Common/Arithmetic.h"
#include "xlac/Dialect/Core/Inference.h"

#include <limits>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using arith::CmpIPredicate;

Reducer::Reducer(KernelBuilder &b, ReduceOp op)
    : b(b), combiner(op.getCombiner()), type(getDType(op.getInput())),
      resultType(getDType(op.getResult())) {}

size_t Reducer::getSize() const { return isArgCombiner(combiner) ? 2 : 1; }

Value Reducer::getExtreme(bool greatest) const {
  Type element = b.getRegisterType(type);
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (isFloat(type))
    return b.real(element, greatest ? infinity : -infinity);
  if (!isSigned(type))
    return b.integer(element, greatest ? -1 : 0);
  int64_t bits = 8 * getByteWidth(type);
  return b.integer(element,
                   greatest ? llvm::maxIntN(bits) : llvm::minIntN(bits));
}

Values Reducer::getIdentity(int64_t width) const {
  Values state;
  if (combiner == Combiner::Sum || combiner == Combiner::Product) {
    int value = combiner == Combiner::Product;
    Type element = b.getRegisterType(type);
    state.push_back(isFloat(type) ? b.real(element, value)
                                  : b.integer(element, value));
  } else {
    state.push_back(
        getExtreme(combiner == Combiner::Min || combiner == Combiner::ArgMin));
  }
  if (isArgCombiner(combiner))
    state.push_back(b.integer(b.getRegisterType(resultType), 0));
  for (Value &value : state)
    value = b.splat(value, width);
  return state;
}

Values Reducer::lift(Value element, const Index &position) const {
  if (!isArgCombiner(combiner))
    return {element};
  return {element, b.resizeInteger(b.materialize(position),
                                   b.getRegisterType(resultType),
                                   /*isSigned=*/true)};
}

/// log(exp(x) + exp(y)), without overflow.
static Value addExponentials(KernelBuilder &b, DType type, Value x, Value y) {
  Value high = emitBinary(b, BinaryKind::Max, type, x, y);
  Value low = emitBinary(b, BinaryKind::Min, type, x, y);
  // The difference of two equal infinities would be NaN.
  Value same = emitCompare(b, Predicate::Eq, type, high, low);
  Value gap = b.apply<arith::SubFOp>(low, high);
  gap = b.select(same, b.real(gap.getType(), 0), gap);
  Value excess = emitUnary(b, UnaryKind::Log1p, type,
                           emitUnary(b, UnaryKind::Exp, type, gap));
  return b.apply<arith::AddFOp>(high, excess);
}

Value Reducer::combineElements(Value lhs, Value rhs) const {
  switch (combiner) {
  case Combiner::Sum:
    return emitBinary(b, BinaryKind::Add, type, lhs, rhs);
  case Combiner::Product:
    return emitBinary(b, BinaryKind::Mul, type, lhs, rhs);
  case Combiner::Min:
    return emitBinary(b, BinaryKind::Min, type, lhs, rhs);
  case Combiner::Max:
    return emitBinary(b, BinaryKind::Max, type, lhs, rhs);
  case Combiner::LogSumExp:
    return addExponentials(b, type, lhs, rhs);
  case Combiner::Replace:
    return rhs;
  case Combiner::ArgMin:
  case Combiner::ArgMax:
    break;
  }
  llvm_unreachable("the state is more than one value");
}

// A NaN never wins, so no state that began as the identity holds one.
static Value isBetter(KernelBuilder &b, Combiner combiner, DType type, Value x,
                      Value y) {
  return emitCompare(
      b, combiner == Combiner::ArgMax ? Predicate::Gt : Predicate::Lt, type, x,
      y);
}

Values Reducer::combine(ArrayRef<Value> lhs, ArrayRef<Value> rhs) const {
  if (!isArgCombiner(combiner))
    return {combineElements(lhs[0], rhs[0])};
  Value ties = emitCompare(b, Predicate::Eq, type, rhs[0], lhs[0]);
  Value winsTie = b.both(ties, b.compare(CmpIPredicate::slt, rhs[1], lhs[1]));
  Value wins = b.apply<arith::OrIOp>(
      isBetter(b, combiner, type, rhs[0], lhs[0]), winsTie);
  return {b.select(wins, rhs[0], lhs[0]), b.select(wins, rhs[1], lhs[1])};
}

Values Reducer::append(ArrayRef<Value> state, ArrayRef<Value> later) const {
  if (!isArgCombiner(combiner))
    return combine(state, later);
  Value wins = isBetter(b, combiner, type, later[0], state[0]);
  return {b.select(wins, later[0], state[0]),
          b.select(wins, later[1], state[1])};
}

Values Reducer::widen(ArrayRef<Value> state, int64_t width) const {
  Values wide = getIdentity();
  for (auto [fill, value] : llvm::zip_equal(wide, state))
    fill = b.widen(value, width, fill);
  return wide;
}

Values Reducer::combineLanes(ArrayRef<Value> state) const {
  int64_t width = llvm::PowerOf2Ceil(getWidth(state.front()));
  Values result = widen(state, width);
  while ((width /= 2) > 0) {
    Values low, high;
    for (Value value : result) {
      low.push_back(b.getLanes(value, 0, width));
      high.push_back(b.getLanes(value, width, width));
    }
    result = combine(low, high);
  }
  return result;
}

Value Reducer::getResult(ArrayRef<Value> state) const { return state.back(); }
