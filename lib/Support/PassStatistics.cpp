//===- PassStatistics.cpp - The counters of xlac's passes -----------------===//
//
// NDEBUG decides whether a statistic is a counter or an empty object. xlac
// keeps its assertions, but distributions build MLIR without them, and the
// library's constructor then leaves our counters uninitialised. This file
// defines the members for our side. They are hidden, so the library still uses
// its own.
//
//===----------------------------------------------------------------------===//

#include "xlac/Support/PassStatistics.h"

#include <mutex>

using namespace mlir;

namespace {
/// The kinds of pass whose statistics the constructor below has made.
struct OwnPasses {
  static OwnPasses &get() {
    static OwnPasses instance;
    return instance;
  }

  std::mutex mutex;
  DenseSet<TypeID> kinds;
};
} // namespace

[[gnu::visibility("hidden")]] Pass::Statistic::Statistic(
    Pass *owner, const char *name, const char *description)
    : llvm::Statistic(/*DebugType=*/"", name, description) {
  owner->statistics.push_back(this);
  OwnPasses &passes = OwnPasses::get();
  std::scoped_lock lock(passes.mutex);
  passes.kinds.insert(owner->getTypeID());
}

[[gnu::visibility("hidden")]] Pass::Statistic &
Pass::Statistic::operator=(unsigned value) {
  llvm::Statistic::operator=(value);
  return *this;
}

ArrayRef<Pass::Statistic *> xlac::getOwnStatistics(const Pass &pass) {
  OwnPasses &passes = OwnPasses::get();
  std::scoped_lock lock(passes.mutex);
  if (!passes.kinds.contains(pass.getTypeID()))
    return {};
  return pass.getStatistics();
}
