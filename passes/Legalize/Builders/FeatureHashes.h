//===- FeatureHashes.h - The hashes of crossed features -------------------===//
//
// All take and give tensors of u64.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_FEATUREHASHES_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_FEATUREHASHES_H

#include "Expr.h"

namespace xlac::legalize {

/// A constant with the shape of `like`.
Expr splatBits(Expr like, uint64_t bits);

/// TensorFlow's FingerprintCat64.
Expr chainHashes(Expr first, Expr second);

/// Fingerprint64 of the four low bytes of each element.
Expr fingerprintFourBytes(Expr x);

/// SipHash-2-4 of the same.
Expr sipHashFourBytes(Expr x, uint64_t key0, uint64_t key1);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_FEATUREHASHES_H
