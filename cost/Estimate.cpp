//===- Estimate.cpp - Simulates the schedule of a model -------------------===//

#include "xlac/Cost/Estimate.h"

#include "Compute.h"
#include "Trace.h"
#include "Traffic.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cost;

/// The CPU back end makes one function of a program with so few steps.
static constexpr size_t maxInlinedSteps = 16;

/// The time of two things that mostly overlap: a fifth more than either if
/// they are equal.
static double overlap(double first, double second) {
  constexpr double power = 4;
  return std::pow(std::pow(first, power) + std::pow(second, power), 1 / power);
}

/// Whether `kernel` needs the floating-point mode to be set.
static bool computesWithFloats(Operation *kernel) {
  auto isFloatTensor = [](Type type) { return isFloat(getDType(type)); };
  return kernel
      ->walk([&](Operation *op) {
        return isArithmetic(op) &&
                       (llvm::any_of(op->getOperandTypes(), isFloatTensor) ||
                        llvm::any_of(op->getResultTypes(), isFloatTensor))
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

namespace {
class Simulation {
public:
  Simulation(ModuleOp module, const Program &program, const Device &device,
             int64_t threads);

  Estimate run();

private:
  double getSecondsPerByte(double distance) const;
  double getSharedSecondsPerByte(double distance, double tasks) const;
  double getStepSeconds() const;
  void addVisit(const Visit &visit, ReuseTracker &tracker);
  void addOverheads();
  void addMemory();
  void findLiveBytes();

  const Program &program;
  const Device &device;
  TargetAttr target;
  Estimate estimate;
  Trace trace;
  /// For each of Program::kernels.
  std::vector<Compute> computes;
  /// For each of Estimate::kernels.
  std::vector<const Step *> steps;
  std::vector<SmallVector<Access>> accesses;
  /// The most threads that any kernel uses.
  int64_t maxTasks = 1;
};
} // namespace

Simulation::Simulation(ModuleOp module, const Program &program,
                       const Device &device, int64_t threads)
    : program(program), device(device), target(findTarget(module)) {
  estimate.threads =
      device.isGpu() ? 1 : std::min<int64_t>(threads, device.cores);
  trace = traceRun(module.lookupSymbol<func::FuncOp>(CoreDialect::entryName),
                   estimate);
  for (Operation *kernel : program.kernels) {
    computes.push_back(estimateCompute(kernel, device, target));
    maxTasks = std::clamp(computes.back().chunks, maxTasks, estimate.threads);
  }
  for (const Step &step : program.steps) {
    if (step.kind != Step::Kind::Run)
      continue;
    steps.push_back(&step);
    accesses.push_back(getAccesses(step));
  }
}

/// Between two sizes that the device lists, time is linear in the logarithm.
double Simulation::getSecondsPerByte(double distance) const {
  // The cycles of a CPU's code include reading from the L1 cache.
  double bytes =
      device.isGpu() ? device.reads.front().bytes : target.getL1Bytes();
  double seconds = device.isGpu() ? 1 / device.reads.front().bytesPerSecond : 0;
  if (distance <= bytes)
    return seconds;
  for (const ReadRate &next : device.reads) {
    if (distance <= next.bytes)
      return std::lerp(seconds, 1 / next.bytesPerSecond,
                       std::log(distance / bytes) /
                           std::log(next.bytes / bytes));
    std::tie(bytes, seconds) = std::pair(next.bytes, 1 / next.bytesPerSecond);
  }
  return seconds;
}

/// Each task has small caches of its own, but all share the last one and the
/// way to memory.
double Simulation::getSharedSecondsPerByte(double distance,
                                           double tasks) const {
  if (tasks == 1)
    return getSecondsPerByte(distance);
  if (distance <= target.getL3Bytes())
    return getSecondsPerByte(distance / tasks) / tasks;
  double gain =
      device.memoryBytesPerSecond / device.reads.back().bytesPerSecond;
  return getSecondsPerByte(distance) / std::clamp(gain, 1.0, tasks);
}

double Simulation::getStepSeconds() const {
  bool isInlined =
      !device.isGpu() && maxTasks == 1 && steps.size() <= maxInlinedSteps;
  return isInlined ? 0 : device.stepSeconds;
}

void Simulation::addVisit(const Visit &visit, ReuseTracker &tracker) {
  const Compute &compute = computes[steps[visit.kernel]->target];
  int64_t tasks = std::clamp<int64_t>(compute.chunks, 1, estimate.threads);
  double computeSeconds = compute.seconds;
  if (tasks > 1)
    computeSeconds *= llvm::divideCeilSigned(compute.chunks, tasks) /
                      static_cast<double>(compute.chunks);

  double memorySeconds = 0;
  tracker.visit(accesses[visit.kernel], [&](const Access &access, int64_t bytes,
                                            double distance) {
    // A GPU moves a buffer that it updates twice. A CPU reads any line that it
    // writes, and hides most of the time of writing it back.
    double moves = 1;
    if (access.writtenBytes > 0 && !device.isGpu())
      moves = 1.15;
    else if (access.writtenBytes > 0 && access.readBytes > 0)
      moves = 2;
    memorySeconds += moves * bytes * getSharedSecondsPerByte(distance, tasks);
  });

  KernelCost &kernel = estimate.kernels[visit.kernel];
  kernel.calls += visit.count;
  kernel.computeSeconds += visit.count * computeSeconds;
  kernel.memorySeconds += visit.count * memorySeconds;
  kernel.seconds +=
      visit.count * (overlap(computeSeconds, memorySeconds) + getStepSeconds() +
                     (tasks > 1 ? device.syncSeconds : 0));
}

void Simulation::addOverheads() {
  estimate.seconds += device.callSeconds;
  if (llvm::any_of(program.kernels, computesWithFloats))
    estimate.seconds += device.floatModeSeconds;
  if (maxTasks > 1)
    estimate.seconds += device.syncSeconds;
  // The host waits for a GPU to learn a condition.
  estimate.seconds +=
      trace.tests * (device.isGpu() ? device.syncSeconds : device.stepSeconds);
}

void Simulation::addMemory() {
  Memory &memory = estimate.memory;
  memory.arena = llvm::alignTo(program.arenaBytes, 64);
  for (const Compute &compute : computes)
    memory.scratch = std::max(memory.scratch, maxTasks * compute.scratchBytes);
  memory.constants = program.constantBytes;
  memory.state = program.stateBytes;
  for (const Port &port : program.getPorts().inputs)
    memory.inputs += port.getByteSize();
  for (const Port &port : program.getPorts().outputs)
    memory.outputs += port.getByteSize();
}

/// Backwards, a tensor lives from its last read until the kernel that writes
/// it.
void Simulation::findLiveBytes() {
  DenseMap<Attribute, int64_t> live;
  int64_t total = 0;
  for (const Visit &visit : llvm::reverse(trace.visits)) {
    const Step &step = *steps[visit.kernel];
    auto setLive = [&](ArrayRef<BufferAttr> buffers, ValueRange tensors,
                       bool isLive) {
      for (auto [buffer, tensor] : llvm::zip_equal(buffers, tensors)) {
        if (buffer.getSpace() != Space::Arena)
          continue;
        int64_t bytes = isLive ? getByteSize(tensor) : 0;
        total += bytes - std::exchange(live[buffer], bytes);
      }
    };
    auto inputs = ArrayRef(step.buffers).drop_back(step.op->getNumResults());
    auto results = ArrayRef(step.buffers).take_back(step.op->getNumResults());
    setLive(results, step.op->getResults(), true);
    setLive(inputs, step.op->getOperands(), true);
    int64_t &most = estimate.kernels[visit.kernel].liveBytes;
    most = std::max(most, total);
    setLive(results, step.op->getResults(), false);
    setLive(inputs, step.op->getOperands(), true);
  }
}

Estimate Simulation::run() {
  // The first run only fills the caches.
  ReuseTracker tracker(2 * trace.visits.size());
  for (const Visit &visit : trace.visits)
    tracker.visit(accesses[visit.kernel],
                  [](const Access &, int64_t, double) {});
  for (const Visit &visit : trace.visits)
    addVisit(visit, tracker);

  for (auto [kernel, step, own] :
       llvm::zip_equal(estimate.kernels, steps, accesses)) {
    KernelProfile profile = KernelProfile::of(kernel.op);
    kernel.description = std::move(profile.description);
    kernel.nodes = std::move(profile.nodes);
    kernel.flops = kernel.calls * profile.flops;
    for (const Access &access : own)
      kernel.bytes += kernel.calls * (access.readBytes + access.writtenBytes);
    kernel.scratchBytes = computes[step->target].scratchBytes;
    estimate.seconds += kernel.seconds;
  }
  addOverheads();
  addMemory();
  findLiveBytes();
  estimate.clusters = 1;
  estimate.findCriticalPath();

  double lanes = device.isGpu()
                     ? device.cores
                     : estimate.threads * target.getLanes(DType::F32);
  estimate.peakFlopsPerSecond =
      2 * lanes * device.fmasPerCycle * device.cyclesPerSecond;
  estimate.peakBytesPerSecond =
      1 / getSharedSecondsPerByte(INFINITY, estimate.threads);
  return std::move(estimate);
}

Expected<Estimate> cost::estimate(ModuleOp module, const Device &device,
                                  int64_t threads) {
  Expected<Program> program =
      Program::build(module, device.isGpu() ? FirstValueLayout::AsInState
                                            : FirstValueLayout::Compact);
  if (!program)
    return program.takeError();
  return Simulation(module, *program, device, threads).run();
}
