//===- AcyclicGroups.cpp - Union-find that never closes a cycle -----------===//

#include "AcyclicGroups.h"

#include "llvm/ADT/SetVector.h"

#include <limits>
#include <numeric>

using namespace xlac;

AcyclicGroups::AcyclicGroups(std::vector<SmallVector<unsigned, 2>> predecessors)
    : predecessors(std::move(predecessors)),
      parents(this->predecessors.size()) {
  std::iota(parents.begin(), parents.end(), 0);
  unsigned count = parents.size() + 1;
  for (unsigned place = 0; place < count; ++place)
    places.push_back({(place + count - 1) % count, (place + 1) % count, 0});
  spreadLabels();
}

void AcyclicGroups::spreadLabels() {
  int64_t label = 0,
          gap = std::numeric_limits<int64_t>::max() / std::ssize(places);
  for (unsigned group : getGroups())
    places[group].label = label += gap;
}

std::vector<unsigned> AcyclicGroups::getGroups() const {
  std::vector<unsigned> groups;
  for (unsigned group = places.back().next; group != parents.size();
       group = places[group].next)
    groups.push_back(group);
  return groups;
}

unsigned AcyclicGroups::find(unsigned vertex) {
  while (parents[vertex] != vertex)
    vertex = parents[vertex] = parents[parents[vertex]];
  return vertex;
}

/// Tidies the list, so that merged groups are not looked at again.
ArrayRef<unsigned> AcyclicGroups::getPredecessors(unsigned group) {
  SmallVectorImpl<unsigned> &list = predecessors[group];
  for (unsigned &vertex : list)
    vertex = find(vertex);
  llvm::erase(list, group);
  llvm::sort(list);
  list.erase(llvm::unique(list), list.end());
  return list;
}

void AcyclicGroups::unlink(unsigned group) {
  places[places[group].previous].next = places[group].next;
  places[places[group].next].previous = places[group].previous;
}

void AcyclicGroups::insertBefore(unsigned group, unsigned next) {
  // Most insertions go before one large group, so leave the room on that side.
  constexpr int64_t maxStep = 1 << 20;
  unsigned previous = places[next].previous;
  if (places[next].label - places[previous].label < 2)
    spreadLabels();
  int64_t room = places[next].label - places[previous].label;
  places[group] = {previous, next,
                   places[previous].label + std::min(room / 2, maxStep)};
  places[previous].next = places[next].previous = group;
}

std::optional<unsigned> AcyclicGroups::merge(unsigned earlier, unsigned later) {
  assert(isBefore(earlier, later));
  llvm::SmallSetVector<unsigned, 8> between;
  between.insert(later);
  for (size_t next = 0; next < between.size(); ++next) {
    for (unsigned predecessor : getPredecessors(between[next])) {
      if (predecessor == earlier && next > 0)
        return between[next];
      if (isBefore(earlier, predecessor))
        between.insert(predecessor);
    }
  }

  // What `later` waits for does not wait for `earlier`, so it can go before.
  SmallVector<unsigned> moved(llvm::drop_begin(between));
  llvm::sort(moved,
             [&](unsigned lhs, unsigned rhs) { return isBefore(lhs, rhs); });
  for (unsigned group : moved) {
    unlink(group);
    insertBefore(group, earlier);
  }
  unlink(later);
  parents[later] = earlier;
  if (predecessors[later].size() > predecessors[earlier].size())
    predecessors[later].swap(predecessors[earlier]);
  predecessors[earlier].append(std::exchange(predecessors[later], {}));
  return std::nullopt;
}
