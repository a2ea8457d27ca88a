//===- Signatures.cpp - One program for several signatures ----------------===//

#include "Signatures.h"

#include "SignatureOptions.h"
#include "Variants.h"

#include "xlac/Analysis/Work.h"
#include "xlac/Backends/Common/Header.h"
#include "xlac/Backends/Common/Joining.h"
#include "xlac/Dialect/Graph/Cuts.h"
#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Driver/Support/OutputFiles.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Constants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

SignatureSet::Member::Member(Options own, StringRef word, Compilation &model)
    : options(std::move(own)), word(word),
      compilation(
          options,
          {.destinations = model.getDestinations(), .generatesCode = true},
          model) {}

Error SignatureSet::addMembers(StringRef name) {
  const Options &options = model.getOptions();
  if (isStream(options.model))
    return refusal("'" + options.model +
                   "' can be read only once, but each signature needs it; "
                   "copy it to a file");
  if (!options.calibration.empty())
    return usageError("several signatures find their ranges in each run, so "
                      "that they can share their weights; leave --calibration "
                      "out");
  Expected<std::vector<Options>> all =
      distributeOptions(options, model.getChosenSignatures());
  if (!all)
    return all.takeError();
  std::vector<std::string> words = getSignatureWords(
      llvm::map_to_vector(*all, std::mem_fn(&Options::signature)));
  for (auto [own, word] : llvm::zip_equal(*all, words)) {
    if (word != own.signature)
      printMessage("note", "the signature '" + own.signature + "' is run by " +
                               name + "_" + word + "_run");
    if (!own.dumpFolder.empty())
      own.dumpFolder += "/" + word;
    if (Error error = open(members.emplace_back(std::move(own), word, model)))
      return error;
  }
  return Error::success();
}

Error SignatureSet::open(Member &member) {
  if (Error error = member.compilation.configure())
    return error;
  // A size or the node of a bound need only be in one of the signatures.
  Selection &selection = member.compilation.getSelection();
  selection.unusedSizes.clear();
  if (&member == &members.front())
    selection.unusedSizes = model.getSelection().unusedSizes;
  for (GivenBound &bound : selection.bounds)
    bound.isOptional = true;
  // The warnings would be those of the model again.
  ScopedDiagnosticHandler onlyErrors(
      model.getContext(), [](Diagnostic &diagnostic) {
        return failure(diagnostic.getSeverity() == DiagnosticSeverity::Error);
      });
  return member.compilation.runThrough(Phase::Import);
}

static Error blame(Error error, StringRef signature) {
  return llvm::joinErrors(
      std::move(error),
      refusal("cannot compile the signature '" + signature +
              "'; an option for it alone has its key before the name, as in "
              "--feed " +
              graph::quoteForShell((signature + ":NAME=SHAPE").str())));
}

Error SignatureSet::runThrough(Phase phase) {
  for (Member &member : members)
    if (Error error = member.compilation.runThrough(phase))
      return blame(std::move(error), member.options.signature);
  return Error::success();
}

Error SignatureSet::checkBounds() {
  DenseSet<StringRef> nodes;
  for (Member &member : members)
    for (auto [node, most] :
         SizeBounds::of(member.compilation.getModule()).byNode)
      nodes.insert(node);
  for (const GivenBound &bound : model.getSelection().bounds)
    if (StringRef node = TensorName::parse(bound.node).node;
        !bound.node.empty() && !nodes.contains(node))
      return refusal("--bound: none of the signatures has a node named '" +
                     node +
                     "'; for every size that has no bound, use --bound " +
                     Twine(bound.most));
  return Error::success();
}

/// Adds the variables that `compilation` writes if others write those in
/// `written`. Its errors may come of taking a variable for a constant, so they
/// are left to the real legalization.
static void findWrites(Compilation &compilation, VariableNames &written) {
  OwningOpRef<ModuleOp> trial = compilation.getModule().clone();
  core::shareState(*trial, written);
  ScopedDiagnosticHandler silence(trial->getContext(), [](Diagnostic &) {});
  if (llvm::errorToBool(
          compilation.runPhases(*trial, Phase::Graph, Phase::Legalize)))
    return;
  for (VariableOp variable : getEntry(*trial).getOps<VariableOp>()) {
    if (StringAttr name = getSharedName(variable))
      written.insert(name);
    releaseBlob(variable.getInitial());
  }
}

/// Only legalization shows which branches are left, and so what a signature
/// writes. A variable that turns out to be state can open further branches.
void SignatureSet::shareState() {
  VariableNames written;
  // The number of signatures in a row that have been tried with all of those.
  size_t settled = 0;
  for (size_t next = 0; settled < members.size(); ++next) {
    size_t count = written.size();
    findWrites(members[next % members.size()].compilation, written);
    settled = written.size() == count ? settled + 1 : 1;
  }
  for (Member &member : members)
    member.compilation.shareState(written);
}

/// The arithmetic of the ops whose weights get a layout.
static uint64_t countProductFlops(ModuleOp module) {
  uint64_t flops = 0;
  module.walk([&](Operation *op) {
    if (isa<ConvOp, DotOp>(op))
      flops = llvm::SaturatingAdd<uint64_t>(flops, getWork(op).flops);
  });
  return flops;
}

Expected<Program> SignatureSet::join() {
  // The one with the most work comes first, and so decides how the weights are
  // stored.
  SmallVector<std::pair<uint64_t, size_t>> order;
  for (auto [index, member] : llvm::enumerate(members))
    order.emplace_back(countProductFlops(member.compilation.getModule()),
                       index);
  llvm::sort(order, std::greater());

  ProgramJoiner joiner;
  Attribute layouts = DictionaryAttr::get(model.getContext());
  for (size_t index : llvm::make_second_range(order)) {
    Compilation &compilation = members[index].compilation;
    compilation.getEntry()->setAttr(CoreDialect::layoutsAttrName, layouts);
    if (Error error = compilation.runThrough(lastPhase))
      return error;
    Expected<Program> part = buildWithVariants(compilation, layouts);
    if (!part)
      return part;
    joiner.add(*part);
  }

  Program program = joiner.take();
  std::vector<ProgramEntry> entries(members.size());
  for (auto [index, entry] :
       llvm::zip_equal(llvm::make_second_range(order), program.entries)) {
    entry.signature = members[index].options.signature;
    entry.word = members[index].word;
    entries[index] = std::move(entry);
  }
  program.entries = std::move(entries);
  return program;
}

Expected<Program> SignatureSet::build(StringRef name) {
  if (Error error = addMembers(name))
    return error;
  if (Error error = runThrough(Phase::Graph))
    return error;
  if (Error error = checkBounds())
    return error;
  shareState();
  if (Error error = runThrough(Phase::Simplify))
    return error;
  Expected<Program> program = join();
  if (program)
    if (Error error = checkMacros(*program, name))
      return error;
  return program;
}
