//===- Sums.cpp - The errors of ops that combine many elements ------------===//
//
// Whatever a rule needs to know about the terms of a result, it learns by
// running the op itself on their sizes or distances. So only the terms that an
// element depends on take part in its bound.
//
//===----------------------------------------------------------------------===//

#include "../Ops.h"
#include "Rules.h"

#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Fourier.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::reference;

/// A long reduction or contraction must be summed in blocks, or as exactly as
/// that: no term takes part in more additions than this.
static constexpr double maxAdditions = 1024;

/// The transforms of a Winograd convolution round as much as this many more.
static constexpr double winogradAdditions = 64;

namespace {
/// What is known about one sum.
struct Sum {
  Number result;
  /// The sum of the sizes of the finite terms.
  double magnitude = 0;
  /// A power of two of which every term is a multiple, or zero.
  double grain = 0;
  /// The most roundings that a term goes through.
  double roundings = 0;
  /// The errors of the terms, added up and as the sum of their squares.
  double worst = 0, likelySquared = 0;
};

/// The elements that a reduce, scan, window or scatter combines.
class Terms {
public:
  Terms(Operation *op, Operands in);

  bool areExact() const {
    return llvm::all_of(operands, std::mem_fn(&Numbers::isExact));
  }

  /// For each result, combines `function` of each of its terms.
  template <typename Function>
  Tensor combine(Combiner combiner, Function function) const {
    return combineTables(combiner,
                         llvm::map_to_vector(operands, [&](const Numbers &x) {
                           return x.map(function);
                         }));
  }

  /// The same for a `function` that is zero for exact terms.
  template <typename Function>
  Tensor combineErrors(Combiner combiner, Function function) const {
    return areExact() ? Tensor::allocate(DType::F64, getShape(op->getResult(0)))
                      : combine(combiner, function);
  }

private:
  Tensor combineTables(Combiner combiner, ArrayRef<Tensor> tables) const;

  Operation *op;
  SmallVector<Numbers, 2> operands;
  /// Those of a scatter.
  Tensor indices;
};
} // namespace

Terms::Terms(Operation *op, Operands in) : op(op) {
  operands.emplace_back(in[0]);
  if (isa<ScatterOp>(op)) {
    indices = in[1].value;
    operands.emplace_back(in[2]);
  }
}

Tensor Terms::combineTables(Combiner combiner, ArrayRef<Tensor> tables) const {
  Tensor result = Tensor::allocate(DType::F64, getShape(op->getResult(0)));
  if (auto reduction = dyn_cast<ReduceOp>(op))
    reduce(combiner, tables[0], reduction.getDims(), result);
  else if (auto running = dyn_cast<ScanOp>(op))
    scan(combiner, tables[0], running.getAxis(), result);
  else if (auto pool = dyn_cast<WindowOp>(op))
    window(combiner, tables[0], pool.getSizes(), Sliding::of(pool), result);
  else
    scatter(combiner, tables[0], indices, tables[1], result);
  return result;
}

/// The relative error of one step in combining elements of `format`.
static double getStepError(const Format &format) {
  // Halves are combined in f32.
  if (isHalf(format.type))
    return Format(DType::F32).unit;
  // A complex product rounds thrice. In f64 the reference rounds as well.
  return format.unit * (isComplex(format.type) ? 3 : 1) *
         (getPartType(format.type) == DType::F64 ? 2 : 1);
}

static double limitAdditions(double terms, const Format &format) {
  // In f64 the reference has no more digits than others, and sums in one run.
  return getPartType(format.type) == DType::F64 ? terms
                                                : std::min(terms, maxAdditions);
}

static Deviation getDeviation(const Sum &sum, const Format &format) {
  Deviation carried = {sum.worst, std::isnormal(sum.likelySquared)
                                      ? std::sqrt(sum.likelySquared)
                                      : sum.worst};
  double magnitude = sum.magnitude, size = sum.result.getSize();
  if (carried.isZero() && (format.isIntegral || magnitude == 0))
    return {};
  // In some order, a partial sum is as large as all terms of one sign.
  if (!(magnitude + carried.getReach() < format.greatest))
    return Deviation::unbounded();
  if (format.isIntegral)
    return carried;
  if (!sum.result.isFinite())
    return isComplex(format.type) ? Deviation::unbounded() : Deviation();
  if (carried.isZero() && format.holds(magnitude, sum.grain))
    return {};

  // Terms of mixed signs keep the partial sums so small that their errors add
  // up to about one rounding of the magnitude. Terms of one sign do not, and
  // equal terms even round in one direction.
  double n = sum.roundings, oneSided = size > 0 ? size * (size / magnitude) : 0;
  Deviation rounding = {n * (magnitude + carried.getReach()),
                        4 * magnitude + (2 * std::sqrt(n) + n / 4) * oneSided};
  rounding.likely = std::min(rounding.likely, rounding.worst);
  Deviation flushed =
      Deviation::of(n * (format.type == DType::F16 ? 0 : format.underflow));
  return format.store(size, carried + rounding * getStepError(format) + flushed,
                      format.getRounding(size));
}

