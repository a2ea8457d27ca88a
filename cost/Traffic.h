//===- Traffic.h - What kernels touch, and how long ago -------------------===//

#ifndef XLAC_COST_TRAFFIC_H
#define XLAC_COST_TRAFFIC_H

#include "xlac/Backends/Common/Program.h"

#include <map>

namespace xlac::cost {

/// What a kernel does with one buffer. Where it touches only a part, that is
/// taken to be the start.
struct Access {
  core::BufferAttr buffer;
  int64_t readBytes = 0, writtenBytes = 0;

  int64_t getBytes() const { return std::max(readBytes, writtenBytes); }
};

/// One for each distinct buffer of `step`, which runs a kernel.
SmallVector<Access> getAccesses(const Step &step);

/// Follows the accesses of kernel after kernel, to tell for each byte how many
/// others have been touched since its last use. A cache of that size has it.
class ReuseTracker {
public:
  /// Gets a part of an access, and its distance: infinite at the first use.
  using Observer =
      function_ref<void(const Access &, int64_t bytes, double distance)>;

  explicit ReuseTracker(size_t maxVisits) : sums(maxVisits + 1) {}

  void visit(ArrayRef<Access> accesses, Observer observe);

private:
  /// The space, the slot of an input or output, and an offset.
  using Address = std::tuple<core::Space, int64_t, int64_t>;
  struct Range {
    int64_t bytes;
    /// The number, from 1, of the visit that touched it last.
    size_t visit;
  };

  void splitAt(const Address &address);
  /// The ranges that `access` covers, after cutting those that it straddles.
  llvm::iterator_range<std::map<Address, Range>::iterator>
  findRanges(const Access &access);
  static Address getAddress(const Access &access, int64_t offset);

  void add(size_t visit, int64_t bytes);
  /// The bytes that were last touched in `visit` or earlier.
  int64_t getBytesThrough(size_t visit) const;

  std::map<Address, Range> ranges;
  /// A Fenwick tree over the visits.
  std::vector<int64_t> sums;
  size_t visits = 0;
};

} // namespace xlac::cost

#endif // XLAC_COST_TRAFFIC_H
