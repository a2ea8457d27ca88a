//===- OpForms.h - The attributes and regions of VHLO's ops ---------------===//

#ifndef XLAC_LIB_STABLEHLO_OPFORMS_H
#define XLAC_LIB_STABLEHLO_OPFORMS_H

#include "xlac/Support/LLVM.h"

namespace xlac::hlo {

/// One version of an op. StableHLO never changes one, but adds the next.
struct OpForm {
  /// In alphabetical order, as the bytecode has them. One with a minus in front
  /// is a hint that changes no result. Hints at the end may be left out.
  SmallVector<StringRef, 0> attributes;
  /// The attribute that refers to the function of each region. A name that ends
  /// in "..." is a list of them all.
  SmallVector<StringRef, 0> regions;
};

/// For a name such as "gather_v2". Null if xlac does not read that op.
const OpForm *findOpForm(StringRef name);

/// Whether xlac reads some version of an op such as "gather".
bool hasOpForm(StringRef name);

} // namespace xlac::hlo

#endif // XLAC_LIB_STABLEHLO_OPFORMS_H
