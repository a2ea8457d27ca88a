//===- Device.h - The speeds of a machine ---------------------------------===//

#ifndef XLAC_DEVICES_DEVICE_H
#define XLAC_DEVICES_DEVICE_H

#include "xlac/Support/LLVM.h"

#include <string>
#include <vector>

namespace xlac::cost {

/// How fast data is read if `bytes` have been touched since its last use.
struct ReadRate {
  double bytes = 0, bytesPerSecond = 0;
};

/// The content of a device file. docs/cost.md describes each field.
struct Device {
  /// `path` is for messages.
  static Expected<Device> parse(StringRef text, StringRef path);
  /// The devices that come with xlac.
  static std::vector<Device> getShipped();

  void print(llvm::raw_ostream &os) const;
  bool isGpu() const { return !gpu.empty(); }

  std::string name, source;
  /// As the options of these names take them.
  std::string triple, cpu, gpu;
  double l1Bytes = 0, l2Bytes = 0, l3Bytes = 0;

  /// On a GPU, multiprocessors.
  double cores = 1;
  double cyclesPerSecond = 0;
  /// Of one core: whole vectors on a CPU, and numbers on a GPU.
  double fmasPerCycle = 0, f64FmasPerCycle = 0;
  /// Of one core of a CPU, or of a whole GPU, by ascending size.
  std::vector<ReadRate> reads;
  /// Of all cores of a CPU together.
  double memoryBytesPerSecond = 0;

  double callSeconds = 0, floatModeSeconds = 0, stepSeconds = 0,
         syncSeconds = 0;
};

/// Times small models on this machine, for a few seconds. What they do not
/// measure is taken from `like`.
Expected<Device> calibrate(const Device &like);

} // namespace xlac::cost

#endif // XLAC_DEVICES_DEVICE_H
