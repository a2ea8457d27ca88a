//===- Target.cpp - What a module is compiled for -------------------------===//

#include "xlac/Dialect/Core/Target.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

#include "xlac/Dialect/Core/Precision.cpp.inc"

LogicalResult TargetAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 int64_t vectorBytes, int64_t vectorRegisters,
                                 bool fma, int64_t l1Bytes, int64_t l2Bytes,
                                 int64_t l3Bytes, int64_t multiprocessors,
                                 int64_t sharedBytes, bool asyncCopies,
                                 Instructions) {
  auto isWithin = [&](StringRef name, int64_t value, int64_t least,
                      int64_t most) {
    if (value >= least && value <= most)
      return true;
    emitError() << "'" << name << "' must be from " << least << " to " << most
                << ", but is " << value;
    return false;
  };
  constexpr int64_t leastCache = 1024, mostCache = 1'000'000'000'000;

  bool hasVectors = vectorBytes != 0 || vectorRegisters != 0 || fma ||
                    l1Bytes != 0 || l2Bytes != 0 || l3Bytes != 0;
  if (hasVectors && !(isWithin("vector_bytes", vectorBytes, 8, 256) &&
                      isWithin("vector_registers", vectorRegisters, 8, 256) &&
                      isWithin("l1_bytes", l1Bytes, leastCache, mostCache) &&
                      isWithin("l2_bytes", l2Bytes, leastCache, mostCache) &&
                      isWithin("l3_bytes", l3Bytes, leastCache, mostCache)))
    return failure();
  if (hasVectors && !llvm::isPowerOf2_64(vectorBytes))
    return emitError() << "'vector_bytes' must be a power of two, but is "
                       << vectorBytes;

  bool hasBlocks = multiprocessors != 0 || sharedBytes != 0 || asyncCopies;
  return success(!hasBlocks ||
                 (isWithin("multiprocessors", multiprocessors, 1, 1'000'000) &&
                  isWithin("shared_bytes", sharedBytes, 32 << 10, 48 << 10)));
}

bool TargetAttr::suitsKernelsOf(TargetAttr other) const {
  auto getFigures = [](TargetAttr target) {
    return std::tuple(target.getVectorBytes(), target.getVectorRegisters(),
                      target.getFma(), target.getL1Bytes(), target.getL2Bytes(),
                      target.getL3Bytes(), target.getSharedBytes(),
                      target.getInstructions());
  };
  return other && getFigures(*this) == getFigures(other);
}

void core::setTarget(ModuleOp module, StringRef backend, TargetAttr target,
                     Precision precision) {
  MLIRContext *context = module.getContext();
  module->setAttr(backendAttrName, StringAttr::get(context, backend));
  module->setAttr(targetAttrName, target);
  if (precision == Precision::F32)
    module->removeAttr(precisionAttrName);
  else
    module->setAttr(precisionAttrName, PrecisionAttr::get(context, precision));
}

Attribute core::getModuleAttr(Operation *op, StringRef name) {
  Operation *module = isa<ModuleOp>(op) ? op : op->getParentOfType<ModuleOp>();
  return module ? module->getAttr(name) : nullptr;
}

TargetAttr core::findTarget(Operation *op) {
  return llvm::dyn_cast_if_present<TargetAttr>(
      getModuleAttr(op, targetAttrName));
}

Precision core::getPrecision(Operation *op) {
  auto precision = llvm::dyn_cast_if_present<PrecisionAttr>(
      getModuleAttr(op, precisionAttrName));
  return precision ? precision.getValue() : Precision::F32;
}

std::optional<DType> core::getWeightsType(Operation *op) {
  auto type =
      llvm::dyn_cast_if_present<TypeAttr>(getModuleAttr(op, weightsAttrName));
  return type ? toDType(type.getValue()) : std::nullopt;
}
