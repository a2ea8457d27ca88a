//===- Retarget.cpp - Turns an NVVM module into host code -----------------===//

#include "Retarget.h"

#include "xlac/Support/Error.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"

using namespace llvm;
using namespace xlac;
using namespace xlac::cuda;

static bool isShared(const Value *pointer) {
  return pointer->getType()->getPointerAddressSpace() ==
         NVPTXAS::ADDRESS_SPACE_SHARED;
}

static bool isKernel(const Function &function) {
  return function.getCallingConv() == CallingConv::PTX_Kernel;
}

/// Whether `object` is a local or a table of the module, at a real address.
static bool isHostMemory(const Value *object) {
  if (const auto *argument = dyn_cast<Argument>(object))
    return !isKernel(*argument->getParent()) &&
           argument->getType()->getPointerAddressSpace() ==
               NVPTXAS::ADDRESS_SPACE_GENERIC;
  return isa<AllocaInst, GlobalVariable>(object);
}

/// Leaves a plain access for each active lane. No target is asked, so no masked
/// access counts as legal.
static void scalarizeMaskedAccesses(Function &function) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  ScalarizeMaskedMemIntrinPass().run(function, analyses);
}

namespace {
class Retargeter {
public:
  Retargeter(Module &module, Processor &processor)
      : module(module), processor(processor), b(module.getContext()) {}

  Expected<StringMap<KernelNeeds>> run();

private:
  Error rewrite(Instruction &instruction);
  void guardAccesses(Instruction &instruction);
  void guard(Use &pointer, Value *bytes, Align alignment, AccessKind kind);
  void noteShared(ArrayRef<const Value *> objects, Value *bytes,
                  Align alignment);
  /// Null if the simulator does not model `call`.
  Value *emulate(IntrinsicInst &call);
  Value *emulateShuffle(IntrinsicInst &call, ShuffleKind kind);
  Value *emulateCopy(IntrinsicInst &call, uint32_t bytes);
  Value *emulateRounding(IntrinsicInst &call, Precision precision);
  Value *emulateProduct(IntrinsicInst &call, Precision precision);
  Value *nextSite();
  void placeSharedVariables();
  KernelNeeds getNeeds(Function &kernel);

  template <typename Pointee>
  Value *getAddress(Pointee *pointer) {
    return b.CreateIntToPtr(b.getInt64(reinterpret_cast<uintptr_t>(pointer)),
                            b.getPtrTy());
  }

  /// Calls one of the processor's functions, whose arguments need no extension.
  template <typename Hook>
  Value *callHook(Hook *hook, Type *result, ArrayRef<Value *> operands) {
    SmallVector<Value *> arguments = {getAddress(&processor)};
    append_range(arguments, operands);
    auto types =
        map_to_vector(arguments, [](Value *value) { return value->getType(); });
    return b.CreateCall(FunctionType::get(result, types, /*isVarArg=*/false),
                        getAddress(hook), arguments);
  }

  Module &module;
  Processor &processor;
  IRBuilder<> b;
  /// For each shared variable, what divides the size and offset of every
  /// access.
  MapVector<GlobalVariable *, Align> cellOf;
  llvm::DenseMap<Function *, SmallPtrSet<const GlobalVariable *, 4>> sharedOf;
  llvm::DenseSet<Function *> cooperative;
  llvm::DenseMap<Function *, Value *> fragmentOf;
  /// Site 0 is the end of a kernel.
  uint32_t sites = 0;
};
} // namespace

void Retargeter::noteShared(ArrayRef<const Value *> objects, Value *bytes,
                            Align alignment) {
  auto *size = dyn_cast<ConstantInt>(bytes);
  Align cell = commonAlignment(alignment, size ? size->getZExtValue() : 1);
  for (const Value *object : objects) {
    if (const auto *variable = dyn_cast<GlobalVariable>(object)) {
      Align &own = cellOf[const_cast<GlobalVariable *>(variable)];
      own = std::min(own, cell);
      sharedOf[b.GetInsertBlock()->getParent()].insert(variable);
    } else {
      for (Align &own : make_second_range(cellOf))
        own = std::min(own, cell);
    }
  }
}

