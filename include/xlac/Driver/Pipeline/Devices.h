//===- Devices.h - Which device a command is about ------------------------===//

#ifndef XLAC_DRIVER_PIPELINE_DEVICES_H
#define XLAC_DRIVER_PIPELINE_DEVICES_H

#include "xlac/Driver/Options.h"

namespace xlac {

/// The device to predict for if `--device` names none.
enum class DefaultDevice : uint8_t {
  /// The command predicts nothing.
  None,
  /// The shipped device that is most like the target. What a compilation writes
  /// then depends on no file that it was not given.
  Shipped,
  /// This machine if it has been measured, and otherwise a shipped device.
  Host,
};

/// Sets `options.device`. A device that is named also decides what the other
/// options leave open of the machine to compile for.
Error selectDevice(Options &options, DefaultDevice fallback);

/// Measures this machine, prints its device file and keeps that as `host`.
Error calibrateHost();

/// The shipped device that is most like the machines of `triple`.
Expected<Device> findShippedCpu(StringRef triple);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_DEVICES_H
