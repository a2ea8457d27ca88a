//===- Inlining.cpp - A small model as one function -----------------------===//

#include "Inlining.h"

#include "xlac/Backends/Common/Outlining.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace xlac;
using namespace xlac::cpu;

/// A step costs about 3 ns, which more code than this no longer notices.
static constexpr size_t maxSteps = 16, maxInstructions = 4000;
/// A longer kernel gains more from knowing that its inputs do not change.
static constexpr int64_t maxInlinedCycles = 1000;

bool cpu::isWorthInlining(const Program &program, llvm::Module &kernels) {
  size_t runs = llvm::count_if(program.steps, [](const Step &step) {
    return step.kind == Step::Kind::Run;
  });
  size_t repeats = runs - program.kernels.size();
  return runs <= maxSteps &&
         kernels.getInstructionCount() * (repeats + 1) <= maxInstructions;
}

/// What one kernel only reads, another in the same function may write.
static void forgetInvariants(llvm::Function &function) {
  for (llvm::Instruction &op : llvm::instructions(function)) {
    op.setMetadata(llvm::LLVMContext::MD_invariant_load, nullptr);
    if (auto *call = dyn_cast<llvm::CallInst>(&op))
      if (llvm::Function *callee = call->getCalledFunction();
          callee && callee->hasFnAttribute(llvm::Attribute::AlwaysInline))
        forgetInvariants(*callee);
  }
}

void cpu::defineInlinedRun(llvm::Module &module, ArrayRef<Step> steps,
                           ArrayRef<KernelInfo> kernels) {
  llvm::IRBuilder<> b(module.getContext());
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(b.getVoidTy(), b.getPtrTy(), /*isVarArg=*/false),
      llvm::GlobalValue::ExternalLinkage, "xlac_run_inlined", module);
  b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", function));
  // One for each step, and one for the end.
  SmallVector<llvm::BasicBlock *> blocks(steps.size() + 1);
  for (llvm::BasicBlock *&block : blocks)
    block = llvm::BasicBlock::Create(b.getContext(), "", function);
  b.CreateBr(blocks.front());

  for (auto [index, step] : llvm::enumerate(steps)) {
    b.SetInsertPoint(blocks[index]);
    if (step.kind == Step::Kind::Jump) {
      b.CreateBr(blocks[step.target]);
    } else if (step.kind == Step::Kind::JumpUnless) {
      llvm::Value *holds = b.CreateCall(
          module.getOrInsertFunction("xlac_test_step", b.getInt32Ty(),
                                     b.getPtrTy(), b.getInt32Ty()),
          {function->getArg(0), b.getInt32(index)});
      b.CreateCondBr(b.CreateIsNotNull(holds), blocks[index + 1],
                     blocks[step.target]);
    } else {
      llvm::Function *kernel = module.getFunction(getKernelName(step.target));
      if (kernels[step.target].cycles <= maxInlinedCycles) {
        kernel->addFnAttr(llvm::Attribute::AlwaysInline);
        forgetInvariants(*kernel);
      }
      b.CreateCall(module.getOrInsertFunction("xlac_run_step", b.getVoidTy(),
                                              b.getPtrTy(), b.getInt32Ty(),
                                              b.getPtrTy()),
                   {function->getArg(0), b.getInt32(index), kernel});
      b.CreateBr(blocks[index + 1]);
    }
  }
  b.SetInsertPoint(blocks.back());
  b.CreateRetVoid();
}
