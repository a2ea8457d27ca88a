//===- Runtime.cpp - Joins kernels with the run-time code -----------------===//

#include "Runtime.h"

#include "xlac/Backends/Common/Optimize.h"
#include "xlac/Backends/Common/Target.h"

#include "llvm/Target/TargetMachine.h"

using namespace xlac;
using namespace xlac::cpu;

alignas(4) static constexpr char x86Runtime[] = {
#include "xlac/Embedded/Runtime.x86_64.bc.inc"
};
alignas(4) static constexpr char aarch64Runtime[] = {
#include "xlac/Embedded/Runtime.aarch64.bc.inc"
};
alignas(4) static constexpr char riscvRuntime[] = {
#include "xlac/Embedded/Runtime.riscv64.bc.inc"
};

alignas(4) static constexpr char x86Text[] = {
#include "xlac/Embedded/Text.x86_64.bc.inc"
};
alignas(4) static constexpr char aarch64Text[] = {
#include "xlac/Embedded/Text.aarch64.bc.inc"
};
alignas(4) static constexpr char riscvText[] = {
#include "xlac/Embedded/Text.riscv64.bc.inc"
};

static StringRef choose(const llvm::Triple &triple, ArrayRef<char> x86,
                        ArrayRef<char> aarch64, ArrayRef<char> riscv) {
  ArrayRef<char> bitcode = triple.isX86() ? x86 : aarch64;
  if (triple.isRISCV())
    bitcode = riscv;
  return {bitcode.data(), bitcode.size()};
}

static bool callsTextLibrary(const llvm::Module &module) {
  return llvm::any_of(module, [](const llvm::Function &function) {
    return function.getName().starts_with("xlac_text_");
  });
}

static void setFunctionAttributes(llvm::Module &module,
                                  const Machine &machine) {
  std::string vectorBits = std::to_string(8 * machine.vectors.bytes);
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setDoesNotThrow();
    // Profilers and debuggers walk the stack by these tables.
    function.setUWTableKind(llvm::UWTableKind::Default);
    if (module.getTargetTriple().isOSDarwin())
      function.addFnAttr("frame-pointer", "non-leaf");
    // Kernels run in the mode that `enter_float_mode` sets, and what LLVM
    // computes ahead of time must be what they would.
    if (!module.getTargetTriple().isRISCV())
      function.addFnAttr("denormal-fp-math", "preserve-sign,preserve-sign");
    function.addFnAttr("target-cpu", machine.cpu);
    if (!machine.features.empty())
      function.addFnAttr("target-features", machine.features);
    // Left alone, LLVM splits 512-bit vectors in two on most Intel CPUs.
    function.addFnAttr("prefer-vector-width", vectorBits);
    function.addFnAttr("min-legal-vector-width", vectorBits);
  }
}

std::unique_ptr<llvm::TargetMachine>
cpu::createTargetMachine(const Machine &machine) {
  return xlac::createTargetMachine(llvm::Triple(machine.triple), machine.cpu,
                                   machine.features);
}

Error cpu::linkRuntime(llvm::Module &module, const Machine &machine,
                       bool onlyNeeded) {
  setFunctionAttributes(module, machine);
  const llvm::Triple &triple = module.getTargetTriple();
  if (callsTextLibrary(module))
    if (Error error =
            linkBitcode(module, choose(triple, x86Text, aarch64Text, riscvText),
                        /*onlyNeeded=*/true))
      return error;
  return linkBitcode(module,
                     choose(triple, x86Runtime, aarch64Runtime, riscvRuntime),
                     onlyNeeded);
}
