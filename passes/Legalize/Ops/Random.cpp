//===- Random.cpp - Random numbers from Philox ----------------------------===//
//
// An op is a stream, which gives the key and the first counter, and a
// distribution, which turns blocks into numbers.
//
//===----------------------------------------------------------------------===//

#include "Builders/Philox.h"
#include "Builders/Spread.h"
#include "State/Variables.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// A tensor whose first `count` elements are the numbers.
using Distribution = Value (*)(const Stream &, DType, Size count);

//===----------------------------------------------------------------------===//
// Streams
//===----------------------------------------------------------------------===//

static Outputs lowerGetKeyCounter(Node &node) {
  Stream stream = XLAC_TRY(getSeededStream(node));
  Values halves = {node.reshape(stream.low, {1}),
                   node.reshape(stream.high, {1})};
  return Values{node.reshape(stream.key, {1}), node.concat(halves, 0)};
}

static Value getAlgorithm(Node &node) {
  return node.splat(DType::I32, {}, philox);
}

static Outputs lowerGetKeyCounterAlg(Node &node) {
  Values results = XLAC_TRY(lowerGetKeyCounter(node));
  results.push_back(getAlgorithm(node));
  return results;
}

/// The variable of a tf.random.Generator starts with the counter and the key.
/// Gives those, and moves the counter past `delta` numbers.
static Outputs lowerReadAndSkip(Node &node) {
  constexpr int64_t stateWords = 3;
  XLAC_TRY(checkAlgorithm(node, "alg"));
  Value state = XLAC_TRY(readVariable(node, "resource"));
  if (getDType(state) != DType::I64 || getRank(state) != 1 ||
      !node.requireAtMost(stateWords, node.getCount(state)))
    return node.refuse("needs a vector of at least three i64 as its state, but "
                       "has {0}",
                       state);
  Expr delta = Expr(node, node.getInput("delta")).to(DType::U64);
  Stream next =
      skipBlocks({getStateWord(node, state, 2), getStateWord(node, state, 0),
                  getStateWord(node, state, 1)},
                 delta * reservePerNumber);
  Values parts = {node.reshape(next.low.to(DType::I64), {1}),
                  node.reshape(next.high.to(DType::I64), {1}),
                  node.sliceAxis(state, 0, 2, node.getCount(state) - 2)};
  XLAC_TRY(writeVariable(node, "resource", node.concat(parts, 0)));
  return node.sliceAxis(state, 0, 0, stateWords);
}

static Outputs lowerSkip(Node &node) {
  XLAC_TRY(lowerReadAndSkip(node));
  return Values();
}

//===----------------------------------------------------------------------===//
// Distributions
//===----------------------------------------------------------------------===//

static Value drawNormal(const Stream &stream, DType type, Size count) {
  return interleave(toNormal(generateFor(stream, type, count), type)).to(type);
}

/// Each group of a block's worth of numbers takes the first normal numbers
/// within two deviations from its own part of the stream. A round gives every
/// group one more block, and three are nearly always enough.
static Value drawTruncatedNormal(const Stream &stream, DType type, Size count) {
  // The chance that a group is still not full after these is below 1e-40.
  constexpr int64_t maxRounds = 16;
  Node &node = stream.key.getNode();
  int64_t size = getNumbersPerBlock(type);
  Size groups = countBlocks(type, count);
  int64_t blocksPerGroup = size * reservePerNumber / 4;
  Expr starts = Expr(node, node.iota(DType::U64, groups, 0)) * blocksPerGroup;
  auto addBlock = [&](Value round, ArrayRef<Value> current) {
    Values next(current);
    Expr found(node, next.pop_back_val());
    Expr block = starts + spread(Expr(node, round).to(DType::U64), starts);
    for (Expr sample : toNormal(generate(stream, block), type)) {
      for (auto [place, taken] : llvm::enumerate(next))
        taken = node.select(found == place, sample, taken);
      found = found + (abs(sample) < 2).to(DType::I32);
    }
    next.append({found, node.reduce(Combiner::Max, found < size, 0)});
    return next;
  };
  Values state(size, node.splat(getComputeType(type), groups, 0));
  state.push_back(node.splat(DType::I32, groups, 0));
  // Only a body or a length that is refused makes a loop fail.
  state = *node.buildLoop(maxRounds, state, addBlock);
  Samples samples;
  for (Value taken : ArrayRef(state).drop_back())
    samples.emplace_back(node, taken);
  return interleave(samples).to(type);
}

