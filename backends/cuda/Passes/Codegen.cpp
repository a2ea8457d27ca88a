//===- Codegen.cpp - Emits and lowers the kernels for a GPU ---------------===//

#include "xlac/Backends/Common/LowerToLlvm.h"
#include "xlac/Backends/Common/Outlining.h"
#include "xlac/Backends/Cuda/Kernel.h"
#include "xlac/Backends/Cuda/Passes.h"

#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "cuda-emit-kernels"

namespace xlac::cuda {
#define GEN_PASS_DEF_EMITKERNELS
#define GEN_PASS_DEF_LOWERKERNELS
#include "xlac/Backends/Cuda/Passes.h.inc"
} // namespace xlac::cuda

using namespace mlir;
using namespace xlac;
using namespace xlac::cuda;

namespace {
struct EmitKernels : cuda::impl::EmitKernelsBase<EmitKernels> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registerKernelDialects(registry);
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto options = KernelOptions::of(module);
    auto emit = [&](Operation *kernel, StringRef name) {
      KernelInfo info = emitKernel(kernel, getBodyName(name), options, module);
      LDBG() << name << ": " << info.blocks << " blocks of " << info.threads
             << " threads, " << info.sharedBytes << " bytes of shared memory";
      ++numKernels;
      numBlocks += info.blocks;
      sharedBytes.updateMax(info.sharedBytes);
    };
    if (failed(replaceOutlinedKernels(module, getBackend().getName(), emit)))
      signalPassFailure();
  }
};

struct LowerKernels : cuda::impl::LowerKernelsBase<LowerKernels> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registerKernelDialects(registry);
  }

  void runOnOperation() override {
    if (failed(convertToLlvmDialect(getOperation(), /*keptDialects=*/{"nvvm"})))
      signalPassFailure();
  }
};
} // namespace
