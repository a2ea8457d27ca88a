//===- Devices.h - Which device a command is about ------------------------===//

#ifndef XLAC_DRIVER_PIPELINE_DEVICES_H
#define XLAC_DRIVER_PIPELINE_DEVICES_H

#include "xlac/Driver/Options.h"

namespace xlac {

/// Sets `options.device` if the command needs one. A device that is named also
/// decides what the other options leave open of the machine to compile for.
Error selectDevice(Options &options);

/// Measures this machine, prints its device file and keeps that as `host`.
Error calibrateHost();

/// The shipped device that is most like the machines of `triple`.
Expected<cost::Device> findShippedCpu(StringRef triple);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_DEVICES_H
