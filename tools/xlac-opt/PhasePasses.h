//===- PhasePasses.h - Each phase as one pass -----------------------------===//

#ifndef XLAC_TOOLS_XLAC_OPT_PHASEPASSES_H
#define XLAC_TOOLS_XLAC_OPT_PHASEPASSES_H

namespace xlac {

/// Registers `NAME-phase` for every phase. It runs the pipeline that xlac runs
/// for the module's target, with the default selection.
void registerPhasePasses();

} // namespace xlac

#endif // XLAC_TOOLS_XLAC_OPT_PHASEPASSES_H
