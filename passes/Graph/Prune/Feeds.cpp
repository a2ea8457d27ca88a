//===- Feeds.cpp - Types of the tensors that replace nodes ----------------===//

#include "xlac/Passes/Graph/Feeds.h"

#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Dialect/Graph/Cuts.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Formats/GivenShape.h"
#include "xlac/Formats/Input.h"
#include "xlac/Formats/Values.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Parsers.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace xlac;

namespace {
/// What a node's attributes say of one of its outputs.
struct Declaration {
  /// Null if unknown.
  Type type;
  /// -1 is an unknown size.
  std::optional<Shape> shape;
  /// Whether these are promises, or only hints that the user may overrule.
  bool isTypeBinding = false;
  bool isShapeBinding = false;

  bool hasStaticShape() const {
    return shape &&
           llvm::all_of(*shape, [](int64_t size) { return size >= 0; });
  }
};
} // namespace

bool xlac::isPlaceholder(graph::NodeOp node) {
  return hasTrait(node, Trait::Placeholder);
}

/// The attribute `name`, or its entry for `output` if it is a list. A single
/// value describes the first output.
template <typename T>
static T getForOutput(graph::NodeOp node, StringRef name, unsigned output) {
  Attribute attribute = node.getAttrs().get(name);
  if (auto list = llvm::dyn_cast_if_present<ArrayAttr>(attribute))
    return output < list.size() ? dyn_cast<T>(list[output]) : T();
  return output == 0 ? llvm::dyn_cast_if_present<T>(attribute) : T();
}

/// The element type that a node states for the operand `use`, if it is one of
/// those that commonly come first after an op that xlac does not know.
static Type getOperandType(OpOperand &use) {
  auto reader = dyn_cast<graph::NodeOp>(use.getOwner());
  if (!reader)
    return {};
  unsigned operand = use.getOperandNumber();
  StringRef name = llvm::StringSwitch<StringRef>(reader.getOp())
                       .Case("Cast", "SrcT")
                       .Cases({"ExpandDims", "Identity", "IdentityN", "Pack",
                               "Reshape", "ResizeBilinear", "Shape", "Slice",
                               "Squeeze", "StridedSlice", "Transpose"},
                              "T")
                       .Default("");
  auto type = getForOutput<TypeAttr>(reader, name, operand);
  return type ? type.getValue() : Type();
}

/// The element type of an output by TensorFlow's conventions for attribute
/// names, which hold for ops that xlac knows nothing else of.
static Type guessType(graph::NodeOp node, unsigned output) {
  StringRef op = node.getOp();
  if (hasTrait(node, Trait::GivesBool))
    return IntegerType::get(node.getContext(), 1);
  if (std::vector<ParsedTensor> parsed = describeParser(node);
      output < parsed.size() && parsed[output].type)
    return getMlirType(node.getContext(), *parsed[output].type);
  Value tensor =
      output < node.getOutputs().size() ? node.getOutputs()[output] : Value();
  if (auto type = getForOutput<TypeAttr>(node, "element_dtype", output);
      type && hasTrait(node, Trait::JoinsList))
    return type.getValue();
  if (llvm::is_contained<StringRef>({"Split", "SplitV", "Switch", "Unpack"},
                                    op))
    output = 0;
  for (StringRef name :
       {statedTypesKey.data(), "dtype", "DstT", "out_type", "output_type",
        "output_types", "component_types", "Tout", "Tparams"})
    if (auto type = getForOutput<TypeAttr>(node, name, output))
      return type.getValue();
  // The node's own T may be the type of its operand, so readers know better.
  if (tensor)
    for (OpOperand &use : tensor.getUses())
      if (Type type = getOperandType(use))
        return type;
  // For these, it is always the operand's.
  if (llvm::is_contained<StringRef>(
          {"ArgMax", "ArgMin", "Rank", "Shape", "Size", "Where"}, op))
    return {};
  auto type = getForOutput<TypeAttr>(node, "T", output);
  return type ? type.getValue() : Type();
}

