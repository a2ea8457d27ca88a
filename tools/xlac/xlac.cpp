//===- xlac.cpp - The compiler's driver -----------------------------------===//

#include "xlac/Driver/Commands.h"
#include "xlac/Driver/Pipeline/Devices.h"
#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Driver/Support/Progress.h"

#include <cstdlib>

using namespace xlac;

static Error execute(Compilation &compilation, const Options &options) {
  switch (options.command) {
  case Command::None:
    return Error::success();
  case Command::Compile:
    return compileCommand(compilation, options);
  case Command::Tfcompile:
    return tfcompileCommand(compilation, options);
  case Command::Cost:
    return costCommand(compilation, options);
  case Command::Run:
    return runCommand(compilation, options);
  case Command::Verify:
    return verifyCommand(compilation, options);
  case Command::Bench:
    return benchCommand(compilation, options);
  case Command::Inspect:
    return inspectCommand(compilation, options);
  }
  llvm_unreachable("unknown command");
}

static Error flushStandardOutput() {
  llvm::outs().flush();
  if (std::error_code error = llvm::outs().error())
    return refusal("cannot write to standard output: " + error.message());
  return Error::success();
}

int main(int argc, char **argv) {
  installFailureHandlers(ArrayRef(argv, argc));
  Expected<Options> options = parseCommandLine(argc, argv);
  if (!options)
    return llvm::to_underlying(report(options.takeError()));
  if (Error error = selectDevice(*options))
    return llvm::to_underlying(report(std::move(error)));

  Compilation compilation(*options);
  if (options->command == Command::Compile ||
      options->command == Command::Tfcompile)
    progress::start();
  Error error = execute(compilation, *options);
  progress::stop();
  ExitStatus status =
      report(llvm::joinErrors(std::move(error), flushStandardOutput()));
  // Taking a large module apart costs time and gains nothing.
  std::_Exit(llvm::to_underlying(status));
}
