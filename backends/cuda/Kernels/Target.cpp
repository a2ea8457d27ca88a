//===- Target.cpp - The target of code for a GPU --------------------------===//

#include "xlac/Backends/Cuda/Target.h"

#include "xlac/Dialect/Core/CoreOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

TargetAttr cuda::makeTarget(MLIRContext *context, const Device &device,
                            unsigned capability) {
  context->loadDialect<CoreDialect>();
  return TargetAttr::get(context, /*vector_bytes=*/0, /*vector_registers=*/0,
                         /*fma=*/false,
                         /*l1_bytes=*/0, /*l2_bytes=*/0, /*l3_bytes=*/0,
                         device.cores, device.sharedBytes,
                         /*async_copies=*/capability >= ampereCapability,
                         Instructions::None);
}

TargetAttr cuda::getTargetOf(Operation *op) {
  if (TargetAttr target = findTarget(op);
      target && target.getMultiprocessors() > 0)
    return target;
  return makeTarget(op->getContext(), Device::getShippedGpu(Device::defaultGpu),
                    ampereCapability);
}
