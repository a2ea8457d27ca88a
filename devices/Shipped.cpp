//===- Shipped.cpp - The device files that come with xlac -----------------===//

#include "xlac/Devices/Device.h"

#include "llvm/Support/JSON.h"

using namespace xlac;
namespace json = llvm::json;

static constexpr char zen3[] = {
#include "xlac/Embedded/zen3.json.inc"
    0};
static constexpr char neoverseN1[] = {
#include "xlac/Embedded/neoverse-n1.json.inc"
    0};
static constexpr char t4[] = {
#include "xlac/Embedded/t4.json.inc"
    0};
static constexpr char a100[] = {
#include "xlac/Embedded/a100.json.inc"
    0};
static constexpr char h100[] = {
#include "xlac/Embedded/h100.json.inc"
    0};
static constexpr char cpuCaches[] = {
#include "xlac/Embedded/cpu-caches.json.inc"
    0};

ArrayRef<Device> Device::getShipped() {
  // The GPUs are in order of age.
  static const auto devices = llvm::map_to_vector<0>(
      ArrayRef<const char *>{zen3, neoverseN1, t4, a100, h100},
      [](const char *text) { return llvm::cantFail(parse(text, "")); });
  return devices;
}

const Device &Device::getShippedGpu(StringRef gpu) {
  if (gpu.empty())
    gpu = defaultGpu;
  const Device *best = nullptr;
  for (const Device &device : getShipped())
    if (device.isGpu() && (!best || gpu.compare_numeric(device.gpu) >= 0))
      best = &device;
  return *best;
}

/// Each family lists prefixes of names, and the longest that matches counts.
/// LLVM's own tables give one size for all of x86, and asking the host would
/// make the output depend on where it was compiled.
Caches Caches::ofCpu(StringRef cpu) {
  static const json::Value file = llvm::cantFail(json::parse(cpuCaches));
  Caches caches;
  size_t longest = 0;
  for (const json::Value &entry : *file.getAsObject()->getArray("families")) {
    const json::Object &family = *entry.getAsObject();
    for (const json::Value &name : *family.getArray("cpus")) {
      StringRef prefix = *name.getAsString();
      if (prefix.size() < longest || !cpu.starts_with(prefix))
        continue;
      longest = prefix.size();
      caches = {*family.getNumber("l1_bytes"), *family.getNumber("l2_bytes"),
                *family.getNumber("l3_bytes")};
    }
  }
  return caches;
}
