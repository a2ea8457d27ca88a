//===- Inputs.cpp - Values to run a model on ------------------------------===//

#include "Inputs.h"

#include "xlac/Dialect/Core/Sizes.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Strings.h"

#include "llvm/ADT/APFloat.h"

#include <random>

using namespace xlac;

Expected<std::vector<SizeRange>> xlac::prepareInputs(Compilation &compilation) {
  if (Error error = compilation.runThrough(Phase::Legalize))
    return error;
  if (Error error = compilation.getSelection().convertFeedValues(
          getPorts(compilation.getEntry()).inputs))
    return error;
  return chooseSizes(compilation);
}

static std::optional<Tensor> getGivenValue(Compilation &compilation,
                                           size_t slot) {
  const std::vector<Feed> &feeds = compilation.getSelection().feeds;
  if (slot >= feeds.size())
    return std::nullopt;
  if (feeds[slot].value)
    return feeds[slot].value;
  // One option may give the shape of a tensor, and another its value.
  for (const Feed &other : feeds)
    if (other.value && other.name == feeds[slot].name &&
        other.shape == feeds[slot].shape && other.axes == feeds[slot].axes &&
        other.type == getPorts(compilation.getEntry()).inputs[slot].type)
      return other.value;
  return std::nullopt;
}

size_t xlac::countGivenInputs(Compilation &compilation) {
  return llvm::count_if(
      llvm::seq(getPorts(compilation.getEntry()).inputs.size()),
      [&](size_t slot) {
        return getGivenValue(compilation, slot).has_value();
      });
}

Expected<SmallVector<Tensor>> xlac::getGivenInputs(Compilation &compilation) {
  SmallVector<Tensor> inputs;
  std::string missing;
  Ports ports = getPorts(compilation.getEntry());
  for (auto [slot, port] : llvm::enumerate(ports.inputs)) {
    if (std::optional<Tensor> value = getGivenValue(compilation, slot))
      inputs.push_back(*value);
    else
      missing += " --feed " + port.name + "=FILE.npy";
  }
  if (!missing.empty())
    return usageError("a run needs a value for every input; give" + missing);
  return inputs;
}

/// The standard fixes the engine's numbers but not those of its distributions.
static float drawFloat(std::mt19937_64 &engine) {
  return static_cast<float>(engine() >> 40) * 0x1p-23F - 1;
}

static uint64_t drawBits(std::mt19937_64 &engine, DType type,
                         uint64_t integerLimit) {
  if (type == DType::Bool)
    return engine() % 2;
  if (isInteger(type))
    return engine() % integerLimit;
  float value = drawFloat(engine);
  if (type == DType::F64)
    return llvm::bit_cast<uint64_t>(double{value});
  if (isHalf(type)) {
    llvm::APFloat half(value);
    bool losesInfo = false;
    half.convert(type == DType::F16 ? llvm::APFloat::IEEEhalf()
                                    : llvm::APFloat::BFloat(),
                 llvm::APFloat::rmNearestTiesToEven, &losesInfo);
    return half.bitcastToAPInt().getZExtValue();
  }
  return llvm::bit_cast<uint32_t>(value);
}

/// Words between spaces. They leave room under `bound` for what a model adds.
static Tensor drawStrings(std::mt19937_64 &engine, ArrayRef<int64_t> shape,
                          std::optional<int64_t> bound) {
  constexpr StringRef alphabet = "abcdefghijklmnopqrstuvwxyzABC,.     ";
  constexpr int64_t usual = 200;
  size_t longest = bound ? std::clamp<int64_t>(*bound / 4, 1, usual) : usual;
  std::string letters;
  while (letters.size() < 2 * usual)
    letters += alphabet[engine() % alphabet.size()];
  std::vector<StringRef> texts(getNumElements(shape));
  for (StringRef &text : texts) {
    text = StringRef(letters).drop_front(engine() % usual);
    text = text.take_front(engine() % longest);
  }
  return makeStrings(shape, texts);
}

SmallVector<Tensor> xlac::getGivenOrRandomInputs(Compilation &compilation,
                                                 ArrayRef<int64_t> sizes,
                                                 uint64_t integerLimit) {
  std::mt19937_64 engine(compilation.getOptions().seed.value_or(0));
  SmallVector<Tensor> inputs;
  Ports ports = getPorts(compilation.getEntry());
  for (auto [slot, port] : llvm::enumerate(ports.inputs)) {
    if (auto value = getGivenValue(compilation, slot)) {
      inputs.push_back(*value);
      continue;
    }
    DType type = port.type;
    if (isString(type)) {
      inputs.push_back(
          drawStrings(engine, port.getShape(sizes),
                      core::SizeBounds::of(compilation.getModule()).all));
      continue;
    }
    DType part = getPartType(type);
    int64_t width = getByteWidth(part);
    inputs.push_back(Tensor::allocate(type, port.getShape(sizes)));
    MutableArrayRef<char> bytes = inputs.back().getMutableBytes();
    for (char *next = bytes.begin(); next != bytes.end(); next += width) {
      uint64_t bits = drawBits(engine, part, integerLimit);
      std::memcpy(next, &bits, width);
    }
  }
  return inputs;
}
