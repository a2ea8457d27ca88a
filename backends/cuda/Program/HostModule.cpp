//===- HostModule.cpp - The launcher with a model's tables ----------------===//

#include "HostModule.h"

#include "Launcher/Tables.h"

#include "xlac/Backends/Common/Globals.h"
#include "xlac/Backends/Common/Optimize.h"
#include "xlac/Backends/Common/Seeding.h"
#include "xlac/Backends/Common/Target.h"

#include "llvm/IR/Constants.h"

using namespace xlac;
using namespace xlac::cuda;

alignas(4) static constexpr char x86Launcher[] = {
#include "xlac/Embedded/Launcher.x86_64.bc.inc"
};
alignas(4) static constexpr char aarch64Launcher[] = {
#include "xlac/Embedded/Launcher.aarch64.bc.inc"
};

/// Fewer kernels are launched as soon as a graph is.
static constexpr size_t leastGraphNodes = 3;

static StringRef getLauncher(const llvm::Triple &triple) {
  return triple.isX86() ? StringRef(x86Launcher, sizeof(x86Launcher))
                        : StringRef(aarch64Launcher, sizeof(aarch64Launcher));
}

static std::vector<std::string> getMessages(const Program &program,
                                            const CompileOptions &options) {
  const std::string &name = options.name;
  std::vector<std::string> messages(XLAC_CUDA_FIRST_CHECK);
  messages[XLAC_CUDA_SUCCESS] = "success";
  messages[XLAC_CUDA_GPU_TOO_OLD] =
      "this GPU is older than " + options.machine.getGpuName() +
      ", for which the model was compiled; compile it with another --gpu";
  messages[XLAC_CUDA_WORKSPACE_TOO_SMALL] =
      "the workspace is missing or too small; give it " + name +
      "_workspace_bytes(1) bytes of device memory";
  messages[XLAC_CUDA_WORKSPACE_MISALIGNED] =
      "the workspace is not aligned to 64 bytes";
  messages[XLAC_CUDA_BAD_INPUT] = "an input is NULL or not aligned to 16 bytes";
  messages[XLAC_CUDA_BAD_OUTPUT] =
      "an output is NULL or not aligned to 16 bytes";
  messages[XLAC_CUDA_BAD_STATE] =
      "the state is missing or not aligned to 64 bytes; give it " + name +
      "_state_bytes() bytes of host memory";
  messages[XLAC_CUDA_NOT_INITIALIZED] = "the state has not been through " +
                                        name +
                                        "_init, or has been moved or released";
  messages[XLAC_CUDA_NO_DRIVER] =
      "cannot load the CUDA driver, libcuda.so.1; install NVIDIA's driver";
  messages[XLAC_CUDA_DRIVER_TOO_OLD] =
      "the CUDA driver is too old; install one for CUDA 11.8 or later (release "
      "520)";
  messages[XLAC_CUDA_NO_PTX_COMPILER] =
      "the CUDA driver cannot find its PTX compiler, "
      "libnvidia-ptxjitcompiler.so.1; install the whole driver";
  messages[XLAC_CUDA_NO_DEVICE] =
      "the CUDA driver finds no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES";
  messages[XLAC_CUDA_NO_CONTEXT] =
      "there is no CUDA context; make one current before " + name +
      "_init, with cudaSetDevice or cuCtxSetCurrent, and keep it until " +
      name + "_release";
  messages[XLAC_CUDA_OUT_OF_MEMORY] = llvm::formatv(
      "the GPU has too little free memory; the model needs {0} bytes for "
      "weights and {1} for its workspace, besides its code, inputs and outputs",
      program.constantBytes, program.arenaBytes);
  messages[XLAC_CUDA_ILLEGAL_ADDRESS] =
      "a kernel used an illegal address; inputs, outputs and workspace must be "
      "device memory of their full size";
  llvm::append_range(messages, program.failures);
  return messages;
}

static void defineSteps(llvm::Module &module, const Plan &plan) {
  ArrayRef<Step> steps = plan.program.steps;
  std::vector<xlac_cuda_step> rows;
  std::vector<uint32_t> dependencies;
  size_t buffers = 0;
  for (auto [index, step] : llvm::enumerate(steps)) {
    xlac_cuda_step &row = rows.emplace_back();
    row.kind = toRow(step.kind);
    row.target = step.target;
    row.first_buffer = buffers;
    row.buffer_count = step.buffers.size();
    row.first_check = step.firstFailure;
    buffers += step.buffers.size();
    row.first_dependency = dependencies.size();
    if (plan.isCapturable())
      llvm::append_range(dependencies, plan.dependencies[index]);
    row.dependency_count = dependencies.size() - row.first_dependency;
  }
  defineTable<uint32_t>(module, "xlac_dependencies", dependencies);
  defineTable<xlac_cuda_step>(module, "xlac_steps", rows);
  defineBuffers(module, steps);
}

static void defineKernels(llvm::Module &module,
                          ArrayRef<PlannedKernel> kernels) {
  std::vector<xlac_cuda_kernel> rows;
  SmallVector<char> names;
  for (const PlannedKernel &kernel : kernels) {
    xlac_cuda_kernel &row = rows.emplace_back();
    row.name = names.size();
    row.blocks = kernel.info.blocks;
    row.threads = kernel.info.threads;
    row.has_checks = kernel.entry.hasChecks;
    llvm::append_range(names, kernel.entry.name);
    names.push_back('\0');
  }
  defineTable<xlac_cuda_kernel>(module, "xlac_kernels", rows);
  defineTable<char>(module, "xlac_kernel_names", names);
}

/// Defines all that Launcher.c declares, but for the constants.
static void defineTables(llvm::Module &module, const Plan &plan, StringRef ptx,
                         const CompileOptions &options) {
  const Program &program = plan.program;
  xlac_cuda_program row = {};
  row.workspace_bytes = program.arenaBytes;
  row.constant_bytes = program.constantBytes;
  row.step_count = program.steps.size();
  row.kernel_count = plan.kernels.size();
  row.check_count = program.failures.size();
  row.is_graph = plan.isCapturable() && program.steps.size() >= leastGraphNodes;
  for (ArrayRef<unsigned> after : plan.dependencies)
    row.max_dependencies = std::max<size_t>(row.max_dependencies, after.size());
  row.capability = options.machine.capability;
  defineTable<xlac_cuda_program>(module, "xlac_program", row);
  defineSteps(module, plan);
  defineKernels(module, plan.kernels);
  defineGlobal(module, "xlac_ptx",
               llvm::ConstantDataArray::getString(module.getContext(), ptx));
  std::vector<std::string> messages = getMessages(program, options);
  defineSeeding(module, program, messages);
  defineGlobal(module, "xlac_ports",
               definePorts(module, program.getEntry(), options.name, messages));
  defineMessages(module, messages);
}

Expected<HostModule> HostModule::create(const Plan &plan, StringRef ptx,
                                        const CompileOptions &options,
                                        ArrayRef<StringRef> extraExports) {
  const llvm::Triple &triple = options.machine.host;
  HostModule result;
  result.machine = createTargetMachine(triple, getBaselineCpu(triple), "");
  result.context = std::make_unique<llvm::LLVMContext>();
  result.code = std::make_unique<llvm::Module>(options.name, *result.context);

  llvm::Module &code = *result.code;
  code.setTargetTriple(triple);
  code.setDataLayout(result.machine->createDataLayout());
  defineTables(code, plan, ptx, options);
  if (Error error = linkBitcode(code, getLauncher(triple)))
    return error;
  exportInterface(code, options.name, extraExports);
  if (Error error = optimize(code, *result.machine))
    return error;
  return result;
}
