//===- TensorArray.cpp - Lists behind handles -----------------------------===//
//
// An array is a cell that holds a list. Its flow only orders the nodes, so it
// is an ordinary scalar that never changes.
//
//===----------------------------------------------------------------------===//

#include "State/Lists.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs lowerCreate(Node &node) {
  State &state = node.getState();
  List list = XLAC_TRY(createList(node, node.getType("dtype"),
                                  getShapeAttr(node, "element_shape"),
                                  node.getSize("size")));
  list.growsOnWrite = node.getBool("dynamic_size");
  Cell cell = state.declareArray(node);
  state.write(cell, state.wrap(list));
  return Values{state.wrap(Handle{Handle::Array, cell}),
                node.splat(DType::F32, {}, 0)};
}

static Cell getCell(Node &node) {
  return node.getState().getIf<Handle>(node.getInput("handle"))->cell;
}

static FailureOr<List> getList(Node &node) {
  Value content = node.getState().read(getCell(node));
  if (!content)
    return node.refuse("uses an array outside the branch or loop that made it");
  List list = *node.getState().getIf<List>(content);
  XLAC_TRY(checkElementType(node, list, "dtype"));
  if (node.has("element_shape"))
    XLAC_TRY(
        stateElementShape(node, list, getShapeAttr(node, "element_shape")));
  return list;
}

/// `items` is a tensor or a List.
template <typename Items>
static Outputs buildWrite(Node &node, Value indices, const Items &items) {
  State &state = node.getState();
  List list = XLAC_TRY(getList(node));
  XLAC_TRY(writeItems(node, list, indices, items, list.growsOnWrite));
  state.write(getCell(node), state.wrap(list));
  return node.getInput("flow");
}

static Outputs lowerWrite(Node &node) {
  return buildWrite(node, node.getInput("indices"), node.getInput("value"));
}

static Outputs lowerSplit(Node &node) {
  List items = XLAC_TRY(splitIntoItems(node, node.getInput("value")));
  return buildWrite(node, node.iota(DType::I32, items.capacity, 0), items);
}

static Outputs lowerRead(Node &node) {
  List list = XLAC_TRY(getList(node));
  return XLAC_TRY(readItems(node, list, node.getInput("indices")));
}

static Outputs lowerConcat(Node &node) {
  List list = XLAC_TRY(getList(node));
  std::optional<Dims> shape = getShapeAttr(node, "element_shape_except0");
  if (shape)
    shape->insert(shape->begin(), -1);
  XLAC_TRY(stateElementShape(node, list, shape));
  return concatItems(node, list);
}

void legalize::registerTensorArrayOps(OpRegistry &ops) {
  ops.addSized(
      "TensorArrayV2 TensorArrayV3", "sizes size: {i32}[0]",
      "dtype: {any string}, element_shape?: shape, dynamic_size: bool = false, "
      "clear_after_read?: bool, identical_element_shapes?: bool, "
      "tensor_array_name?: string",
      lowerCreate);
  ops.addSized("TensorArrayWriteV2 TensorArrayWriteV3",
               "handle: array, indices: {i32}[0], value: T, flow: {f32}",
               "T: {any string}", lowerWrite);
  ops.addSized("TensorArrayScatterV2 TensorArrayScatterV3",
               "handle: array, indices: {i32}[1], value: T[1+], flow: {f32}",
               "T: {any string}", lowerWrite);
  ops.addSized("TensorArraySplitV2 TensorArraySplitV3",
               "handle: array, value: T[1+], lengths: {i64}[1], flow: {f32}",
               "T: {any string}", lowerSplit);
  ops.addSized("TensorArrayReadV2 TensorArrayReadV3",
               "handle: array, indices: {i32}[0], flow: {f32}",
               "dtype: {any string}", lowerRead);
  ops.addSized("TensorArrayGatherV2 TensorArrayGatherV3",
               "handle: array, indices: {i32}[1], flow: {f32}",
               "dtype: {any string}, element_shape?: shape", lowerRead);
  ops.addSized(
      "TensorArrayConcatV2 TensorArrayConcatV3", "handle: array, flow: {f32}",
      "dtype: {any string}, element_shape_except0?: shape", lowerConcat);
  ops.addSized(
      "TensorArraySizeV2 TensorArraySizeV3", "handle: array, flow: {f32}", "",
      [](Node &node) -> Outputs { return XLAC_TRY(getList(node)).length; });
  ops.addSized("TensorArrayCloseV2 TensorArrayCloseV3", "handle: array", "",
               [](Node &) { return Values(); });
}
