//===- Wide.cpp - Conversions from and to the wide types ------------------===//

#include "Wide.h"

#include <bit>
#include <limits>

using namespace xlac;
using namespace xlac::reference;

/// Shifts right by `count` bits, rounding to nearest even.
static uint32_t shiftRounding(uint32_t bits, uint32_t count) {
  uint32_t belowHalf = (1U << (count - 1)) - 1;
  return (bits + belowHalf + ((bits >> count) & 1)) >> count;
}

/// The difference of the exponent biases of f32 and f16, in place in an f32.
static constexpr uint32_t rebias = (127 - 15) << 23;

static float decodeF16(uint16_t half) {
  uint32_t bits = half & 0x7fff;
  float magnitude;
  if (bits < 0x400)
    magnitude = static_cast<float>(bits) * 0x1p-24F;
  else if (bits < 0x7c00)
    magnitude = std::bit_cast<float>((bits << 13) + rebias);
  else
    magnitude = std::bit_cast<float>((bits << 13) | 0x7f800000);
  return half & 0x8000 ? -magnitude : magnitude;
}

static uint16_t encodeF16(float value) {
  uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  float magnitude = std::abs(value);
  if (std::isnan(value))
    return sign | 0x7e00;
  if (magnitude >= 0x1p16F)
    return sign | 0x7c00;
  if (magnitude < 0x1p-14F)
    return sign | std::lrint(magnitude * 0x1p24F);
  return sign | shiftRounding(std::bit_cast<uint32_t>(magnitude) - rebias, 13);
}

static float decodeBF16(uint16_t half) {
  return std::bit_cast<float>(uint32_t{half} << 16);
}

static uint16_t encodeBF16(float value) {
  auto bits = std::bit_cast<uint32_t>(value);
  return std::isnan(value) ? (bits >> 16) | 0x40 : shiftRounding(bits, 16);
}

template <typename Float>
static Float treat(Float value, Denormals denormals) {
  return denormals == Denormals::Flush &&
                 std::abs(value) < std::numeric_limits<Float>::min()
             ? std::copysign(Float(), value)
             : value;
}

template <typename Float>
static std::complex<Float> treat(std::complex<Float> value,
                                 Denormals denormals) {
  return {treat(value.real(), denormals), treat(value.imag(), denormals)};
}

/// The integer that wraps to what `value` becomes in `type`.
static uint64_t truncateFor(DType type, double value) {
  if (getByteWidth(type) < 4 || type == DType::I32)
    return std::abs(value) < 0x1p31 ? static_cast<int32_t>(value)
                                    : std::numeric_limits<int32_t>::min();
  if (type == DType::U64 && value >= 0x1p63 && value < 0x1p64)
    return static_cast<uint64_t>(value);
  return std::abs(value) < 0x1p63 ? static_cast<int64_t>(value)
                                  : std::numeric_limits<int64_t>::min();
}

template <typename Wide>
void reference::load(const Tensor &tensor, int64_t first, int64_t count,
                     Wide *values, Denormals denormals) {
  auto read = [&]<typename Stored>(Stored, auto decode) {
    const Stored *elements = tensor.getElements<Stored>().data() + first;
    for (int64_t i = 0; i < count; ++i)
      values[i] = Wide{decode(elements[i])};
  };
  auto same = [](auto element) { return element; };
  auto treated = [=](auto element) { return treat(element, denormals); };
  DType type = tensor.getDType();
  if constexpr (std::is_same_v<Wide, Complex>) {
    if (type == DType::C64)
      read(std::complex<float>(), treated);
    else
      read(Complex(), treated);
  } else if constexpr (std::is_same_v<Wide, double>) {
    if (type == DType::F16)
      read(uint16_t(), decodeF16);
    else if (type == DType::BF16)
      read(uint16_t(),
           [&](uint16_t half) { return treated(decodeBF16(half)); });
    else if (type == DType::F32)
      read(float(), treated);
    else
      read(double(), treated);
  } else {
    auto readInteger = [&]<typename Signed>(Signed) {
      read(std::conditional_t<std::is_signed_v<Wide>, Signed,
                              std::make_unsigned_t<Signed>>(),
           same);
    };
    if (type == DType::Bool)
      read(uint8_t(), [](uint8_t element) { return element != 0; });
    else if (getByteWidth(type) == 1)
      readInteger(int8_t());
    else if (getByteWidth(type) == 2)
      readInteger(int16_t());
    else if (getByteWidth(type) == 4)
      readInteger(int32_t());
    else
      readInteger(int64_t());
  }
}

template <typename Wide>
void reference::store(Tensor &tensor, int64_t first, int64_t count,
                      const Wide *values, Denormals denormals) {
  auto write = [&]<typename Stored>(Stored, auto encode) {
    Stored *elements = tensor.getMutableElements<Stored>().data() + first;
    for (int64_t i = 0; i < count; ++i)
      elements[i] = static_cast<Stored>(encode(values[i]));
  };
  auto toReal = [](Wide value) {
    if constexpr (std::is_same_v<Wide, Complex>)
      return value.real();
    else
      return value;
  };
  auto toF32 = [&](Wide value) {
    return treat(static_cast<float>(toReal(value)), denormals);
  };
  DType type = tensor.getDType();
  auto toInteger = [&](Wide value) {
    if constexpr (std::is_integral_v<Wide>)
      return value;
    else
      return truncateFor(type, toReal(value));
  };
  switch (type) {
  case DType::Bool:
    return write(uint8_t(), [](Wide value) { return value != Wide(); });
  case DType::I8:
  case DType::U8:
    return write(uint8_t(), toInteger);
  case DType::I16:
  case DType::U16:
    return write(uint16_t(), toInteger);
  case DType::I32:
  case DType::U32:
    return write(uint32_t(), toInteger);
  case DType::I64:
  case DType::U64:
    return write(uint64_t(), toInteger);
  case DType::F16:
    return write(uint16_t(),
                 [&](Wide value) { return encodeF16(toF32(value)); });
  case DType::BF16:
    return write(uint16_t(),
                 [&](Wide value) { return encodeBF16(toF32(value)); });
  case DType::F32:
    return write(float(), toF32);
  case DType::F64:
    return write(double(), [&](Wide value) {
      return treat(static_cast<double>(toReal(value)), denormals);
    });
  case DType::C64:
    return write(std::complex<float>(), [&](Wide value) {
      return std::complex(
          toF32(value), treat(static_cast<float>(std::imag(value)), denormals));
    });
  case DType::C128:
    return write(Complex(), [&](Wide value) {
      return Complex(treat(static_cast<double>(toReal(value)), denormals),
                     treat(static_cast<double>(std::imag(value)), denormals));
    });
  case DType::String:
    llvm_unreachable("strings are not numbers");
  }
}

namespace xlac::reference {
template void load(const Tensor &, int64_t, int64_t, int64_t *, Denormals);
template void load(const Tensor &, int64_t, int64_t, uint64_t *, Denormals);
template void load(const Tensor &, int64_t, int64_t, double *, Denormals);
template void load(const Tensor &, int64_t, int64_t, Complex *, Denormals);
template void store(Tensor &, int64_t, int64_t, const int64_t *, Denormals);
template void store(Tensor &, int64_t, int64_t, const uint64_t *, Denormals);
template void store(Tensor &, int64_t, int64_t, const double *, Denormals);
template void store(Tensor &, int64_t, int64_t, const Complex *, Denormals);
} // namespace xlac::reference
