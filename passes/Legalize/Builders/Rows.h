//===- Rows.h - Rows of unequal length ------------------------------------===//
//
// A vector is cut into rows in one of three ways: by the length of each row, by
// its splits, which are where each row starts and then where the last one ends,
// or by the row of each element. All of these are vectors of i64. Going from
// one to another takes a scan or a scatter, and so time by their lengths.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_ROWS_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_ROWS_H

#include "Positions.h"

namespace xlac::legalize {

/// The splits of rows of these lengths.
Expr getSplits(Expr lengths);

/// The lengths of the rows. There must be a split.
Expr getLengths(Expr splits);

/// The last element of a vector that has one, as a scalar.
Expr getLast(Expr vector);

/// How many of `ids` name each of `rows` rows. Others are not counted.
Expr countPerRow(Expr ids, Size rows);

/// The row of each of the first `count` elements. The splits start at 0.
Expr findRows(Expr splits, Size count);

/// Each element's position in its row, from the rows of all, which are sorted.
Expr findPlaces(Expr rows);

/// The greatest of `lengths` or else 0, which is known to be at most `most`.
Size findLongest(Expr lengths, Size most);

/// The same for the rows of a ragged tensor of `count` values.
Size findLongestRow(Expr splits, Size count);

/// Makes `size` fit to be a size of the node's result, of which each step
/// takes `weight` elements. It is for a size whose bound in the graph is that
/// of a worst case, such as one row that has all elements. Where that would
/// make the result huge, `--bound` takes over if there is one.
FailureOr<Size> checkLooseSize(Node &node, Size size, Size weight = 1);

/// The elements of rows whose lengths have been computed.
struct Expansion {
  Expr splits;
  /// For each element, its row and its position in that.
  Expr rows, places;
};

/// `most` is a bound for the sum of `lengths`, none of which is negative.
/// `weight` is as for checkLooseSize().
FailureOr<Expansion> expandRows(Expr lengths, Size most, Size weight = 1);

/// Fails the run unless `splits` do not fall, and lie in [0, count].
LogicalResult checkSplits(Expr splits, Size count);

/// The same for splits that must start at 0 and end at `count`.
LogicalResult checkCompleteSplits(Expr splits, Size count);

/// `ifSet` in those rows whose flag is set, and elsewhere `otherwise`, which
/// is broadcast to it. The shape of `flags` begins that of `ifSet`.
Expr selectRows(Expr flags, Expr ifSet, Value otherwise);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_ROWS_H
