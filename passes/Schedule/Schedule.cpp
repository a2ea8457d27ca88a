//===- Schedule.cpp - Orders kernels for a low peak of memory -------------===//

#include "Copies.h"
#include "Structure.h"

#include "xlac/Analysis/Indexing.h"
#include "xlac/Passes/Schedule/Passes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/DebugLog.h"

#include <queue>
#include <vector>

#define DEBUG_TYPE "schedule"

namespace xlac {
#define GEN_PASS_DEF_SCHEDULEPASS
#include "xlac/Passes/Schedule/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

namespace {
/// A kernel, or control flow as a whole. Lists hold no index twice.
struct Node {
  Operation *op = nullptr;
  SmallVector<unsigned, 2> predecessors;
  SmallVector<unsigned, 2> successors;
  /// The temporaries that it reads.
  SmallVector<unsigned, 2> reads;
  /// The size of the temporaries that it writes.
  int64_t writtenBytes = 0;
};

/// A result that takes up memory until its last reader has run.
struct Temporary {
  int64_t bytes = 0;
  SmallVector<unsigned, 2> readers;
};

/// The dependences in one block. Nodes are numbered in an order that is valid.
struct Graph {
  explicit Graph(Block &block);

  std::vector<Node> nodes;
  std::vector<Temporary> temporaries;
  llvm::DenseMap<Operation *, unsigned> nodeOf;
};

using Order = std::vector<unsigned>;
} // namespace

static void removeRepeats(SmallVectorImpl<unsigned> &indices) {
  llvm::sort(indices);
  indices.erase(llvm::unique(indices), indices.end());
}

/// Whether `op` could make its result of `tensor` in place, with little work.
static bool mayUpdate(Operation *op, Value tensor) {
  if (isa<IfOp>(op))
    return llvm::any_of(op->getResults(), [&](Value result) {
      return getByteSize(result) == getByteSize(tensor);
    });
  Value updated = findUpdated(op);
  return updated && skipReshapes(updated) == tensor;
}

/// For each op that could update a tensor in place: the earlier ops that read
/// the old value. Passing one would cost a copy.
static llvm::DenseMap<Operation *, SmallVector<Operation *>>
findEarlierReaders(ArrayRef<Operation *> ops) {
  llvm::MapVector<Value, SmallVector<Operation *>> readersOf;
  for (Operation *op : ops) {
    if (isa<ReshapeOp, AssignOp>(op))
      continue;
    walkOutsideKernels(op, [&](Operation *user) {
      for (Value operand : user->getOperands())
        if (Value source = skipReshapes(operand); !isReadOnly(source))
          readersOf[source].push_back(op);
    });
  }
  llvm::DenseMap<Operation *, SmallVector<Operation *>> earlier;
  for (auto &[tensor, readers] : readersOf) {
    auto writer = llvm::find_if(llvm::reverse(readers), [&](Operation *reader) {
      return mayUpdate(reader, tensor);
    });
    if (writer != readers.rend())
      earlier[*writer].append(readers.begin(), llvm::find(readers, *writer));
  }
  return earlier;
}

/// The ops of `block` in order, but with each scatter behind the later readers
/// of its input, as far as its own readers allow. A reader behind it would
/// cost a copy.
static SmallVector<Operation *> listWithLateScatters(Block &block) {
  // A position in the block, and a rank among the ops that go behind that.
  llvm::DenseMap<Operation *, std::pair<size_t, size_t>> places;
  for (auto [position, op] : llvm::enumerate(block))
    places[&op] = {position, 0};
  auto ops =
      llvm::to_vector(llvm::make_pointer_range(block.without_terminator()));
  for (Operation *op : llvm::reverse(ops)) {
    Value old = getCopied(op) ? nullptr : findUpdated(op);
    if (!old || isReadOnly(skipReshapes(old)) || !isMemoryEffectFree(op))
      continue;
    auto limit = places.at(block.getTerminator()), last = places.at(op);
    for (Operation *reader : getReaders(op->getResult(0), block))
      limit = std::min(limit, places.at(reader));
    for (Operation *reader : getReaders(skipReshapes(old), block))
      if (reader && places.at(reader) < limit)
        last = std::max(last, places.at(reader));
    places[op] = {last.first, last.second + 1};
  }
  // A scatter that ties with one of its readers was before that, and stays so.
  llvm::sort(ops, [&](Operation *lhs, Operation *rhs) {
    auto left = places.at(lhs), right = places.at(rhs);
    return left == right ? lhs->isBeforeInBlock(rhs) : left < right;
  });
  return ops;
}

Graph::Graph(Block &block) {
  SmallVector<Operation *> ops = listWithLateScatters(block);
  auto earlierReaders = findEarlierReaders(ops);
  // The block's own results go to memory that no order can save.
  llvm::DenseSet<Value> results;
  for (Value result : block.getTerminator()->getOperands())
    results.insert(skipReshapes(result));

  llvm::DenseMap<Value, unsigned> temporaryOf;
  std::optional<unsigned> lastEffect;
  for (Operation &op : llvm::make_pointee_range(ops)) {
    if (isa<ConstantOp, ReshapeOp, VariableOp>(op))
      continue;
    unsigned index = nodes.size();
    Node &node = nodes.emplace_back();
    node.op = &op;
    walkOutsideKernels(&op, [&](Operation *user) {
      for (Value operand : user->getOperands()) {
        Value source = skipReshapes(operand);
        if (auto it = nodeOf.find(source.getDefiningOp()); it != nodeOf.end())
          node.predecessors.push_back(it->second);
        if (auto it = temporaryOf.find(source); it != temporaryOf.end())
          node.reads.push_back(it->second);
      }
    });
    for (Operation *reader : earlierReaders.lookup(&op))
      node.predecessors.push_back(nodeOf.at(reader));
    if (!isMemoryEffectFree(&op)) {
      if (lastEffect)
        node.predecessors.push_back(*lastEffect);
      lastEffect = index;
    }
    removeRepeats(node.predecessors);
    removeRepeats(node.reads);
    for (unsigned predecessor : node.predecessors)
      nodes[predecessor].successors.push_back(index);
    for (unsigned read : node.reads)
      temporaries[read].readers.push_back(index);

    nodeOf[&op] = index;
    for (Value result : op.getResults()) {
      if (result.use_empty() || results.contains(result))
        continue;
      temporaryOf[result] = temporaries.size();
      temporaries.push_back({getByteSize(result), {}});
      node.writtenBytes += getByteSize(result);
    }
  }
}

static std::vector<unsigned> countReaders(const Graph &graph) {
  std::vector<unsigned> counts;
  counts.reserve(graph.temporaries.size());
  for (const Temporary &temporary : graph.temporaries)
    counts.push_back(temporary.readers.size());
  return counts;
}

static int64_t getPeakBytes(const Graph &graph, const Order &order) {
  std::vector<unsigned> readersLeft = countReaders(graph);
  int64_t live = 0, peak = 0;
  for (unsigned index : order) {
    live += graph.nodes[index].writtenBytes;
    peak = std::max(peak, live);
    for (unsigned read : graph.nodes[index].reads)
      if (--readersLeft[read] == 0)
        live -= graph.temporaries[read].bytes;
  }
  return peak;
}

/// Sethi and Ullman's rule, which is best for trees: first comes the operand
/// that needs the most memory beyond what it leaves behind.
static void sortPredecessorsByNeed(Graph &graph) {
  std::vector<int64_t> surplus(graph.nodes.size());
  for (auto [index, node] : llvm::enumerate(graph.nodes)) {
    llvm::sort(node.predecessors, [&](unsigned a, unsigned b) {
      return std::pair(-surplus[a], a) < std::pair(-surplus[b], b);
    });
    int64_t held = 0, peak = 0;
    for (unsigned predecessor : node.predecessors) {
      held += graph.nodes[predecessor].writtenBytes;
      peak = std::max(peak, held + surplus[predecessor]);
    }
    surplus[index] = std::max(held, peak - node.writtenBytes);
  }
}

static Order orderDepthFirst(const Graph &graph) {
  Order order;
  std::vector<bool> seen(graph.nodes.size());
  // A node, and how many of its predecessors have been looked at.
  SmallVector<std::pair<unsigned, unsigned>> stack;
  for (auto [root, node] : llvm::enumerate(graph.nodes)) {
    if (node.successors.empty())
      stack.emplace_back(root, 0);
    while (!stack.empty()) {
      auto &[index, next] = stack.back();
      ArrayRef<unsigned> predecessors = graph.nodes[index].predecessors;
      if (next == predecessors.size()) {
        order.push_back(index);
        stack.pop_back();
      } else if (unsigned predecessor = predecessors[next++];
                 !seen[predecessor]) {
        seen[predecessor] = true;
        stack.emplace_back(predecessor, 0);
      }
    }
  }
  return order;
}

/// Always takes the ready node that frees most, and of equals the one whose
/// operands are freshest.
static Order orderGreedily(const Graph &graph) {
  size_t count = graph.nodes.size();
  Order order;
  std::vector<unsigned> readersLeft = countReaders(graph), waitsFor(count);
  std::vector<int64_t> gain(count);
  std::vector<bool> done(count);
  for (const Temporary &temporary : graph.temporaries)
    if (temporary.readers.size() == 1)
      gain[temporary.readers.front()] += temporary.bytes;

  // Gains only grow, so a node is offered again and its old entry ignored.
  std::priority_queue<std::tuple<int64_t, size_t, int64_t>> ready;
  auto offer = [&](unsigned index) {
    if (waitsFor[index] == 0)
      ready.emplace(gain[index], order.size(), -int64_t{index});
  };
  for (auto [index, node] : llvm::enumerate(graph.nodes)) {
    gain[index] -= node.writtenBytes;
    waitsFor[index] = node.predecessors.size();
    offer(index);
  }

  while (!ready.empty()) {
    unsigned index = -std::get<2>(ready.top());
    ready.pop();
    if (done[index])
      continue;
    done[index] = true;
    order.push_back(index);
    for (unsigned read : graph.nodes[index].reads) {
      if (--readersLeft[read] != 1)
        continue;
      const Temporary &temporary = graph.temporaries[read];
      unsigned last = *llvm::find_if(
          temporary.readers, [&](unsigned reader) { return !done[reader]; });
      gain[last] += temporary.bytes;
      offer(last);
    }
    for (unsigned successor : graph.nodes[index].successors) {
      --waitsFor[successor];
      offer(successor);
    }
  }
  return order;
}

static void applyOrder(Block &block, const Graph &graph, const Order &order) {
  std::vector<SmallVector<Operation *, 1>> reshapes(graph.nodes.size());
  for (auto reshape : block.getOps<ReshapeOp>()) {
    auto it = graph.nodeOf.find(skipReshapes(reshape).getDefiningOp());
    if (it != graph.nodeOf.end())
      reshapes[it->second].push_back(reshape);
  }
  // What does not move depends on no node, and ends up in front.
  Operation *terminator = block.getTerminator();
  for (unsigned index : order) {
    graph.nodes[index].op->moveBefore(terminator);
    for (Operation *reshape : reshapes[index])
      reshape->moveBefore(terminator);
  }
}

static void schedule(Block &block) {
  Graph graph(block);
  sortPredecessorsByNeed(graph);
  Order depthFirst = orderDepthFirst(graph), greedy = orderGreedily(graph);
  int64_t depthFirstPeak = getPeakBytes(graph, depthFirst),
          greedyPeak = getPeakBytes(graph, greedy);
  LDBG() << "the peak is " << depthFirstPeak << " bytes depth first, and "
         << greedyPeak << " bytes in the greedy order";
  applyOrder(block, graph, greedyPeak < depthFirstPeak ? greedy : depthFirst);
}

namespace {
struct Schedule : xlac::impl::SchedulePassBase<Schedule> {
  void runOnOperation() override {
    for (Block *block : getBlocksOutsideKernels(getOperation()))
      schedule(*block);
  }
};
} // namespace
