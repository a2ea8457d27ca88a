//===- TrafficCounter.cpp - Counts sectors and conflicts of banks ---------===//

#include "TrafficCounter.h"

#include "Memory.h"

#include "llvm/ADT/SetVector.h"

using namespace xlac;
using namespace xlac::cuda;

static constexpr uint64_t sectorBytes = 32, wordBytes = 4, banks = 32;

void TrafficCounter::add(uint32_t site, uint32_t thread, uint64_t address,
                         uint64_t bytes, bool isShared) {
  Site &own = sites[{site, thread / warpSize}];
  own.bytes = bytes;
  own.isShared = isShared;
  own.addresses[thread % warpSize].push_back(address);
}

/// The pieces of `unit` bytes that the nth accesses of `lanes` touch.
static llvm::SetVector<uint64_t>
findUnits(ArrayRef<std::vector<uint64_t>> lanes, size_t nth, uint64_t bytes,
          uint64_t unit) {
  llvm::SetVector<uint64_t> units;
  for (ArrayRef<uint64_t> lane : lanes)
    if (nth < lane.size())
      units.insert_range(llvm::seq_inclusive(lane[nth] / unit,
                                             (lane[nth] + bytes - 1) / unit));
  return units;
}

void TrafficCounter::endBlock() {
  for (const Site &site : llvm::make_second_range(sites)) {
    ArrayRef<std::vector<uint64_t>> lanes = site.addresses;
    size_t count =
        std::ranges::max(lanes, {}, &std::vector<uint64_t>::size).size();
    // Shared memory serves as many lanes at a time as fill its banks once.
    size_t served =
        std::clamp<uint64_t>(banks * wordBytes / site.bytes, 1, warpSize);
    for (size_t nth = 0; nth < count; ++nth) {
      if (!site.isShared) {
        total.sectors += findUnits(lanes, nth, site.bytes, sectorBytes).size();
        total.leastSectors += llvm::divideCeil(
            findUnits(lanes, nth, site.bytes, 1).size(), sectorBytes);
        continue;
      }
      for (size_t first = 0; first < warpSize; first += served) {
        std::array<int64_t, banks> words = {};
        for (uint64_t word :
             findUnits(lanes.drop_front(first).take_front(served), nth,
                       site.bytes, wordBytes))
          ++words[word % banks];
        int64_t passes = std::ranges::max(words);
        total.passes += passes;
        total.leastPasses += passes > 0;
      }
    }
  }
  sites.clear();
}
