//===- Target.cpp - The target of code for a CPU --------------------------===//

#include "xlac/Backends/Cpu/Target.h"

#include "xlac/Dialect/Core/CoreOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

TargetAttr cpu::makeTarget(MLIRContext *context, const VectorUnit &vectors,
                           const Caches &caches) {
  context->loadDialect<CoreDialect>();
  return TargetAttr::get(context, vectors.bytes, vectors.registers,
                         vectors.hasFma, caches.l1Bytes, caches.l2Bytes,
                         caches.l3Bytes,
                         /*multiprocessors=*/0, /*shared_bytes=*/0,
                         /*async_copies=*/false, vectors.instructions);
}

/// `usual` with the figures of a stored module's dictionary. Null, after a
/// warning at `op`, if they make no valid target.
static TargetAttr upgrade(Operation *op, DictionaryAttr stored,
                          TargetAttr usual) {
  auto get = [&](StringRef name, int64_t absent) {
    auto value = stored.getAs<IntegerAttr>(name);
    return value ? value.getValue().trySExtValue().value_or(-1) : absent;
  };
  return TargetAttr::getChecked(
      [&] {
        return mlir::emitWarning(op->getLoc(),
                                 "ignoring the module's target: ");
      },
      op->getContext(), get("vector_bytes", usual.getVectorBytes()),
      get("vector_registers", usual.getVectorRegisters()), get("fma", 1) != 0,
      get("l1_bytes", usual.getL1Bytes()), get("l2_bytes", usual.getL2Bytes()),
      get("l3_bytes", usual.getL3Bytes()), usual.getMultiprocessors(),
      usual.getSharedBytes(), usual.getAsyncCopies(), usual.getInstructions());
}

TargetAttr cpu::getTargetOf(Operation *op) {
  if (TargetAttr target = findTarget(op); target && target.getVectorBytes() > 0)
    return target;
  TargetAttr usual = makeTarget(op->getContext(), {}, Caches::ofCpu("znver3"));
  if (auto stored = llvm::dyn_cast_if_present<DictionaryAttr>(
          getModuleAttr(op, targetAttrName)))
    if (TargetAttr target = upgrade(op, stored, usual))
      return target;
  return usual;
}
