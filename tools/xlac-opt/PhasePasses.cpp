//===- PhasePasses.cpp - Each phase as one pass ---------------------------===//

#include "PhasePasses.h"

#include "xlac/Backends/Backends.h"
#include "xlac/Dialect/Core/Target.h"
#include "xlac/Passes/Graph/Selection.h"
#include "xlac/Passes/Phases.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace xlac;

namespace {
/// This is a pass, not a pipeline, because the back end is known only once the
/// module has been read.
class PhasePass : public PassWrapper<PhasePass, OperationPass<ModuleOp>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PhasePass)

  explicit PhasePass(Phase phase)
      : phase(phase), argument((xlac::getName(phase) + "-phase").str()) {}

  StringRef getArgument() const override { return argument; }
  StringRef getDescription() const override { return getSummary(phase); }

  void getDependentDialects(DialectRegistry &registry) const override {
    for (const TargetBackend *backend : getTargetBackends())
      build(*backend).getDependentDialects(registry);
  }

  void runOnOperation() override {
    const TargetBackend *backend = findTargetBackend(getOperation());
    if (!backend) {
      getOperation().emitError()
          << "there is no back end "
          << getOperation()->getAttr(core::backendAttrName);
      return signalPassFailure();
    }
    OpPassManager passes = build(*backend);
    if (failed(runPipeline(passes, getOperation())))
      return signalPassFailure();
    // Otherwise xlac would resume from the phase at which it wrote the module.
    if (getOperation()->hasAttr(phaseAttrName))
      setFinishedPhase(getOperation(), phase);
  }

private:
  OpPassManager build(const TargetBackend &backend) const {
    OpPassManager passes(ModuleOp::getOperationName());
    buildPhase(phase, passes, Selection(), backend);
    return passes;
  }

  Phase phase;
  std::string argument;
};
} // namespace

void xlac::registerPhasePasses() {
  for (Phase phase : getPhasesBetween(Phase::Import))
    registerPass([phase] { return std::make_unique<PhasePass>(phase); });
}
