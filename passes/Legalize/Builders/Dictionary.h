//===- Dictionary.h - Constant values that are found by their keys --------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_DICTIONARY_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_DICTIONARY_H

#include "PerfectHash.h"

namespace xlac::legalize {

// The functions here take tensors by their rows, and strings by their text.

bool areRowsEqual(const Tensor &lhs, int64_t lhsRow, const Tensor &rhs,
                  int64_t rhsRow);
Tensor takeRows(const Tensor &tensor, ArrayRef<int64_t> rows);

/// A constant of any type.
Value makeConstant(Node &node, const Tensor &tensor);

/// Where all of `lhs` equal the tensors of `rhs` in their places.
Expr matchParts(Node &node, ArrayRef<Value> lhs, ArrayRef<Value> rhs);

/// For each row of `keys`, the first row that equals it.
std::vector<int64_t> findFirstRows(const Tensor &keys);

/// Constants in which a few gathers find the value of a key.
class Dictionary {
public:
  /// `keys` is [entries, parts] of signed integers or strings, with rows that
  /// all differ. `values` has a row of any shape for each. The constants go at
  /// the insertion point of `node`.
  Dictionary(Node &node, const Tensor &keys, const Tensor &values);

  /// `parts` has a tensor for each part of the keys. `fallback` has the type
  /// and shape of the result, and gives the values of unknown keys.
  Value find(Node &node, ArrayRef<Value> parts, Value fallback) const;

private:
  /// Entries whose keys have different digests. One layer holds all unless
  /// digests collide.
  struct Layer {
    /// Without it, a key's slot is its distance from `least`.
    std::optional<PerfectHash> hash;
    int64_t least = 0;
    /// The key in each slot, by parts. A spare slot repeats the key of another
    /// one, which cannot lead there. Empty if the keys are consecutive.
    Values keys;
    Value values;
  };

  void addLayer(Node &node, const Tensor &keys, const Tensor &values,
                ArrayRef<int64_t> rows, ArrayRef<uint64_t> digests);

  SmallVector<Layer, 1> layers;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_DICTIONARY_H
