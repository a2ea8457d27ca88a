//===- BlockFactors.h - Bytes with a factor for each block ----------------===//
//
// An x86 CPU without VNNI multiplies bytes into sums of 16 bits, and needs a
// second multiplication to widen those. It saves a quarter of its
// multiplications if four products fit in one such sum, which takes small
// codes. The second multiplication is by a factor that is otherwise 1, so each
// block of codes can have the largest ones that fit, at no cost.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_ANALYSIS_BLOCKFACTORS_H
#define XLAC_ANALYSIS_BLOCKFACTORS_H

#include "xlac/Dialect/Core/CoreBuilder.h"

namespace xlac {

/// A right operand of i16, each element of which is a code of i8 times a
/// factor. A column has one factor for each block of neighbouring rows.
struct BlockFactors {
  /// Of each `span` rows, the first and the third pair are one group, and the
  /// second and the fourth pair are another.
  static constexpr int64_t span = 8;
  /// If the codes of one sign in a group add up to no more than this, its
  /// products with any u8 have a sum that fits in 16 bits.
  static constexpr int maxSum = INT16_MAX / UINT8_MAX;

  /// For each of `columns`, the greatest sum of the magnitudes of one sign in
  /// any group of `rows`, which start with a span. Unless `inGroups`, each pair
  /// of rows counts by itself.
  template <typename T>
  static SmallVector<float> findLargestSums(ArrayRef<T> rows, size_t columns,
                                            bool inGroups);

  /// Multiplies `codes` by the constant `factors` of [blocks, columns].
  static mlir::Value build(core::CoreBuilder &b, mlir::Value codes,
                           mlir::Value factors);

  /// What build() has made `value` of, if its blocks are of whole spans.
  static std::optional<BlockFactors> match(mlir::Value value);

  mlir::Value codes, factors;
  int64_t blockRows;
};

} // namespace xlac

#endif // XLAC_ANALYSIS_BLOCKFACTORS_H
