//===- X86.inc - What the run-time code needs of x86-64 -------------------===//

typedef uint32_t float_mode;

static void set_float_mode(float_mode mode) {
  __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory");
}

/// Rounds to nearest, flushes denormals and traps nothing. Returns the old
/// mode.
static float_mode enter_float_mode(void) {
  const float_mode inexact = 0x20, denormals_are_zero = 0x40, mask_all = 0x1f80,
                   flush_to_zero = 0x8000;
  float_mode old;
  __asm__ volatile("stmxcsr %0" : "=m"(old));
  // Changing the exception flags is slow on some cores, and most callers have
  // just this one. A mode that depended on the old one would wait for it.
  set_float_mode(inexact | denormals_are_zero | mask_all | flush_to_zero);
  return old;
}

static void relax(void) { __asm__ volatile("pause"); }

struct leaf {
  uint32_t eax, ebx, ecx, edx;
};

static struct leaf cpuid(uint32_t leaf, uint32_t subleaf) {
  struct leaf result;
  __asm__ volatile("cpuid"
                   : "=a"(result.eax), "=b"(result.ebx), "=c"(result.ecx),
                     "=d"(result.edx)
                   : "a"(leaf), "c"(subleaf));
  return result;
}

/// Fills those of the zeroed `words` that this machine has.
static void read_features(uint64_t *words) {
  words[XLAC_LEAF1_ECX] = cpuid(1, 0).ecx;
  words[XLAC_EXTENDED_LEAF1_ECX] = cpuid(0x80000001, 0).ecx;
  if (cpuid(0, 0).eax >= 7) {
    struct leaf leaf = cpuid(7, 0);
    words[XLAC_LEAF7_EBX] = leaf.ebx;
    words[XLAC_LEAF7_ECX] = leaf.ecx;
    words[XLAC_LEAF7_EDX] = leaf.edx;
    if (leaf.eax >= 1) {
      leaf = cpuid(7, 1);
      words[XLAC_LEAF7_SUB1_EAX] = leaf.eax;
      words[XLAC_LEAF7_SUB1_EDX] = leaf.edx;
    }
  }
  const uint64_t system_uses_xsave = 1 << 27;
  if (words[XLAC_LEAF1_ECX] & system_uses_xsave) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    words[XLAC_XCR0] = (uint64_t)high << 32 | low;
  }
}
