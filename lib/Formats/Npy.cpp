//===- Npy.cpp - NumPy's file format --------------------------------------===//
//
// A file is a magic string, a version, the length of the header, the header as
// a Python dictionary, and the elements.
//
//===----------------------------------------------------------------------===//

#include "xlac/Formats/Npy.h"

#include "xlac/Formats/Input.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Strings.h"

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FormatVariadic.h"

#include <array>

using namespace xlac;

static_assert(llvm::endianness::native == llvm::endianness::little);

static constexpr llvm::StringLiteral magic = "\x93NUMPY";

static constexpr std::array<std::pair<DType, llvm::StringLiteral>, 14> codes = {
    {
        {DType::Bool, "b1"},
        {DType::I8, "i1"},
        {DType::I16, "i2"},
        {DType::I32, "i4"},
        {DType::I64, "i8"},
        {DType::U8, "u1"},
        {DType::U16, "u2"},
        {DType::U32, "u4"},
        {DType::U64, "u8"},
        {DType::F16, "f2"},
        {DType::F32, "f4"},
        {DType::F64, "f8"},
        {DType::C64, "c8"},
        {DType::C128, "c16"},
    }};

namespace {
struct Header {
  DType type = DType::F32;
  Shape shape;
  /// For strings: the bytes that each is padded to with zeros.
  int64_t stringBytes = 0;
  bool isBigEndian = false;
  bool isFortranOrder = false;
};
} // namespace

/// The text from the value of `key` on; empty if there is no such key.
static StringRef findValue(StringRef dictionary, StringRef key) {
  return dictionary.split(key).second.split(':').second.ltrim();
}

static Expected<Header> parseHeader(StringRef dictionary) {
  StringRef descr = findValue(dictionary, "descr");
  StringRef order = findValue(dictionary, "fortran_order");
  StringRef sizes = findValue(dictionary, "shape");
  Header header;
  header.isFortranOrder = order.starts_with("True");
  if (descr.empty() || !sizes.consume_front("(") ||
      !(header.isFortranOrder || order.starts_with("False")))
    return refusal("its header is damaged");

  if (descr.starts_with("["))
    return refusal("it holds records, where plain numbers are expected");
  descr = descr.drop_front().split(descr.front()).first;
  header.isBigEndian = descr.starts_with(">");
  const auto *code = llvm::find_if(codes, [&](const auto &entry) {
    return entry.second == descr.ltrim("<>|=");
  });
  int32_t stringBytes = -1;
  if (StringRef rest = descr.ltrim("<>|=");
      rest.consume_front("S") && !rest.getAsInteger(10, stringBytes) &&
      stringBytes > 0) {
    header.type = DType::String;
    header.stringBytes = stringBytes;
  } else if (code != codes.end()) {
    header.type = code->first;
  } else {
    return refusal(
        "its type '" + descr +
        "' is not supported; save it as bool, an integer type, "
        "float16 to float64, complex64, complex128, or bytes (dtype S)");
  }

  // Python 2 writes an L after a long integer.
  while (!(sizes = sizes.ltrim("L, ")).starts_with(")"))
    if (sizes.consumeInteger(10, header.shape.emplace_back()))
      return refusal("the shape in its header is damaged");
  if (Error error = checkShape(header.shape))
    return std::move(error);
  return header;
}

/// Fills `tensor` from elements whose first index varies fastest.
static void copyFromFortranOrder(StringRef bytes, Tensor &tensor) {
  ArrayRef<int64_t> shape = tensor.getShape();
  Shape strides = getStrides(shape);
  Shape index(shape.size(), 0);
  int64_t width = getByteWidth(tensor.getDType());
  char *target = tensor.getMutableBytes().data();
  for (; !bytes.empty(); bytes = bytes.drop_front(width)) {
    llvm::copy(bytes.take_front(width), target);
    for (auto [position, size, stride] : llvm::zip(index, shape, strides)) {
      if (++position < size) {
        target += stride * width;
        break;
      }
      target -= (size - 1) * stride * width;
      position = 0;
    }
  }
}

static void swapBytes(Tensor &tensor) {
  DType type = tensor.getDType();
  int64_t width = getByteWidth(getPartType(type));
  MutableArrayRef<char> bytes = tensor.getMutableBytes();
  for (char *next = bytes.begin(); next != bytes.end(); next += width)
    std::reverse(next, next + width);
}

