//===- Variants.cpp - Optionals, and lists of what is no tensor -----------===//

#include "Variants.h"

#include "Lists.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Each level of nesting adds a leaf, so this also bounds the recursion here.
static constexpr size_t maxLeaves = 512;

/// A copy of `value` in which `change` has replaced each leaf, in a fixed
/// order.
static Value mapLeaves(Node &node, Value value,
                       function_ref<Value(Value)> change) {
  State &state = node.getState();
  if (isTensor(value))
    return change(value);
  if (const auto *original = state.getIf<List>(value)) {
    List list = *original;
    if (list.elements)
      list.elements = change(list.elements);
    if (list.extents)
      list.extents = change(list.extents);
    list.length = change(list.length);
    list.demand = node.integerSplat(DType::I32, {}, 0);
    list.maxDemand = 0;
    list.loopDepth = state.loopDepth;
    return state.wrap(list);
  }
  if (const auto *original = state.getIf<Optional>(value)) {
    Optional optional = *original;
    for (Optional::Choice &choice : optional.choices) {
      choice.isPresent = change(choice.isPresent);
      for (Value &component : choice.components)
        component = mapLeaves(node, component, change);
    }
    return state.wrap(optional);
  }
  if (const auto *original = state.getIf<Ragged>(value)) {
    Ragged ragged = *original;
    for (Value &partition : ragged.partitions)
      partition = change(partition);
    ragged.values = change(ragged.values);
    return state.wrap(ragged);
  }
  if (const auto *original = state.getIf<Stack>(value)) {
    Stack stack = *original;
    for (Value &column : stack.columns)
      column = mapLeaves(node, column, change);
    stack.loopDepth = state.loopDepth;
    return state.wrap(stack);
  }
  return value;
}

FailureOr<Value> legalize::detach(Node &node, Value value) {
  State &state = node.getState();
  auto detachLimit = [](std::optional<Size> &limit) {
    if (limit && limit->dependsOnData())
      limit.reset();
  };
  if (const auto *original = state.getIf<Stack>(value)) {
    Stack stack = *original;
    detachLimit(stack.maxLength);
    for (Value &column : stack.columns)
      column = XLAC_TRY(detach(node, column));
    return state.wrap(stack);
  }
  if (!state.getIf<List>(value))
    return value;
  List list = *state.getIf<List>(value);
  detachLimit(list.maxLength);
  XLAC_TRY(setCapacity(
      node, list,
      findOutside(list.capacity, nullptr).value_or(list.capacity.getBound())));
  if (list.elements)
    XLAC_TRY(setItemShape(node, list, getShapeOutside(list.shape, nullptr)));
  return state.wrap(list);
}

Values legalize::getLeaves(Node &node, Value value) {
  Values leaves;
  mapLeaves(node, value, [&](Value leaf) { return leaves.emplace_back(leaf); });
  return leaves;
}

Values legalize::getLeaves(Node &node, ArrayRef<Value> values) {
  Values leaves;
  for (Value value : values)
    leaves.append(getLeaves(node, value));
  return leaves;
}

Value legalize::replaceLeaves(Node &node, Value model, ArrayRef<Value> leaves) {
  return mapLeaves(node, model, [&](Value) { return leaves.consume_front(); });
}

LogicalResult legalize::checkLeaves(Node &node, Value value) {
  Values leaves = getLeaves(node, value);
  if (leaves.size() > maxLeaves)
    return node.refuse("nests lists and optionals into more than {0} tensors",
                       maxLeaves);
  return success();
}

/// With -1 for a size that comes at run time.
static Shape getFixedSizes(const State &state, Value tensor) {
  Shape shape;
  for (Size size : state.sizes.getDims(tensor))
    shape.push_back(size.isFixed() ? size.getFixed() : -1);
  return shape;
}

bool legalize::haveOneLayout(const State &state, Value lhs, Value rhs) {
  if (lhs == rhs || !lhs || !rhs)
    return lhs == rhs;
  if (isTensor(lhs) || isTensor(rhs))
    return lhs.getType() == rhs.getType() &&
           getFixedSizes(state, lhs) == getFixedSizes(state, rhs);
  auto areAlike = [&](Value first, Value second) {
    return haveOneLayout(state, first, second);
  };
  if (const auto *first = state.getIf<List>(lhs)) {
    const auto *second = state.getIf<List>(rhs);
    return second && first->type == second->type &&
           first->capacity == second->capacity &&
           first->shape == second->shape &&
           first->statedShape == second->statedShape &&
           first->maxLength == second->maxLength &&
           first->common == second->common &&
           areAlike(first->elements, second->elements);
  }
  if (const auto *first = state.getIf<Optional>(lhs)) {
    const auto *second = state.getIf<Optional>(rhs);
    return second &&
           llvm::equal(
               first->choices, second->choices,
               [&](const Optional::Choice &one, const Optional::Choice &other) {
                 return one.branch == other.branch &&
                        llvm::equal(one.components, other.components, areAlike);
               });
  }
  if (const auto *first = state.getIf<Ragged>(lhs)) {
    const auto *second = state.getIf<Ragged>(rhs);
    return second && first->isBatch == second->isBatch &&
           llvm::equal(first->partitions, second->partitions, areAlike) &&
           areAlike(first->values, second->values);
  }
  if (const auto *first = state.getIf<Stack>(lhs)) {
    const auto *second = state.getIf<Stack>(rhs);
    return second && areAlike(first->model, second->model) &&
           llvm::equal(first->columns, second->columns, areAlike);
  }
  const auto *first = state.getIf<Handle>(lhs),
             *second = state.getIf<Handle>(rhs);
  return first && second && first->cell == second->cell;
}

LogicalResult legalize::prepareStack(Node &node, Stack &stack, Value model) {
  stack.model = model;
  stack.columns.clear();
  Values leaves = getLeaves(node, model);
  leaves.push_back(node.splat(DType::Bool, {}, 1));
  for (Value leaf : leaves) {
    Dims shape = getFixedSizes(node.getState(), leaf);
    List column =
        XLAC_TRY(createList(node, getDType(leaf), shape, stack.reserved));
    column.loopDepth = stack.loopDepth;
    column.maxLength = stack.maxLength;
    stack.columns.push_back(node.getState().wrap(column));
  }
  return success();
}
