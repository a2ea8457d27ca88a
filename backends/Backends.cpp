//===- Backends.cpp - The back ends that generate code --------------------===//

#include "xlac/Backends/Backends.h"

#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Backends/Cuda/Passes.h"
#include "xlac/Dialect/Core/Target.h"

#include <array>

using namespace mlir;
using namespace xlac;

ArrayRef<const TargetBackend *> xlac::getTargetBackends() {
  static const std::array backends = {&cpu::getBackend(), &cuda::getBackend()};
  return backends;
}

const TargetBackend *xlac::findTargetBackend(ModuleOp module) {
  if (auto name = module->getAttrOfType<StringAttr>(core::backendAttrName)) {
    for (const TargetBackend *backend : getTargetBackends())
      if (backend->getName() == name.getValue())
        return backend;
    return nullptr;
  }
  // A stored module may be from before back ends had names.
  if (auto stored = module->getAttrOfType<DictionaryAttr>(core::targetAttrName))
    if (auto gpu = stored.getAs<IntegerAttr>("gpu");
        gpu && !gpu.getValue().isZero())
      return &cuda::getBackend();
  return getTargetBackends().front();
}
