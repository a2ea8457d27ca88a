//===- Fuse.cpp - Groups ops into kernels ---------------------------------===//
//
// Walks each block backwards, so that when it reaches an op it knows every
// kernel that reads the result, and how. A kernel has one root and nothing else
// in it is read from outside, so no cycle can form.
//
//===----------------------------------------------------------------------===//

#include "xlac/Analysis/Indexing.h"
#include "xlac/Analysis/Limits.h"
#include "xlac/Analysis/Shift.h"
#include "xlac/Analysis/Widening.h"
#include "xlac/Passes/Fusion/Outline.h"
#include "xlac/Passes/Fusion/Passes.h"

#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SetVector.h"

#include <deque>

namespace xlac {
#define GEN_PASS_DEF_FUSE
#include "xlac/Passes/Fusion/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// Bounds the emitters' recursion, and the registers that a loop needs.
static constexpr int64_t maxDepth = 96;
static constexpr int64_t maxOps = 192;
/// An epilogue is emitted once for each register of a tile.
static constexpr size_t maxEpilogueOps = 48;
/// A larger splat that is needed in memory is filled in, and not stored.
static constexpr int64_t maxStoredSplat = 1024;

namespace {
struct Kernel {
  FusionKind kind;
  /// The root first, and the rest in reverse order of the block.
  SmallVector<Operation *> ops;
  /// How many more ops it may take.
  int64_t room;
};

/// One way in which a kernel reads a value.
struct Read {
  Kernel *kernel;
  /// Names the ops that changed the offset on the way from the root; 0 if none
  /// did. Reads along the same path are of the same element.
  unsigned path = 0;
  Admits admits = Admits::Anything;
  int64_t depth = 0;
};

class BlockFuser {
public:
  explicit BlockFuser(bool explain) : explain(explain) {}

  /// Returns the number of kernels that it has formed.
  size_t run(Block &block);

private:
  bool wouldDelayUpdate(Operation *op, ArrayRef<Read> reads) const;
  void noteUpdates(Operation *op);
  void place(Operation *op);
  void placeView(Operation *op, ArrayRef<Read> reads, bool isReadOutside);
  void startKernel(Operation *op);
  void join(Operation *op, const Read &read);

