//===- Machine.cpp - Resolves --triple and --gpu --------------------------===//

#include "xlac/Backends/Common/Target.h"
#include "xlac/Backends/Cuda/Cuda.h"
#include "xlac/Backends/Cuda/Passes.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace xlac;
using namespace xlac::cuda;

static constexpr unsigned capabilities[] = {75, 80, 86, 87, 89, 90};

std::string Machine::getGpuName() const {
  return "sm_" + std::to_string(capability);
}

Expected<Machine> Machine::resolve(StringRef triple, StringRef gpu) {
  Machine machine;
  if (Error error = resolveTriple(triple).moveInto(machine.host))
    return error;
  if (!machine.host.isOSBinFormatELF() || machine.host.isRISCV())
    return usageError("code for a GPU needs an ELF system on x86_64 or "
                      "aarch64, but --triple is " +
                      triple);
  if (gpu.empty())
    gpu = Device::defaultGpu;
  machine.device = Device::getShippedGpu(gpu);
  SmallVector<std::string> names;
  for (unsigned capability : capabilities) {
    machine.capability = capability;
    names.push_back(machine.getGpuName());
    if (names.back() == gpu)
      return machine;
  }
  return usageError("cannot compile for the GPU '" + gpu +
                    "'; give --gpu one of " + llvm::join(names, ", ") +
                    ", whose code also runs on every later GPU");
}

void Machine::attachTo(mlir::ModuleOp module, Precision precision) const {
  core::setTarget(module, getBackend().getName(),
                  makeTarget(module.getContext(), device, capability),
                  precision);
}
