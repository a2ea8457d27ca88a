//===- Features.h - Features, and the ways to cross them ------------------===//
//
// A feature has some values in each row of a batch. A row of a cross has every
// way to choose one value of each feature, the last feature changing fastest.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_FEATURES_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_FEATURES_H

#include "SparseTensor.h"

namespace xlac::legalize {

struct Feature {
  static FailureOr<Feature> readDense(Node &node, Value matrix);
  static FailureOr<Feature> readSparse(Node &node, Value indices, Value values,
                                       Value shape);
  static FailureOr<Feature> readRagged(Node &node, Value values, Value splits);

  /// Those of all rows, as a vector.
  Expr values;
  Size rows;
  /// The most values in a row.
  Size width;
  /// Nothing if all rows have that many.
  std::optional<Expr> splits = std::nullopt;
};
using Features = SmallVector<Feature, 2>;

struct Cross {
  /// Of features of i64 or strings.
  static FailureOr<Cross> of(Node &node, ArrayRef<Feature> features);

  /// Of the result, were it dense.
  Dims shape;
  Expansion elements;
  /// For each feature, which of its values each element takes.
  Columns choices;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_FEATURES_H
