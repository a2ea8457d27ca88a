//===- NarrowedModel.h - The reference for a model with rounded numbers ---===//

#ifndef XLAC_DRIVER_RUN_NARROWEDMODEL_H
#define XLAC_DRIVER_RUN_NARROWEDMODEL_H

#include "Comparison.h"
#include "xlac/Driver/Pipeline/Compilation.h"

namespace xlac {

/// Rounds a simplified `module` as `compilation`, which is past the fuse phase,
/// has rounded its own. `prepare` is called when the weights have been shared.
Error narrowLike(Compilation &compilation, mlir::ModuleOp module,
                 function_ref<void()> prepare = {});

/// Interprets a model as `--weights` and `--precision` have left it, before any
/// back end has had a say.
class NarrowedModel {
public:
  /// Rounds a copy of `simplified` with narrowLike().
  static Expected<std::unique_ptr<NarrowedModel>>
  create(Compilation &compilation, mlir::ModuleOp simplified,
         const VerifyOptions &options);

  NarrowedModel(mlir::OwningOpRef<mlir::ModuleOp> narrowed,
                const VerifyOptions &options);
  ~NarrowedModel();

  mlir::ModuleOp getModule() const { return *module; }

  /// Makes the next run.
  Expected<SmallVector<Expectation>> expect(ArrayRef<Tensor> inputs,
                                            Unbounded unbounded);

  /// Widens what the last run `expected` by the effect of codes that rounding
  /// may flip, until it admits `actual` or no more can be put down to those.
  void allowForFlips(ArrayRef<Tensor> actual,
                     MutableArrayRef<Expectation> expected);

private:
  Expected<SmallVector<Tensor>> runNudged(double nudge) const;

  mlir::OwningOpRef<mlir::ModuleOp> module;
  const VerifyOptions &options;
  std::unique_ptr<Interpreter> interpreter;
  /// The inputs of the last run, after those of all that its state comes from.
  std::vector<SmallVector<Tensor>> history;
  /// How often the last run has been repeated with a nudge.
  int nudgedRuns = 0;
};

} // namespace xlac

#endif // XLAC_DRIVER_RUN_NARROWEDMODEL_H