static Expected<Tensor> parseStrings(const Header &header, StringRef bytes) {
  int64_t count = getNumElements(header.shape);
  if (std::ssize(bytes) % header.stringBytes != 0 ||
      std::ssize(bytes) / header.stringBytes != count)
    return refusal(llvm::formatv(
        "it has {0} bytes of elements, but should hold {1} strings of {2}",
        bytes.size(), count, header.stringBytes));
  std::vector<StringRef> texts;
  for (; !bytes.empty(); bytes = bytes.drop_front(header.stringBytes))
    texts.push_back(bytes.take_front(header.stringBytes).rtrim('\0'));
  if (!header.isFortranOrder)
    return makeStrings(header.shape, texts);
  Tensor ordered = Tensor::allocate(DType::String, header.shape);
  copyFromFortranOrder({reinterpret_cast<const char *>(texts.data()),
                        texts.size() * sizeof(StringRef)},
                       ordered);
  return makeStrings(header.shape, ordered.getElements<StringRef>());
}

static Expected<Tensor> parseNpy(StringRef bytes) {
  if (bytes.starts_with("PK"))
    return refusal("it is a .npz archive; save one array with numpy.save");
  if (!bytes.consume_front(magic))
    return refusal("it is not a .npy file; write one with numpy.save");

  llvm::DataExtractor extractor(bytes, /*IsLittleEndian=*/true, 0);
  llvm::DataExtractor::Cursor cursor(0);
  unsigned version = extractor.getU8(cursor);
  extractor.skip(cursor, 1);
  uint64_t length = extractor.getUnsigned(cursor, version == 1 ? 2 : 4);
  StringRef dictionary = extractor.getBytes(cursor, length);
  if (llvm::errorToBool(cursor.takeError()))
    return refusal("it is truncated inside its header");
  if (version < 1 || version > 3)
    return refusal("its version is " + Twine(version) + ", not 1, 2 or 3");
  Expected<Header> header = parseHeader(dictionary);
  if (!header)
    return header.takeError();

  bytes = bytes.drop_front(cursor.tell());
  if (isString(header->type))
    return parseStrings(*header, bytes);
  int64_t needed = getNumElements(header->shape) * getByteWidth(header->type);
  if (std::ssize(bytes) != needed)
    return refusal(llvm::formatv(
        "it has {0} bytes of elements, but {1} takes "
        "{2}",
        bytes.size(), formatType(header->type, header->shape), needed));

  Tensor tensor = Tensor::allocate(header->type, header->shape);
  if (header->isFortranOrder)
    copyFromFortranOrder(bytes, tensor);
  else
    llvm::copy(bytes, tensor.getMutableBytes().begin());
  if (header->isBigEndian)
    swapBytes(tensor);
  if (header->type == DType::Bool)
    for (char &byte : tensor.getMutableBytes())
      byte = byte != 0;
  return tensor;
}

Expected<Tensor> xlac::readNpy(StringRef path) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  Expected<Tensor> tensor = parseNpy((*file)->getBuffer());
  if (!tensor)
    return refusal("cannot read '" + path +
                   "': " + toString(tensor.takeError()));
  return tensor;
}

static Tensor widenBF16(const Tensor &tensor) {
  Tensor wide = Tensor::allocate(DType::F32, tensor.getShape());
  llvm::transform(tensor.getElements<uint16_t>(),
                  wide.getMutableElements<uint32_t>().begin(),
                  [](uint32_t bits) { return bits << 16; });
  return wide;
}

static void writeHeader(const Twine &type, ArrayRef<int64_t> shape,
                        llvm::raw_ostream &os) {
  std::string header = llvm::formatv(
      "{{'descr': '{0}', 'fortran_order': False, 'shape': ({1}{2}), }",
      type.str(), llvm::make_range(shape.begin(), shape.end()),
      shape.size() == 1 ? "," : "");
  // The elements start at a multiple of 64 bytes, after a newline.
  size_t end = magic.size() + 2 + sizeof(uint16_t) + header.size() + 1;
  header.append(llvm::alignTo(end, 64) - end, ' ');
  header += '\n';

  os << magic << '\1' << '\0';
  llvm::support::endian::write<uint16_t>(os, header.size(),
                                         llvm::endianness::little);
  os << header;
}

/// NumPy gives every string the same length, and fills it up with NULs.
static void writeStrings(const Tensor &tensor, llvm::raw_ostream &os) {
  size_t longest = 1;
  for (StringRef text : tensor.getElements<StringRef>())
    longest = std::max(longest, text.size());
  writeHeader("|S" + Twine(longest), tensor.getShape(), os);
  for (StringRef text : tensor.getElements<StringRef>())
    (os << text).write_zeros(longest - text.size());
}

void xlac::writeNpy(const Tensor &tensor, llvm::raw_ostream &os) {
  DType type = tensor.getDType();
  if (isString(type))
    return writeStrings(tensor, os);
  if (type == DType::BF16)
    return writeNpy(widenBF16(tensor), os);

  const auto *code = llvm::find_if(
      codes, [&](const auto &entry) { return entry.first == type; });
  writeHeader(Twine(getByteWidth(type) == 1 ? "|" : "<") + code->second,
              tensor.getShape(), os);
  os.write(tensor.getBytes().data(), tensor.getByteSize());
}
