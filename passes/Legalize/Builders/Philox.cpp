//===- Philox.cpp - TensorFlow's random bits ------------------------------===//

#include "Philox.h"

#include "Spread.h"
#include "State/State.h"

#include <numbers>

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Philox
//===----------------------------------------------------------------------===//

static Expr getLowWord(Expr x) { return x.to(DType::U32); }
static Expr getHighWord(Expr x) { return (x >> 32).to(DType::U32); }

static Expr joinWords(Expr low, Expr high) {
  Expr shifted = high.to(DType::U64) << 32;
  return shifted | low.to(DType::U64);
}

static Expr getU64(Node &node, uint64_t value) {
  return {node, node.integerSplat(DType::U64, {}, static_cast<int64_t>(value))};
}

Stream legalize::skipBlocks(const Stream &stream, Expr offsets) {
  Expr low = spread(stream.low, offsets) + offsets;
  Expr carry = (low < offsets).to(DType::U64);
  return {stream.key, low, spread(stream.high, offsets) + carry};
}

Blocks legalize::generate(const Stream &stream, Expr offsets) {
  auto [key, low, high] = skipBlocks(stream, offsets);
  Blocks words = {getLowWord(low), getHighWord(low), getLowWord(high),
                  getHighWord(high)};
  Expr key0 = getLowWord(key), key1 = getHighWord(key);
  for (int round = 0; round < 10; ++round) {
    Expr product0 = words[0].to(DType::U64) * 0xD2511F53;
    Expr product1 = words[2].to(DType::U64) * 0xCD9E8D57;
    Expr mask0 = words[1] ^ spread(key0 + round * 0x9E3779B9U, offsets);
    Expr mask1 = words[3] ^ spread(key1 + round * 0xBB67AE85U, offsets);
    words = {getHighWord(product1) ^ mask0, getLowWord(product1),
             getHighWord(product0) ^ mask1, getLowWord(product0)};
  }
  return words;
}

//===----------------------------------------------------------------------===//
// Streams
//===----------------------------------------------------------------------===//

Expr legalize::getStateWord(Node &node, Value vector, int64_t index) {
  Value element = node.reshape(node.sliceAxis(vector, 0, index, 1), {});
  return Expr(node, element).to(DType::U64);
}

/// One block under a fixed key scrambles the seed, so that no part of it has to
/// be strong.
FailureOr<Stream> legalize::getSeededStream(Node &node, Size) {
  Value seed = node.getInput("seed");
  if (!node.requireEqual(node.getCount(seed), 2))
    return node.refuse("needs a seed of two elements, but has {0}", seed);
  Expr zero = getU64(node, 0);
  Blocks words =
      generate({getU64(node, 0x02461E293EC8F720), getStateWord(node, seed, 0),
                getStateWord(node, seed, 1)},
               zero);
  return Stream{joinWords(words[0], words[1]), zero,
                joinWords(words[2], words[3])};
}

LogicalResult legalize::checkAlgorithm(Node &node, StringRef name) {
  constexpr int64_t threeFry = 2, anyAlgorithm = 3;
  int64_t algorithm = node.getInt(name);
  if (algorithm == philox || algorithm == anyAlgorithm)
    return success();
  return node.refuse(
      "does not support {0} = {1}{2}; it takes 1 (Philox) or 3 (any)", name,
      algorithm, algorithm == threeFry ? " (ThreeFry)" : "");
}

FailureOr<Stream> legalize::getKeyedStream(Node &node, Size) {
  XLAC_TRY(checkAlgorithm(node, "alg"));
  Value key = node.getInput("key"), counter = node.getInput("counter");
  if (!node.requireEqual(node.getCount(key), 1) ||
      !node.requireAtMost(2, node.getCount(counter)))
    return node.refuse("needs a key of one element and a counter of two, but "
                       "has {0} and {1}",
                       key, counter);
  return Stream{getStateWord(node, key, 0), getStateWord(node, counter, 0),
                getStateWord(node, counter, 1)};
}

