//===- Control.cpp - Conditionals, loops and calls ------------------------===//

#include "ControlFlow/Regions.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs buildCall(Node &node, Attribute function) {
  Values results = XLAC_TRY(node.call(function, node.getInputs("input")));
  XLAC_TRY(node.checkStatedTypes("Tout", results));
  return results;
}

static Outputs lowerIf(Node &node) {
  Value condition = toCondition(node, node.getInput("cond"));
  Attribute onTrue = node.getAttr("then_branch"),
            onFalse = node.getAttr("else_branch");
  // A branch that the range of a loop's counter rules out need not even lower.
  if (Size known = node.evaluateSize(condition); known.isFixed())
    return buildCall(node, known != 0 ? onTrue : onFalse);
  return buildBranches(node, condition, {onTrue, onFalse},
                       node.getInputs("input"));
}

static Outputs lowerCase(Node &node) {
  ArrayRef<Attribute> branches =
      cast<ArrayAttr>(node.getAttr("branches")).getValue();
  if (branches.empty())
    return node.refuse("has no branches");
  if (branches.size() == 1)
    return buildCall(node, branches.front());
  // A negative index becomes one that is too large.
  Value index = node.convert(node.getInput("branch_index"), DType::U32);
  if (Size known = node.evaluateSize(index); known.isFixed())
    return buildCall(
        node,
        branches[std::min<size_t>(known.getFixed(), branches.size() - 1)]);
  return buildBranches(node, index, branches, node.getInputs("input"));
}

static Outputs lowerWhile(Node &node) {
  return buildWhile(node, node.getAttr("cond"), node.getAttr("body"),
                    node.getInputs("input"));
}

/// read-stablehlo has given the node one of its two attributes.
static Outputs lowerCallModule(Node &node) {
  if (node.has("f"))
    return buildCall(node, node.getAttr("f"));
  return node.refuse("cannot be read: {0}", node.getString("unreadable"));
}

static Outputs lowerAssert(Node &node) {
  node.checkAtRunTime(node.getInput("condition"), node.getString("_message"));
  return Values();
}

void legalize::registerControlOps(OpRegistry &ops) {
  ops.addSized("If StatelessIf", "cond: Tcond, any input: Tin...",
               "Tcond: {any}, Tin: types, Tout?: types, then_branch: function, "
               "else_branch: function, output_shapes?: shapes",
               lowerIf);
  ops.addSized(
      "Case StatelessCase", "branch_index: {i32}[0], any input: Tin...",
      "Tin: types, Tout?: types, branches: functions, output_shapes?: shapes",
      lowerCase);
  ops.addSized(
      "While StatelessWhile", "any input: T...",
      "T: types, cond: function, body: function, output_shapes?: shapes, "
      "parallel_iterations?: int",
      lowerWhile);
  // The strings choose among TensorFlow's executors.
  ops.addSized("PartitionedCall StatefulPartitionedCall", "any input: Tin...",
               "Tin: types, Tout?: types, f: function, config?: string, "
               "config_proto?: string, executor_type?: string",
               [](Node &node) { return buildCall(node, node.getAttr("f")); });
  ops.addSized("XlaCallModule", "any input: Tin...",
               "Tin: types, Tout?: types, f?: function, "
               "unreadable: string = it has no program",
               lowerCallModule);
  ops.addSized("Assert", "condition: {bool}[one], any data: T...",
               "T: types, summarize?: int, _message: string = assertion failed",
               lowerAssert);
}
