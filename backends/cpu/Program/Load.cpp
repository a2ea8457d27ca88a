//===- Load.cpp - Runs a compiled model in this process -------------------===//
//
// The model is the object that users get, called through the C interface. It
// exports one more function, which reports the end of each step.
//
//===----------------------------------------------------------------------===//

#include "LinkedModule.h"
#include "Runtime/Tables.h"

#include "xlac/Backends/Common/Jit.h"
#include "xlac/Backends/Common/Output.h"
#include "xlac/Support/Error.h"
#include "xlac/thread_pool.h"

#include "llvm/Support/SaveAndRestore.h"
#include "llvm/TargetParser/Host.h"

#include <chrono>
#include <limits>

using namespace xlac;
using namespace xlac::cpu;
using Clock = std::chrono::steady_clock;

static double toSeconds(Clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

namespace {
/// Keeps the least time of each step.
struct Stopwatch {
  static constexpr double never = std::numeric_limits<double>::infinity();

  static void notify(void *state, int64_t step) {
    auto &self = *static_cast<Stopwatch *>(state);
    Clock::time_point now = Clock::now();
    if (step >= 0)
      self.seconds[step] =
          std::min(self.seconds[step], toSeconds(now - self.last));
    self.last = now;
  }

  std::vector<double> seconds;
  Clock::time_point last;
};

/// New outputs, and the arrays that a run takes.
struct Arguments {
  SmallVector<Tensor> results;
  SmallVector<const void *> inputs;
  SmallVector<void *> outputs;
};

class LoadedModel final : public Executable {
public:
  LoadedModel(std::unique_ptr<LoadedObject> object, Program program)
      : object(std::move(object)), program(std::move(program)) {}

  ~LoadedModel() override {
    if (isInitialized)
      model.release(&context);
    xlac_pool_destroy(pool);
  }

  Error initialize(StringRef prefix, int32_t threads);

  Expected<SmallVector<Tensor>> run(ArrayRef<Tensor> inputs) override;
  Expected<double> time(ArrayRef<Tensor> inputs, int64_t count) override;
  Expected<std::vector<KernelProfile>> profile(ArrayRef<Tensor> inputs,
                                               int64_t count) override;

private:
  Expected<Arguments> prepare(ArrayRef<Tensor> inputs);
  Error toError(int32_t status) const {
    return status == XLAC_SUCCESS ? Error::success()
                                  : runError(model.getMessage(status));
  }

  std::unique_ptr<LoadedObject> object;
  ModelFunctions model;
  Program program;
  xlac_threads *pool = nullptr;
  Tensor constants;
  Tensor workspace;
  Tensor state;
  Shape sizes;
  xlac_extras extras = {};
  xlac_context context = {};
  bool isInitialized = false;
};
} // namespace

/// An output has room for the greatest value of each size that a run computes.
Expected<Arguments> LoadedModel::prepare(ArrayRef<Tensor> inputs) {
  const Ports &ports = program.getPorts();
  if (Error error = ports.findGivenSizes(inputs).moveInto(sizes))
    return error;
  for (const SizeRange &size : llvm::drop_begin(ports.sizes, ports.givenCount))
    sizes.push_back(size.most);
  extras.sizes = sizes.data();

  Arguments arguments;
  for (const Tensor &input : inputs)
    arguments.inputs.push_back(input.getBytes().data());
  for (const Port &port : ports.outputs) {
    Tensor &result = arguments.results.emplace_back(
        Tensor::allocate(port.type, port.getShape(sizes)));
    arguments.outputs.push_back(result.getMutableBytes().data());
  }
  return arguments;
}

Error LoadedModel::initialize(StringRef prefix, int32_t threads) {
  constants = gatherConstants(program);
  if (Error error = object->define(constantsName, constants.getBytes().data()))
    return error;
  if (Error error = model.bind(*object, prefix))
    return error;

  context.threads = pool = xlac_pool_create(threads);
  if (!pool)
    return runError("cannot start " + Twine(threads) + " threads");
  extras.size = sizeof(extras);
  context.extras = &extras;
  context.workspace_bytes = model.getWorkspaceBytes(context.threads->count);
  workspace = Tensor::allocate(DType::U8,
                               static_cast<int64_t>(context.workspace_bytes));
  state =
      Tensor::allocate(DType::U8, static_cast<int64_t>(model.getStateBytes()));
  context.workspace = workspace.getMutableBytes().data();
  context.state = state.getMutableBytes().data();
  int32_t status = model.init(&context);
  isInitialized = status == XLAC_SUCCESS;
  return toError(status);
}

Expected<SmallVector<Tensor>> LoadedModel::run(ArrayRef<Tensor> inputs) {
  Arguments arguments;
  if (Error error = prepare(inputs).moveInto(arguments))
    return error;
  Shape shapes;
  for (const Tensor &result : arguments.results)
    llvm::append_range(shapes, result.getShape());
  llvm::SaveAndRestore wanted(extras.output_shapes, shapes.data());
  if (Error error = toError(model.run(arguments.inputs.data(),
                                      arguments.outputs.data(), &context)))
    return error;

  ArrayRef<int64_t> rest = shapes;
  for (Tensor &result : arguments.results) {
    ArrayRef<int64_t> shape = rest.take_front(result.getRank());
    rest = rest.drop_front(shape.size());
    // The next run would overwrite the bytes of strings.
    if (shape != result.getShape() || isString(result.getDType()))
      result = Tensor::wrap(result.getDType(), shape, result.getBytes().data())
                   .clone();
  }
  return std::move(arguments.results);
}

Expected<double> LoadedModel::time(ArrayRef<Tensor> inputs, int64_t count) {
  Arguments arguments;
  if (Error error = prepare(inputs).moveInto(arguments))
    return error;
  // Fresh pages fault when first written, which is no part of a run.
  for (Tensor &result : arguments.results)
    llvm::fill(result.getMutableBytes(), 1);
  Clock::time_point start = Clock::now();
  for (int64_t i = 0; i < count; ++i)
    if (int32_t status = model.run(arguments.inputs.data(),
                                   arguments.outputs.data(), &context))
      return toError(status);
  return toSeconds(Clock::now() - start);
}

Expected<std::vector<KernelProfile>>
LoadedModel::profile(ArrayRef<Tensor> inputs, int64_t count) {
  Arguments arguments;
  if (Error error = prepare(inputs).moveInto(arguments))
    return error;
  Stopwatch stopwatch;
  stopwatch.seconds.assign(program.steps.size(), Stopwatch::never);
  xlac_observer observer = {Stopwatch::notify, &stopwatch};
  for (int64_t i = 0; i < count; ++i)
    if (int32_t status =
            model.profile(arguments.inputs.data(), arguments.outputs.data(),
                          &context, &observer))
      return toError(status);

  std::vector<KernelProfile> profiles;
  for (auto [step, seconds] :
       llvm::zip_equal(program.steps, stopwatch.seconds)) {
    if (seconds == Stopwatch::never)
      continue;
    profiles.push_back(KernelProfile::of(step.op));
    profiles.back().seconds = seconds;
  }
  return profiles;
}

Expected<std::unique_ptr<Executable>>
cpu::load(Program program, const CompileOptions &options, int32_t threads) {
  llvm::Triple host(llvm::sys::getProcessTriple());
  llvm::Triple target(options.machine.triple);
  if (target.getArch() != host.getArch())
    return usageError("code for " + target.getArchName() +
                      " cannot run on this " + host.getArchName() +
                      " machine; leave --triple out");

  Expected<LinkedModule> linked =
      LinkedModule::create(program, options, Format::Object, {"profile"});
  if (!linked)
    return linked.takeError();
  SmallVector<char, 0> bytes;
  llvm::raw_svector_ostream os(bytes);
  if (Error error = writeObjectAlone(*linked->code, *linked->machine, os))
    return error;
  auto object = LoadedObject::load(std::move(bytes));
  if (!object)
    return object.takeError();

  auto model =
      std::make_unique<LoadedModel>(std::move(*object), std::move(program));
  if (Error error = model->initialize(
          options.name, std::clamp<int64_t>(threads, 1, linked->maxTasks)))
    return error;
  return model;
}
