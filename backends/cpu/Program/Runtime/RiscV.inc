//===- RiscV.inc - What the run-time code needs of RISC-V -----------------===//

typedef uint64_t float_mode;

static void set_float_mode(float_mode mode) {
  __asm__ volatile("fsrm %0" : : "r"(mode) : "memory");
}

/// Rounds to nearest, and returns the old mode. This architecture neither traps
/// nor can flush denormals.
static float_mode enter_float_mode(void) {
  float_mode old;
  __asm__ volatile("fsrmi %0, 0" : "=r"(old) : : "memory");
  return old;
}

// The encoding of `pause`, which a core without it takes as a fence.
static void relax(void) { __asm__ volatile(".insn i 0x0f, 0, x0, x0, 0x010"); }

unsigned long getauxval(unsigned long key);

/// Fills this architecture's part of `words`.
static void read_features(uint64_t *words) {
  const unsigned long hwcap = 16;
  words[XLAC_HWCAP] = getauxval(hwcap);
}
