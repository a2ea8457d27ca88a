//===- KernelBuilder.cpp - Values, indices and loops ----------------------===//

#include "xlac/Backends/Common/KernelBuilder.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace xlac;
using arith::CmpIPredicate;

int64_t xlac::getWidth(Value value) {
  auto type = dyn_cast<VectorType>(value.getType());
  return type ? type.getNumElements() : 1;
}

KernelBuilder::KernelBuilder(Location loc, unsigned indexBits, bool vectorUnits)
    : ImplicitLocOpBuilder(loc, loc.getContext()),
      offsetType(getIntegerType(indexBits)), vectorUnits(vectorUnits) {}

bool KernelBuilder::isVisible(Value value) const {
  if (!value)
    return false;
  for (Block *block = getInsertionBlock(); block;) {
    if (block == value.getParentBlock())
      return true;
    Operation *parent = block->getParentOp();
    block = parent ? parent->getBlock() : nullptr;
  }
  return false;
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Type KernelBuilder::getRegisterType(DType type) {
  if (type == DType::Bool || type == DType::F32 || type == DType::F64)
    return getMlirType(getContext(), type);
  return getIntegerType(8 * getByteWidth(type));
}

Type KernelBuilder::withWidth(Type type, int64_t width) {
  type = getElementTypeOrSelf(type);
  return width == 1 ? type : VectorType::get({width}, type);
}

static Value createConstant(KernelBuilder &b, Type type, TypedAttr element) {
  if (auto vector = dyn_cast<VectorType>(type))
    element = DenseElementsAttr::get(vector, element);
  return arith::ConstantOp::create(b, element);
}

Value KernelBuilder::integer(Type type, int64_t value) {
  Type element = getElementTypeOrSelf(type);
  return createConstant(
      *this, type,
      getIntegerAttr(element, APInt(64, value).sextOrTrunc(
                                  element.getIntOrFloatBitWidth())));
}

Value KernelBuilder::real(Type type, double value) {
  return createConstant(*this, type,
                        getFloatAttr(getElementTypeOrSelf(type), value));
}

Value KernelBuilder::splat(Value value, int64_t width) {
  if (getWidth(value) == width)
    return value;
  assert(getWidth(value) == 1 && "vectors of different widths");
  Type type = withWidth(value.getType(), width);
  if (auto constant = value.getDefiningOp<arith::ConstantOp>())
    return createConstant(*this, type, constant.getValue());
  return vector::BroadcastOp::create(*this, type, value);
}

Value KernelBuilder::getLane(Value value, int64_t lane) {
  return getWidth(value) == 1 ? value
                              : vector::ExtractOp::create(*this, value, lane);
}

Value KernelBuilder::getLanes(Value value, int64_t first, int64_t width) {
  if (width == 1)
    return getLane(value, first);
  if (width == getWidth(value))
    return value;
  return vector::ShuffleOp::create(
      *this, value, value, llvm::to_vector(llvm::seq(first, first + width)));
}

Value KernelBuilder::fromLanes(ArrayRef<Value> lanes) {
  if (lanes.size() == 1)
    return lanes.front();
  return vector::FromElementsOp::create(
      *this, withWidth(lanes.front().getType(), std::ssize(lanes)), lanes);
}

Value KernelBuilder::widen(Value value, int64_t width, Value fill) {
  int64_t used = getWidth(value);
  if (used == width)
    return value;
  if (used == 1)
    return vector::InsertOp::create(*this, value, splat(fill, width), 0);
  SmallVector<int64_t> mask;
  for (int64_t lane = 0; lane < width; ++lane)
    mask.push_back(std::min(lane, used));
  return vector::ShuffleOp::create(*this, value, splat(fill, used), mask);
}

void KernelBuilder::unify(Value &lhs, Value &rhs) {
  int64_t width = std::max(getWidth(lhs), getWidth(rhs));
  lhs = splat(lhs, width);
  rhs = splat(rhs, width);
}

Value KernelBuilder::resizeInteger(Value value, Type type, bool isSigned) {
  unsigned from = getElementTypeOrSelf(value).getIntOrFloatBitWidth();
  unsigned to = type.getIntOrFloatBitWidth();
  if (from == to)
    return value;
  if (from > to)
    return castTo<arith::TruncIOp>(value, type);
  return isSigned ? castTo<arith::ExtSIOp>(value, type)
                  : castTo<arith::ExtUIOp>(value, type);
}

Value KernelBuilder::compare(CmpIPredicate predicate, Value lhs, Value rhs) {
  unify(lhs, rhs);
  return arith::CmpIOp::create(*this, predicate, lhs, rhs);
}

Value KernelBuilder::compare(CmpIPredicate predicate, Value lhs, int64_t rhs) {
  return compare(predicate, lhs, integer(lhs.getType(), rhs));
}

Value KernelBuilder::compare(arith::CmpFPredicate predicate, Value lhs,
                             Value rhs) {
  unify(lhs, rhs);
  return arith::CmpFOp::create(*this, predicate, lhs, rhs);
}

Value KernelBuilder::select(Value condition, Value onTrue, Value onFalse) {
  int64_t width =
      std::max({getWidth(condition), getWidth(onTrue), getWidth(onFalse)});
  // A scalar condition on vectors would become a branch.
  condition = splat(condition, width);
  onTrue = splat(onTrue, width);
  return arith::SelectOp::create(*this, condition, onTrue,
                                 splat(onFalse, width));
}

Value KernelBuilder::call(StringRef name, Type result, ValueRange arguments) {
  auto module = getInsertionBlock()->getParent()->getParentOfType<ModuleOp>();
  // Declarations come first in the module, so the search is short.
  auto callee = module.lookupSymbol<LLVM::LLVMFuncOp>(name);
  if (!callee) {
    InsertionGuard guard(*this);
    setInsertionPointToStart(module.getBody());
    callee = LLVM::LLVMFuncOp::create(
        *this, name,
        LLVM::LLVMFunctionType::get(
            result ? result : LLVM::LLVMVoidType::get(getContext()),
            llvm::to_vector(arguments.getTypes())));
  }
  return LLVM::CallOp::create(*this, callee, arguments).getResult();
}

//===----------------------------------------------------------------------===//
// Indices
//===----------------------------------------------------------------------===//

Index KernelBuilder::bind(Value value, Interval range) {
  Index variable = space.addVariable(range, getWidth(value));
  if (!variable.isConstant())
    materialized[variable] =
        resizeInteger(value, offsetType, /*isSigned=*/true);
  return variable;
}

Index KernelBuilder::clamp(Value value, Interval range) {
  Type type = getElementTypeOrSelf(value);
  int64_t most =
      std::min(range.most, llvm::maxIntN(type.getIntOrFloatBitWidth()));
  value = apply<arith::MaxSIOp>(value, range.least);
  return bind(apply<arith::MinSIOp>(value, most), range);
}

Index KernelBuilder::clamp(const Index &index, Interval range) {
  if (index.isConstant())
    return std::clamp(index.getConstant(), range.least, range.most);
  return range.contains(space.getRange(index))
             ? index
             : clamp(materialize(index), range);
}

Index KernelBuilder::min(const Index &lhs, const Index &rhs) {
  Interval difference = space.getRange(lhs - rhs);
  if (difference.most <= 0)
    return lhs;
  if (difference.least >= 0)
    return rhs;
  Interval left = space.getRange(lhs), right = space.getRange(rhs);
  Value value = materialize(lhs);
  return bind(
      apply<arith::MinSIOp>(value, materialize(rhs)),
      {std::min(left.least, right.least), std::min(left.most, right.most)});
}

Index KernelBuilder::max(const Index &lhs, const Index &rhs) {
  return min(lhs * -1, rhs * -1) * -1;
}

Index KernelBuilder::multiply(const Index &lhs, const Index &rhs) {
  if (lhs.isConstant() || rhs.isConstant())
    return rhs.isConstant() ? lhs * rhs.getConstant() : rhs * lhs.getConstant();
  Value first = materialize(lhs);
  return bind(apply<arith::MulIOp>(first, materialize(rhs)),
              {0, space.getRange(lhs).most * space.getRange(rhs).most});
}

Index KernelBuilder::divide(const Index &lhs, const Index &rhs) {
  if (rhs.isConstant())
    return space.divide(lhs, std::max<int64_t>(rhs.getConstant(), 1));
  int64_t most = space.getRange(lhs).most;
  // Many processors divide narrow numbers several times faster.
  Type type = llvm::isInt<32>(std::max(most, space.getRange(rhs).most))
                  ? getI32Type()
                  : offsetType;
  Value dividend = resizeInteger(materialize(lhs), type, /*isSigned=*/true);
  Value divisor =
      resizeInteger(materialize(max(rhs, 1)), type, /*isSigned=*/true);
  if (!vectorUnits || !type.isInteger(32))
    return bind(apply<arith::DivUIOp>(dividend, divisor), {0, most});
  // LLVM's strength reduction hoists no address that depends on an integer
  // division, and computes it anew for each load. This quotient is exact too.
  dividend = castTo<arith::SIToFPOp>(dividend, getF64Type());
  divisor = castTo<arith::SIToFPOp>(divisor, getF64Type());
  return bind(
      castTo<arith::FPToSIOp>(apply<arith::DivFOp>(dividend, divisor), type),
      {0, most});
}

Index KernelBuilder::divideUp(const Index &lhs, const Index &rhs) {
  Index divisor = max(rhs, 1);
  return divide(lhs + divisor - 1, divisor);
}

Coordinates KernelBuilder::delinearize(Index number, ArrayRef<Index> counts) {
  Shape bounds;
  for (const Index &count : counts)
    bounds.push_back(space.getRange(count).most);
  if (llvm::all_of(counts, std::mem_fn(&Index::isConstant)))
    return space.delinearize(number, bounds);

  Coordinates coordinates(counts.size());
  for (size_t dim = counts.size(); dim-- > 0;) {
    Index &at = coordinates[dim];
    if (getNumElements(ArrayRef(bounds).take_front(dim)) == 1) {
      at = std::exchange(number, 0);
    } else if (counts[dim].isConstant()) {
      at = space.modulo(number, bounds[dim]);
      number = space.divide(number, bounds[dim]);
    } else {
      at = std::exchange(number, divide(number, counts[dim]));
      at = at - multiply(number, counts[dim]);
    }
    if (!Interval::below(bounds[dim]).contains(space.getRange(at)))
      at = bind(materialize(at), Interval::below(bounds[dim]));
  }
  return coordinates;
}

Value KernelBuilder::materializeAtom(unsigned number) {
  IndexSpace::Atom atom = space.getAtom(number);
  assert(atom.kind != IndexSpace::Atom::Variable && "used outside of its loop");
  if (atom.kind == IndexSpace::Atom::Lane) {
    SmallVector<APInt> lanes;
    for (int64_t lane = 0; lane < atom.width; ++lane)
      lanes.emplace_back(offsetType.getIntOrFloatBitWidth(), lane);
    return arith::ConstantOp::create(
        *this, DenseElementsAttr::get(VectorType::get({atom.width}, offsetType),
                                      lanes));
  }

  // Unsigned division is the cheaper, so lift the dividend above zero.
  int64_t lift = std::max<int64_t>(
      0, -llvm::divideFloorSigned(space.getRange(atom.dividend).least,
                                  atom.divisor));
  Value dividend = materialize(atom.dividend + lift * atom.divisor);
  if (atom.kind == IndexSpace::Atom::Remainder)
    return apply<arith::RemUIOp>(dividend, atom.divisor);
  Value quotient = apply<arith::DivUIOp>(dividend, atom.divisor);
  return lift == 0 ? quotient : apply<arith::SubIOp>(quotient, lift);
}

Value KernelBuilder::materialize(const Index &index) {
  if (index.isConstant())
    return integer(offsetType, index.getConstant());
  if (auto found = materialized.find(index);
      found != materialized.end() && isVisible(found->second))
    return found->second;

  // Atoms are numbered from the outermost loop inwards, so taking off the last
  // term leaves a sum that is invariant in the innermost loop.
  auto noWrap = arith::IntegerOverflowFlags::nsw;
  Index::Term last = index.getTerms().back();
  Index tail = index.getConstant() != 0 ? index.getConstant() : Index(last);
  Value value;
  if (tail != index) {
    Value lhs = materialize(index - tail), rhs = materialize(tail);
    unify(lhs, rhs);
    value = arith::AddIOp::create(*this, lhs, rhs, noWrap);
  } else if (last.factor != 1) {
    value = materialize(Index({last.atom, 1}));
    value = arith::MulIOp::create(
        *this, value, integer(value.getType(), last.factor), noWrap);
  } else {
    value = materializeAtom(last.atom);
  }
  return materialized[index] = value;
}

Value KernelBuilder::isBelow(const Index &index, int64_t size) {
  if (Interval::below(size).contains(space.getRange(index)))
    return nullptr;
  return compare(CmpIPredicate::ult, materialize(index), size);
}

Value KernelBuilder::isLess(const Index &lhs, const Index &rhs) {
  if (space.getRange(lhs - rhs).most < 0)
    return nullptr;
  Index uniform = space.getUniformPart(lhs), lanes = lhs - uniform;
  Interval range = space.getRange(lanes);
  if (lanes == 0 || space.getWidth(rhs) > 1 || !llvm::isInt<32>(range.least) ||
      !llvm::isInt<32>(range.most + 1)) {
    Value first = materialize(lhs);
    return compare(CmpIPredicate::slt, first, materialize(rhs));
  }
  // What varies is mostly a constant vector, and narrow lanes keep it to as few
  // registers as the elements that are selected.
  Index room = rhs - uniform;
  if (Interval all = space.getRange(room);
      !llvm::isInt<32>(all.least) || !llvm::isInt<32>(all.most))
    room = clamp(room, {range.least, range.most + 1});
  Value first =
      resizeInteger(materialize(lanes), getI32Type(), /*isSigned=*/true);
  return compare(
      CmpIPredicate::slt, first,
      resizeInteger(materialize(room), getI32Type(), /*isSigned=*/true));
}

Value KernelBuilder::both(Value lhs, Value rhs) {
  if (!lhs || !rhs)
    return lhs ? lhs : rhs;
  return apply<arith::AndIOp>(lhs, rhs);
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

Values
KernelBuilder::loop(const Index &begin, const Index &end,
                    ArrayRef<Value> initial,
                    function_ref<Values(const Index &, ArrayRef<Value>)> body) {
  if (space.getRange(end - begin).most <= 0)
    return Values(initial);
  if (end - begin == 1)
    return body(begin, initial);

  Value first = materialize(begin), limit = materialize(end);
  auto op =
      scf::ForOp::create(*this, first, limit, integer(offsetType, 1), initial,
                         [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard guard(*this);
  setInsertionPointToEnd(op.getBody());
  Index counter = bind(op.getInductionVar(), {space.getRange(begin).least,
                                              space.getRange(end).most - 1});
  scf::YieldOp::create(*this, body(counter, Values(op.getRegionIterArgs())));
  return op.getResults();
}

void KernelBuilder::forEach(const Index &begin, const Index &end,
                            function_ref<void(const Index &)> body) {
  loop(begin, end, {}, [&](const Index &counter, ArrayRef<Value>) {
    body(counter);
    return Values();
  });
}

Values KernelBuilder::loopWhile(ArrayRef<Value> initial,
                                function_ref<Value(ArrayRef<Value>)> condition,
                                function_ref<Values(ArrayRef<Value>)> body) {
  TypeRange types = ValueRange(initial).getTypes();
  SmallVector<Location> locations(initial.size(), getLoc());
  auto op = scf::WhileOp::create(*this, types, initial);
  InsertionGuard guard(*this);
  Values before(
      createBlock(&op.getBefore(), {}, types, locations)->getArguments());
  scf::ConditionOp::create(*this, condition(before), before);
  Values after(
      createBlock(&op.getAfter(), {}, types, locations)->getArguments());
  scf::YieldOp::create(*this, body(after));
  return op.getResults();
}

void KernelBuilder::ifThen(Value condition, function_ref<void()> body) {
  if (!condition)
    return body();
  auto op = scf::IfOp::create(*this, condition, /*withElseRegion=*/false);
  InsertionGuard guard(*this);
  setInsertionPoint(op.thenYield());
  body();
}

Value KernelBuilder::ifAll(Value condition, Type type,
                           function_ref<Value()> usual,
                           function_ref<Value()> rare) {
  return ifAll(
             condition, TypeRange(type), [&] { return Values{usual()}; },
             [&] { return Values{rare()}; })
      .front();
}

Values KernelBuilder::ifAll(Value condition, TypeRange types,
                            function_ref<Values()> usual,
                            function_ref<Values()> rare) {
  if (getWidth(condition) > 1)
    condition = vector::ReductionOp::create(*this, vector::CombiningKind::AND,
                                            condition);
  auto op = scf::IfOp::create(*this, types, condition, /*addThenBlock=*/true,
                              /*addElseBlock=*/true);
  InsertionGuard guard(*this);
  setInsertionPointToEnd(op.thenBlock());
  scf::YieldOp::create(*this, usual());
  setInsertionPointToEnd(op.elseBlock());
  scf::YieldOp::create(*this, rare());
  return op.getResults();
}
