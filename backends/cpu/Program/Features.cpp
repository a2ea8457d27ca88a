//===- Features.cpp - How a machine reports its features ------------------===//

#include "Target.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/MC/MCSubtargetInfo.h"

using namespace xlac;
using namespace xlac::cpu;

namespace {
struct Feature {
  /// As LLVM spells it.
  llvm::StringLiteral name;
  xlac_feature_word word;
  unsigned bit;
  /// On x86-64, the register files that the system must save.
  uint64_t savedState = 0;
};
} // namespace

static constexpr uint64_t ymmState = 0x6, zmmState = 0xe6, apxState = 1 << 19;

// Only what LLVM selects unasked is listed. Virtual machines often hide other
// features of a CPU, and a model runs well without those.

static constexpr Feature x86Features[] = {
    {"sse3", XLAC_LEAF1_ECX, 0},
    {"ssse3", XLAC_LEAF1_ECX, 9},
    {"fma", XLAC_LEAF1_ECX, 12},
    {"sse4.1", XLAC_LEAF1_ECX, 19},
    {"sse4.2", XLAC_LEAF1_ECX, 20},
    {"movbe", XLAC_LEAF1_ECX, 22},
    {"popcnt", XLAC_LEAF1_ECX, 23},
    {"avx", XLAC_LEAF1_ECX, 28, ymmState},
    {"f16c", XLAC_LEAF1_ECX, 29},
    {"bmi", XLAC_LEAF7_EBX, 3},
    {"avx2", XLAC_LEAF7_EBX, 5},
    {"bmi2", XLAC_LEAF7_EBX, 8},
    {"avx512f", XLAC_LEAF7_EBX, 16, zmmState},
    {"avx512dq", XLAC_LEAF7_EBX, 17},
    {"avx512ifma", XLAC_LEAF7_EBX, 21},
    {"avx512cd", XLAC_LEAF7_EBX, 28},
    {"avx512bw", XLAC_LEAF7_EBX, 30},
    {"avx512vl", XLAC_LEAF7_EBX, 31},
    {"avx512vbmi", XLAC_LEAF7_ECX, 1},
    {"avx512vbmi2", XLAC_LEAF7_ECX, 6},
    {"gfni", XLAC_LEAF7_ECX, 8},
    {"avx512vnni", XLAC_LEAF7_ECX, 11},
    {"avx512bitalg", XLAC_LEAF7_ECX, 12},
    {"avx512vpopcntdq", XLAC_LEAF7_ECX, 14},
    {"avx512fp16", XLAC_LEAF7_EDX, 23},
    {"avxvnni", XLAC_LEAF7_SUB1_EAX, 4},
    {"avx512bf16", XLAC_LEAF7_SUB1_EAX, 5},
    {"avxifma", XLAC_LEAF7_SUB1_EAX, 23},
    {"avxvnniint8", XLAC_LEAF7_SUB1_EDX, 4},
    {"avxneconvert", XLAC_LEAF7_SUB1_EDX, 5},
    {"avxvnniint16", XLAC_LEAF7_SUB1_EDX, 10},
    {"avx10.2", XLAC_LEAF7_SUB1_EDX, 19},
    {"egpr", XLAC_LEAF7_SUB1_EDX, 21, apxState},
    {"lzcnt", XLAC_EXTENDED_LEAF1_ECX, 5},
    {"sse4a", XLAC_EXTENDED_LEAF1_ECX, 6},
    {"xop", XLAC_EXTENDED_LEAF1_ECX, 11},
    {"fma4", XLAC_EXTENDED_LEAF1_ECX, 16},
    {"tbm", XLAC_EXTENDED_LEAF1_ECX, 21},
};

static constexpr Feature aarch64Features[] = {
    {"lse", XLAC_HWCAP, 8},      {"fullfp16", XLAC_HWCAP, 10},
    {"rdm", XLAC_HWCAP, 12},     {"complxnum", XLAC_HWCAP, 14},
    {"rcpc", XLAC_HWCAP, 15},    {"sha3", XLAC_HWCAP, 17},
    {"dotprod", XLAC_HWCAP, 20}, {"sve", XLAC_HWCAP, 22},
    {"fp16fml", XLAC_HWCAP, 23}, {"sve2", XLAC_HWCAP2, 1},
    {"fptoint", XLAC_HWCAP2, 8}, {"i8mm", XLAC_HWCAP2, 13},
    {"bf16", XLAC_HWCAP2, 14},   {"cssc", XLAC_HWCAP2, 34},
    {"mops", XLAC_HWCAP2, 43},
};

static constexpr Feature riscvFeatures[] = {{"v", XLAC_HWCAP, 'v' - 'a'}};

RequiredFeatures
cpu::getRequiredFeatures(const llvm::MCSubtargetInfo &subtarget) {
  const llvm::Triple &triple = subtarget.getTargetTriple();
  ArrayRef<Feature> known;
  if (triple.isX86())
    known = x86Features;
  else if (triple.isOSLinux())
    known =
        triple.isRISCV() ? ArrayRef<Feature>(riscvFeatures) : aarch64Features;

  llvm::StringSet<> enabled;
  for (const auto &feature : subtarget.getEnabledProcessorFeatures())
    enabled.insert(feature.Key);
  RequiredFeatures required;
  for (const Feature &feature : known) {
    if (!enabled.contains(feature.name))
      continue;
    required.words[feature.word] |= uint64_t{1} << feature.bit;
    required.words[XLAC_XCR0] |= feature.savedState;
    required.names.push_back(feature.name);
  }
  return required;
}
