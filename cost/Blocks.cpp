//===- Blocks.cpp - The cycles of straight-line code ----------------------===//
//
// A block takes as long as its busiest port, or as the chains of instructions
// that the core cannot overlap. Ports and latencies are typical of the large
// x86 and Arm cores. The code has not been through LLVM, so this file foresees
// what LLVM folds away and what it moves out of loops.
//
//===----------------------------------------------------------------------===//

#include "Blocks.h"

#include "xlac/Backends/Common/KernelBuilder.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace xlac;

namespace {
/// What an op, or a block, asks of a core.
struct Demand {
  /// Instructions. `vectors` are those of the vector unit but for `multiplies`.
  double multiplies = 0, vectors = 0, scalars = 0, loads = 0, stores = 0;
  /// Cycles in a unit that does one thing at a time: the divider, or libm.
  double serial = 0;
  /// The longest chain, in cycles.
  double latency = 0;

  void add(const Demand &other) {
    multiplies += other.multiplies;
    vectors += other.vectors;
    scalars += other.scalars;
    loads += other.loads;
    stores += other.stores;
    serial += other.serial;
  }
};

/// Where a value is computed, and how many cycles after the start of that block
/// and after the values that its loop carries.
struct Timing {
  Block *home = nullptr;
  double ready = 0;
  std::optional<double> carried;
};
} // namespace

static double countRegisters(Value value, core::TargetAttr target) {
  auto type = dyn_cast<VectorType>(value.getType());
  if (!type)
    return 1;
  // A mask is about as wide as what was compared.
  int64_t bits = type.getElementTypeBitWidth();
  return llvm::divideCeilSigned(type.getNumElements() * (bits == 1 ? 32 : bits),
                                8 * target.getVectorBytes());
}

/// A partial vector is moved in pieces, one for each bit of its width.
static double countAccesses(Value value, core::TargetAttr target) {
  return std::max<double>(countRegisters(value, target),
                          llvm::popcount<uint64_t>(getWidth(value)));
}

static Demand getCallDemand(LLVM::CallOp call, core::TargetAttr target) {
  StringRef callee = call.getCallee().value_or("");
  if (callee.starts_with("llvm.arithmetic.fence"))
    return {};
  // The other intrinsics are those that sum products of narrow numbers.
  if (callee.starts_with("llvm."))
    return {.multiplies = countRegisters(call.getResult(), target),
            .latency = 3};
  if (callee == "xlac_operand")
    return {.loads = 1};
  if (callee.starts_with("xlac_") && callee != "xlac_fingerprint")
    return {};
  return {.serial = 50, .latency = 60};
}