  bool explain;
  std::deque<Kernel> kernels;
  DenseMap<Value, SmallVector<Read, 1>> readsOf;
  /// Where the reads of a value have the one for a kernel and a path.
  DenseMap<std::tuple<Value, Kernel *, unsigned>, size_t> positions;
  DenseMap<std::pair<unsigned, OpOperand *>, unsigned> paths;
  /// The first op so far that could change each tensor in place.
  DenseMap<Value, Operation *> updaters;
  /// Ops that go away, in reverse order: all of their copies are in kernels.
  llvm::SetVector<Operation *> absorbed;
};

struct Fuse : xlac::impl::FuseBase<Fuse> {
  using FuseBase::FuseBase;
  void runOnOperation() override;
};
} // namespace

/// Inside another kernel, each element of a concatenation looks at every input.
/// That is cheaper than a kernel of its own only while there are few.
static bool isSmallConcat(Operation *op) {
  constexpr int64_t maxLooks = 32768;
  return isa<ConcatOp>(op) &&
         op->getNumOperands() * getNumElements(op->getResult(0)) <= maxLooks;
}

/// Whether `use` is the left operand of a product with many columns, which
/// would widen each weight by itself, and once for each panel.
static bool isWidenedForBroadcasts(OpOperand &use) {
  constexpr int64_t manyColumns = 8;
  Operation *producer = use.get().getDefiningOp();
  return isa<DotOp>(use.getOwner()) && use.getOperandNumber() == 0 &&
         getShape(use.getOwner()->getResult(0)).back() >= manyColumns &&
         producer && isWidening(producer);
}

/// What `use` admits, when a read that admits `outer` has taken in its op.
static Admits getAdmits(OpOperand &use, Admits outer) {
  auto op = dyn_cast<TensorOpInterface>(use.getOwner());
  if (!op)
    return outer;
  // A size in memory can also limit the kernels that come earlier.
  if (llvm::is_contained(getSizeOperands(op), use.get()))
    return use.get().getDefiningOp<ConstantOp>() ? Admits::Views
                                                 : Admits::Reshapes;
  // Reading weights slowly is better than storing them a second time.
  if (decodesWeights(op) && !isLayout(op) && outer != Admits::Reshapes)
    return Admits::Views;
  if (isWidenedForBroadcasts(use))
    return Admits::Reshapes;
  // Unlike other gathers, a shift repeats no element that is needed.
  if (use.getOperandNumber() == 0 && findShift(op))
    return outer;
  // A constant stride in the result of a reshape need not be one in its input.
  if (isa<ReshapeOp>(op) && outer > Admits::Views &&
      !differByUnitDims(getShape(use.get()), getShape(op->getResult(0))))
    return Admits::Reshapes;
  return std::max(outer, op.getAdmits(use.getOperandNumber()));
}

/// Whether the last dimension of `view` is another dimension of its operand.
static bool movesDimToEnd(TensorOpInterface view) {
  int64_t last = getRank(view->getResult(0)) - 1;
  for (int64_t dim = 0; dim < getRank(view->getOperand(0)) - 1; ++dim)
    if (auto map = view.mapDim(0, dim); map && map->resultDim == last)
      return true;
  return false;
}

/// Whether only gathers along an axis from `first` on read `tensor`.
static bool isOnlyGatheredFrom(Value tensor, int64_t first) {
  return llvm::all_of(tensor.getUses(), [&](OpOperand &use) {
    if (auto trim = dyn_cast<TrimOp>(use.getOwner()))
      return isOnlyGatheredFrom(trim, first);
    auto gather = dyn_cast<GatherOp>(use.getOwner());
    return gather && use.getOperandNumber() == 0 &&
           static_cast<int64_t>(gather.getAxis()) >= first;
  });
}

/// Whether `op` picks the rows in which other gathers pick columns. It then
/// costs them one more index for each row.
static bool isOuterGather(Operation *op) {
  auto gather = dyn_cast<GatherOp>(op);
  return gather && !findShift(op) &&
         isOnlyGatheredFrom(gather, gather.getAxis() +
                                        getRank(gather.getIndices()) -
                                        gather.getBatchDims());
}

/// Whether `op` costs so little that each reader can have a copy.
static bool isFree(Operation *op) {
  auto isOfShift = [](OpOperand &use) {
    return use.getOperandNumber() == 1 && findShift(use.getOwner());
  };
  return isView(op) || isGenerator(op) || isLayout(op) || isWidening(op) ||
         isa<MaskOp, TrimOp>(op) || isOuterGather(op) ||
         (!op->use_empty() && llvm::all_of(op->getUses(), isOfShift));
}

static bool isReadAsSize(OpOperand &use) {
  return llvm::is_contained(getSizeOperands(use.getOwner()), use.get());
}

/// Whether `op`, which costs nothing, can be copied into the kernel of `read`.
static bool admitsView(const Read &read, Operation *op) {
  // A copy in each kernel would hide that they all have the same size.
  if (isa<ReshapeOp>(op) && llvm::any_of(op->getUses(), isReadAsSize))
    return false;
  if (read.admits == Admits::Reshapes)
    return isa<ReshapeOp, TrimOp>(op);
  if (isGenerator(op) || decodesWeights(op) || isLayout(op))
    return true;
  if (read.admits == Admits::RowViews &&
      movesDimToEnd(cast<TensorOpInterface>(op)))
    return false;
  return read.depth < maxDepth;
}

/// Whether `op` converts to a narrower type, and could end the epilogue of a
/// dot or a convolution.
static bool narrowsEpilogue(Operation *op) {
  if (!isa<ConvertOp>(op) ||
      getByteSize(op->getResult(0)) >= getByteSize(op->getOperand(0)))
    return false;
  llvm::SetVector<Operation *> ops;
  ops.insert(op);
  for (size_t next = 0; next < std::min(ops.size(), maxEpilogueOps); ++next)
    for (Value operand : getAlignedOperands(ops[next]))
      if (Operation *producer = operand.getDefiningOp())
        ops.insert(producer);
  return llvm::any_of(ops, llvm::IsaPred<DotOp, ConvOp>);
}

/// Why `op`, which computes something, cannot join the kernel that reads it.
/// Empty if it can.
static StringRef findObstacle(Operation *op, ArrayRef<Read> reads) {
  Kernel *kernel = reads.front().kernel;
  // A scalar is the same in every iteration, and is computed before the loop.
  bool isScalar = isElementwise(op) && getNumElements(op->getResult(0)) == 1;
  for (const Read &read : reads) {
    if (read.kernel != kernel)
      return "several kernels read it";
    if (read.depth >= maxDepth || kernel->room <= 0)
      return "the kernel that reads it is full";
    if (read.path != reads.front().path && !isScalar)
      return "it is read at several offsets";
    if (read.admits > (isScalar ? Admits::Views : Admits::Anything))
      return "its elements are read repeatedly";
  }

  if (reads.front().path != 0 && narrowsEpilogue(op))
    return "the product before it then stores fewer bytes";
  if (!isa<HeroOpInterface>(op))
    return "";
  if (kernel->kind == FusionKind::Reduction && isSmallConcat(op))
    return "";
  if (!takesEpilogue(op))
    return "it takes no epilogue";
  if (kernel->kind != FusionKind::Loop)
    return "the kernel that reads it has another loop structure";
  if (reads.front().path != 0)
    return "it is not read in order";
  if (kernel->ops.size() > maxEpilogueOps)
    return "the epilogue would be too long";
  return "";
}

void BlockFuser::join(Operation *op, const Read &read) {
  Kernel &kernel = *read.kernel;
  if (kernel.ops.empty() || kernel.ops.back() != op) {
    kernel.ops.push_back(op);
    kernel.room -= !isa<ConstantOp>(op);
  }
  bool isLookedUp = isa<ConcatOp>(op) && kernel.kind == FusionKind::Reduction;
  if (kernel.kind == FusionKind::Loop)
    kernel.kind = getFusionKind(op);

  for (OpOperand &use : op->getOpOperands()) {
    Read next = {&kernel, read.path, getAdmits(use, read.admits),
                 read.depth + 1};
    if (isLookedUp)
      next.admits = Admits::Views;
    if (!keepsOffsets(use) && !isa<CheckOp>(op))
      next.path =
          paths.try_emplace({read.path, &use}, paths.size() + 1).first->second;

    SmallVector<Read, 1> &reads = readsOf[use.get()];
    auto [position, isNew] =
        positions.try_emplace({use.get(), &kernel, next.path}, reads.size());
    Read &same = isNew ? reads.emplace_back(next) : reads[position->second];
    same.admits = std::max(same.admits, next.admits);
    same.depth = std::max(same.depth, next.depth);
  }
}

void BlockFuser::startKernel(Operation *op) {
  // The inputs of a concatenation have a loop each.
  kernels.push_back(
      {FusionKind::Loop, {}, maxOps + int64_t{8} * op->getNumOperands()});
  join(op, {&kernels.back()});
  absorbed.insert(op);
}

void BlockFuser::placeView(Operation *op, ArrayRef<Read> reads,
                           bool isReadOutside) {
  // A kernel has a copy for all of its reads, or for none.
  llvm::SmallDenseSet<Kernel *> refusing;
  for (const Read &read : reads)
    if (!admitsView(read, op))
      refusing.insert(read.kernel);
  for (const Read &read : reads)
    if (!refusing.contains(read.kernel))
      join(op, read);

  bool isInMemory = isa<ReshapeOp, TrimOp>(op) ||
                    (isa<ConstantOp>(op) &&
                     getNumElements(op->getResult(0)) <= maxStoredSplat);
  if (!isReadOutside && refusing.empty())
    absorbed.insert(op);
  else if (!isInMemory)
    startKernel(op);
}

void BlockFuser::noteUpdates(Operation *op) {
  if (auto scatter = dyn_cast<ScatterOp>(op))
    updaters[skipReshapes(scatter.getInput())] = op;
  if (isa<WhileOp>(op))
    for (Value input : op->getOperands())
      updaters[skipReshapes(input)] = op;
  if (isa<IfOp>(op))
    visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) {
      if (llvm::any_of(op->getResults(), [&](Value result) {
            return getByteSize(result) == getByteSize(use->get());
          }))
        updaters[skipReshapes(use->get())] = op;
    });
}

