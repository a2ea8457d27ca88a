//===- WeightsFile.h - Writes external weights ----------------------------===//

#ifndef XLAC_BACKENDS_COMMON_WEIGHTSFILE_H
#define XLAC_BACKENDS_COMMON_WEIGHTSFILE_H

#include "xlac/Backends/Common/Program.h"

#include "llvm/IR/Module.h"

namespace xlac {

/// Writes the file of a program that has external weights.
void writeWeightsFile(const Program &program, llvm::raw_ostream &os);

/// Defines `xlac_expected_weights` for any program. If its weights are
/// external, each fault of their file gets the next status, and its text joins
/// `messages`.
void defineExpectedWeights(llvm::Module &module, const Program &program,
                           std::vector<std::string> &messages);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_WEIGHTSFILE_H
