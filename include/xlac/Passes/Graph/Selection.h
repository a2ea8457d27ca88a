//===- Selection.h - The part of a graph to compile -----------------------===//

#ifndef XLAC_PASSES_GRAPH_SELECTION_H
#define XLAC_PASSES_GRAPH_SELECTION_H

#include "xlac/Dialect/Core/Ports.h"

#include <optional>
#include <string>
#include <vector>

namespace xlac {

/// An input. What is not given here comes from the graph.
struct Feed {
  std::string name;
  std::optional<DType> type;
  /// With the greatest sizes.
  std::optional<Shape> shape;
  /// For each axis, its position in Selection::sizes or `core::fixedAxis`.
  /// Empty if all are fixed.
  Shape axes;
  /// For running the model; it never affects compilation. With a value, `type`
  /// gives way to one that the graph declares and that it is convertible to.
  std::optional<Tensor> value;
  /// Whether `shape` counts even against that of a placeholder.
  bool overrulesGraph = false;
};

/// A tensor that is fixed at compile time.
struct FixedTensor {
  std::string name;
  /// The value from a file.
  std::optional<Tensor> value;
  /// Otherwise the value as text, which only the tensor's type gives a meaning.
  std::string literal;
};

/// How to split a graph of which TensorFlow is to run some nodes. The fields
/// are options of the `cluster` pass.
struct PartitionOptions {
  int64_t minSize = 1;
  std::vector<std::string> shapes;
  std::vector<std::string> sizes;
  std::vector<std::string> quantizedNodes;
  bool assumesShapes = false;
};

/// The greatest value of sizes that depend on data.
struct GivenBound {
  /// Empty for all the sizes that nothing else bounds.
  std::string node;
  int64_t most = 0;
  /// Whether the graph may lack the node, as another signature may have it.
  bool isOptional = false;
};

/// The arguments of the options that make a selection.
struct SelectionOptions {
  ArrayRef<std::string> feeds, fetches, constants, sizes, bounds;
};

/// Empty lists of feeds or fetches ask for the defaults.
struct Selection {
  std::vector<Feed> feeds;
  std::vector<std::string> fetches;
  std::vector<FixedTensor> constants;
  /// The sizes of the feeds that come at run time: the named ones in the order
  /// of their options, and then the others as they first appear.
  std::vector<SizeRange> sizes;
  /// The names of sizes that no feed has.
  std::vector<std::string> unusedSizes;
  /// A later one overrules an earlier one.
  std::vector<GivenBound> bounds;
  /// The paths that values were read from.
  std::vector<std::string> files;
  /// Whether pruning goes on after it has reported a missing feed, or one of
  /// unknown type. The module then has `declaredFeedsAttrName`, and is not for
  /// legalizing if there was such an error.
  bool isTentative = false;
  /// Set if TensorFlow is to run some of the graph. Then a feed may keep an
  /// unknown shape, and no branch is folded.
  std::optional<PartitionOptions> partition;

  /// Reads the files that the options name.
  static Expected<Selection> parse(const SelectionOptions &options);

  /// Converts the value of each feed to the type of the input in its slot.
  Error convertFeedValues(ArrayRef<Port> inputs);
};

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_SELECTION_H