/// Whether `op` takes a small part of a tensor for a kernel that runs no sooner
/// than an update of that tensor, which would then have to copy all of it.
bool BlockFuser::wouldDelayUpdate(Operation *op, ArrayRef<Read> reads) const {
  if (!isa<GatherOp, SliceOp>(op) ||
      4 * getNumElements(op->getResult(0)) > getNumElements(op->getOperand(0)))
    return false;
  Value tensor = skipReshapes(op->getOperand(0));
  Operation *updater = updaters.lookup(tensor);
  return updater && !isReadOnly(tensor) &&
         llvm::any_of(reads, [&](const Read &read) {
           return !read.kernel->ops.front()->isBeforeInBlock(updater);
         });
}

void BlockFuser::place(Operation *op) {
  if (isa<CheckOp>(op))
    return startKernel(op);
  if (!isa<TensorOpInterface>(op) || (isa<ConstantOp>(op) && !isGenerator(op)))
    return;

  SmallVector<Read, 1> reads = readsOf.lookup(op->getResult(0));
  bool isReadOutside = llvm::any_of(op->getUsers(), [&](Operation *user) {
    return !absorbed.contains(user);
  });
  if (wouldDelayUpdate(op, reads)) {
    if (explain)
      emitRemark(op->getLoc()) << "stored, because its input is then updated";
    return startKernel(op);
  }
  if (isFree(op))
    return placeView(op, reads, isReadOutside);

  if (isReadOutside)
    return startKernel(op);
  if (!reads.empty()) {
    if (StringRef obstacle = findObstacle(op, reads); !obstacle.empty()) {
      if (explain)
        emitRemark(op->getLoc()) << "stored, because " << obstacle;
      return startKernel(op);
    }
    for (const Read &read : reads)
      join(op, read);
  }
  absorbed.insert(op);
}

