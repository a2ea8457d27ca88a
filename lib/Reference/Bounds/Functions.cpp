//===- Functions.cpp - The errors of functions of one element -------------===//

#include "../Ops.h"
#include "Rules.h"

#include "xlac/Reference/Evaluate.h"

#include <complex>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::reference;

/// The error that docs/reference/numerics.md allows, in units in the last
/// place.
static double getUlps(UnaryKind kind) {
  switch (kind) {
  case UnaryKind::Sqrt:
    return 0.5;
  case UnaryKind::Log:
  case UnaryKind::Log1p:
    return 1;
  case UnaryKind::Rsqrt:
    return 1.5;
  case UnaryKind::Exp:
  case UnaryKind::Sin:
  case UnaryKind::Cos:
    return 2;
  case UnaryKind::Expm1:
    return 3;
  case UnaryKind::Logistic:
    return 4;
  case UnaryKind::Tanh:
    return 6;
  case UnaryKind::Erf:
    return 8;
  case UnaryKind::Erfc:
    return 72;
  default:
    llvm_unreachable("not a function that rounds");
  }
}

static Tensor applyTo(UnaryKind kind, const Tensor &input) {
  Tensor result = Tensor::allocate(input.getDType(), input.getShape());
  unary(kind, input, result);
  return result;
}

/// How far a monotonic function can move from `exact`, when each element moves
/// by at most `getRadius` of it. An end outside the domain makes that infinite.
static Tensor getChanges(UnaryKind kind, const Numbers &input,
                         const Tensor &exact,
                         function_ref<double(Deviation)> getRadius) {
  auto applyAtEnd = [&](double side) {
    return applyTo(kind, input.map([&](const Number &x) {
      return x.value + side * getRadius(x.deviation);
    }));
  };
  Tensor low = applyAtEnd(-1), high = applyAtEnd(1);
  return tabulate(exact.getShape(), [&](int64_t i) {
    if (!std::isfinite(getRadius(input[i].deviation)))
      return HUGE_VAL;
    double middle = getElement(exact, i);
    return std::max(getDistance(getElement(low, i), middle),
                    getDistance(getElement(high, i), middle));
  });
}

static BoundedTensor boundStaircase(UnaryKind kind, const Numbers &input,
                                    const Tensor &result) {
  if (input.isExact())
    return {result};
  Tensor jumps =
      getChanges(kind, input, convert(result, DType::F64),
                 [](Deviation deviation) { return deviation.getReach(); });
  return attach(result,
                [&](int64_t i) { return Deviation::of(getElement(jumps, i)); });
}

static BoundedTensor boundRealFunction(UnaryOp op, const Numbers &input,
                                       const Tensor &result) {
  UnaryKind kind = op.getKind();
  Format format(result.getDType());
  Tensor exact = applyTo(kind, input.getValues()), worst, likely;
  bool isWave = kind == UnaryKind::Sin || kind == UnaryKind::Cos;
  if (!input.isExact() && !isWave) {
    worst = getChanges(kind, input, exact, [](Deviation d) { return d.worst; });
    likely =
        getChanges(kind, input, exact, [](Deviation d) { return d.likely; });
  }
  // Halves are computed in f32. In f64 the reference is itself some units off.
  double ulps = isHalf(format.type) ? 0.51 : getUlps(kind);
  if (format.type == DType::F64)
    ulps += 3;

  return attach(result, [&](int64_t i) {
    Number x = input[i], y = {getElement(exact, i)};
    // The sign of a zero that has been computed is open.
    if (kind == UnaryKind::Rsqrt && x.value == 0 &&
        !isa<BlockArgument>(op.getInput()))
      return Deviation::unbounded();
    Deviation carried;
    if (!x.deviation.isZero() && isWave) {
      double slope = std::sqrt(1 - y.getFiniteSize() * y.getFiniteSize());
      carried = x.deviation.map([&](double radius) {
        return std::isfinite(radius)
                   ? std::min({radius * (slope + radius), radius, 2.0})
                   : radius;
      });
    } else if (!x.deviation.isZero()) {
      carried = {getElement(worst, i), getElement(likely, i)};
    } else if (kind == UnaryKind::Sqrt && y.value * y.value == x.value &&
               format.holds(x.value, y.getGrain() * y.getGrain())) {
      return Deviation();
    }
    return format.store(y.value, carried,
                        format.getRounding(y.getSize(), ulps));
  });
}

