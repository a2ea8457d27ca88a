//===- Lists.cpp - What TensorList and TensorArray ops share --------------===//

#include "Lists.h"

#include "Builders/Spread.h"
#include "Sizes/SizeEvaluator.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// New lists, and the shape of their elements
//===----------------------------------------------------------------------===//

static List createUnset(Node &node, DType type, Size length) {
  List list;
  list.type = type;
  list.capacity = length;
  list.common.varies = length != 0;
  list.length = node.materialize(length, DType::I32);
  list.demand = node.integerSplat(DType::I32, {}, 0);
  list.loopDepth = node.getState().loopDepth;
  return list;
}

static FailureOr<Size> checkLength(Node &node, Size length) {
  if (!node.requireAtMost(0, length))
    return node.refuse("has a negative length, {0}", length);
  XLAC_TRY(node.checkShape(length));
  return node.resolve(length);
}

FailureOr<List> legalize::createList(Node &node, DType type,
                                     const std::optional<Dims> &statedShape,
                                     Size length) {
  List list = createUnset(node, type, XLAC_TRY(checkLength(node, length)));
  XLAC_TRY(stateElementShape(node, list, statedShape));
  return list;
}

List legalize::unstackItems(Node &node, Value stack) {
  List list = createUnset(node, getDType(stack), node.getDim(stack, 0));
  list.shape = getUniformShape(node.getDims(stack).dropFront());
  list.elements = stack;
  return list;
}

/// With -1 for a size in which the items may differ.
static Dims getCommonDims(const ItemShape &shape) {
  Dims dims = shape.dims;
  for (unsigned axis : shape.ragged.set_bits())
    dims[axis] = -1;
  return dims;
}

/// With -1 for a size that is open or comes at run time.
static Dims getFixedPart(Dims stated) {
  for (Size &size : stated)
    size = size.isFixed() ? maximum(size, -1) : -1;
  return stated;
}

/// In both shapes, -1 is an open size.
static LogicalResult checkCompatible(Node &node, const Dims &known,
                                     const Dims &shape) {
  if (std::ranges::equal(known, shape, [&](Size lhs, Size rhs) {
        return lhs == -1 || rhs == -1 || node.requireEqual(lhs, rhs);
      }))
    return success();
  return node.refuse("has an element of shape {0} for a list of {1}", shape,
                     known);
}

LogicalResult legalize::stateElementShape(Node &node, List &list,
                                          const std::optional<Dims> &shape) {
  if (!shape)
    return success();
  Dims fixed = getFixedPart(*shape);
  if (list.statedShape)
    XLAC_TRY(checkCompatible(node, getFixedPart(*list.statedShape), fixed));
  if (list.elements)
    XLAC_TRY(checkCompatible(node, getCommonDims(list.shape), fixed));

  Dims whole = node.getState().sizes.hasSizes() ? *shape : fixed;
  Dims stated = list.statedShape.value_or(fixed);
  for (auto [size, known] : llvm::zip_equal(whole, stated)) {
    if (known != -1 && !(size.isFixed() && size.getFixed() >= 0))
      size = known.assume({0, unbounded});
    else if (isAtMost(0, size) && !size.dependsOnData())
      known = withRange(size, anyInteger);
  }
  list.statedShape = stated;
  if (llvm::any_of(whole, [](Size size) {
        return !isAtMost(0, size) ||
               (!size.isFixed() && !isBounded(size.getRange()));
      }))
    return success();
  list.isShapeStated = true;
  return list.elements ? success()
                       : setItemShape(node, list, getUniformShape(whole));
}

LogicalResult legalize::checkElementType(Node &node, const List &list,
                                         StringRef name) {
  if (node.has(name) && node.getType(name) != list.type)
    return node.refuse("has {0} = {1}, but a list of {2}", name,
                       node.getType(name), list.type);
  return success();
}

std::optional<Dims> legalize::getShapeAttr(Node &node, StringRef name) {
  auto shape = cast_if_present<graph::ShapeAttr>(node.getAttr(name));
  if (!shape || !shape.getDims())
    return std::nullopt;
  return Dims(shape.getDims().asArrayRef());
}

