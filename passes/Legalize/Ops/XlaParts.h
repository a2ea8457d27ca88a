//===- XlaParts.h - The further files of the family Xla -------------------===//

#ifndef XLAC_PASSES_LEGALIZE_OPS_XLAPARTS_H
#define XLAC_PASSES_LEGALIZE_OPS_XLAPARTS_H

namespace xlac::legalize {

class OpRegistry;

void registerXlaIndexOps(OpRegistry &ops);
void registerXlaReduceOps(OpRegistry &ops);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_OPS_XLAPARTS_H
