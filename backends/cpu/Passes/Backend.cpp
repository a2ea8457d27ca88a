//===- Backend.cpp - The CPU back end's part in the pipeline --------------===//

#include "xlac/Backends/Cpu/Kernel.h"
#include "xlac/Backends/Cpu/Passes.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::cpu;

namespace {
struct CpuBackend : TargetBackend {
  StringRef getName() const override { return "cpu"; }

  void registerPasses() const override { registerCpuPasses(); }

  void registerDialects(DialectRegistry &registry) const override {
    registerKernelDialects(registry);
  }

  void addPassesBeforeFusion(OpPassManager &function) const override {
    function.addPass(createSecureStrings());
    function.addPass(createReserveText());
    function.addPass(createNarrowProducts());
    function.addPass(createUseWinograd());
    function.addPass(createAssignLayouts());
  }
};
} // namespace

const TargetBackend &cpu::getBackend() {
  static const CpuBackend backend;
  return backend;
}