//===----------------------------------------------------------------------===//
// Lengths
//===----------------------------------------------------------------------===//

std::optional<Size> legalize::getMaxLength(Node &node) {
  Size limit = node.getSize("max_num_elements");
  return limit.getBound() < 0 ? std::nullopt : std::optional(limit);
}

static void checkNotFull(Node &node, const List &list, Expr lastIndex) {
  if (!list.maxLength)
    return;
  Expr limit = lastIndex.splatSize(*list.maxLength);
  Expr fits = lastIndex < limit;
  node.checkAtRunTime(isAtMost(0, *list.maxLength) ? fits : fits | (limit < 0),
                      "the list is full");
}

/// The most that `size` can be at the sizes of the feeds. A list with only that
/// much room takes no longer to clear than a run needs.
static Size findCeiling(const State &state, Size size) {
  if (!size.dependsOnData() || !isBounded(size.getRange()))
    return size.getBound();
  Size ceiling = withRange(size, anyInteger);
  for (const auto &[product, factor] : size.getFormula()->terms)
    if (product.size() == 1 && factor > 0 &&
        state.ceilings.contains(product[0]))
      ceiling += (state.ceilings.at(product[0]) -
                  size.getFormula()->space->getSum({{product, 1}})) *
                 factor;
  if (ceiling.dependsOnData())
    return size.getBound();
  return minimum(withRange(ceiling, anyInteger), size.getBound());
}

/// Leaves it to the loops around the node, if there are any that are younger
/// than the list, to make room for `length` elements.
static bool demandRoom(Node &node, List &list, Value length) {
  if (node.getState().loopDepth <= list.loopDepth)
    return false;
  list.demand = node.max(list.demand, length);
  list.maxDemand = maximum(
      list.maxDemand, findCeiling(node.getState(), node.evaluateSize(length)));
  return true;
}

/// Makes room for `length` elements, which are known not to exceed `bound`.
static LogicalResult makeRoom(Node &node, List &list, Value length,
                              int64_t bound = unbounded) {
  Size needed = node.evaluateSize(length);
  if (isAtMost(needed, list.capacity))
    return success();
  // Doubling keeps the copies of a run of pushes linear.
  if (needed.isFixed() && list.capacity.isFixed())
    return reserve(node, list, maximum(needed, 2 * list.capacity));
  if (!needed.isFixed() && demandRoom(node, list, length))
    return success();
  if (bound != unbounded)
    return reserve(node, list, std::min(bound, needed.getBound()));
  return reserve(node, list, XLAC_TRY(checkLength(node, maximum(needed, 0))));
}

LogicalResult legalize::resizeList(Node &node, List &list, Value length) {
  list.length = length;
  list.common.varies = true;
  Size count = node.evaluateSize(length);
  if (count.isFixed() || !demandRoom(node, list, length))
    return setCapacity(node, list, XLAC_TRY(checkLength(node, count)));

  node.checkAtRunTime(Expr(node, length) >= 0, "the length is negative");
  checkNotFull(node, list, Expr(node, length) - 1);
  auto clearRest = [&](Value rows) -> Value {
    if (!rows)
      return {};
    Expr position(node, node.iota(DType::I32, node.getDims(rows), 0));
    return node.select(position < spread({node, length}, position), rows,
                       node.splatLike(rows, 0));
  };
  list.elements = clearRest(getElements(node, list));
  list.extents = clearRest(getExtents(node, list));
  return success();
}

/// Makes the capacity equal to the length.
static LogicalResult dropSpareRoom(Node &node, List &list) {
  // After a pop from an empty list the run has failed.
  Size length = node.evaluateSize(list.length);
  if (length.isFixed())
    return setCapacity(node, list, maximum(length, 0));
  list.capacity = length.assume({0, list.capacity.getBound()});
  return success();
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
  Expr index(node, indices), length = spread({node, list.length}, indices);
  node.checkAtRunTime((index >= 0) & (index < length),
                      "an index is outside the list");
}

