//===- PerfectHash.h - A slot of its own for each of some numbers ---------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_PERFECTHASH_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_PERFECTHASH_H

#include "Expr.h"

namespace xlac::legalize {

/// A bijection of u64 in which each bit of `word` reaches all upper bits.
uint64_t scramble(uint64_t word);
Expr scramble(Expr word);

/// Hash and displace: a first hash puts the words into small buckets, and each
/// bucket has a pilot, which was chosen so that a second hash of word and pilot
/// leads to a free slot. Finding a slot thus takes one load and no loop.
class PerfectHash {
public:
  /// `words` all differ. `slots` gets the slot of each. The pilots become a
  /// constant at the insertion point of `node`.
  PerfectHash(Node &node, ArrayRef<uint64_t> words,
              std::vector<int64_t> &slots);

  /// A few percent more than there are words.
  int64_t getSlotCount() const { return slotCount; }

  /// The i32 slot of each u64. Any other word gets some slot too.
  Expr findSlot(Expr word) const;

  /// So that a slot fits an i32.
  static constexpr int64_t maxWords = int64_t{1} << 30;

private:
  uint64_t seed = 0;
  int64_t bucketCount, slotCount;
  Value pilots;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_PERFECTHASH_H
