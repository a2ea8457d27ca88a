//===- Inlining.cpp - A small model as one function -----------------------===//

#include "Inlining.h"

#include "xlac/Backends/Common/Outlining.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace xlac;
using namespace xlac::cpu;

/// A step costs about 3 ns, which more code than this no longer notices.
static constexpr size_t maxSteps = 16, maxInstructions = 4000;

bool cpu::isWorthInlining(const Program &program, llvm::Module &kernels) {
  size_t repeats = program.steps.size() - program.kernels.size();
  return program.steps.size() <= maxSteps &&
         llvm::all_of(
             program.steps,
             [](const Step &step) { return step.kind == Step::Kind::Run; }) &&
         kernels.getInstructionCount() * (repeats + 1) <= maxInstructions;
}

void cpu::defineInlinedRun(llvm::Module &module, ArrayRef<Step> steps) {
  llvm::IRBuilder<> b(module.getContext());
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(b.getVoidTy(), b.getPtrTy(), /*isVarArg=*/false),
      llvm::GlobalValue::ExternalLinkage, "xlac_run_inlined", module);
  b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", function));
  for (auto [index, step] : llvm::enumerate(steps)) {
    llvm::Function *kernel = module.getFunction(getKernelName(step.target));
    kernel->addFnAttr(llvm::Attribute::AlwaysInline);
    b.CreateCall(module.getOrInsertFunction("xlac_run_step", b.getVoidTy(),
                                            b.getPtrTy(), b.getInt32Ty(),
                                            b.getPtrTy()),
                 {function->getArg(0), b.getInt32(index), kernel});
  }
  b.CreateRetVoid();

  // What one kernel only reads, another in the same function may write.
  if (!steps.empty())
    for (llvm::Function &kernel : module)
      for (llvm::Instruction &op : llvm::instructions(kernel))
        op.setMetadata(llvm::LLVMContext::MD_invariant_load, nullptr);
}