/// Whether `indices` is 0, 1, 2 and so on. That is how a TensorArray takes and
/// gives the steps of a sequence.
static bool isSequence(Node &node, Value indices) {
  if (getRank(indices) != 1)
    return false;
  if (node.isFixed(indices))
    return node.tryEvaluateInts(indices) ==
           getSequence(getNumElements(indices));
  auto isNeutral = [&](core::BinaryOp op, Value operand) {
    auto repeated = operand.getDefiningOp<core::BroadcastOp>();
    bool isSum = op.getKind() == BinaryKind::Add;
    return repeated && (isSum || op.getKind() == BinaryKind::Mul) &&
           node.tryEvaluateInts(repeated.getInput()) == Shape{isSum ? 0 : 1};
  };
  while (auto op = indices.getDefiningOp<core::BinaryOp>()) {
    if (isNeutral(op, op.getLhs()))
      indices = op.getRhs();
    else if (isNeutral(op, op.getRhs()))
      indices = op.getLhs();
    else
      return false;
  }
  return indices.getDefiningOp<core::IotaOp>() != nullptr;
}

/// Entry `axis` of each row of `extents`.
static Expr getExtentsAlong(Node &node, Value extents, int64_t axis) {
  return {node,
          node.reshape(node.sliceAxis(extents, getRank(extents) - 1, axis, 1),
                       node.getDims(extents).dropBack())};
}

/// An extent is an item's size along `axis` plus one, or 0 if the item has not
/// been set. Replaces a 0 with the extent that the list's stated shape gives,
/// or else with the greatest extent of its other items.
static Expr completeExtent(Node &node, const List &list, Expr extent,
                           unsigned axis) {
  if (isAtMost(1, node.evaluateSize(extent)))
    return extent;
  if (list.statedShape && (*list.statedShape)[axis] != -1)
    return select(extent > 0, extent,
                  extent.splatSize((*list.statedShape)[axis] + 1));

  // Search the list only for an unset item. A search on every read would make
  // a loop over the items take quadratic time.
  OpBuilder &builder = node.getBuilder();
  auto branch = core::IfOp::create(
      builder, node.getLoc(), TypeRange(Value(extent).getType()), extent > 0);
  OpBuilder::InsertionGuard guard(builder);
  fillRegion(node, branch.getThenRegion(), node.getState().createBlock(),
             Value(extent));
  Block *search = node.getState().createBlock();
  builder.setInsertionPointToEnd(search);
  Value others = getExtentsAlong(node, getExtents(node, list), axis);
  fillRegion(node, branch.getElseRegion(), search,
             node.reduce(Combiner::Max, others, 0));
  return {node, branch.getResult(0)};
}

/// The shape that the items of `list` with these `extents` must share, apart
/// from the axes before `firstAxis`.
static Dims checkOneShape(Node &node, const List &list, Value extents,
                          unsigned firstAxis = 0) {
  Dims dims = list.shape.dims;
  for (unsigned axis : list.shape.ragged.set_bits()) {
    if (axis < firstAxis)
      continue;
    Expr own = getExtentsAlong(node, extents, axis);
    Expr most(node, node.reduce(Combiner::Max, own, getSequence(getRank(own))));
    if (getRank(own) > 0)
      node.checkAtRunTime((own == spread(most, own)) | (own == 0),
                          "the elements of the list differ in shape");
    most = completeExtent(node, list, most, axis);
    dims[axis] = node.evaluateSize(
        min(max(most, 1), most.splatSize(dims[axis] + 1)) - 1);
  }
  return dims;
}

FailureOr<Value> legalize::readItems(Node &node, const List &list,
                                     Value indices) {
  XLAC_TRY(checkHasElements(node, list));
  checkIndices(node, list, indices);
  Dims counts = node.getDims(indices), dims = counts.join(list.shape.dims);
  XLAC_TRY(node.checkShape(dims.getBounds()));
  if (list.capacity == 0)
    return node.splat(list.type, dims, 0);
  if (list.extents)
    dims = counts.join(checkOneShape(
        node, list, node.gather(getExtents(node, list), indices, 0)));
  Value items = getElements(node, list);
  if (counts.isFixed() || !isSequence(node, indices))
    items = node.gather(items, indices, 0);
  return node.resize(items, dims);
}

