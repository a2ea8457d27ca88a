//===- Compute.cpp - The time that a kernel computes for ------------------===//

#include "Compute.h"

#include "Core.h"
#include "Traffic.h"

#include "xlac/Analysis/Work.h"
#include "xlac/Backends/Common/ElementEmitter.h"
#include "xlac/Backends/Cpu/Kernel.h"
#include "xlac/Backends/Cpu/TileModel.h"
#include "xlac/Backends/Cuda/TileCycles.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cost;

/// The op that `kernel` is built around, or null.
static Operation *findHero(Operation *kernel) {
  auto fusion = dyn_cast<FusionOp>(kernel);
  return fusion ? getHero(fusion) : nullptr;
}

/// The products that the register tiles of a contraction compute.
static ContractionShape getProducts(Operation *op) {
  if (auto filter = op->getOperand(1).getDefiningOp<FromWinogradOp>())
    return cpu::WinogradShape(cast<ConvOp>(op),
                              getShape(filter.getInput()).drop_back(2))
        .products;
  return ContractionShape::of(op);
}

/// The loops of a sort depend on the data, which is taken to be in random
/// order. The room for twice the kept entries then fills once each time that
/// the part of the row that has been seen doubles.
static double estimateSortCycles(SortOp op, TargetAttr target) {
  constexpr double cyclesPerVector = 6, cyclesPerEntry = 16, cyclesPerHit = 20;
  double length = getShape(op.getInput()).back(), kept = getShape(op).back();
  double room = std::min(length, 2 * kept), fills = std::log2(length / room);
  return getNumElements(op.getResult()) / kept *
         (cyclesPerVector * length / target.getLanes(DType::I32) +
          cyclesPerEntry * room * (1 + fills) + cyclesPerHit * kept * fills);
}

static Compute estimateOnCpu(Operation *kernel, const Device &device,
                             TargetAttr target) {
  // Calls of the kernel's own bodies then look like those of the runtime.
  constexpr llvm::StringLiteral name = "xlac_kernel";
  OwningOpRef<ModuleOp> code = ModuleOp::create(kernel->getLoc());
  cpu::KernelInfo info = cpu::emitKernel(kernel, name, target, *code);

  Operation *op = findHero(kernel);
  auto sort = llvm::dyn_cast_if_present<SortOp>(op);
  double cycles =
      sort ? estimateSortCycles(sort, target)
           : estimateCodeCycles(code->lookupSymbol(name), info.units, target);
  // Tiles are chosen by their products alone; the code adds epilogues,
  // transforms and awkward operands. Both count on two FMAs a cycle.
  if (op && isContraction(op)) {
    cycles = std::max(cycles, cpu::estimateTileCycles(getProducts(op), target));
    cycles *= 2 / device.fmasPerCycle;
  }
  return {cycles / device.cyclesPerSecond,
          llvm::divideCeilSigned(info.units, info.unitsPerChunk),
          static_cast<int64_t>(llvm::alignTo(info.scratchBytes, 64))};
}

static Compute estimateOnGpu(Operation *kernel, const Device &device,
                             TargetAttr target) {
  bool isWide = llvm::any_of(kernel->getResults(), [](Value result) {
    return getDType(result) == DType::F64;
  });
  double cycles = getWork(kernel).flops / device.cores /
                  (isWide ? device.f64FmasPerCycle : device.fmasPerCycle);
  if (Operation *op = findHero(kernel); op && isContraction(op))
    cycles = std::max(cycles / 2,
                      cuda::estimateTileCycles(ContractionShape::of(op), target,
                                               device.fmasPerCycle));
  return {cycles / device.cyclesPerSecond};
}

Compute cost::estimateCompute(Operation *kernel, const Device &device,
                              TargetAttr target) {
  return device.isGpu() ? estimateOnGpu(kernel, device, target)
                        : estimateOnCpu(kernel, device, target);
}
