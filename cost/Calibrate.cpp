//===- Calibrate.cpp - Measures the speeds of this machine ----------------===//
//
// The probes are small models that xlac compiles, so they use the instructions
// and the loops that real ones get.
//
//===----------------------------------------------------------------------===//

#include "xlac/Cost/Calibrate.h"

#include "xlac/Backends/Cpu/Cpu.h"
#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Cost/Estimate.h"
#include "xlac/Passes/Graph/Selection.h"
#include "xlac/Passes/Phases.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Error.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

#include <deque>
#include <unistd.h>

using namespace mlir;
using namespace xlac;
using namespace xlac::cost;

/// A machine's speed drifts, so the probes alternate for many repetitions.
static constexpr int repetitions = 24;
static constexpr double secondsPerRepetition = 0.012, secondsPerSample = 2e-4;
static constexpr int64_t leastReadBytes = int64_t{128} << 10,
                         mostReadBytes = int64_t{256} << 20;

static constexpr const char *callProbe = R"(
func.func @main(%x: tensor<{0}>) -> tensor<{0}> {{
  %y = core.binary add %x, %x : tensor<{0}> -> tensor<{0}>
  return %y : tensor<{0}>
})";

static constexpr const char *functionProbe = R"(
!t = tensor<2048xf32>
func.func @main(%x: !t) -> !t {
  %a = core.binary mul %x, %x : !t -> !t
  %b = core.unary exp %a : !t -> !t
  %c = core.binary add %b, %x : !t -> !t
  return %c : !t
})";

/// Wide and narrow layers with epilogues. One square product in the cache would
/// reach a rate that few models see, most of all on a core that is shared.
static constexpr const char *layersProbe = R"(
!narrow = tensor<1x40x40x24xf32>
!wide = tensor<1x40x40x144xf32>
func.func @main(%x: !narrow) -> !narrow {
  %u = core.constant dense<0.01> : tensor<1x1x24x144xf32>
  %v = core.constant dense<0.01> : tensor<3x3x144x24xf32>
  %w = core.constant dense<0.01> : tensor<1x1x24x24xf32>
  %zero = core.constant dense<0.0> : !wide
  %a = core.conv %x, %u strides [1, 1] dilations [1, 1] low [0, 0] high [0, 0]
      groups 1 : !narrow, tensor<1x1x24x144xf32> -> !wide
  %b = core.binary max %a, %zero : !wide -> !wide
  %c = core.conv %b, %v strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1]
      groups 1 : !wide, tensor<3x3x144x24xf32> -> !narrow
  %d = core.binary add %c, %x : !narrow -> !narrow
  %e = core.conv %d, %w strides [1, 1] dilations [1, 1] low [0, 0] high [0, 0]
      groups 1 : !narrow, tensor<1x1x24x24xf32> -> !narrow
  %y = core.binary add %e, %x : !narrow -> !narrow
  return %y : !narrow
})";

/// Of {0} rows of `rowBytes`.
static constexpr int64_t rowBytes = 16384;
static constexpr const char *readProbe = R"(
func.func @main(%x: tensor<{0}x4096xf32>) -> tensor<{0}xf32> {{
  %y = core.reduce sum %x dims [1] : tensor<{0}x4096xf32> -> tensor<{0}xf32>
  return %y : tensor<{0}xf32>
})";

namespace {
struct Probe {
  Error measure();
  double getSeconds();

  OwningOpRef<ModuleOp> module;
  std::unique_ptr<Executable> executable;
  SmallVector<Tensor> inputs;
  int64_t runsPerSample = 1;
  std::vector<double> samples;
};

class Calibration {
public:
  Calibration();

  Expected<Device> run(Device device);

private:
  Error addProbe(StringRef text, int32_t threads = 1);
  Error fit(Device &device, double Device::*rate, Probe &probe);

  MLIRContext context{MLIRContext::Threading::DISABLED};
  cpu::CompileOptions options;
  /// Every input is a part of this.
  Tensor data = Tensor::allocate(DType::F32, mostReadBytes / 4);
  std::deque<Probe> probes;
};
} // namespace

/// One repetition. Its first sample finds the data of another probe in the
/// caches.
Error Probe::measure() {
  double spent = 0;
  for (int number = 0; number < 2 || spent < secondsPerRepetition; ++number) {
    Expected<double> seconds = executable->time(inputs, runsPerSample);
    if (!seconds)
      return seconds.takeError();
    spent += *seconds;
    if (*seconds < secondsPerSample)
      runsPerSample *= 2;
    else if (number > 0)
      samples.push_back(*seconds / runsPerSample);
  }
  return Error::success();
}

/// A shared core has two speeds, and a median would take just one of them.
double Probe::getSeconds() {
  llvm::sort(samples);
  size_t outliers = samples.size() / 10;
  ArrayRef<double> usual =
      ArrayRef(samples).drop_front(outliers).drop_back(outliers);
  return llvm::sum_of(usual) / usual.size();
}

