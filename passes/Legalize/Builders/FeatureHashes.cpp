//===- FeatureHashes.cpp - The hashes of crossed features -----------------===//

#include "FeatureHashes.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

Expr legalize::splatBits(Expr like, uint64_t bits) {
  Node &node = like.getNode();
  return {node, node.integerSplat(DType::U64, like.getDims(), bits)};
}

static Expr exclusiveOr(Expr x, Expr y) { return x.apply(BinaryKind::Xor, y); }

static Expr shiftMix(Expr x) { return exclusiveOr(x, x >> 47); }

static Expr rotate(Expr x, int bits) {
  return (x << bits) | (x >> (64 - bits));
}

Expr legalize::chainHashes(Expr first, Expr second) {
  Expr factor = splatBits(first, 0xc6a4a7935bd1e995);
  Expr mixed = exclusiveOr(exclusiveOr(first, factor),
                           shiftMix(second * factor) * factor);
  return shiftMix(shiftMix(mixed * factor) * factor);
}

static constexpr uint64_t length = 4;

static Expr keepFourBytes(Expr x) { return x & splatBits(x, 0xffffffff); }

Expr legalize::fingerprintFourBytes(Expr x) {
  x = keepFourBytes(x);
  Expr factor = splatBits(x, 0x9ae16a3b2f90404f + 2 * length);
  Expr mixed = shiftMix(exclusiveOr((x << 3) + length, x) * factor);
  return shiftMix(exclusiveOr(x, mixed) * factor) * factor;
}

Expr legalize::sipHashFourBytes(Expr x, uint64_t key0, uint64_t key1) {
  Expr v0 = splatBits(x, key0 ^ 0x736f6d6570736575);
  Expr v1 = splatBits(x, key1 ^ 0x646f72616e646f6d);
  Expr v2 = splatBits(x, key0 ^ 0x6c7967656e657261);
  Expr v3 = splatBits(x, key1 ^ 0x7465646279746573);
  auto mix = [](Expr &sum, Expr &other, int bits) {
    sum = sum + other;
    other = exclusiveOr(rotate(other, bits), sum);
  };
  auto runRounds = [&](int count) {
    for (; count > 0; --count) {
      mix(v0, v1, 13);
      mix(v2, v3, 16);
      v0 = rotate(v0, 32);
      mix(v0, v3, 21);
      mix(v2, v1, 17);
      v2 = rotate(v2, 32);
    }
  };
  Expr block = keepFourBytes(x) | splatBits(x, length << 56);
  v3 = exclusiveOr(v3, block);
  runRounds(2);
  v0 = exclusiveOr(v0, block);
  v2 = exclusiveOr(v2, splatBits(x, 0xff));
  runRounds(4);
  return exclusiveOr(exclusiveOr(v0, v1), exclusiveOr(v2, v3));
}
