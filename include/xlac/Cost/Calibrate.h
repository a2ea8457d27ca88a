//===- Calibrate.h - Measures this machine --------------------------------===//

#ifndef XLAC_COST_CALIBRATE_H
#define XLAC_COST_CALIBRATE_H

#include "xlac/Devices/Device.h"

namespace xlac::cost {

/// Times small models on this machine, for a few seconds. What they do not
/// measure is taken from `like`.
Expected<Device> calibrate(const Device &like);

} // namespace xlac::cost

#endif // XLAC_COST_CALIBRATE_H
