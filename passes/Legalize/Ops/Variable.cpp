//===- Variable.cpp - Resource and reference variables --------------------===//

#include "Builders/Indexing.h"
#include "Legalizer/LowerAs.h"
#include "State/Variables.h"

#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// The shared name that TensorFlow gives a variable that shares nothing.
static constexpr StringLiteral anonymousName =
    "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

static Outputs buildVariable(Node &node, Handle::Kind kind) {
  ArrayRef<Value> first = node.getInputs("first_value");
  if (first.size() > 1)
    return node.refuse("takes at most 1 input, but has {0}", first.size());
  const void *key = node.getOp().getOperation();
  StringRef shared = node.getString("shared_name");
  StringAttr name = node.getBuilder().getStringAttr(getNodeName(node.getLoc()));
  if (!shared.empty() && shared != anonymousName) {
    name = node.getBuilder().getStringAttr(node.getString("container") + ":" +
                                           shared);
    key = name.getAsOpaquePointer();
  }
  State &state = node.getState();
  Cell cell = XLAC_TRY(state.declareVariable(
      node, key, name, first.empty() ? Value() : first.front()));
  return state.wrap(Handle{kind, cell});
}

//===----------------------------------------------------------------------===//
// Reads
//===----------------------------------------------------------------------===//

static FailureOr<Value> readTyped(Node &node) {
  Value value = XLAC_TRY(readVariable(node, "var"));
  XLAC_TRY(node.checkStatedType("dtype", node.getAttr("dtype"), value));
  return value;
}

static Outputs lowerGather(Node &node) {
  Value params = XLAC_TRY(readTyped(node)), indices = node.getInput("indices");
  int64_t axis = node.getInt("batch_dims");
  if (axis < 0)
    axis += getRank(indices);
  return XLAC_TRY(
      lowerAs(node, "GatherV2",
              {params, indices, node.integerSplat(DType::I64, {}, axis)},
              {{"batch_dims", node.getAttr("batch_dims")}}));
}

static Outputs lowerGatherNd(Node &node) {
  Value params = XLAC_TRY(readTyped(node));
  return XLAC_TRY(
      lowerAs(node, "GatherNd", {params, node.getInput("indices")}));
}

static Outputs lowerShape(Node &node) {
  Value value = XLAC_TRY(readVariable(node, "var"));
  return XLAC_TRY(lowerAs(node, "Shape", {value},
                          {{"out_type", node.getAttr("out_type")}}));
}

/// Of a variable with no value the answer may depend on earlier runs, so that
/// is refused as a read is.
static Outputs lowerIsInitialized(Node &node) {
  XLAC_TRY(readVariable(node, "var"));
  return node.splat(DType::Bool, {}, 1);
}

//===----------------------------------------------------------------------===//
// Writes
//===----------------------------------------------------------------------===//

static Outputs buildUpdate(Node &node, BinaryKind kind) {
  Value current = XLAC_TRY(readVariable(node, "var")),
        value = node.getInput("value");
  XLAC_TRY(checkFitsVariable(node, "var", value));
  return writeVariable(node, "var", node.binary(kind, current, value));
}

namespace {
/// Combines `updates` into `rows`, as the operands of a core.scatter.
using Scatter = std::function<FailureOr<Value>(Node &node, Value rows,
                                               Value indices, Value updates)>;
} // namespace

static Scatter scatterBy(Combiner combiner) {
  return [=](Node &node, Value rows, Value indices, Value updates) {
    return node.scatter(combiner, rows, indices, updates);
  };
}

static FailureOr<Value> scatterSub(Node &node, Value rows, Value indices,
                                   Value updates) {
  return node.scatter(Combiner::Sum, rows, indices,
                      node.unary(UnaryKind::Neg, updates));
}

/// No combiner divides, and an index may repeat, so rows go one at a time.
static FailureOr<Value> scatterDiv(Node &node, Value rows, Value indices,
                                   Value updates) {
  if (isInteger(getDType(updates)))
    node.checkAtRunTime(Expr(node, updates) != 0, "integer division by zero");
  if (getNumElements(rows) == 0)
    return rows;
  auto divideRow = [&](Value iteration, ArrayRef<Value> current) {
    Value position = node.reshape(iteration, {1});
    Value index = node.gather(indices, position, 0);
    Value row = node.gather(current[0], index, 0);
    row = node.div(row, node.gather(updates, position, 0));
    return Values{node.scatter(Combiner::Replace, current[0], index, row)};
  };
  return XLAC_TRY(node.buildLoop(node.getCount(indices), rows, divideRow))
      .front();
}

static Outputs buildScatter(Node &node, const Scatter &scatter) {
  Value current = XLAC_TRY(readVariable(node, "var"));
  Value indices = node.getInput("indices"), updates = node.getInput("updates");
  if (getRank(current) == 0)
    return node.refuse("cannot index a scalar variable");
  Dims shape = node.getDims(current);
  Dims expected = node.getDims(indices).join(shape.dropFront());
  XLAC_TRY(node.checkShape(expected.getBounds()));
  if (getRank(updates) == 0)
    updates = node.broadcastTo(updates, expected);
  if (getDType(updates) != getDType(current) ||
      !node.requireEqual(node.getDims(updates), expected))
    return node.refuse("needs updates of {0}{1}, but has {2}",
                       getDType(current), expected, updates);

  Size count = node.getCount(indices), size = shape.dropFront().getCount();
  checkIndices(Expr(node, indices), shape.front());
  Value rows = node.reshape(current, {shape.front(), size});
  indices = node.reshape(indices, count);
  rows = XLAC_TRY(
      scatter(node, rows, indices, node.reshape(updates, {count, size})));
  return writeVariable(node, "var", node.reshape(rows, shape));
}

