//===- Jacobi.h - Rotations of pairs of rows ------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_JACOBI_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_JACOBI_H

#include "Matrices.h"

namespace xlac::legalize {

/// Rotates self-adjoint matrices until they are diagonal, but for elements no
/// larger than the matrix's `slack`. The values are the matrices with zeros on
/// the diagonal; that diagonal as real columns, where it gathers fewer
/// roundings; and any whose rows are to turn with them. Nothing is done unless
/// some matrix `isOpen`.
FailureOr<Values> diagonalize(Node &node, const Values &first, Expr slack,
                              Expr isOpen);

/// Makes the rows of the first value orthogonal, and turns those of the other
/// values with them, in each matrix that `isOpen`. The largest element should
/// be close to 1.
FailureOr<Values> orthogonalizeRows(Node &node, const Values &first,
                                    Expr isOpen);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_JACOBI_H
