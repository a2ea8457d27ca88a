//===- Target.cpp - LLVM's code generators --------------------------------===//

#include "xlac/Backends/Common/Target.h"

#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

#include <mutex>

using namespace xlac;

static bool isSupported(const llvm::Triple &triple) {
  if (triple.getArch() == llvm::Triple::riscv64)
    return triple.isOSBinFormatELF() && !triple.isOSWindows() &&
           !triple.isOSDarwin();
  if ((triple.getArch() != llvm::Triple::x86_64 &&
       triple.getArch() != llvm::Triple::aarch64) ||
      triple.isArm64e() || triple.isWindowsArm64EC() || triple.isX32() ||
      triple.getEnvironment() == llvm::Triple::GNUILP32)
    return false;
  if (triple.isOSWindows())
    return triple.isOSBinFormatCOFF();
  return triple.isOSDarwin() ? triple.isOSBinFormatMachO()
                             : triple.isOSBinFormatELF();
}

Expected<llvm::Triple> xlac::resolveTriple(StringRef name) {
  llvm::Triple triple(name.empty() ? llvm::sys::getProcessTriple()
                                   : llvm::Triple::normalize(name));
  if (!isSupported(triple))
    return usageError(
        "cannot compile for '" +
        (name.empty() ? StringRef(triple.str()) : name) +
        "'; give --triple a 64-bit system on x86_64, aarch64 or riscv64, such "
        "as aarch64-linux-gnu, arm64-apple-macos or x86_64-pc-windows-msvc");
  return triple;
}

StringRef xlac::getBaselineCpu(const llvm::Triple &triple) {
  if (triple.isRISCV())
    return "generic-rv64";
  return triple.isX86() ? "x86-64" : "generic";
}

StringRef xlac::getBaselineFeatures(const llvm::Triple &triple) {
  // RV64GC, which every distribution of Linux assumes.
  return triple.isRISCV() ? "+m,+a,+f,+d,+c" : "";
}

std::string xlac::getHostFeatures() {
  SmallVector<std::string> features;
  for (const auto &feature : llvm::sys::getHostCPUFeatures())
    features.push_back((feature.second ? "+" : "-") + feature.first().str());
  llvm::sort(features);
  return llvm::join(features, ",");
}

const llvm::Target &xlac::getTarget(const llvm::Triple &triple) {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
    llvm::InitializeAllAsmParsers();
  });
  std::string error;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, error);
  assert(target && "LLVM has the targets that xlac supports");
  return *target;
}

std::unique_ptr<llvm::TargetMachine>
xlac::createTargetMachine(const llvm::Triple &triple, StringRef cpu,
                          StringRef features, llvm::CodeGenOptLevel level) {
  llvm::TargetOptions options;
  if (triple.isRISCV())
    options.MCOptions.ABIName = "lp64d";
  return std::unique_ptr<llvm::TargetMachine>(
      getTarget(triple).createTargetMachine(triple, cpu, features, options,
                                            llvm::Reloc::PIC_,
                                            llvm::CodeModel::Small, level));
}
