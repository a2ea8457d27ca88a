//===- Attributes.cpp - From a node's attributes to MLIR's ----------------===//

#include "Attributes.h"

#include "Proto/Tensors.h"
#include "xlac/Dialect/Graph/GraphOps.h"

using namespace mlir;
using namespace xlac;

/// Before this version, a placeholder's empty shape means an unknown one.
static constexpr int32_t firstVersionWithScalarPlaceholders = 22;

StringAttr AttributeConverter::getSymbol(StringRef name) {
  return name == graph::entryName ? renamedMain : builder.getStringAttr(name);
}

Attribute AttributeConverter::getInvalid(const Twine &reason) {
  return builder.getAttr<graph::InvalidAttr>(reason.str());
}

Attribute AttributeConverter::convert(proto::DataType type) {
  return TypeAttr::get(convertType(type, builder.getContext()));
}

Attribute AttributeConverter::convert(const proto::TensorShapeProto &shape) {
  if (shape.unknown_rank())
    return builder.getAttr<graph::ShapeAttr>(DenseI64ArrayAttr());
  SmallVector<int64_t> sizes;
  for (const auto &dim : shape.dim()) {
    if (dim.size() < -1)
      return getInvalid("the shape has the size " + Twine(dim.size()));
    sizes.push_back(dim.size());
  }
  return builder.getAttr<graph::ShapeAttr>(builder.getDenseI64ArrayAttr(sizes));
}

Attribute AttributeConverter::convert(proto::TensorProto &tensor) {
  Expected<ElementsAttr> elements =
      convertTensor(tensor, expandedBytes, builder.getContext());
  if (!elements)
    return getInvalid(toString(elements.takeError()));
  return *elements;
}

Attribute AttributeConverter::convert(const proto::NameAttrList &function) {
  if (function.name().empty())
    return getInvalid("the function has no name");
  return FlatSymbolRefAttr::get(getSymbol(function.name()));
}

Attribute AttributeConverter::convert(proto::AttrValue::ListValue &list) {
  SmallVector<Attribute> items;
  for (const std::string &text : list.s())
    items.push_back(builder.getStringAttr(text));
  for (int64_t integer : list.i())
    items.push_back(builder.getI64IntegerAttr(integer));
  for (float number : list.f())
    items.push_back(builder.getF32FloatAttr(number));
  for (bool flag : list.b())
    items.push_back(builder.getBoolAttr(flag));
  for (int type : list.type())
    items.push_back(convert(static_cast<proto::DataType>(type)));
  for (const proto::TensorShapeProto &shape : list.shape())
    items.push_back(convert(shape));
  for (proto::TensorProto &tensor : *list.mutable_tensor())
    items.push_back(convert(tensor));
  for (const proto::NameAttrList &function : list.func())
    items.push_back(convert(function));
  const Attribute *invalid =
      llvm::find_if(items, llvm::IsaPred<graph::InvalidAttr>);
  return invalid == items.end() ? builder.getArrayAttr(items) : *invalid;
}

Attribute AttributeConverter::convert(proto::AttrValue &value) {
  switch (value.value_case()) {
  case proto::AttrValue::kList:
    return convert(*value.mutable_list());
  case proto::AttrValue::kS:
    return builder.getStringAttr(value.s());
  case proto::AttrValue::kI:
    return builder.getI64IntegerAttr(value.i());
  case proto::AttrValue::kF:
    return builder.getF32FloatAttr(value.f());
  case proto::AttrValue::kB:
    return builder.getBoolAttr(value.b());
  case proto::AttrValue::kType:
    return convert(value.type());
  case proto::AttrValue::kShape:
    return convert(value.shape());
  case proto::AttrValue::kTensor:
    return convert(*value.mutable_tensor());
  case proto::AttrValue::kFunc:
    return convert(value.func());
  case proto::AttrValue::kPlaceholder:
    return getInvalid("it stands for the function's attribute '" +
                      value.placeholder() + "', which is not supported");
  case proto::AttrValue::VALUE_NOT_SET:
    break;
  }
  return getInvalid("it has no value");
}

DictionaryAttr AttributeConverter::convertAll(proto::NodeDef &node) {
  // As in any map of a protocol buffer, the last entry for a key counts.
  SmallVector<NamedAttribute> attributes;
  llvm::SmallDenseSet<StringRef, 16> seen;
  for (auto &entry : llvm::reverse(*node.mutable_attr())) {
    if (entry.key().empty() || !seen.insert(entry.key()).second)
      continue;
    proto::AttrValue &value = *entry.mutable_value();
    if (producer < firstVersionWithScalarPlaceholders &&
        node.op() == "Placeholder" && entry.key() == "shape" &&
        value.shape().dim().empty())
      value.mutable_shape()->set_unknown_rank(true);
    attributes.push_back(builder.getNamedAttr(entry.key(), convert(value)));
  }
  return builder.getDictionaryAttr(attributes);
}
