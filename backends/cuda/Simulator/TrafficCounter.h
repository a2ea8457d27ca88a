//===- TrafficCounter.h - Counts sectors and conflicts of banks -*- C++ -*-===//

#ifndef XLAC_BACKENDS_CUDA_SIMULATOR_TRAFFICCOUNTER_H
#define XLAC_BACKENDS_CUDA_SIMULATOR_TRAFFICCOUNTER_H

#include "xlac/Backends/Common/Traffic.h"
#include "xlac/Support/LLVM.h"

#include <array>
#include <map>
#include <vector>

namespace xlac::cuda {

/// Threads do not run in step here, so the nth accesses that the lanes of a
/// warp make at one site count as one instruction.
class TrafficCounter {
public:
  void add(uint32_t site, uint32_t thread, uint64_t address, uint64_t bytes,
           bool isShared);
  void endBlock();

  Traffic total;

private:
  struct Site {
    uint64_t bytes = 0;
    bool isShared = false;
    std::array<std::vector<uint64_t>, 32> addresses;
  };

  /// By site and warp.
  std::map<std::pair<uint32_t, uint32_t>, Site> sites;
};

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_SIMULATOR_TRAFFICCOUNTER_H
