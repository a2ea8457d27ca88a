//===- Seeding.cpp - Where a compiled model finds its seed ----------------===//

#include "xlac/Backends/Common/Seeding.h"

#include "xlac/Backends/Common/Globals.h"

#include "llvm/IR/IRBuilder.h"

using namespace xlac;

/// Defines `xlac_NAME` as the address of the C library's function NAME, or as
/// null.
static void defineSource(llvm::Module &module, StringRef name,
                         llvm::FunctionType *type, bool isUsed) {
  llvm::Constant *address = llvm::ConstantPointerNull::get(
      llvm::PointerType::getUnqual(module.getContext()));
  // Without an operating system the C library may lack the function. A weak
  // reference still links, and finds one that the program itself provides.
  bool isWeak = module.getTargetTriple().isOSUnknown();
  if (isUsed)
    address =
        llvm::Function::Create(type,
                               isWeak ? llvm::GlobalValue::ExternalWeakLinkage
                                      : llvm::GlobalValue::ExternalLinkage,
                               name, module);
  defineGlobal(module, ("xlac_" + name).str(), address);
}

void xlac::defineSeeding(llvm::Module &module, const Program &program,
                         std::vector<std::string> &messages) {
  xlac_seed row = {};
  bool needsEntropy = false;
  if (const std::optional<Seed> &seed = program.seed) {
    needsEntropy = !seed->value;
    row = {.offset = static_cast<uint64_t>(seed->offset),
           .value = seed->value.value_or(0),
           .is_present = true,
           .is_fixed = !needsEntropy,
           .failure = static_cast<uint32_t>(messages.size())};
  }
  defineTable<xlac_seed>(module, "xlac_seed", row);
  if (needsEntropy)
    messages.emplace_back(
        "the system gives no entropy for the model's random numbers; give a "
        "seed in the context's extras, or compile with --seed");

  llvm::IRBuilder<> b(module.getContext());
  auto getType = [&](ArrayRef<llvm::Type *> parameters) {
    return llvm::FunctionType::get(b.getInt32Ty(), parameters,
                                   /*isVarArg=*/false);
  };
  const llvm::Triple &triple = module.getTargetTriple();
  bool hasRandS = triple.isOSWindows() && !triple.isWindowsCygwinEnvironment();
  defineSource(module, "getentropy", getType({b.getPtrTy(), b.getInt64Ty()}),
               needsEntropy && !hasRandS);
  defineSource(module, "rand_s", getType(b.getPtrTy()),
               needsEntropy && hasRandS);
}
