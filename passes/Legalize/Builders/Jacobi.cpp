//===- Jacobi.cpp - Rotations of pairs of rows ----------------------------===//
//
// Jacobi's method rotates pairs of rows until each pair is uncoupled. In step s
// of a sweep, row i goes with row (s - i) mod N. So a step rotates all rows in
// one element-wise pass, and N steps meet every pair once, for any N.
//
// A pair that is uncoupled to rounding is left exactly as it is. A matrix thus
// gets the same result however many sweeps the others of its batch need.
//
//===----------------------------------------------------------------------===//

#include "Jacobi.h"

#include "Positions.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Convergence is quadratic, and takes about ten sweeps for a hundred rows.
static constexpr int64_t maxSweeps = 60;

namespace {
/// The pairs of one step. A row that goes with itself rests.
class Pairing {
public:
  Pairing(Node &node, Size size, Value step)
      : own(node, node.iota(DType::I32, size, 0)), partners(own) {
    Expr difference = spread({node, step}, own) - own;
    Expr wrapped = difference + own.splatSize(size);
    partners = select(difference < 0, wrapped, difference);
  }

  /// Puts each row or column of `x` in the place of its partner.
  Expr exchange(Expr x, int64_t axis = rowAxis) const {
    return {x.getNode(), x.getNode().gather(x, partners, axis)};
  }
  /// For each element of `x`, the partner of its row.
  Expr getPartners(Expr x) const { return spreadOverRows(partners, x); }
  /// For each element of `x`, how far that partner lies after its row.
  Expr getLead(Expr x) const { return spreadOverRows(partners - own, x); }

private:
  static Expr spreadOverRows(Expr vector, Expr x) {
    return {x.getNode(), x.getNode().broadcast(vector, x.getDims(), rowAxis)};
  }

  Expr own, partners;
};

/// For each row x with the partner y, as [batch, N, 1]: it becomes
/// x + (sine * y - versine * x). Unlike a cosine, the versine of a small angle
/// keeps its digits, so that many such rotations do not stretch the rows.
struct Rotation {
  Expr sine, versine;
  /// What it adds to the row's element on the diagonal.
  Expr gain;

  Expr apply(Expr x, const Pairing &pairs, int64_t axis = rowAxis) const {
    auto orient = [&](Expr factors) {
      return axis == rowAxis ? factors : getAdjoint(factors);
    };
    Expr change = spread(orient(sine), x);
    change = change * pairs.exchange(x, axis);
    return x + (change - multiplyParts(x, orient(versine)));
  }
};

/// What a step gives: the next values, and for each row whether it has turned.
struct Progress {
  Values next;
  Expr hasTurned;
};
} // namespace

/// The two rows of a pair must agree on their coupling to the last bit.
static Expr reconcile(Expr coupling, const Pairing &pairs) {
  Expr lead = pairs.getLead(coupling);
  Expr agreed = conj(pairs.exchange(coupling));
  agreed = select(lead > 0, coupling, agreed);
  Expr zero = agreed.splat(0);
  return select(lead == 0, zero, agreed);
}

/// The least rotation that makes each self-adjoint matrix
/// [diagonal, coupling; conj(coupling), the partner's diagonal] diagonal, or
/// none where `isNeeded` is false.
static Rotation findRotation(Expr diagonal, Expr coupling, Expr isNeeded,
                             const Pairing &pairs) {
  Expr size = abs(coupling), gap = pairs.exchange(diagonal) - diagonal;
  Expr ratio = abs(gap) / size * 0.5;
  // The square of a large ratio may overflow, and would absorb the 1 anyway.
  Expr root = sqrt(ratio * ratio + 1);
  root = select(ratio > 1 / getEpsilon(ratio), ratio, root);
  Expr tangent = 1 / (ratio + root), negated = -tangent;
  Expr isFirst = pairs.getLead(gap) > 0, isBelow = gap > 0;
  tangent = select(select(gap == 0, isFirst, isBelow), negated, tangent);
  Expr secant = sqrt(tangent * tangent + 1), sine = tangent / secant;
  Expr versine = sine * tangent;
  versine = versine / (secant + 1);

  auto ifNeeded = [&](Expr x) { return select(isNeeded, x, x.splat(0)); };
  return {ifNeeded(multiplyParts(divideParts(coupling, size), sine)),
          ifNeeded(versine), ifNeeded(tangent * size)};
}

