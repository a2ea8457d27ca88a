//===- Tensors.cpp - From TensorFlow's types and tensors to MLIR's --------===//
//
// A TensorProto holds its elements as raw bytes, or else as a typed list. A
// list may be short: its last value repeats, and an empty one means zeros.
//
//===----------------------------------------------------------------------===//

#include "Tensors.h"

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Error.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace xlac;

/// Of all short lists together, so that a small file takes little memory.
static constexpr int64_t maxExpandedBytes = int64_t{1} << 30;

static proto::DataType dropReference(proto::DataType type) {
  constexpr int offset = proto::DT_FLOAT_REF - proto::DT_FLOAT;
  return type > offset ? static_cast<proto::DataType>(type - offset) : type;
}

static std::string getTypeName(proto::DataType type) {
  return proto::DataType_IsValid(type) ? proto::DataType_Name(type)
                                       : "DT_" + std::to_string(type);
}

static std::optional<DType> findStorageType(proto::DataType type) {
  switch (type) {
  case proto::DT_BOOL:
    return DType::Bool;
  case proto::DT_INT8:
  case proto::DT_QINT8:
    return DType::I8;
  case proto::DT_INT16:
  case proto::DT_QINT16:
    return DType::I16;
  case proto::DT_INT32:
  case proto::DT_QINT32:
    return DType::I32;
  case proto::DT_INT64:
    return DType::I64;
  case proto::DT_UINT8:
  case proto::DT_QUINT8:
    return DType::U8;
  case proto::DT_UINT16:
  case proto::DT_QUINT16:
    return DType::U16;
  case proto::DT_UINT32:
    return DType::U32;
  case proto::DT_UINT64:
    return DType::U64;
  case proto::DT_HALF:
    return DType::F16;
  case proto::DT_BFLOAT16:
    return DType::BF16;
  case proto::DT_FLOAT:
    return DType::F32;
  case proto::DT_DOUBLE:
    return DType::F64;
  case proto::DT_COMPLEX64:
    return DType::C64;
  case proto::DT_COMPLEX128:
    return DType::C128;
  default:
    return std::nullopt;
  }
}

proto::DataType xlac::toDataType(DType type) {
  // In the order of DType.
  constexpr std::array types = {
      proto::DT_BOOL,      proto::DT_INT8,      proto::DT_INT16,
      proto::DT_INT32,     proto::DT_INT64,     proto::DT_UINT8,
      proto::DT_UINT16,    proto::DT_UINT32,    proto::DT_UINT64,
      proto::DT_HALF,      proto::DT_BFLOAT16,  proto::DT_FLOAT,
      proto::DT_DOUBLE,    proto::DT_COMPLEX64, proto::DT_STRING,
      proto::DT_COMPLEX128};
  static_assert(types.size() == llvm::to_underlying(DType::C128) + 1);
  return types[llvm::to_underlying(type)];
}

Expected<DType> xlac::getStorageType(proto::DataType type) {
  if (std::optional<DType> stored = findStorageType(type))
    return *stored;
  return refusal("tensors of " + getTypeName(type) + " are not supported");
}

Expected<Shape> xlac::getStaticShape(const proto::TensorShapeProto &shape) {
  if (shape.unknown_rank())
    return refusal("the shape of the tensor is unknown");
  Shape sizes;
  for (const auto &dim : shape.dim())
    sizes.push_back(dim.size());
  if (Error error = checkShape(sizes))
    return std::move(error);
  return sizes;
}

Type xlac::convertType(proto::DataType type, MLIRContext *context) {
  type = dropReference(type);
  if (type == proto::DT_STRING)
    return getMlirType(context, DType::String);
  if (std::optional<DType> stored = findStorageType(type))
    return getMlirType(context, *stored);
  return graph::OpaqueType::get(context, getTypeName(type));
}

/// A vector of `type` that holds `values`, each converted to a `Part`. An
/// element is one part, or two if it is complex.
template <typename Part, typename List>
static Tensor pack(DType type, const List &values) {
  int64_t partsPerElement = getByteWidth(type) / sizeof(Part);
  Tensor tensor = Tensor::allocate(type, {values.size() / partsPerElement});
  std::copy_n(values.begin(), tensor.getNumElements() * partsPerElement,
              reinterpret_cast<Part *>(tensor.getMutableBytes().data()));
  return tensor;
}

