//===- Elementwise.cpp - Functions of single elements ---------------------===//

#include "Ops.h"
#include "Wide.h"

#include "xlac/Support/FarmHash.h"

#include "xlac/Reference/Evaluate.h"

#include <bit>
#include <numeric>

using namespace xlac;
using namespace xlac::core;
using namespace xlac::reference;

/// Widening a block at a time keeps the wide copies in the first-level cache.
static constexpr int64_t blockSize = 512;

/// Stores `function` of each pair of elements.
template <typename Wide, typename Function>
static void zip(const Tensor &lhs, const Tensor &rhs, Tensor &result,
                Function function, Denormals denormals = Denormals::Flush) {
  Wide a[blockSize], b[blockSize];
  decltype(function(a[0], b[0])) values[blockSize];
  int64_t total = result.getNumElements();
  for (int64_t first = 0; first < total; first += blockSize) {
    int64_t count = std::min(blockSize, total - first);
    load(lhs, first, count, a, denormals);
    load(rhs, first, count, b, denormals);
    for (int64_t i = 0; i < count; ++i)
      values[i] = function(a[i], b[i]);
    store(result, first, count, values, denormals);
  }
}

/// Stores `function` of each element.
template <typename Wide, typename Function>
static void map(const Tensor &input, Tensor &result, Function function,
                Denormals denormals) {
  Wide values[blockSize];
  int64_t total = result.getNumElements();
  for (int64_t first = 0; first < total; first += blockSize) {
    int64_t count = std::min(blockSize, total - first);
    load(input, first, count, values, denormals);
    for (int64_t i = 0; i < count; ++i)
      values[i] = function(values[i]);
    store(result, first, count, values, denormals);
  }
}

template <typename Integer>
static Integer negate(Integer x) {
  return uint64_t{0} - static_cast<uint64_t>(x);
}

template <typename Integer>
static Integer apply(UnaryKind kind, Integer x, DType type) {
  switch (kind) {
  case UnaryKind::Abs:
    return std::cmp_less(x, 0) ? negate(x) : x;
  case UnaryKind::Neg:
    return negate(x);
  case UnaryKind::Not:
    return type == DType::Bool ? x ^ 1 : ~x;
  case UnaryKind::PopCount:
    return std::popcount(x & llvm::maxUIntN(8 * getByteWidth(type)));
  default:
    llvm_unreachable("not a function of an integer");
  }
}

/// The functions that real and complex numbers share.
template <typename Number>
static Number applyShared(UnaryKind kind, Number x) {
  switch (kind) {
  case UnaryKind::Abs:
    return std::abs(x);
  case UnaryKind::Neg:
    return -x;
  case UnaryKind::Sqrt:
    return std::sqrt(x);
  case UnaryKind::Rsqrt:
    return 1.0 / std::sqrt(x);
  case UnaryKind::Exp:
    return std::exp(x);
  case UnaryKind::Log:
    return std::log(x);
  case UnaryKind::Tanh:
    return std::tanh(x);
  case UnaryKind::Logistic:
    return 1.0 / (1.0 + std::exp(-x));
  default:
    llvm_unreachable("not a function of this type");
  }
}

static double apply(UnaryKind kind, double x, DType) {
  switch (kind) {
  case UnaryKind::Floor:
    return std::floor(x);
  case UnaryKind::Ceil:
    return std::ceil(x);
  case UnaryKind::RoundEven:
    return std::nearbyint(x);
  case UnaryKind::Expm1:
    return std::expm1(x);
  case UnaryKind::Log1p:
    return std::log1p(x);
  case UnaryKind::Erf:
    return std::erf(x);
  case UnaryKind::Erfc:
    return std::erfc(x);
  case UnaryKind::Sin:
    return std::sin(x);
  case UnaryKind::Cos:
    return std::cos(x);
  default:
    return applyShared(kind, x);
  }
}

static Complex apply(UnaryKind kind, Complex x, DType) {
  if (kind == UnaryKind::Real)
    return x.real();
  if (kind == UnaryKind::Imag)
    return x.imag();
  return applyShared(kind, x);
}

template <typename Integer>
static Integer apply(BinaryKind kind, Integer a, Integer b, int64_t bits) {
  switch (kind) {
  case BinaryKind::Sub:
    return add(a, negate(b));
  case BinaryKind::Div:
    if (std::cmp_equal(b, -1))
      return negate(a);
    return b == 0 ? a : a / b;
  case BinaryKind::Rem:
    return b == 0 || std::cmp_equal(b, -1) ? 0 : a % b;
  case BinaryKind::Min:
    return minimum(a, b);
  case BinaryKind::Max:
    return maximum(a, b);
  case BinaryKind::And:
    return a & b;
  case BinaryKind::Or:
    return a | b;
  case BinaryKind::Xor:
    return a ^ b;
  case BinaryKind::ShiftLeft:
    return static_cast<uint64_t>(a) << std::clamp<Integer>(b, 0, bits - 1);
  case BinaryKind::ShiftRight:
    return a >> std::clamp<Integer>(b, 0, bits - 1);
  default:
    llvm_unreachable("not a function of integers");
  }
}