/// A signature may know more than the node does.
static void refine(Declaration &declared, DictionaryAttr info) {
  if (auto type = info.getAs<TypeAttr>("dtype");
      type && !(declared.type && declared.isTypeBinding)) {
    declared.type = type.getValue();
    declared.isTypeBinding = true;
  }
  auto shape = info.getAs<graph::ShapeAttr>("shape");
  if (shape && shape.getDims() && !declared.isShapeBinding)
    declared.shape.emplace(shape.getDims().asArrayRef());
}

static FailureOr<Declaration> getDeclaration(const NamedTensor &tensor) {
  auto [node, output, info] = tensor;
  Declaration declared;
  declared.isShapeBinding = hasTrait(node, Trait::DeclaresFeed);
  declared.isTypeBinding = declared.isShapeBinding ||
                           hasTrait(node, Trait::Constant) || isVariable(node);
  if (declared.isTypeBinding && output != 0)
    return emitError(node.getLoc())
           << "output " << output << " is asked for, but " << node.getOp()
           << " has only output 0";

  if (auto invalid = getForOutput<graph::InvalidAttr>(node, "shape", output);
      invalid && isPlaceholder(node))
    return emitError(node.getLoc(), invalid.getReason());
  declared.type = guessType(node, output);
  auto shape = getForOutput<graph::ShapeAttr>(node, "shape", output);
  if (!shape || !shape.getDims()) {
    declared.isShapeBinding = false;
    shape = getForOutput<graph::ShapeAttr>(node, "_output_shapes", output);
  }
  if (shape && shape.getDims())
    declared.shape.emplace(shape.getDims().asArrayRef());
  else if (auto value = getForOutput<ElementsAttr>(node, "value", output))
    declared.shape.emplace(value.getShapedType().getShape());
  if (info)
    refine(declared, info);
  return declared;
}

/// As `--feed` takes it. `fill` gives the word for an unknown size of an axis.
static std::string formatShape(ArrayRef<int64_t> shape,
                               function_ref<StringRef(size_t)> fill) {
  if (shape.empty())
    return "scalar";
  SmallVector<std::string> words;
  for (auto [axis, size] : llvm::enumerate(shape))
    words.push_back(size < 0 ? fill(axis).str() : std::to_string(size));
  return llvm::join(words, "x");
}

static std::string formatShape(ArrayRef<int64_t> shape, StringRef unknown) {
  return formatShape(shape, [&](size_t) { return unknown; });
}

static std::string formatOption(StringRef name, StringRef shape) {
  return "--feed " + graph::quoteForShell((name + "=" + shape).str());
}

static std::string suggestOption(StringRef name, const Declaration &declared) {
  return formatOption(name, declared.shape
                                ? formatShape(*declared.shape, suggestRange)
                                : "SHAPE");
}

std::string xlac::suggestFeed(graph::NodeOp placeholder) {
  return suggestOption(getNodeName(placeholder.getLoc()),
                       *getDeclaration({placeholder, 0, {}}));
}

/// The type that the values of a file take.
static DType getTypeOfValues(const Declaration &declared,
                             const Tensor &values) {
  DType given = values.getDType();
  std::optional<DType> wanted =
      declared.type ? toDType(declared.type) : std::nullopt;
  if (!wanted)
    return given;
  // A hint may be wrong, so it only overrules the types that NumPy defaults to.
  bool converts = declared.isTypeBinding
                      ? isConvertible(given, *wanted)
                      : (given == DType::F64 && isFloat(*wanted)) ||
                            (given == DType::I64 && isInteger(*wanted));
  return converts ? *wanted : given;
}

