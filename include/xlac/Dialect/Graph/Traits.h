//===- Traits.h - What is known about a TensorFlow op ---------------------===//
//
// The importer and the graph passes must reason about ops that xlac cannot
// lower, and run before anything is lowered. So an op's traits are stated here,
// and only its signature and lowering in passes/Legalize. An op that lacks a
// trait is not known to have it; a custom op usually has none.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DIALECT_GRAPH_TRAITS_H
#define XLAC_DIALECT_GRAPH_TRAITS_H

#include "xlac/Dialect/Graph/GraphOps.h"

namespace xlac {

enum class TraitIndex {
#define XLAC_TRAIT(Name) Name,
#include "xlac/Dialect/Graph/Traits.def"
};

/// One of the traits in Traits.def, or several that are joined with `|`.
enum class Trait : uint64_t {
  None = 0,
#define XLAC_TRAIT(Name) Name = 1ULL << llvm::to_underlying(TraitIndex::Name),
#include "xlac/Dialect/Graph/Traits.def"
};

constexpr Trait operator|(Trait left, Trait right) {
  return Trait{llvm::to_underlying(left) | llvm::to_underlying(right)};
}

/// Whether the TensorFlow op called `op` has any of `traits`. This costs one
/// lookup in a hash table.
bool hasTrait(StringRef op, Trait traits);

/// The same for the op of a node. A null node, which is what defines an
/// argument, has no traits.
inline bool hasTrait(graph::NodeOp node, Trait traits) {
  return node && hasTrait(node.getOp(), traits);
}

} // namespace xlac

#endif // XLAC_DIALECT_GRAPH_TRAITS_H