static Tensor countNonZero(const Terms &terms) {
  return terms.combine(Combiner::Sum, [](const Number &x) {
    return x.getSize() != 0 || !x.deviation.isZero();
  });
}

static BoundedTensor boundSum(const Terms &terms, bool isBlocked,
                              const Tensor &result) {
  Format format(result.getDType());
  Numbers results(result);
  Tensor counts = countNonZero(terms);
  Tensor magnitudes = terms.combine(
      Combiner::Sum, [](const Number &x) { return x.getFiniteSize(); });
  Tensor grains = terms.combine(Combiner::Min,
                                [](const Number &x) { return x.getGrain(); });
  Tensor worst = terms.combineErrors(
      Combiner::Sum, [](const Number &x) { return x.deviation.worst; });
  Tensor squares = terms.combineErrors(Combiner::Sum, [](const Number &x) {
    return x.deviation.likely * x.deviation.likely;
  });
  return attach(result, [&](int64_t i) {
    double count = getElement(counts, i);
    return getDeviation(
        {.result = results[i],
         .magnitude = getElement(magnitudes, i),
         .grain = getElement(grains, i),
         .roundings = isBlocked ? limitAdditions(count, format) : count,
         .worst = getElement(worst, i),
         .likelySquared = getElement(squares, i)},
        format);
  });
}

static BoundedTensor boundProduct(const Terms &terms, const Tensor &result) {
  Format format(result.getDType());
  Numbers results(result);
  auto multiply = [&](auto function) {
    return terms.combine(Combiner::Product, function);
  };
  Tensor counts = countNonZero(terms);
  Tensor sizes = multiply([](const Number &x) { return x.getSize(); });
  Tensor worst =
      multiply([](const Number &x) { return x.getSize() + x.deviation.worst; });
  Tensor likely = multiply(
      [](const Number &x) { return x.getSize() + x.deviation.likely; });
  Tensor inexact = terms.combineErrors(
      Combiner::Sum, [](const Number &x) { return !x.deviation.isZero(); });
  // In some order, all large factors come first, or all small ones.
  Tensor largest = multiply([](const Number &x) {
    return std::max(x.getFiniteSize() + x.deviation.getReach(), 1.0);
  });
  Tensor smallest = multiply([](const Number &x) {
    return x.getFiniteSize() > 0 ? std::min(x.getSize(), 1.0) : 1;
  });
  Tensor digits = multiply([](const Number &x) {
    return std::max(x.getFiniteSize() / x.getGrain(), 1.0);
  });

  return attach(result, [&](int64_t i) {
    bool areExact = getElement(inexact, i) == 0;
    bool mayUnderflow = getElement(smallest, i) < 2 * format.leastNormal;
    if (areExact && format.isIntegral)
      return Deviation();
    if (!(getElement(largest, i) < format.greatest))
      return Deviation::unbounded();
    if (!results[i].isFinite())
      return areExact && !mayUnderflow && !isComplex(format.type)
                 ? Deviation()
                 : Deviation::unbounded();
    if (areExact && !mayUnderflow && format.holds(getElement(digits, i), 1))
      return Deviation();
    double size = getElement(sizes, i), n = getElement(counts, i);
    Deviation carried = {getElement(worst, i) - size,
                         getElement(likely, i) - size};
    if (mayUnderflow)
      carried =
          carried + Deviation::of(format.underflow * getElement(largest, i));
    return format.store(size, carried,
                        Deviation::of(n * getStepError(format) * size) +
                            format.getRounding(size));
  });
}

/// "All" or "any" is open if the open terms decide it.
static BoundedTensor boundQuantifier(const Terms &terms, Combiner combiner,
                                     const Tensor &result) {
  auto assume = [&](double open) {
    return terms.combine(combiner, [&](const Number &x) {
      return x.deviation.isZero() ? x.value : open;
    });
  };
  Tensor low = assume(0), high = assume(1);
  return attach(result, [&](int64_t i) {
    return Deviation::of(getElement(low, i) != getElement(high, i));
  });
}

