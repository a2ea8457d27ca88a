//===- FittedFunctions.cpp - Special functions as Chebyshev series --------===//
//
// Each function is brought into a form that is smooth on all of [-1, 1], and
// interpolated there at 90 Chebyshev nodes, in 60 digits. One series serves all
// types, since its first terms are nearly the best fit of their degree.
//
//===----------------------------------------------------------------------===//

#include "FittedFunctions.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// erfinv(y) / (y r) at t = 19/16 - 105/16 / r, for r^2 = 9 - log(1 - y^2).
static constexpr double inverseErfSeries[] = {7.2390509369133327e-1,
                                              3.5169419024665322e-1,
                                              -8.4952130012304783e-2,
                                              2.011089031533698e-3,
                                              4.918204610966165e-3,
                                              -3.964987349248121e-3,
                                              1.617141483725133e-3,
                                              -2.01180340008738e-4,
                                              -2.73678442116843e-4,
                                              2.37216022525334e-4,
                                              -8.3268980871469e-5,
                                              -1.2064985844167e-5,
                                              3.1089231310495e-5,
                                              -1.5923453923999e-5,
                                              8.59309395148e-7,
                                              3.955581126609e-6,
                                              -2.515430700447e-6,
                                              3.27669419178e-7,
                                              4.95289309501e-7,
                                              -3.49354193551e-7,
                                              5.4937774974e-8,
                                              5.8263101965e-8,
                                              -4.1933949428e-8,
                                              7.250074418e-9,
                                              5.507002889e-9,
                                              -4.160896300e-9,
                                              1.045465454e-9,
                                              2.07614364e-10,
                                              -3.45055626e-10,
                                              2.06253073e-10,
                                              -5.3624116e-11,
                                              -3.4585827e-11,
                                              4.2047037e-11,
                                              -1.3093719e-11,
                                              -5.888383e-12,
                                              6.455707e-12,
                                              -1.438057e-12,
                                              -8.32493e-13,
                                              6.39048e-13,
                                              -1.35376e-13,
                                              -3.2110e-14,
                                              4.5517e-14,
                                              -3.1730e-14,
                                              8.649e-15,
                                              6.794e-15,
                                              -6.537e-15,
                                              1.002e-15,
                                              1.141e-15,
                                              -6.16e-16,
                                              7.6e-17,
                                              2.6e-17,
                                              -4.6e-17,
                                              4.6e-17,
                                              -9e-18};

/// exp(-x) I0(x) sqrt(x + 8) at t = (x - 8) / (x + 8).
static constexpr double besselI0Series[] = {9.5014814521687641e-1,
                                            -8.6597895397866187e-1,
                                            4.9486568049726637e-1,
                                            -2.7612728856948454e-1,
                                            1.4192055518192762e-1,
                                            -6.4784384256904068e-2,
                                            2.5225642807792464e-2,
                                            -7.834843458643775e-3,
                                            1.637748824586121e-3,
                                            -5.3250302410429e-5,
                                            -1.13472705945479e-4,
                                            4.0018124499153e-5,
                                            -3.74113373485e-7,
                                            -3.989047201314e-6,
                                            9.14152920288e-7,
                                            2.83460775306e-7,
                                            -1.56849033039e-7,
                                            -1.4228329126e-8,
                                            2.2326562675e-8,
                                            -4.0962037e-11,
                                            -3.179965305e-9,
                                            1.47883713e-10,
                                            4.80878058e-10,
                                            -2.4716947e-11,
                                            -7.8044281e-11,
                                            1.335505e-12,
                                            1.3341606e-11,
                                            7.18937e-13,
                                            -2.312884e-12,
                                            -3.73489e-13,
                                            3.84512e-13,
                                            1.23211e-13,
                                            -5.5560e-14,
                                            -3.3439e-14,
                                            5.081e-15,
                                            7.782e-15,
                                            5.65e-16,
                                            -1.507e-15,
                                            -4.71e-16,
                                            2.10e-16,
                                            1.57e-16,
                                            -4e-18,
                                            -3.6e-17};