/// `remedy` is the option that would supply a missing type.
static FailureOr<DType> chooseType(Location loc, const Declaration &declared,
                                   std::optional<DType> given,
                                   const Twine &remedy) {
  if (given && !(declared.type && declared.isTypeBinding))
    return *given;
  if (!declared.type)
    return emitError(loc) << "its type is unknown; give it with " << remedy;
  std::optional<DType> type = toDType(declared.type);
  if (!type) {
    auto opaque = dyn_cast<graph::OpaqueType>(declared.type);
    if (opaque && opaque.getTensorFlowName() == "DT_RESOURCE")
      return emitError(loc)
             << "it stands for a variable or another resource whose value is "
                "not in the file, as in the graph of a tf.function; save the "
                "model with tf.saved_model.save, or --feed a numeric tensor "
                "that is read from it";
    InFlightDiagnostic error = emitError(loc) << "inputs of type ";
    if (opaque)
      error << opaque.getTensorFlowName();
    else
      error << declared.type;
    return error << " are not supported; --feed a numeric tensor that is "
                    "computed from it instead";
  }
  if (given && given != type)
    return emitError(loc) << "the type " << getName(*given)
                          << " was given, but the graph declares "
                          << getName(*type);
  return *type;
}

static LogicalResult checkFit(Location loc, const Declaration &declared,
                              ArrayRef<int64_t> shape) {
  if (Error error = checkShape(shape))
    return emitError(loc) << toString(std::move(error));
  if (!declared.isShapeBinding ||
      llvm::equal(*declared.shape, shape, [](int64_t wanted, int64_t given) {
        return wanted < 0 || wanted == given;
      }))
    return success();
  return emitError(loc) << "the shape " << formatShape(shape, "?")
                        << " was given, but the graph declares "
                        << formatShape(*declared.shape, "?");
}

static FailureOr<Shape> chooseShape(Location loc, const Declaration &declared,
                                    const Feed &feed) {
  if (feed.shape)
    return *feed.shape;
  if (declared.hasStaticShape())
    return *declared.shape;
  if (!declared.shape)
    return emitError(loc) << "its shape is unknown; add "
                          << suggestOption(feed.name, declared)
                          << ", with a SHAPE such as 1x224x224x3, 1..8x1..256 "
                             "or scalar";

  Declaration single = declared;
  if (single.shape->front() < 0)
    single.shape->front() = 1;
  if (!single.hasStaticShape())
    return emitError(loc) << "its shape " << formatShape(*declared.shape, "?")
                          << " is not fully known; add "
                          << formatOption(feed.name,
                                          formatShape(*single.shape, "N"))
                          << ", with a size for each N, or give ranges of "
                             "sizes, as in "
                          << suggestOption(feed.name, declared);
  emitRemark(loc) << "taking 1 for its unknown leading size; for another, add "
                  << formatOption(feed.name, formatShape(*declared.shape, "N"))
                  << ", or a range, as in "
                  << suggestOption(feed.name, declared);
  return *single.shape;
}

LogicalResult xlac::narrowSizes(const NamedTensor &tensor, const Feed &feed,
                                MutableArrayRef<SizeRange> sizes) {
  if (feed.axes.empty())
    return success();
  FailureOr<Declaration> declared = getDeclaration(tensor);
  if (failed(declared))
    return failure();
  if (!declared->isShapeBinding || declared->shape->size() != feed.axes.size())
    return success();
  Location loc = tensor.node->getLoc();
  for (auto [axis, number, fixed] :
       llvm::enumerate(feed.axes, *declared->shape)) {
    if (number == core::fixedAxis || fixed < 0)
      continue;
    SizeRange &size = sizes[number];
    if (fixed < size.least || fixed > size.most)
      return emitError(loc)
             << "its axis " << axis << " can only be " << size.least << ".."
             << size.most << ", but the graph declares "
             << formatShape(*declared->shape, "?");
    if (size.least < size.most)
      emitRemark(loc) << "the graph fixes its axis " << axis << " at " << fixed
                      << ", so a run with another size of " << size.least
                      << ".." << size.most << " fails";
    size.least = size.most = fixed;
  }
  return success();
}