static BoundedTensor boundExtreme(const Terms &terms, Combiner combiner,
                                  const Tensor &result) {
  if (terms.areExact())
    return {result};
  if (result.getDType() == DType::Bool)
    return boundQuantifier(terms, combiner, result);
  Numbers results(result);
  Tensor widest = terms.combine(
      Combiner::Max, [](const Number &x) { return x.deviation.getReach(); });
  // The result moves no further outwards than the term that reaches furthest,
  // and no further inwards than the winner, which is one of the terms.
  double sign = combiner == Combiner::Max ? 1 : -1;
  auto getEnds = [&](Measure measure) {
    return terms.combine(combiner, [&](const Number &x) {
      if (x.deviation.isZero() || !x.isFinite())
        return x.value;
      return std::nextafter(x.value + sign * x.deviation.*measure,
                            sign * HUGE_VAL);
    });
  };
  Tensor worst = getEnds(&Deviation::worst);
  Tensor likely = getEnds(&Deviation::likely);
  return attach(result, [&](int64_t i) {
    if (getElement(widest, i) == HUGE_VAL)
      return Deviation::unbounded();
    return Deviation{getDistance(getElement(worst, i), results[i].value),
                     getDistance(getElement(likely, i), results[i].value)};
  });
}

/// The function is a weighted mean to errors. Each step rounds a partial
/// result, which is between a term and the logarithm of their number above it.
static BoundedTensor boundLogSumExp(const Terms &terms, const Tensor &result) {
  Format format(result.getDType());
  Numbers results(result);
  Tensor counts =
      terms.combine(Combiner::Sum, [](const Number &) { return 1; });
  Tensor worst = terms.combineErrors(
      Combiner::Max, [](const Number &x) { return x.deviation.worst; });
  Tensor likely = terms.combineErrors(
      Combiner::Max, [](const Number &x) { return x.deviation.likely; });
  return attach(result, [&](int64_t i) {
    double n = getElement(counts, i), size = results[i].getSize();
    double step = 4 * getStepError(format) * (size + std::log(n) + 2);
    return format.store(size, {getElement(worst, i), getElement(likely, i)},
                        Deviation{n * step, std::sqrt(n) * step} +
                            format.getRounding(size));
  });
}

BoundedTensor reference::boundCombination(Operation *op, Combiner combiner,
                                          Operands in, const Tensor &result) {
  Terms terms(op, in);
  switch (combiner) {
  case Combiner::Sum:
    return boundSum(terms, isa<ReduceOp>(op), result);
  case Combiner::Product:
    return boundProduct(terms, result);
  case Combiner::LogSumExp:
    return boundLogSumExp(terms, result);
  default:
    return boundExtreme(terms, combiner, result);
  }
}

//===----------------------------------------------------------------------===//
// Contractions
//===----------------------------------------------------------------------===//

namespace {
/// What holds for an operand as a whole.
struct Summary {
  explicit Summary(const Numbers &numbers) {
    for (int64_t i : llvm::seq(numbers.size())) {
      Number x = numbers[i];
      largest = std::max(largest, x.getFiniteSize());
      if (x.deviation.isZero())
        grain = std::min(grain, x.getGrain());
      hasInfinity |= std::isinf(x.value);
      hasOpenSign |= x.isNearZero();
    }
  }

  double largest = 0;
  /// The least of any exact element.
  double grain = HUGE_VAL;
  bool hasInfinity = false, hasOpenSign = false;
};
} // namespace

/// Whether `op` may be a Winograd convolution, which cancels inside a window.
static bool mayMixTaps(Operation *op) {
  auto conv = dyn_cast<ConvOp>(op);
  return conv && conv.getGroups() == 1 &&
         getNumElements(conv.getStrides()) == 1 &&
         getNumElements(conv.getDilations()) == 1 &&
         getNumElements(getShape(conv.getFilter()).drop_back(2)) > 1;
}

/// Raises each tap that is not zero to the largest of its pair of channels.
static void levelTaps(Tensor &sizes) {
  MutableArrayRef<double> taps = sizes.getMutableElements<double>();
  std::vector<double> largest(getNumElements(sizes.getShape().take_back(2)));
  for (auto [i, tap] : llvm::enumerate(taps))
    largest[i % largest.size()] = std::max(largest[i % largest.size()], tap);
  for (auto [i, tap] : llvm::enumerate(taps))
    if (tap != 0)
      tap = largest[i % largest.size()];
}

