//===- Support.h - What the fuzzers share -----------------------*- C++ -*-===//

#ifndef XLAC_TEST_FUZZ_SUPPORT_H
#define XLAC_TEST_FUZZ_SUPPORT_H

#include "xlac/Support/LLVM.h"

#include "mlir/IR/MLIRContext.h"

namespace xlac::fuzz {

/// Writes a file in a folder of this process, and returns its path.
std::string writeFile(StringRef name, StringRef content);

/// A context that drops its diagnostics.
std::unique_ptr<mlir::MLIRContext> createContext();

/// What each fuzzer defines. An error is a refusal, which is right for most
/// inputs.
Error parse(StringRef data);

} // namespace xlac::fuzz

#endif // XLAC_TEST_FUZZ_SUPPORT_H
