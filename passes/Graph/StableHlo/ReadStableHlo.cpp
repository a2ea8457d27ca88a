//===- ReadStableHlo.cpp - Open the programs of XlaCallModule nodes -------===//

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Legalize/Registry.h"
#include "xlac/StableHlo/Artifact.h"
#include "xlac/Support/Error.h"

#include "mlir/IR/Builders.h"

namespace xlac {
#define GEN_PASS_DEF_READSTABLEHLOPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

/// The versions of the node. An earlier one has a program that only the
/// TensorFlow of its day can read.
static constexpr int64_t firstVersion = 4, lastVersion = 10;

namespace {
struct ReadStableHloPass
    : xlac::impl::ReadStableHloPassBase<ReadStableHloPass> {
  void runOnOperation() override;
};
} // namespace

static SmallVector<StringRef> getStrings(graph::NodeOp node, StringRef name) {
  SmallVector<StringRef> strings;
  if (auto list = node.getAttrs().getAs<ArrayAttr>(name))
    for (Attribute item : list)
      if (auto text = dyn_cast<StringAttr>(item))
        strings.push_back(text);
  return strings;
}

static Error checkVersion(graph::NodeOp node) {
  auto stated = node.getAttrs().getAs<IntegerAttr>("version");
  int64_t version = stated ? stated.getValue().getSExtValue() : 0;
  if (version >= firstVersion && version <= lastVersion)
    return Error::success();
  return refusal("the StableHLO program is called in version " +
                 Twine(version) + " of JAX's convention, and xlac knows " +
                 Twine(firstVersion) + " to " + Twine(lastVersion) +
                 "; export the model with " +
                 (version < firstVersion ? "a newer" : "an older") + " JAX");
}

static Expected<FlatSymbolRefAttr> readProgram(graph::NodeOp node,
                                               StringRef artifact,
                                               StringRef prefix,
                                               SymbolTable &library) {
  if (Error error = checkVersion(node))
    return error;
  hlo::ConversionOptions options = {
      .prefix = prefix,
      .checksShapes = !llvm::is_contained(getStrings(node, "disabled_checks"),
                                          "shape_assertions"),
      .isKnownOp = isSupportedOp};
  // The program for a CPU serves every target, since its custom calls are those
  // that xlac has.
  SmallVector<StringRef> platforms = getStrings(node, "platforms");
  size_t chosen = llvm::find(platforms, "CPU") - platforms.begin();
  if (chosen == platforms.size() && !platforms.empty()) {
    chosen = 0;
    options.otherPlatform = platforms.front();
  }
  if (platforms.size() > 1)
    options.platform = chosen;
  return hlo::convertArtifact(artifact, options, library);
}

void ReadStableHloPass::runOnOperation() {
  SmallVector<graph::NodeOp> nodes;
  getOperation().walk([&](graph::NodeOp node) {
    if (node.getOp() == "XlaCallModule" &&
        node.getAttrs().getAs<StringAttr>("module"))
      nodes.push_back(node);
  });
  if (nodes.empty())
    return markAllAnalysesPreserved();

  SymbolTable library(getOperation());
  Builder builder(&getContext());
  // A SavedModel repeats a node in each function that was traced from its code.
  DenseMap<DictionaryAttr, NamedAttrList> replacements;
  for (graph::NodeOp node : nodes) {
    auto [entry, isNew] = replacements.try_emplace(node.getAttrs());
    NamedAttrList &attrs = entry->second;
    if (isNew) {
      for (NamedAttribute attr : node.getAttrs())
        if (attr.getName() == "Tout" ||
            attr.getName().strref().starts_with("_"))
          attrs.push_back(attr);
      Expected<FlatSymbolRefAttr> function =
          readProgram(node, node.getAttrs().getAs<StringAttr>("module"),
                      "module" + std::to_string(replacements.size()), library);
      if (function)
        attrs.set("f", *function);
      else
        attrs.set("unreadable",
                  builder.getStringAttr(toString(function.takeError())));
    }
    node.setAttrsAttr(attrs.getDictionary(&getContext()));
  }
}
