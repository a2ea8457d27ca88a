//===- Phases.cpp - The phases between import and a back end --------------===//

#include "xlac/Passes/Phases.h"

#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Passes/Cluster/Passes.h"
#include "xlac/Passes/External/Passes.h"
#include "xlac/Passes/Fusion/Passes.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Legalize/Passes.h"
#include "xlac/Passes/Narrow/Passes.h"
#include "xlac/Passes/Schedule/Passes.h"
#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Version.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

using namespace xlac;

namespace {
struct PhaseText {
  llvm::StringLiteral name, summary;
};
} // namespace

/// Indexed by Phase.
static constexpr auto texts = std::to_array<PhaseText>({
    {"import", "Read the model"},
    {"graph", "Keep and cluster the nodes that the fetches need"},
    {"legalize", "Turn nodes into core ops of static shape"},
    {"simplify", "Fold constants and remove needless work"},
    {"fuse", "Choose layouts and group ops into kernels"},
    {"schedule", "Order the kernels and lay out the arena"},
});
static_assert(texts.size() == llvm::to_underlying(lastPhase) + 1);

StringRef xlac::getName(Phase phase) {
  return texts[llvm::to_underlying(phase)].name;
}

StringRef xlac::getSummary(Phase phase) {
  return texts[llvm::to_underlying(phase)].summary;
}

std::optional<Phase> xlac::parsePhase(StringRef name) {
  for (auto [index, text] : llvm::enumerate(texts))
    if (text.name == name)
      return static_cast<Phase>(index);
  return std::nullopt;
}

std::string xlac::listPhases() {
  return llvm::join(
      llvm::map_range(texts, [](const PhaseText &text) { return text.name; }),
      ", ");
}

SmallVector<Phase> xlac::getPhasesBetween(Phase after, Phase through) {
  SmallVector<Phase> phases;
  for (int index = llvm::to_underlying(after) + 1;
       index <= llvm::to_underlying(through); ++index)
    phases.push_back(static_cast<Phase>(index));
  return phases;
}

void xlac::setFinishedPhase(mlir::ModuleOp module, Phase phase) {
  mlir::Builder builder(module);
  module->setAttr(phaseAttrName, builder.getStringAttr(getName(phase)));
  if (phase >= Phase::Fuse)
    module->setAttr(versionAttrName, builder.getStringAttr(XLAC_VERSION));
}

void xlac::buildPhase(Phase phase, mlir::OpPassManager &passes,
                      const Selection &selection,
                      const TargetBackend &backend) {
  switch (phase) {
  case Phase::Import:
    return;
  case Phase::Graph:
    return buildGraphPhase(passes, selection);
  case Phase::Legalize:
    return buildLegalizePhase(passes);
  case Phase::Simplify:
    passes.addPass(createHideWeightsPass());
    buildSimplifyPhase(passes, backend);
    return passes.addPass(createRevealWeightsPass());
  case Phase::Fuse:
    passes.addPass(createShareWeightsPass());
    passes.addPass(createNarrowWeightsPass());
    return buildFusionPhase(passes, backend);
  case Phase::Schedule:
    return buildSchedulePhase(passes);
  }
}

void xlac::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<core::CoreDialect, graph::GraphDialect,
                  mlir::func::FuncDialect>();
}

void xlac::registerPasses() {
  registerGraphPasses();
  registerPrunePipeline();
  registerClusterPasses();
  registerLegalizePasses();
  registerExternalPasses();
  registerSimplifyPasses();
  registerNarrowPasses();
  registerFusionPasses();
  registerSchedulePasses();
}