/// Rows keep the padding between their elements, as squeezing it out would move
/// the whole list for each write.
static Value replaceRows(Node &node, Value rows, Value indices, Value items) {
  Dims dims = node.getDims(rows), row = dims.dropFront().getBounds();
  if (!row.empty())
    row.front() = dims[1];
  auto flatten = [&](Value tensor) {
    Size count = node.getDim(tensor, 0);
    if (row != dims.dropFront())
      tensor = node.resize(node.trim(tensor), Dims{count}.join(row));
    return node.reshape(tensor, {count, row.getCount()});
  };
  rows = flatten(rows);
  indices = node.reshape(indices, node.getDim(items, 0));
  rows = node.scatter(Combiner::Replace, rows, indices, flatten(items));
  return node.resize(node.reshape(rows, Dims{dims[0]}.join(row)), dims);
}

static LogicalResult storeItems(Node &node, List &list, Value indices,
                                List items) {
  Dims given = getCommonDims(items.shape);
  if (list.statedShape)
    XLAC_TRY(checkCompatible(node, getFixedPart(*list.statedShape), given));
  ItemShape shape = items.shape;
  shape.dims = node.resolve(shape.dims);
  if (list.elements) {
    if (list.shape.dims.size() != given.size())
      return checkCompatible(node, getCommonDims(list.shape), given);
    // A loop could not update the list in place if its type changed.
    for (auto [size, own] : llvm::zip_equal(shape.dims, list.shape.dims))
      if (size == node.resolve(own))
        size = own;
    shape = joinShapes(shape, list.shape);
  }
  XLAC_TRY(setItemShape(node, list, shape));
  XLAC_TRY(setItemShape(node, items, shape));

  if (node.resolve(items.capacity) == node.resolve(list.capacity) &&
      isSequence(node, indices)) {
    list.elements = items.elements;
    list.extents = items.extents;
    return success();
  }
  list.elements =
      replaceRows(node, getElements(node, list), indices, items.elements);
  if (list.extents)
    list.extents = replaceRows(node, getExtents(node, list), indices,
                               getExtents(node, items));
  return success();
}

/// The list of one item for a scalar index, and else of a stack of them.
static FailureOr<List> toItems(Node &node, const List &list, Value indices,
                               Value items) {
  if (getDType(items) != list.type)
    return node.refuse("puts {0} in a list of {1}", items, list.type);
  if (getRank(indices) == 0)
    items = node.reshape(items, Dims{1}.join(node.getDims(items)));
  else if (!node.requireEqual(node.getDim(items, 0), node.getCount(indices)))
    return node.refuse("has {0} indices for {1}", node.getCount(indices),
                       items);
  return unstackItems(node, items);
}

LogicalResult legalize::writeItems(Node &node, List &list, Value indices,
                                   Value items, bool grows) {
  return writeItems(node, list, indices,
                    XLAC_TRY(toItems(node, list, indices, items)), grows);
}

LogicalResult legalize::writeItems(Node &node, List &list, Value indices,
                                   const List &items, bool grows) {
  if (items.type != list.type)
    return node.refuse("puts {0} in a list of {1}", items.type, list.type);
  if (grows && items.capacity != 0) {
    Value end = items.length;
    if (node.isFixed(indices) || !isSequence(node, indices))
      end = Expr(node, node.reduce(Combiner::Max, indices,
                                   getSequence(getRank(indices)))) +
            1;
    checkNotFull(node, list, Expr(node, end) - 1);
    list.length = node.max(list.length, end);
    XLAC_TRY(makeRoom(node, list, end));
  }
  checkIndices(node, list, indices);
  list.common.varies = true;
  return storeItems(node, list, indices, items);
}

