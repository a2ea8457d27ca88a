//===- TensorList.cpp - Lists as values -----------------------------------===//

#include "State/Lists.h"
#include "State/Variants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// A scalar stands for an unknown rank. A size that is not known stays open,
/// since the first write decides.
static std::optional<Dims> getElementShape(Node &node) {
  Value shape = node.getInput("element_shape");
  if (getRank(shape) == 0 || !node.isFixed(shape) ||
      getNumElements(shape) > maxRank)
    return std::nullopt;
  return node.evaluateSizes(shape);
}

static FailureOr<List> getList(Node &node) {
  List list = *node.getState().getIf<List>(node.getInput("list"));
  XLAC_TRY(checkElementType(node, list, "element_dtype"));
  return list;
}

/// For an op that says what shape the elements have that were never set.
static FailureOr<List> getListToRead(Node &node) {
  List list = XLAC_TRY(getList(node));
  XLAC_TRY(stateElementShape(node, list, getElementShape(node)));
  return list;
}

static Outputs lowerEmpty(Node &node) {
  List list = XLAC_TRY(createList(node, node.getType("element_dtype"),
                                  getElementShape(node), 0));
  list.maxLength = getMaxLength(node);
  return node.getState().wrap(list);
}

static Outputs lowerReserve(Node &node) {
  List list =
      XLAC_TRY(createList(node, node.getType("element_dtype"),
                          getElementShape(node), node.getSize("num_elements")));
  return node.getState().wrap(list);
}

static Outputs buildFromItems(Node &node, List list) {
  XLAC_TRY(stateElementShape(node, list, getElementShape(node)));
  return node.getState().wrap(list);
}

static Outputs lowerSplit(Node &node) {
  Value tensor = node.getInput("tensor");
  List list = XLAC_TRY(splitIntoItems(node, tensor));
  // Without any pieces, their length is whatever the element shape says.
  std::optional<Dims> stated = getElementShape(node);
  if (getNumElements(node.getInput("lengths")) == 0 && stated &&
      !stated->empty() && stated->front() != -1) {
    Dims piece = node.getDims(tensor).with(0, stated->front());
    list = XLAC_TRY(createList(node, getDType(tensor), piece, 0));
  }
  return buildFromItems(node, list);
}

static Outputs lowerScatter(Node &node) {
  Size length = node.has("num_elements") ? node.getSize("num_elements") : -1;
  Value items = node.getInput("tensor");
  bool grows = length == -1;
  List list = XLAC_TRY(createList(node, getDType(items), getElementShape(node),
                                  grows ? 0 : length));
  XLAC_TRY(writeItems(node, list, node.getInput("indices"), items, grows));
  return node.getState().wrap(list);
}

static Outputs buildWrite(Node &node, bool grows) {
  List list = XLAC_TRY(getList(node));
  XLAC_TRY(writeItems(node, list, node.getInput("indices"),
                      node.getInput("tensor"), grows));
  return node.getState().wrap(list);
}

static Outputs lowerRead(Node &node) {
  List list = XLAC_TRY(getListToRead(node));
  return XLAC_TRY(readItems(node, list, node.getInput("indices")));
}

static Outputs lowerPushBack(Node &node) {
  List list = XLAC_TRY(getList(node));
  XLAC_TRY(pushItem(node, list, node.getInput("tensor")));
  return node.getState().wrap(list);
}

static Outputs lowerPopBack(Node &node) {
  List list = XLAC_TRY(getListToRead(node));
  Value item = XLAC_TRY(popItem(node, list));
  return Values{node.getState().wrap(list), item};
}

static Outputs lowerResize(Node &node) {
  List list = XLAC_TRY(getList(node));
  XLAC_TRY(resizeList(node, list, node.getInput("size")));
  return node.getState().wrap(list);
}

static Outputs lowerStack(Node &node) {
  List list = XLAC_TRY(getListToRead(node));
  if (int64_t stated = node.getInt("num_elements"); stated >= 0) {
    Value length = node.integerSplat(DType::I32, {}, stated);
    node.checkAtRunTime(node.compare(Predicate::Eq, list.length, length),
                        "the list does not have " + Twine(stated) +
                            " element(s)");
    list.length = length;
  }
  return XLAC_TRY(stackItems(node, list));
}

