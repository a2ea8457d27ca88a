//===- ProgramTables.cpp - Fills the tables that drive a run --------------===//

#include "ProgramTables.h"

#include "Entries.h"
#include "Inlining.h"
#include "Sharing.h"

#include "xlac/Backends/Common/Globals.h"
#include "xlac/Backends/Common/Outlining.h"
#include "xlac/Backends/Common/Seeding.h"
#include "xlac/Backends/Common/WeightsFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"

using namespace xlac;
using namespace xlac::cpu;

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

static void defineKernels(llvm::Module &module, const Program &program,
                          ArrayRef<KernelInfo> kernels, xlac_program &row) {
  llvm::IRBuilder<> b(module.getContext());
  std::vector<xlac_kernel> rows;
  std::vector<xlac_factor> factors;
  std::vector<llvm::Constant *> functions;
  for (auto [index, kernel] : llvm::enumerate(kernels)) {
    Sharing sharing = Sharing::of(program.kernels[index], kernel);
    rows.emplace_back(kernel.units, kernel.unitsPerChunk, sharing.leastProduct,
                      factors.size(), sharing.factors.size());
    llvm::append_range(factors, sharing.factors);
    auto *function = cast<llvm::Function>(
        module
            .getOrInsertFunction(getKernelName(index), b.getVoidTy(),
                                 b.getPtrTy(), b.getInt64Ty(), b.getInt64Ty())
            .getCallee());
    function->setDSOLocal(true);
    functions.push_back(function);
  }
  defineTable<xlac_kernel>(module, "xlac_kernels", rows);
  defineTable<xlac_factor>(module, "xlac_factors", factors);
  row.factor_count = factors.size();
  auto *type = llvm::ArrayType::get(b.getPtrTy(), functions.size());
  defineGlobal(module, "xlac_functions",
               llvm::ConstantArray::get(type, functions));
}

static std::string getFeatureMessage(ArrayRef<Feature> missing, StringRef cpu) {
  std::string names = llvm::join(
      llvm::map_range(missing,
                      [](const Feature &feature) { return feature.name; }),
      ", ");
  return ("this CPU lacks a feature of " + cpu +
          (missing.empty() ? "" : " (" + names + ")") +
          ", for which the model was compiled; compile it with another --cpu")
      .str();
}

/// Appends to `messages` those that name missing features.
static void defineFeatures(llvm::Module &module, ArrayRef<Feature> features,
                           StringRef cpu, std::vector<std::string> &messages) {
  auto addMessage = [&](ArrayRef<Feature> missing) {
    messages.push_back(getFeatureMessage(missing, cpu));
    return static_cast<uint32_t>(messages.size() - 1);
  };
  std::vector<xlac_feature> rows;
  for (auto [index, feature] : llvm::enumerate(features))
    rows.push_back({feature.word, feature.bit, feature.savedState,
                    addMessage(feature), addMessage(features.slice(index))});
  defineTable<xlac_feature>(module, "xlac_features", rows);
}

static std::vector<std::string> getMessages(const Program &program,
                                            const CompileOptions &options) {
  std::vector<std::string> messages(XLAC_FIRST_CHECK);
  messages[XLAC_SUCCESS] = "success";
  messages[XLAC_CPU_LACKS_FEATURE] = getFeatureMessage({}, options.machine.cpu);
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

void cpu::defineProgramTables(llvm::Module &module, const Program &program,
                              ArrayRef<KernelInfo> kernels,
                              bool hasFloatArithmetic,
                              ArrayRef<Feature> features,
                              const CompileOptions &options) {
  std::vector<std::string> messages = getMessages(program, options);
  defineSeeding(module, program, messages);
  defineExpectedWeights(module, program, messages);
  xlac_program row = {};
  row.arena_bytes = llvm::alignTo(program.arenaBytes, 64);
  defineEntries(module, program, kernels, options.name, row, messages);
  for (const KernelInfo &kernel : kernels)
    row.scratch_bytes =
        std::max(row.scratch_bytes, llvm::alignTo(kernel.scratchBytes, 64));
  row.state_bytes = program.stateBytes;
  row.variable_count = program.firstValues.size();
  row.status_count = messages.size();
  row.max_tasks = getMaxTasks(kernels);
  row.has_float_arithmetic = hasFloatArithmetic;
  row.is_inlined = row.max_tasks == 1 && program.entries.size() == 1 &&
                   program.getEntry().variants.empty() &&
                   module.getModuleInlineAsm().empty() &&
                   isWorthInlining(program, module);
  defineKernels(module, program, kernels, row);
  row.feature_count = features.size();

  defineTable<xlac_program>(module, "xlac_program", row);
  SmallVector<xlac_variable> variables;
  for (const FirstValue &value : program.firstValues) {
    xlac_variable &variable = variables.emplace_back(value.offset, value.bytes);
    if (!value.external) {
      variable.source_offset = value.sourceOffset;
      variable.source_bytes = value.sourceBytes;
    }
  }
  defineTable<xlac_variable>(module, "xlac_variables", variables);
  defineInlinedRun(module,
                   row.is_inlined ? ArrayRef(program.steps) : ArrayRef<Step>(),
                   kernels);
  defineSteps(module, program.steps, kernels);
  defineFeatures(module, features, options.machine.cpu, messages);
  defineMessages(module, messages);
}
