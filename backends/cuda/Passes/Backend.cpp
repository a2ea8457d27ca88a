//===- Backend.cpp - The CUDA back end's part in the pipeline -------------===//

#include "xlac/Backends/Cuda/Kernel.h"
#include "xlac/Backends/Cuda/Passes.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::cuda;

namespace {
/// No pass packs weights, as a block stages its tiles in shared memory from any
/// layout.
struct CudaBackend : TargetBackend {
  StringRef getName() const override { return "cuda"; }

  void registerPasses() const override { registerCudaPasses(); }

  void registerDialects(DialectRegistry &registry) const override {
    registerKernelDialects(registry);
  }

  /// Loops are unrolled last. Otherwise simplify-algebra would make each
  /// iteration's gather a slice, and the iterations could not share a kernel.
  void addPassesAfterSimplify(OpPassManager &module) const override {
    module.addPass(createUnrollLoops());
  }

  void addPassesBeforeFusion(OpPassManager &function) const override {
    function.addPass(createRefuseStrings());
    function.addPass(createExpandFourier());
    function.addPass(createSplitDepth());
  }

  void addPassesAfterFusion(OpPassManager &function) const override {
    function.addPass(createFuseAttention());
  }

  /// An unrolled loop repeats kernels of every kind, each launch takes
  /// microseconds, and it takes thousands of threads to fill the device.
  FusionOptions getFusionOptions() const override {
    return {.liftsFromAllKinds = true,
            .mergesLoops = true,
            .chunks = {.chunkElements = 1 << 13,
                       .chunkRows = 128,
                       .enoughRows = 256,
                       .enoughColumns = 1 << 15}};
  }
};
} // namespace

const TargetBackend &cuda::getBackend() {
  static const CudaBackend backend;
  return backend;
}
