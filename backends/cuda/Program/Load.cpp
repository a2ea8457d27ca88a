//===- Load.cpp - Runs a compiled model in this process -------------------===//
//
// The model is the object that users get, with a few more exports. They let it
// take the simulator for its driver, and report each launch.
//
//===----------------------------------------------------------------------===//

#include "DeviceModule.h"
#include "HostModule.h"
#include "Launcher/Tables.h"

#include "xlac/Analysis/Work.h"
#include "xlac/Backends/Common/Jit.h"
#include "xlac/Backends/Cuda/Simulator.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

#include <dlfcn.h>

using namespace xlac;
using namespace xlac::cuda;

/// Optimised simulation pays for its compile time from about this many
/// operations and bytes for each kernel.
static constexpr int64_t workWorthOptimizing = 10'000'000;

namespace {
/// Runs on the first GPU's primary context and default stream. Buffers and
/// events go when that context is released.
class LoadedModel final : public Executable {
public:
  LoadedModel(std::unique_ptr<LoadedObject> object, Program program,
              std::unique_ptr<Simulator> simulator)
      : object(std::move(object)), program(std::move(program)),
        simulator(std::move(simulator)) {}
  ~LoadedModel() override;

  Error initialize(StringRef prefix);

  Expected<SmallVector<Tensor>> run(ArrayRef<Tensor> tensors) override;
  Expected<double> time(ArrayRef<Tensor> tensors, int64_t count) override;
  Expected<std::vector<KernelProfile>> profile(ArrayRef<Tensor> tensors,
                                               int64_t count) override;

private:
  Error openDriver(StringRef prefix);
  Error createContext();
  Error allocate(int64_t bytes, void *&address);
  Error allocate(ArrayRef<Port> ports, std::vector<void *> &addresses);
  /// Also sets the sizes and the pointers of the next runs.
  Error upload(ArrayRef<Tensor> tensors);
  /// In the simulator, fails if a kernel has gone past the end of `tensors`.
  Error checkReach(ArrayRef<Port> ports, ArrayRef<void *> buffers,
                   ArrayRef<Tensor> tensors, StringRef noun);
  Error enqueue() {
    return checkStatus(model.run(inputs.data(), outputs.data(), &context));
  }
  Error wait() { return checkStatus(model.wait(&context)); }
  /// Records `events[index]`, which is at most one past the last.
  Error record(size_t index);
  /// The time between `events[index]` and the next.
  Expected<double> getSeconds(size_t index);
  /// Runs once with an event after each kernel, and gives their steps.
  Expected<std::vector<int64_t>> runWithEvents();

  Error checkStatus(int32_t status) const;
  Error checkResult(int result) const;

  std::unique_ptr<LoadedObject> object;
  Program program;
  /// Null on a GPU.
  std::unique_ptr<Simulator> simulator;
  ModelFunctions model;
  xlac_tool_driver driver = {};
  std::optional<int> retainedDevice;
  Tensor state;
  Shape sizes;
  xlac_extras extras = {};
  xlac_context context = {};
  /// Each has room for the greatest sizes.
  std::vector<void *> inputBuffers, outputBuffers;
  /// The same, but null for a tensor that is known to be empty in this run.
  std::vector<void *> inputs, outputs;
  std::vector<void *> events;
  /// Of each kernel's last launch in the simulator.
  DenseMap<mlir::Operation *, Traffic> traffic;
};
} // namespace

LoadedModel::~LoadedModel() {
  if (context.state)
    model.release(&context);
  if (retainedDevice)
    std::ignore = driver.release_context(*retainedDevice);
}

Error LoadedModel::checkStatus(int32_t status) const {
  if (status < 0)
    return checkResult(-status);
  return status == XLAC_CUDA_SUCCESS ? Error::success()
                                     : runError(model.getMessage(status));
}

