//===- Options.h - The command line, parsed -------------------------------===//

#ifndef XLAC_TOOLS_XLAC_OPTIONS_H
#define XLAC_TOOLS_XLAC_OPTIONS_H

#include "xlac/Backends/Cost/Device.h"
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
  Cost
};

enum class Backend : uint8_t { Cpu, Interpreter, Cuda, CudaSimulator };

/// A string is empty if its option is not given.
struct Options {
  /// Whether the code is for a GPU.
  bool isForCuda() const;
  bool wantsReports() const { return !report.empty() || !dot.empty(); }

  Command command = Command::Compile;

  std::string model;
  std::string tags;
  std::string signature;
  std::string function;
  std::string checkpoint;
  std::vector<std::string> feeds;
  std::vector<std::string> fetches;
  std::vector<std::string> constants;
  std::string cpu;
  std::string gpu;
  std::string dumpFolder;
  std::vector<std::string> disabledPasses;

  // Compiling.
  std::string output;
  std::string target;
  std::string triple;
  std::string name;
  std::string depfile;
  std::string stopAfter;
  bool partition = false;
  std::vector<std::string> shapes;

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
  std::string outputFolder;
  uint64_t seed = 0;
  std::optional<double> tolerance;
  double seconds = 1;
  bool profile = false;
  bool json = false;

  // Clustering.
  int64_t minClusterSize = 1;
};

Expected<Options> parseCommandLine(int argc, char **argv);

} // namespace xlac

#endif // XLAC_TOOLS_XLAC_OPTIONS_H
