//===- Gamma.cpp - Random numbers with a gamma distribution ---------------===//
//
// The method is that of Marsaglia and Tsang, in f64: it draws a normal and a
// uniform number until the pair passes a test. Each result has a run of blocks
// to itself, so all of them can try again side by side.
//
//===----------------------------------------------------------------------===//

#include "Gamma.h"

#include "Builders/Indexing.h"
#include "Builders/Philox.h"
#include "Builders/Spread.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// A try succeeds 19 times in 20, so no result needs as many as these.
static constexpr int64_t maxTries = 64;

namespace {
/// The values that the loop carries for each result, by their positions. A
/// block gives two numbers, of which the second is used first and the other is
/// spare.
enum Carried : uint8_t {
  NextBlock,
  Accepted,
  IsDone,
  SpareNormal,
  HasNormal,
  SpareUniform,
  HasUniform
};
} // namespace

/// The next normal or uniform number, as `spare` says. Only the results for
/// which it `isUsed` move on.
static Expr draw(const Stream &stream, Values &state, Carried spare,
                 Expr isUsed) {
  Node &node = isUsed.getNode();
  Expr next(node, state[NextBlock]), kept(node, state[spare]),
      has(node, state[spare + 1]);
  Samples fresh = (spare == SpareNormal ? toNormal : toUnitInterval)(
      generate(stream, next), DType::F64);
  Expr takesBlock = isUsed & has.apply(UnaryKind::Not);
  state[NextBlock] = next + takesBlock.to(DType::U64);
  state[spare] = select(takesBlock, fresh[0], kept);
  state[spare + 1] = has != isUsed;
  return select(has, kept, fresh[1]);
}

/// `first` holds each result's first block.
static FailureOr<Expr> drawGamma(const Stream &stream, Expr alpha, Expr first) {
  Node &node = alpha.getNode();
  // A shape below one is raised by one, and the result is then scaled down.
  Expr isSmall = alpha < 1, no = isSmall.splat(0), zeros = alpha.splat(0);
  Expr mode =
      alpha + select(isSmall, alpha.splat(2.0 / 3), alpha.splat(-1.0 / 3));
  Expr slope = 1.0 / 3 / sqrt(mode);
  auto tryOnce = [&](Value, ArrayRef<Value> current) {
    Values state(current);
    Expr isDone(node, state[IsDone]), isOpen = isDone.apply(UnaryKind::Not);
    Expr x = draw(stream, state, SpareNormal, isOpen);
    Expr root = 1 + slope * x, cube = root * root * root, square = x * x;
    Expr isTested = isOpen & (root <= 0).apply(UnaryKind::Not);
    Expr u = draw(stream, state, SpareUniform, isTested);
    Expr passesEasily = u < 1 - 0.0331 * square * square;
    Expr margin = 1 - cube, limit = mode * (margin + log(cube));
    limit = 0.5 * square + limit;
    Expr passes = isTested & (passesEasily | (log(u) < limit));
    state[Accepted] = select(passes, mode * cube, {node, state[Accepted]});
    state[IsDone] = isDone | passes;
    Value areAllDone = node.reduce(Combiner::Min, state[IsDone], {0, 1});
    state.push_back(node.unary(UnaryKind::Not, areAllDone));
    return state;
  };
  Values state = XLAC_TRY(node.buildLoop(
      maxTries, {first, zeros, no, zeros, no, zeros, no}, tryOnce));
  Expr gamma(node, state[Accepted]);
  Expr fraction = draw(stream, state, SpareUniform, isSmall);
  gamma = select(isSmall, gamma * pow(fraction, 1 / alpha), gamma);
  Expr exponential =
      -log1p(-toUnitInterval(generate(stream, first), DType::F64)[1]);
  return select(alpha == 1, exponential, gamma);
}

/// `shape` ends with that of the input `alpha`.
static Outputs buildGamma(Node &node, StreamSource source, const Dims &shape) {
  Expr alpha(node, node.getInput("alpha"));
  Size count = shape.getCount();
  Stream stream = XLAC_TRY(source(node, count * reservePerNumber));
  if (count == 0)
    return node.splat(alpha.getDType(), shape, 0);

  Dims table = {shape.dropBack(getRank(alpha)).getCount(),
                node.getCount(alpha)};
  // The runs of blocks for one alpha follow each other.
  Expr sample = getPositions(node, table, 0),
       column = getPositions(node, table, 1);
  Expr first =
      (column * sample.splatSize(table[0]) + sample) * reservePerNumber;
  Expr alphas =
      spread({node, node.reshape(alpha, table[1])}, table).to(DType::F64);
  Expr gamma = XLAC_TRY(drawGamma(stream, alphas, first.to(DType::U64)));
  return node.reshape(gamma.to(alpha.getDType()), shape);
}

static Lowering lowerStateless(StreamSource source) {
  return [source](Node &node) -> Outputs {
    XLAC_TRY(node.checkShape(node.getSizes("shape")));
    Dims shape = node.getSizes("shape");
    Value alpha = node.getInput("alpha");
    if (std::ssize(shape) < getRank(alpha) ||
        !node.requireEqual(shape.takeBack(getRank(alpha)), node.getDims(alpha)))
      return node.refuse(
          "needs a shape that ends with that of its 'alpha' {0}, "
          "but has {1}",
          alpha, shape);
    return buildGamma(node, source, node.resolve(shape));
  };
}

static Outputs lowerStateful(Node &node) {
  Dims shape =
      node.getSizes("shape").join(node.getDims(node.getInput("alpha")));
  XLAC_TRY(node.checkShape(shape));
  return buildGamma(node, getStatefulStream, node.resolve(shape));
}

void legalize::registerGammaOps(OpRegistry &ops) {
  ops.addSized("RandomGamma", "sizes shape: S[1], alpha: T",
               "S: {index}, T: {float}, seed: int = 0, seed2: int = 0",
               lowerStateful);
  ops.addSized("StatelessRandomGammaV2",
               "sizes shape: T[1], seed: Tseed[1], alpha: dtype",
               "T: {index}, Tseed: {index}, dtype: {float}",
               lowerStateless(getSeededStream));
  ops.addSized("StatelessRandomGammaV3",
               "sizes shape: shape_dtype[1], key: {u64}[1], counter: {u64}[1], "
               "const alg: {i32}[0], alpha: dtype",
               "shape_dtype: {index}, dtype: {float}",
               lowerStateless(getKeyedStream));
}