static double apply(BinaryKind kind, double a, double b, int64_t) {
  switch (kind) {
  case BinaryKind::Sub:
    return a - b;
  case BinaryKind::Div:
    return a / b;
  case BinaryKind::Rem:
    return std::fmod(a, b);
  case BinaryKind::Pow:
    return std::pow(a, b);
  case BinaryKind::Atan2:
    return std::atan2(a, b);
  case BinaryKind::Min:
    return minimum(a, b);
  case BinaryKind::Max:
    return maximum(a, b);
  default:
    llvm_unreachable("not a function of floats");
  }
}

static Complex apply(BinaryKind kind, Complex a, Complex b, int64_t) {
  assert(kind == BinaryKind::Sub || kind == BinaryKind::Div);
  return kind == BinaryKind::Sub ? a - b : a / b;
}

template <typename Wide>
static bool holds(Predicate predicate, Wide a, Wide b) {
  if constexpr (!std::is_same_v<Wide, Complex>) {
    if (predicate == Predicate::Lt)
      return a < b;
    if (predicate == Predicate::Le)
      return a <= b;
    if (predicate == Predicate::Gt)
      return a > b;
    if (predicate == Predicate::Ge)
      return a >= b;
  }
  return (a == b) == (predicate == Predicate::Eq);
}

void reference::iota(int64_t axis, Tensor &result) {
  std::vector<int64_t> positions(result.getShape()[axis]);
  std::iota(positions.begin(), positions.end(), 0);
  Tensor line = Tensor::allocate(result.getDType(), std::ssize(positions));
  storeAll(line, positions);
  broadcast(line, axis, result);
}

void reference::unary(UnaryKind kind, const Tensor &input, Tensor &result) {
  if (kind == UnaryKind::Fingerprint) {
    llvm::transform(input.getElements<StringRef>(),
                    result.getMutableElements<uint64_t>().begin(),
                    [](StringRef text) {
                      return farm_fingerprint64(text.data(), text.size());
                    });
    return;
  }
  DType type = input.getDType();
  bool copiesBits = kind == UnaryKind::Neg || kind == UnaryKind::Real ||
                    kind == UnaryKind::Imag ||
                    (kind == UnaryKind::Abs && !isComplex(type));
  withWideType(type, [&]<typename Wide>(Wide) {
    map<Wide>(
        input, result, [=](Wide x) { return ::apply(kind, x, type); },
        copiesBits ? Denormals::Keep : Denormals::Flush);
  });
}

void reference::binary(BinaryKind kind, const Tensor &lhs, const Tensor &rhs,
                       Tensor &result) {
  if (kind == BinaryKind::Complex)
    return zip<double>(
        lhs, rhs, result, [](double a, double b) { return Complex(a, b); },
        Denormals::Keep);
  int64_t bits = 8 * getByteWidth(lhs.getDType());
  withWideType(lhs.getDType(), [&]<typename Wide>(Wide) {
    // These two scale and shift whole weights, so they get loops of their own.
    if (kind == BinaryKind::Add)
      zip<Wide>(lhs, rhs, result, [](Wide a, Wide b) { return add(a, b); });
    else if (kind == BinaryKind::Mul)
      zip<Wide>(lhs, rhs, result,
                [](Wide a, Wide b) { return multiply(a, b); });
    else
      zip<Wide>(lhs, rhs, result,
                [=](Wide a, Wide b) { return ::apply(kind, a, b, bits); });
  });
}

void reference::compare(Predicate predicate, const Tensor &lhs,
                        const Tensor &rhs, Tensor &result) {
  withWideType(lhs.getDType(), [&]<typename Wide>(Wide) {
    zip<Wide>(lhs, rhs, result, [=](Wide a, Wide b) -> uint64_t {
      return holds(predicate, a, b);
    });
  });
}

static Tensor copyAs(const Tensor &input, DType type, Denormals denormals) {
  Tensor result = Tensor::allocate(type, input.getShape());
  withWideType(input.getDType(), [&]<typename Wide>(Wide) {
    map<Wide>(input, result, [](Wide x) { return x; }, denormals);
  });
  return result;
}

static bool hasExponentOfF32(DType type) {
  return type == DType::F32 || type == DType::BF16 || type == DType::C64;
}

Tensor xlac::convert(const Tensor &input, DType type) {
  if (input.getDType() == type)
    return input;
  bool copiesBits =
      (hasExponentOfF32(input.getDType()) && hasExponentOfF32(type)) ||
      getPartType(input.getDType()) == getPartType(type);
  return copyAs(input, type, copiesBits ? Denormals::Keep : Denormals::Flush);
}

Tensor xlac::flushDenormals(const Tensor &input) {
  return copyAs(input, input.getDType(), Denormals::Flush);
}
