//===- Traffic.h - How well a GPU kernel's warps use memory -----*- C++ -*-===//

#ifndef XLAC_BACKENDS_COMMON_TRAFFIC_H
#define XLAC_BACKENDS_COMMON_TRAFFIC_H

#include <cstdint>

namespace xlac {

struct Traffic {
  /// The 32-byte sectors of global memory that the warps' accesses touch, and
  /// the fewest that could hold as many bytes.
  int64_t sectors = 0, leastSectors = 0;
  /// The passes through shared memory, and how many there would be without a
  /// conflict of banks.
  int64_t passes = 0, leastPasses = 0;
};

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_TRAFFIC_H