void Retargeter::guard(Use &pointer, Value *bytes, Align alignment,
                       AccessKind kind) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  bool isInShared = all_of(objects, isShared);
  if (isInShared)
    noteShared(objects, bytes, alignment);
  else if (all_of(objects, isHostMemory))
    return;
  pointer.set(
      callHook(isInShared ? Processor::accessShared : Processor::accessGlobal,
               pointer->getType(),
               {pointer, b.CreateZExt(bytes, b.getInt64Ty()),
                b.getInt32(alignment.value()), b.getInt32(to_underlying(kind)),
                b.getInt32(++sites)}));
}

void Retargeter::guardAccesses(Instruction &instruction) {
  auto guardOperand = [&](unsigned operand, Value *value, Align alignment,
                          AccessKind kind) {
    guard(instruction.getOperandUse(operand),
          b.getInt64(module.getDataLayout().getTypeStoreSize(value->getType())),
          alignment, kind);
  };
  if (auto *load = dyn_cast<LoadInst>(&instruction)) {
    guardOperand(0, load, load->getAlign(), AccessKind::Read);
  } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
    guardOperand(1, store->getValueOperand(), store->getAlign(),
                 AccessKind::Write);
  } else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    guardOperand(0, update, update->getAlign(), AccessKind::Atomic);
  } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    guardOperand(0, exchange->getNewValOperand(), exchange->getAlign(),
                 AccessKind::Atomic);
  } else if (auto *fill = dyn_cast<MemIntrinsic>(&instruction)) {
    if (auto *copy = dyn_cast<MemTransferInst>(fill))
      guard(copy->getRawSourceUse(), copy->getLength(),
            copy->getSourceAlign().valueOrOne(), AccessKind::Read);
    guard(fill->getRawDestUse(), fill->getLength(),
          fill->getDestAlign().valueOrOne(), AccessKind::Write);
  }
}

Value *Retargeter::nextSite() {
  cooperative.insert(b.GetInsertBlock()->getParent());
  return b.getInt32(++sites);
}

Value *Retargeter::emulateShuffle(IntrinsicInst &call, ShuffleKind kind) {
  auto *members = dyn_cast<ConstantInt>(call.getArgOperand(0));
  if (!members || !members->isMinusOne())
    return nullptr;
  Value *bits = b.CreateBitCast(call.getArgOperand(1), b.getInt32Ty());
  return b.CreateBitCast(
      callHook(Processor::shuffle, b.getInt32Ty(),
               {nextSite(), b.getInt32(to_underlying(kind)), bits,
                call.getArgOperand(2), call.getArgOperand(3)}),
      call.getType());
}

Value *Retargeter::emulateCopy(IntrinsicInst &call, uint32_t bytes) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(call.getArgOperand(0), objects, /*LI=*/nullptr,
                       /*MaxLookup=*/0);
  Value *size = b.getInt32(bytes), *site = nextSite();
  ++sites;
  noteShared(objects, size, Align(bytes));
  return callHook(Processor::copyAsync, b.getVoidTy(),
                  {call.getArgOperand(0), call.getArgOperand(1), size,
                   call.arg_size() > 2 ? call.getArgOperand(2) : size, site});
}

/// Of two operands, the first goes into the upper half.
Value *Retargeter::emulateRounding(IntrinsicInst &call, Precision precision) {
  Value *bits = b.getInt32(0);
  for (Value *operand : call.args())
    bits =
        b.CreateOr(b.CreateShl(bits, 16),
                   callHook(Processor::round, b.getInt32Ty(),
                            {b.getInt32(to_underlying(precision)), operand}));
  return b.CreateBitCast(bits, call.getType());
}