/// Repeats sweeps of `step` until one turns no row. The first of the values has
/// the rows. There is none unless some matrix `isOpen`.
static FailureOr<Values>
sweep(Node &node, const Values &first, Expr isOpen,
      function_ref<Progress(const Pairing &, ArrayRef<Value>)> step) {
  if (getNumElements(first.front()) == 0)
    return first;
  Dims rows = node.getDims(first.front()).with(columnAxis, 1);
  auto takeStep = [&](Value index,
                      ArrayRef<Value> current) -> FailureOr<Values> {
    auto [next, hasTurned] =
        step(Pairing(node, rows[rowAxis], index), current.drop_back());
    next.push_back(Expr(node, current.back()) | hasTurned);
    return next;
  };
  auto takeSweep = [&](Value, ArrayRef<Value> current) -> FailureOr<Values> {
    Values values(current);
    values.push_back(node.splat(DType::Bool, rows, 0));
    values = XLAC_TRY(node.buildLoop(rows[rowAxis], values, takeStep));
    values.back() = node.reduce(Combiner::Max, values.back(), {0, 1, 2});
    return values;
  };
  Expr isAnyOpen(node, node.reduce(Combiner::Max, isOpen, {0, 1, 2}));
  Size sweeps = node.evaluateSize(isAnyOpen.to(DType::I32)).assume({0, 1});
  return node.buildLoop(sweeps * maxSweeps, first, takeSweep);
}

FailureOr<Values> legalize::diagonalize(Node &node, const Values &first,
                                        Expr slack, Expr isOpen) {
  auto step = [&](const Pairing &pairs, ArrayRef<Value> current) {
    Expr x(node, current[0]), diagonal(node, current[1]);
    Expr coupling = reconcile(
        {node, node.gather(x, pairs.getPartners(diagonal), columnAxis, 2)},
        pairs);
    Expr root = sqrt(abs(diagonal));
    Expr noise = root * pairs.exchange(root) * (getEpsilon(x) / 2);
    noise = max(noise, spread(slack, noise));
    Expr isNeeded = abs(coupling) > noise;
    Rotation rotation = findRotation(diagonal, coupling, isNeeded, pairs);

    x = rotation.apply(rotation.apply(x, pairs), pairs, columnAxis);
    Expr depth = getDepthBelowDiagonal(x);
    Expr isCleared = depth + pairs.getLead(x) == 0;
    isCleared = isCleared | (depth == 0);
    Values next = {select(isCleared, x.splat(0), x), diagonal + rotation.gain};
    for (Value rows : current.drop_front(2))
      next.push_back(rotation.apply({node, rows}, pairs));
    return Progress{next, isNeeded};
  };
  return sweep(node, first, isOpen, step);
}

FailureOr<Values> legalize::orthogonalizeRows(Node &node, const Values &first,
                                              Expr isOpen) {
  return sweep(
      node, first, isOpen, [&](const Pairing &pairs, ArrayRef<Value> current) {
        Expr x(node, current.front());
        double epsilon = getEpsilon(x);
        Expr squares =
            reduceLines(Combiner::Sum, getSquaredMagnitude(x), columnAxis);
        Expr coupling = reconcile(
            reduceLines(Combiner::Sum, x * conj(pairs.exchange(x)), columnAxis),
            pairs);
        Expr own = sqrt(squares), other = pairs.exchange(own);
        Expr noise = own * other * (2 * epsilon);
        // What is left of a row that depends on the others would shrink for
        // ever.
        Expr isNeeded = min(own, other) > epsilon * epsilon;
        isNeeded = isNeeded & (abs(coupling) > noise);
        isNeeded = isNeeded & spread(isOpen, isNeeded);
        Rotation rotation = findRotation(squares, coupling, isNeeded, pairs);
        Values next;
        for (Value rows : current)
          next.push_back(rotation.apply({node, rows}, pairs));
        return Progress{next, isNeeded};
      });
}
