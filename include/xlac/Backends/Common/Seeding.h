//===- Seeding.h - Where a compiled model finds its seed ------------------===//

#ifndef XLAC_BACKENDS_COMMON_SEEDING_H
#define XLAC_BACKENDS_COMMON_SEEDING_H

#include "xlac/Backends/Common/Program.h"

#include "llvm/IR/Module.h"

namespace xlac {

/// Defines the globals that Extras.inc declares. If `model_init` can fail to
/// find a seed, that gets the next status, and its text joins `messages`.
void defineSeeding(llvm::Module &module, const Program &program,
                   std::vector<std::string> &messages);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_SEEDING_H
