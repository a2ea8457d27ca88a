//===- TargetBackend.h - How a back end shapes the pipeline ---------------===//

#ifndef XLAC_PASSES_TARGETBACKEND_H
#define XLAC_PASSES_TARGETBACKEND_H

#include "xlac/Passes/Fusion/Options.h"
#include "xlac/Support/LLVM.h"

#include "mlir/Pass/PassManager.h"

namespace xlac {

/// A back end as the phases see it. The shared passes never ask which back end
/// they serve: it adds passes of its own at the extension points below, and
/// sets the options of theirs.
class TargetBackend {
public:
  virtual ~TargetBackend() = default;

  /// The name that `--target` takes.
  virtual StringRef getName() const = 0;

  /// Makes the back end's passes known to MLIR's pipeline parser.
  virtual void registerPasses() const = 0;

  /// Adds the dialects in which the back end writes kernels.
  virtual void registerDialects(mlir::DialectRegistry &registry) const = 0;

  /// At the end of the simplify phase, on the module. No shared pass simplifies
  /// what these passes leave.
  virtual void addPassesAfterSimplify(mlir::OpPassManager &module) const {}

  /// At the start of the fuse phase, on each function, which holds core ops and
  /// no kernels yet.
  virtual void addPassesBeforeFusion(mlir::OpPassManager &function) const {}

  /// On each function, between fuse-reductions and parallelize-reductions.
  virtual void addPassesAfterFusion(mlir::OpPassManager &function) const {}

  virtual FusionOptions getFusionOptions() const { return {}; }
};

} // namespace xlac

#endif // XLAC_PASSES_TARGETBACKEND_H
