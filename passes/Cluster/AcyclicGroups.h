//===- AcyclicGroups.h - Union-find that never closes a cycle -------------===//

#ifndef XLAC_PASSES_CLUSTER_ACYCLICGROUPS_H
#define XLAC_PASSES_CLUSTER_ACYCLICGROUPS_H

#include "xlac/Support/LLVM.h"

#include <optional>
#include <vector>

namespace xlac {

/// Groups of the vertices of an acyclic graph, kept in a topological order. A
/// test for a cycle then searches only the groups between two in that order.
class AcyclicGroups {
public:
  /// Each vertex starts as a group. It comes after its `predecessors`.
  explicit AcyclicGroups(std::vector<SmallVector<unsigned, 2>> predecessors);

  /// The vertex that stands for the group of `vertex`.
  unsigned find(unsigned vertex);

  bool isBefore(unsigned group, unsigned other) const {
    return places[group].label < places[other].label;
  }

  /// Adds the group `later` to the group `earlier`. If a path between them
  /// passes through another group, returns that one instead.
  std::optional<unsigned> merge(unsigned earlier, unsigned later);

  /// In topological order.
  std::vector<unsigned> getGroups() const;

private:
  /// A link of the ring that holds the order. Labels ascend along it.
  struct Place {
    unsigned previous, next;
    int64_t label;
  };

  ArrayRef<unsigned> getPredecessors(unsigned group);
  void unlink(unsigned group);
  void insertBefore(unsigned group, unsigned next);
  void spreadLabels();

  std::vector<SmallVector<unsigned, 2>> predecessors;
  std::vector<unsigned> parents;
  /// The last one starts and ends the ring.
  std::vector<Place> places;
};

} // namespace xlac

#endif // XLAC_PASSES_CLUSTER_ACYCLICGROUPS_H