Error LoadedModel::checkResult(int result) const {
  if (result == XLAC_CU_SUCCESS)
    return Error::success();
  if (result == XLAC_CU_OUT_OF_MEMORY)
    return checkStatus(XLAC_CUDA_OUT_OF_MEMORY);
  const char *text = nullptr;
  if (!driver.get_error_text ||
      driver.get_error_text(result, &text) != XLAC_CU_SUCCESS)
    text = "unknown error";
  if (simulator)
    return runError(text);
  return runError("a call to the CUDA driver failed: " + Twine(text) +
                  " (CUresult " + Twine(result) + ")");
}

Error LoadedModel::openDriver(StringRef prefix) {
  int32_t (*open)(xlac_driver *) = nullptr;
  if (Error error = object->bind(open, prefix + "_open_driver"))
    return error;
  if (simulator)
    driver = Simulator::getDriver();
  int32_t status = open(&driver.model);

  // Also after a failure, which the driver may be able to put into words.
  bool isComplete = true;
  if (void *library = driver.model.library) {
#define BIND(field, symbol, ...)                                               \
  driver.field =                                                               \
      reinterpret_cast<int (*)(__VA_ARGS__)>(dlsym(library, #symbol));         \
  isComplete &= driver.field != nullptr;
    XLAC_TOOL_FUNCTIONS(BIND)
#undef BIND
  }
  return checkStatus(isComplete ? status : XLAC_CUDA_DRIVER_TOO_OLD);
}

Error LoadedModel::createContext() {
  int device = 0;
  void *primary = nullptr;
  if (Error error = checkResult(driver.get_device(&device, 0)))
    return error;
  if (Error error = checkResult(driver.retain_context(&primary, device)))
    return error;
  retainedDevice = device;
  return checkResult(driver.set_context(primary));
}

Error LoadedModel::allocate(int64_t bytes, void *&address) {
  uint64_t allocated = 0;
  int result =
      bytes > 0 ? driver.model.allocate(&allocated, bytes) : XLAC_CU_SUCCESS;
  address = llvm::bit_cast<void *>(allocated);
  return checkResult(result);
}

Error LoadedModel::allocate(ArrayRef<Port> ports,
                            std::vector<void *> &addresses) {
  for (const Port &port : ports)
    if (Error error = allocate(port.getByteSize(), addresses.emplace_back()))
      return error;
  return Error::success();
}

Error LoadedModel::initialize(StringRef prefix) {
  int32_t (*initWith)(const xlac_context *, const xlac_driver *) = nullptr;
  if (Error error = object->bind(initWith, prefix + "_init_with"))
    return error;
  if (Error error = model.bind(*object, prefix))
    return error;
  if (Error error = openDriver(prefix))
    return error;
  if (Error error = createContext())
    return error;

  extras.size = sizeof(extras);
  context.extras = &extras;
  context.workspace_bytes = model.getWorkspaceBytes(1);
  if (Error error = allocate(context.workspace_bytes, context.workspace))
    return error;
  if (Error error = allocate(program.getPorts().inputs, inputBuffers))
    return error;
  if (Error error = allocate(program.getPorts().outputs, outputBuffers))
    return error;
  state =
      Tensor::allocate(DType::U8, static_cast<int64_t>(model.getStateBytes()));
  context.state = state.getMutableBytes().data();
  return checkStatus(initWith(&context, &driver.model));
}

static std::vector<void *> dropEmpty(ArrayRef<Port> ports,
                                     std::vector<void *> buffers,
                                     ArrayRef<int64_t> sizes) {
  for (auto [port, buffer] : llvm::zip_equal(ports, buffers))
    if (getNumElements(port.getShape(sizes)) == 0)
      buffer = nullptr;
  return buffers;
}

Error LoadedModel::upload(ArrayRef<Tensor> tensors) {
  const Ports &ports = program.getPorts();
  if (Error error = ports.findGivenSizes(tensors).moveInto(sizes))
    return error;
  for (const SizeRange &size : llvm::drop_begin(ports.sizes, ports.givenCount))
    sizes.push_back(size.most);
  extras.sizes = sizes.data();
  inputs = dropEmpty(ports.inputs, inputBuffers, sizes);
  outputs = dropEmpty(ports.outputs, outputBuffers, sizes);
  for (auto [tensor, address] : llvm::zip_equal(tensors, inputs))
    if (address)
      if (Error error = checkResult(driver.model.upload(
              llvm::bit_cast<uint64_t>(address), tensor.getBytes().data(),
              tensor.getByteSize(), context.stream)))
        return error;
  return checkResult(driver.model.synchronize(context.stream));
}

Error LoadedModel::checkReach(ArrayRef<Port> ports, ArrayRef<void *> buffers,
                              ArrayRef<Tensor> tensors, StringRef noun) {
  for (auto [port, buffer, tensor] : llvm::zip_equal(ports, buffers, tensors)) {
    if (!simulator || !buffer)
      continue;
    Simulator::Reach reach =
        simulator->getReach(llvm::bit_cast<uint64_t>(buffer));
    if (reach.bytes > tensor.getByteSize())
      return runError(llvm::formatv(
          "kernel '{0}': out-of-bounds access up to offset {1} of the {2} "
          "'{3}', which has {4} bytes in this run",
          reach.kernel, reach.bytes, noun, port.name, tensor.getByteSize()));
  }
  return Error::success();
}

Expected<SmallVector<Tensor>> LoadedModel::run(ArrayRef<Tensor> tensors) {
  if (Error error = upload(tensors))
    return error;
  if (simulator)
    simulator->forgetReach();
  const Ports &ports = program.getPorts();
  Shape shapes;
  for (const Port &port : ports.outputs)
    shapes.append(port.shape);
  llvm::SaveAndRestore asksForShapes(extras.output_shapes, shapes.data());
  if (Error error = enqueue())
    return error;
  if (Error error = wait())
    return error;
  SmallVector<Tensor> results;
  ArrayRef<int64_t> rest = shapes;
  for (auto [port, address] : llvm::zip_equal(ports.outputs, outputs)) {
    Tensor &result = results.emplace_back(
        Tensor::allocate(port.type, rest.take_front(port.shape.size())));
    rest = rest.drop_front(port.shape.size());
    if (result.getByteSize() > 0)
      if (Error error = checkResult(
              driver.model.download(result.getMutableBytes().data(),
                                    llvm::bit_cast<uint64_t>(address),
                                    result.getByteSize(), context.stream)))
        return error;
  }
  if (Error error = checkResult(driver.model.synchronize(context.stream)))
    return error;
  if (Error error = checkReach(ports.inputs, inputs, tensors, "input"))
    return error;
  if (Error error = checkReach(ports.outputs, outputs, results, "output"))
    return error;
  return results;
}

Error LoadedModel::record(size_t index) {
  if (index == events.size()) {
    void *event = nullptr;
    if (Error error = checkResult(driver.create_event(&event, 0)))
      return error;
    events.push_back(event);
  }
  return checkResult(driver.record_event(events[index], context.stream));
}

Expected<double> LoadedModel::getSeconds(size_t index) {
  float milliseconds = 0;
  if (Error error = checkResult(driver.get_milliseconds(
          &milliseconds, events[index], events[index + 1])))
    return error;
  return milliseconds / 1e3;
}

Expected<double> LoadedModel::time(ArrayRef<Tensor> tensors, int64_t count) {
  if (Error error = upload(tensors))
    return error;
  if (Error error = record(0))
    return error;
  for (int64_t i = 0; i < count; ++i)
    if (Error error = enqueue())
      return error;
  if (Error error = record(1))
    return error;
  if (Error error = wait())
    return error;
  return getSeconds(0);
}

Expected<std::vector<int64_t>> LoadedModel::runWithEvents() {
  std::vector<int64_t> steps;
  Error failure = Error::success();
  auto notify = [&](int64_t step) {
    // Storing sizes or a table counts towards the next kernel.
    if (failure || (step >= 0 && !program.steps[step].op))
      return;
    if (step >= 0)
      steps.push_back(step);
    if (simulator)
      traffic[step >= 0 ? program.steps[step].op : nullptr] =
          simulator->takeTraffic();
    failure = record(steps.size());
  };
  xlac_observer observer = {[](void *state, int64_t step) {
                              (*static_cast<decltype(notify) *>(state))(step);
                            },
                            &notify};
  int32_t status =
      model.profile(inputs.data(), outputs.data(), &context, &observer);
  if (failure)
    return failure;
  if (Error error = checkStatus(status))
    return error;
  if (Error error = wait())
    return error;
  return steps;
}

Expected<std::vector<KernelProfile>>
LoadedModel::profile(ArrayRef<Tensor> tensors, int64_t count) {
  if (Error error = upload(tensors))
    return error;
  // An unrolled loop has a step for each iteration of a kernel.
  llvm::MapVector<mlir::Operation *, double> least;
  for (int64_t i = 0; i < count; ++i) {
    Expected<std::vector<int64_t>> steps = runWithEvents();
    if (!steps)
      return steps.takeError();
    for (auto [index, step] : llvm::enumerate(*steps)) {
      Expected<double> seconds = getSeconds(index);
      if (!seconds)
        return seconds.takeError();
      double &own =
          least.try_emplace(program.steps[step].op, *seconds).first->second;
      own = std::min(own, *seconds);
    }
  }

  std::vector<KernelProfile> profiles;
  for (auto [op, seconds] : least) {
    profiles.push_back(KernelProfile::of(op, seconds));
    if (simulator)
      profiles.back().traffic = traffic.lookup(op);
  }
  return profiles;
}

static Expected<std::unique_ptr<Simulator>> simulate(DeviceModule &device) {
  const Plan &plan = device.plan;
  int64_t work = 0;
  for (const Step &step : plan.program.steps) {
    if (!step.op)
      continue;
    Work own = getWork(step.op);
    work += own.flops + own.bytes;
  }
  SmallVector<EntryPoint> entries;
  for (const PlannedKernel &kernel : plan.kernels)
    entries.push_back(kernel.entry);
  return Simulator::create(*device.code, entries,
                           work > workWorthOptimizing * std::ssize(entries)
                               ? llvm::CodeGenOptLevel::Less
                               : llvm::CodeGenOptLevel::None);
}

static Expected<std::unique_ptr<LoadedObject>>
loadLauncher(const Plan &plan, StringRef ptx, const CompileOptions &options,
             Platform platform) {
  Expected<HostModule> host = HostModule::create(
      plan, ptx, options, {"open_driver", "init_with", "profile"});
  if (!host)
    return host.takeError();
  if (platform == Platform::Simulator)
    host->machine->setOptLevel(llvm::CodeGenOptLevel::None);
  SmallVector<char, 0> bytes;
  llvm::raw_svector_ostream os(bytes);
  if (Error error = writeObject(*host->code, *host->machine, plan.program, os))
    return error;
  return LoadedObject::load(std::move(bytes));
}

Expected<std::unique_ptr<Executable>> cuda::load(mlir::ModuleOp module,
                                                 const CompileOptions &options,
                                                 Platform platform) {
  Expected<DeviceModule> kernels = DeviceModule::create(module, options);
  if (!kernels)
    return kernels.takeError();
  std::string ptx;
  std::unique_ptr<Simulator> simulator;
  if (Error error = platform == Platform::Gpu
                        ? kernels->generatePtx().moveInto(ptx)
                        : simulate(*kernels).moveInto(simulator))
    return error;
  auto object = loadLauncher(kernels->plan, ptx, options, platform);
  if (!object)
    return object.takeError();

  auto model = std::make_unique<LoadedModel>(std::move(*object),
                                             std::move(kernels->plan.program),
                                             std::move(simulator));
  if (Error error = model->initialize(options.name))
    return error;
  return model;
}
