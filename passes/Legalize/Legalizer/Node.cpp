//===- Node.cpp - What a lowering sees of its node ------------------------===//

#include "Node.h"

#include "State/State.h"

#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Reference/Evaluate.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

std::string legalize::detail::toText(DType type) { return getName(type).str(); }

std::string legalize::detail::toText(const Dims &list) {
  constexpr size_t maxShown = 16;
  auto shown =
      llvm::map_to_vector(list.takeFront(maxShown), std::mem_fn(&Size::format));
  return "[" + llvm::join(shown, ",") +
         (list.size() > maxShown ? ",...]" : "]");
}

LogicalResult Node::report(const std::string &message) const {
  InFlightDiagnostic error = emitError(getLoc()) << op.getOp();
  if (auto source = op.getAttrs().getAs<StringAttr>(sourceKey))
    error << " at " << source.getValue();
  return error << ' ' << message;
}

//===----------------------------------------------------------------------===//
// Inputs and attributes
//===----------------------------------------------------------------------===//

ArrayRef<Value> Node::getInputs(StringRef name) const {
  size_t start = 0;
  for (const InputSpec &spec : signature.inputs) {
    size_t count =
        spec.isVariadic ? inputs.size() + 1 - signature.inputs.size() : 1;
    if (spec.name == name)
      return ArrayRef(inputs).slice(start, count);
    start += count;
  }
  llvm_unreachable("the signature has no such input");
}

Attribute Node::getAttr(StringRef name) const {
  const AttrSpec *spec = signature.findAttr(name);
  assert(spec && "the signature has no such attribute");
  Attribute attr = op.getAttrs().get(name);
  return attr ? attr : spec->getDefault(op.getContext());
}

bool Node::has(StringRef name) const {
  return signature.findInput(name) ||
         (signature.findAttr(name) && getAttr(name));
}

static Shape toInts(const Tensor &tensor) {
  return Shape(convert(tensor, DType::I64).getElements<int64_t>());
}

Shape Node::getInts(StringRef name) const {
  if (auto known = knownInputs.find(name); known != knownInputs.end()) {
    assert(known->second.isFixed() && "a `sizes` input needs getSizes()");
    return known->second.getBounds();
  }
  Attribute attr = getAttr(name);
  if (auto integer = dyn_cast<IntegerAttr>(attr))
    return {integer.getInt()};
  Shape values;
  for (auto integer : cast<ArrayAttr>(attr).getAsRange<IntegerAttr>())
    values.push_back(integer.getInt());
  return values;
}

Dims Node::getSizes(StringRef name) const {
  auto known = knownInputs.find(name);
  return known == knownInputs.end() ? Dims(getInts(name))
                                    : resolve(known->second);
}

bool Node::getBool(StringRef name) const {
  return cast<BoolAttr>(getAttr(name)).getValue();
}

double Node::getFloat(StringRef name) const {
  return cast<FloatAttr>(getAttr(name)).getValueAsDouble();
}

StringRef Node::getString(StringRef name) const {
  return cast<StringAttr>(getAttr(name)).getValue();
}

DType Node::getType(StringRef name) const {
  return *toDType(cast<TypeAttr>(getAttr(name)).getValue());
}

//===----------------------------------------------------------------------===//
// TensorFlow's rules
//===----------------------------------------------------------------------===//

FailureOr<int64_t> Node::resolveAxis(int64_t axis, int64_t rank) const {
  if (axis < -rank || axis >= rank)
    return refuse("has axis {0}, but needs one in [{1}, {2})", axis, -rank,
                  rank);
  return axis < 0 ? axis + rank : axis;
}

FailureOr<Shape> Node::resolveAxes(ArrayRef<int64_t> axes, int64_t rank) const {
  Shape resolved;
  for (int64_t axis : axes)
    resolved.push_back(XLAC_TRY(resolveAxis(axis, rank)));
  llvm::sort(resolved);
  if (llvm::adjacent_find(resolved) != resolved.end())
    return refuse("has the same axis twice in {0}", axes);
  return resolved;
}

