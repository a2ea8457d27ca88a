//===- Registrar.cpp - What the lowerings of StableHLO's ops share --------===//

#include "Registrar.h"

#include "xlac/Dialect/Graph/AttributeNames.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// The entry for `output` of the list `key`, if it is there and is a T.
template <typename T>
static T findStated(Node &node, StringRef key, size_t output) {
  auto list = node.getOp().getAttrs().getAs<ArrayAttr>(key);
  return list && output < list.size() ? dyn_cast<T>(list[output]) : T();
}

FailureOr<DType> legalize::getStatedType(Node &node, size_t output) {
  auto stated = findStated<TypeAttr>(node, statedTypesKey, output);
  std::optional<DType> type =
      stated ? toDType(stated.getValue()) : std::nullopt;
  if (type && !isString(*type))
    return *type;
  if (auto other =
          stated ? dyn_cast<graph::OpaqueType>(stated.getValue()) : nullptr)
    return node.refuse("gives a tensor of {0}, which is not supported; export "
                       "the model with a wider type",
                       other.getTensorFlowName());
  return node.refuse("lacks the type of its output {0}", output);
}

FailureOr<Shape> legalize::getStatedShape(Node &node, size_t output) {
  auto stated = findStated<graph::ShapeAttr>(node, statedShapesKey, output);
  if (!stated || !stated.getDims())
    return node.refuse("lacks the shape of its output {0}", output);
  return Shape(stated.getDims().asArrayRef());
}

FailureOr<Dims> legalize::getFixedShape(Node &node, size_t output) {
  Dims shape = XLAC_TRY(getStatedShape(node, output));
  XLAC_TRY(node.checkShape(shape));
  return shape;
}

FailureOr<Dims> legalize::getOutputShape(Node &node, size_t output) {
  if (!node.has("output_shape"))
    return getFixedShape(node, output);
  XLAC_TRY(node.checkShape(node.getSizes("output_shape")));
  return node.getSizes("output_shape");
}

FailureOr<RegionInputs> RegionInputs::get(Node &node) {
  ArrayRef<Value> all = node.getInputs("inputs");
  auto stated = node.getOp().getAttrs().getAs<IntegerAttr>(capturesKey);
  uint64_t count = stated ? stated.getValue().getLimitedValue() : 0;
  if (count > all.size())
    return node.refuse("has {0} input(s), but captures {1}", all.size(), count);
  return RegionInputs{all.drop_back(count), all.take_back(count)};
}

/// A size that the program states is that size from here on.
static LogicalResult matchStated(Node &node, size_t output, Value &result) {
  auto stated = findStated<graph::ShapeAttr>(node, statedShapesKey, output);
  if (!stated || !stated.getDims())
    return success();
  DType type = XLAC_TRY(getStatedType(node, output));
  ArrayRef<int64_t> shape = stated.getDims();
  auto fits = [&](int64_t wanted, Size size) {
    return wanted < 0 || node.requireEqual(size, wanted);
  };
  if (type != getDType(result) ||
      !std::ranges::equal(shape, node.getDims(result), fits))
    return node.refuse("gives {0}, but the program states {1}{2}", result, type,
                       shape);
  result = node.resize(result, node.getDims(result));
  return success();
}

static std::string getFullName(StringRef name) {
  if (name.starts_with("@"))
    return ("custom_call" + name).str();
  return name.contains('.') ? name.str() : ("stablehlo." + name).str();
}

void HloRegistrar::add(const Twine &names, const Twine &inputs,
                       const Twine &attrs, Lowering lower) {
  std::string given = names.str();
  SmallVector<std::string> fullNames;
  for (StringRef name : llvm::split(given, ' '))
    fullNames.push_back(getFullName(name));
  ops.addSized(
      llvm::join(fullNames, " "), inputs, attrs,
      [lower = std::move(lower)](Node &node) -> Outputs {
        Values results = XLAC_TRY(lower(node));
        for (auto [output, result] :
             llvm::zip(node.getOp().getOutputs(), results))
          if (!output.use_empty())
            XLAC_TRY(matchStated(node, cast<OpResult>(output).getResultNumber(),
                                 result));
        return results;
      });
}
