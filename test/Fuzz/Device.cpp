//===- Device.cpp - Fuzzes the reader of device files ---------------------===//

#include "xlac/Devices/Device.h"

#include "Support.h"

using namespace xlac;

Error fuzz::parse(StringRef data) {
  return Device::parse(data, "device").takeError();
}
