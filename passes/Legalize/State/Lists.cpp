//===- Lists.cpp - What TensorList and TensorArray ops share --------------===//

#include "Lists.h"

#include "Builders/Expr.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Shape prepend(int64_t size, ArrayRef<int64_t> shape) {
  Shape result = {size};
  llvm::append_range(result, shape);
  return result;
}

//===----------------------------------------------------------------------===//
// Shapes and capacity
//===----------------------------------------------------------------------===//

FailureOr<List> legalize::createList(Node &node, DType type,
                                     const std::optional<Shape> &statedShape,
                                     int64_t length) {
  if (length < 0)
    return node.refuse("has a negative length, {0}", length);
  List list;
  list.type = type;
  list.capacity = length;
  list.common.varies = length > 0;
  list.length = node.integerSplat(DType::I32, {}, length);
  list.demand = node.integerSplat(DType::I32, {}, 0);
  list.loopDepth = node.getState().loopDepth;
  XLAC_TRY(stateElementShape(node, list, statedShape));
  return list;
}

static bool areCompatible(ArrayRef<int64_t> lhs, ArrayRef<int64_t> rhs) {
  return std::ranges::equal(lhs, rhs, [](int64_t first, int64_t second) {
    return first < 0 || second < 0 || first == second;
  });
}

static LogicalResult checkElementShape(Node &node, const List &list,
                                       ArrayRef<int64_t> shape) {
  std::optional<Shape> known = list.elements
                                   ? Shape(getShape(list.elements).drop_front())
                                   : list.statedShape;
  if (known && !areCompatible(*known, shape))
    return node.refuse("has an element of shape {0} for a list of {1}; all "
                       "elements of a list need one shape",
                       shape, *known);
  return success();
}

LogicalResult legalize::stateElementShape(Node &node, List &list,
                                          const std::optional<Shape> &shape) {
  if (!shape)
    return success();
  XLAC_TRY(checkElementShape(node, list, *shape));
  Shape merged = list.statedShape.value_or(*shape);
  for (auto [size, stated] : llvm::zip_equal(merged, *shape))
    size = std::max(size, stated);
  list.statedShape = merged;
  if (llvm::any_of(merged, [](int64_t size) { return size < 0; }))
    return success();
  return fixElementShape(node, list, merged);
}

LogicalResult legalize::fixElementShape(Node &node, List &list,
                                        ArrayRef<int64_t> shape) {
  XLAC_TRY(checkElementShape(node, list, shape));
  if (list.elements)
    return success();
  Shape whole = prepend(list.capacity, shape);
  XLAC_TRY(node.checkShape(whole));
  list.elements = node.splat(list.type, whole, 0);
  return success();
}

LogicalResult legalize::reserve(Node &node, List &list, int64_t capacity) {
  if (capacity <= list.capacity)
    return success();
  if (list.elements) {
    Shape whole = prepend(capacity, getShape(list.elements).drop_front());
    XLAC_TRY(node.checkShape(whole));
    Shape low(whole.size(), 0), high = low;
    high[0] = capacity - list.capacity;
    list.elements =
        list.capacity == 0
            ? node.splat(list.type, whole, 0)
            : node.pad(list.elements, node.splat(list.type, {}, 0), low, high);
  }
  list.capacity = capacity;
  return success();
}

/// Makes room for `length` elements. If that is not known at compile time,
/// `bound` may limit it.
static LogicalResult makeRoom(Node &node, List &list, Value length,
                              std::optional<int64_t> bound) {
  if (std::optional<Shape> known = node.tryEvaluateInts(length)) {
    // Doubling keeps the copies of a run of pushes linear.
    if (known->front() <= list.capacity)
      return success();
    return reserve(node, list, std::max(known->front(), 2 * list.capacity));
  }
  if (node.getState().loopDepth > list.loopDepth) {
    list.demand = node.max(list.demand, length);
    return success();
  }
  if (!bound)
    return node.evaluate(length, "the new length of its list");
  return reserve(node, list, *bound);
}

LogicalResult legalize::resizeList(Node &node, List &list, Value length) {
  list.length = length;
  list.common.varies = true;
  if (std::optional<Shape> known = node.tryEvaluateInts(length)) {
    int64_t count = known->front();
    if (count < 0)
      return node.refuse("has a negative length, {0}", count);
    XLAC_TRY(reserve(node, list, count));
    if (list.elements)
      list.elements = node.sliceAxis(list.elements, 0, 0, count);
    list.capacity = count;
    return success();
  }
  node.checkAtRunTime(Expr(node, length) >= 0, "the length is negative");
  XLAC_TRY(makeRoom(node, list, length, std::nullopt));
  if (!list.elements)
    return success();
  ArrayRef<int64_t> shape = getShape(list.elements);
  Value isKept = node.compare(Predicate::Lt, node.iota(DType::I32, shape, 0),
                              node.broadcastTo(length, shape));
  list.elements =
      node.select(isKept, list.elements, node.splatLike(list.elements, 0));
  return success();
}

LogicalResult legalize::checkElementType(Node &node, const List &list,
                                         StringRef name) {
  if (node.has(name) && node.getType(name) != list.type)
    return node.refuse("has {0} = {1}, but a list of {2}", name,
                       node.getType(name), list.type);
  return success();
}

std::optional<Shape> legalize::getShapeAttr(Node &node, StringRef name) {
  auto shape = cast_if_present<graph::ShapeAttr>(node.getAttr(name));
  if (!shape || !shape.getDims())
    return std::nullopt;
  return Shape(shape.getDims().asArrayRef());
}