/// Without sizes at run time, only constants are worth knowing.
static std::optional<Dims> findElements(Node &node, Value tensor) {
  DType type = getDType(tensor);
  if ((!isSigned(type) && type != DType::Bool) ||
      !SizeEvaluator::isSmall(tensor) || !node.isFixed(tensor))
    return std::nullopt;
  if (!node.getState().sizes.hasSizes())
    return node.tryEvaluateInts(tensor);
  return node.evaluateSizes(tensor);
}

std::optional<Dims> legalize::tryEvaluateSmall(Node &node, Value tensor) {
  std::optional<Dims> elements = findElements(node, tensor);
  if (elements && llvm::any_of(*elements, std::mem_fn(&Size::dependsOnData)))
    return std::nullopt;
  return elements;
}

Value legalize::createSmall(Node &node, Value model, const Dims &elements) {
  return node.reshape(node.integers(getDType(model), elements),
                      getShape(model));
}

static CommonItem describeItem(Node &node, Value item) {
  std::optional<Dims> sizes = findElements(node, item);
  if (!sizes)
    return {true, std::nullopt};
  CommonItem common;
  common.elements.emplace();
  for (Size size : *sizes)
    common.elements->push_back(
        {size.dependsOnData() ? std::nullopt : std::optional(size),
         fitsType(size.getRange(), getDType(item)) || size.isFixed()
             ? size.getRange()
             : anyInteger});
  return common;
}

/// `item`, with what is known of all the items of its list.
static Value recallItem(Node &node, Value item, const CommonItem &common) {
  SizeTable &table = node.getState().sizes;
  if (!common.elements || !node.isFixed(item) ||
      std::ssize(*common.elements) != getNumElements(item))
    return item;
  Dims sizes;
  for (auto [offset, element] : llvm::enumerate(*common.elements))
    sizes.push_back(element.size ? withRange(*element.size, element.range)
                                 : table.getSpace().addElement(item, offset,
                                                               element.range));
  if (llvm::none_of(sizes, std::mem_fn(&Size::dependsOnData)))
    return createSmall(node, item, sizes);
  // Constants are known better than by their ranges.
  if (table.hasSizes() && !node.tryEvaluateInts(item))
    table.setElements(item, sizes);
  return item;
}

LogicalResult legalize::pushItem(Node &node, List &list, Value item) {
  Expr index(node, list.length);
  checkNotFull(node, list, index);
  list.length = index + 1;
  XLAC_TRY(makeRoom(node, list, list.length, list.capacity.getBound() + 1));
  list.common.join(describeItem(node, item));
  return storeItems(node, list, index,
                    XLAC_TRY(toItems(node, list, index, item)));
}

FailureOr<Value> legalize::popItem(Node &node, List &list) {
  Value last = Expr(node, list.length) - 1;
  Value item = XLAC_TRY(readItems(node, list, last));
  XLAC_TRY(
      storeItems(node, list, last,
                 XLAC_TRY(toItems(node, list, last, node.splatLike(item, 0)))));
  list.length = last;
  return recallItem(node, item, list.common);
}

//===----------------------------------------------------------------------===//
// Whole lists
//===----------------------------------------------------------------------===//

FailureOr<Value> legalize::stackItems(Node &node, List list) {
  XLAC_TRY(checkHasElements(node, list));
  XLAC_TRY(dropSpareRoom(node, list));
  if (list.extents)
    list.shape.dims = checkOneShape(node, list, getExtents(node, list));
  return getElements(node, list);
}

/// Joins the first `lengths[i]` rows of each `stack[i]`.
static FailureOr<Value> joinRows(Node &node, Value stack, Expr lengths) {
  Dims dims = node.getDims(stack);
  Size room = dims[0] * dims[1];
  Size total = node.evaluateSize(node.reduce(Combiner::Sum, lengths, 0))
                   .assume({0, room.getBound()});
  XLAC_TRY(node.checkShape(total));

  // Where an item ends, the source skips the rest of its room.
  Value skips = node.scatter(
      Combiner::Sum, node.splat(DType::I64, {total, 1}, 0),
      node.scan(Combiner::Sum, lengths, 0),
      node.reshape(lengths.splatSize(dims[1]) - lengths, {dims[0], 1}));
  Value sources =
      node.add(node.iota(DType::I64, total, 0),
               node.scan(Combiner::Sum, node.reshape(skips, total), 0));
  return node.gather(node.reshape(stack, dims.dropFront().with(0, room)),
                     sources, 0);
}

