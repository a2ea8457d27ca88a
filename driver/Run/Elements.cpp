//===- Elements.cpp - Single elements of tensors of any type --------------===//

#include "Elements.h"

#include "xlac/Driver/Support/Diagnostics.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>

using namespace xlac;

static llvm::APInt getBits(const Tensor &tensor, int64_t index) {
  int64_t width = getByteWidth(tensor.getDType());
  llvm::APInt bits(8 * width, 0);
  llvm::LoadIntFromMemory(
      bits,
      reinterpret_cast<const uint8_t *>(&tensor.getBytes()[index * width]),
      width);
  return bits;
}

std::complex<double> xlac::getNumber(const Tensor &tensor, int64_t index) {
  switch (tensor.getDType()) {
  case DType::F16:
    return llvm::APFloat(llvm::APFloat::IEEEhalf(), getBits(tensor, index))
        .convertToDouble();
  case DType::BF16:
    return llvm::APFloat(llvm::APFloat::BFloat(), getBits(tensor, index))
        .convertToDouble();
  case DType::F32:
    return tensor.getElements<float>()[index];
  case DType::F64:
    return tensor.getElements<double>()[index];
  case DType::C64:
    return tensor.getElements<std::complex<float>>()[index];
  case DType::C128:
    return tensor.getElements<std::complex<double>>()[index];
  default:
    llvm_unreachable("not a tensor of floats");
  }
}

template <typename Float>
static std::string formatShortest(Float value) {
  std::array<char, 32> text;
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string xlac::formatElement(const Tensor &tensor, int64_t index) {
  DType type = tensor.getDType();
  if (isString(type))
    return '"' + escape(tensor.getElements<StringRef>()[index]) + '"';
  if (type == DType::Bool)
    return getBits(tensor, index).isZero() ? "false" : "true";
  if (isInteger(type))
    return llvm::toString(getBits(tensor, index), 10, isSigned(type));
  std::complex<double> number = getNumber(tensor, index);
  auto format = [&](double part) {
    return getPartType(type) == DType::F64 ? formatShortest(part)
                                           : formatShortest<float>(part);
  };
  std::string text = format(number.real());
  if (isComplex(type))
    text +=
        (std::signbit(number.imag()) ? "" : "+") + format(number.imag()) + "j";
  return text;
}
