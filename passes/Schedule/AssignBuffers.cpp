//===- AssignBuffers.cpp - Decides where each tensor is stored ------------===//
//
// Time counts the ops outside kernels in the order of the text. The regions of
// a `core.if` thus follow each other, which is safe as only one of them runs.
//
//===----------------------------------------------------------------------===//

#include "ArenaLayout.h"
#include "Copies.h"
#include "Interference.h"
#include "Structure.h"

#include "xlac/Analysis/Indexing.h"
#include "xlac/Dialect/Core/Text.h"
#include "xlac/Passes/Schedule/Passes.h"

#include "llvm/Support/DebugLog.h"

#include <limits>

#define DEBUG_TYPE "assign-buffers"

namespace xlac {
#define GEN_PASS_DEF_ASSIGNBUFFERSPASS
#include "xlac/Passes/Schedule/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// A cache line, and the widest vector.
static constexpr int64_t alignment = 64;
/// Joining two storages compares all pairs of their tensors.
static constexpr size_t maxJoinedTensors = 128;

namespace {
/// Memory that one or more tensors share.
struct Storage {
  Space space;
  int64_t position = 0;
  /// Only for the arena. No bytes means that another storage took its place.
  Lifetime lifetime = {0, std::numeric_limits<int64_t>::max(), 0};
  /// Whether several ops must agree on it, as the regions of an `if` do.
  bool isYieldedTo = false;
  /// What it holds. This is kept only while storages are joined.
  SmallVector<Value, 0> tensors = {};
};

class Assignment {
public:
  explicit Assignment(func::FuncOp function) : function(function) {
    walkOutsideKernels(function, [&](Operation *op) { ops.push_back(op); });
  }

  LogicalResult run() {
    if (failed(createStorages()))
      return failure();
    updateInPlace();
    findLifetimes();
    for (auto [time, op] : llvm::enumerate(ops))
      if (auto fusion = dyn_cast<FusionOp>(op))
        overwriteOperand(fusion, time);
    annotate(placeTemporaries());
    return success();
  }

private:
  LogicalResult createStorages();
  LogicalResult createStorages(Block &block, ArrayRef<unsigned> results);
  LogicalResult bind(OpOperand &use, unsigned destination);
  LogicalResult bindAll(Operation *op, ArrayRef<unsigned> destinations);
  unsigned getConstantStorage(ConstantOp constant);
  bool join(unsigned first, unsigned second);
  void updateInPlace();
  void findLifetimes();
  void overwriteOperand(FusionOp fusion, int64_t time);
  int64_t placeTemporaries();
  void annotate(int64_t arenaBytes);

  unsigned addStorage(Space space, int64_t position = 0) {
    storages.push_back({space, position});
    return storages.size() - 1;
  }
  unsigned getStorage(Value tensor) const {
    return storageOf.at(skipReshapes(tensor));
  }

