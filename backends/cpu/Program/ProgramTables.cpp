//===- ProgramTables.cpp - Fills the tables that drive a run --------------===//

#include "ProgramTables.h"

#include "Inlining.h"

#include "xlac/Backends/Common/Globals.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace xlac;
using namespace xlac::cpu;

static int64_t getChunks(const KernelInfo &kernel) {
  int64_t chunks = llvm::divideCeilSigned(kernel.units, kernel.unitsPerChunk);
  assert(chunks <= UINT16_MAX && "the run-time code counts chunks in 16 bits");
  return chunks;
}

std::string cpu::getKernelName(size_t index) {
  return "kernel" + std::to_string(index);
}

int64_t cpu::getMaxTasks(ArrayRef<KernelInfo> kernels) {
  int64_t tasks = 1;
  for (const KernelInfo &kernel : kernels)
    tasks = std::max(tasks, getChunks(kernel));
  return tasks;
}

static void defineSteps(llvm::Module &module, ArrayRef<Step> steps,
                        ArrayRef<KernelInfo> kernels) {
  std::vector<xlac_step> rows;
  size_t buffers = 0;
  for (const Step &step : steps) {
    xlac_step &row = rows.emplace_back();
    row.kind = toRow(step.kind);
    row.target = step.target;
    if (step.kind == Step::Kind::Run)
      row.chunks = getChunks(kernels[step.target]);
    row.first_buffer = buffers;
    row.first_status = XLAC_FIRST_CHECK + step.firstFailure;
    buffers += step.buffers.size();
  }
  defineTable<xlac_step>(module, "xlac_steps", rows);
  defineBuffers(module, steps);
}

static void defineKernels(llvm::Module &module, ArrayRef<KernelInfo> kernels) {
  std::vector<xlac_kernel> rows;
  std::vector<llvm::Constant *> functions;
  for (auto [index, kernel] : llvm::enumerate(kernels)) {
    rows.push_back({kernel.units, kernel.unitsPerChunk});
    functions.push_back(module.getFunction(getKernelName(index)));
  }
  defineTable<xlac_kernel>(module, "xlac_kernels", rows);
  auto *type = llvm::ArrayType::get(
      llvm::PointerType::getUnqual(module.getContext()), functions.size());
  defineGlobal(module, "xlac_functions",
               llvm::ConstantArray::get(type, functions));
}

static std::vector<std::string> getMessages(const Program &program,
                                            const RequiredFeatures &features,
                                            const CompileOptions &options) {
  std::vector<std::string> messages(XLAC_FIRST_CHECK);
  messages[XLAC_SUCCESS] = "success";
  messages[XLAC_CPU_LACKS_FEATURE] =
      "this CPU lacks a feature of " + options.machine.cpu + " (" +
      llvm::join(features.names, ", ") +
      "), for which the model was compiled; compile it with another --cpu";
  messages[XLAC_WORKSPACE_TOO_SMALL] =
      "the workspace is missing or too small; give it " + options.name +
      "_workspace_bytes(threads) bytes";
  messages[XLAC_WORKSPACE_MISALIGNED] =
      "the workspace is not aligned to 64 bytes";
  messages[XLAC_BAD_STATE] =
      "the state is missing or not aligned to 64 bytes; give it " +
      options.name + "_state_bytes() bytes";
  llvm::append_range(messages, program.failures);
  return messages;
}

/// Whether the floating-point mode could matter to anything in `module`.
static bool hasFloatArithmetic(const llvm::Module &module) {
  auto isFloat = [](const llvm::Value *value) {
    return value->getType()->isFPOrFPVectorTy();
  };
  for (const llvm::Function &function : module)
    for (const llvm::Instruction &op : llvm::instructions(function))
      if (isa<llvm::BinaryOperator, llvm::CallInst, llvm::CastInst,
              llvm::CmpInst>(op) &&
          (isFloat(&op) || llvm::any_of(op.operands(), isFloat)))
        return true;
  return false;
}

void cpu::defineProgramTables(llvm::Module &module, const Program &program,
                              ArrayRef<KernelInfo> kernels,
                              const RequiredFeatures &features,
                              const CompileOptions &options) {
  std::vector<std::string> messages = getMessages(program, features, options);
  xlac_program row = {};
  row.arena_bytes = llvm::alignTo(program.arenaBytes, 64);
  for (const KernelInfo &kernel : kernels)
    row.scratch_bytes =
        std::max(row.scratch_bytes, llvm::alignTo(kernel.scratchBytes, 64));
  row.state_bytes = program.stateBytes;
  row.first_state_offset = program.firstStateOffset;
  row.step_count = program.steps.size();
  row.status_count = messages.size();
  row.max_tasks = getMaxTasks(kernels);
  row.has_float_arithmetic = hasFloatArithmetic(module);
  row.is_inlined = row.max_tasks == 1 && isWorthInlining(program, module);
  llvm::copy(features.words, row.features);

  defineTable<xlac_program>(module, "xlac_program", row);
  defineInlinedRun(module,
                   row.is_inlined ? ArrayRef(program.steps) : ArrayRef<Step>());
  defineSteps(module, program.steps, kernels);
  defineKernels(module, kernels);
  defineMessages(module, messages);
  defineDescription(module, program, options.name);
}
