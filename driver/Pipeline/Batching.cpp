//===- Batching.cpp - Compiling for a batch size given at run time --------===//

#include "Batching.h"

#include "xlac/Backends/Common/Batch.h"
#include "xlac/Cost/Estimate.h"
#include "xlac/Driver/Pipeline/Devices.h"
#include "xlac/Passes/Legalize/Passes.h"
#include "xlac/Support/Error.h"

#include <cmath>

using namespace mlir;
using namespace xlac;

/// Enough rows for a dense layer to be bound by computing, wherever its weights
/// come from.
static constexpr int64_t ampleRows = 48;

Expected<std::optional<BatchRange>> xlac::resolveBatch(const Options &options,
                                                       Selection &selection) {
  std::optional<BatchRange> batch;
  for (Feed &feed : selection.feeds) {
    if (feed.leastRows == 0)
      continue;
    BatchRange range = {feed.leastRows, feed.shape->front()};
    if (batch && batch != range)
      return usageError("--feed '" + feed.name +
                        "' has another range than an earlier one, but there is "
                        "one size of the batch");
    batch = range;
    if (options.batch > 0)
      feed.shape->front() = options.batch;
  }
  if (options.batch > 0 &&
      (!batch || options.batch < batch->least || options.batch > batch->most))
    return usageError(
        "--batch " + Twine(options.batch) +
        " needs a --feed with a range that holds it, such as 1.." +
        Twine(options.batch) + "x3");
  if (batch &&
      (options.isForCuda() || options.partition || options.wantsReports()))
    return usageError("a range of sizes goes with none of a GPU, --partition, "
                      "--report and --dot; give each --feed one size");
  return batch;
}

static bool isPrime(int64_t number) {
  for (int64_t divisor = 2; divisor * divisor <= number; ++divisor)
    if (number % divisor == 0)
      return false;
  return true;
}

/// A prime above `most` that divides no size or small integer of `function`.
static int64_t chooseMarker(func::FuncOp function, int64_t most) {
  DenseSet<int64_t> numbers;
  for (Value argument : function.getArguments())
    numbers.insert_range(getShape(argument));
  function.walk([&](Operation *op) {
    for (Value result : op->getResults())
      numbers.insert_range(getShape(result));
    auto constant = dyn_cast<core::ConstantOp>(op);
    if (auto integers =
            constant ? dyn_cast<DenseIntElementsAttr>(constant.getValue())
                     : nullptr)
      for (const APInt &integer : integers.isSplat()
                                      ? SmallVector<APInt>{*integers.begin()}
                                      : llvm::to_vector(integers))
        numbers.insert(integer.abs().getLimitedValue(INT64_MAX - 2));
  });
  numbers.erase(0);
  // Small primes would also divide the numbers that only decided a shape.
  int64_t marker = std::max<int64_t>(most, 256) + 1;
  while (!isPrime(marker) || llvm::any_of(numbers, [&](int64_t number) {
    return number % marker == 0;
  }))
    ++marker;
  return marker;
}

static std::vector<Port> makePorts(ArrayRef<std::string> names, TypeRange types,
                                   int64_t marker, int64_t most) {
  std::vector<Port> ports;
  for (auto [name, type] : llvm::zip_equal(names, types)) {
    Port &port = ports.emplace_back(
        name, getDType(type), Shape(cast<RankedTensorType>(type).getShape()));
    port.isBatched = !port.shape.empty() && port.shape.front() == marker;
    if (port.isBatched)
      port.shape.front() = most;
  }
  return ports;
}