  func::FuncOp function;
  /// In the order of time.
  std::vector<Operation *> ops;
  std::vector<Storage> storages;
  /// Has no entries for reshapes.
  llvm::DenseMap<Value, unsigned> storageOf;
  llvm::DenseMap<Attribute, unsigned> storageOfConstant;
  int64_t constantBytes = 0;
};
} // namespace

/// Has `use` written straight to `destination`.
LogicalResult Assignment::bind(OpOperand &use, unsigned destination) {
  if (getNumElements(use.get()) == 0)
    return success();
  Value source = skipReshapes(use.get());
  if (!isWrittenIn(source, *use.getOwner()->getBlock()) ||
      !storageOf.try_emplace(source, destination).second)
    return emitError(use.getOwner()->getLoc())
           << (use.getOwner()->hasTrait<OpTrait::IsTerminator>() ? "result "
                                                                 : "operand ")
           << use.getOperandNumber()
           << " has no kernel of its own to write it; run insert-copies before "
              "assign-buffers";
  storages[destination].isYieldedTo = true;
  return success();
}

LogicalResult Assignment::bindAll(Operation *op,
                                  ArrayRef<unsigned> destinations) {
  for (auto [use, destination] :
       llvm::zip_equal(op->getOpOperands(), destinations))
    if (failed(bind(use, destination)))
      return failure();
  return success();
}

/// Goes backwards, since a reader may decide where its operand is written.
LogicalResult Assignment::createStorages(Block &block,
                                         ArrayRef<unsigned> results) {
  if (failed(bindAll(block.getTerminator(), results)))
    return failure();
  for (Operation &op : llvm::reverse(block.without_terminator())) {
    if (isa<ConstantOp, ReshapeOp, VariableOp>(op))
      continue;
    if (auto assign = dyn_cast<AssignOp>(op))
      if (failed(
              bind(assign.getValueMutable(), getStorage(assign.getVariable()))))
        return failure();

    SmallVector<unsigned> destinations;
    for (Value result : op.getResults()) {
      auto [it, isNew] = storageOf.try_emplace(result);
      if (isNew) {
        it->second = addStorage(Space::Arena);
        storages.back().lifetime.bytes =
            llvm::alignTo(getByteSize(result), alignment);
      }
      destinations.push_back(it->second);
    }
    if (auto loop = dyn_cast<WhileOp>(op)) {
      if (failed(bindAll(loop, destinations)))
        return failure();
      for (auto [argument, destination] :
           llvm::zip_equal(loop.getBody()->getArguments(), destinations))
        storageOf[argument] = destination;
    }
    if (isa<IfOp, WhileOp>(op))
      for (Region &region : op.getRegions())
        if (failed(createStorages(region.front(), destinations)))
          return failure();
  }
  return success();
}

unsigned Assignment::getConstantStorage(ConstantOp constant) {
  auto [it, isNew] = storageOfConstant.try_emplace(constant.getValue());
  if (isNew) {
    int64_t bytes = getByteSize(constant);
    // Small constants share cache lines, and straddle none.
    int64_t offset = llvm::alignTo(
        constantBytes,
        std::clamp<int64_t>(llvm::PowerOf2Ceil(bytes), 1, alignment));
    it->second = addStorage(Space::Constants, offset);
    constantBytes = offset + bytes;
  }
  return it->second;
}

LogicalResult Assignment::createStorages() {
  for (BlockArgument argument : function.getArguments())
    storageOf[argument] = addStorage(Space::Input, argument.getArgNumber());
  int64_t stateBytes = 0;
  for (Operation *op : ops) {
    if (auto constant = dyn_cast<ConstantOp>(op))
      storageOf[constant] = getConstantStorage(constant);
    if (auto variable = dyn_cast<VariableOp>(op)) {
      storageOf[variable] = addStorage(Space::State, stateBytes);
      stateBytes += llvm::alignTo(getByteSize(variable), alignment);
    }
  }
  SmallVector<unsigned> outputs;
  for (unsigned slot : llvm::seq(function.getNumResults()))
    outputs.push_back(addStorage(Space::Output, slot));
  return createStorages(function.front(), outputs);
}

/// Makes two storages of one size the same, unless their tensors interfere.
bool Assignment::join(unsigned first, unsigned second) {
  if (first == second)
    return true;
  if (storages[second].space != Space::Arena)
    std::swap(first, second);
  Storage &kept = storages[first], &given = storages[second];
  // A variable that is never assigned has to last until the next run.
  if (given.space != Space::Arena ||
      (kept.space != Space::Arena && !kept.isYieldedTo) ||
      kept.tensors.size() + given.tensors.size() > maxJoinedTensors)
    return false;
  for (Value tensor : given.tensors)
    if (llvm::any_of(kept.tensors,
                     [&](Value other) { return interfere(tensor, other); }))
      return false;

  for (Value tensor : given.tensors)
    storageOf[tensor] = first;
  kept.tensors.append(std::exchange(given.tensors, {}));
  kept.isYieldedTo = true;
  given.lifetime.bytes = 0;
  return true;
}

/// Keeps a tensor in one place on its way through scatters, branches and inner
/// loops, so that an iteration or an update of a variable takes the time of
/// what it changes.
void Assignment::updateInPlace() {
  for (auto [tensor, storage] : storageOf)
    storages[storage].tensors.push_back(tensor);
  llvm::erase_if(ops, [&](Operation *op) {
    Value old = findUpdated(op);
    if (!old || getNumElements(old) == 0 ||
        (!op->getParentOfType<WhileOp>() &&
         storages[getStorage(old)].space != Space::State))
      return false;
    Value next = op->getResult(0);
    if (!join(getStorage(old), getStorage(next)) || !getCopied(op))
      return false;
    llvm::erase(storages[getStorage(next)].tensors, next);
    storageOf.erase(next);
    next.replaceAllUsesWith(old);
    op->erase();
    return true;
  });
}

void Assignment::findLifetimes() {
  llvm::DenseMap<Operation *, int64_t> times;
  for (auto [time, op] : llvm::enumerate(ops))
    times[op] = time;

  for (auto [time, op] : llvm::enumerate(ops)) {
    if (isa<ReshapeOp>(op))
      continue;
    auto touch = [&](ValueRange tensors) {
      for (Value tensor : tensors) {
        Lifetime &lifetime = storages[getStorage(tensor)].lifetime;
        lifetime.first = std::min<int64_t>(lifetime.first, time);
        lifetime.last = std::max<int64_t>(lifetime.last, time);
        // What is older than a loop is needed again in its next iteration.
        for (auto loop = op->getParentOfType<WhileOp>();
             loop && lifetime.first <= times.at(loop);
             loop = loop->getParentOfType<WhileOp>())
          lifetime.last = std::max(lifetime.last,
                                   times.at(loop.getBody()->getTerminator()));
      }
    };
    touch(op->getOperands());
    // The results of an `if` begin where a kernel in it writes them.
    if (!isa<IfOp>(op))
      touch(op->getResults());
    // Strings point into a pool long after the last kernel has written to it.
    if (auto fusion = dyn_cast<FusionOp>(op); fusion && isPool(getHero(fusion)))
      storages[getStorage(fusion.getResult(0))].lifetime.last =
          times.at(op->getBlock()->getTerminator());
  }
}

/// Lets the result of `fusion` take the storage of an operand, if that is safe.
void Assignment::overwriteOperand(FusionOp fusion, int64_t time) {
  if (fusion.getNumResults() != 1)
    return;
  Value result = fusion.getResult(0);
  Storage &own = storages[getStorage(result)];
  if (own.space != Space::Arena || own.isYieldedTo)
    return;

  for (Value input : fusion.getInputs()) {
    unsigned index = getStorage(input);
    Storage &storage = storages[index];
    if (storage.space != Space::Arena || storage.lifetime.last != time ||
        !mayOverwrite(fusion, input))
      continue;
    LDBG() << "the " << stringifyEnum(fusion.getKind()) << " kernel at step "
           << time << " overwrites its input " << formatType(input);
    storage.lifetime.last = own.lifetime.last;
    own.lifetime.bytes = 0;
    storageOf[result] = index;
    return;
  }
}

/// Returns the size of the arena.
int64_t Assignment::placeTemporaries() {
  auto temporaries = llvm::make_filter_range(
      storages, [](const Storage &storage) { return storage.lifetime.bytes; });
  std::vector<Lifetime> lifetimes;
  for (const Storage &storage : temporaries)
    lifetimes.push_back(storage.lifetime);
  ArenaLayout layout = layOutArena(lifetimes);
  for (auto [storage, offset] : llvm::zip(temporaries, layout.offsets))
    storage.position = offset;
  return layout.bytes;
}

void Assignment::annotate(int64_t arenaBytes) {
  Builder builder(function.getContext());
  StringAttr name = builder.getStringAttr(CoreDialect::buffersAttrName);
  for (Operation *op : ops) {
    SmallVector<Attribute> buffers;
    for (Value result : op->getResults()) {
      const Storage &storage = storages[getStorage(result)];
      buffers.push_back(BufferAttr::get(builder.getContext(), storage.space,
                                        storage.position));
    }
    if (!buffers.empty())
      op->setDiscardableAttr(name, builder.getArrayAttr(buffers));
    auto fusion = dyn_cast<FusionOp>(op);
    if (fusion && fusion.getKind() == FusionKind::Scatter &&
        llvm::any_of(fusion.getInputs(), [&](Value input) {
          return getStorage(input) == getStorage(fusion.getResult(0));
        }))
      fusion.setInPlace(true);
  }
  function->setDiscardableAttr(CoreDialect::arenaBytesAttrName,
                               builder.getI64IntegerAttr(arenaBytes));
}

namespace {
struct AssignBuffers : xlac::impl::AssignBuffersPassBase<AssignBuffers> {
  void runOnOperation() override {
    if (!getOperation().isExternal() &&
        failed(Assignment(getOperation()).run()))
      signalPassFailure();
  }
};
} // namespace
