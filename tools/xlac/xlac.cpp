//===- xlac.cpp - Choosing a subcommand -----------------------------------===//

#include "Subcommands.h"
#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Driver/Support/Progress.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

using namespace xlac;

/// Compiling has no word of its own, and CLI11's subcommands do not mix with a
/// positional argument beside them, so each subcommand has a parser of its own.
static Error dispatch(ArrayRef<char *> words) {
  // A link of that name takes the place of tfcompile.
  if (llvm::sys::path::filename(words.consume_front()) == "tfcompile")
    return tfcompileMain(words);
  auto subcommand = llvm::StringSwitch<Error (*)(ArrayRef<char *>)>(
                        words.empty() ? "" : words.front())
                        .Case("aot_compile_cpu", aotCompileCpuMain)
                        .Case("bench", benchMain)
                        .Case("cost", costMain)
                        .Case("inspect", inspectMain)
                        .Case("run", runMain)
                        .Case("tfcompile", tfcompileMain)
                        .Case("verify", verifyMain)
                        .Default(nullptr);
  return subcommand ? subcommand(words.drop_front()) : compileMain(words);
}

static Error flushStandardOutput() {
  llvm::outs().flush();
  if (std::error_code error = llvm::outs().error())
    return refusal("cannot write to standard output: " + error.message());
  return Error::success();
}

int main(int argc, char **argv) {
  ArrayRef<char *> words(argv, argc);
  installFailureHandlers(words);
  Error error = dispatch(words);
  progress::stop();
  ExitStatus status =
      report(llvm::joinErrors(std::move(error), flushStandardOutput()));
  // Running the static destructors would cost time and gain nothing.
  std::_Exit(llvm::to_underlying(status));
}
