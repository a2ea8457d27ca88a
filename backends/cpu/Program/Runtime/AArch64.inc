//===- AArch64.inc - What the run-time code needs of AArch64 --------------===//

typedef uint64_t float_mode;

static void set_float_mode(float_mode mode) {
  __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

/// Rounds to nearest, flushes denormals and traps nothing. Returns the old
/// mode.
static float_mode enter_float_mode(void) {
  const float_mode flush_to_zero = 1 << 24;
  float_mode old;
  __asm__ volatile("mrs %0, fpcr" : "=r"(old));
  set_float_mode(flush_to_zero);
  return old;
}

// `yield` does nothing on most cores, while `isb` waits for some tens of
// cycles.
static void relax(void) { __asm__ volatile("isb"); }

unsigned long getauxval(unsigned long key);

/// Fills this architecture's part of `words`. If the model needs no features,
/// the calls fold away and the object needs no C library for them.
static void read_features(uint64_t *words) {
  const unsigned long hwcap = 16, hwcap2 = 26;
  words[XLAC_HWCAP] = getauxval(hwcap);
  words[XLAC_HWCAP2] = getauxval(hwcap2);
}