static Value drawAnyInt(const Stream &stream, DType type, Size count) {
  return drawBits(stream, type, count).to(type);
}

static Value drawInt(const Stream &stream, DType type, Size count) {
  Node &node = stream.key.getNode();
  Expr low(node, node.getInput("minval")), high(node, node.getInput("maxval"));
  // TensorFlow does not look at the range if it draws nothing.
  Expr isValid = low < high;
  if (mayEqual(count, 0))
    isValid = isValid | (Expr(node, node.materialize(count)) == 0);
  node.checkAtRunTime(isValid, "minval is not less than maxval");
  Expr bits = drawBits(stream, type, count);
  Expr offsets = bits % spread((high - low).to(bits.getDType()), bits);
  return offsets.to(type) + spread(low, bits);
}

static Lowering getLowering(StreamSource source, Distribution draw) {
  return [=](Node &node) -> Outputs {
    XLAC_TRY(node.checkShape(node.getSizes("shape")));
    Dims shape = node.getSizes("shape");
    DType type = node.has("minval") ? getDType(node.getInput("minval"))
                                    : node.getType("dtype");
    Size count = shape.getCount();
    Stream stream = XLAC_TRY(source(node, count * reservePerNumber));
    if (count == 0)
      return node.splat(type, shape, 0);
    return takeNumbers(node, draw(stream, type, count), shape);
  };
}

/// Registers the version with a seed and the one with a key and a counter.
static void addStateless(OpRegistry &ops, StringRef name, StringRef moreInputs,
                         StringRef attrs, Distribution draw) {
  ops.addSized(name, "sizes shape: T[1], seed: Tseed[1]" + moreInputs,
               "T: {index}, Tseed: {index u32 u64}, " + attrs,
               getLowering(getSeededStream, draw));
  ops.addSized(name + "V2",
               "sizes shape: Tshape[1], key: {u64}[1], counter: {u64}[1], "
               "const alg: {i32}[0]" +
                   moreInputs,
               "Tshape: {index}, " + attrs, getLowering(getKeyedStream, draw));
}

void legalize::registerRandomOps(OpRegistry &ops) {
  StringRef floats = "dtype: {float} = f32";
  addStateless(ops, "StatelessRandomUniform", "", floats, drawUniform);
  addStateless(ops, "StatelessRandomNormal", "", floats, drawNormal);
  addStateless(ops, "StatelessTruncatedNormal", "", floats,
               drawTruncatedNormal);
  addStateless(ops, "StatelessRandomUniformInt",
               ", minval: dtype[0], maxval: dtype[0]", "dtype: {index u32 u64}",
               drawInt);
  addStateless(ops, "StatelessRandomUniformFullInt", "",
               "dtype: {index u32 u64} = u64", drawAnyInt);
  ops.addSized("StatelessRandomGetKeyCounter", "seed: Tseed[1]",
               "Tseed: {index}", lowerGetKeyCounter);
  ops.addSized("StatelessRandomGetKeyCounterAlg", "seed: Tseed[1]",
               "Tseed: {index}", lowerGetKeyCounterAlg);
  ops.addSized("StatelessRandomGetAlg", "", "", getAlgorithm);
  ops.addSized("RngReadAndSkip",
               "resource: mutable variable, const alg: {i32}[0], "
               "delta: {u64}[0]",
               "", lowerReadAndSkip);
  ops.addSized("RngSkip",
               "resource: mutable variable, const alg: {i64}[0], "
               "delta: {i64}[0]",
               "", lowerSkip);

  StringRef shape = "sizes shape: T[1]";
  StringRef seeds = "T: {index}, seed: int = 0, seed2: int = 0, ";
  ops.addSized("RandomUniform", shape, seeds + floats,
               getLowering(getStatefulStream, drawUniform));
  ops.addSized("RandomStandardNormal", shape, seeds + floats,
               getLowering(getStatefulStream, drawNormal));
  ops.addSized("TruncatedNormal", shape, seeds + floats,
               getLowering(getStatefulStream, drawTruncatedNormal));
  ops.addSized("RandomUniformInt", shape + ", minval: Tout[0], maxval: Tout[0]",
               seeds + "Tout: {index}",
               getLowering(getStatefulStream, drawInt));
}
