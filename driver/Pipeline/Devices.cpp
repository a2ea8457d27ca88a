//===- Devices.cpp - Which device a command is about ----------------------===//

#include "xlac/Driver/Pipeline/Devices.h"

#include "xlac/Backends/Common/Target.h"
#include "xlac/Cost/Calibrate.h"
#include "xlac/Driver/Support/OutputFiles.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"

using namespace xlac;
namespace fs = llvm::sys::fs;

/// Empty if the user has no folder for it.
static std::string getHostPath() {
  llvm::SmallString<128> path;
  if (!llvm::sys::path::cache_directory(path))
    return "";
  llvm::sys::path::append(path, "xlac", "host.json");
  return path.str().str();
}

static Expected<Device> readDevice(StringRef path) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  return Device::parse((*file)->getBuffer(), path);
}

static Expected<Device> findDevice(StringRef name) {
  if (name == "host") {
    if (!fs::exists(getHostPath()))
      return usageError("--device host needs a measurement of this machine; "
                        "run 'xlac cost --calibrate' first");
    return readDevice(getHostPath());
  }
  std::string names;
  for (const Device &device : Device::getShipped()) {
    if (device.name == name)
      return device;
    names += device.name + ", ";
  }
  if (!fs::exists(name))
    return usageError("--device '" + name + "' is neither a file nor one of " +
                      names + "host");
  return readDevice(name);
}

Expected<Device> xlac::findShippedCpu(StringRef tripleName) {
  Expected<llvm::Triple> triple = resolveTriple(tripleName);
  if (!triple)
    return triple.takeError();
  return findDevice(triple->isX86() ? "zen3" : "neoverse-n1");
}

static Expected<Device> findDefaultDevice(const Options &options,
                                          DefaultDevice fallback) {
  if (options.isForCuda())
    return Device::getShippedGpu(options.gpu);
  if (fallback == DefaultDevice::Host && fs::exists(getHostPath())) {
    Expected<Device> host = readDevice(getHostPath());
    // Machines may share a home folder.
    if (!host || host->cpu == llvm::sys::getHostCPUName())
      return host;
  }
  return findShippedCpu(options.triple);
}

static Error aimAtDevice(Options &options) {
  const Device &device = *options.device;
  if (!device.isGpu()) {
    if (options.isForCuda())
      return usageError("--device '" + options.deviceName +
                        "' is a CPU, but the code is for a GPU");
    if (options.triple.empty() && options.cpu.empty()) {
      options.triple = device.triple;
      options.cpu = device.cpu;
    }
    return Error::success();
  }
  if (options.target == "cpu")
    return usageError("--device '" + options.deviceName +
                      "' is a GPU, but the code is for a CPU");
  options.target = "cuda";
  if (options.gpu.empty())
    options.gpu = device.gpu;
  return Error::success();
}

Error xlac::selectDevice(Options &options, DefaultDevice fallback) {
  if (!options.deviceName.empty()) {
    if (Error error = findDevice(options.deviceName).moveInto(options.device))
      return error;
    return aimAtDevice(options);
  }
  if (fallback == DefaultDevice::None)
    return Error::success();
  return findDefaultDevice(options, fallback).moveInto(options.device);
}

Error xlac::calibrateHost() {
  std::string path = getHostPath();
  if (path.empty())
    return refusal("there is no folder to keep the result in; set "
                   "XDG_CACHE_HOME");
  if (Error error = createFolder(llvm::sys::path::parent_path(path)))
    return error;
  OutputFiles files;
  Expected<llvm::raw_fd_ostream &> output = files.add(path);
  if (!output)
    return output.takeError();

  Device device;
  if (Error error = findShippedCpu("").moveInto(device))
    return error;
  if (Error error = cost::calibrate(device).moveInto(device))
    return error;
  device.print(*output);
  device.print(llvm::outs());
  return files.commit();
}