/// Sums and products are mostly offsets, which become addressing modes.
static Demand getScalarIntegerDemand(Operation *op) {
  if (isa<arith::DivUIOp, arith::RemUIOp, arith::DivSIOp, arith::RemSIOp>(op))
    return {.scalars = 4, .latency = 6};
  if (isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
    return {.scalars = 0.1};
  return {.scalars = 1, .latency = 1};
}

/// Whether `op` and the comparison before it are one minimum or maximum.
static bool isExtreme(arith::SelectOp op) {
  auto test = op.getCondition().getDefiningOp<arith::CmpFOp>();
  return test && test.getLhs() == op.getTrueValue() &&
         test.getRhs() == op.getFalseValue();
}

static Demand getVectorDemand(Operation *op, core::TargetAttr target) {
  Value result = op->getResult(0);
  double count = countRegisters(result, target), lanes = getWidth(result);
  for (Value operand : op->getOperands())
    count = std::max(count, countRegisters(operand, target));

  // One instruction on AMD's cores, and two on Intel's and Arm's.
  if (isa<arith::MulIOp>(op))
    return {.multiplies = 1.5 * count, .latency = 7};
  if (isa<math::FmaOp, arith::MulFOp>(op))
    return {.multiplies = count, .latency = 4};
  if (isa<arith::DivFOp, math::SqrtOp>(op))
    return {.vectors = count, .serial = 4.5 * count, .latency = 13};
  if (isa<arith::DivUIOp, arith::RemUIOp, arith::DivSIOp, arith::RemSIOp>(op))
    return matchPattern(op->getOperand(1), m_Constant())
               ? Demand{.multiplies = 3 * count,
                        .vectors = 4 * count,
                        .latency = 12}
               : Demand{
                     .vectors = 3 * lanes, .serial = 7 * lanes, .latency = 25};
  if (isa<vector::FromElementsOp>(op))
    return {.vectors = 1.5 * lanes, .latency = 6};
  if (isa<vector::ReductionOp>(op))
    return {.vectors = count + 1, .latency = 5};
  if (isa<vector::ExtractOp, vector::InsertOp>(op))
    return {.vectors = 1.5, .latency = 3};
  if (isa<vector::BroadcastOp>(op))
    return isa_and_present<LLVM::LoadOp, LLVM::BitcastOp>(
               op->getOperand(0).getDefiningOp())
               ? Demand{}
               : Demand{.vectors = 1, .latency = 3};
  // Joining and splitting whole registers only renames them.
  if (isa<vector::ShuffleOp>(op))
    return count > 1 ? Demand{} : Demand{.vectors = 1.5, .latency = 3};
  if (auto select = dyn_cast<arith::SelectOp>(op); select && isExtreme(select))
    return {};
  bool rounds =
      isa<arith::AddFOp, arith::SubFOp, arith::SIToFPOp, arith::UIToFPOp,
          arith::FPToSIOp, arith::FPToUIOp, arith::ExtFOp, arith::TruncFOp,
          math::FloorOp, math::CeilOp, math::RoundEvenOp>(op);
  return {.vectors = count, .latency = rounds ? 3.0 : 1.0};
}

static Demand getDemand(Operation *op, core::TargetAttr target) {
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    return getCallDemand(call, target);
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return {.stores = countAccesses(store.getValue(), target)};
  if (isa<LLVM::Prefetch>(op))
    return {.loads = 1};
  if (isa<scf::IfOp, scf::ForOp, scf::YieldOp>(op))
    return {.scalars = 1};
  if (op->getNumResults() != 1 || op->use_empty() ||
      isa<arith::ConstantOp, arith::BitcastOp, LLVM::BitcastOp, LLVM::GEPOp>(
          op))
    return {};
  Value result = op->getResult(0);
  if (isa<LLVM::LoadOp, LLVM::MaskedLoadOp>(op))
    return {.loads = countAccesses(result, target), .latency = 7};
  auto isInteger = [](Type type) { return type.isInteger(); };
  if (isInteger(result.getType()) &&
      llvm::all_of(op->getOperandTypes(), isInteger))
    return getScalarIntegerDemand(op);
  return getVectorDemand(op, target);
}

static bool isMovable(Operation *op) {
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return load.getInvariant();
  return op->getNumResults() == 1 && op->getNumRegions() == 0 &&
         isMemoryEffectFree(op);
}

static double getCycles(const Demand &demand, core::TargetAttr target) {
  // How many instructions a core looks ahead to start the next pass's chains.
  // With this many, a Zen 3 calibrates to its real clock.
  constexpr double window = 150;
  // With 512 bits, Intel's cores close a port, and AMD's take two cycles.
  double ports = target.getVectorBytes() == 64 ? 2 : 3;
  double arithmetic = demand.multiplies + demand.vectors;
  double all = arithmetic + demand.scalars + demand.loads + demand.stores;
  return std::max({demand.multiplies / 2, arithmetic / ports, demand.loads / 2,
                   demand.stores, all / 4.5, demand.serial,
                   demand.latency * std::min(1.0, all / window)});
}

DenseMap<Block *, double> cost::estimateBlockCycles(ModuleOp module,
                                                    core::TargetAttr target) {
  DenseMap<Block *, Demand> demands;
  DenseMap<Block *, double> cycles;
  DenseMap<Value, Timing> timings;
  auto getTiming = [&](Value value) -> Timing {
    auto argument = dyn_cast<BlockArgument>(value);
    if (!argument)
      return timings.lookup(value);
    auto loop = dyn_cast<scf::ForOp>(argument.getOwner()->getParentOp());
    bool isCarried = loop && argument != loop.getInductionVar();
    return {argument.getOwner(), 0,
            isCarried ? std::optional(0.0) : std::nullopt};
  };

  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto operands = llvm::map_to_vector(op->getOperands(), getTiming);
    Timing own = {op->getBlock(), 0, std::nullopt};
    auto isLocal = [&](const Timing &operand) {
      return operand.home == own.home;
    };
    if (isMovable(op))
      while (isa<scf::ForOp>(own.home->getParentOp()) &&
             llvm::none_of(operands, isLocal))
        own.home = own.home->getParentOp()->getBlock();

    Demand demand = getDemand(op, target);
    for (const Timing &operand : llvm::make_filter_range(operands, isLocal)) {
      own.ready = std::max(own.ready, operand.ready);
      own.carried = std::max(own.carried, operand.carried);
    }
    own.ready += demand.latency;
    if (own.carried)
      *own.carried += demand.latency;
    for (Value result : op->getResults())
      timings[result] = own;

    Demand &total = demands[own.home];
    total.add(demand);
    total.latency = std::max(total.latency, own.ready);
    if (isa<scf::YieldOp>(op) && isa<scf::ForOp>(op->getParentOp()))
      cycles[own.home] = std::max(1.0, own.carried.value_or(0));
  });
  for (auto &[block, demand] : demands)
    cycles[block] = std::max(cycles.lookup(block), getCycles(demand, target));
  return cycles;
}
