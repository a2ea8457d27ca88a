//===- Variant.cpp - Ops on lists and optionals as a whole ----------------===//

#include "RaggedVariant.h"

#include "Builders/Spread.h"
#include "State/Lists.h"
#include "State/Variants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Lists of variants
//===----------------------------------------------------------------------===//

static Outputs lowerEmptyStack(Node &node) {
  Stack stack;
  stack.loopDepth = node.getState().loopDepth;
  stack.maxLength = getMaxLength(node);
  return node.getState().wrap(stack);
}

static Outputs lowerReserve(Node &node) {
  XLAC_TRY(node.checkShape(node.getSize("num_elements")));
  Stack stack;
  stack.reserved = node.getSize("num_elements");
  stack.loopDepth = node.getState().loopDepth;
  return node.getState().wrap(stack);
}

static FailureOr<Stack> getStack(Node &node) {
  return getAs<Stack>(node, node.getInput("list"), "a list of variants");
}

/// Has `put` store each leaf of the input `item` in its column.
static Outputs buildStore(Node &node,
                          function_ref<LogicalResult(List &, Value)> put) {
  State &state = node.getState();
  Stack stack = XLAC_TRY(getStack(node));
  Value item = XLAC_TRY(detach(node, node.getInput("item")));
  if (!haveOneLayout(state, stack.model, item)) {
    if (stack.model && !stack.isModelGuessed)
      return node.refuse("has {0} for a list of others, but all elements of a "
                         "list need one type and shape",
                         state.describe(item));
    XLAC_TRY(prepareStack(node, stack, item));
  }
  stack.isModelGuessed = false;
  Values leaves = getLeaves(node, item);
  leaves.push_back(node.splat(DType::Bool, {}, 1));
  for (auto [column, leaf] : llvm::zip_equal(stack.columns, leaves)) {
    List list = *state.getIf<List>(column);
    XLAC_TRY(put(list, leaf));
    column = state.wrap(list);
  }
  Value result = state.wrap(stack);
  XLAC_TRY(checkLeaves(node, result));
  return result;
}

static Outputs lowerPush(Node &node) {
  return buildStore(
      node, [&](List &list, Value leaf) { return pushItem(node, list, leaf); });
}

static Outputs lowerSetItem(Node &node) {
  return buildStore(node, [&](List &list, Value leaf) {
    return writeItems(node, list, node.getInput("index"), leaf,
                      node.getBool("resize_if_index_out_of_bounds"));
  });
}

/// A vector of variants is held as the list of them is.
static Outputs lowerUnchanged(Node &node) { return node.getInput(0); }

static Outputs lowerPop(Node &node) {
  State &state = node.getState();
  Stack stack = XLAC_TRY(getStack(node));
  if (!stack.model)
    return node.refuse("reads a list in which nothing has been set");
  Values leaves;
  for (Value &column : stack.columns) {
    List list = *state.getIf<List>(column);
    leaves.push_back(XLAC_TRY(popItem(node, list)));
    column = state.wrap(list);
  }
  return Values{state.wrap(stack), replaceLeaves(node, stack.model, leaves)};
}

//===----------------------------------------------------------------------===//
// Arithmetic on lists
//===----------------------------------------------------------------------===//

/// Keeps which elements and contents there are.
static FailureOr<Value> buildZerosLike(Node &node, Value value) {
  State &state = node.getState();
  if (isTensor(value))
    return node.splatLike(value, 0);
  if (const auto *original = state.getIf<Optional>(value)) {
    Optional optional = *original;
    for (Optional::Choice &choice : optional.choices)
      for (Value &component : choice.components)
        component = XLAC_TRY(buildZerosLike(node, component));
    return state.wrap(optional);
  }
  List list =
      XLAC_TRY(getAs<List>(node, value, "a list of tensors or an optional"));
  if (list.elements)
    list.elements = node.splatLike(list.elements, 0);
  list.common.varies = true;
  return state.wrap(list);
}

static Outputs lowerZerosLike(Node &node) {
  return XLAC_TRY(buildZerosLike(node, node.getInput(0)));
}

