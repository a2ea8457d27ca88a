//===- Jacobi.h - Rotations of pairs of rows ------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_JACOBI_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_JACOBI_H

#include "Matrices.h"

namespace xlac::legalize {

/// Rotates self-adjoint matrices until no element off the diagonal matters or
/// exceeds `slack`. `first` holds the matrices with their diagonals zeroed,
/// then the diagonals as real columns, and then any matrices whose rows are to
/// get the same rotations. Nothing is done unless `isOpen` holds for some
/// matrix.
FailureOr<Values> diagonalize(Node &node, const Values &first, Expr slack,
                              Expr isOpen);

/// Makes the rows of the first value orthogonal, and turns those of the other
/// values with them, in each matrix that `isOpen`. The largest element should
/// be close to 1.
FailureOr<Values> orthogonalizeRows(Node &node, const Values &first,
                                    Expr isOpen);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_JACOBI_H