static Tensor getListedValues(const proto::TensorProto &tensor, DType type) {
  switch (type) {
  case DType::Bool:
    return pack<bool>(type, tensor.bool_val());
  case DType::I8:
  case DType::U8:
    return pack<uint8_t>(type, tensor.int_val());
  case DType::I16:
  case DType::U16:
    return pack<uint16_t>(type, tensor.int_val());
  case DType::I32:
    return pack<int32_t>(type, tensor.int_val());
  case DType::I64:
    return pack<int64_t>(type, tensor.int64_val());
  case DType::U32:
    return pack<uint32_t>(type, tensor.uint32_val());
  case DType::U64:
    return pack<uint64_t>(type, tensor.uint64_val());
  case DType::F16:
  case DType::BF16:
    return pack<uint16_t>(type, tensor.half_val());
  case DType::F32:
    return pack<float>(type, tensor.float_val());
  case DType::F64:
    return pack<double>(type, tensor.double_val());
  case DType::C64:
    return pack<float>(type, tensor.scomplex_val());
  case DType::C128:
    return pack<double>(type, tensor.dcomplex_val());
  case DType::String:
    break;
  }
  llvm_unreachable("not the type of a constant");
}

/// The numbers in all typed lists together.
static int64_t countListedNumbers(const proto::TensorProto &tensor) {
  return tensor.bool_val_size() + tensor.int_val_size() +
         tensor.int64_val_size() + tensor.uint32_val_size() +
         tensor.uint64_val_size() + tensor.half_val_size() +
         tensor.float_val_size() + tensor.double_val_size() +
         tensor.scomplex_val_size() + tensor.dcomplex_val_size();
}

static Expected<ElementsAttr> convertList(const proto::TensorProto &tensor,
                                          DType type, ArrayRef<int64_t> shape,
                                          int64_t &expandedBytes,
                                          MLIRContext *context) {
  Tensor listed = getListedValues(tensor, type);
  int64_t given = listed.getNumElements();
  int64_t count = getNumElements(shape);
  int64_t width = getByteWidth(type);
  if (countListedNumbers(tensor) != given * (isComplex(type) ? 2 : 1))
    return refusal("the tensor lists values that are not of its type, " +
                   getName(type));
  if (given > count)
    return refusal(llvm::formatv("the tensor lists {0} values, but {1} has {2}",
                                 given, formatType(type, shape), count));
  if (given == count)
    return toAttribute(context, listed.reshape(shape));
  if (given <= 1)
    return toSplatAttribute(context,
                            given ? listed : Tensor::allocate(type, {}), shape);
  if (count * width > maxExpandedBytes - expandedBytes)
    return refusal(llvm::formatv("the tensor repeats a value to fill {0}, and "
                                 "a graph may have only 1 GiB of such tensors",
                                 formatType(type, shape)));
  expandedBytes += count * width;

  Tensor full = Tensor::allocate(type, shape);
  MutableArrayRef<char> bytes = full.getMutableBytes();
  char *next = llvm::copy(listed.getBytes(), bytes.begin());
  for (const char *last = next - width; next != bytes.end();)
    next = std::copy_n(last, std::min(next - last, bytes.end() - next), next);
  return toAttribute(context, full);
}

static Expected<ElementsAttr> convertContent(std::string content, DType type,
                                             ArrayRef<int64_t> shape,
                                             MLIRContext *context) {
  int64_t needed = getNumElements(shape) * getByteWidth(type);
  if (std::ssize(content) != needed)
    return refusal(llvm::formatv("the tensor has {0} bytes, but {1} takes {2}",
                                 content.size(), formatType(type, shape),
                                 needed));
  if (type == DType::Bool)
    for (char &byte : content)
      byte = byte != 0;
  auto owner = std::make_shared<std::string>(std::move(content));
  return toAttribute(context, Tensor::wrap(type, shape, owner->data(), owner));
}

static Expected<ElementsAttr> convertStrings(const proto::TensorProto &tensor,
                                             ArrayRef<int64_t> shape,
                                             MLIRContext *context) {
  SmallVector<StringRef> values(tensor.string_val().begin(),
                                tensor.string_val().end());
  int64_t count = getNumElements(shape);
  if (values.empty() && count > 0)
    values.emplace_back();
  if (!tensor.tensor_content().empty() || std::ssize(values) > count ||
      (values.size() > 1 && std::ssize(values) < count))
    return refusal("a tensor of strings must list one string, or all of them");
  // These are no elements of DType::String, which are pointers and sizes.
  auto type = RankedTensorType::get(
      shape, graph::OpaqueType::get(context, getTypeName(proto::DT_STRING)));
  return cast<ElementsAttr>(DenseStringElementsAttr::get(type, values));
}

Expected<ElementsAttr> xlac::convertTensor(proto::TensorProto &tensor,
                                           int64_t &expandedBytes,
                                           MLIRContext *context) {
  Shape shape;
  if (Error error = getStaticShape(tensor.tensor_shape()).moveInto(shape))
    return std::move(error);

  proto::DataType declared = dropReference(tensor.dtype());
  if (declared == proto::DT_STRING)
    return convertStrings(tensor, shape, context);
  Expected<DType> type = getStorageType(declared);
  if (!type)
    return type.takeError();
  if (tensor.tensor_content().empty())
    return convertList(tensor, *type, shape, expandedBytes, context);
  return convertContent(std::move(*tensor.mutable_tensor_content()), *type,
                        shape, context);
}
