//===- MatchSignature.cpp - Checks a node against its signature -----------===//

#include "State/State.h"

#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Constants.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// A `const` input is a list of sizes or the like, which lowerings copy freely.
static constexpr int64_t maxConstantInputElements = 1 << 20;

static std::string describe(Type type) {
  if (std::optional<DType> known = toDType(type))
    return getName(*known).str();
  if (auto opaque = dyn_cast<graph::OpaqueType>(type))
    return opaque.getTensorFlowName().str();
  return llvm::formatv("{0}", type);
}

static bool isInt(Attribute attr) {
  auto integer = dyn_cast<IntegerAttr>(attr);
  return integer && integer.getType().isSignlessInteger(64);
}

static bool isListOf(Attribute attr,
                     llvm::function_ref<bool(Attribute)> isElement) {
  auto list = dyn_cast<ArrayAttr>(attr);
  return list && llvm::all_of(list, isElement);
}

/// What `attr` should have been, or nothing if it is of the given kind.
static std::optional<StringRef> findExpectedKind(AttrKind kind,
                                                 Attribute attr) {
  auto unless = [](bool fits, StringRef expected) {
    return fits ? std::nullopt : std::optional(expected);
  };
  switch (kind) {
  case AttrKind::Bool:
    return unless(isa<BoolAttr>(attr), "a bool");
  case AttrKind::Int:
  case AttrKind::Count:
    return unless(isInt(attr), "an integer");
  case AttrKind::Float:
    return unless(isa<FloatAttr>(attr), "a float");
  case AttrKind::String:
    return unless(isa<StringAttr>(attr), "a string");
  case AttrKind::Type:
    return unless(isa<TypeAttr>(attr), "a type");
  case AttrKind::Shape:
    return unless(isa<graph::ShapeAttr>(attr), "a shape");
  case AttrKind::Tensor:
    return unless(
        isa<DenseStringElementsAttr>(attr) ||
            (isa<ElementsAttr>(attr) && hasElements(cast<ElementsAttr>(attr))),
        "a tensor of numbers, bools or strings");
  case AttrKind::Function:
    return unless(isa<FlatSymbolRefAttr>(attr), "a function");
  case AttrKind::Ints:
    return unless(isListOf(attr, isInt), "a list of integers");
  case AttrKind::Floats:
    return unless(isListOf(attr, llvm::IsaPred<FloatAttr>), "a list of floats");
  case AttrKind::Strings:
    return unless(isListOf(attr, llvm::IsaPred<StringAttr>),
                  "a list of strings");
  case AttrKind::Types:
    return unless(isListOf(attr, llvm::IsaPred<TypeAttr>), "a list of types");
  case AttrKind::Shapes:
    return unless(isListOf(attr, llvm::IsaPred<graph::ShapeAttr>),
                  "a list of shapes");
  case AttrKind::Functions:
    return unless(isListOf(attr, llvm::IsaPred<FlatSymbolRefAttr>),
                  "a list of functions");
  }
  llvm_unreachable("unknown kind of attribute");
}

static LogicalResult matchAttr(const Node &node, const AttrSpec &spec,
                               Attribute attr, bool takesAnyType) {
  auto list = dyn_cast<ArrayAttr>(attr);
  for (Attribute part : list ? list.getValue() : ArrayRef(attr))
    if (auto invalid = dyn_cast<graph::InvalidAttr>(part))
      return node.refuse("has an attribute '{0}' that cannot be read: {1}",
                         spec.name, invalid.getReason());
  if (std::optional<StringRef> expected = findExpectedKind(spec.kind, attr))
    return node.refuse("needs {0} for its attribute '{1}'", *expected,
                       spec.name);

  if (auto stated = dyn_cast<TypeAttr>(attr); stated && !takesAnyType) {
    std::optional<DType> type = toDType(stated.getValue());
    if (!type || !spec.types.contains(*type))
      return node.refuse("does not support {0} = {1}; it takes {2}", spec.name,
                         describe(stated.getValue()), spec.types.format());
  }
  if (auto text = dyn_cast<StringAttr>(attr))
    if (!spec.choices.empty() &&
        !llvm::is_contained(spec.choices, text.getValue()))
      return node.refuse("does not support {0} = \"{1}\"; it takes {2}",
                         spec.name, text.getValue(),
                         llvm::join(spec.choices, ", "));
  return success();
}

LogicalResult Node::matchAttrs() const {
  for (NamedAttribute attr : op.getAttrs()) {
    StringRef name = attr.getName();
    bool takesAnyType =
        llvm::any_of(signature.inputs, [&](const InputSpec &input) {
          return input.kind == InputKind::Any && input.typeAttr == name;
        });
    if (const AttrSpec *spec = signature.findAttr(name))
      XLAC_TRY(matchAttr(*this, *spec, attr.getValue(), takesAnyType));
    else if (!name.starts_with("_"))
      return refuse("does not support the attribute '{0}'", name);
  }
  for (const AttrSpec &spec : signature.attrs)
    if (spec.isRequired && !op.getAttrs().contains(spec.name))
      return refuse("lacks its attribute '{0}'", spec.name);
  return success();
}

LogicalResult Node::matchInputCount() const {
  size_t declared = signature.inputs.size();
  if (llvm::none_of(signature.inputs, std::mem_fn(&InputSpec::isVariadic)))
    return inputs.size() == declared ? success()
                                     : refuse("takes {0} input(s), but has {1}",
                                              declared, inputs.size());

  const AttrSpec *count =
      llvm::find_if(signature.attrs, [](const AttrSpec &spec) {
        return spec.kind == AttrKind::Count;
      });
  bool isCounted = count != signature.attrs.end();
  size_t least = isCounted ? declared : declared - 1;
  if (inputs.size() < least)
    return refuse("takes at least {0} input(s), but has {1}", least,
                  inputs.size());
  int64_t actual = inputs.size() + 1 - declared;
  if (isCounted && has(count->name) && getInt(count->name) != actual)
    return refuse("has {0} = {1}, but {2} such input(s)", count->name,
                  getInt(count->name), actual);
  return success();
}

