//===- SparseTensor.h - Tensors that list their elements ------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_SPARSETENSOR_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_SPARSETENSOR_H

#include "Rows.h"

namespace xlac::legalize {

/// Vectors of equal length. Read across, they are coordinates or sort keys.
using Columns = SmallVector<Expr, 4>;

/// TensorFlow's three tensors. The rank is fixed.
struct SparseTensor {
  /// Checks that the three fit each other. It does not look at the indices.
  static FailureOr<SparseTensor> read(Node &node, Value indices, Value values,
                                      Value shape);
  /// The same for three inputs in a row.
  static FailureOr<SparseTensor> read(Node &node, size_t firstInput = 0);

  /// Lists every element of `dense`.
  static SparseTensor fromDense(Expr dense);
  /// The elements of all `parts` in turn, with the shape of the first.
  static SparseTensor chain(ArrayRef<SparseTensor> parts);

  Size getCount() const { return values.getDims().front(); }
  int64_t getRank() const { return std::ssize(shape); }

  /// Fails the run unless all indices are within the shape.
  void checkIndices() const;
  /// Fails the run unless the indices rise in row-major order.
  void checkOrder() const;
  /// The elements at `positions`, in that order.
  SparseTensor pick(Expr positions) const;
  /// The same elements in row-major order.
  FailureOr<SparseTensor> sort() const;
  /// Combines each run of elements that have one index into one.
  FailureOr<SparseTensor> mergeNeighbours(Combiner combiner) const;
  /// As a matrix.
  Value getIndices() const;
  /// As the outputs of a node.
  Values getOutputs() const;

  /// A column of i64 for each dimension.
  Columns indices;
  Expr values;
  /// These sizes may have no bound, since no tensor needs to have them.
  Dims shape;
};

/// The row-major positions in `shape` of `count` coordinates.
Expr ravel(Node &node, ArrayRef<Expr> coordinates, const Dims &shape,
           Size count);

/// The reverse, for positions that are within the shape.
Columns unravelColumns(Expr positions, const Dims &shape);

/// Whether each of `count` keys differs from the one before. The first does.
Expr findChanges(Node &node, ArrayRef<Expr> keys, Size count);

/// The positions, as i64, that put `count` keys of i64 in ascending order. The
/// first column counts most, and ties keep their order. A run in which they are
/// in order already does not sort.
FailureOr<Expr> findOrder(Node &node, ArrayRef<Expr> keys, Size count);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_SPARSETENSOR_H
