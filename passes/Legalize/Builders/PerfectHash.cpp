//===- PerfectHash.cpp - A slot of its own for each of some numbers -------===//
//
// Each formula is a template, so that the search and the compiled code cannot
// disagree.
//
//===----------------------------------------------------------------------===//

#include "PerfectHash.h"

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

static Expr operator^(Expr x, Expr y) { return x.apply(BinaryKind::Xor, y); }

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

/// Returns whether every bucket has a pilot under the current seed.
bool PerfectHash::findPilots(ArrayRef<uint64_t> words,
                             MutableArrayRef<uint16_t> found,
                             std::vector<int64_t> &slots) const {
  struct Member {
    uint64_t hash;
    size_t position;
  };
  std::vector<Member> members;
  members.reserve(words.size());
  for (auto [position, word] : llvm::enumerate(words))
    members.push_back({mix(word + seed), position});
  std::ranges::sort(members, {}, &Member::hash);

  auto getBucket = [&](Member member) {
    return choose(member.hash, bucketCount);
  };
  std::vector<ArrayRef<Member>> buckets;
  for (ArrayRef<Member> rest = members; !rest.empty();
       rest = rest.drop_front(buckets.back().size()))
    buckets.push_back(rest.take_while([&](Member member) {
      return getBucket(member) == getBucket(rest.front());
    }));
  // The largest go first, while most slots are free.
  std::ranges::sort(buckets, std::greater(), [](ArrayRef<Member> bucket) {
    return std::pair(bucket.size(), bucket.data());
  });

  llvm::BitVector taken(slotCount);
  auto place = [&](ArrayRef<Member> bucket, uint64_t pilot) {
    auto getSlot = [&](Member member) {
      return displace(member.hash, pilot, slotCount);
    };
    for (size_t next = 0; next < bucket.size(); ++next) {
      if (taken.test(getSlot(bucket[next]))) {
        for (Member member : bucket.take_front(next))
          taken.reset(getSlot(member));
        return false;
      }
      taken.set(getSlot(bucket[next]));
    }
    for (Member member : bucket)
      slots[member.position] = getSlot(member);
    return true;
  };
  for (ArrayRef<Member> bucket : buckets) {
    uint16_t &pilot = found[getBucket(bucket.front())];
    for (pilot = 0; !place(bucket, pilot); ++pilot)
      if (pilot == UINT16_MAX)
        return false;
  }
  return true;
}

PerfectHash::PerfectHash(Node &node, ArrayRef<uint64_t> words,
                         std::vector<int64_t> &slots)
    : bucketCount(std::ssize(words) / wordsPerBucket + 1),
      slotCount(std::ssize(words) + std::ssize(words) / wordsPerSpareSlot + 1) {
  Tensor found = Tensor::allocate(DType::U16, {bucketCount});
  slots.resize(words.size());
  while (!findPilots(words, found.getMutableElements<uint16_t>(), slots))
    seed = mix(seed + 1);
  pilots = node.constant(found);
}

Expr PerfectHash::findSlot(Expr word) const {
  Node &node = word.getNode();
  Expr hash = mix(word + splat(word, seed));
  Expr pilot(node,
             node.gather(pilots, choose(hash, bucketCount).to(DType::I32), 0));
  return displace(hash, pilot.to(DType::U64), slotCount).to(DType::I32);
}
