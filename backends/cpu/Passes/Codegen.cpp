//===- Codegen.cpp - Emits and lowers the kernels for a CPU ---------------===//

#include "xlac/Backends/Common/LowerToLlvm.h"
#include "xlac/Backends/Common/Outlining.h"
#include "xlac/Backends/Cpu/Kernel.h"
#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Backends/Cpu/Target.h"

#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "cpu-emit-kernels"

namespace xlac::cpu {
#define GEN_PASS_DEF_EMITKERNELS
#define GEN_PASS_DEF_LOWERKERNELS
#include "xlac/Backends/Cpu/Passes.h.inc"
} // namespace xlac::cpu

using namespace mlir;
using namespace xlac;
using namespace xlac::cpu;

namespace {
struct EmitKernels : cpu::impl::EmitKernelsBase<EmitKernels> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registerKernelDialects(registry);
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto emit = [&](Operation *kernel, StringRef name) {
      KernelInfo info = emitKernel(kernel, name, getTargetOf(module), module);
      LDBG() << name << ": " << info.units << " units in chunks of "
             << info.unitsPerChunk << ", " << info.scratchBytes
             << " bytes of scratch";
      ++numKernels;
      numThreaded += info.units > info.unitsPerChunk;
      scratchBytes.updateMax(info.scratchBytes);
    };
    if (failed(replaceOutlinedKernels(module, getBackend().getName(), emit)))
      signalPassFailure();
  }
};

struct LowerKernels : cpu::impl::LowerKernelsBase<LowerKernels> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registerKernelDialects(registry);
  }

  void runOnOperation() override {
    if (failed(convertToLlvmDialect(getOperation())))
      signalPassFailure();
  }
};
} // namespace
