//===- Config.cpp - Fuzzes the reader of tfcompile's config ---------------===//

#include "Support.h"

#include "xlac/Import/Config.h"

using namespace xlac;

Error fuzz::parse(StringRef data) {
  static std::unique_ptr<mlir::MLIRContext> context = createContext();
  return Config::read(writeFile("config", data), context.get()).takeError();
}
