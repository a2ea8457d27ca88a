//===- CodeGenerator.cpp - A back end, set up for one machine -------------===//

#include "xlac/Driver/Pipeline/CodeGenerator.h"

#include "xlac/Backends/Cpu/Cpu.h"
#include "xlac/Backends/Cuda/Cuda.h"
#include "xlac/Driver/Support/Progress.h"
#include "xlac/Support/Error.h"

using namespace mlir;
using namespace xlac;

namespace {
struct CpuGenerator final : CodeGenerator {
  std::string getTriple() const override { return settings.machine.triple; }

  std::string describeMachine() const override {
    const cpu::Machine &machine = settings.machine;
    return machine.triple + " " + machine.cpu + " " + machine.features;
  }

  void attachTarget(ModuleOp module) const override {
    settings.machine.attachTo(module, precision);
  }

  Error compile(ModuleOp module, StringRef name, Format format,
                llvm::raw_pwrite_stream &code,
                llvm::raw_ostream &header) const override {
    Expected<Program> program = Program::build(module);
    if (!program)
      return program.takeError();
    cpu::CompileOptions named = settings;
    named.name = name;
    return cpu::compile(*program, named, format, code, header);
  }

  Expected<std::unique_ptr<Executable>> load(ModuleOp module) const override {
    Expected<Program> program = Program::build(module);
    if (!program)
      return program.takeError();
    return cpu::load(std::move(*program), settings, threads);
  }

  const cpu::CompileOptions *getCpuOptions() const override {
    return &settings;
  }

  cpu::CompileOptions settings;
  Precision precision = Precision::F32;
  int32_t threads = 1;
};

struct CudaGenerator final : CodeGenerator {
  std::string getTriple() const override { return settings.machine.host.str(); }

  std::string describeMachine() const override {
    return getTriple() + " " + settings.machine.getGpuName();
  }

  void attachTarget(ModuleOp module) const override {
    settings.machine.attachTo(module, precision);
  }

  Error compile(ModuleOp module, StringRef name, Format format,
                llvm::raw_pwrite_stream &code,
                llvm::raw_ostream &header) const override {
    cuda::CompileOptions named = settings;
    named.name = name;
    return cuda::compile(module, named, format, code, header);
  }

  Expected<std::unique_ptr<Executable>> load(ModuleOp module) const override {
    return cuda::load(module, settings,
                      isSimulated ? cuda::Platform::Simulator
                                  : cuda::Platform::Gpu);
  }

  const cuda::CompileOptions *getCudaOptions() const override {
    return &settings;
  }

  cuda::CompileOptions settings;
  Precision precision = Precision::F32;
  bool isSimulated = false;
};
} // namespace

static Expected<std::unique_ptr<CodeGenerator>>
createCpuGenerator(const Options &options, StringRef gpuFlag) {
  if (!options.gpu.empty())
    return usageError("--gpu needs " + gpuFlag);
  if (options.precision == Precision::TF32 ||
      options.precision == Precision::F16)
    return usageError("--precision " + stringifyEnum(options.precision) +
                      " needs " + gpuFlag +
                      "; on a CPU, give --weights f16, or --precision int8");
  auto generator = std::make_unique<CpuGenerator>();
  generator->precision = options.precision;
  generator->threads = options.threads;
  cpu::CompileOptions &settings = generator->settings;
  // The parts of a partition would write over each other's files.
  if (!options.partition)
    settings.dumpFolder = options.dumpFolder;
  settings.jobs = options.jobs;
  settings.progress = [](size_t done, size_t all) {
    progress::set(Twine(done) + " of " + Twine(all) + " kernels compiled");
  };
  if (Error error =
          cpu::Machine::resolve(options.triple, options.cpu, options.features)
              .moveInto(settings.machine))
    return error;
  if (!options.deviceName.empty())
    settings.machine.caches = *options.device;
  return generator;
}

static Expected<std::unique_ptr<CodeGenerator>>
createCudaGenerator(const Options &options) {
  if (!options.cpu.empty() || !options.features.empty())
    return usageError("code for a GPU runs on any CPU of its architecture; "
                      "leave --cpu and --features out");
  if (options.precision == Precision::Int8)
    return usageError("--precision int8 is for a CPU; on a GPU, give "
                      "--weights int8 --precision f16");
  auto generator = std::make_unique<CudaGenerator>();
  generator->isSimulated = options.executor == Executor::CudaSimulator;
  cuda::CompileOptions &settings = generator->settings;
  settings.dumpFolder = options.dumpFolder;
  generator->precision = options.precision;
  if (Error error = cuda::Machine::resolve(options.triple, options.gpu)
                        .moveInto(settings.machine))
    return error;
  if (options.precision != Precision::F32 &&
      settings.machine.capability < cuda::ampereCapability)
    return usageError("--precision needs --gpu sm_80 or later");
  if (!options.deviceName.empty())
    settings.machine.device = *options.device;
  return generator;
}

Expected<std::unique_ptr<CodeGenerator>>
CodeGenerator::create(const Options &options, StringRef gpuFlag) {
  return options.isForCuda() ? createCudaGenerator(options)
                             : createCpuGenerator(options, gpuFlag);
}

void CodeGenerator::registerDialects(DialectRegistry &registry) {
  cpu::registerBackendDialects(registry);
}
