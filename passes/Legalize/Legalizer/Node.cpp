//===- Node.cpp - What a lowering sees of its node ------------------------===//

#include "Node.h"

#include "State/State.h"

#include "xlac/Reference/Evaluate.h"

#include "mlir/Dialect/Traits.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

std::string legalize::detail::toText(Value tensor) {
  return formatType(tensor);
}

std::string legalize::detail::toText(DType type) { return getName(type).str(); }

std::string legalize::detail::toText(ArrayRef<int64_t> list) {
  constexpr size_t maxShown = 16;
  ArrayRef<int64_t> shown = list.take_front(maxShown);
  return llvm::formatv("[{0:$[,]}{1}]",
                       llvm::make_range(shown.begin(), shown.end()),
                       list.size() > maxShown ? ",..." : "");
}

LogicalResult Node::report(const std::string &message) const {
  return emitError(getLoc()) << op.getOp() << ' ' << message;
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
  if (auto constant = constants.find(name); constant != constants.end())
    return toInts(constant->second);
  Attribute attr = getAttr(name);
  if (auto integer = dyn_cast<IntegerAttr>(attr))
    return {integer.getInt()};
  Shape values;
  for (auto integer : cast<ArrayAttr>(attr).getAsRange<IntegerAttr>())
    values.push_back(integer.getInt());
  return values;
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

LogicalResult Node::checkShape(ArrayRef<int64_t> shape) const {
  if (llvm::any_of(shape, [](int64_t size) { return size < 0; }))
    return refuse("has a negative size in {0}", shape);
  if (!isWithinLimits(shape))
    return refuse("needs a tensor of shape {0}, which is too large; the limits "
                  "are {1} elements and {2} dimensions",
                  shape, maxElements, maxRank);
  return success();
}

LogicalResult Node::checkSameShape(ArrayRef<Value> tensors) const {
  for (Value tensor : tensors)
    if (getShape(tensor) != getShape(tensors.front()))
      return refuse("needs inputs of one shape, but has {0} and {1}",
                    tensors.front(), tensor);
  return success();
}

LogicalResult Node::checkPerDimension(StringRef name, ArrayRef<int64_t> list,
                                      Value tensor) const {
  if (std::ssize(list) != getRank(tensor))
    return refuse(
        "needs an entry in '{0}' for each dimension of {1}, but has {2}", name,
        tensor, list);
  return success();
}

std::optional<Shape> Node::findBroadcastShape(ArrayRef<int64_t> lhs,
                                              ArrayRef<int64_t> rhs) {
  Shape shape;
  if (!OpTrait::util::getBroadcastedShape(lhs, rhs, shape))
    return std::nullopt;
  return shape;
}

FailureOr<Values> Node::broadcastInputs() {
  Shape shape;
  for (Value input : inputs) {
    std::optional<Shape> joint = findBroadcastShape(shape, getShape(input));
    if (!joint)
      return refuse("cannot broadcast the shapes {0} and {1} together", shape,
                    getShape(input));
    shape = *joint;
  }
  XLAC_TRY(checkShape(shape));
  Values results;
  for (Value input : inputs)
    results.push_back(broadcastTo(input, shape));
  return results;
}

//===----------------------------------------------------------------------===//
// Building
//===----------------------------------------------------------------------===//

std::optional<Shape> Node::tryEvaluateInts(Value value) {
  std::optional<Tensor> tensor = legalizer.evaluateFor(*this, value);
  return tensor ? std::optional(toInts(*tensor)) : std::nullopt;
}

FailureOr<Tensor> Node::evaluateInput(StringRef name) {
  return evaluate(getInput(name), "its input '" + name + "'");
}

FailureOr<Tensor> Node::evaluate(Value value, const Twine &what) {
  if (std::optional<Tensor> tensor = legalizer.evaluateFor(*this, value))
    return *tensor;
  return refuse("needs {0} at compile time, but {1}", what.str(),
                legalizer.explainUnknown(value));
}

void Node::checkAtRunTime(Value condition, const Twine &message) {
  if (getNumElements(condition) == 0)
    return;
  std::optional<Tensor> known = legalizer.evaluate(condition);
  if (!known || llvm::is_contained(known->getElements<bool>(), false))
    check(condition, message);
}

Value Node::getSize(Value tensor, ArrayRef<int64_t> dims, DType type) {
  int64_t size = 1;
  for (int64_t dim : dims)
    size *= getShape(tensor)[dim];
  return splat(type, {}, static_cast<double>(size));
}

Value Node::integers(DType type, ArrayRef<int64_t> values) {
  return constant(xlac::convert(
      Tensor::copyOf(DType::I64, {std::ssize(values)}, values), type));
}

FailureOr<Values>
Node::buildLoop(int64_t count, ArrayRef<Value> initial,
                function_ref<FailureOr<Values>(Value, ArrayRef<Value>)> body) {
  if (count <= 0)
    return Values(initial);
  if (!llvm::isInt<32>(count))
    return refuse("needs a loop of {0} rounds, which is too many", count);
  Values start = {splat(DType::Bool, {}, 1), splat(DType::I32, {}, 0)};
  llvm::append_range(start, initial);

  Block *block = getState().createBlock();
  Values arguments, next;
  for (Value value : start)
    arguments.push_back(block->addArgument(value.getType(), getLoc()));
  {
    OpBuilder::InsertionGuard guard(getBuilder());
    getBuilder().setInsertionPointToEnd(block);
    Values results =
        XLAC_TRY(body(arguments[1], ArrayRef(arguments).drop_front(2)));
    Value index = add(arguments[1], splat(DType::I32, {}, 1));
    next = {compare(Predicate::Lt, index, integerSplat(DType::I32, {}, count)),
            index};
    next.append(results);
  }
  auto loop = core::WhileOp::create(getBuilder(), getLoc(),
                                    ValueRange(start).getTypes(), start);
  fillRegion(*this, loop.getRegion(), block, next);
  return Values(loop.getResults().drop_front(2));
}

Value Node::advanceCounter(int64_t amount) {
  State &state = getState();
  Cell cell = state.declareCounter(*this);
  Value count = state.read(cell);
  state.write(cell, add(count, integerSplat(DType::U64, {}, amount)));
  return count;
}

FailureOr<Values> Node::call(Attribute function, ArrayRef<Value> arguments) {
  return legalizer.lowerCall(
      *this, cast<FlatSymbolRefAttr>(function).getValue(), arguments);
}