Calibration::Calibration() {
  DialectRegistry registry;
  registerDialects(registry);
  cpu::registerBackendDialects(registry);
  context.appendDialectRegistry(registry);
  // Pages of zeros could all be one page.
  llvm::fill(data.getMutableElements<float>(), 0.5F);
}

Error Calibration::addProbe(StringRef text, int32_t threads) {
  Probe &probe = probes.emplace_back();
  probe.module = parseSourceString<ModuleOp>(text, &context);
  if (!probe.module)
    return internalError("a probe does not parse");
  // Weights that are all equal would be neither packed nor read.
  probe.module->walk([](core::ConstantOp op) {
    if (op->hasOneUse() && isa<core::ConvOp>(*op->user_begin())) {
      Tensor weights = toTensor(op.getValue()).clone();
      weights.getMutableElements<float>().front() = 1;
      op.setValueAttr(toAttribute(op.getContext(), weights));
    }
  });
  options.machine.attachTo(*probe.module);
  auto passes = PassManager::on<ModuleOp>(&context);
  for (Phase phase : getPhasesBetween(Phase::Simplify))
    buildPhase(phase, passes, Selection(), cpu::getBackend());
  if (failed(passes.run(*probe.module)))
    return internalError("a probe does not compile");

  auto entry = cast<func::FuncOp>(probe.module->getBody()->front());
  for (Value input : entry.getArguments())
    probe.inputs.push_back(
        Tensor::wrap(getDType(input), getShape(input), data.getBytes().data()));
  Expected<Program> program = Program::build(*probe.module);
  if (!program)
    return program.takeError();
  return cpu::load(std::move(*program), options, threads)
      .moveInto(probe.executable);
}

/// Sets `rate` such that the estimate for `probe` is what was measured.
Error Calibration::fit(Device &device, double Device::*rate, Probe &probe) {
  // The time is nearly, but not quite, inversely proportional to the rate.
  for (int step = 0; step < 3; ++step) {
    Expected<Estimate> predicted = estimate(*probe.module, device, 1);
    if (!predicted)
      return predicted.takeError();
    device.*rate *= predicted->seconds / probe.getSeconds();
  }
  return Error::success();
}

Expected<Device> Calibration::run(Device device) {
  if (Error error = cpu::Machine::resolve("", "").moveInto(options.machine))
    return error;
  enum : uint8_t { IntegerCall, FloatCall, Function, Layers, FirstRead };
  SmallVector<std::string> texts = {llvm::formatv(callProbe, "i32"),
                                    llvm::formatv(callProbe, "f32"),
                                    functionProbe, layersProbe};
  device.reads.clear();
  for (int64_t bytes = leastReadBytes; bytes <= mostReadBytes; bytes *= 2) {
    device.reads.push_back({static_cast<double>(bytes), 0});
    texts.push_back(llvm::formatv(readProbe, bytes / rowBytes));
  }
  for (StringRef text : texts)
    if (Error error = addProbe(text))
      return error;
  for (int count = 0; count < repetitions; ++count)
    for (Probe &probe : probes)
      if (Error error = probe.measure())
        return error;
  // This comes last, since idle threads spin and would disturb the others.
  int32_t threads = llvm::hardware_concurrency().compute_thread_count();
  if (Error error = addProbe(texts.back(), threads))
    return error;
  for (int count = 0; count < repetitions; ++count)
    if (Error error = probes.back().measure())
      return error;

  device.source = llvm::formatv(
      "Measured by xlac cost --calibrate, with {0} of the cores. step_seconds "
      "and sync_seconds are those of {1}.",
      threads, device.name);
  device.name = "host";
  device.triple = options.machine.triple;
  device.cpu = options.machine.cpu;
  static_cast<Caches &>(device) = options.machine.caches;
  device.cores = std::max<double>(threads, sysconf(_SC_NPROCESSORS_ONLN));
  device.callSeconds = probes[IntegerCall].getSeconds();
  device.floatModeSeconds =
      std::max(0.0, probes[FloatCall].getSeconds() - device.callSeconds);
  for (auto [rate, probe] :
       llvm::zip(device.reads, llvm::drop_begin(probes, FirstRead)))
    rate.bytesPerSecond = rate.bytes / probe.getSeconds();
  device.memoryBytesPerSecond =
      std::max(device.reads.back().bytesPerSecond,
               mostReadBytes / probes.back().getSeconds());
  // The probe of a call also has a kernel, which an estimate counts itself.
  Expected<Estimate> least = estimate(*probes[IntegerCall].module, device, 1);
  if (!least)
    return least.takeError();
  device.callSeconds =
      std::max(0.0, device.callSeconds - least->kernels.front().seconds);
  if (Error error = fit(device, &Device::cyclesPerSecond, probes[Function]))
    return error;
  if (Error error = fit(device, &Device::fmasPerCycle, probes[Layers]))
    return error;
  return device;
}

Expected<Device> cost::calibrate(const Device &like) {
  return Calibration().run(like);
}
