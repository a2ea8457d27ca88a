//===- FindIndependentRows.cpp - The find-independent-rows pass -----------===//
//
// The proof goes backwards. What is claimed of the outputs and the checks leads
// to claims about their operands, until it reaches the inputs. A claim that has
// been made before counts as true, which deals with loops.
//
//===----------------------------------------------------------------------===//

#include "xlac/Dialect/Core/Ports.h"
#include "xlac/Dialect/Core/Rows.h"
#include "xlac/Dialect/Core/Text.h"
#include "xlac/Passes/Simplify/Folding.h"
#include "xlac/Passes/Simplify/Passes.h"

#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "find-independent-rows"

namespace xlac {
#define GEN_PASS_DEF_FINDINDEPENDENTROWSPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// These keep the time linear. Real models stay far below them.
static constexpr size_t maxClaimsOfTensor = 16, maxPackings = 64;

namespace {
/// What a tensor must be like.
struct Claim {
  enum Kind : uint8_t {
    /// It depends neither on any row nor on their number.
    Shared,
    /// Position `i` of `dim` belongs to row `i / run % count`. It depends on no
    /// other row, nor on which row it is, nor on their number.
    Rowwise,
    /// Its bools are all true for the whole if they are for each piece.
    Checked
  };

  bool operator==(const Claim &) const = default;

  Kind kind = Shared;
  int64_t dim = 0, run = 1, count = 1;
  /// If the `count` positions are not rows but a dense dimension that has the
  /// rows in it, a position in Proof::packings.
  std::optional<size_t> packing = std::nullopt;
};

/// What a dense dimension holds.
struct Packing {
  SpreadOp spread;
  /// Where the rows are, with the dimensions counted from the op's axis.
  Claim rows;
};

class Proof {
public:
  Proof(func::FuncOp entry, const Ports &ports, size_t size)
      : entry(entry), ports(ports), size(size),
        rowCount(entry.getArgument(ports.inputs.size() + size)) {}

  bool run();

private:
  std::optional<Claim> getClaim(const Port &port) const;
  void require(Value tensor, const Claim &claim = {});
  bool prove(Value tensor, const Claim &claim);
  bool proveChecked(Operation *op);
  bool proveRowwise(Operation *op, Claim claim);
  bool proveReshape(ReshapeOp op, Claim claim);
  bool proveSpread(SpreadOp op, Claim claim);
  bool proveCompact(CompactOp op, const Claim &claim);
  int64_t findMultiple(Value scalar) const;