static LogicalResult addList(Node &node, List &sum, List term) {
  if (term.type != sum.type || sum.type == DType::Bool)
    return node.refuse("cannot add a list of {0} to one of {1}", term.type,
                       sum.type);
  node.checkAtRunTime(node.compare(Predicate::Eq, sum.length, term.length),
                      "the lists differ in length");
  XLAC_TRY(stateElementShape(node, sum, term.statedShape));
  sum.common.varies = true;
  if (!term.elements)
    return success();
  ItemShape shape = term.shape;
  if (sum.elements) {
    if (getRank(sum.elements) != getRank(term.elements))
      return node.refuse("cannot add elements of shape {0} to those of {1}",
                         term.shape.dims, sum.shape.dims);
    shape = joinShapes(shape, sum.shape);
  }
  XLAC_TRY(reserve(node, sum, term.capacity));
  XLAC_TRY(setCapacity(node, term, sum.capacity));
  XLAC_TRY(setItemShape(node, sum, shape));
  XLAC_TRY(setItemShape(node, term, shape));
  sum.elements = node.add(sum.elements, term.elements);
  if (!sum.extents)
    return success();
  Expr own(node, getExtents(node, sum)), other(node, getExtents(node, term));
  node.checkAtRunTime((own == other) | (min(own, other) == 0) |
                          (spread({node, sum.length}, own) <=
                           Expr(node, node.iota(DType::I32, own.getDims(), 0))),
                      "the elements of the lists differ in shape");
  sum.extents = max(own, other);
  return success();
}

static Outputs lowerSum(Node &node) {
  std::optional<List> sum;
  for (Value input : node.getInputs("inputs")) {
    List term = XLAC_TRY(getAs<List>(node, input, "a list of tensors"));
    if (sum)
      XLAC_TRY(addList(node, *sum, term));
    else
      sum = term;
  }
  return node.getState().wrap(*sum);
}

const OpDefinition *legalize::findVariantOverload(graph::NodeOp op) {
  auto define = [](StringRef name, StringRef inputs, StringRef attrs,
                   Lowering lower) {
    Signature signature = Signature::parse(inputs, attrs);
    signature.takesSizes = true;
    return OpDefinition{"", name, inputs, attrs, signature, std::move(lower)};
  };
  // An attribute may name any type only if an `any` input has it. So a new list
  // is said to take its items, of which it has none.
  static const std::array overloads = {
      define("AddN", "any inputs: T...", "T: {any}, N: count", lowerSum),
      define("ZerosLike", "any x: T", "T: {any}", lowerZerosLike),
      define("EmptyTensorList",
             "element_shape: shape_type[0-1], sizes max_num_elements: "
             "{i32}[0], any items: element_dtype...",
             "element_dtype: {any}, shape_type: {index}", lowerEmptyStack),
      define("TensorListPushBack",
             "any list: element_dtype, any item: element_dtype",
             "element_dtype: {any}", lowerPush),
      define("TensorListPopBack",
             "any list: element_dtype, element_shape: {i32}[0-1]",
             "element_dtype: {any}", lowerPop),
      define("TensorListReserve",
             "element_shape: shape_type[0-1], sizes num_elements: {i32}[0], "
             "any items: element_dtype...",
             "element_dtype: {any}, shape_type: {index}", lowerReserve),
      define(
          "TensorListSetItem",
          "any list: element_dtype, index: {i32}[0], any item: "
          "element_dtype",
          "element_dtype: {any}, resize_if_index_out_of_bounds: bool = false",
          lowerSetItem),
      define("TensorListFromTensor",
             "any tensor: element_dtype, element_shape: shape_type[0-1]",
             "element_dtype: {any}, shape_type: {index}", lowerUnchanged),
      define("TensorListStack",
             "any list: element_dtype, element_shape: {i32}[0-1]",
             "element_dtype: {any}, num_elements: int = -1", lowerUnchanged),
      define("TensorListGetItem",
             "any list: element_dtype, index: {i32}[0], element_shape: "
             "{i32}[0-1]",
             "element_dtype: {any}", lowerRaggedRow),
      define("Shape", "any input: T", "T: {any}, out_type: {index} = i32",
             lowerRaggedShape)};

  for (const OpDefinition &overload : overloads) {
    if (overload.names != op.getOp())
      continue;
    auto stated =
        op.getAttrs().getAs<TypeAttr>(overload.signature.attrs.front().name);
    auto type =
        stated ? dyn_cast<graph::OpaqueType>(stated.getValue()) : nullptr;
    if (type && type.getTensorFlowName() == "DT_VARIANT")
      return &overload;
  }
  return nullptr;
}
