//===- Device.cpp - Fuzzes the reader of device files ---------------------===//

#include "Support.h"

#include "xlac/Devices/Device.h"

using namespace xlac;

Error fuzz::parse(StringRef data) {
  return cost::Device::parse(data, "device").takeError();
}
