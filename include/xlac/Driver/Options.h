//===- Options.h - What every compilation is told -------------------------===//

#ifndef XLAC_DRIVER_OPTIONS_H
#define XLAC_DRIVER_OPTIONS_H

#include "xlac/Devices/Device.h"
#include "xlac/Dialect/Core/Precision.h"
#include "xlac/Support/DType.h"

#include <optional>
#include <string>
#include <vector>

namespace xlac {

/// The options that bear on the generated code. Every field is in the key of
/// the cache, without being listed anywhere else. A string is empty if its flag
/// is not given.
struct CodeOptions {
  /// Text that differs whenever a field does.
  std::string getKey() const;

  // What to take from the model.
  std::string tags;
  std::string signature;
  std::string function;
  std::string checkpoint;
  bool initializesVariables = false;
  std::vector<std::string> feeds;
  std::vector<std::string> fetches;
  std::vector<std::string> constants;
  std::vector<std::string> sizes;
  std::vector<std::string> sizeBounds;

  // The machine to compile for.
  std::string target;
  std::string triple;
  std::string cpu;
  std::string features;
  std::string gpu;

  // How to compile.
  Precision precision = Precision::F32;
  /// The type to store weights in; f32 leaves them as the model holds them.
  DType weights = DType::F32;
  std::string calibration;
  bool fastMath = false;
  /// For the model's random ops, and for random inputs. Without it, every start
  /// of the model draws its own.
  std::optional<uint64_t> seed;
  std::vector<std::string> disabledPasses;
  /// The prefix of every symbol.
  std::string name;
  bool hasExternalWeights = false;

  // How to split a model that does not compile as a whole.
  bool partition = false;
  std::vector<std::string> shapes;
  int64_t minClusterSize = 1;
};

/// What runs a model in this process, as `--backend` chooses it.
enum class Executor : uint8_t { Cpu, Interpreter, Cuda, CudaSimulator };

/// The options that all commands share. The fields that this adds are not in
/// the key of the cache. The model and the device count by their content, and
/// the others do not change the code.
struct Options : CodeOptions {
  /// Whether the code is for a GPU.
  bool isForCuda() const {
    return target == "cuda" || executor == Executor::Cuda ||
           executor == Executor::CudaSimulator;
  }
  /// Whether the weights, or the products of a CPU, are to lose digits.
  bool narrowsNumbers() const {
    return weights != DType::F32 ||
           (precision != Precision::F32 && !isForCuda());
  }
  bool wantsReports() const { return !report.empty() || !dot.empty(); }

  std::string model;
  std::string deviceName;
  /// Set by selectDevice().
  std::optional<Device> device;

  /// The threads to compile on; 0 is all cores.
  unsigned jobs = 0;
  /// For a process that is about to exit, since taking a large module apart
  /// costs time.
  bool skipsTeardown = false;

  Executor executor = Executor::Cpu;
  /// The threads to run on, or to predict for.
  int32_t threads = 1;
  /// The sizes to run at, or to predict for, as `--at` and `--batch` give them.
  std::vector<std::string> chosenSizes;
  std::optional<int64_t> batch;

  std::string dumpFolder;
  std::string report;
  std::string dot;
};

} // namespace xlac

#endif // XLAC_DRIVER_OPTIONS_H
