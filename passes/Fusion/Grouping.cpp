//===- Grouping.cpp - Splits a fusion into independent groups -------------===//

#include "Grouping.h"

#include "Reductions.h"

#include "xlac/Analysis/Fingerprint.h"
#include "xlac/Passes/Fusion/Outline.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// Each form has its own code in a kernel, and LLVM's time grows with the
/// square of that.
static constexpr size_t maxFormsInKernel = 256;

using Classes = llvm::EquivalenceClasses<Operation *>;

DenseMap<Value, Value> xlac::mapArguments(FusionOp fusion) {
  DenseMap<Value, Value> outside;
  for (auto [argument, input] :
       llvm::zip_equal(fusion.getBody()->getArguments(), fusion.getInputs()))
    outside[argument] = input;
  return outside;
}

FusionOp xlac::extractFusion(OpBuilder &builder, ArrayRef<Value> roots,
                             ArrayRef<Operation *> checks,
                             const DenseMap<Value, Value> &outside) {
  llvm::SetVector<Operation *> needed(llvm::from_range, checks);
  auto need = [&](Value value) {
    if (!outside.contains(value))
      needed.insert(value.getDefiningOp());
  };
  llvm::for_each(roots, need);
  for (size_t done = 0; done < needed.size();)
    llvm::for_each(needed[done++]->getOperands(), need);
  SmallVector<Operation *> ops(needed.begin(), needed.end());
  llvm::sort(ops, [](Operation *lhs, Operation *rhs) {
    return lhs->isBeforeInBlock(rhs);
  });

  bool reduces = llvm::any_of(ops, llvm::IsaPred<ReduceOp>);
  FusionOp fusion = outlineFusion(
      builder, reduces ? FusionKind::Reduction : FusionKind::Loop, ops, roots);
  for (OpOperand &input : fusion->getOpOperands())
    input.set(outside.at(input.get()));
  return fusion;
}

/// Unites the ops that share a value which it would be wasteful to compute
/// twice. The others are in no class.
static Classes uniteProducers(Block &body) {
  Classes classes;
  for (Operation &op : body.without_terminator()) {
    if (isa<CheckOp, ReduceOp>(op) || (!isGenerator(&op) && !isView(&op) &&
                                       getNumElements(op.getResult(0)) > 1))
      classes.insert(&op);
    for (Value operand : op.getOperands())
      if (Operation *producer = operand.getDefiningOp();
          producer && classes.contains(producer))
        classes.unionSets(producer, &op);
  }
  return classes;
}

/// Unites reductions of one form that read the same input.
static void uniteSiblings(Block &body, Classes &classes) {
  DenseMap<Operation *, size_t> counts;
  for (ReduceOp op : body.getOps<ReduceOp>())
    ++counts[classes.getLeaderValue(op)];

  DenseMap<Value, SmallVector<ReduceOp>> lastReaders;
  for (ReduceOp op : body.getOps<ReduceOp>()) {
    for (Value argument : getStreamedArguments(op)) {
      SmallVector<ReduceOp> &readers = lastReaders[argument];
      ReduceOp *sibling = llvm::find_if(readers, [&](ReduceOp reader) {
        return ReductionForm(reader) == ReductionForm(op);
      });
      if (sibling == readers.end()) {
        readers.push_back(op);
        continue;
      }
      Operation *theirs = classes.getLeaderValue(std::exchange(*sibling, op));
      Operation *ours = classes.getLeaderValue(op);
      size_t count = counts.lookup(theirs) + counts.lookup(ours);
      if (theirs != ours && count <= maxReductionsInGroup)
        counts[*classes.unionSets(theirs, ours)] = count;
    }
  }
}

static LogicalResult verifyGroup(FusionOp group) {
  StringRef obstacle;
  if (group.getKind() == FusionKind::Reduction)
    obstacle = findReductionObstacle(group);
  else if (!llvm::all_equal(
               llvm::map_range(group.getResults(), [](Value result) {
                 return getNumElements(result);
               })))
    obstacle = "a result has another size";
  if (obstacle.empty())
    return success();
  return emitError(group.getLoc())
         << "results that share a value cannot share a loop: " << obstacle;
}

