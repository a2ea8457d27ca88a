//===- Output.h - Writes an LLVM module with its weights ------------------===//
//
// The module is optimised and for a 64-bit little-endian target. It reaches
// the program's constants through `extern const char xlac_constants[]`, which
// the functions that write code define, aligned to 64 bytes. Each uses the
// module up.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_OUTPUT_H
#define XLAC_BACKENDS_COMMON_OUTPUT_H

#include "xlac/Backends/Common/Program.h"
#include "xlac/Support/Tensor.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm {
class MachineModuleInfoWrapperPass;
class TargetMachine;
} // namespace llvm

namespace xlac {

enum class Format : uint8_t { Object, SharedLibrary, Assembly, LlvmIr };

/// Writes each constant at its offset.
void writeConstants(const Program &program, llvm::raw_ostream &os);

/// Runs LLVM's code generator on any module, as it is. It takes ownership of
/// `info`, if that is given.
Error generateCode(llvm::Module &module, llvm::TargetMachine &machine,
                   llvm::CodeGenFileType type, llvm::raw_pwrite_stream &os,
                   llvm::MachineModuleInfoWrapperPass *info = nullptr);

/// For ELF, streams the constants to `os` without a copy in memory.
Error writeObject(llvm::Module &module, llvm::TargetMachine &machine,
                  const Program &program, llvm::raw_ostream &os);

/// Links the object with the system's C compiler.
Error writeSharedLibrary(llvm::Module &module, llvm::TargetMachine &machine,
                         const Program &program, llvm::raw_ostream &os);

Error writeCode(llvm::Module &module, llvm::TargetMachine &machine,
                const Program &program, Format format,
                llvm::raw_pwrite_stream &os);

/// The symbol that the run-time code reads the constants from.
inline constexpr llvm::StringLiteral constantsName = "xlac_constants";

/// An object that leaves that symbol undefined, and what to define it as.
Error writeObjectAlone(llvm::Module &module, llvm::TargetMachine &machine,
                       llvm::raw_pwrite_stream &os);
Tensor gatherConstants(const Program &program);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_OUTPUT_H
