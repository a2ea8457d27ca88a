//===- Variants.cpp - One program with code for several sizes -------------===//
//
// A variant is the same graph, compiled for part of the ranges of its sizes.
// The module for the whole ranges is right at every size, so it is what runs
// where legalization refuses a variant.
//
//===----------------------------------------------------------------------===//

#include "Variants.h"

#include "VariantPlan.h"

#include "xlac/Backends/Common/Joining.h"
#include "xlac/Cost/Estimate.h"
#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Dialect/Core/Rows.h"
#include "xlac/Driver/Pipeline/Devices.h"
#include "xlac/Driver/Pipeline/KeptGraph.h"

#include "llvm/ADT/ScopeExit.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// Whether the outputs of `part` fit the caller's buffers, and the shapes that
/// the caller is told. Knowing more about a size, legalization might have given
/// them another rank, or a bound from elsewhere.
static bool hasFittingOutputs(const Ports &part, const Ports &whole) {
  for (auto [own, port] : llvm::zip_equal(part.outputs, whole.outputs)) {
    if (own.type != port.type || own.shape.size() != port.shape.size())
      return false;
    for (auto [axis, length] : llvm::enumerate(own.shape)) {
      auto isFixed = [&](const Port &which) {
        return which.axes.empty() || which.axes[axis] == fixedAxis;
      };
      if (isFixed(port) ? !isFixed(own) || length != port.shape[axis]
                        : length > port.shape[axis])
        return false;
    }
  }
  return true;
}

/// Has `entry` give the sizes that `whole` computes, ahead of its own. Narrower
/// ranges may have fixed some of them, or shown that they are equal.
static void giveSizesOf(const Ports &whole, func::FuncOp entry) {
  Ports own = Ports::of(entry);
  Operation *end = entry.front().getTerminator();
  SmallVector<Value> values(entry.getArguments().take_back(own.givenCount));
  llvm::append_range(values, end->getOperands().drop_front(own.outputs.size()));

  OpBuilder builder(end);
  CoreBuilder b(builder, end->getLoc());
  ArrayRef<SizeRange> wanted = ArrayRef(whole.sizes).drop_front(own.givenCount);
  SmallVector<Value> added(wanted.size());
  SmallVector<DictionaryAttr> attrs;
  for (auto [slot, port, other] : llvm::enumerate(own.outputs, whole.outputs)) {
    for (auto [axis, number] : llvm::enumerate(other.axes)) {
      int64_t position = number - static_cast<int64_t>(own.givenCount);
      if (position < 0 || added[position])
        continue;
      added[position] = port.axes.empty() || port.axes[axis] == fixedAxis
                            ? b.integerSplat(DType::I64, {}, port.shape[axis])
                            : values[port.axes[axis]];
    }
    for (int64_t &number : port.axes)
      if (std::cmp_greater_equal(number, own.givenCount))
        number += std::ssize(wanted);
    if (!port.axes.empty())
      entry.setResultAttr(slot, Ports::axesAttrName,
                          builder.getDenseI64ArrayAttr(port.axes));
  }
  for (const SizeRange &size : wanted)
    attrs.push_back(builder.getDictionaryAttr(builder.getNamedAttr(
        Ports::sizeAttrName,
        SizeAttr::get(builder.getContext(), "", size.least, size.most))));

  SmallVector<unsigned> positions(added.size(), own.outputs.size());
  (void)entry.insertResults(positions, ValueRange(added).getTypes(), attrs);
  end->insertOperands(own.outputs.size(), added);
}

namespace {
class VariantBuilder {
public:
  VariantBuilder(Compilation &compilation, const Program &whole)
      : compilation(compilation), graph(*compilation.getKeptGraph()),
        whole(whole), ranges(ArrayRef(whole.getPorts().sizes)
                                 .take_front(whole.getPorts().givenCount)) {}

  /// Nothing if the whole program is to run at every size.
  Expected<std::optional<Program>> build(Attribute &layouts);

private:
  Expected<OwningOpRef<ModuleOp>> lower(const SizeRanges &sizes,
                                        Attribute &layouts);
  Expected<double> predict(const Device &device, ArrayRef<int64_t> sizes);
  Expected<std::optional<size_t>> findRows();
  Expected<VariantPlan> plan();

  Compilation &compilation;
  const KeptGraph &graph;
  const Program &whole;
  SizeRanges ranges;
};
} // namespace

/// Null if the graph is at odds with `sizes`, which only the whole reports
/// as a status. `layouts`, if not null, is followed and gains what is chosen.
Expected<OwningOpRef<ModuleOp>> VariantBuilder::lower(const SizeRanges &sizes,
                                                      Attribute &layouts) {
  OwningOpRef<ModuleOp> module = graph.withRanges(sizes);
  {
    ScopedDiagnosticHandler silence(module->getContext(), [](Diagnostic &) {});
    if (llvm::errorToBool(
            compilation.runPhases(*module, Phase::Graph, Phase::Legalize)))
      return nullptr;
  }
  func::FuncOp entry = getEntry(*module);
  if (!entry.getOps<VariableOp>().empty() ||
      !hasFittingOutputs(Ports::of(entry), whole.getPorts()))
    return nullptr;
  giveSizesOf(whole.getPorts(), entry);
  if (layouts)
    entry->setAttr(CoreDialect::layoutsAttrName, layouts);
  if (Error error = compilation.runPhases(*module, Phase::Legalize, lastPhase))
    return error;
  layouts = entry->getAttr(CoreDialect::layoutsAttrName);
  return module;
}

