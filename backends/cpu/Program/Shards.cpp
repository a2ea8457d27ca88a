//===- Shards.cpp - Compiles kernels on several cores ---------------------===//
//
// LLVM writes one object from one module, on one thread. So each shard becomes
// assembly on a thread of its own, and the module of the tables includes that.
// This needs no linker, and works for every object format.
//
//===----------------------------------------------------------------------===//

#include "Shards.h"

#include "Fragment.h"
#include "Runtime.h"

#include "xlac/Backends/Common/Codegen.h"
#include "xlac/Backends/Common/Dump.h"
#include "xlac/Backends/Common/Optimize.h"
#include "xlac/Backends/Common/Outlining.h"
#include "xlac/Backends/Cpu/Passes.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace xlac;
using namespace xlac::cpu;

/// Setting LLVM up for a shard takes as long as compiling a small kernel.
static constexpr size_t leastKernelsPerShard = 3, maxShards = 64;
/// Fewer than these compile in about a tenth of a second.
static constexpr size_t leastSharedInstructions = 8000;

Shards::Shards(const Program &program, const CompileOptions &options)
    : program(program), options(options),
      pool(llvm::hardware_concurrency(options.jobs)),
      kernels(program.kernels.size()) {
  size_t size = std::max<size_t>(leastKernelsPerShard,
                                 llvm::divideCeil(kernels.size(), maxShards));
  for (size_t begin = 0; begin < kernels.size(); begin += size) {
    Shard &shard = shards.emplace_back();
    shard.begin = begin;
    shard.end = std::min(begin + size, kernels.size());
  }
}

Error Shards::forEach(function_ref<Error(Shard &)> work) {
  std::vector<std::optional<Error>> errors(shards.size());
  for (size_t index : llvm::seq(shards.size()))
    pool.async([&, index] { errors[index].emplace(work(shards[index])); });
  pool.wait();
  Error all = Error::success();
  for (std::optional<Error> &error : errors)
    all = llvm::joinErrors(std::move(all), std::move(*error));
  return all;
}

Error Shards::emit(Shard &shard) {
  auto ops =
      ArrayRef(program.kernels).take_front(shard.end).drop_front(shard.begin);
  mlir::OwningOpRef<mlir::ModuleOp> module =
      outlineKernels(*ops.front()->getContext(), ops, shard.begin);
  if (Error error = emitKernels(*module, createEmitKernels()))
    return error;
  size_t index = shard.begin;
  for (mlir::Operation &function : *module->getBody())
    if (std::optional<KernelInfo> info = KernelInfo::of(&function))
      kernels[index++] = *info;
  if (!options.dumpFolder.empty())
    llvm::raw_string_ostream(shard.log) << *module << '\n';
  shard.context = std::make_unique<llvm::LLVMContext>();
  return lowerKernels(*module, createLowerKernels(), *shard.context)
      .moveInto(shard.code);
}

Error Shards::emit() {
  if (!shards.empty()) {
    mlir::MLIRContext &context = *program.kernels.front()->getContext();
    // The passes would load their dialects, which is not safe on several
    // threads.
    mlir::DialectRegistry registry;
    registerKernelDialects(registry);
    context.appendDialectRegistry(registry);
    context.loadAllAvailableDialects();
    // The context locks its tables only while it has a pool.
    context.setThreadPool(pool);
    llvm::scope_exit restore([&] { context.disableMultithreading(); });
    if (Error error = forEach([&](Shard &shard) { return emit(shard); }))
      return error;
  }
  return dump(options.dumpFolder, "kernels.mlir", [&](llvm::raw_ostream &os) {
    for (Shard &shard : shards)
      os << std::exchange(shard.log, "");
  });
}

bool Shards::hasFloatArithmetic() const {
  auto isFloat = [](const llvm::Value *value) {
    return value->getType()->isFPOrFPVectorTy();
  };
  for (const Shard &shard : shards)
    for (const llvm::Function &function : *shard.code)
      for (const llvm::Instruction &op : llvm::instructions(function))
        if (isa<llvm::BinaryOperator, llvm::CallInst, llvm::CastInst,
                llvm::CmpInst>(op) &&
            (isFloat(&op) || llvm::any_of(op.operands(), isFloat)))
          return true;
  return false;
}

bool Shards::areWorthSharing() const {
  size_t instructions = 0;
  for (const Shard &shard : shards)
    instructions += shard.code->getInstructionCount();
  return shards.size() > 1 && instructions >= leastSharedInstructions;
}

Error Shards::linkInto(llvm::Module &module) {
  // Bitcode is the way from one LLVMContext to another.
  for (Shard &shard : shards) {
    SmallVector<char, 0> bitcode;
    llvm::raw_svector_ostream os(bitcode);
    llvm::WriteBitcodeToFile(*shard.code, os);
    if (Error error = linkBitcode(module, os.str()))
      return error;
  }
  return Error::success();
}

Error Shards::assemble(Shard &shard) {
  llvm::Module &code = *shard.code;
  std::unique_ptr<llvm::TargetMachine> machine =
      createTargetMachine(options.machine);
  code.setSourceFileName("");
  code.setTargetTriple(machine->getTargetTriple());
  code.setDataLayout(machine->createDataLayout());
  if (Error error = linkRuntime(code, options.machine, /*onlyNeeded=*/true))
    return error;

  SmallVector<llvm::GlobalValue *> entries;
  for (size_t index : llvm::seq(shard.begin, shard.end))
    entries.push_back(code.getFunction(getKernelName(index)));
  // A table in another module has their addresses, so they must stay, and need
  // landing pads.
  llvm::internalizeModule(code,
                          [](const llvm::GlobalValue &) { return false; });
  llvm::appendToCompilerUsed(code, entries);
  if (Error error = optimize(code, *machine))
    return error;
  protectFunctions(code);
  if (!options.dumpFolder.empty())
    llvm::raw_string_ostream(shard.log) << code;

  if (Error error = generateFragment(code, std::move(machine),
                                     &shard - shards.data(), entries)
                        .moveInto(shard.assembly))
    return error;
  shard.code.reset();
  shard.context.reset();
  return Error::success();
}

Error Shards::assembleInto(llvm::Module &module, std::string &log) {
  std::atomic<size_t> done = 0;
  if (Error error = forEach([&](Shard &shard) {
        Error failure = assemble(shard);
        if (options.progress)
          options.progress(done += shard.end - shard.begin, kernels.size());
        return failure;
      }))
    return error;
  for (Shard &shard : shards) {
    module.appendModuleInlineAsm(std::exchange(shard.assembly, ""));
    log += shard.log;
  }
  return Error::success();
}
