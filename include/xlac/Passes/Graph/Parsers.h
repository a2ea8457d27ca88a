//===- Parsers.h - What the ops give that read serialized data ------------===//
//
// xlac compiles no parser of tf.Example and no decoder of images or sound, but
// it knows their outputs, so that those can be fed.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_GRAPH_PARSERS_H
#define XLAC_PASSES_GRAPH_PARSERS_H

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Support/Shape.h"

namespace xlac {

struct ParsedTensor {
  /// The sizes in `shape` that the data decides.
  enum OpenSize : int8_t {
    Batch = -9,
    /// One more than the batch.
    Splits,
    /// The values of a sparse or ragged feature, in the whole batch.
    Values,
    /// The length of the longest sequence, or the frames of an animation.
    Steps,
    Height,
    Width,
    Channels,
    Samples,
    /// One more than the steps in the whole batch.
    StepSplits,
  };

  /// Nothing if the node is malformed.
  std::optional<DType> type;
  Shape shape;
  /// The key of its feature, if it belongs to one, and which of the feature's
  /// tensors it is, if there are several.
  StringRef feature = {}, part = {};
};

bool isParser(graph::NodeOp node);

/// The outputs of `node`; none if it is no parser. `isBatched` says whether it
/// gets a vector, for the ops that also take a scalar.
std::vector<ParsedTensor> describeParser(graph::NodeOp node,
                                         bool isBatched = true);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_PARSERS_H
