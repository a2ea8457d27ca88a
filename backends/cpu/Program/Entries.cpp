//===- Entries.cpp - The ways to run a program ----------------------------===//

#include "Entries.h"

#include "Sharing.h"

#include "xlac/Backends/Common/Globals.h"
#include "xlac/Backends/Common/Header.h"

#include "llvm/IR/IRBuilder.h"

using namespace xlac;
using namespace xlac::cpu;
using llvm::Constant;

static Constant *defineVariants(llvm::Module &module, const ProgramEntry &entry,
                                ArrayRef<Step> steps,
                                ArrayRef<KernelInfo> kernels) {
  std::vector<xlac_variant> rows;
  auto add = [&](unsigned firstStep, unsigned endStep) {
    int64_t tasks = 1;
    for (const Step &step : steps.take_front(endStep).drop_front(firstStep))
      if (step.kind == Step::Kind::Run)
        tasks = std::max(tasks, getChunks(kernels[step.target]));
    rows.emplace_back(firstStep, endStep, tasks);
  };
  for (const Variant &variant : entry.variants)
    add(variant.firstStep, variant.endStep);
  if (rows.empty())
    add(entry.firstStep, entry.endStep);
  return defineTable<xlac_variant>(module, "", rows);
}

static Constant *defineRanges(llvm::Module &module,
                              ArrayRef<Variant> variants) {
  if (variants.empty())
    return Constant::getNullValue(
        llvm::PointerType::getUnqual(module.getContext()));
  std::vector<xlac_range> rows;
  for (const Variant &variant : variants)
    for (const SizeRange &range : variant.ranges)
      rows.push_back({range.least, range.most});
  return defineTable<xlac_range>(module, "", rows);
}

static std::vector<uint64_t> getRowBytes(const ProgramEntry &entry) {
  if (!entry.cutting)
    return {};
  const Ports &ports = entry.ports;
  Shape ones(ports.sizes.size(), 1);
  std::vector<uint64_t> bytes;
  for (const Port &port : llvm::concat<const Port>(ports.inputs, ports.outputs))
    bytes.push_back(llvm::is_contained(port.axes, entry.cutting->size)
                        ? getNumElements(port.getShape(ones)) *
                              getByteWidth(port.type)
                        : 0);
  return bytes;
}

void cpu::defineEntries(llvm::Module &module, const Program &program,
                        ArrayRef<KernelInfo> kernels, StringRef name,
                        xlac_program &row, std::vector<std::string> &messages) {
  SmallVector<Constant *> rows;
  size_t pointerCount = 0;
  for (const ProgramEntry &entry : program.entries) {
    Cutting cutting = entry.cutting.value_or(Cutting());
    xlac_cutting cuttingRow = {.pointers_offset = row.arena_bytes,
                               .plan_size =
                                   static_cast<uint32_t>(cutting.plan.size()),
                               .size = static_cast<uint32_t>(cutting.size)};
    std::vector<uint64_t> rowBytes = getRowBytes(entry);
    pointerCount = std::max(pointerCount, rowBytes.size());
    rows.push_back(llvm::ConstantStruct::getAnon(
        {definePorts(module, entry, getEntryName(name, entry), messages),
         defineVariants(module, entry, program.steps, kernels),
         defineRanges(module, entry.variants),
         defineTable<xlac_cutting>(module, "", cuttingRow),
         defineTable<uint8_t>(module, "", cutting.plan),
         defineTable<uint64_t>(module, "", rowBytes)}));
  }
  row.arena_bytes += llvm::alignTo(sizeof(void *) * pointerCount, 64);
  auto *type = llvm::ArrayType::get(rows.front()->getType(), rows.size());
  defineGlobal(module, "xlac_entries", llvm::ConstantArray::get(type, rows));
}

/// Defines `model_WORD_ENDING` in the image of `model_ENDING`. It passes its
/// arguments and `index` on to `xlac_ENDING_entry`.
static void defineForwarder(llvm::Module &module, StringRef word,
                            StringRef ending, size_t index) {
  llvm::Function *like = module.getFunction(("model_" + ending).str());
  auto *function =
      llvm::Function::Create(like->getFunctionType(), like->getLinkage(),
                             "model_" + word + "_" + ending, module);
  function->copyAttributesFrom(like);
  llvm::IRBuilder<> b(
      llvm::BasicBlock::Create(module.getContext(), "", function));
  SmallVector<llvm::Value *> arguments(
      llvm::make_pointer_range(function->args()));
  arguments.push_back(b.getInt64(index));
  llvm::CallInst *call = b.CreateCall(
      module.getFunction(("xlac_" + ending + "_entry").str()), arguments);
  call->setTailCall();
  b.CreateRet(call);
}

SmallVector<StringRef> cpu::defineSignatureFunctions(llvm::Module &module,
                                                     const Program &program) {
  SmallVector<StringRef> words;
  if (program.entries.size() == 1)
    return words;
  for (auto [index, entry] : llvm::enumerate(program.entries)) {
    words.push_back(entry.word);
    defineForwarder(module, entry.word, "run", index);
    defineForwarder(module, entry.word, "describe", index);
  }
  return words;
}
