//===- Bisect.cpp - Where a compilation goes wrong ------------------------===//
//
// Fetching every tensor would change how ops fuse, and so hide most faults.
// Instead, this compiles the model up to some node, and bisects for the first
// node with which that goes wrong. Padding may hold anything, and only the
// outputs say where theirs begins. So a model with padding is kept whole.
//
//===----------------------------------------------------------------------===//

#include "Bisect.h"

#include "Comparison.h"
#include "NarrowedModel.h"
#include "xlac/Backends/Interpreter/Interpreter.h"
#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Driver/Pipeline/Products.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/ScopeExit.h"

using namespace mlir;
using namespace xlac;

namespace {
/// The ops of the entry function, up to the last that belongs to a node.
struct Prefix {
  size_t length;
  std::string node;
};

class Bisection {
public:
  Bisection(Compilation &compilation, const VerifyOptions &options,
            const Trial &trial)
      : compilation(compilation), options(options), trial(trial) {}

  Expected<std::string> run();

private:
  Error interpret(ModuleOp module);
  bool matches(Executable &executable);
  Expected<bool> isRight(const Prefix *prefix,
                         std::string *firstPass = nullptr);

  Compilation &compilation;
  const VerifyOptions &options;
  const Trial &trial;
  /// What the part at hand must give and, with narrow numbers, its reference.
  SmallVector<Expectation> expected;
  std::unique_ptr<NarrowedModel> narrowed;
};
} // namespace

static std::vector<Prefix> listPrefixes(func::FuncOp function) {
  std::vector<Prefix> prefixes;
  for (auto [index, op] :
       llvm::enumerate(function.front().without_terminator())) {
    if (isa<core::AssignOp, core::ConstantOp, core::VariableOp>(op))
      continue;
    StringRef node = getNodeName(op.getLoc());
    if (prefixes.empty() || node.empty() || prefixes.back().node != node)
      prefixes.push_back({0, node.str()});
    prefixes.back().length = index + 1;
  }
  return prefixes;
}

static bool hasPadding(func::FuncOp function) {
  auto isPadding = llvm::IsaPred<core::MaskOp, core::TrimOp, core::SpreadOp,
                                 core::CompactOp>;
  return !Ports::of(function).sizes.empty() ||
         function
             .walk([&](Operation *op) {
               return isPadding(op) ? WalkResult::interrupt()
                                    : WalkResult::advance();
             })
             .wasInterrupted();
}

/// Keeps the first `length` ops, and returns what the others read of them.
static void truncate(func::FuncOp function, size_t length) {
  Block &block = function.front();
  SmallVector<Operation *> ops(llvm::make_pointer_range(block));
  SmallVector<Value> results;
  for (Operation *op : ArrayRef(ops).take_front(length))
    for (Value result : op->getResults())
      if (!isa<core::ConstantOp, core::VariableOp>(op) &&
          !isString(getDType(result)) &&
          llvm::any_of(result.getUsers(), [&](Operation *user) {
            return ops[length - 1]->isBeforeInBlock(
                block.findAncestorOpInBlock(*user));
          }))
        results.push_back(result);

  // A variable stays, and so does its assignment, but of the value that it has.
  for (Operation *op : llvm::reverse(ArrayRef(ops).drop_front(length))) {
    if (auto assign = dyn_cast<core::AssignOp>(op))
      assign->setOperand(1, assign.getVariable());
    else if (!isa<core::VariableOp>(op))
      op->erase();
  }
  OpBuilder builder = OpBuilder::atBlockEnd(&block);
  func::ReturnOp::create(builder, function.getLoc(), results);
  function.removeResAttrsAttr();
  function.setType(builder.getFunctionType(function.getArgumentTypes(),
                                           ValueRange(results).getTypes()));
}

/// Sets what is expected of a legalized `module`. With narrow numbers that is
/// known only after the simplify phase, through which this then takes it.
Error Bisection::interpret(ModuleOp module) {
  if (!options.narrowsNumbers())
    return getExpectations(*createInterpreter(module), trial.inputs, options,
                           trial.getRule())
        .moveInto(expected);
  if (Error error =
          compilation.runPhases(module, Phase::Legalize, Phase::Simplify))
    return error;
  if (Error error = NarrowedModel::create(compilation, module, options)
                        .moveInto(narrowed))
    return error;
  return narrowed->expect(trial.inputs, trial.getRule()).moveInto(expected);
}

bool Bisection::matches(Executable &executable) {
  Expected<SmallVector<Tensor>> outputs = executable.run(trial.inputs);
  if (!outputs)
    return !llvm::errorToBool(outputs.takeError());
  if (narrowed)
    narrowed->allowForFlips(*outputs, expected);
  return allMatch(*outputs, expected);
}

/// Without `prefix`, it takes the whole model. Given `firstPass`, it also
/// interprets the result of each pass, and stores the name of the first that is
/// wrong.
Expected<bool> Bisection::isRight(const Prefix *prefix,
                                  std::string *firstPass) {
  Expected<OwningOpRef<ModuleOp>> module = compilation.legalizeAgain();
  if (!module)
    return module.takeError();
  llvm::scope_exit release([&] { releaseWeights(**module); });
  if (prefix)
    truncate(getEntry(**module), prefix->length);
  if (Error error = interpret(**module))
    return error;

  bool isComparable = !narrowed;
  auto check = [&](StringRef pass) {
    isComparable |= pass == "narrow-weights";
    if (isComparable && firstPass && firstPass->empty() &&
        !matches(*createInterpreter(**module)))
      *firstPass = pass;
  };
  Phase finished = narrowed ? Phase::Simplify : Phase::Legalize;
  if (Error error = compilation.runPhases(**module, finished, lastPhase, check))
    return error;
  auto executable = loadModule(compilation, **module);
  if (!executable)
    return executable.takeError();
  return matches(**executable);
}

Expected<std::string> Bisection::run() {
  Expected<OwningOpRef<ModuleOp>> module = compilation.legalizeAgain();
  if (!module)
    return module.takeError();
  std::vector<Prefix> prefixes = listPrefixes(getEntry(**module));
  bool isWhole = hasPadding(getEntry(**module));
  releaseWeights(**module);
  if (prefixes.empty() && !isWhole)
    return "";

  // The whole is known to be wrong.
  size_t low = 0, high = isWhole ? 0 : prefixes.size() - 1;
  while (low < high) {
    size_t middle = (low + high) / 2;
    Expected<bool> right = isRight(&prefixes[middle]);
    if (!right)
      return right.takeError();
    *right ? low = middle + 1 : high = middle;
  }
  std::string pass;
  Expected<bool> right = isRight(isWhole ? nullptr : &prefixes[high], &pass);
  if (!right)
    return right.takeError();
  if (*right)
    return "";
  std::string place;
  if (!isWhole)
    place = prefixes[high].node.empty()
                ? "at op " + std::to_string(prefixes[high].length) + ", "
                : "at node '" + prefixes[high].node + "', ";
  return "the first difference is " + place +
         (pass.empty() ? "in code generation: every pass keeps the results"
                       : "after the pass " + pass);
}

std::string xlac::bisect(Compilation &compilation, const VerifyOptions &options,
                         const Trial &trial) {
  return llvm::expectedToOptional(Bisection(compilation, options, trial).run())
      .value_or("");
}