/// The first size that the op states is that of the result, if any.
static Outputs buildConcat(Node &node, std::optional<Dims> shape,
                           const Dims &leadingSizes) {
  List list = XLAC_TRY(getList(node));
  if (shape && !shape->empty()) {
    shape->front() = -1;
    if (!list.elements && !leadingSizes.empty() &&
        llvm::all_equal(leadingSizes))
      shape->front() = leadingSizes.front();
  }
  XLAC_TRY(stateElementShape(node, list, shape));
  return concatItems(node, list);
}

static Outputs lowerElementShape(Node &node) {
  List list = XLAC_TRY(getList(node));
  DType type = node.getType("shape_type");
  if (!list.statedShape)
    return node.integerSplat(type, {}, -1);
  Dims shape = *list.statedShape;
  if (list.isShapeStated && list.elements)
    for (auto [axis, size] : llvm::enumerate(shape))
      if (size == -1 && !list.shape.ragged[axis])
        size = list.shape.dims[axis];
  return node.integers(type, shape);
}

void legalize::registerTensorListOps(OpRegistry &ops) {
  StringRef type = "element_dtype: {any string}";
  std::string types = (type + ", shape_type: {index}").str();
  StringRef anyShape = "element_shape: shape_type[0-1]",
            shape = "element_shape: {i32}[0-1]";
  StringRef stack = "tensor: element_dtype[1+], ";
  ops.addSized("EmptyTensorList",
               anyShape + ", sizes max_num_elements: {i32}[0]", types,
               lowerEmpty);
  ops.addSized("TensorListReserve", anyShape + ", sizes num_elements: {i32}[0]",
               types, lowerReserve);
  ops.addSized("TensorListFromTensor", stack + anyShape, types, [](Node &node) {
    return buildFromItems(node, unstackItems(node, node.getInput("tensor")));
  });
  ops.addSized("TensorListSplit", stack + anyShape + ", lengths: {i64}[1]",
               types, lowerSplit);
  ops.addSized("TensorListScatter", stack + "indices: {i32}[1], " + anyShape,
               types, lowerScatter);
  ops.addSized("TensorListScatterV2",
               stack + "indices: {i32}[1], " + anyShape +
                   ", sizes num_elements: {i32}[0]",
               types, lowerScatter);
  ops.addSized("TensorListScatterIntoExistingList",
               "list: list, " + stack + "indices: {i32}[1]", type,
               [](Node &node) { return buildWrite(node, /*grows=*/true); });
  ops.addSized(
      "TensorListSetItem",
      "list: list, indices: {i32}[0], tensor: element_dtype",
      type + ", resize_if_index_out_of_bounds: bool = false", [](Node &node) {
        return buildWrite(node, node.getBool("resize_if_index_out_of_bounds"));
      });
  ops.addSized("TensorListGetItem", "list: list, indices: {i32}[0], " + shape,
               type, lowerRead);
  ops.addSized("TensorListGather", "list: list, indices: {i32}[1], " + shape,
               type, lowerRead);
  ops.addSized("TensorListPushBack", "list: list, tensor: element_dtype", type,
               lowerPushBack);
  ops.addSized("TensorListPopBack", "list: list, " + shape, type, lowerPopBack);
  ops.addSized("TensorListResize", "list: list, size: {i32}[0]", "",
               lowerResize);
  ops.addSized("TensorListStack", "list: list, " + shape,
               type + ", num_elements: int = -1", lowerStack);
  ops.addSized("TensorListConcat", "list: list",
               type + ", element_shape?: shape", [](Node &node) {
                 return buildConcat(node, getShapeAttr(node, "element_shape"),
                                    {});
               });
  ops.addSized("TensorListConcatV2",
               "list: list, " + anyShape + ", leading_dims: {i64}[1]", types,
               [](Node &node) {
                 std::optional<Shape> sizes =
                     node.tryEvaluateInts(node.getInput("leading_dims"));
                 return buildConcat(node, getElementShape(node),
                                    sizes.value_or(Shape()));
               });
  ops.addSized("TensorListLength", "list: list", "", [](Node &node) -> Outputs {
    return XLAC_TRY(getList(node)).length;
  });
  ops.addSized("TensorListElementShape", "list: list", "shape_type: {index}",
               lowerElementShape);
}