Value *Retargeter::emulateProduct(IntrinsicInst &call, Precision precision) {
  constexpr unsigned words = sizeof(Fragment) / 4,
                     firstSum = offsetof(Fragment, sums) / 4;
  Value *&fragment = fragmentOf[call.getFunction()];
  if (!fragment)
    fragment = IRBuilder<>(&call.getFunction()->front().front())
                   .CreateAlloca(ArrayType::get(b.getInt32Ty(), words));
  auto getWord = [&](unsigned index) {
    return b.CreateConstGEP1_32(b.getInt32Ty(), fragment, index);
  };
  for (unsigned index = 0; index < words; ++index)
    b.CreateStore(b.CreateBitCast(call.getArgOperand(index), b.getInt32Ty()),
                  getWord(index));
  callHook(Processor::multiply, b.getVoidTy(),
           {nextSite(), b.getInt32(to_underlying(precision)), fragment});
  Value *sums = PoisonValue::get(call.getType());
  for (unsigned index = firstSum; index < words; ++index)
    sums = b.CreateInsertValue(
        sums, b.CreateLoad(b.getFloatTy(), getWord(index)), index - firstSum);
  return sums;
}

Value *Retargeter::emulate(IntrinsicInst &call) {
  auto read = [&](cuda::Register name) {
    return callHook(Processor::readRegister, b.getInt32Ty(),
                    b.getInt32(to_underlying(name)));
  };
  switch (call.getIntrinsicID()) {
  case Intrinsic::nvvm_read_ptx_sreg_tid_x:
    return read(cuda::Register::Thread);
  case Intrinsic::nvvm_read_ptx_sreg_laneid:
    return read(cuda::Register::Lane);
  case Intrinsic::nvvm_read_ptx_sreg_ctaid_x:
    return read(cuda::Register::Block);
  case Intrinsic::nvvm_read_ptx_sreg_ntid_x:
    return read(cuda::Register::Threads);
  case Intrinsic::nvvm_read_ptx_sreg_nctaid_x:
    return read(cuda::Register::Blocks);
  case Intrinsic::nvvm_barrier_cta_sync_aligned_all:
    return callHook(Processor::barrier, b.getVoidTy(), nextSite());
  case Intrinsic::nvvm_shfl_sync_up_i32:
  case Intrinsic::nvvm_shfl_sync_up_f32:
    return emulateShuffle(call, ShuffleKind::Up);
  case Intrinsic::nvvm_shfl_sync_down_i32:
  case Intrinsic::nvvm_shfl_sync_down_f32:
    return emulateShuffle(call, ShuffleKind::Down);
  case Intrinsic::nvvm_shfl_sync_bfly_i32:
  case Intrinsic::nvvm_shfl_sync_bfly_f32:
    return emulateShuffle(call, ShuffleKind::Butterfly);
  case Intrinsic::nvvm_shfl_sync_idx_i32:
  case Intrinsic::nvvm_shfl_sync_idx_f32:
    return emulateShuffle(call, ShuffleKind::Index);
  case Intrinsic::nvvm_cp_async_ca_shared_global_4:
  case Intrinsic::nvvm_cp_async_ca_shared_global_4_s:
    return emulateCopy(call, 4);
  case Intrinsic::nvvm_cp_async_ca_shared_global_8:
  case Intrinsic::nvvm_cp_async_ca_shared_global_8_s:
    return emulateCopy(call, 8);
  case Intrinsic::nvvm_cp_async_cg_shared_global_16:
  case Intrinsic::nvvm_cp_async_cg_shared_global_16_s:
    return emulateCopy(call, 16);
  case Intrinsic::nvvm_cp_async_commit_group:
    return callHook(Processor::commitCopies, b.getVoidTy(), {});
  case Intrinsic::nvvm_cp_async_wait_group:
    return callHook(Processor::waitForCopies, b.getVoidTy(),
                    call.getArgOperand(0));
  case Intrinsic::nvvm_f2tf32_rna:
    return emulateRounding(call, Precision::TF32);
  case Intrinsic::nvvm_ff2f16x2_rn:
    return emulateRounding(call, Precision::F16);
  case Intrinsic::nvvm_ff2bf16x2_rn:
    return emulateRounding(call, Precision::BF16);
  case Intrinsic::nvvm_mma_m16n8k8_row_col_tf32:
    return emulateProduct(call, Precision::TF32);
  case Intrinsic::nvvm_mma_m16n8k16_row_col_f32_f32:
    return emulateProduct(call, Precision::F16);
  case Intrinsic::nvvm_mma_m16n8k16_row_col_bf16:
    return emulateProduct(call, Precision::BF16);
  case Intrinsic::fmuladd:
    // A GPU always fuses it.
    return b.CreateFMA(call.getArgOperand(0), call.getArgOperand(1),
                       call.getArgOperand(2));
  default:
    return nullptr;
  }
}

