//===- Joining.h - Several programs as one --------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_JOINING_H
#define XLAC_BACKENDS_COMMON_JOINING_H

#include "xlac/Backends/Common/Program.h"

#include "llvm/ADT/StringMap.h"

#include <unordered_map>

namespace xlac {

/// Joins programs of one model and one context: its signatures, or one of them
/// for different ranges of its sizes. Equal kernels, equal constants and shared
/// variables are kept once.
class ProgramJoiner {
public:
  /// Adds the one entry of `part`, and frees those of its constants that an
  /// earlier part has brought.
  void add(const Program &part);

  /// The program, with an entry for each part.
  Program take() { return std::move(whole); }

  /// The program, with one entry that has `ports`. Each part is a variant of
  /// that, the last one first. Their sizes start with those of `ports`.
  Program takeAsVariants(Ports ports);

private:
  /// From the offsets of a part to those of the whole.
  using Offsets = DenseMap<int64_t, int64_t>;

  int64_t addConstant(const PlacedConstant &constant, size_t earlierCount);
  Offsets addConstants(const Program &part);
  Offsets addVariables(const Program &part, const Offsets &constants);
  SmallVector<unsigned> addKernels(const Program &part);

  Program whole;
  llvm::StringMap<unsigned> kernelOf;
  DenseMap<mlir::Attribute, int64_t> offsetOf;
  /// Positions among the constants, by the hash of their bytes.
  std::unordered_multimap<uint64_t, size_t> constantsByHash;
  /// The constants of the present part that it is to free.
  SmallVector<mlir::ElementsAttr> redundant;
  /// Positions among the first values.
  DenseMap<mlir::StringAttr, size_t> sharedVariables;
};

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_JOINING_H
