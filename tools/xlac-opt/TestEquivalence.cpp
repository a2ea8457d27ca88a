//===- TestEquivalence.cpp - A pass for testing other passes --------------===//

#include "TestEquivalence.h"

#include "xlac/Backends/Interpreter/Interpreter.h"
#include "xlac/Dialect/Core/Ports.h"
#include "xlac/Reference/Evaluate.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

#include <cmath>
#include <numeric>
#include <random>

using namespace mlir;
using namespace xlac;

namespace {
struct TestEquivalence : PassWrapper<TestEquivalence, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TestEquivalence)

  TestEquivalence() = default;
  TestEquivalence(const TestEquivalence &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "test-equivalence"; }
  StringRef getDescription() const override {
    return "Runs passes, and checks with the interpreter that they change no "
           "function's results";
  }
  void runOnOperation() override;

  /// The results of each function, on inputs that depend only on their types.
  /// Those of the runs at several sizes follow each other.
  FailureOr<SmallVector<SmallVector<Tensor>>> interpret();

  Option<std::string> passes{*this, "passes",
                             llvm::cl::desc("The pipeline to test")};
  Option<double> tolerance{
      *this, "tolerance", llvm::cl::init(0),
      llvm::cl::desc("The error allowed in floats, relative to 1 or more. "
                     "Without one, even the signs of zeros must match")};
  Option<bool> extremes{
      *this, "extremes", llvm::cl::init(false),
      llvm::cl::desc("Put zeros, infinities, NaN, and huge and tiny numbers "
                     "among the inputs")};
};
} // namespace

static Tensor createInput(DType type, ArrayRef<int64_t> shape, bool hasExtremes,
                          std::mt19937 &random) {
  static constexpr double extremes[] = {0.0, -0.0, HUGE_VAL, -HUGE_VAL,
                                        NAN, 1e30, -1e-30};
  auto draw = [&]() -> double {
    if (type == DType::Bool)
      return random() % 2;
    if (hasExtremes && random() % 2 == 0)
      return extremes[random() % std::size(extremes)];
    // Quarters, whose sums and products are exact in any order.
    return static_cast<double>(random() % 33) / 4 - 4;
  };
  Tensor input =
      Tensor::allocate(isComplex(type) ? DType::C128 : DType::F64, shape);
  if (isComplex(type)) {
    for (auto &element : input.getMutableElements<std::complex<double>>())
      element = {draw(), draw()};
  } else {
    for (double &element : input.getMutableElements<double>())
      element = draw();
  }
  return convert(input, type);
}

/// The real numbers in a tensor of floats or of complex numbers.
static Tensor getParts(const Tensor &tensor) {
  if (!isComplex(tensor.getDType()))
    return convert(tensor, DType::F64);
  return convert(Tensor::wrap(getPartType(tensor.getDType()),
                              2 * tensor.getNumElements(),
                              tensor.getBytes().data()),
                 DType::F64);
}

static bool isClose(double expected, double actual, double tolerance) {
  if (std::isnan(expected))
    return std::isnan(actual);
  if (tolerance == 0 || std::isinf(expected))
    return expected == actual && std::signbit(expected) == std::signbit(actual);
  return std::abs(expected - actual) <=
         tolerance * std::max(1.0, std::abs(expected));
}

static LogicalResult compare(func::FuncOp function, const Tensor &before,
                             const Tensor &after, double tolerance) {
  if (before.getShape() != after.getShape())
    return emitError(function.getLoc())
           << "the passes changed a result from "
           << formatType(before.getDType(), before.getShape()) << " to "
           << formatType(after.getDType(), after.getShape());
  if (!isFloat(before.getDType()) && !isComplex(before.getDType())) {
    if (before.getBytes() == after.getBytes())
      return success();
    return emitError(function.getLoc(), "the passes changed a result");
  }
  Tensor expected = getParts(before), actual = getParts(after);
  for (auto [i, a, b] : llvm::enumerate(expected.getElements<double>(),
                                        actual.getElements<double>()))
    if (!isClose(a, b, tolerance))
      return emitError(function.getLoc())
             << "the passes changed number " << i << " of a result from " << a
             << " to " << b;
  return success();
}

/// The greatest sizes that a caller may give, the least, and some between.
static SmallVector<Shape> listSizes(const Ports &ports) {
  SmallVector<Shape> list(ports.givenCount > 0 ? 3 : 1);
  for (const SizeRange &size :
       ArrayRef(ports.sizes).take_front(ports.givenCount)) {
    list[0].push_back(size.most);
    list[1].push_back(size.least);
    list[2].push_back(std::midpoint(size.least, size.most));
  }
  return list;
}

FailureOr<SmallVector<SmallVector<Tensor>>> TestEquivalence::interpret() {
  SmallVector<SmallVector<Tensor>> all;
  for (auto function : getOperation().getOps<func::FuncOp>()) {
    OwningOpRef<ModuleOp> module = ModuleOp::create(function.getLoc());
    func::FuncOp main = function.clone();
    main.setName(core::CoreDialect::entryName);
    module->push_back(main);

    std::mt19937 random; // NOLINT(bugprone-random-generator-seed): repeatable.
    Ports ports = Ports::of(main);
    all.emplace_back();
    for (const Shape &sizes : listSizes(ports)) {
      SmallVector<Tensor> inputs;
      for (const Port &port : ports.inputs)
        inputs.push_back(
            createInput(port.type, port.getShape(sizes), extremes, random));
      auto results = createInterpreter(*module)->run(inputs);
      if (!results)
        return emitError(function.getLoc(), toString(results.takeError()));
      all.back().append(*results);
    }
  }
  return all;
}

void TestEquivalence::runOnOperation() {
  OpPassManager pipeline(ModuleOp::getOperationName());
  auto before = interpret();
  if (failed(before) || failed(parsePassPipeline(passes, pipeline)) ||
      failed(runPipeline(pipeline, getOperation())))
    return signalPassFailure();
  auto after = interpret();
  if (failed(after))
    return signalPassFailure();
  for (auto [function, expected, actual] :
       llvm::zip(getOperation().getOps<func::FuncOp>(), *before, *after))
    for (auto [a, b] : llvm::zip_equal(expected, actual))
      if (failed(compare(function, a, b, tolerance)))
        signalPassFailure();
}

void xlac::registerTestEquivalencePass() {
  PassRegistration<TestEquivalence>();
}
