//===- PerfectHash.cpp - A slot of its own for each of some numbers -------===//
//
// Each formula is a template, so that the search and the compiled code cannot
// disagree.
//
//===----------------------------------------------------------------------===//

#include "PerfectHash.h"

#include "Remember.h"

#include "llvm/ADT/BitVector.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// With these, the search tries about 20 pilots for each word. It grows quickly
/// with fuller buckets or fewer spare slots.
static constexpr int64_t wordsPerBucket = 3, wordsPerSpareSlot = 32;

/// Odd, and with bits that look random.
static constexpr uint64_t firstFactor = 0x9e3779b97f4a7c15,
                          secondFactor = 0xd6e8feb86659fd93;

static uint64_t splat(uint64_t, uint64_t number) { return number; }
static Expr splat(Expr like, uint64_t number) {
  Node &node = like.getNode();
  return {node, node.integerSplat(DType::U64, like.getDims(),
                                  static_cast<int64_t>(number))};
}

template <typename Word>
static Word mix(Word word) {
  word = word * splat(word, firstFactor);
  return (word ^ (word >> 32)) * splat(word, secondFactor);
}

uint64_t legalize::scramble(uint64_t word) { return mix(word); }
Expr legalize::scramble(Expr word) { return mix(word); }

/// A number below `count` from the upper half of `hash`, without a division.
template <typename Word>
static Word choose(Word hash, int64_t count) {
  return (hash >> 32) * splat(hash, count) >> 32;
}

template <typename Word>
static Word displace(Word hash, Word pilot, int64_t slotCount) {
  Word moved = hash ^ (pilot * splat(hash, secondFactor));
  return choose(moved * splat(hash, firstFactor), slotCount);
}

static int64_t countBuckets(ArrayRef<uint64_t> words) {
  return std::ssize(words) / wordsPerBucket + 1;
}

static int64_t countSlots(ArrayRef<uint64_t> words) {
  return std::ssize(words) + std::ssize(words) / wordsPerSpareSlot + 1;
}

/// Returns whether every bucket has a pilot under `seed`.
static bool findPilots(ArrayRef<uint64_t> words, uint64_t seed,
                       MutableArrayRef<uint16_t> found) {
  int64_t bucketCount = countBuckets(words), slotCount = countSlots(words);
  std::vector<uint64_t> hashes;
  hashes.reserve(words.size());
  for (uint64_t word : words)
    hashes.push_back(mix(word + seed));
  std::ranges::sort(hashes);

  auto getBucket = [&](uint64_t hash) { return choose(hash, bucketCount); };
  std::vector<ArrayRef<uint64_t>> buckets;
  for (ArrayRef<uint64_t> rest = hashes; !rest.empty();
       rest = rest.drop_front(buckets.back().size()))
    buckets.push_back(rest.take_while([&](uint64_t hash) {
      return getBucket(hash) == getBucket(rest.front());
    }));
  // The largest go first, while most slots are free.
  std::ranges::sort(buckets, std::greater(), [](ArrayRef<uint64_t> bucket) {
    return std::pair(bucket.size(), bucket.data());
  });

  llvm::BitVector taken(slotCount);
  auto place = [&](ArrayRef<uint64_t> bucket, uint64_t pilot) {
    auto getSlot = [&](uint64_t hash) {
      return displace(hash, pilot, slotCount);
    };
    for (size_t next = 0; next < bucket.size(); ++next) {
      if (taken.test(getSlot(bucket[next]))) {
        for (uint64_t hash : bucket.take_front(next))
          taken.reset(getSlot(hash));
        return false;
      }
      taken.set(getSlot(bucket[next]));
    }
    return true;
  };
  for (ArrayRef<uint64_t> bucket : buckets) {
    uint16_t &pilot = found[getBucket(bucket.front())];
    for (pilot = 0; !place(bucket, pilot); ++pilot)
      if (pilot == UINT16_MAX)
        return false;
  }
  return true;
}

/// A seed, and the pilots for it.
static std::pair<uint64_t, std::vector<uint16_t>>
search(ArrayRef<uint64_t> words) {
  uint64_t seed = 0;
  std::vector<uint16_t> pilots(countBuckets(words));
  while (!findPilots(words, seed, pilots))
    seed = mix(seed + 1);
  return {seed, std::move(pilots)};
}

PerfectHash::PerfectHash(Node &node, ArrayRef<uint64_t> words,
                         std::vector<int64_t> &slots)
    : bucketCount(countBuckets(words)), slotCount(countSlots(words)) {
  std::vector<uint16_t> found;
  std::tie(seed, found) = remember<search>(words);
  pilots =
      node.constant(Tensor::copyOf<uint16_t>(DType::U16, {bucketCount}, found));
  slots.reserve(words.size());
  for (uint64_t word : words) {
    uint64_t hash = mix(word + seed), pilot = found[choose(hash, bucketCount)];
    slots.push_back(static_cast<int64_t>(displace(hash, pilot, slotCount)));
  }
}

Expr PerfectHash::findSlot(Expr word) const {
  Node &node = word.getNode();
  Expr hash = mix(word + splat(word, seed));
  Expr pilot(node,
             node.gather(pilots, choose(hash, bucketCount).to(DType::I32), 0));
  return displace(hash, pilot.to(DType::U64), slotCount).to(DType::I32);
}