Error Retargeter::rewrite(Instruction &instruction) {
  b.SetInsertPoint(&instruction);
  guardAccesses(instruction);
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!call)
    return Error::success();
  if (auto *intrinsic = dyn_cast<IntrinsicInst>(call)) {
    if (Value *value = emulate(*intrinsic)) {
      call->replaceAllUsesWith(value);
      call->eraseFromParent();
      return Error::success();
    }
  }
  // The host's libraries must not stand in for what a GPU would lack.
  Function *callee = call->getCalledFunction();
  if (callee && (!callee->isDeclaration() ||
                 (callee->isIntrinsic() && !callee->isTargetIntrinsic())))
    return Error::success();
  return internalError(
      "the simulator cannot run the call to " +
      (callee ? "'" + callee->getName().str() + "'" : "inline assembly") +
      " in '" + call->getFunction()->getName() + "'");
}

KernelNeeds Retargeter::getNeeds(Function &kernel) {
  KernelNeeds needs;
  const DataLayout &layout = module.getDataLayout();
  needs.parameterBytes = layout.getTypeAllocSize(kernel.getParamByValType(0));
  needs.maxThreads =
      kernel.getFnAttributeAsParsedInteger("nvvm.maxntid", UINT64_MAX);

  SmallSetVector<Function *, 8> reached;
  SmallPtrSet<const GlobalVariable *, 4> variables;
  reached.insert(&kernel);
  for (size_t index = 0; index < reached.size(); ++index) {
    Function *function = reached[index];
    needs.isCooperative |= cooperative.contains(function);
    variables.insert_range(sharedOf.lookup(function));
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->getCalledFunction())
        reached.insert(call->getCalledFunction());
  }
  for (const GlobalVariable *variable : variables)
    needs.sharedBytes += layout.getTypeAllocSize(variable->getValueType());
  return needs;
}

void Retargeter::placeSharedVariables() {
  const DataLayout &layout = module.getDataLayout();
  std::vector<SharedVariable> variables;
  for (auto [variable, cell] : cellOf) {
    Constant *start = b.getInt64(Place::getStart(variables.size()));
    variables.push_back(
        {variable->getName().str(),
         layout.getTypeAllocSize(variable->getValueType()),
         variable->getAlign()
             .value_or(layout.getABITypeAlign(variable->getValueType()))
             .value(),
         Log2(cell)});
    variable->replaceAllUsesWith(
        ConstantExpr::getIntToPtr(start, variable->getType()));
    variable->eraseFromParent();
  }
  processor.setSharedVariables(variables);
}

Expected<StringMap<KernelNeeds>> Retargeter::run() {
  for (GlobalVariable &variable : module.globals())
    if (isShared(&variable))
      cellOf[&variable] = Align(16);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    scalarizeMaskedAccesses(function);
    for (Instruction &instruction :
         make_early_inc_range(instructions(function)))
      if (Error error = rewrite(instruction))
        return error;
  }

  StringMap<KernelNeeds> needs;
  for (Function &function : module) {
    if (!isKernel(function))
      continue;
    if (function.arg_size() != 1 || !function.getArg(0)->hasByValAttr())
      return internalError("'" + function.getName() +
                           "' must take one parameter, by value");
    needs[function.getName()] = getNeeds(function);
    function.setCallingConv(CallingConv::C);
    function.setAttributes({});
  }
  placeSharedVariables();
  return needs;
}

Expected<StringMap<KernelNeeds>> cuda::retarget(Module &module,
                                                const TargetMachine &host,
                                                Processor &processor) {
  Expected<StringMap<KernelNeeds>> needs = Retargeter(module, processor).run();
  module.setTargetTriple(host.getTargetTriple());
  module.setDataLayout(host.createDataLayout());
  for (Function &function : module) {
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
    // The host's code generator may call the C library's function of that name.
    if (function.hasLocalLinkage())
      function.setName("device." + function.getName());
  }
  return needs;
}
