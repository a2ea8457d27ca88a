//===- Features.cpp - The instruction sets that kernels may use -----------===//
//
// Beyond the baseline of an architecture, LLVM gets only the instruction sets
// that are listed here, and model_init checks for each of those. So a model
// never meets an unknown instruction, and is never refused for an instruction
// set that does nothing for it.
//
//===----------------------------------------------------------------------===//

#include "Target.h"

#include "xlac/Backends/Common/Target.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/RISCVISAInfo.h"

using namespace xlac;
using namespace xlac::cpu;

static constexpr uint64_t ymmState = 0x6, zmmState = 0xe6;

// Each list is in the order in which CPUs gained the features, so that what an
// older CPU lacks is the end of the list.

static constexpr Feature x86Features[] = {
    {"sse3", XLAC_LEAF1_ECX, 0},
    {"ssse3", XLAC_LEAF1_ECX, 9},
    {"sse4.1", XLAC_LEAF1_ECX, 19},
    {"sse4.2", XLAC_LEAF1_ECX, 20},
    {"popcnt", XLAC_LEAF1_ECX, 23},
    {"avx", XLAC_LEAF1_ECX, 28, ymmState},
    {"f16c", XLAC_LEAF1_ECX, 29, ymmState},
    {"fma", XLAC_LEAF1_ECX, 12, ymmState},
    {"bmi", XLAC_LEAF7_EBX, 3},
    {"avx2", XLAC_LEAF7_EBX, 5, ymmState},
    {"bmi2", XLAC_LEAF7_EBX, 8},
    {"avx512f", XLAC_LEAF7_EBX, 16, zmmState},
    {"avx512dq", XLAC_LEAF7_EBX, 17, zmmState},
    {"avx512bw", XLAC_LEAF7_EBX, 30, zmmState},
    {"avx512vl", XLAC_LEAF7_EBX, 31, zmmState},
    {"avx512vnni", XLAC_LEAF7_ECX, 11, zmmState},
    {"avx512bf16", XLAC_LEAF7_SUB1_EAX, 5, zmmState},
    {"avxvnni", XLAC_LEAF7_SUB1_EAX, 4, ymmState},
    {"fma4", XLAC_EXTENDED_LEAF1_ECX, 16, ymmState},
};

static constexpr Feature aarch64Features[] = {
    {"dotprod", XLAC_HWCAP, 20}, {"sha3", XLAC_HWCAP, 17},
    {"sve", XLAC_HWCAP, 22},     {"i8mm", XLAC_HWCAP2, 13},
    {"bf16", XLAC_HWCAP2, 14},   {"sve2", XLAC_HWCAP2, 1},
    {"cssc", XLAC_HWCAP2, 34},
};

/// Linux before 6.4 has no way to report an extension with a longer name.
static constexpr Feature riscvFeatures[] = {{"v", XLAC_HWCAP, 'v' - 'a'}};

static llvm::StringSet<> getEnabled(const llvm::MCSubtargetInfo &subtarget) {
  llvm::StringSet<> enabled;
  for (const auto &feature : subtarget.getEnabledProcessorFeatures())
    enabled.insert(feature.Key);
  return enabled;
}

/// The listed features that `subtarget` has.
static SmallVector<Feature> getUseful(const llvm::MCSubtargetInfo &subtarget) {
  const llvm::Triple &triple = subtarget.getTargetTriple();
  ArrayRef<Feature> listed = x86Features;
  if (triple.isAArch64())
    listed = aarch64Features;
  else if (triple.isRISCV())
    listed = riscvFeatures;
  llvm::StringSet<> enabled = getEnabled(subtarget);
  return llvm::filter_to_vector(listed, [&](const Feature &feature) {
    return enabled.contains(feature.name);
  });
}

