//===- Control.cpp - StableHLO's calls, branches, loops and marks ---------===//

#include "Registrar.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// JAX's message, up to where it repeats itself, with each of `values` in the
/// place of `{0}`, `{1}` and so on.
static std::string formatMessage(Node &node, ArrayRef<Value> values) {
  StringRef rest = node.getString("error_message");
  rest = rest.split(" Obtained dimension").first.split(" Please see").first;
  std::string message;
  while (!rest.empty()) {
    auto [before, after] = rest.split('{');
    message += before;
    auto [inside, next] = after.split('}');
    size_t index = 0;
    if (inside.getAsInteger(10, index) || index >= values.size()) {
      message += rest.substr(before.size(), 1);
      rest = after;
      continue;
    }
    std::string formula = node.evaluateSize(values[index]).formatFormula();
    message += formula.empty() ? "?" : formula;
    rest = next;
  }
  return message;
}

static Outputs lowerShapeAssertion(Node &node) {
  Value condition = node.getInput("condition");
  Size holds = node.evaluateSize(condition);
  if (holds == 1)
    return Values();
  std::string message = formatMessage(node, node.getInputs("values"));
  if (holds == 0)
    return node.refuse("fails: {0} Give sizes that fit with --feed", message);
  node.check(condition, message);
  return Values();
}

void legalize::registerHloControlOps(OpRegistry &registry) {
  // What their functions give has been checked there.
  HloRegistrar ops(registry);
  registry.addSized("func.call stablehlo.composite", "any input: T...",
                    "T: types, f: function", ops.like("PartitionedCall"));
  registry.addSized("stablehlo.if", "cond: {bool}[0], any input: T...",
                    "T: types, then_branch: function, else_branch: function",
                    ops.like("If"));
  registry.addSized("stablehlo.case", "branch_index: {i32}[0], any input: T...",
                    "T: types, branches: functions", ops.like("Case"));
  registry.addSized("stablehlo.while", "any input: T...",
                    "T: types, cond: function, body: function",
                    ops.like("While"));
  ops.add("@shape_assertion", "condition: {bool}[0], values: {int}[0]...",
          "error_message: string", lowerShapeAssertion);

  // Hints to XLA, which change no value.
  ops.add("optimization_barrier @Sharding @annotate_device_placement",
          "input: {any}...", "",
          [](Node &node) { return Values(node.getInputs("input")); });
  ops.add("create_token after_all", "tokens: {bool}...", "",
          [](Node &node) { return node.splat(DType::Bool, 0, 0); });
}
