//===- SipHash.c - The hash of StringToHashBucketStrong -------------------===//

#include "SipHash.h"

static uint64_t rotate_left(uint64_t word, int count) {
  return word << count | word >> (64 - count);
}

static inline void sip_rounds(uint64_t v[4], int count) {
  for (int i = 0; i < count; ++i) {
    v[0] += v[1];
    v[2] += v[3];
    v[1] = rotate_left(v[1], 13) ^ v[0];
    v[3] = rotate_left(v[3], 16) ^ v[2];
    v[0] = rotate_left(v[0], 32) + v[3];
    v[2] += v[1];
    v[1] = rotate_left(v[1], 17) ^ v[2];
    v[3] = rotate_left(v[3], 21) ^ v[0];
    v[2] = rotate_left(v[2], 32);
  }
}

static inline void absorb(uint64_t v[4], uint64_t word) {
  v[3] ^= word;
  sip_rounds(v, 2);
  v[0] ^= word;
}

static uint64_t read_little_endian(text input, size_t at, size_t count) {
  uint64_t word = 0;
  for (size_t i = 0; i < count; ++i)
    word |= (uint64_t)input.data[at + i] << (8 * i);
  return word;
}

uint64_t xlac_siphash(uint64_t key0, uint64_t key1, text input) {
  uint64_t v[4] = {key0 ^ 0x736f6d6570736575, key1 ^ 0x646f72616e646f6d,
                   key0 ^ 0x6c7967656e657261, key1 ^ 0x7465646279746573};
  size_t at = 0;
  for (; input.size - at >= 8; at += 8)
    absorb(v, read_little_endian(input, at, 8));
  absorb(v, read_little_endian(input, at, input.size - at) |
                (uint64_t)input.size << 56);
  v[2] ^= 0xff;
  sip_rounds(v, 4);
  return v[0] ^ v[1] ^ v[2] ^ v[3];
}
