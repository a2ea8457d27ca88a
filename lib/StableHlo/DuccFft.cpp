//===- DuccFft.cpp - The Fourier transform of an early JAX ----------------===//

#include "xlac/StableHlo/DuccFft.h"

#include "DuccFft_generated.h"

using namespace xlac;
using namespace xlac::hlo;

std::optional<DuccFft> DuccFft::read(ArrayRef<uint8_t> descriptor) {
  flatbuffers::Verifier verifier(descriptor.data(), descriptor.size());
  if (!schema::VerifyDuccFftBuffer(verifier))
    return std::nullopt;
  const schema::DuccFft &root = *schema::GetDuccFft(descriptor.data());
  return DuccFft{root.axes()->size(), root.forward()};
}
