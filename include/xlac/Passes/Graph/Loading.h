//===- Loading.h - How TensorFlow would load a model's state --------------===//

#ifndef XLAC_PASSES_GRAPH_LOADING_H
#define XLAC_PASSES_GRAPH_LOADING_H

#include "xlac/TensorFlow/Remainder.h"

namespace xlac {

/// `entry` is as it was imported, since pruning drops what this looks for.
Loading findLoading(graph::FuncOp entry);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_LOADING_H
