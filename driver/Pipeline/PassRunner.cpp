//===- PassRunner.cpp - Running passes for the driver ---------------------===//

#include "PassRunner.h"

#include "xlac/Driver/Support/DiagnosticPrinter.h"
#include "xlac/Driver/Support/Progress.h"
#include "xlac/Support/Error.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;

/// The passes without which the code is still right.
static constexpr std::array optionalPasses = std::to_array<llvm::StringLiteral>(
    {"assign-layouts", "batch-loop-products", "cancel-relayouts", "cse",
     "find-independent-rows", "fold-constants", "fold-into-weights",
     "fuse-attention", "fuse-reductions", "limit-extents", "narrow-products",
     "parallelize-reductions", "restore-dilation", "share-weights",
     "simplify-algebra", "sink-transposes", "split-depth", "unroll-loops",
     "use-winograd"});

Error xlac::disablePasses(MLIRContext &context, ArrayRef<std::string> names) {
  // Released builds may name fold-symmetry, which no longer exists.
  for (StringRef name : names)
    if (!llvm::is_contained(optionalPasses, name) && name != "fold-symmetry")
      return usageError("--disable-pass: '" + name +
                        "' is not one of the optional passes: " +
                        llvm::join(optionalPasses, ", "));
  if (names.empty())
    return Error::success();
  context.registerActionHandler(
      [names](function_ref<void()> perform, const tracing::Action &action) {
        const auto *execution = dyn_cast<PassExecutionAction>(&action);
        if (!execution ||
            !llvm::is_contained(names, execution->getPass().getArgument()))
          perform();
      });
  return Error::success();
}

namespace {
struct PassObserver : PassInstrumentation {
  explicit PassObserver(function_ref<void(StringRef)> afterPass)
      : afterPass(afterPass) {}

  void runAfterPass(Pass *pass, Operation *) override {
    // A pass without a name is an adaptor, which only runs other passes.
    if (!pass->getArgument().empty())
      afterPass(pass->getArgument());
  }

  function_ref<void(StringRef)> afterPass;
};
} // namespace

Error xlac::runPipeline(ModuleOp module, Phase phase,
                        function_ref<void(OpPassManager &)> build,
                        function_ref<void(StringRef)> afterPass,
                        const DiagnosticPrinter &diagnostics) {
  progress::set(getName(phase));
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  // Verifying a large module takes as long as a pass, so it is done once.
  passes.enableVerifier(false);
  if (afterPass)
    passes.addInstrumentation(std::make_unique<PassObserver>(afterPass));
  build(passes);
  bool hasFailed = failed(passes.run(module));
  if (diagnostics.hasSeenError())
    return refusal("");
  if (hasFailed)
    return internalError("the " + getName(phase) +
                         " phase failed without a reason");
  if (failed(verify(module)))
    return internalError("the " + getName(phase) + " phase left invalid IR");
  return Error::success();
}
