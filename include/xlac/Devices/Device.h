//===- Device.h - The description of a machine ----------------------------===//

#ifndef XLAC_DEVICES_DEVICE_H
#define XLAC_DEVICES_DEVICE_H

#include "xlac/Support/LLVM.h"

#include <string>
#include <vector>

namespace xlac {

/// The data caches of a CPU.
struct Caches {
  /// The shipped figures for the CPU that LLVM calls `cpu`.
  static Caches ofCpu(StringRef cpu);

  /// Those that one core has to itself.
  double l1Bytes = 0, l2Bytes = 0;
  /// What a model can expect to keep in the cache that the cores share.
  double l3Bytes = 0;
};

/// How fast data is read if `bytes` have been touched since its last use.
struct ReadRate {
  double bytes = 0, bytesPerSecond = 0;
};

/// The content of a device file. A back end makes the target of a module from
/// its sizes, and the cost model reads its speeds.
/// docs/reference/device-files.md describes each field.
struct Device : Caches {
  /// `path` is for messages.
  static Expected<Device> parse(StringRef text, StringRef path);
  /// The devices that come with xlac.
  static ArrayRef<Device> getShipped();
  /// The shipped device that stands for `--gpu gpu`: the latest that is not of
  /// a later generation. An empty name means defaultGpu.
  static const Device &getShippedGpu(StringRef gpu);

  static constexpr llvm::StringLiteral defaultGpu = "sm_80";

  void print(llvm::raw_ostream &os) const;
  bool isGpu() const { return !gpu.empty(); }

  std::string name, source;
  /// As the options of these names take them.
  std::string triple, cpu, gpu;

  /// On a GPU, multiprocessors.
  double cores = 1;
  /// The shared memory that one block of a GPU may use.
  double sharedBytes = 0;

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

} // namespace xlac

#endif // XLAC_DEVICES_DEVICE_H