FailureOr<Values> legalize::concatItems(Node &node, List list) {
  XLAC_TRY(checkHasElements(node, list));
  if (list.shape.dims.empty())
    return node.refuse("cannot join scalars");
  XLAC_TRY(dropSpareRoom(node, list));
  Value extents = getExtents(node, list);
  if (extents)
    list.shape.dims = checkOneShape(node, list, extents, 1);
  Value stack = getElements(node, list);
  Size count = list.capacity, rows = list.shape.dims.front();
  if (!list.shape.ragged[0])
    return Values{node.reshape(stack, list.shape.dims.with(0, count * rows)),
                  node.splatSize(DType::I64, count, rows)};
  Expr lengths = max(getExtentsAlong(node, extents, 0), 1) - 1;
  return Values{XLAC_TRY(joinRows(node, stack, lengths)), lengths};
}

/// The one size that all of `lengths` are known to be, if there is one.
static std::optional<Size> findCommonLength(Node &node, Value lengths) {
  if (!node.isFixed(lengths) ||
      (!SizeEvaluator::isSmall(lengths) && !node.tryEvaluateInts(lengths)))
    return std::nullopt;
  Dims sizes = node.evaluateSizes(lengths);
  if (!llvm::all_equal(sizes))
    return std::nullopt;
  return sizes.empty() ? 0 : sizes.front();
}

FailureOr<List> legalize::splitIntoItems(Node &node, Value tensor) {
  Expr lengths(node, node.getInput("lengths"));
  Size count = node.getCount(lengths), total = node.getDim(tensor, 0);
  Dims dims = node.getDims(tensor);
  if (std::optional<Size> length = findCommonLength(node, lengths)) {
    if (!node.requireEqual(*length, floorDiv(total, maximum(count, 1))) ||
        !node.requireEqual(count * node.resolve(*length), total))
      return node.refuse("needs lengths that add up to {0}, but has {1} of {2}",
                         total, count, *length);
    return unstackItems(
        node, node.reshape(tensor, Dims{count}.join(dims.with(0, *length))));
  }

  Expr sum(node, node.reduce(Combiner::Sum, lengths, 0));
  node.checkAtRunTime((lengths >= 0) & (lengths <= lengths.splatSize(total)),
                      "a length is negative or too great");
  node.checkAtRunTime(sum == sum.splatSize(total),
                      "the lengths do not add up to the size of the tensor");
  Size longest = node.evaluateSize(node.reduce(Combiner::Max, lengths, 0));
  dims[0] = std::clamp<int64_t>(longest.getBound(), 0, total.getBound());
  Dims places = {count, dims[0]}, whole = Dims{count}.join(dims);
  XLAC_TRY(node.checkShape(whole.getBounds()));
  auto byItem = [&](Value vector, const Dims &shape) {
    return Expr(node, node.broadcast(vector, shape, 0));
  };
  Expr starts = Expr(node, node.scan(Combiner::Sum, lengths, 0)) - lengths;
  Expr offsets(node, node.iota(DType::I64, places, 1));
  Value pieces = node.gather(tensor, byItem(starts, places) + offsets, 0);
  Value isReal =
      node.broadcast(offsets < byItem(lengths, places), whole, {0, 1});
  List list = unstackItems(
      node, node.select(isReal, pieces, node.splatLike(pieces, 0)));
  list.shape.ragged.set(0);
  Expr extents(node, buildExtents(node, count, dims));
  Expr axis(node, node.iota(DType::I64, extents.getDims(), 1));
  list.extents =
      select(axis == 0, byItem(lengths + 1, extents.getDims()), extents);
  return list;
}