/// `op` does the same to a tensor, which takes the place of the first input.
static Outputs buildUpdateAs(Node &node, StringRef op,
                             ArrayRef<StringRef> attrNames = {}) {
  Values inputs = {XLAC_TRY(readVariable(node, "var"))};
  for (size_t index : llvm::seq<size_t>(1, node.getOp().getInputs().size()))
    inputs.push_back(node.getInput(index));
  SmallVector<NamedAttribute> attrs;
  for (StringRef name : attrNames)
    attrs.emplace_back(name, node.getAttr(name));
  return writeVariable(node, "var", XLAC_TRY(lowerAs(node, op, inputs, attrs)));
}

static void registerWrites(OpRegistry &ops) {
  auto assign = [](Node &node) {
    return writeVariable(node, "var", node.getInput("value"));
  };
  ops.addSized("AssignVariableOp", "var: mutable variable, value: dtype",
               "dtype: {any}, validate_shape?: bool", assign);
  ops.addSized("Assign", "var: mutable variable, value: T",
               "T: {any}, validate_shape?: bool, use_locking?: bool", assign);

  auto addUpdate = [&](StringRef name, BinaryKind kind) {
    auto lower = [=](Node &node) { return buildUpdate(node, kind); };
    ops.addSized(name + "VariableOp", "var: mutable variable, value: dtype",
                 "dtype: {number}", lower);
    ops.addSized(name, "var: mutable variable, value: T",
                 "T: {number}, use_locking?: bool", lower);
  };
  addUpdate("AssignAdd", BinaryKind::Add);
  addUpdate("AssignSub", BinaryKind::Sub);

  StringRef indexed = "var: mutable variable, indices: Tindices, updates: ";
  auto addScatter = [&](StringRef name, StringRef types,
                        const Scatter &scatter) {
    auto lower = [=](Node &node) { return buildScatter(node, scatter); };
    ops.addSized("Resource" + name, indexed + "dtype",
                 "dtype: " + types + ", Tindices: {index}", lower);
    ops.addSized(name, indexed + "T",
                 "T: " + types + ", Tindices: {index}, use_locking?: bool",
                 lower);
  };
  addScatter("ScatterUpdate", "{any}", scatterBy(Combiner::Replace));
  addScatter("ScatterAdd", "{number}", scatterBy(Combiner::Sum));
  addScatter("ScatterSub", "{number}", scatterSub);
  addScatter("ScatterMul", "{number}", scatterBy(Combiner::Product));
  addScatter("ScatterDiv", "{number}", scatterDiv);
  addScatter("ScatterMin", "{real}", scatterBy(Combiner::Min));
  addScatter("ScatterMax", "{real}", scatterBy(Combiner::Max));

  for (StringRef kind : {"Update", "Add", "Sub", "Min", "Max"})
    ops.addSized("ResourceScatterNd" + kind + " ScatterNd" + kind,
                 indexed + "T",
                 "T: {any}, Tindices: {index}, use_locking?: bool, "
                 "bad_indices_policy?: (\"\" DEFAULT ERROR)",
                 [=](Node &node) {
                   return buildUpdateAs(node, ("TensorScatter" + kind).str());
                 });

  ops.addSized(
      "ResourceStridedSliceAssign StridedSliceAssign",
      "var: mutable variable, begin: Index[1], end: Index[1], strides: "
      "Index[1], value: T",
      "T: {any}, Index: {index}, begin_mask: int = 0, end_mask: int = 0, "
      "ellipsis_mask: int = 0, new_axis_mask: int = 0, shrink_axis_mask: "
      "int = 0",
      [](Node &node) {
        return buildUpdateAs(node, "TensorStridedSliceUpdate",
                             {"begin_mask", "end_mask", "ellipsis_mask",
                              "new_axis_mask", "shrink_axis_mask"});
      });
}

void legalize::registerVariableOps(OpRegistry &ops) {
  StringRef attrs = "dtype: {any string}, shape?: shape, container: string =, "
                    "shared_name: string =";
  ops.addSized(
      "VarHandleOp", "first_value: dtype...",
      attrs + ", debug_name?: string, allowed_devices?: strings",
      [](Node &node) { return buildVariable(node, Handle::Resource); });
  ops.addSized(
      "Variable VariableV2", "first_value: dtype...", attrs,
      [](Node &node) { return buildVariable(node, Handle::Reference); });
  ops.addSized("ReadVariableOp", "var: variable", "dtype?: {any string}",
               [](Node &node) -> Outputs { return XLAC_TRY(readTyped(node)); });
  StringRef types = "dtype?: {any string}, Tindices: {index}";
  ops.addSized("ResourceGather", "var: variable, indices: Tindices",
               types + ", batch_dims: int = 0, validate_indices?: bool",
               lowerGather);
  ops.addSized("ResourceGatherNd", "var: variable, indices: Tindices", types,
               lowerGatherNd);
  ops.addSized("VariableShape", "var: variable", "out_type: {index} = i32",
               lowerShape);
  ops.addSized("VarIsInitializedOp IsVariableInitialized", "var: variable",
               "dtype?: {any string}", lowerIsInitialized);
  ops.addSized("DisableCopyOnRead", "var: variable", "",
               [](Node &) { return Values(); });
  registerWrites(ops);
}
