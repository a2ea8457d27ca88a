//===- Debugging.cpp - Debug output and pass statistics -------------------===//

#include "Debugging.h"

#include "xlac/Support/PassStatistics.h"

#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Debug.h"

using namespace mlir;
using namespace xlac;
namespace cl = llvm::cl;

// Without assertions, xlac has neither debug output nor statistics.
#ifdef NDEBUG
void xlac::registerDebuggingOptions() {}
void xlac::applyDebuggingOptions(MlirOptMainConfig &) {}
#else

namespace {
/// Sums each statistic over all runs of its pass, and prints the sums when the
/// pass manager is destroyed.
class StatisticsReport : public PassInstrumentation {
public:
  ~StatisticsReport() override {
    for (const auto &[pass, totals] : passes) {
      llvm::errs() << pass << '\n';
      for (const auto &[name, total] : totals)
        llvm::errs() << "  (S) " << total.value << ' ' << name << " - "
                     << total.description << '\n';
    }
  }

  void runAfterPass(Pass *pass, Operation *) override {
    for (Pass::Statistic *statistic : getOwnStatistics(*pass)) {
      Total &total = passes[pass->getArgument()][statistic->getName()];
      total.description = statistic->getDesc();
      total.value += statistic->getValue();
      *statistic = 0;
    }
  }

private:
  struct Total {
    StringRef description;
    uint64_t value = 0;
  };

  llvm::MapVector<StringRef, llvm::MapVector<StringRef, Total>> passes;
};

struct DebuggingOptions {
  /// Takes the name of an option away from LLVM or MLIR, if they have it.
  static StringRef takeOver(StringRef name) {
    if (cl::Option *option = cl::getRegisteredOptions().lookup(name))
      option->removeArgument();
    return name;
  }

  static DebuggingOptions &get() {
    static DebuggingOptions instance;
    return instance;
  }

  cl::list<std::string> tags{
      takeOver("debug-only"), cl::CommaSeparated, cl::value_desc("tags"),
      cl::desc("Print the debug output of the passes with these names")};
  cl::opt<bool> statistics{takeOver("mlir-pass-statistics"),
                           cl::desc("Print the statistics of each pass")};
};
} // namespace

void xlac::registerDebuggingOptions() { DebuggingOptions::get(); }

void xlac::applyDebuggingOptions(MlirOptMainConfig &config) {
  DebuggingOptions &options = DebuggingOptions::get();
  if (!options.tags.empty()) {
    SmallVector<const char *> tags;
    for (const std::string &tag : options.tags)
      tags.push_back(tag.c_str());
    llvm::setCurrentDebugTypes(tags.data(), tags.size());
    llvm::DebugFlag = true;
  }
  if (options.statistics)
    config.setPassPipelineSetupFn([usual = config](PassManager &passes) {
      passes.addInstrumentation(std::make_unique<StatisticsReport>());
      return usual.setupPassPipeline(passes);
    });
}
#endif // NDEBUG
