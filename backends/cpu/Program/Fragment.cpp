//===- Fragment.cpp - Assembly that another module includes ---------------===//
//
// LLVM names the labels of every module alike. They come from three sources,
// each of which gets the number of the fragment here: the symbols of the IR,
// the numbers of the functions, and the counter of temporary labels.
//
//===----------------------------------------------------------------------===//

#include "Fragment.h"

#include "xlac/Backends/Common/Output.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/MC/MCAsmInfo.h"

using namespace xlac;

/// Fragment n numbers its functions from n + 1 times this. The module that
/// includes the fragments numbers its own from zero.
static constexpr unsigned maxFunctions = 1000000;

namespace {
/// Reaches the settings that MCAsmInfo leaves to its subclasses.
struct AsmSettings : llvm::MCAsmInfo {
  static constexpr auto temporaryPrefix = &AsmSettings::PrivateGlobalPrefix;
  static constexpr auto sharesConstants = &AsmSettings::HasCOFFComdatConstants;
};
} // namespace

/// The labels of basic blocks, constant pools and jump tables hold the number
/// of their function. The code generator uses the functions that it finds.
static void numberFunctions(llvm::Module &module, llvm::MachineModuleInfo &info,
                            unsigned first) {
  assert(module.size() <= maxFunctions && "the numbers would overlap");
  const llvm::TargetMachine &machine = info.getTarget();
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    const llvm::TargetSubtargetInfo &subtarget =
        *machine.getSubtargetImpl(function);
    auto code = std::make_unique<llvm::MachineFunction>(
        function, machine, subtarget, info.getContext(), first++);
    code->initTargetMachineFunctionInfo(subtarget);
    machine.registerMachineRegisterInfoCallback(*code);
    info.insertFunction(function, std::move(code));
  }
}

/// Drops what an object must say only once, and the including module says:
/// COFF's flags, or ELF's note of properties.
static StringRef dropPreamble(StringRef assembly) {
  if (size_t flags = assembly.rfind("@feat.00"); flags != StringRef::npos)
    return assembly.substr(flags).split('\n').second;
  if (size_t note = assembly.find(".note.gnu.property");
      note != StringRef::npos)
    return assembly.substr(assembly.find("\t.text", note));
  return assembly;
}

Expected<std::string>
cpu::generateFragment(llvm::Module &module,
                      std::unique_ptr<llvm::TargetMachine> machine,
                      unsigned number, ArrayRef<llvm::GlobalValue *> entries) {
  std::string tag = "_s" + std::to_string(number);
  for (llvm::GlobalValue &value : module.global_values())
    if (value.hasLocalLinkage() && !llvm::is_contained(entries, &value))
      value.setName(value.getName() + tag);

  auto &settings = const_cast<llvm::MCAsmInfo &>(*machine->getMCAsmInfo());
  std::string prefix = (settings.getPrivateGlobalPrefix() + tag + "_").str();
  settings.*AsmSettings::temporaryPrefix = prefix;
  // COFF would name each constant by its value, for the linker to merge.
  settings.*AsmSettings::sharesConstants = false;

  auto info =
      std::make_unique<llvm::MachineModuleInfoWrapperPass>(machine.get());
  numberFunctions(module, info->getMMI(), (number + 1) * maxFunctions);

  llvm::SmallString<0> text;
  llvm::raw_svector_ostream os(text);
  if (Error error =
          generateCode(module, *machine, llvm::CodeGenFileType::AssemblyFile,
                       os, info.release()))
    return error;
  return dropPreamble(text).str();
}