BoundedTensor reference::boundContraction(Operation *op, Operands in,
                                          const Tensor &result) {
  Numbers lhs(in[0]), rhs(in[1]), results(result);
  if (lhs.size() == 0 || rhs.size() == 0)
    return {result};
  Format format(result.getDType());
  auto contract = [&](const Tensor &left, const Tensor &right) {
    return evaluateAs(DType::F64, op, {left, right});
  };
  auto getSize = [](const Number &x) { return x.getFiniteSize(); };

  // Weights that use most of their digits may be scaled or transformed at
  // compile time, so even a sum that happens to be exact counts as rounded.
  Summary left(lhs), right(rhs);
  bool areWeightsCoarse =
      right.largest < right.grain * std::pow(format.unit, -2.0 / 3);
  ArrayRef<int64_t> shape = in[1].value.getShape();
  double depth =
      isa<DotOp>(op) ? shape.end()[-2] : getNumElements(shape.drop_back());
  double roundings = limitAdditions(depth, format) + 2;
  Tensor weights = rhs.map(getSize);
  if (!areWeightsCoarse && mayMixTaps(op)) {
    levelTaps(weights);
    roundings += winogradAdditions;
  }
  Tensor magnitudes = contract(lhs.map(getSize), weights);

  // The sum of `power` of the error of each product.
  auto carry = [&](Measure measure, auto power) {
    auto getError = [&](const Number &x) {
      return power(x.deviation.*measure);
    };
    Tensor sums = Tensor::allocate(DType::F64, result.getShape());
    if (!lhs.isExact())
      sums = contract(lhs.map(getError), rhs.map([&](const Number &x) {
        return power(getSize(x) + x.deviation.*measure);
      }));
    if (!rhs.isExact())
      binary(
          BinaryKind::Add, sums,
          contract(lhs.map([&](const Number &x) { return power(getSize(x)); }),
                   rhs.map(getError)),
          sums);
    return sums;
  };
  Tensor worst = carry(&Deviation::worst, [](double x) { return x; });
  Tensor squares = carry(&Deviation::likely, [](double x) { return x * x; });

  bool mayFlipInfinity = (left.hasInfinity && right.hasOpenSign) ||
                         (right.hasInfinity && left.hasOpenSign);
  return attach(result, [&](int64_t i) {
    if (mayFlipInfinity && !results[i].isFinite())
      return Deviation::unbounded();
    return getDeviation(
        {.result = results[i],
         .magnitude = getElement(magnitudes, i),
         .grain = areWeightsCoarse ? left.grain * right.grain : 0,
         .roundings = roundings,
         .worst = getElement(worst, i),
         .likelySquared = getElement(squares, i)},
        format);
  });
}

/// Every frequency depends on all of its line alike. Which parts a NaN or an
/// infinity reaches depends on the order of the steps.
BoundedTensor reference::bound(FourierOp op, Operands in,
                               const Tensor &result) {
  Numbers x(in[0]);
  int64_t axis = op.getAxis();
  ArrayRef<int64_t> shape = result.getShape();
  auto sumLines = [&](auto function) {
    Tensor sums = Tensor::allocate(DType::F64, inferReduceShape(shape, axis));
    reduce(Combiner::Sum, x.map(function), axis, sums);
    return sums;
  };
  Tensor sizes = sumLines([](const Number &n) { return n.getSize(); });
  Tensor worst = sumLines([](const Number &n) { return n.deviation.worst; });
  Tensor likelySquared = sumLines(
      [](const Number &n) { return n.deviation.likely * n.deviation.likely; });

  Format format(result.getDType());
  int64_t length = in[0].value.getShape()[axis];
  double steps = llvm::sum_of(getPrimeFactors(length));
  int64_t inner = getNumElements(shape.drop_front(axis + 1));
  return attach(result, [&](int64_t i) {
    int64_t line = i / (shape[axis] * inner) * inner + i % inner;
    double size = getElement(sizes, line);
    if (!std::isfinite(size) || 2 * size >= format.greatest)
      return Deviation::unbounded();
    Deviation carried = {getElement(worst, line),
                         std::sqrt(getElement(likelySquared, line))};
    double step = size == 0 ? 0
                            : getStepError(format) * size +
                                  2.0 * length * format.underflow;
    return carried + Deviation{step * steps, step * std::sqrt(steps)};
  });
}