/// Whether code that relies on `feature` can fail on a CPU without it. LLVM's
/// other features only tune the code, harden it, or reserve registers.
static bool needsSupport(const llvm::Triple &triple, StringRef feature) {
  if (triple.isAArch64())
    return llvm::AArch64::targetFeatureToExtension(("+" + feature).str())
        .has_value();
  if (triple.isRISCV())
    return llvm::RISCVISAInfo::isSupportedExtensionFeature(feature) ||
           feature == "unaligned-vector-mem";
  static constexpr llvm::StringLiteral x86Names[] = {
#define X86_FEATURE(ENUM, NAME) NAME,
#include "llvm/TargetParser/X86TargetParser.def"
  };
  // A CPU without PREFETCHW takes it for a no-op.
  return llvm::is_contained(x86Names, feature) && feature != "prfchw" &&
         !feature.starts_with("retpoline") && !feature.starts_with("lvi-");
}

SmallVector<StringRef>
cpu::getUnusedFeatures(const llvm::MCSubtargetInfo &subtarget) {
  const llvm::Triple &triple = subtarget.getTargetTriple();
  llvm::SubtargetFeatures useful(getBaselineFeatures(triple));
  for (const Feature &feature : getUseful(subtarget))
    useful.AddFeature(feature.name);
  // This also has what those imply.
  std::unique_ptr<llvm::MCSubtargetInfo> least(
      getTarget(triple).createMCSubtargetInfo(triple, getBaselineCpu(triple),
                                              useful.getString()));
  llvm::StringSet<> kept = getEnabled(*least);
  SmallVector<StringRef> unused;
  for (const auto &feature : subtarget.getEnabledProcessorFeatures())
    if (!kept.contains(feature.Key) && needsSupport(triple, feature.Key))
      unused.push_back(feature.Key);
  return unused;
}

SmallVector<Feature>
cpu::getRequiredFeatures(const llvm::MCSubtargetInfo &subtarget) {
  // Other systems have no auxiliary vector to ask.
  const llvm::Triple &triple = subtarget.getTargetTriple();
  if (!triple.isX86() && !triple.isOSLinux())
    return {};
  return getUseful(subtarget);
}

/// Whether some op of `program` satisfies `predicate`.
static bool hasOp(const Program &program,
                  function_ref<bool(mlir::Operation *)> predicate) {
  return llvm::any_of(program.kernels, [&](mlir::Operation *kernel) {
    return kernel
        ->walk([&](mlir::Operation *op) {
          return predicate(op) ? mlir::WalkResult::interrupt()
                               : mlir::WalkResult::advance();
        })
        .wasInterrupted();
  });
}

Machine cpu::withoutIdleFeatures(Machine machine, const Program &program) {
  auto multiplies = [&](ArrayRef<DType> types) {
    return hasOp(program, [&](mlir::Operation *op) {
      return isa<core::DotOp, core::ConvOp>(op) &&
             llvm::is_contained(types, getDType(op->getOperand(0)));
    });
  };
  bool convertsF16 = hasOp(program, [](mlir::Operation *op) {
    return isa<core::ConvertOp>(op) &&
           (getDType(op->getOperand(0)) == DType::F16 ||
            getDType(op->getResult(0)) == DType::F16);
  });
  bool hasBytes = multiplies({DType::U8, DType::I16}),
       hasBf16 = multiplies(DType::BF16);

  llvm::Triple triple(machine.triple);
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget(
      getTarget(triple).createMCSubtargetInfo(triple, machine.cpu,
                                              machine.features));
  llvm::StringSet<> enabled = getEnabled(*subtarget);
  llvm::SubtargetFeatures features(machine.features);
  auto keepIf = [&](bool isUsed, ArrayRef<StringRef> names) {
    for (StringRef name : names)
      if (!isUsed && enabled.contains(name))
        features.AddFeature(name, /*Enable=*/false);
  };
  // AVX-512 implies F16C, and would go with it.
  keepIf(convertsF16 || enabled.contains("avx512f"), {"f16c"});
  keepIf(hasBytes, {"avx512vnni", "avxvnni", "i8mm"});
  keepIf(hasBf16, {"avx512bf16", "bf16"});
  machine.features = features.getString();
  return machine;
}
