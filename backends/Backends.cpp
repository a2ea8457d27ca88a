//===- Backends.cpp - The back ends that generate code --------------------===//

#include "xlac/Backends/Backends.h"

#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Backends/Cuda/Passes.h"
#include "xlac/Support/TargetDescription.h"

#include <array>

using namespace mlir;
using namespace xlac;

ArrayRef<const TargetBackend *> xlac::getTargetBackends() {
  static const std::array backends = {&cpu::getBackend(), &cuda::getBackend()};
  return backends;
}

const TargetBackend &xlac::getTargetBackend(ModuleOp module) {
  return TargetDescription::of(module).isGpu ? cuda::getBackend()
                                             : cpu::getBackend();
}
