//===- NodeForm.cpp - The node that stands for an op ----------------------===//

#include "NodeForm.h"

#include "OpForms.h"
#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Dialect/Graph/GraphOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::hlo;

/// Room for a pair of numbers for each dimension.
static constexpr int64_t maxListLength = 512;

/// StableHLO has tensors where a node has lists of integers.
static Attribute toList(ElementsAttr tensor) {
  Builder builder(tensor.getContext());
  auto values = tensor.tryGetValues<APInt>();
  if (!values || tensor.getNumElements() > maxListLength)
    return builder.getAttr<graph::InvalidAttr>(
        "it is no short list of integers");
  bool isBool = tensor.getElementType().isInteger(1);
  SmallVector<int64_t> list;
  for (APInt value : *values)
    list.push_back(isBool ? value.getBoolValue() : value.getSExtValue());
  return builder.getI64ArrayAttr(list);
}

/// No op takes a nested attribute, so none is kept.
static void addAttributes(NamedAttrList &to, ArrayRef<NamedAttribute> from) {
  for (NamedAttribute entry : from) {
    Attribute value = entry.getValue();
    if (auto tensor = dyn_cast<ElementsAttr>(value))
      value = toList(tensor);
    if (!isa<ArrayAttr, DictionaryAttr, UnitAttr>(entry.getValue()))
      to.set(entry.getName(), value);
  }
}

static void addEntries(NamedAttrList &to, Attribute dictionary) {
  if (auto entries = dyn_cast_if_present<DictionaryAttr>(dictionary))
    addAttributes(to, entries.getValue());
}

/// JAX leaves the arguments of a custom call in `others`, beside the op's own
/// attributes.
static void describeCustomCall(NodeForm &form, const NamedAttrList &given,
                               DictionaryAttr others,
                               const ConversionOptions &options) {
  StringRef target = getText(given.get("call_target_name"));
  form.op = ("custom_call@" + target.take_front(maxNameLength)).str();
  addEntries(form.attributes, given.get("backend_config"));
  for (StringRef name : {"mhlo.attributes", "mhlo.backend_config"})
    addEntries(form.attributes, others.get(name));
  for (StringRef name : {"error_message", "rng_algorithm"})
    if (auto text = others.getAs<StringAttr>(name))
      form.attributes.set(name, text);
  if (!options.otherPlatform.empty())
    form.attributes.set(platformKey, StringAttr::get(others.getContext(),
                                                     options.otherPlatform));

  auto effect = dyn_cast_if_present<BoolAttr>(given.get("has_side_effect"));
  form.hasEffect = effect && effect.getValue();
  if (auto called =
          dyn_cast_if_present<ArrayAttr>(given.get("called_computations"));
      called && called.size() == 1) {
    form.callee = getText(called[0]);
    form.calleeAttribute = "body";
  }
  // The shapes of the results come last. They follow from any other operands.
  if (auto shapes = others.getAs<ElementsAttr>("indices_of_shape_operands");
      shapes && std::cmp_less(shapes.getNumElements(), form.operandCount))
    form.operandCount -= shapes.getNumElements();
}

/// Only CHLO's names are fixed. Any other composite means what its author says.
static void describeComposite(NodeForm &form, const NamedAttrList &given,
                              const ConversionOptions &options) {
  StringRef name = getText(given.get("name"));
  if (name.starts_with("chlo.") && options.isKnownOp(name)) {
    form.op = name;
    addEntries(form.attributes, given.get("composite_attributes"));
    return;
  }
  form.callee = getText(given.get("decomposition"));
  form.calleeAttribute = "f";
}

NodeForm NodeForm::of(const Op &op, Program &program,
                      const ConversionOptions &options) {
  if (op.dialect != "vhlo")
    return {.op = (op.dialect.take_front(maxNameLength) + "." +
                   op.name.take_front(maxNameLength))
                      .str(),
            .operandCount = op.operands.size()};
  StringRef name = op.name.rsplit("_v").first.take_front(maxNameLength);
  if (!findOpForm(op.name) && hasOpForm(name))
    program.fault.set("is too new: it has the op " + op.name +
                      ", of which xlac knows only earlier versions; export the "
                      "model with an older JAX");

  NodeForm form = {.op = ("stablehlo." + name).str(),
                   .operandCount = op.operands.size()};
  NamedAttrList given = program.getAttributes(op);
  if (name == "custom_call") {
    describeCustomCall(form, given, program.getDictionary(op), options);
  } else if (name == "composite") {
    describeComposite(form, given, options);
  } else if (name == "call") {
    form.op = "func.call";
    form.callee = getText(given.get("callee"));
    form.calleeAttribute = "f";
  } else if (Attribute value = given.get("value");
             isa_and_present<ElementsAttr>(value)) {
    form.attributes.set("value", value);
  } else {
    addAttributes(form.attributes, given);
  }
  return form;
}