LogicalResult Node::checkPerDimension(StringRef name, const Dims &list,
                                      Value tensor) const {
  if (std::ssize(list) != getRank(tensor))
    return refuse(
        "needs an entry in '{0}' for each dimension of {1}, but has {2}", name,
        tensor, list);
  return success();
}

//===----------------------------------------------------------------------===//
// Building
//===----------------------------------------------------------------------===//

std::optional<Shape> Node::tryEvaluateInts(Value value) {
  std::optional<Tensor> tensor = legalizer.evaluate(value);
  return tensor ? std::optional(toInts(*tensor)) : std::nullopt;
}

FailureOr<Tensor> Node::evaluateInput(StringRef name) {
  return evaluate(getInput(name), "its input '" + name + "'");
}

FailureOr<Tensor> Node::evaluate(Value value, const Twine &what) {
  if (std::optional<Tensor> tensor = legalizer.evaluate(value))
    return *tensor;
  return refuse("needs {0} at compile time, but {1}", what.str(),
                legalizer.explainUnknown(value));
}

void Node::checkAtRunTime(Value condition, const Twine &message) {
  if (getNumElements(condition) == 0)
    return;
  if (!legalizer.isAlwaysTrue(condition))
    check(condition, message);
}

FailureOr<Values>
Node::buildLoop(Size count, ArrayRef<Value> initial,
                function_ref<FailureOr<Values>(Value, ArrayRef<Value>)> body) {
  count = resolve(count);
  if (isAtMost(count, 0))
    return Values(initial);
  if (!llvm::isInt<32>(count.getBound()))
    return refuse("needs a loop of {0} rounds, which is too many", count);
  auto isBelowCount = [&](Value index) {
    return compare(Predicate::Lt, index, materialize(count, DType::I32));
  };
  Values start = {isAtMost(1, count) ? splat(DType::Bool, {}, 1)
                                     : isBelowCount(splat(DType::I32, {}, 0)),
                  splat(DType::I32, {}, 0)};
  for (Value value : initial)
    start.push_back(trim(value));

  SizeTable &table = legalizer.getSizes();
  Block *block = getState().createBlock();
  Values arguments, next;
  for (Value value : start) {
    arguments.push_back(block->addArgument(value.getType(), getLoc()));
    table.setDims(arguments.back(), getDims(value));
  }
  {
    OpBuilder::InsertionGuard guard(getBuilder());
    getBuilder().setInsertionPointToEnd(block);
    Values results =
        XLAC_TRY(body(arguments[1], ArrayRef(arguments).drop_front(2)));
    Value index = add(arguments[1], splat(DType::I32, {}, 1));
    next = {isBelowCount(index), index};
    if (results.size() > initial.size())
      next[0] = binary(BinaryKind::And, next[0], results.pop_back_val());
    for (auto [result, first] :
         llvm::zip_equal(results, llvm::drop_begin(start, 2)))
      next.push_back(trim(resize(result, getDims(first))));
  }
  auto loop = core::WhileOp::create(getBuilder(), getLoc(),
                                    ValueRange(start).getTypes(), start);
  fillRegion(*this, loop.getRegion(), block, next);
  for (auto [result, first] : llvm::zip_equal(loop.getResults(), start))
    table.setDims(result, getDims(first));
  return Values(loop.getResults().drop_front(2));
}

Value Node::advanceCounter(Size amount) {
  State &state = getState();
  Cell cell = state.declareCounter(*this);
  Value count = state.read(cell);
  state.write(cell, add(count, materialize(amount, DType::U64)));
  return count;
}

FailureOr<Values> Node::call(Attribute function, ArrayRef<Value> arguments) {
  return legalizer.lowerCall(
      *this, cast<FlatSymbolRefAttr>(function).getValue(), arguments);
}
