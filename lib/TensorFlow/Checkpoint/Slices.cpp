//===- Slices.cpp - Parts of the tensors in a checkpoint ------------------===//

#include "Slices.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

using namespace xlac;

std::optional<Slice> Slice::get(const proto::TensorSliceProto &slice,
                                ArrayRef<int64_t> shape) {
  if (slice.extent_size() != std::ssize(shape))
    return std::nullopt;
  Slice result;
  for (auto [extent, whole] : llvm::zip(slice.extent(), shape)) {
    int64_t start = extent.start();
    int64_t size = extent.has_length() ? extent.length() : whole;
    if (start < 0 || size < 0 || start > whole - size)
      return std::nullopt;
    result.starts.push_back(start);
    result.sizes.push_back(size);
  }
  return result;
}

std::optional<Slice> Slice::parse(StringRef text, ArrayRef<int64_t> shape) {
  if (text.empty())
    return Slice{Shape(shape.size(), 0), Shape(shape)};
  for (int64_t size : shape)
    if (!text.consume_front(std::to_string(size) + " "))
      return std::nullopt;
  proto::TensorSliceProto slice;
  for (StringRef item : llvm::split(text, ':')) {
    auto *extent = slice.add_extent();
    if (item == "-")
      continue;
    auto [startText, sizeText] = item.split(',');
    int64_t start = 0, size = 0;
    if (startText.getAsInteger(10, start) || sizeText.getAsInteger(10, size))
      return std::nullopt;
    extent->set_start(start);
    extent->set_length(size);
  }
  return get(slice, shape);
}

Slice Slice::intersect(const Slice &other) const {
  Slice common;
  for (size_t dim : llvm::seq(starts.size())) {
    int64_t start = std::max(starts[dim], other.starts[dim]);
    int64_t end = std::min(starts[dim] + sizes[dim],
                           other.starts[dim] + other.sizes[dim]);
    common.starts.push_back(start);
    common.sizes.push_back(std::max<int64_t>(end - start, 0));
  }
  return common;
}

/// Appends a number of at most 49 bits so that keys sort by it: big-endian,
/// with a leading bit flipped for each byte that it takes.
static void appendOrdered(std::string &key, int64_t number) {
  auto bits = static_cast<uint64_t>(number);
  int bytes = std::bit_width(number < 0 ? ~bits : bits) / 7 + 1;
  bits ^= llvm::maskTrailingOnes<uint64_t>(bytes) << (7 * bytes);
  while (bytes-- > 0)
    key.push_back(static_cast<char>(bits >> (8 * bytes)));
}

std::string xlac::getSliceKey(StringRef key,
                              const proto::TensorSliceProto &slice) {
  std::string result(1, '\0');
  for (char byte : key) {
    result.push_back(byte);
    if (byte == '\0' || byte == '\xff')
      result.push_back(static_cast<char>(~byte));
  }
  result.append({'\0', '\1'});
  // The rank, after the number of bytes that it takes.
  result.push_back(slice.extent().empty() ? '\0' : '\1');
  if (!slice.extent().empty())
    result.push_back(static_cast<char>(slice.extent_size()));
  for (const auto &extent : slice.extent()) {
    appendOrdered(result, extent.start());
    appendOrdered(result, extent.has_length() ? extent.length() : -1);
  }
  return result;
}

/// Where element number `element` of `part` lies among those of `slice`.
static int64_t locate(int64_t element, const Slice &part, const Slice &slice) {
  int64_t offset = 0, stride = 1;
  for (size_t dim : llvm::reverse(llvm::seq(part.sizes.size()))) {
    offset += stride * (part.starts[dim] - slice.starts[dim] +
                        element % part.sizes[dim]);
    element /= part.sizes[dim];
    stride *= slice.sizes[dim];
  }
  return offset;
}

void xlac::copyOverlap(const Tensor &source, const Slice &sourceSlice,
                       Tensor &target, const Slice &targetSlice,
                       llvm::BitVector &written) {
  Slice common = sourceSlice.intersect(targetSlice);
  int64_t width = getByteWidth(source.getDType());
  int64_t row = common.sizes.empty() ? 1 : common.sizes.back();
  int64_t count = getNumElements(common.sizes);
  for (int64_t element = 0; element < count; element += row) {
    int64_t from = locate(element, common, sourceSlice);
    int64_t to = locate(element, common, targetSlice);
    llvm::copy(source.getBytes().slice(from * width, row * width),
               target.getMutableBytes().begin() + to * width);
    written.set(to, to + row);
  }
}
