//===- Target.h - A machine as LLVM sees it -------------------------------===//

#ifndef XLAC_BACKENDS_CPU_PROGRAM_TARGET_H
#define XLAC_BACKENDS_CPU_PROGRAM_TARGET_H

#include "Runtime/Tables.h"

#include "xlac/Backends/Cpu/Cpu.h"

namespace llvm {
class MCSubtargetInfo;
} // namespace llvm

namespace xlac::cpu {

/// An instruction set beyond the baseline, and how a machine reports it.
struct Feature {
  /// As LLVM spells it.
  llvm::StringLiteral name;
  xlac_feature_word word;
  unsigned bit;
  /// On x86-64, the register files that the system must save.
  uint64_t savedState = 0;
};

/// Those that compiled code may use and model_init checks for, oldest first.
SmallVector<Feature>
getRequiredFeatures(const llvm::MCSubtargetInfo &subtarget);

/// The other instruction sets of `subtarget`. Kernels gain nothing from them,
/// or model_init cannot check for them, so LLVM must not have them.
SmallVector<StringRef>
getUnusedFeatures(const llvm::MCSubtargetInfo &subtarget);

/// `machine` without the instruction sets for narrow numbers that `program` has
/// no use for, so that it is not refused for lack of them.
Machine withoutIdleFeatures(Machine machine, const Program &program);

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PROGRAM_TARGET_H
