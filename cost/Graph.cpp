//===- Graph.cpp - The graph of the kernels of an estimate ----------------===//

#include "xlac/Cost/Estimate.h"

using namespace xlac;
using namespace xlac::cost;

std::vector<Writers> Estimate::append(Estimate cluster,
                                      ArrayRef<Writers> feeds) {
  auto renumber = [first = kernels.size()](MutableArrayRef<Source> sources) {
    for (Source &source : sources)
      source.kernel += first;
  };
  for (KernelCost &kernel : cluster.kernels) {
    kernel.cluster = clusters;
    renumber(kernel.inputs);
    renumber(kernel.conditions);
    for (unsigned feed : kernel.feeds)
      kernel.inputs.append(feeds[feed]);
    kernels.push_back(std::move(kernel));
  }
  for (Writers &writers : cluster.results)
    renumber(writers);

  ++clusters;
  seconds += cluster.seconds;
  // Clusters run one at a time, and so can share a workspace.
  memory.arena = std::max(memory.arena, cluster.memory.arena);
  memory.scratch = std::max(memory.scratch, cluster.memory.scratch);
  memory.constants += cluster.memory.constants;
  memory.inputs += cluster.memory.inputs;
  memory.outputs += cluster.memory.outputs;
  threads = cluster.threads;
  peakFlopsPerSecond = cluster.peakFlopsPerSecond;
  peakBytesPerSecond = cluster.peakBytesPerSecond;
  llvm::append_range(guesses, cluster.guesses);
  return std::move(cluster.results);
}

void Estimate::findCriticalPath() {
  struct Path {
    double seconds = 0;
    std::optional<unsigned> last;
  };
  // For each kernel, the longest path that leads to it.
  std::vector<Path> paths;
  auto extend = [&](Path &path, unsigned kernel) {
    double seconds = paths[kernel].seconds + kernels[kernel].seconds;
    if (seconds > path.seconds)
      path = {seconds, kernel};
  };
  Path longest;
  for (KernelCost &kernel : kernels) {
    kernel.isCritical = false;
    Path path;
    for (Source source :
         llvm::concat<const Source>(kernel.inputs, kernel.conditions))
      extend(path, source.kernel);
    paths.push_back(path);
    extend(longest, paths.size() - 1);
  }
  criticalSeconds = longest.seconds;
  for (auto last = longest.last; last; last = paths[*last].last)
    kernels[*last].isCritical = true;
}
