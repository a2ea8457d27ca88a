//===- Trials.cpp - The inputs on which a model is verified ---------------===//
//
// Evenly spread numbers hide a rewrite that lets an element feel data outside
// its window, or that rounds what was exact. Zeros, integers and outliers show
// it. Likewise the greatest sizes have no padding, and hide a leak from it.
//
//===----------------------------------------------------------------------===//

#include "Trials.h"

#include "Inputs.h"
#include "xlac/Analysis/TripCount.h"
#include "xlac/Analysis/Work.h"
#include "xlac/Driver/Pipeline/Samples.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Error.h"

#include <numeric>
#include <random>

using namespace mlir;
using namespace xlac;

/// A model gets further trials up to this many operations and bytes moved, for
/// which each takes the interpreter about a second.
static constexpr double maxWork = 5e8;

/// How many choices of sizes are tried for a model over `maxWork`, and for any
/// other. A model that refuses nearly all of them gets more, up to the last.
static constexpr size_t fewSizes = 3, usualSizes = 6, mostSizes = 64;

namespace {
/// One way to change random floats in [-1, 1].
struct Variation {
  llvm::StringLiteral kind;
  /// `draw` is a random number that the elements of a pixel or row share.
  double (*change)(double element, uint64_t draw, DType type);
};
} // namespace

static constexpr Variation variations[] = {
    {"sparse",
     [](double x, uint64_t draw, DType) { return draw % 8 == 0 ? x : 0; }},
    {"integer-valued",
     [](double x, uint64_t, DType) { return std::floor(4 * x + 4); }},
    {"outlying", [](double x, uint64_t draw, DType type) {
       return draw % 32 != 0 ? x : x * (type == DType::F16 ? 1e2 : 1e6);
     }}};

static Tensor vary(const Tensor &input, const Variation &variation,
                   std::mt19937_64 &engine) {
  Tensor wide = convert(input, DType::F64).clone();
  int64_t run = input.getRank() > 2 ? input.getShape().back() : 1;
  uint64_t draw = 0;
  for (auto [i, element] : llvm::enumerate(wide.getMutableElements<double>())) {
    if (i % run == 0)
      draw = engine();
    element = variation.change(element, draw, input.getDType());
  }
  return convert(wide, input.getDType());
}

/// Infinite if the data decides how long a loop runs: on unusual data it might
/// never end.
static double getTotalWork(Block &block) {
  double total = 0;
  for (Operation &op : block.without_terminator()) {
    if (auto loop = dyn_cast<core::WhileOp>(op)) {
      std::optional<int64_t> trips = getTripCount(loop).most;
      total += trips ? *trips * getTotalWork(*loop.getBody()) : HUGE_VAL;
    } else if (isa<core::IfOp>(op)) {
      for (Region &region : op.getRegions())
        total += getTotalWork(region.front());
    } else {
      Work work = getWork(&op);
      total += work.flops + work.bytes;
    }
  }
  return total;
}

/// The slots of the floats for which no file is given.
static SmallVector<size_t> findRandomFloats(Compilation &compilation) {
  const std::vector<Feed> &feeds = compilation.getSelection().feeds;
  SmallVector<size_t> slots;
  Ports ports = getPorts(compilation.getEntry());
  for (auto [slot, port] : llvm::enumerate(ports.inputs))
    if (isFloat(port.type) && (slot >= feeds.size() || !feeds[slot].value))
      slots.push_back(slot);
  return slots;
}

/// Distinct values for `ranges`: the greatest, the least, and then others.
static std::vector<Shape> listSizes(ArrayRef<SizeRange> ranges,
                                    std::mt19937_64 &engine) {
  std::vector<Shape> list;
  auto add = [&](function_ref<int64_t(const SizeRange &)> choose) {
    Shape sizes;
    for (const SizeRange &range : ranges)
      sizes.push_back(std::clamp(choose(range), range.least, range.most));
    if (!llvm::is_contained(list, sizes))
      list.push_back(sizes);
  };
  auto draw = [&](const SizeRange &range) -> int64_t {
    return range.least + engine() % (range.most - range.least + 1);
  };
  add([](const SizeRange &range) { return range.most; });
  add([](const SizeRange &range) { return range.least; });
  // An odd size ends within a vector.
  add([](const SizeRange &range) {
    return std::midpoint(range.least, range.most) | 1;
  });
  add([](const SizeRange &range) { return range.least + 1; });
  add([](const SizeRange &range) { return range.most - 1; });
  for (size_t tries = 0; tries < 8 * mostSizes && list.size() < mostSizes;
       ++tries)
    add(draw);
  return list;
}

namespace {
class TrialMaker {
public:
  TrialMaker(Compilation &compilation, const VerifyOptions &options)
      : compilation(compilation), options(options),
        ports(getPorts(compilation.getEntry())),
        interpreter(createInterpreter(compilation.getModule())),
        hasState(!compilation.getEntry().getOps<core::VariableOp>().empty()) {}

  Expected<std::vector<Trial>> run(ArrayRef<SizeRange> ranges);

private:
  Error interpret(Trial &trial);
  Error addSample(ArrayRef<SizeRange> ranges, bool isChosen);
  void addSizes(ArrayRef<int64_t> sizes, bool isChosen);
  void addVariations(const Trial &ordinary);

