//===- Batch.h - One program for many batch sizes -------------------------===//

#ifndef XLAC_BACKENDS_COMMON_BATCH_H
#define XLAC_BACKENDS_COMMON_BATCH_H

#include "xlac/Backends/Common/Program.h"

#include "llvm/ADT/StringMap.h"

#include <unordered_map>

namespace xlac {

/// The sizes to compile a model for, and how every other is made of them.
struct BatchPlan {
  /// `seconds` tells how long a compilation for exactly that many rows runs.
  static BatchPlan choose(int64_t least, int64_t most,
                          function_ref<double(int64_t)> seconds);

  int64_t least = 0, most = 0;
  /// Descending.
  std::vector<int64_t> sizes;
  /// As Batch::plan, with positions in `sizes`.
  std::vector<uint8_t> next;
};

/// Joins the programs of a model for the sizes of a plan. Equal kernels and
/// equal constants are kept once.
class BatchBuilder {
public:
  /// The ports are those of the whole, with the greatest size.
  BatchBuilder(const BatchPlan &plan, std::vector<Port> inputs,
               std::vector<Port> outputs);

  /// Adds the program for `rows`, the next size of the plan, and frees those of
  /// its constants that are here already. It has no state.
  Error add(const Program &piece, int64_t rows);

  Program take() { return std::move(whole); }

private:
  int64_t addConstant(mlir::ElementsAttr value);

  Program whole;
  llvm::StringMap<unsigned> kernelOf;
  /// Positions among the constants, by the hash of their bytes.
  std::unordered_multimap<uint64_t, size_t> constantsByHash;
};

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_BATCH_H
