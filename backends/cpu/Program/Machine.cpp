//===- Machine.cpp - Resolves --triple and --cpu --------------------------===//

#include "Target.h"

#include "xlac/Backends/Common/Target.h"
#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace xlac;
using namespace xlac::cpu;

static std::unique_ptr<llvm::MCSubtargetInfo>
createSubtarget(const llvm::Triple &triple, StringRef cpu, StringRef features) {
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      getTarget(triple).createMCSubtargetInfo(triple, cpu, features));
}

/// LLVM only warns of an unknown CPU, and aborts on one that lacks 64 bits.
static Error checkCpu(const llvm::Triple &triple, StringRef cpu) {
  if (createSubtarget(triple, "", "")->isCPUStringValid(cpu) &&
      createSubtarget(triple, cpu, "")
          ->checkFeatures(triple.isAArch64() ? "+neon" : "+64bit"))
    return Error::success();
  StringRef examples = "generic, cortex-a76 or neoverse-v1";
  if (triple.isX86())
    examples = "x86-64-v3, znver4 or skylake-avx512";
  else if (triple.isRISCV())
    examples = "generic-rv64 or sifive-u74";
  return usageError(
      "'" + cpu + "' is not a 64-bit CPU of " + triple.getArchName() +
      "; give --cpu a name that clang takes, such as " + examples);
}

static void appendFeature(Machine &machine, const Twine &feature) {
  machine.features += ((machine.features.empty() ? "" : ",") + feature).str();
}

/// Appends the features of `list` to those of `machine`.
static Error addFeatures(const llvm::Triple &triple, StringRef list,
                         Machine &machine) {
  auto subtarget = createSubtarget(triple, "", "");
  for (StringRef feature : llvm::split(list, ',')) {
    if (feature.empty())
      continue;
    if (!StringRef("+-").contains(feature.front()) ||
        llvm::none_of(subtarget->getAllProcessorFeatures(),
                      [&](const llvm::SubtargetFeatureKV &known) {
                        return feature.drop_front() == known.Key;
                      }))
      return usageError("'" + feature + "' is not + or - and a feature of " +
                        triple.getArchName() + ", as LLVM names them");
    appendFeature(machine, feature);
  }
  StringRef needed = triple.isX86()       ? "+64bit,+sse2"
                     : triple.isAArch64() ? "+neon"
                                          : getBaselineFeatures(triple);
  if (!createSubtarget(triple, machine.cpu, machine.features)
           ->checkFeatures(needed))
    return usageError("the features '" + list + "' take away one of " + needed +
                      ", which the ABI needs");
  return Error::success();
}

/// `vectorBytes` is the size of the vectors that kernels use.
static Instructions getInstructions(const llvm::MCSubtargetInfo &subtarget,
                                    int64_t vectorBytes) {
  using enum Instructions;
  auto ifHas = [&](StringRef features, Instructions instructions) {
    return subtarget.checkFeatures(features) ? instructions : None;
  };
  if (subtarget.getTargetTriple().isAArch64())
    return ConvertF16 | ifHas("+dotprod", Sdot) | ifHas("+i8mm", Usmmla) |
           ifHas("+bf16", Bfdot);
  if (!subtarget.getTargetTriple().isX86())
    return None;
  Instructions found =
      Pmaddwd | ifHas("+ssse3", Pmaddubsw) | ifHas("+f16c", ConvertF16);
  if (vectorBytes < 64)
    return found | ifHas("+avxvnni", Vpdpbusd);
  return found | ifHas("+avx512vnni", Vpdpbusd) |
         ifHas("+avx512bf16", Vdpbf16ps);
}

static VectorUnit getVectorUnit(const llvm::MCSubtargetInfo &subtarget) {
  VectorUnit vectors;
  if (subtarget.getTargetTriple().isX86()) {
    // Without the last three, narrow elements and masks are slow or missing.
    bool hasAvx512 =
        subtarget.checkFeatures("+avx512f,+avx512bw,+avx512dq,+avx512vl");
    bool hasAvx2 = subtarget.checkFeatures("+avx2");
    vectors.bytes = hasAvx512 ? 64 : hasAvx2 ? 32 : 16;
    vectors.registers = hasAvx512 ? 32 : 16;
    vectors.hasFma =
        subtarget.checkFeatures("+fma") || subtarget.checkFeatures("+fma4");
  } else {
    // Without vector registers, LLVM keeps a vector in four scalar ones.
    bool isScalar =
        subtarget.getTargetTriple().isRISCV() && !subtarget.checkFeatures("+v");
    vectors.bytes = 16;
    vectors.registers = isScalar ? 8 : 32;
  }
  vectors.instructions = getInstructions(subtarget, vectors.bytes);
  return vectors;
}

Expected<Machine> Machine::resolve(StringRef tripleName, StringRef cpu,
                                   StringRef features) {
  llvm::Triple host(llvm::sys::getProcessTriple());
  llvm::Triple triple;
  if (Error error = resolveTriple(tripleName).moveInto(triple))
    return error;

  Machine machine;
  machine.triple = triple.str();
  machine.features = getBaselineFeatures(triple);
  if (cpu == "native" || (cpu.empty() && tripleName.empty())) {
    if (triple.getArch() != host.getArch())
      return usageError("--cpu native means this " + host.getArchName() +
                        " machine, but --triple is " + tripleName);
    machine.cpu = llvm::sys::getHostCPUName();
    machine.features = getHostFeatures();
  } else if (cpu.empty()) {
    machine.cpu = getBaselineCpu(triple);
  } else {
    if (Error error = checkCpu(triple, cpu))
      return error;
    machine.cpu = cpu;
  }
  if (Error error = addFeatures(triple, features, machine))
    return error;
  auto subtarget = createSubtarget(triple, machine.cpu, machine.features);
  for (StringRef feature : getUnusedFeatures(*subtarget))
    appendFeature(machine, "-" + feature);
  machine.vectors = getVectorUnit(*subtarget);
  machine.caches = Caches::ofCpu(machine.cpu);
  return machine;
}

void Machine::attachTo(mlir::ModuleOp module, Precision precision) const {
  core::setTarget(module, getBackend().getName(),
                  makeTarget(module.getContext(), vectors, caches), precision);
}
