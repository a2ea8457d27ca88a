//===- Natural.h - Large numbers for exact conversions ------------*- C -*-===//

#ifndef XLAC_LIB_TEXT_LIBRARY_NATURAL_H
#define XLAC_LIB_TEXT_LIBRARY_NATURAL_H

#include "Text.h"

/// The largest number has 2,611 bits: Parse.c's dividend for a long decimal
/// near the least double.
enum { MaxLimbs = 88 };

/// The least significant limb comes first, and the last one is not 0.
typedef struct natural {
  int size;
  uint32_t limbs[MaxLimbs];
} natural;

static inline void set_natural(natural *number, uint64_t value) {
  for (number->size = 0; value; value >>= 32)
    number->limbs[number->size++] = (uint32_t)value;
}

static inline void multiply_add(natural *number, uint32_t factor,
                                uint32_t addend) {
  uint64_t carry = addend;
  for (int i = 0; i < number->size; ++i) {
    carry += (uint64_t)number->limbs[i] * factor;
    number->limbs[i] = (uint32_t)carry;
    carry >>= 32;
  }
  if (carry)
    number->limbs[number->size++] = (uint32_t)carry;
}

/// Returns the remainder.
static inline uint32_t divide(natural *number, uint32_t divisor) {
  uint64_t rest = 0;
  for (int i = number->size - 1; i >= 0; --i) {
    rest = rest << 32 | number->limbs[i];
    number->limbs[i] = (uint32_t)(rest / divisor);
    rest %= divisor;
  }
  if (number->size && !number->limbs[number->size - 1])
    --number->size;
  return (uint32_t)rest;
}

/// Multiplies by 2^`twos` * 5^`fives`, of which `twos` is not negative, and
/// rounds down. Returns whether that lost anything.
static inline bool scale(natural *number, int twos, int fives) {
  enum { MaxTwos = 31, MaxFives = 13 };
  static const uint32_t powers[MaxFives + 1] = {
      1,     5,      25,      125,     625,      3125,      15625,
      78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125};
  for (; twos > 0; twos -= MaxTwos)
    multiply_add(number, 1U << (twos < MaxTwos ? twos : MaxTwos), 0);
  for (int left = fives; left > 0; left -= MaxFives)
    multiply_add(number, powers[left < MaxFives ? left : MaxFives], 0);
  bool inexact = false;
  for (int left = -fives; left > 0; left -= MaxFives)
    inexact |= divide(number, powers[left < MaxFives ? left : MaxFives]) != 0;
  return inexact;
}

#endif // XLAC_LIB_TEXT_LIBRARY_NATURAL_H