/// Returns the inputs and the outputs.
static Expected<std::pair<std::vector<Port>, std::vector<Port>>>
checkRows(Compilation &compilation, int64_t most) {
  int64_t marker = chooseMarker(compilation.getEntry(), most);
  OwningOpRef<ModuleOp> module;
  Error error = compilation.importFor(marker).moveInto(module);
  if (!error)
    error = compilation.runPasses(
        *module, Phase::Legalize, [&](OpPassManager &passes) {
          passes.addPass(createCheckRowsPass({.size = marker, .most = most}));
        });
  if (error)
    return llvm::joinErrors(std::move(error),
                            refusal("a batch size at run time needs rows that "
                                    "are independent, as tried with " +
                                    Twine(marker) +
                                    " of them; give each --feed one size"));
  releaseWeights(*module);
  func::FuncOp function = getEntry(*module);
  return std::pair(makePorts(getFeedNames(compilation.getEntry()),
                             function.getArgumentTypes(), marker, most),
                   makePorts(getFetchNames(compilation.getEntry()),
                             function.getResultTypes(), marker, most));
}

/// Unless it is null, `layouts` is followed, and gains what is newly chosen.
static Expected<OwningOpRef<ModuleOp>> lower(Compilation &compilation,
                                             int64_t rows, Attribute &layouts) {
  Expected<OwningOpRef<ModuleOp>> module = compilation.importFor(rows);
  if (!module)
    return module;
  if (Error error =
          compilation.runPhases(**module, Phase::Graph, Phase::Simplify))
    return error;
  func::FuncOp function = getEntry(**module);
  if (layouts)
    function->setAttr(core::CoreDialect::layoutsAttrName, layouts);
  if (Error error = compilation.runPhases(**module, Phase::Simplify, lastPhase))
    return error;
  layouts = function->getAttr(core::CoreDialect::layoutsAttrName);
  return module;
}

static Expected<double> predictSeconds(Compilation &compilation, int64_t rows) {
  Expected<Device> device =
      findShippedCpu(compilation.getGenerator().getTriple());
  if (!device)
    return device.takeError();
  Attribute none;
  Expected<OwningOpRef<ModuleOp>> module = lower(compilation, rows, none);
  if (!module)
    return module.takeError();
  Expected<cost::Estimate> estimate =
      cost::estimate(**module, *device, /*threads=*/1);
  releaseWeights(**module);
  if (!estimate)
    return estimate.takeError();
  return estimate->seconds;
}

/// A run takes a time for reading the weights and a time for each row, which
/// partly overlap. Two predictions give both.
static Expected<BatchPlan> choosePlan(Compilation &compilation, int64_t least,
                                      int64_t most) {
  constexpr double power = 1.5;
  double one = 0, ample = 0, rows = std::min(most, ampleRows);
  if (Error error = predictSeconds(compilation, 1).moveInto(one))
    return error;
  if (Error error = predictSeconds(compilation, std::min(most, ampleRows))
                        .moveInto(ample))
    return error;
  one = std::pow(one, power);
  double perRow = most == 1 ? one
                            : std::clamp((std::pow(ample, power) - one) /
                                             (std::pow(rows, power) - 1),
                                         0.0, one);
  return BatchPlan::choose(least, most, [&](int64_t count) {
    return std::pow(one - perRow + perRow * std::pow(count, power), 1 / power);
  });
}

Expected<Program> xlac::buildBatchProgram(Compilation &compilation) {
  auto [least, most] = *compilation.getBatch();
  auto ports = checkRows(compilation, most);
  if (!ports)
    return ports.takeError();
  Expected<BatchPlan> plan = choosePlan(compilation, least, most);
  if (!plan)
    return plan.takeError();

  // The largest size comes first, and so decides how the weights are stored.
  BatchBuilder builder(*plan, std::move(ports->first),
                       std::move(ports->second));
  Attribute layouts = DictionaryAttr::get(compilation.getContext());
  for (int64_t rows : plan->sizes) {
    Expected<OwningOpRef<ModuleOp>> module = lower(compilation, rows, layouts);
    if (!module)
      return module.takeError();
    Expected<Program> piece =
        Program::build(compilation.keep(std::move(*module)));
    if (!piece)
      return piece.takeError();
    if (Error error = builder.add(*piece, rows))
      return error;
  }
  return builder.take();
}
