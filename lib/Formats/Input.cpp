//===- Input.cpp - What every reader of users' input needs ----------------===//

#include "xlac/Formats/Input.h"

#include "xlac/Support/Error.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace xlac;

/// TensorFlow's own limit.
static constexpr size_t maxRank = 254;
/// More than any address space holds, and far from overflowing a byte count.
static constexpr uint64_t maxElements = uint64_t{1} << 48;

Expected<std::unique_ptr<llvm::MemoryBuffer>> xlac::readFile(StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return refusal("cannot read '" + path + "': " + file.getError().message());
  if ((*file)->getBufferSize() == 0)
    return refusal("'" + path + "' is empty");
  return std::move(*file);
}

Error xlac::checkShape(ArrayRef<int64_t> shape) {
  if (shape.size() > maxRank)
    return refusal(llvm::formatv("the shape has {0} dimensions, over the limit "
                                 "of {1}",
                                 shape.size(), maxRank));
  auto refuse = [&](StringRef problem) {
    return refusal(llvm::formatv("the shape [{0:$[,]}] {1}",
                                 llvm::make_range(shape.begin(), shape.end()),
                                 problem));
  };
  // The strides of an empty tensor must not overflow either.
  uint64_t span = 1;
  for (int64_t size : shape) {
    if (size < 0)
      return refuse("has a negative size");
    span = llvm::SaturatingMultiply<uint64_t>(span, std::max<int64_t>(size, 1));
  }
  if (span > maxElements)
    return refuse("has more than 2^48 elements");
  return Error::success();
}

TensorName TensorName::parse(StringRef text) {
  if (text.consume_front("^"))
    return {text, 0, /*isControl=*/true};
  auto [node, suffix] = text.rsplit(':');
  unsigned output = 0;
  if (suffix.getAsInteger(10, output) || output >= maxOutputs)
    return {text};
  return {node, output};
}
