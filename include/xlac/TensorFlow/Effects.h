//===- Effects.h - Nodes that must run although nothing reads them --------===//

#ifndef XLAC_TENSORFLOW_EFFECTS_H
#define XLAC_TENSORFLOW_EFFECTS_H

namespace xlac {

namespace proto {
class GraphDef;
} // namespace proto

/// For most kinds of call, TensorFlow runs the stateful nodes of a function
/// whether or not a result needs them. This adds control outputs to those
/// functions until they alone lead to every node that changes something or can
/// fail the run.
void completeControlOutputs(proto::GraphDef &graph);

} // namespace xlac

#endif // XLAC_TENSORFLOW_EFFECTS_H