/// Of a compilation for exactly `sizes`; 0 if there is none.
Expected<double> VariantBuilder::predict(const Device &device,
                                         ArrayRef<int64_t> sizes) {
  SizeRanges exact = ranges;
  for (auto [range, size] : llvm::zip_equal(exact, sizes))
    range.least = range.most = size;
  Attribute none;
  Expected<OwningOpRef<ModuleOp>> module = lower(exact, none);
  if (!module)
    return module.takeError();
  if (!*module)
    return 0;
  Expected<cost::Estimate> estimate =
      cost::estimate(**module, device, /*threads=*/1);
  releaseWeights(**module);
  if (!estimate)
    return estimate.takeError();
  return estimate->seconds;
}

/// The size along which runs may be cut. A piece can have fewer rows than any
/// run, and a graph may treat those otherwise: a Squeeze drops a single one. So
/// the proof must hold for them too.
Expected<std::optional<size_t>> VariantBuilder::findRows() {
  auto number =
      compilation.getEntry()->getAttrOfType<IntegerAttr>(rowsAttrName);
  if (!number)
    return std::nullopt;
  size_t rows = number.getInt();
  if (ranges[rows].least <= 1)
    return rows;
  SizeRanges wider = ranges;
  wider[rows].least = 1;
  Attribute none;
  Expected<OwningOpRef<ModuleOp>> module = lower(wider, none);
  if (!module)
    return module.takeError();
  if (!*module)
    return std::nullopt;
  releaseWeights(**module);
  if (getEntry(**module)->getAttr(rowsAttrName) != number)
    return std::nullopt;
  return rows;
}

Expected<VariantPlan> VariantBuilder::plan() {
  std::optional<size_t> rows;
  if (Error error = findRows().moveInto(rows))
    return error;
  Expected<Device> device =
      findShippedCpu(compilation.getGenerator().getTriple());
  if (!device)
    return device.takeError();
  Expected<cost::Estimate> estimate =
      cost::estimate(compilation.getModule(), *device, /*threads=*/1);
  if (!estimate)
    return estimate.takeError();

  Error errors = Error::success();
  auto predictOrNote = [&](ArrayRef<int64_t> sizes) {
    double seconds = 0;
    errors = llvm::joinErrors(std::move(errors),
                              predict(*device, sizes).moveInto(seconds));
    return seconds;
  };
  // The rounds of a loop may be known only at one size.
  double seconds = estimate->guesses.empty()
                       ? estimate->seconds
                       : predictOrNote(llvm::map_to_vector(
                             ranges, std::mem_fn(&SizeRange::most)));
  VariantPlan chosen = VariantPlan::choose(ranges, rows, seconds,
                                           whole.arenaBytes, predictOrNote);
  if (errors)
    return errors;
  return chosen;
}

Expected<std::optional<Program>> VariantBuilder::build(Attribute &layouts) {
  llvm::scope_exit restore([&] { graph.restoreWeights(); });
  Expected<VariantPlan> chosen = plan();
  if (!chosen)
    return chosen.takeError();
  if (!chosen->cutting && chosen->variants.size() <= 1)
    return std::nullopt;

  // The largest comes first, and so decides how the weights are stored.
  ProgramJoiner joiner;
  ArrayRef<SizeRanges> variants = chosen->variants;
  if (!chosen->cutting) {
    graph.restoreWeights();
    joiner.add(whole);
    layouts = compilation.getEntry()->getAttr(CoreDialect::layoutsAttrName);
    variants = variants.drop_back();
  }
  for (const SizeRanges &variant : llvm::reverse(variants)) {
    Expected<OwningOpRef<ModuleOp>> module = lower(variant, layouts);
    if (!module)
      return module.takeError();
    if (!*module && chosen->cutting)
      return std::nullopt;
    if (!*module)
      continue;
    Expected<Program> part =
        Program::build(compilation.keep(std::move(*module)));
    if (!part)
      return part.takeError();
    graph.restoreWeights();
    joiner.add(*part);
  }
  Program program = joiner.takeAsVariants(whole.getPorts());
  program.entries.front().cutting = std::move(chosen->cutting);
  return program;
}

Expected<Program> xlac::buildWithVariants(Compilation &compilation,
                                          Attribute &layouts) {
  Expected<Program> whole = Program::build(compilation.getModule());
  if (!whole)
    return whole;
  if (compilation.getKeptGraph() && whole->stateBytes == 0) {
    // The notes and warnings would be those of the whole again.
    compilation.getDiagnostics().keepOnlyErrors();
    Expected<std::optional<Program>> joined =
        VariantBuilder(compilation, *whole).build(layouts);
    if (!joined)
      return joined.takeError();
    if (*joined)
      return std::move(**joined);
  }
  layouts = compilation.getEntry()->getAttr(CoreDialect::layoutsAttrName);
  return whole;
}

Expected<Program> xlac::buildWithVariants(Compilation &compilation) {
  Attribute layouts = DictionaryAttr::get(compilation.getContext());
  return buildWithVariants(compilation, layouts);
}