FailureOr<SmallVector<FusionOp>> xlac::splitIntoGroups(FusionOp fusion) {
  Block &body = *fusion.getBody();
  Classes classes = uniteProducers(body);
  uniteSiblings(body, classes);

  struct Sinks {
    SmallVector<Value> roots, results;
    SmallVector<Operation *> checks;
  };
  // By the leader of their class; a root that is in none is a group by itself.
  llvm::MapVector<const void *, Sinks> sinks;
  for (auto [root, result] :
       llvm::zip_equal(fusion.getRoots(), fusion.getResults())) {
    Operation *op = root.getDefiningOp();
    Sinks &group =
        sinks[op && classes.contains(op) ? classes.getLeaderValue(op)
                                         : result.getAsOpaquePointer()];
    group.roots.push_back(root);
    group.results.push_back(result);
  }
  for (CheckOp check : body.getOps<CheckOp>())
    sinks[classes.getLeaderValue(check)].checks.push_back(check);

  OpBuilder builder(fusion);
  DenseMap<Value, Value> outside = mapArguments(fusion);
  SmallVector<FusionOp> groups;
  for (auto &[leader, group] : sinks) {
    groups.push_back(
        extractFusion(builder, group.roots, group.checks, outside));
    if (failed(verifyGroup(groups.back())))
      return failure();
    for (auto [old, result] :
         llvm::zip_equal(group.results, groups.back().getResults()))
      old.replaceAllUsesWith(result);
  }
  fusion.erase();
  return groups;
}

/// The groups of each kernel. Equal groups are neighbours, and otherwise keep
/// their order.
static SmallVector<SmallVector<FusionOp>>
sortByForm(ArrayRef<FusionOp> groups) {
  llvm::StringMap<size_t> numbers;
  SmallVector<SmallVector<FusionOp>> runs;
  for (FusionOp group : groups) {
    auto [entry, isNew] =
        numbers.try_emplace(getFingerprint(group), runs.size());
    if (isNew)
      runs.emplace_back();
    runs[entry->second].push_back(group);
  }
  SmallVector<SmallVector<FusionOp>> kernels(
      llvm::divideCeil(runs.size(), maxFormsInKernel));
  for (auto [index, run] : llvm::enumerate(runs))
    llvm::append_range(kernels[index / maxFormsInKernel], run);
  return kernels;
}

static void join(OpBuilder builder, ArrayRef<FusionOp> groups,
                 bool sequential) {
  SmallVector<Value> inputs, results;
  SmallVector<Location> locations;
  for (FusionOp group : groups) {
    llvm::append_range(inputs, group.getInputs());
    llvm::append_range(results, group.getResults());
    locations.push_back(group.getLoc());
  }

  auto parallel =
      ParallelOp::create(builder, builder.getFusedLoc(locations),
                         ValueRange(results).getTypes(), inputs, sequential);
  for (auto [old, result] : llvm::zip_equal(results, parallel.getResults()))
    old.replaceAllUsesWith(result);
  Block *body = builder.createBlock(&parallel.getRegion());
  for (FusionOp group : groups) {
    group->moveBefore(body, body->end());
    for (OpOperand &input : group->getOpOperands())
      input.set(body->addArgument(input.get().getType(), input.get().getLoc()));
  }
  YieldOp::create(builder, parallel.getLoc(), results);
}

void xlac::joinGroups(ArrayRef<FusionOp> groups, bool sequential) {
  if (groups.size() < 2)
    return;
  OpBuilder builder(groups.back()->getNextNode());
  for (ArrayRef<FusionOp> kernel : sortByForm(groups))
    if (kernel.size() > 1)
      join(builder, kernel, sequential);
}