LogicalResult Node::checkStatedType(StringRef name, Attribute stated,
                                    Value tensor) const {
  if (!stated || !isTensor(tensor))
    return success();
  Type type = cast<TypeAttr>(stated).getValue();
  if (toDType(type) != getDType(tensor))
    return refuse("has {0} = {1}, but the tensor is {2}", name, describe(type),
                  tensor);
  return success();
}

LogicalResult Node::checkStatedTypes(StringRef name,
                                     ArrayRef<Value> tensors) const {
  auto stated = op.getAttrs().getAs<ArrayAttr>(name);
  if (!stated)
    return success();
  if (stated.size() != tensors.size())
    return refuse("has {0} type(s) in '{1}' for {2} tensor(s)", stated.size(),
                  name, tensors.size());
  for (auto [type, tensor] : llvm::zip_equal(stated, tensors))
    XLAC_TRY(checkStatedType(name, type, tensor));
  return success();
}

static LogicalResult matchShape(Node &node, const InputSpec &spec,
                                Value input) {
  if (spec.hasOneElement &&
      !node.requireEqual(node.getDims(input), Dims(getRank(input), 1)))
    return node.refuse("needs one element in its input '{0}', but has {1}",
                       spec.name, input);
  int64_t rank = getRank(input);
  if (rank >= spec.minRank && rank <= spec.maxRank)
    return success();
  bool isTooLow = rank < spec.minRank;
  StringRef bound = isTooLow ? " or more" : " or less";
  return node.refuse("needs its input '{0}' to have rank {1}{2}, but has {3}",
                     spec.name, isTooLow ? spec.minRank : spec.maxRank,
                     spec.minRank == spec.maxRank ? "" : bound, input);
}

LogicalResult Node::matchKind(const InputSpec &spec) {
  State &state = getState();
  ArrayRef<Value> given = getInputs(spec.name);
  for (Value &input : MutableArrayRef(inputs).slice(
           given.data() - inputs.data(), given.size())) {
    if (spec.kind == InputKind::Tensor)
      input = XLAC_TRY(state.dereference(getLoc(), input));
    if (spec.kind != InputKind::Any && state.getKind(input) != spec.kind)
      return refuse("needs {0} for its input '{1}', but has {2}",
                    State::describe(spec.kind), spec.name,
                    state.describe(input));
  }
  return success();
}

LogicalResult Node::matchInput(const InputSpec &spec) {
  ArrayRef<Value> tensors = getInputs(spec.name);
  if (spec.kind == InputKind::Any && !spec.typeAttr.empty())
    return spec.isVariadic
               ? checkStatedTypes(spec.typeAttr, tensors)
               : checkStatedType(spec.typeAttr, getAttr(spec.typeAttr),
                                 tensors.front());
  if (spec.kind != InputKind::Tensor)
    return success();
  for (Value input : tensors) {
    if (!spec.types.contains(getDType(input)))
      return refuse("does not support {0} for its input '{1}'; it takes {2}",
                    getDType(input), spec.name, spec.types.format());
    XLAC_TRY(matchShape(*this, spec, input));
  }

  const AttrSpec *typeAttr = signature.findAttr(spec.typeAttr);
  if (typeAttr && typeAttr->kind == AttrKind::Types)
    return checkStatedTypes(spec.typeAttr, tensors);
  if (typeAttr) {
    const InputSpec *first =
        llvm::find_if(signature.inputs, [&](const InputSpec &other) {
          return other.typeAttr == spec.typeAttr;
        });
    for (Value input : tensors) {
      Value model = getInput(first->name);
      if (getDType(input) != getDType(model))
        return refuse("needs inputs of one type, but has {0} and {1}", model,
                      input);
      XLAC_TRY(checkStatedType(spec.typeAttr, op.getAttrs().get(spec.typeAttr),
                               input));
    }
  }

  if (spec.hasOneElement)
    inputs[tensors.data() - inputs.data()] =
        resize(tensors.front(), getDims(tensors.front()));
  if (!spec.isConstant && !spec.holdsSizes)
    return success();

  Value input = tensors.front();
  XLAC_TRY(checkFixed(getCount(input),
                      "the length of its input '" + spec.name + "'"));
  if (getNumElements(input) > maxConstantInputElements)
    return refuse("takes at most {0} elements in its input '{1}', but has {2}",
                  maxConstantInputElements, spec.name, input);
  if (spec.holdsSizes) {
    knownInputs[spec.name] = evaluateSizes(input);
    return success();
  }
  Tensor value = XLAC_TRY(evaluateInput(spec.name));
  if (!isComplex(value.getDType()))
    knownInputs[spec.name] =
        xlac::convert(value, DType::I64).getElements<int64_t>();
  return success();
}

LogicalResult Node::matchSignature() {
  XLAC_TRY(matchAttrs());
  XLAC_TRY(matchInputCount());
  for (const InputSpec &spec : signature.inputs)
    XLAC_TRY(matchKind(spec));
  for (const InputSpec &spec : signature.inputs)
    XLAC_TRY(matchInput(spec));
  if (!signature.takesSizes)
    for (Value input : inputs)
      if (isTensor(input))
        for (Size size : legalizer.getSizes().getDims(input))
          if (!size.isFixed())
            return refuse("needs inputs of fixed size, but has {0}: {1}", input,
                          legalizer.explainUnknown(size));
  return success();
}
