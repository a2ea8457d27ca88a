//===- Cluster.cpp - Check that the graph forms one cluster ---------------===//

#include "Nodes.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Unsupported.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace xlac {
#define GEN_PASS_DEF_CLUSTERPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
struct ClusterPass : xlac::impl::ClusterPassBase<ClusterPass> {
  void runOnOperation() override;
};

struct Occurrences {
  graph::NodeOp first;
  int64_t count = 0;
};

using NodeTest = function_ref<bool(graph::NodeOp)>;
} // namespace

/// The names of the tensors nearest before `end`, a node of the graph itself,
/// that depend on a feed and on no unsupported op.
static SmallVector<std::string>
findFetchable(ModuleOp module, graph::NodeOp end, NodeTest isUnsupported) {
  Culprits culprits(module, isUnsupported);
  DenseSet<Operation *> blocked, fed;
  for (graph::NodeOp node : end->getBlock()->getOps<graph::NodeOp>()) {
    if (culprits.find(node))
      blocked.insert(node);
    for (Value operand : node->getOperands()) {
      graph::NodeOp source = getSource(operand);
      if (blocked.contains(source))
        blocked.insert(node);
      if (!source || (fed.contains(source) && !isControl(operand)))
        fed.insert(node);
    }
  }

  SmallVector<std::string> names;
  llvm::SetVector<Value> tensors(llvm::from_range, end.getInputs());
  for (size_t i = 0; i < tensors.size(); ++i) {
    graph::NodeOp source = getSource(tensors[i]);
    if (!fed.contains(source))
      continue;
    if (blocked.contains(source) || !isFetchable(source)) {
      tensors.insert_range(source.getInputs());
      continue;
    }
    std::string &name = names.emplace_back(getNodeName(source.getLoc()));
    if (unsigned output = cast<OpResult>(tensors[i]).getResultNumber())
      name += ":" + std::to_string(output);
  }
  return names;
}

/// Reports the first node with a data-dependent shape, if there is one.
static void explainDataDependentShape(ModuleOp module, NodeTest isUnsupported) {
  auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!entry)
    return;
  Culprits culprits(module, [&](graph::NodeOp node) {
    return isUnsupported(node) && hasDataDependentShape(node);
  });
  auto nodes = entry.getRegion().getOps<graph::NodeOp>();
  auto first = llvm::find_if(nodes, [&](graph::NodeOp node) {
    return culprits.find(node) != nullptr;
  });
  if (first == nodes.end())
    return;

  graph::NodeOp culprit = culprits.find(*first);
  InFlightDiagnostic error = emitError(culprit.getLoc());
  error << "the shape of the output of " << culprit.getOp()
        << " depends on data, but every shape must be known at compile time; ";
  if (culprit != *first)
    error << "it runs within '" << getNodeName((*first).getLoc()) << "'; ";
  constexpr size_t maxNames = 8;
  SmallVector<std::string> names = findFetchable(module, *first, isUnsupported);
  if (names.empty())
    error << "nothing is computed from the feeds before it, so --feed a "
             "tensor after it instead";
  else
    error << "to compile the part before it, use --fetch "
          << llvm::join(ArrayRef(names).take_front(maxNames), " --fetch ");
}

static void describe(InFlightDiagnostic &error, Occurrences found) {
  error << found.first.getOp() << " (";
  if (found.count == 1)
    error << "1 node, '";
  else
    error << found.count << " nodes, such as '";
  error << getNodeName(found.first.getLoc()) << "'";
  StringRef function = found.first.getParentOp().getSymName();
  if (function != graph::entryName)
    error << " in function '" << function << "'";
  error << ")";
}

void ClusterPass::runOnOperation() {
  UnsupportedNodes isUnsupported(getOperation());
  llvm::MapVector<StringAttr, Occurrences> unsupported;
  getOperation().walk([&](graph::NodeOp node) {
    if (isUnsupported(node))
      ++unsupported.insert({node.getOpAttr(), {node}}).first->second.count;
  });
  if (unsupported.empty())
    return markAllAnalysesPreserved();

  (void)checkMustCompile(getOperation(),
                         Culprits(getOperation(), isUnsupported));
  explainDataDependentShape(getOperation(), isUnsupported);
  if (graph::NodeOp call =
          unsupported.lookup(StringAttr::get(&getContext(), "XlaCallModule"))
              .first)
    emitError(
        call.getLoc(),
        "XlaCallModule holds a StableHLO program instead of TensorFlow ops, as "
        "a model exported from JAX does; export it with TensorFlow's own ops, "
        "in Keras by setting KERAS_BACKEND=tensorflow");
  InFlightDiagnostic error = emitError(getOperation().getLoc());
  error << (unsupported.size() == 1 ? "unsupported op: " : "unsupported ops: ");
  llvm::interleave(
      unsupported, [&](const auto &entry) { describe(error, entry.second); },
      [&] { error << ", "; });
  error << "; to leave a node out, --feed its output or --fetch its inputs, or "
           "compile all around it with --partition";
  signalPassFailure();
}