FailureOr<RankedTensorType> xlac::getFeedType(const NamedTensor &tensor,
                                              const Feed &feed) {
  graph::NodeOp node = tensor.node;
  FailureOr<Declaration> declared = getDeclaration(tensor);
  if (failed(declared))
    return failure();
  FailureOr<DType> type = chooseType(
      node.getLoc(), *declared,
      feed.value ? getTypeOfValues(*declared, *feed.value) : feed.type,
      "--feed " + feed.name + "=SHAPExTYPE, as in 1x3xf32");
  if (failed(type))
    return failure();
  declared->isShapeBinding &= !feed.overrulesGraph;
  FailureOr<Shape> shape = chooseShape(node.getLoc(), *declared, feed);
  if (failed(shape) || failed(checkFit(node.getLoc(), *declared, *shape)))
    return failure();
  return getTensorType(node.getContext(), *type, *shape);
}

ShapedType xlac::getPartialFeedType(const NamedTensor &tensor,
                                    const Feed &feed) {
  graph::NodeOp node = tensor.node;
  if (tensor.output != 0 || isVariable(node)) {
    emitError(node.getLoc(),
              "with --partition a feed becomes a placeholder, so it must be "
              "the first output of a node that is no variable");
    return {};
  }
  Declaration declared = *getDeclaration(tensor);
  if (isPlaceholder(node) && declared.type && !toDType(declared.type))
    return UnrankedTensorType::get(declared.type);
  std::optional<Shape> &shape = declared.shape;
  if (feed.shape || declared.hasStaticShape() ||
      (shape && !llvm::is_contained(llvm::drop_begin(*shape), -1)))
    return cast_if_present<ShapedType>(
        getFeedType(tensor, feed).value_or(nullptr));

  FailureOr<DType> type = chooseType(node.getLoc(), declared, feed.type,
                                     "--feed " + feed.name + "=TYPE");
  if (failed(type))
    return {};
  Type element = getMlirType(node.getContext(), *type);
  if (!shape)
    return UnrankedTensorType::get(element);
  std::ranges::replace(*shape, -1, ShapedType::kDynamic);
  return RankedTensorType::get(*shape, element);
}

DictionaryAttr xlac::describeFeed(const NamedTensor &tensor,
                                  RankedTensorType given) {
  Declaration declared;
  if (given)
    declared = {given.getElementType(), Shape(given.getShape())};
  else
    declared = getDeclaration(tensor).value_or(declared);
  Builder builder(tensor.node->getContext());
  NamedAttrList fields;
  if (declared.type)
    fields.set("dtype", TypeAttr::get(declared.type));
  if (declared.shape)
    fields.set("shape", builder.getAttr<graph::ShapeAttr>(
                            builder.getDenseI64ArrayAttr(*declared.shape)));
  return fields.getDictionary(builder.getContext());
}

FailureOr<ElementsAttr> xlac::getFixedValue(const NamedTensor &tensor,
                                            const FixedTensor &constant) {
  graph::NodeOp node = tensor.node;
  Location loc = node.getLoc();
  FailureOr<Declaration> declared = getDeclaration(tensor);
  if (failed(declared))
    return failure();
  std::optional<DType> given;
  if (constant.value)
    given = getTypeOfValues(*declared, *constant.value);
  FailureOr<DType> type = chooseType(loc, *declared, given,
                                     "--const " + constant.name + "=FILE.npy");
  if (failed(type))
    return failure();
  Expected<Tensor> value = constant.value
                               ? convertValues(*constant.value, *type)
                               : parseLiteral(constant.literal, *type);
  if (!value)
    return emitError(loc) << "--const: " << toString(value.takeError());

  // A literal takes the declared shape if it is one value for all elements, or
  // lists them all.
  Shape shape(value->getShape());
  if (!constant.value && declared->hasStaticShape()) {
    if (failed(checkFit(loc, *declared, *declared->shape)))
      return failure();
    if (shape.empty() ||
        value->getNumElements() == getNumElements(*declared->shape))
      shape = *declared->shape;
  }
  if (failed(checkFit(loc, *declared, shape)))
    return failure();
  if (value->getRank() == 0)
    return toSplatAttribute(node.getContext(), *value, shape);
  return toAttribute(node.getContext(), value->reshape(shape));
}