/// Tries four points around each element, which also finds the branch cuts.
static BoundedTensor boundComplexFunction(UnaryKind kind, const Numbers &input,
                                          const Tensor &result) {
  Format format(result.getDType());
  Numbers output(result);
  bool hasPoles = kind != UnaryKind::Exp && kind != UnaryKind::Sqrt;
  bool hasPoleAtZero = kind == UnaryKind::Log || kind == UnaryKind::Rsqrt;
  std::vector<Deviation> changes(input.size());
  Tensor points = Tensor::allocate(DType::C128, result.getShape());
  for (Measure measure : measures) {
    for (std::complex<double> side :
         {std::complex(1.0, 0.0), {-1, 0}, {0, 1}, {0, -1}}) {
      for (auto [i, point] :
           llvm::enumerate(points.getMutableElements<std::complex<double>>())) {
        Number z = input[i];
        // The step must survive being rounded to the type.
        double radius = z.deviation.*measure + 2 * format.unit * z.getSize();
        point = std::complex(z.value, z.imaginary) + side * radius;
      }
      Numbers values(applyTo(kind, convert(points, format.type)));
      for (auto [i, change] : llvm::enumerate(changes))
        if (!input[i].deviation.isZero())
          change.*measure =
              std::max(change.*measure, 2 * getDistance(values[i], output[i]));
    }
  }
  return attach(result, [&](int64_t i) {
    Number z = input[i];
    double size = output[i].getSize(), reach = z.deviation.getReach();
    if (!z.isFinite() || !output[i].isFinite() || z.deviation.isUnbounded() ||
        (hasPoles && changes[i].getReach() > std::max(size, 1.0) / 2) ||
        (hasPoleAtZero && 2 * reach > z.getSize()))
      return Deviation::unbounded();
    // No wider type hides the steps of a formula in c128, nor the reference's.
    // The sum in the logistic function cancels as its result grows.
    double ulps = format.type == DType::C64     ? 4
                  : kind == UnaryKind::Logistic ? 16 * (1 + size)
                                                : 16;
    return format.store(size, changes[i], format.getRounding(size, ulps));
  });
}

BoundedTensor reference::bound(UnaryOp op, Operands in, const Tensor &result) {
  UnaryKind kind = op.getKind();
  bool isOfComplex = isComplex(in[0].value.getDType());
  switch (kind) {
  case UnaryKind::Abs:
    if (isOfComplex) {
      Numbers input(in[0]);
      Format format(result.getDType());
      double ulps = format.type == DType::F64 ? 3 : 1;
      return attach(result, [&](int64_t i) {
        double size = input[i].getSize();
        return format.store(size, input[i].deviation,
                            format.getRounding(size, ulps));
      });
    }
    [[fallthrough]];
  case UnaryKind::Neg:
  case UnaryKind::Not:
  case UnaryKind::Real:
  case UnaryKind::Imag:
    return {result, in[0].distances};
  case UnaryKind::PopCount:
  case UnaryKind::Fingerprint: {
    Numbers input(in[0]);
    return attach(result, [&](int64_t i) {
      return input[i].deviation.isZero() ? Deviation() : Deviation::unbounded();
    });
  }
  case UnaryKind::Floor:
  case UnaryKind::Ceil:
  case UnaryKind::RoundEven:
    return boundStaircase(kind, Numbers(in[0]), result);
  default:
    return isOfComplex ? boundComplexFunction(kind, Numbers(in[0]), result)
                       : boundRealFunction(op, Numbers(in[0]), result);
  }
}

/// The deviation of a float that is truncated to an integer of `format`.
static Deviation truncate(const Number &x, const Format &format) {
  double reach = x.deviation.getReach(), whole = std::trunc(x.value);
  double low = std::trunc(x.value - reach), high = std::trunc(x.value + reach);
  if (x.deviation.isUnbounded())
    return Deviation::unbounded();
  if (getDistance(low, high) == 0)
    return {};
  return low < format.least || high > format.greatest
             ? Deviation::unbounded()
             : Deviation::of(std::max(whole - low, high - whole));
}

BoundedTensor reference::bound(ConvertOp, Operands in, const Tensor &result) {
  Format from(in[0].value.getDType()), to(result.getDType());
  if (from.type == to.type || from.type == DType::Bool)
    return {result, in[0].distances};
  Numbers input(in[0]);
  return attach(result, [&](int64_t i) {
    Number x = input[i];
    if (to.type == DType::Bool)
      return Deviation::of(x.isNearZero());
    if (to.isIntegral)
      return from.isIntegral ? to.store(x.value, x.deviation) : truncate(x, to);
    // Every implementation rounds an exact number in the same way.
    double size = x.getSize();
    if (x.deviation.isZero() && size >= to.leastNormal)
      return Deviation();
    bool rounds = from.isIntegral ? !to.holds(size + x.deviation.worst, 1)
                                  : to.unit > from.unit;
    return to.store(size, x.deviation,
                    rounds ? to.getRounding(size) : Deviation());
  });
}

BoundedTensor reference::bound(BitcastOp op, Operands in,
                               const Tensor &result) {
  Numbers input(in[0]);
  // Arithmetic may give any of the NaNs.
  bool isComputed = !isa<BlockArgument>(op.getInput());
  return attach(result, [&](int64_t i) {
    bool isOpen = (!in[0].isExact() && !input[i].deviation.isZero()) ||
                  (isComputed && std::isnan(input[i].value));
    return isOpen ? Deviation::unbounded() : Deviation();
  });
}
