//===- Cluster.cpp - Check that the graph forms one cluster ---------------===//

#include "Advice.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Cluster/Unsupported.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/MapVector.h"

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
} // namespace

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

  Culprits culprits(getOperation(), isUnsupported);
  (void)checkMustCompile(getOperation(), culprits);
  std::string suggested = explainDataDependentShape(getOperation(), culprits);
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
  advise(error, getOperation(), culprits, suggested);
  signalPassFailure();
}
