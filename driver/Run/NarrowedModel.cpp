//===- NarrowedModel.cpp - The reference for a model with rounded numbers -===//
//
// Where an activation lies between two codes, the last bit of a float decides
// which it gets. One flipped code flips many in the next layer, so a bound for
// each element would soon allow anything. Instead, the effect is measured: the
// model is run again with every number nudged before it is rounded, by more
// than two right implementations differ. That flips each code which could be
// the first to flip, and the outputs show how far this carries.
//
//===----------------------------------------------------------------------===//

#include "NarrowedModel.h"

#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Dialect/Core/Target.h"
#include "xlac/Passes/Narrow/Passes.h"
#include "xlac/Passes/Simplify/Matching.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Error.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// As a part of the step between codes. It is 32 units in the last place of
/// the greatest code. Runs take its multiples, with either sign.
static constexpr double leastNudge = 0x1p-11;

/// In a deep network, compiled code and each nudged run are like draws from one
/// distribution. Even for an output of a single element, one normal draw
/// exceeds `margin` times the largest of ten others less than once in 10,000
/// times.
static constexpr int maxNudgedRuns = 10, margin = 4;

Error xlac::narrowLike(Compilation &compilation, ModuleOp module,
                       function_ref<void()> prepare) {
  if (Attribute ranges = compilation.getModule()->getAttr(calibrationAttrName))
    module->setAttr(calibrationAttrName, ranges);
  auto sharing = PassManager::on<ModuleOp>(module.getContext());
  sharing.addPass(createShareWeightsPass());
  if (failed(sharing.run(module)))
    return internalError("the weights of the reference cannot be shared");
  if (prepare)
    prepare();

  auto rounding = PassManager::on<ModuleOp>(module.getContext());
  rounding.addPass(createNarrowWeightsPass());
  // This is the one pass of a back end that loses digits.
  const Options &options = compilation.getOptions();
  if (options.precision == Precision::BF16 && !options.isForCuda())
    rounding.addNestedPass<func::FuncOp>(cpu::createNarrowProducts());
  if (failed(rounding.run(module)))
    return internalError("the weights of the reference cannot be rounded");
  return Error::success();
}

Expected<std::unique_ptr<NarrowedModel>>
NarrowedModel::create(Compilation &compilation, ModuleOp simplified,
                      const VerifyOptions &options) {
  OwningOpRef<ModuleOp> copy = copyWithWeights(simplified);
  if (Error error = narrowLike(compilation, *copy))
    return error;
  return std::make_unique<NarrowedModel>(std::move(copy), options);
}

NarrowedModel::NarrowedModel(OwningOpRef<ModuleOp> narrowed,
                             const VerifyOptions &options)
    : module(std::move(narrowed)), options(options),
      interpreter(createInterpreter(*module)) {}

NarrowedModel::~NarrowedModel() { releaseWeights(*module); }

Expected<SmallVector<Expectation>>
NarrowedModel::expect(ArrayRef<Tensor> inputs, Unbounded unbounded) {
  if (getEntry(*module).getOps<VariableOp>().empty())
    history.clear();
  history.emplace_back(inputs);
  nudgedRuns = 0;
  return getExpectations(*interpreter, inputs, options, unbounded);
}

/// Whether `op` rounds to the nearest code, by adding a number whose last bit
/// is worth one.
static bool roundsToCodes(Operation *op) {
  auto sum = dyn_cast<BinaryOp>(op);
  return sum && sum.getKind() == BinaryKind::Add &&
         simplify::getRealSplat(sum.getRhs()) == 0x1p23;
}

static bool roundsToIntegers(Operation *op) {
  auto unary = dyn_cast<UnaryOp>(op);
  return unary && (unary.getKind() == UnaryKind::Floor ||
                   unary.getKind() == UnaryKind::RoundEven);
}

/// The ops that round activations: to codes or, as those of a FakeQuant do
/// behind a product, to integers. Others work out positions, which are exact.
static SmallVector<Operation *> findRoundings(ModuleOp module) {
  SmallVector<Operation *> roundings;
  DenseSet<Operation *> inexact;
  auto isInexact = [&](Value value) {
    Operation *op = value.getDefiningOp();
    if (!op)
      op = value.getParentBlock()->getParentOp();
    return isa<DotOp, ConvOp, IfOp, WhileOp>(op) || inexact.contains(op);
  };
  module.walk([&](Operation *op) {
    if (llvm::any_of(op->getOperands(), isInexact))
      inexact.insert(op);
    if (roundsToCodes(op) || (roundsToIntegers(op) && inexact.contains(op)))
      roundings.push_back(op);
  });
  return roundings;
}

Expected<SmallVector<Tensor>> NarrowedModel::runNudged(double nudge) const {
  OwningOpRef<ModuleOp> nudged = getModule().clone();
  for (Operation *op : findRoundings(*nudged)) {
    OpBuilder builder(op);
    CoreBuilder b(builder, op->getLoc());
    Value number = op->getOperand(0);
    op->setOperand(0, b.add(number, b.splatLike(number, nudge)));
  }
  std::unique_ptr<Interpreter> runner = createInterpreter(*nudged);
  for (ArrayRef<Tensor> earlier : ArrayRef(history).drop_back())
    if (Error error = runner->run(earlier).takeError())
      return error;
  return runner->run(history.back());
}

/// Makes `expected` admit what is `margin` times as far from it as `other`.
static void widen(Expectation &expected, const Tensor &other) {
  Comparison moved = Comparison::exactly(other, expected.value);
  if (other.getShape() != expected.value.getShape())
    expected.tolerance = HUGE_VAL;
  else if (isRounded(other.getDType()))
    expected.tolerance = std::max(*expected.tolerance, margin * moved.error);
  else
    expected.strays = std::max(expected.strays, margin * moved.mismatches);
}

void NarrowedModel::allowForFlips(ArrayRef<Tensor> actual,
                                  MutableArrayRef<Expectation> expected) {
  if (options.precision != Precision::Int8)
    return;
  for (; nudgedRuns < maxNudgedRuns && !allMatch(actual, expected);
       ++nudgedRuns) {
    int multiple = nudgedRuns / 2 + 1;
    // A run that fails a check of the model's says nothing about its outputs.
    std::optional<SmallVector<Tensor>> outputs = llvm::expectedToOptional(
        runNudged((nudgedRuns % 2 == 0 ? multiple : -multiple) * leastNudge));
    if (outputs)
      for (auto [expectation, output] : llvm::zip_equal(expected, *outputs))
        widen(expectation, output);
  }
}
