//===- Commands.h - What the driver can be asked to do --------------------===//
//
// Each command takes the shared options and its own. It prints its results and
// its diagnostics itself, so an error that it returns may have no message.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DRIVER_COMMANDS_H
#define XLAC_DRIVER_COMMANDS_H

#include "xlac/Driver/Options.h"
#include "xlac/Driver/Support/Destinations.h"

namespace xlac {

/// A flag that changes the content of `output` belongs in CodeOptions.
struct CompileOptions : Options {
  /// Its extension decides the format.
  std::string output;
  std::string depfile;
  std::string stopAfter;
  std::string cacheFolder;
};

/// Compiles a model to files.
Error compileCommand(CompileOptions options);

struct CostOptions : Options {
  bool calibrate = false;
  std::string costGraph;
  bool json = false;
};

/// Predicts the time and memory of a run.
Error costCommand(CostOptions options);

struct RunOptions : Options {
  std::string outputFolder;
  bool bounds = false;
};

/// Runs a model once.
Error runCommand(const RunOptions &options);

struct VerifyOptions : Options {
  std::optional<double> tolerance;
};

/// Compares compiled code with the interpreter.
Error verifyCommand(VerifyOptions options);

struct BenchOptions : Options {
  double seconds = 1;
  bool profile = false;
  bool json = false;
};

/// Measures the time of a run.
Error benchCommand(BenchOptions options);

struct InspectOptions : Options {
  bool json = false;
};

/// Shows what a model holds, and what of it can be compiled.
Error inspectCommand(const InspectOptions &options);

struct TfcompileOptions : Options {
  /// Empty for `aot_compile_cpu`, which takes a signature instead.
  std::string config;
  std::string cppClass;
  std::string variablesToFeed;
  bool hasNameIndices = false;
  bool dumpsFetchNodes = false;

  std::string object;
  std::string header;
  /// Objects that builds expect, and for which xlac has no content.
  std::vector<std::string> emptyObjects;
  std::string makefile;
  /// Those files, each with the flag that chose its path.
  Destinations destinations;

  /// About the flags that have no effect.
  std::vector<std::string> notes;
};

/// Takes the place of tfcompile, or of `saved_model_cli aot_compile_cpu`.
Error tfcompileCommand(const TfcompileOptions &options);

} // namespace xlac

#endif // XLAC_DRIVER_COMMANDS_H