/// exp(-x) I1(x) sqrt(x + 8) (x + 8) / x at the same t.
static constexpr double besselI1Series[] = {2.9992665229089668,
                                            -4.1595624949256074,
                                            2.3518696163289778,
                                            -1.1357632604160202,
                                            4.6627208862566194e-1,
                                            -1.5722433995794327e-1,
                                            3.9843815996050802e-2,
                                            -5.468521796651003e-3,
                                            -8.24084299127158e-4,
                                            6.65065950022396e-4,
                                            -1.18843373529766e-4,
                                            -2.9273814694852e-5,
                                            1.7958664923097e-5,
                                            -5.71197388727e-7,
                                            -1.848206682708e-6,
                                            3.39734196278e-7,
                                            1.79760653299e-7,
                                            -6.1057093336e-8,
                                            -1.8707493336e-8,
                                            9.423391619e-9,
                                            2.289493901e-9,
                                            -1.420225729e-9,
                                            -3.47898122e-10,
                                            2.14142188e-10,
                                            6.3892813e-11,
                                            -3.1664520e-11,
                                            -1.3081385e-11,
                                            4.304240e-12,
                                            2.765385e-12,
                                            -4.43553e-13,
                                            -5.70276e-13,
                                            -2.429e-15,
                                            1.08916e-13,
                                            1.9941e-14,
                                            -1.7798e-14,
                                            -7.683e-15,
                                            1.976e-15,
                                            2.057e-15,
                                            8.2e-17,
                                            -4.20e-16,
                                            -1.30e-16,
                                            5.7e-17,
                                            4.5e-17};

double legalize::getErrorBelowRounding(Node &node) {
  return getDType(node.getInput(0)) == DType::F64 ? 0x1p-54 : 0x1p-28;
}

/// Halves the series by T(m + j) = 2 T(m) T(j) - T(m - j), which leaves short
/// chains of arithmetic. `bases` are T(1), T(2), T(4) and so on.
static Expr sumByHalves(SmallVector<double> series, ArrayRef<Expr> bases) {
  if (series.size() == 1)
    return bases.front().splat(series.front());
  size_t level = llvm::Log2_64(series.size() - 1), m = size_t{1} << level;
  SmallVector<double> high(series.begin() + m, series.end());
  for (size_t j = 1; j < high.size(); ++j) {
    series[m - j] -= high[j];
    high[j] *= 2;
  }
  series.truncate(m);
  Expr rest = bases[level] * sumByHalves(high, bases);
  return sumByHalves(series, bases) + rest;
}

/// Leaves out the terms that are too small to matter.
static Expr sumSeries(ArrayRef<double> series, Expr t) {
  double slack = getErrorBelowRounding(t.getNode()) * series.front();
  while ((slack -= std::abs(series.back())) > 0)
    series = series.drop_back();
  SmallVector<Expr> bases = {t};
  while (size_t{1} << bases.size() < series.size())
    bases.push_back(2 * bases.back() * bases.back() - 1);
  return sumByHalves(SmallVector<double>(series), bases);
}

Expr legalize::invertErf(Expr y, Expr tail) {
  Expr root = sqrt(9 - log(tail * (1 + abs(y))));
  Expr ratio = sumSeries(inverseErfSeries, 19.0 / 16 - 105.0 / 16 / root);
  // An infinite root lies outside of the series' interval.
  ratio = select(tail == 0, root, ratio * root);
  return y * ratio;
}

Expr legalize::buildScaledBessel(Expr x, int order) {
  Expr root = rsqrt(abs(x) + 8), inverse = root * root;
  if (order == 0)
    return sumSeries(besselI0Series, 1 - 16 * inverse) * root;
  // For an infinity, any finite number in its place gives the limit of zero.
  double most = getLargestFinite(x);
  Expr share = max(min(x, most), -most) * root * root;
  return sumSeries(besselI1Series, 1 - 16 * inverse) * root * share;
}