//===----------------------------------------------------------------------===//
// Reading and writing
//===----------------------------------------------------------------------===//

static LogicalResult checkHasElements(Node &node, const List &list) {
  if (!list.elements)
    return node.refuse("reads a list in which nothing has been set, and whose "
                       "element shape is not known");
  return success();
}

static void checkIndices(Node &node, const List &list, Value indices) {
  Expr index(node, indices),
      length(node, node.broadcastTo(list.length, getShape(indices)));
  node.checkAtRunTime((index >= 0) & (index < length),
                      "an index is outside the list");
}

FailureOr<Value> legalize::readItems(Node &node, const List &list,
                                     Value indices) {
  XLAC_TRY(checkHasElements(node, list));
  checkIndices(node, list, indices);
  Shape shape =
      core::inferGatherShape(getShape(list.elements), getShape(indices), 0, 0);
  XLAC_TRY(node.checkShape(shape));
  if (list.capacity == 0)
    return node.splat(list.type, shape, 0);
  return node.gather(list.elements, indices, 0);
}

static LogicalResult storeItems(Node &node, List &list, Value indices,
                                Value items) {
  int64_t rank = getRank(indices), count = getNumElements(indices);
  if (getDType(items) != list.type)
    return node.refuse("puts {0} in a list of {1}", items, list.type);
  if (getShape(items).take_front(rank) != getShape(indices))
    return node.refuse("has {0} indices for {1}", count, items);
  ArrayRef<int64_t> shape = getShape(items).drop_front(rank);
  XLAC_TRY(fixElementShape(node, list, shape));

  // That is how a TensorArray takes the steps of a sequence.
  if (rank == 1 && count == list.capacity &&
      node.tryEvaluateInts(indices) == getSequence(count)) {
    list.elements = items;
    return success();
  }
  int64_t size = getNumElements(shape);
  Value rows = node.reshape(list.elements, {list.capacity, size});
  Value positions = node.reshape(indices, {count});
  rows = node.scatter(Combiner::Replace, rows, positions,
                      node.reshape(items, {count, size}));
  list.elements = node.reshape(rows, getShape(list.elements));
  return success();
}

LogicalResult legalize::writeItems(Node &node, List &list, Value indices,
                                   Value items, bool grows) {
  if (grows && getNumElements(indices) > 0) {
    Expr last(node, node.reduce(Combiner::Max, indices,
                                getSequence(getRank(indices))));
    list.length = node.max(list.length, last + 1);
    XLAC_TRY(makeRoom(node, list, list.length, std::nullopt));
  }
  checkIndices(node, list, indices);
  list.common.varies = true;
  return storeItems(node, list, indices, items);
}

std::optional<Shape> legalize::tryEvaluateSmall(Node &node, Value tensor) {
  constexpr int64_t mostElements = 64;
  DType type = getDType(tensor);
  if ((!isSigned(type) && type != DType::Bool) ||
      getNumElements(tensor) > mostElements)
    return std::nullopt;
  return node.tryEvaluateInts(tensor);
}

Value legalize::createSmall(Node &node, Value model,
                            ArrayRef<int64_t> elements) {
  return node.reshape(node.integers(getDType(model), elements),
                      getShape(model));
}

LogicalResult legalize::pushItem(Node &node, List &list, Value item) {
  Expr index(node, list.length);
  if (list.maxLength)
    node.checkAtRunTime(index < static_cast<double>(*list.maxLength),
                        "the list is full");
  list.length = index + 1;
  XLAC_TRY(makeRoom(node, list, list.length, list.capacity + 1));
  std::optional<Shape> known = tryEvaluateSmall(node, item);
  list.common.join({!known, known});
  return storeItems(node, list, index, item);
}

FailureOr<Value> legalize::popItem(Node &node, List &list) {
  Value last = Expr(node, list.length) - 1;
  Value item = XLAC_TRY(readItems(node, list, last));
  XLAC_TRY(storeItems(node, list, last, node.splatLike(item, 0)));
  list.length = last;
  if (list.common.varies || !list.common.ints)
    return item;
  return createSmall(node, item, *list.common.ints);
}

FailureOr<Value> legalize::stackItems(Node &node, List list) {
  XLAC_TRY(checkHasElements(node, list));
  Tensor known = XLAC_TRY(node.evaluate(list.length, "the length of its list"));
  // After a pop from an empty list the run has failed.
  int64_t length = std::max(known.getElements<int32_t>()[0], 0);
  XLAC_TRY(reserve(node, list, length));
  return node.sliceAxis(list.elements, 0, 0, length);
}

FailureOr<Values> legalize::concatItems(Node &node, const List &list) {
  Value stack = XLAC_TRY(stackItems(node, list));
  ArrayRef<int64_t> shape = getShape(stack);
  if (shape.size() < 2)
    return node.refuse("cannot join scalars");
  return Values{
      node.reshape(stack, prepend(shape[0] * shape[1], shape.drop_front(2))),
      node.integerSplat(DType::I64, {shape[0]}, shape[1])};
}

FailureOr<Value> legalize::splitIntoItems(Node &node, Value tensor) {
  Shape lengths = node.getInts("lengths"), shape(getShape(tensor));
  int64_t count = std::ssize(lengths), total = shape[0];
  shape[0] = count == 0 ? 0 : total / count;
  if (llvm::count(lengths, shape[0]) != count || shape[0] * count != total)
    return node.refuse("needs equal lengths that add up to {0}, but has {1}; "
                       "all elements of a list need one shape",
                       total, lengths);
  return node.reshape(tensor, prepend(count, shape));
}
