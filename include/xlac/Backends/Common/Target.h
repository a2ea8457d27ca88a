//===- Target.h - LLVM's code generators ----------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_TARGET_H
#define XLAC_BACKENDS_COMMON_TARGET_H

#include "xlac/Support/LLVM.h"

#include "llvm/Support/CodeGen.h"
#include "llvm/TargetParser/Triple.h"

#include <memory>
#include <string>

namespace llvm {
class Target;
class TargetMachine;
} // namespace llvm

namespace xlac {

/// From `--triple`, which is empty for this machine. One that xlac cannot write
/// objects for is a usage error.
Expected<llvm::Triple> resolveTriple(StringRef name);

/// The CPU whose code runs on every machine of `triple`.
StringRef getBaselineCpu(const llvm::Triple &triple);
/// What the system's ABI needs beyond that CPU's own features.
StringRef getBaselineFeatures(const llvm::Triple &triple);

/// As LLVM takes them: `+avx2,-avx512f`.
std::string getHostFeatures();

/// `triple` comes from resolveTriple(), or is NVPTX.
const llvm::Target &getTarget(const llvm::Triple &triple);

std::unique_ptr<llvm::TargetMachine> createTargetMachine(
    const llvm::Triple &triple, StringRef cpu, StringRef features,
    llvm::CodeGenOptLevel level = llvm::CodeGenOptLevel::Default);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_TARGET_H
