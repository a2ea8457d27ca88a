//===- Optional.cpp - Values that may be absent ---------------------------===//

#include "Builders/Expr.h"
#include "State/Lists.h"
#include "State/Variants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs lowerFromValue(Node &node) {
  State &state = node.getState();
  Optional::Choice choice{std::nullopt, node.splat(DType::Bool, {}, 1), {}};
  for (Value component : node.getInputs("components")) {
    component = XLAC_TRY(state.dereference(node.getLoc(), component));
    choice.components.push_back(XLAC_TRY(detach(node, component)));
  }
  Value optional = state.wrap(Optional{{choice}});
  XLAC_TRY(checkLeaves(node, optional));
  return optional;
}

static Value buildHasValue(Node &node, const Optional &optional) {
  if (optional.choices.empty())
    return node.splat(DType::Bool, {}, 0);
  Expr isPresent(node, optional.choices.front().isPresent);
  for (const Optional::Choice &choice : llvm::drop_begin(optional.choices))
    isPresent = isPresent | Expr(node, choice.isPresent);
  return isPresent;
}

static Outputs lowerHasValue(Node &node) {
  return buildHasValue(
      node, XLAC_TRY(getAs<Optional>(node, node.getInput(0), "an optional")));
}

/// Whether `component` is of a stated type and shape.
static bool isExpected(Node &node, Value component, Attribute statedType,
                       Attribute statedShape) {
  std::optional<DType> type = toDType(cast<TypeAttr>(statedType).getValue());
  if (!isTensor(component) || !type)
    return !isTensor(component) && !type;
  DenseI64ArrayAttr dims = cast<graph::ShapeAttr>(statedShape).getDims();
  return getDType(component) == type &&
         (!dims || llvm::equal(dims.asArrayRef(), node.getDims(component),
                               [](int64_t stated, Size size) {
                                 return stated < 0 || mayEqual(stated, size);
                               }));
}

/// Leaves the choices that the node may read, which then have one layout.
static LogicalResult narrowChoices(Node &node, Optional &optional) {
  auto types = cast<ArrayAttr>(node.getAttr("output_types"));
  auto shapes = cast<ArrayAttr>(node.getAttr("output_shapes"));
  if (types.size() != shapes.size())
    return node.refuse("states {0} type(s), but {1} shape(s)", types.size(),
                       shapes.size());
  auto &choices = optional.choices;
  llvm::erase_if(choices, [&](const Optional::Choice &choice) {
    return choice.components.size() != types.size() ||
           !llvm::all_of(llvm::seq(types.size()), [&](size_t index) {
             return isExpected(node, choice.components[index], types[index],
                               shapes[index]);
           });
  });
  if (choices.empty())
    return node.refuse("has an optional that never holds what it states");

  const State &state = node.getState();
  auto areAlike = [&](const Optional::Choice &choice) {
    return llvm::equal(
        choice.components, choices.front().components,
        [&](Value lhs, Value rhs) { return haveOneLayout(state, lhs, rhs); });
  };
  auto isOwn = [&](const Optional::Choice &choice) {
    return state.branch && choice.branch == state.branch;
  };
  auto hasConstant = [&](const Optional::Choice &choice) {
    return llvm::any_of(getLeaves(node, choice.components), [&](Value leaf) {
      return tryEvaluateSmall(node, leaf).has_value();
    });
  };
  // A choice at run time needs one layout, and would hide the shapes and axes
  // that a gradient needs now. But each branch of a gradient reads what the
  // same branch of the forward pass has left, so that is assumed, and checked.
  if (llvm::count_if(choices, isOwn) == 1 &&
      (!llvm::all_of(choices, areAlike) ||
       hasConstant(*llvm::find_if(choices, isOwn))))
    llvm::erase_if(choices, std::not_fn(isOwn));
  if (!llvm::all_of(choices, areAlike))
    return node.refuse("has an optional whose content has no one shape");
  return success();
}

/// One of two tensors of one type, whose sizes may differ.
static Value selectTensor(Node &node, Value condition, Value onTrue,
                          Value onFalse) {
  Dims dims = node.getDims(onTrue), others = node.getDims(onFalse);
  for (auto [size, other] : llvm::zip_equal(dims, others)) {
    Interval range = joinRanges(size.getRange(), other.getRange());
    if (size != other) {
      Value chosen = node.materialize(size);
      size = node.evaluateSize(
          node.select(condition, chosen, node.materialize(other)));
    }
    size = withRange(size, range);
  }
  onTrue = node.resize(onTrue, dims);
  onFalse = node.resize(onFalse, dims);
  return node.select(node.broadcastTo(condition, dims), onTrue, onFalse);
}

static Outputs lowerGetValue(Node &node) {
  Optional optional =
      XLAC_TRY(getAs<Optional>(node, node.getInput(0), "an optional"));
  XLAC_TRY(narrowChoices(node, optional));
  node.checkAtRunTime(buildHasValue(node, optional),
                      "the optional has no value");
  Values components = optional.choices.front().components;
  for (auto [index, component] : llvm::enumerate(components)) {
    Values leaves = getLeaves(node, component);
    for (const Optional::Choice &choice : llvm::drop_begin(optional.choices))
      for (auto [leaf, other] :
           llvm::zip_equal(leaves, getLeaves(node, choice.components[index])))
        leaf = selectTensor(node, choice.isPresent, other, leaf);
    component = replaceLeaves(node, component, leaves);
  }
  return components;
}

void legalize::registerOptionalOps(OpRegistry &ops) {
  ops.addSized("OptionalNone", "", "",
               [](Node &node) { return node.getState().wrap(Optional()); });
  ops.addSized("OptionalFromValue", "any components: Toutput_types...",
               "Toutput_types: types", lowerFromValue);
  ops.addSized("OptionalHasValue", "any optional: {any}", "", lowerHasValue);
  ops.addSized("OptionalGetValue", "any optional: {any}",
               "output_types: types, output_shapes: shapes", lowerGetValue);
}
