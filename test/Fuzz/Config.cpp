//===- Config.cpp - Fuzzes the reader of tfcompile's config ---------------===//

#include "Support.h"

#include "xlac/TensorFlow/Config.h"

using namespace xlac;

Error fuzz::parse(StringRef data) {
  return Config::read(writeFile("config", data)).takeError();
}
