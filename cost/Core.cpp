//===- Core.cpp - The cycles of code on a CPU core ------------------------===//
//
// The bounds of a kernel's loops depend on the counters around them, and tiles
// at an edge take other branches. So the loops are sampled: a sample goes
// through one pass of each, and counts that for all of them. Counting the code
// that is emitted leaves no second description of the skeletons to keep true.
//
//===----------------------------------------------------------------------===//

#include "Core.h"

#include "Blocks.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

#include <array>
#include <cmath>

using namespace mlir;
using namespace xlac;

static constexpr int samples = 64;

namespace {
class Sampler {
public:
  Sampler(ModuleOp module, core::TargetAttr target);

  double sample(LLVM::LLVMFuncOp function, int64_t units, int number);

private:
  /// Nothing if it depends on data.
  using Integer = std::optional<APInt>;

  Integer evaluate(Value value);
  Integer compute(Operation *op);
  double runBlock(Block &block, size_t depth);
  double runLoop(scf::ForOp loop, size_t depth);
  double runOp(Operation *op, size_t depth);

  SymbolTable functions;
  DenseMap<Block *, double> blockCycles;
  /// The loops, branches and calls of bodies in each block.
  DenseMap<Block *, SmallVector<Operation *>> controls;
  DenseMap<Value, Integer> values;
  int sampleNumber = 0;
};
} // namespace

Sampler::Sampler(ModuleOp module, core::TargetAttr target)
    : functions(module),
      blockCycles(cost::estimateBlockCycles(module, target)) {
  module.walk([&](Operation *op) {
    auto call = dyn_cast<LLVM::CallOp>(op);
    if (isa<scf::ForOp, scf::IfOp>(op) ||
        (call &&
         !functions.lookup<LLVM::LLVMFuncOp>(*call.getCallee()).isExternal()))
      controls[op->getBlock()].push_back(op);
  });
}

Sampler::Integer Sampler::compute(Operation *op) {
  unsigned bits = op->getResult(0).getType().getIntOrFloatBitWidth();
  if (APInt constant; matchPattern(op, m_ConstantInt(&constant)))
    return constant;
  // Buffers are taken to be aligned.
  if (isa<LLVM::PtrToIntOp>(op))
    return APInt::getZero(bits);

  SmallVector<APInt, 3> x;
  for (Value operand : op->getOperands()) {
    Integer known = evaluate(operand);
    if (!known)
      return std::nullopt;
    x.push_back(*known);
  }
  if (isa<arith::DivUIOp, arith::RemUIOp>(op) && x[1].isZero())
    return std::nullopt;
  return llvm::TypeSwitch<Operation *, Integer>(op)
      .Case([&](arith::AddIOp) { return x[0] + x[1]; })
      .Case([&](arith::SubIOp) { return x[0] - x[1]; })
      .Case([&](arith::MulIOp) { return x[0] * x[1]; })
      .Case([&](arith::DivUIOp) { return x[0].udiv(x[1]); })
      .Case([&](arith::RemUIOp) { return x[0].urem(x[1]); })
      .Case([&](arith::MinSIOp) { return llvm::APIntOps::smin(x[0], x[1]); })
      .Case([&](arith::MaxSIOp) { return llvm::APIntOps::smax(x[0], x[1]); })
      .Case([&](arith::AndIOp) { return x[0] & x[1]; })
      .Case([&](arith::OrIOp) { return x[0] | x[1]; })
      .Case([&](arith::SelectOp) { return x[0].isZero() ? x[2] : x[1]; })
      .Case<arith::ExtSIOp, arith::TruncIOp>(
          [&](auto) { return x[0].sextOrTrunc(bits); })
      .Case([&](arith::CmpIOp test) {
        return APInt(1,
                     arith::applyCmpPredicate(test.getPredicate(), x[0], x[1]));
      })
      .Default([](Operation *) { return Integer(); });
}

Sampler::Integer Sampler::evaluate(Value value) {
  if (auto found = values.find(value); found != values.end())
    return found->second;
  Operation *op = value.getDefiningOp();
  if (!op || op->getNumResults() != 1 || !value.getType().isInteger())
    return std::nullopt;
  Integer result = compute(op);
  values[value] = result;
  return result;
}

double Sampler::runLoop(scf::ForOp loop, size_t depth) {
  Integer begin = evaluate(loop.getLowerBound()),
          end = evaluate(loop.getUpperBound());
  if (!begin || !end)
    return runBlock(*loop.getBody(), depth + 1);
  int64_t count = (*end - *begin).getSExtValue();
  if (count <= 0)
    return 0;

  // Multiples of unrelated irrationals spread evenly over the whole nest.
  constexpr std::array primes = {2, 3, 5, 7, 11, 13, 17, 19};
  double place = std::fmod(
      (sampleNumber + 0.5) * std::sqrt(primes[depth % primes.size()]), 1);
  values[loop.getInductionVar()] =
      *begin + static_cast<uint64_t>(place * count);
  // The end of a long loop is mispredicted.
  constexpr int64_t predictablePasses = 64;
  double leaving = count > predictablePasses ? 15 : 1;
  return count * runBlock(*loop.getBody(), depth + 1) + leaving;
}

double Sampler::runOp(Operation *op, size_t depth) {
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return runLoop(loop, depth);
  if (auto branch = dyn_cast<scf::IfOp>(op)) {
    // The emitters put what is usual first, and reporting a failure is free.
    Integer condition = evaluate(branch.getCondition());
    Region &taken = condition && condition->isZero() ? branch.getElseRegion()
                                                     : branch.getThenRegion();
    return taken.empty() ? 0 : runBlock(taken.front(), depth);
  }
  auto call = cast<LLVM::CallOp>(op);
  auto body = functions.lookup<LLVM::LLVMFuncOp>(*call.getCallee());
  for (auto [argument, operand] :
       llvm::zip_equal(body.getArguments(), call.getArgOperands())) {
    Integer given = evaluate(operand);
    values[argument] = given;
  }
  return runBlock(body.front(), depth);
}

double Sampler::runBlock(Block &block, size_t depth) {
  double cycles = blockCycles.lookup(&block);
  if (auto found = controls.find(&block); found != controls.end())
    for (Operation *op : found->second)
      cycles += runOp(op, depth);
  return cycles;
}

double Sampler::sample(LLVM::LLVMFuncOp function, int64_t units, int number) {
  sampleNumber = number;
  values.clear();
  values[function.getArgument(1)] = APInt(64, 0);
  values[function.getArgument(2)] = APInt(64, units);
  return runBlock(function.front(), 0);
}

double cost::estimateCodeCycles(Operation *function, int64_t units,
                                core::TargetAttr target) {
  Sampler sampler(function->getParentOfType<ModuleOp>(), target);
  double cycles = 0;
  for (int number = 0; number < samples; ++number)
    cycles += sampler.sample(cast<LLVM::LLVMFuncOp>(function), units, number);
  return cycles / samples;
}
