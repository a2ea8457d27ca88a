//===- Options.h - The command line, parsed -------------------------------===//

#ifndef XLAC_DRIVER_OPTIONS_H
#define XLAC_DRIVER_OPTIONS_H

#include "xlac/Backends/Cuda/Precision.h"
#include "xlac/Devices/Device.h"
#include "xlac/Support/LLVM.h"

#include <optional>
#include <string>
#include <vector>

namespace xlac {

/// `None` means that all is done: help or the version has been printed.
enum class Command : uint8_t {
  None,
  Compile,
  Run,
  Verify,
  Bench,
  Inspect,
  Cost,
  /// Also stands for `aot_compile_cpu`.
  Tfcompile
};

enum class Backend : uint8_t { Cpu, Interpreter, Cuda, CudaSimulator };

/// A file that a command is to write.
struct Destination {
  std::string path;
  /// The option that decides the path.
  std::string option;
  /// Whether the user has written out the path. Otherwise xlac derived it.
  bool isNamed = false;
};

/// What the flags of tfcompile and of `aot_compile_cpu` ask for beyond Options.
struct TfcompileOptions {
  /// Empty for `aot_compile_cpu`, which takes a signature instead.
  std::string config;
  std::string cppClass;
  std::string header;
  /// Objects that builds expect, and for which xlac has no content.
  std::vector<std::string> emptyObjects;
  std::string makefile;
  /// The files above, and the object.
  std::vector<Destination> destinations;
  std::string variablesToFeed;
  bool hasNameIndices = false;
  bool dumpsFetchNodes = false;
  /// About the flags that have no effect.
  std::vector<std::string> notes;
};

/// A string is empty if its option is not given. An option that changes what a
/// compilation writes belongs in the key of Cache.cpp.
struct Options {
  /// Whether the code is for a GPU.
  bool isForCuda() const;
  bool runsModel() const {
    return command == Command::Run || command == Command::Verify ||
           command == Command::Bench;
  }
  bool wantsReports() const { return !report.empty() || !dot.empty(); }

  Command command = Command::Compile;

  std::string model;
  std::string tags;
  std::string signature;
  std::string function;
  std::string checkpoint;
  bool initializesVariables = false;
  std::vector<std::string> feeds;
  std::vector<std::string> fetches;
  std::vector<std::string> constants;
  std::string cpu;
  std::string features;
  std::string gpu;
  cuda::Precision precision = cuda::Precision::F32;
  bool fastMath = false;
  /// For the model's random ops. Without it, every start draws its own.
  std::optional<uint64_t> modelSeed;
  std::string dumpFolder;
  std::vector<std::string> disabledPasses;
  /// 0 is all cores.
  unsigned jobs = 0;

  // Compiling.
  std::string output;
  std::string target;
  std::string triple;
  std::string name;
  std::string depfile;
  std::string stopAfter;
  bool partition = false;
  std::vector<std::string> shapes;
  std::string cacheFolder;
  TfcompileOptions tfcompile;

  // Predicting and reporting.
  std::string deviceName;
  /// Set by selectDevice().
  std::optional<cost::Device> device;
  bool calibrate = false;
  std::string costGraph;
  std::string report;
  std::string dot;

  // Running, verifying and timing.
  Backend backend = Backend::Cpu;
  int32_t threads = 1;
  /// The rows of the feeds that have a range; 0 is the most.
  int64_t batch = 0;
  std::string outputFolder;
  bool bounds = false;
  uint64_t seed = 0;
  std::optional<double> tolerance;
  double seconds = 1;
  bool profile = false;
  bool json = false;

  // Clustering.
  int64_t minClusterSize = 1;
};

Expected<Options> parseCommandLine(int argc, char **argv);

/// These two take the words after the command's name.
Expected<Options> parseTfcompileFlags(ArrayRef<char *> words);
Expected<Options> parseAotCompileFlags(ArrayRef<char *> words);

} // namespace xlac

#endif // XLAC_DRIVER_OPTIONS_H