/// Without seeds TensorFlow draws some for each node. Here the key sets a node
/// apart from the others of its model, and the model's seed, as the high half
/// of the counter, sets it apart from other starts of the model. The key thus
/// stays a constant, and so do the keys of the ten rounds.
FailureOr<Stream> legalize::getStatefulStream(Node &node, Size blocks) {
  uint64_t seed = node.getInt("seed"), seed2 = node.getInt("seed2");
  Expr counter(node, node.advanceCounter(blocks));
  if (seed != 0 || seed2 != 0)
    return Stream{getU64(node, seed), counter, getU64(node, seed2)};
  State &state = node.getState();
  return Stream{getU64(node, state.getStreamKey(state.declareCounter(node))),
                counter,
                {node, state.readSeed(node)}};
}

//===----------------------------------------------------------------------===//
// Numbers
//===----------------------------------------------------------------------===//

int64_t legalize::getNumbersPerBlock(DType type) {
  return getByteWidth(type) == 8 ? 2 : 4;
}

Size legalize::countBlocks(DType type, Size count) {
  return ceilDiv(count, getNumbersPerBlock(type));
}

Blocks legalize::generateFor(const Stream &stream, DType type, Size count) {
  Node &node = stream.key.getNode();
  return generate(stream,
                  {node, node.iota(DType::U64, {countBlocks(type, count)}, 0)});
}

Samples legalize::toNormal(const Blocks &words, DType type) {
  type = getComputeType(type);
  Samples samples = toUnitInterval(words, type);
  for (size_t i = 0; i < samples.size(); i += 2) {
    Expr radius = sqrt(log(max(samples[i], 1e-7)) * -2);
    Expr angle =
        (samples[i + 1].to(DType::F64) * (2 * std::numbers::pi)).to(type);
    samples[i] = sin(angle) * radius;
    samples[i + 1] = cos(angle) * radius;
  }
  return samples;
}

/// Whole samples are joined first, so that the generator is vectorised over
/// blocks.
Expr legalize::interleave(const Samples &samples) {
  Node &node = samples.front().getNode();
  Values rows;
  for (Value sample : samples)
    rows.push_back(node.reshape(sample, {1, node.getCount(sample)}));
  return {node, node.transpose(node.concat(rows, 0), {1, 0})};
}

/// The low bits fill the mantissa of a float in [1, 2).
Samples legalize::toUnitInterval(const Blocks &words, DType type) {
  Node &node = words[0].getNode();
  Samples samples(words.begin(), words.end());
  if (type == DType::F64)
    samples = {joinWords(words[1], words[0]), joinWords(words[3], words[2])};
  auto floatType =
      cast<FloatType>(getMlirType(node.getLoc().getContext(), type));
  double mantissa = std::ldexp(0.5, floatType.getFPMantissaWidth()) - 1;
  for (Expr &sample : samples) {
    Expr bits = (isHalf(type) ? sample.to(DType::U16) : sample) & mantissa;
    Value one = node.bitcast(node.splat(type, {}, 1), bits.getDType());
    sample =
        Expr(node, node.bitcast(bits | spread({node, one}, bits), type)) - 1;
  }
  return samples;
}

Value legalize::drawUniform(const Stream &stream, DType type, Size count) {
  return interleave(toUnitInterval(generateFor(stream, type, count), type));
}

Expr legalize::drawBits(const Stream &stream, DType type, Size count) {
  Blocks words = generateFor(stream, type, count);
  if (getNumbersPerBlock(type) == 4)
    return interleave(Samples(words.begin(), words.end()));
  return interleave(
      {joinWords(words[0], words[1]), joinWords(words[2], words[3])});
}

Expr legalize::takeNumbers(Node &node, Value numbers, const Dims &shape) {
  numbers = node.reshape(numbers, node.getCount(numbers));
  return {node,
          node.reshape(node.sliceAxis(numbers, 0, 0, shape.getCount()), shape)};
}
