//===- Calibrate.h - Running a model on samples ---------------------------===//

#ifndef XLAC_DRIVER_PIPELINE_CALIBRATE_H
#define XLAC_DRIVER_PIPELINE_CALIBRATE_H

#include "xlac/Driver/Pipeline/Compilation.h"

namespace xlac {

/// Runs a copy of the model, which has been simplified, in f32 on this machine.
/// Gives the `core.calibration` of the samples that the options name.
Expected<mlir::Attribute> calibrate(Compilation &compilation);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_CALIBRATE_H