  Compilation &compilation;
  const VerifyOptions &options;
  Ports ports;
  std::unique_ptr<Interpreter> interpreter;
  bool hasState;
  std::vector<Trial> trials, refused;
};
} // namespace

Error TrialMaker::interpret(Trial &trial) {
  Error error = options.narrowsNumbers()
                    ? interpreter->run(trial.inputs).moveInto(trial.unrounded)
                    : getExpectations(*interpreter, trial.inputs, options,
                                      trial.getRule())
                          .moveInto(trial.expected);
  // A failed run leaves the state unknown, so that is made again.
  if (error && hasState) {
    interpreter = createInterpreter(compilation.getModule());
    for (const Trial &earlier : trials)
      llvm::cantFail(interpreter->run(earlier.inputs));
  }
  return error;
}

/// Adds the first sample of `--calibration`, unless other sizes are chosen.
/// Random data would not keep to the ranges that the samples have set.
Error TrialMaker::addSample(ArrayRef<SizeRange> ranges, bool isChosen) {
  Expected<Samples> samples = Samples::read(options.calibration, ports);
  if (!samples)
    return samples.takeError();
  for (auto [size, range] : llvm::zip_equal(samples->getSizes(), ranges))
    if (size < range.least || size > range.most)
      return Error::success();
  Trial trial;
  trial.origin = "the first sample in '" + options.calibration + "'";
  if (!isChosen)
    trial.sizes = formatChoice(ports, samples->getSizes());
  trial.inputs =
      llvm::map_to_vector(samples->get(0), std::mem_fn(&Tensor::clone));
  if (Error error = interpret(trial))
    return refusal("--calibration: the model fails on sample 0: " +
                   toString(std::move(error)));
  trials.push_back(std::move(trial));
  return Error::success();
}

void TrialMaker::addSizes(ArrayRef<int64_t> sizes, bool isChosen) {
  Trial trial;
  size_t given = countGivenInputs(compilation);
  trial.origin = given == ports.inputs.size() ? "the given inputs"
                 : given == 0                 ? "random inputs"
                                              : "given and random inputs";
  if (!isChosen)
    trial.sizes = formatChoice(ports, sizes);
  // Integers are mostly indices, and some tables have just two rows, or one.
  for (uint64_t integerLimit : {8, 2, 1}) {
    if (integerLimit == 1 && !llvm::is_contained(sizes, 1))
      break;
    trial.inputs = getGivenOrRandomInputs(compilation, sizes, integerLimit);
    Error error = interpret(trial);
    if (!error) {
      trial.refusal.reset();
      trials.push_back(std::move(trial));
      return;
    }
    trial.refusal = toString(std::move(error));
  }
  refused.push_back(std::move(trial));
}

void TrialMaker::addVariations(const Trial &ordinary) {
  SmallVector<size_t> slots = findRandomFloats(compilation);
  if (slots.empty() || judgesByTolerance(options))
    return;
  std::mt19937_64 engine(~options.seed.value_or(0));
  for (const Variation &variation : variations) {
    Trial trial = ordinary;
    trial.kind = variation.kind;
    for (size_t slot : slots)
      trial.inputs[slot] = vary(ordinary.inputs[slot], variation, engine);
    // A model need not take such data.
    if (llvm::errorToBool(interpret(trial)))
      break;
    trials.push_back(std::move(trial));
  }
}

Expected<std::vector<Trial>> TrialMaker::run(ArrayRef<SizeRange> ranges) {
  // The simulator is far slower than the interpreter.
  bool isLight = options.executor != Executor::CudaSimulator &&
                 getTotalWork(compilation.getEntry().front()) <= maxWork;
  std::mt19937_64 engine(options.seed.value_or(0));
  std::vector<Shape> list = listSizes(ranges, engine);
  if (!options.calibration.empty() && countGivenInputs(compilation) == 0) {
    if (Error error = addSample(ranges, /*isChosen=*/list.size() == 1))
      return error;
    if (list.size() == 1 && !trials.empty())
      return std::move(trials);
  }
  // The first that works may be the greatest, which has no padding.
  for (auto [index, sizes] : llvm::enumerate(list))
    if (index < (isLight ? usualSizes : fewSizes) ||
        (trials.size() < 2 && (isLight || index < usualSizes)))
      addSizes(sizes, /*isChosen=*/list.size() == 1);
  if (trials.empty())
    return runError(
        *refused.front().refusal +
        "; give inputs that the model takes, with --feed "
        "NAME=FILE.npy" +
        (list.size() > 1 ? ", or choose their sizes with --at" : ""));

  if (isLight)
    addVariations(Trial(trials[std::min(fewSizes, trials.size()) - 1]));
  // After a failure the two sides would have different states. A long search
  // for sizes has too many failures to show them all.
  if (!hasState)
    llvm::append_range(trials, ArrayRef(refused).take_front(usualSizes));
  return std::move(trials);
}

Expected<std::vector<Trial>> xlac::prepareTrials(Compilation &compilation,
                                                 const VerifyOptions &options) {
  Expected<std::vector<SizeRange>> ranges = prepareInputs(compilation);
  if (!ranges)
    return ranges.takeError();
  return TrialMaker(compilation, options).run(*ranges);
}