  func::FuncOp entry;
  const Ports &ports;
  size_t size;
  Value rowCount;
  DenseMap<Value, SmallVector<Claim, 1>> claimsOf;
  SmallVector<std::pair<Value, Claim>> pending;
  SmallVector<Packing> packings;
};
} // namespace

/// Nothing if a piece of the port would not be one block of memory.
std::optional<Claim> Proof::getClaim(const Port &port) const {
  if (!llvm::is_contained(port.axes, size))
    return Claim();
  if (llvm::is_contained(llvm::drop_begin(port.axes), size))
    return std::nullopt;
  return Claim{.kind = Claim::Rowwise, .count = port.shape.front()};
}

void Proof::require(Value tensor, const Claim &claim) {
  SmallVector<Claim, 1> &claims = claimsOf[tensor];
  if (getNumElements(tensor) == 0 || llvm::is_contained(claims, claim))
    return;
  claims.push_back(claim);
  pending.emplace_back(tensor, claim);
}

/// How many times the number of rows `scalar` is, or 0 if that is not known.
int64_t Proof::findMultiple(Value scalar) const {
  if (scalar == rowCount)
    return 1;
  auto product = scalar.getDefiningOp<BinaryOp>();
  if (!product || product.getKind() != BinaryKind::Mul ||
      !llvm::is_contained(product->getOperands(), rowCount))
    return 0;
  ElementsAttr factor = getConstant(
      product.getLhs() == rowCount ? product.getRhs() : product.getLhs());
  return factor ? factor.getSplatValue<int64_t>() : 0;
}

/// Follows the conjunction back to the mask that hides the missing rows.
bool Proof::proveChecked(Operation *op) {
  if (auto mask = dyn_cast<MaskOp>(op)) {
    int64_t run = findMultiple(mask.getSize()), most = ports.sizes[size].most;
    int64_t axis = mask.getAxis(), length = getShape(mask)[axis];
    ElementsAttr fill = getConstant(mask.getValue());
    if (!fill || !fill.getSplatValue<bool>())
      return false;
    if (length % most == 0 && length / most == run) {
      require(mask.getInput(), {Claim::Rowwise, axis, run, most});
    } else {
      require(mask.getInput(), {Claim::Checked});
      require(mask.getSize());
    }
    return true;
  }
  auto reduce = dyn_cast<ReduceOp>(op);
  auto binary = dyn_cast<BinaryOp>(op);
  if (!isa<ReshapeOp>(op) &&
      !(reduce && reduce.getCombiner() == Combiner::Min) &&
      !(binary && binary.getKind() == BinaryKind::And))
    return false;
  for (Value operand : op->getOperands())
    require(operand, {Claim::Checked});
  return true;
}

bool Proof::proveReshape(ReshapeOp op, Claim claim) {
  int64_t stride = claim.run * getStrides(getShape(op))[claim.dim];
  ArrayRef<int64_t> shape = getShape(op.getInput());
  for (auto [dim, length, step] : llvm::enumerate(shape, getStrides(shape))) {
    if (stride % step != 0 || length * step % (stride * claim.count) != 0)
      continue;
    claim.dim = static_cast<int64_t>(dim);
    claim.run = stride / step;
    require(op.getInput(), claim);
    return true;
  }
  return false;
}

/// Whether the dense dimension of `other` holds what that of `spread` does.
template <typename Relayout>
static bool packsAlike(SpreadOp spread, Relayout other, Value padded) {
  auto isSame = [](Value lhs, Value rhs) {
    return lhs == rhs ||
           (getConstant(lhs) && getConstant(lhs) == getConstant(rhs));
  };
  size_t count = spread.getSizes().size();
  return llvm::equal(spread.getSizes(), other.getSizes(), isSame) &&
         getShape(spread).slice(spread.getAxis(), count) ==
             getShape(padded).slice(other.getAxis(), count);
}

/// Ops that treat all positions alike do not care how they are packed, as long
/// as a `compact` with the same sizes has done it.
bool Proof::proveSpread(SpreadOp op, Claim claim) {
  int64_t axis = op.getAxis();
  claim.dim -= axis;
  size_t number = llvm::find_if(packings,
                                [&](const Packing &known) {
                                  return known.rows == claim &&
                                         packsAlike(known.spread, op, op);
                                }) -
                  packings.begin();
  if (number == packings.size())
    packings.push_back({op, claim});
  require(op.getInput(),
          {Claim::Rowwise, axis, 1, getShape(op.getInput())[axis], number});
  return packings.size() <= maxPackings;
}

bool Proof::proveCompact(CompactOp op, const Claim &claim) {
  if (!claim.packing || claim.count != getShape(op)[claim.dim])
    return false;
  auto [spread, rows] = packings[*claim.packing];
  rows.dim += claim.dim;
  require(op.getInput(), rows);
  return packsAlike(spread, op, op.getInput());
}

bool Proof::proveRowwise(Operation *op, Claim claim) {
  int64_t dim = claim.dim;
  if (auto source = dyn_cast<SourceOpInterface>(op))
    return source.isUniformAlong(dim);
  if (auto reshape = dyn_cast<ReshapeOp>(op))
    return proveReshape(reshape, claim);
  if (auto spread = dyn_cast<SpreadOp>(op);
      spread && dim >= spread.getAxis() &&
      dim < spread.getAxis() + std::ssize(spread.getSizes()))
    return proveSpread(spread, claim);
  if (auto compact = dyn_cast<CompactOp>(op);
      compact && dim == compact.getAxis())
    return proveCompact(compact, claim);

  bool treatsAllAlike = isa<BroadcastOp>(op);
  for (OpOperand &use : op->getOpOperands()) {
    Claim next;
    for (auto [from, length] : llvm::enumerate(getShape(use.get()))) {
      std::optional<DimMap> map =
          cast<TensorOpInterface>(op).mapDim(use.getOperandNumber(), from);
      if (!map || map->resultDim != dim || map->stride == 0)
        continue;
      if (map->stride != 1 || length != getShape(op->getResult(0))[dim])
        return false;
      next = claim;
      next.dim = static_cast<int64_t>(from);
      treatsAllAlike = true;
    }
    require(use.get(), next);
  }
  return treatsAllAlike;
}

bool Proof::prove(Value tensor, const Claim &claim) {
  auto argument = dyn_cast<BlockArgument>(tensor);
  Operation *op =
      argument ? argument.getOwner()->getParentOp() : tensor.getDefiningOp();
  if (claim.kind == Claim::Checked) {
    if (argument || !proveChecked(op))
      require(tensor);
    return true;
  }

  size_t slot = argument ? argument.getArgNumber()
                         : cast<OpResult>(tensor).getResultNumber();
  if (op == entry)
    return slot < ports.inputs.size() ? claim == getClaim(ports.inputs[slot])
                                      : tensor != rowCount;
  if (isa<IfOp, WhileOp>(op)) {
    if (isa<WhileOp>(op))
      require(op->getOperand(slot), claim);
    for (Region &region : op->getRegions())
      require(region.front().getTerminator()->getOperand(slot), claim);
    return true;
  }
  if (auto trim = dyn_cast<TrimOp>(op)) {
    require(trim.getInput(), claim);
    return true;
  }
  if (!isa<TensorOpInterface>(op))
    return false;
  if (claim.kind == Claim::Rowwise)
    return proveRowwise(op, claim);
  for (Value operand : op->getOperands())
    require(operand);
  return true;
}

/// Whether an output may point into the workspace, which the next piece would
/// overwrite.
static bool givesNewText(func::FuncOp entry, const Ports &ports) {
  auto interruptAtWriter = [](TextOp op) {
    return makesText(op) ? WalkResult::interrupt() : WalkResult::advance();
  };
  return llvm::any_of(ports.outputs,
                      [](const Port &port) { return isString(port.type); }) &&
         entry.walk(interruptAtWriter).wasInterrupted();
}

bool Proof::run() {
  // Each piece would change the state.
  if (!entry.getOps<VariableOp>().empty() ||
      !llvm::all_of(
          llvm::concat<const Port>(ports.inputs, ports.outputs),
          [&](const Port &port) { return getClaim(port).has_value(); }))
    return false;
  for (auto [slot, result] :
       llvm::enumerate(entry.front().getTerminator()->getOperands()))
    require(result, slot < ports.outputs.size() ? *getClaim(ports.outputs[slot])
                                                : Claim());
  entry.walk([&](Operation *op) {
    if (isa<CheckOp>(op))
      require(op->getOperand(0), {Claim::Checked});
    else if (isa<IfOp>(op))
      require(op->getOperand(0));
    else if (isa<WhileOp>(op))
      require(op->getResult(0));
  });

  while (!pending.empty()) {
    auto [tensor, claim] = pending.pop_back_val();
    if (claimsOf[tensor].size() > maxClaimsOfTensor || !prove(tensor, claim)) {
      LDBG() << "size " << size << " mixes rows at " << tensor.getLoc();
      return false;
    }
  }
  return true;
}

namespace {
struct FindIndependentRows
    : xlac::impl::FindIndependentRowsPassBase<FindIndependentRows> {
  void runOnOperation() override {
    auto entry =
        getOperation().lookupSymbol<func::FuncOp>(CoreDialect::entryName);
    if (!entry || entry.isExternal() ||
        !llvm::all_of(entry.getArgumentTypes(), isCoreTensor) ||
        !llvm::all_of(entry.getResultTypes(), isCoreTensor))
      return;
    Ports ports = Ports::of(entry);
    if (givesNewText(entry, ports))
      return;
    std::optional<size_t> longest;
    for (size_t number : llvm::seq(ports.givenCount)) {
      const SizeRange &size = ports.sizes[number];
      if (size.least < size.most &&
          size.most > (longest ? ports.sizes[*longest].most : 1) &&
          Proof(entry, ports, number).run())
        longest = number;
    }
    if (longest)
      entry->setAttr(rowsAttrName, Builder(entry).getI64IntegerAttr(
                                       static_cast<int64_t>(*longest)));
  }
};
} // namespace