size_t BlockFuser::run(Block &block) {
  for (Operation &op : llvm::reverse(block)) {
    place(&op);
    noteUpdates(&op);
  }

  // A root may also be a view that other kernels copy, so replace none early.
  SmallVector<std::pair<Operation *, FusionOp>> replacements;
  for (Kernel &kernel : kernels) {
    Operation *root = kernel.ops.front();
    std::reverse(kernel.ops.begin(), kernel.ops.end());
    OpBuilder builder(root);
    replacements.emplace_back(
        root,
        outlineFusion(builder, kernel.kind, kernel.ops, root->getResults()));
  }
  for (auto [root, fusion] : replacements)
    root->replaceAllUsesWith(fusion);
  for (Operation *op : absorbed)
    op->erase();
  return kernels.size();
}

/// Whether `use` reads a splat, an iota, a broadcast, a mask, a trim, or
/// weights as they are decoded.
static bool isWorthCopying(OpOperand &use) {
  Operation *op = use.get().getDefiningOp(), *user = use.getOwner();
  if (isGenerator(op) || isa<BroadcastOp, MaskOp, TrimOp>(op))
    return true;
  // Panels that a run packs are packed once, outside of any loop.
  return !isLayout(user) &&
         (decodesWeights(op) || (isView(op) && decodesWeights(user)));
}

/// Gives each block its own copy of the free ops that it reads, which would
/// otherwise reach it through memory.
static void copyFreeOpsInto(Block &block) {
  DenseMap<Value, Value> copies;
  SmallVector<Operation *> users(llvm::make_pointer_range(block));
  while (!users.empty()) {
    for (OpOperand &use : users.pop_back_val()->getOpOperands()) {
      Operation *op = use.get().getDefiningOp();
      if (!op || op->getBlock() == &block || !isWorthCopying(use))
        continue;
      Value &copy = copies[use.get()];
      if (!copy) {
        users.push_back(OpBuilder::atBlockBegin(&block).clone(*op));
        copy = users.back()->getResult(0);
      }
      use.set(copy);
    }
  }
  restoreDependencyOrder(block);
}

void Fuse::runOnOperation() {
  for (Block *block : getKernelBlocks(getOperation())) {
    if (!isa<func::FuncOp>(block->getParentOp()))
      copyFreeOpsInto(*block);
    numKernels += BlockFuser(explain).run(*block);
  }
}
