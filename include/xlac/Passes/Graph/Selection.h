//===- Selection.h - The part of a graph to compile -----------------------===//

#ifndef XLAC_PASSES_GRAPH_SELECTION_H
#define XLAC_PASSES_GRAPH_SELECTION_H

#include "xlac/Support/Tensor.h"

#include "mlir/IR/TypeRange.h"

#include <optional>
#include <string>
#include <vector>

namespace xlac {

/// An input. What is not given here comes from the graph.
struct Feed {
  std::string name;
  std::optional<DType> type;
  std::optional<Shape> shape;
  /// For running the model; it never affects compilation. With a value, `type`
  /// gives way to one that the graph declares and that it is convertible to.
  std::optional<Tensor> value;
  /// If not 0, the first size is given at run time, from this up to that of
  /// `shape`.
  int64_t leastRows = 0;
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
  std::vector<std::string> quantizedNodes;
  bool assumesShapes = false;
};

/// Empty lists of feeds or fetches ask for the defaults.
struct Selection {
  std::vector<Feed> feeds;
  std::vector<std::string> fetches;
  std::vector<FixedTensor> constants;
  /// The paths that values were read from.
  std::vector<std::string> files;
  /// Whether pruning goes on after it has reported a missing feed, or one of
  /// unknown type. The module then has `declaredFeedsAttrName`, and is not for
  /// legalizing if there was such an error.
  bool isTentative = false;
  /// Set if TensorFlow is to run some of the graph. Then a feed may keep an
  /// unknown shape, and no branch is folded.
  std::optional<PartitionOptions> partition;

  /// From the arguments of `--feed`, `--fetch` and `--const`. Reads the files
  /// that they name.
  static Expected<Selection> parse(ArrayRef<std::string> feeds,
                                   ArrayRef<std::string> fetches,
                                   ArrayRef<std::string> constants);

  /// Converts the value of each feed to the tensor type of its slot.
  Error convertFeedValues(mlir::TypeRange types);
};

/// Reads the argument of `--shape`.
Expected<Feed> parseShapeOption(StringRef option);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_SELECTION_H
