//===- Verify.cpp - Comparing a back end with the interpreter -------------===//

#include "Commands.h"
#include "Diagnostics.h"
#include "Elements.h"
#include "Inputs.h"

#include "Blame.h"
#include "Comparison.h"
#include "llvm/Support/FormatVariadic.h"

using namespace xlac;

namespace {
struct Sample {
  SmallVector<Tensor> inputs;
  SmallVector<Tensor> expected;
};
} // namespace

/// Prints one line about an output, and returns whether it matches.
static bool check(StringRef name, const Tensor &actual, const Tensor &expected,
                  const Options &options) {
  DType type = expected.getDType();
  Comparison result = Comparison::of(actual, expected, options);

  llvm::raw_ostream &os = llvm::outs();
  os << escape(name) << ": " << formatType(type, expected.getShape())
     << (result.mismatches ? " differs" : " matches");
  if (result.tolerance)
    os << llvm::format(", error %.2g (tolerance %g)", result.error,
                       *result.tolerance);
  if (result.mismatches)
    os << llvm::formatv(
        ", in {0} of {1} elements; element {2} is {3}, expected {4}",
        result.mismatches, expected.getNumElements(), result.worst,
        formatElement(actual, result.worst),
        formatElement(expected, result.worst));
  os << '\n';
  return result.mismatches == 0;
}

/// Interprets the model before any optimisation.
static Expected<Sample> computeSample(Compilation &compilation, uint64_t seed) {
  auto interpreter = compilation.load(Backend::Interpreter);
  if (!interpreter)
    return interpreter.takeError();
  Sample sample;
  auto tryWith = [&](uint64_t integerLimit) {
    sample.inputs = getGivenOrRandomInputs(compilation, seed, integerLimit);
    return (*interpreter)->run(sample.inputs).moveInto(sample.expected);
  };
  // Integers are mostly indices, and some tables have just two rows.
  if (llvm::errorToBool(tryWith(8)))
    if (Error error = tryWith(2))
      return runError(toString(std::move(error)) +
                      "; give inputs that the model takes, with --feed "
                      "NAME=FILE.npy");
  // An output may be a constant of the module, which later phases free.
  for (Tensor &output : sample.expected)
    output = output.clone();
  return sample;
}

Error xlac::verifyCommand(Compilation &compilation, const Options &options) {
  Expected<Sample> sample = computeSample(compilation, options.seed);
  if (!sample)
    return sample.takeError();
  // Also for the interpreter, which thereby checks the passes alone.
  if (Error error = compilation.runThrough(Compilation::getLastPhase()))
    return error;
  auto executable = compilation.load(options.backend);
  if (!executable)
    return executable.takeError();
  auto fail = [&](Error error) {
    llvm::outs().flush();
    return llvm::joinErrors(
        std::move(error),
        runError(findCulprit(compilation, options, sample->inputs)));
  };
  Expected<SmallVector<Tensor>> outputs = (*executable)->run(sample->inputs);
  if (!outputs)
    return fail(outputs.takeError());

  int64_t wrong = 0;
  for (auto [name, actual, expected] :
       llvm::zip_equal(compilation.getFetchNames(), *outputs, sample->expected))
    wrong += !check(name, actual, expected, options);
  if (wrong > 0)
    return fail(runError(
        llvm::formatv("{0} of {1} outputs differ from the interpreter's", wrong,
                      outputs->size())));
  return Error::success();
}
