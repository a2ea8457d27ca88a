//===- Phases.h - The phases between import and a back end ----------------===//

#ifndef XLAC_PASSES_PHASES_H
#define XLAC_PASSES_PHASES_H

#include "xlac/Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Pass/PassManager.h"

namespace xlac {

struct Selection;
class TargetBackend;

/// A step of compilation, after which it can stop and later resume. Phases
/// compare by the order in which they run. `Import` reads the model, and is the
/// only one that is not a pipeline of passes.
enum class Phase : uint8_t {
  Import,
  Graph,
  Legalize,
  Simplify,
  Fuse,
  Schedule
};

inline constexpr Phase lastPhase = Phase::Schedule;

/// The name that `--stop-after` takes.
StringRef getName(Phase phase);
StringRef getSummary(Phase phase);
std::optional<Phase> parsePhase(StringRef name);

/// The names of all phases, separated by commas.
std::string listPhases();

/// The phases that follow `after`, up to and including `through`.
SmallVector<Phase> getPhasesBetween(Phase after, Phase through = lastPhase);

/// On a module: the last phase that it has been through and, from `Fuse` on,
/// the version of xlac that formed its kernels.
inline constexpr llvm::StringLiteral phaseAttrName = "xlac.phase",
                                     versionAttrName = "xlac.version";

/// Sets those attributes.
void setFinishedPhase(mlir::ModuleOp module, Phase phase);

/// Adds the passes of `phase`, with those that `backend` adds to it.
void buildPhase(Phase phase, mlir::OpPassManager &passes,
                const Selection &selection, const TargetBackend &backend);

/// Adds the dialects that the phases read and write.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes the shared passes known to MLIR's pipeline parser.
void registerPasses();

} // namespace xlac

#endif // XLAC_PASSES_PHASES_H
