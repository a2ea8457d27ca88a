//===- DuccFft.h - The Fourier transform of an early JAX ------------------===//

#ifndef XLAC_STABLEHLO_DUCCFFT_H
#define XLAC_STABLEHLO_DUCCFFT_H

#include "xlac/Support/LLVM.h"

namespace xlac::hlo {

/// What the descriptor of the custom call `dynamic_ducc_fft` says.
struct DuccFft {
  /// Nothing if it is damaged.
  static std::optional<DuccFft> read(ArrayRef<uint8_t> descriptor);

  /// The number of axes that are transformed, which are the last.
  int64_t rank;
  bool isForward;
};

} // namespace xlac::hlo

#endif // XLAC_STABLEHLO_DUCCFFT_H
