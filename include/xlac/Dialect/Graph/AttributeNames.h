//===- AttributeNames.h - The dialect's discardable attributes ------------===//
//
// The dialect's verifier refuses any other attribute that starts with `graph.`,
// apart from `graph::defectAttrName`.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DIALECT_GRAPH_ATTRIBUTENAMES_H
#define XLAC_DIALECT_GRAPH_ATTRIBUTENAMES_H

#include "llvm/ADT/StringRef.h"

namespace xlac {

// What a model holds besides its graph is in these attributes of `@main`, until
// the passes of `prune` have used them.

/// The signature's inputs and outputs: dictionaries from its keys to
/// `{name = "x:0", dtype = f32, shape = #graph.shape<[-1]>}`. A sparse or
/// ragged tensor has an empty name.
inline constexpr llvm::StringLiteral inputsAttrName = "graph.inputs";
inline constexpr llvm::StringLiteral outputsAttrName = "graph.outputs";
/// The prefix of the checkpoint's files.
inline constexpr llvm::StringLiteral checkpointAttrName = "graph.checkpoint";
/// The name of the node that restores the variables from it.
inline constexpr llvm::StringLiteral restoreAttrName = "graph.restore";
/// The name of the node that a SavedModel runs after that, its init op.
inline constexpr llvm::StringLiteral initOpAttrName = "graph.init_op";
/// Present if any variable without a saved value may start from its
/// initialiser.
inline constexpr llvm::StringLiteral initializeAttrName =
    "graph.initialize_variables";

/// On each node of `@main`, if the model has a `source`. A node that a pass
/// adds lacks it, although it may have the name of one that has it.
inline constexpr llvm::StringLiteral originalAttrName = "graph.original";

/// On a node that the model does not have as it is, such as the copy of a
/// function's node.
inline constexpr llvm::StringLiteral addedAttrName = "graph.added";

/// On a node of a function whose output an option replaces. Like such a node of
/// the graph itself, it then runs only if another of its outputs is needed.
inline constexpr llvm::StringLiteral replacedAttrName = "graph.replaced";

/// On a variable whose first value is not one that was saved or given, until
/// `check-variables` has judged it: one of the two origins below.
inline constexpr llvm::StringLiteral unsavedAttrName = "graph.unsaved";
inline constexpr llvm::StringLiteral fromInitializer = "initializer",
                                     fromInitOp = "init op";

/// On `@main`: what is known of each feed, as in a signature.
inline constexpr llvm::StringLiteral declaredFeedsAttrName = "graph.declared";

/// On a node that `cluster` has left in `@main`: why it is in no cluster. The
/// other nodes that are left there are constants.
inline constexpr llvm::StringLiteral outsideAttrName = "graph.outside";

/// On a constant that `cluster` has copied into a cluster that reads it.
inline constexpr llvm::StringLiteral copiedAttrName = "graph.copied";

// The keys below are among the `attrs` of a node that stands for a StableHLO
// op.

/// The element type and the shape that the program states for each output.
inline constexpr llvm::StringLiteral statedTypesKey = "_output_types",
                                     statedShapesKey = "_output_shapes";
/// How many of the last inputs only go to the functions of its regions.
inline constexpr llvm::StringLiteral capturesKey = "_captures";
/// Where the model's source code has it, as in "model.py:12".
inline constexpr llvm::StringLiteral sourceKey = "_source";
/// On a custom call of a program that is not for a CPU: what it is for.
inline constexpr llvm::StringLiteral platformKey = "_platform";

/// Whether `op`, the op of a node, is one of a StableHLO program. No op of
/// TensorFlow has these characters.
inline bool isStableHloOp(llvm::StringRef op) {
  return op.find_first_of(".@") != llvm::StringRef::npos;
}

} // namespace xlac

#endif // XLAC_DIALECT_GRAPH_ATTRIBUTENAMES_H
