//===- TfcompileBase.h - The base of the class of tfcompile ---------------===//
//
// The methods of TensorFlow's XlaCompiledCpuFunction, in C++11. The part
// between the two NOLINT comments is copied into each header of `xlac
// tfcompile`. Headers of different versions of xlac may meet in one program, so
// the class must keep its layout.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_TENSORFLOW_TFCOMPILEBASE_H
#define XLAC_BACKENDS_TENSORFLOW_TFCOMPILEBASE_H

#include "xlac/Backends/Common/Runner.h"

// NOLINTBEGIN
#ifndef XLAC_TFCOMPILE_BASE_DEFINED
#define XLAC_TFCOMPILE_BASE_DEFINED

#include <atomic>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <thread>
#include <type_traits>
#include <vector>
#if defined(__unix__) || defined(__APPLE__)
#include <pthread.h>
#endif

/* A program that has TensorFlow's headers keeps their meaning. */
#ifdef __has_include
#if __has_include("tensorflow/compiler/tf2xla/xla_compiled_cpu_function.h")
#include "tensorflow/compiler/tf2xla/xla_compiled_cpu_function.h"
#endif
#endif

namespace tensorflow { /* The classes of models follow this one. */

class XlacCompiledCpuFunction {
public:
  enum class AllocMode {
    ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS,
    RESULTS_PROFILES_AND_TEMPS_ONLY,
  };

  /* For an argument, `slot` is its input. For a result, it is the argument that
     the result is the next value of, or -1. */
  struct Entry {
    const char *name;
    int slot;
  };
  struct StaticData {
    xlac_instance::functions calls;
    const Entry *args, *results;
    int num_args, num_results, num_variables;
    bool has_name_indices;
  };

  explicit XlacCompiledCpuFunction(
      const StaticData &data,
      AllocMode mode = AllocMode::ARGS_VARIABLES_RESULTS_PROFILES_AND_TEMPS)
      : data_(data),
        runner_(data.calls, nullptr,
                mode != AllocMode::RESULTS_PROFILES_AND_TEMPS_ONLY) {
    for (int i = 0; i < data.num_results; ++i)
      results_.push_back(runner_.output(i));
  }
  XlacCompiledCpuFunction(const XlacCompiledCpuFunction &) = delete;
  XlacCompiledCpuFunction &operator=(const XlacCompiledCpuFunction &) = delete;
  virtual ~XlacCompiledCpuFunction() = default;

  bool Run() {
    if (!runner_.run())
      return false;
    for (int i = data_.num_results - 1; i >= 0 && data_.results[i].slot >= 0;
         --i) {
      void *variable = arg_data(static_cast<size_t>(data_.results[i].slot));
      if (size_t bytes = runner_.describe().outputs[i].bytes)
        std::memcpy(variable, runner_.output(i), bytes);
      results_[static_cast<size_t>(i)] = variable;
    }
    return true;
  }
  std::string error_msg() const {
    return runner_.status() ? runner_.error() : "";
  }

  void set_thread_pool(const xlac_threads *threads) {
    runner_.set_threads(threads);
  }
  /* Takes an Eigen::ThreadPoolDevice. */
  template <typename Device>
  void set_thread_pool(const Device *device) {
    if (device) {
      threads_ = {const_cast<Device *>(device), device->numThreads(),
                  share_with_device<Device>};
      has_forked<Device>() = false;
    }
    runner_.set_threads(device ? &threads_ : nullptr);
  }

  /* Starts the random ops over with this seed. As a template it is no error
     after an older header, whose xlac_instance takes none. */
  template <typename Instance = xlac_instance>
  void set_seed(uint64_t seed) {
    static_cast<Instance &>(runner_).reset(seed);
  }

  void *arg_data(size_t index) { return runner_.input(data_.args[index].slot); }
  const void *arg_data(size_t index) const {
    return runner_.input(data_.args[index].slot);
  }
  void set_arg_data(size_t index, const void *data) {
    runner_.set_input(data_.args[index].slot, data);
  }
  int arg_size(int index) const {
    return static_cast<int>(
        runner_.describe().inputs[data_.args[index].slot].bytes);
  }

  void **results() { return results_.data(); }
  const void *const *results() const { return results_.data(); }
  void *result_data(size_t index) { return results_[index]; }
  const void *result_data(size_t index) const { return results_[index]; }

  int num_args() const { return data_.num_args; }
  int num_results() const { return data_.num_results; }
  int num_variables() const { return data_.num_variables; }

  bool HasNameIndices() const { return data_.has_name_indices; }
  int LookupArgIndex(const std::string &name) const {
    return find(data_.args, 0, num_feeds(), name);
  }
  int LookupVariableIndex(const std::string &name) const {
    return find(data_.args, num_feeds(), num_args(), name);
  }
  int LookupResultIndex(const std::string &name) const {
    return find(data_.results, 0, num_results(), name);
  }
  const char *GetArgName(int index) const {
    return get_name(data_.args, num_feeds(), index);
  }
  const char *GetVariableName(int index) const {
    return get_name(data_.args + num_feeds(), num_variables(), index);
  }
  const char *GetResultName(int index) const {
    return get_name(data_.results, num_results(), index);
  }

  std::nullptr_t ProgramShape() const { return nullptr; }
  bool hlo_profiling_enabled() const { return false; }
  const int64_t *profile_counters() const { return nullptr; }

private:
  int num_feeds() const { return data_.num_args - data_.num_variables; }

  static int find(const Entry *entries, int begin, int end,
                  const std::string &name) {
    for (int i = begin; i < end; ++i)
      if (!name.empty() && name == entries[i].name)
        return i;
    return -1;
  }
  static const char *get_name(const Entry *entries, int count, int index) {
    return index >= 0 && index < count ? entries[index].name : nullptr;
  }

  /* The tasks of one run, each for the first thread that claims it. A thread
     that comes too late finds none, and touches nothing but this. */
  struct Job {
    Job(void (*function)(void *, int32_t), void *argument, int32_t tasks)
        : task(function), arg(argument), count(tasks) {}

    void help() {
      for (int32_t i = next++; i < count; i = next++) {
        task(arg, i);
        ++finished;
      }
    }

    void (*task)(void *, int32_t);
    void *arg;
    int32_t count;
    /* Task 0 is the caller's. */
    std::atomic<int32_t> next{1}, finished{1};
  };

  /* Whether this process was forked after the last call of set_thread_pool. It
     then has none of the pool's threads, and may find their locks taken. */
  template <typename Device>
  static std::atomic<bool> &has_forked() {
    static std::atomic<bool> flag(false);
#if defined(__unix__) || defined(__APPLE__)
    static const int status =
        pthread_atfork(nullptr, nullptr, [] { flag = true; });
    static_cast<void>(status);
#endif
    return flag;
  }

  /* Waits only for tasks that have begun. The pool may never get to the others,
     for its threads can all be busy, even in this very function. */
  template <typename Device>
  static void share_with_device(void *device, void (*task)(void *, int32_t),
                                void *arg, int32_t count) {
    std::shared_ptr<Job> job = std::make_shared<Job>(task, arg, count);
    for (int32_t i = 1; i < count && !has_forked<Device>(); ++i)
      static_cast<const Device *>(device)->getPool()->Schedule(
          [job] { job->help(); });
    task(arg, 0);
    job->help();
    while (job->finished < count)
      std::this_thread::yield();
  }

  const StaticData &data_;
  xlac_instance runner_;
  std::vector<void *> results_{};
  xlac_threads threads_{};
};

#ifndef TENSORFLOW_COMPILER_TF2XLA_XLA_COMPILED_CPU_FUNCTION_H_
using XlaCompiledCpuFunction = XlacCompiledCpuFunction;
using int32 = int32_t;
using int64 = int64_t;
#endif

} // namespace tensorflow

#endif /* XLAC_TFCOMPILE_BASE_DEFINED */
// NOLINTEND

#endif // XLAC_BACKENDS_TENSORFLOW_TFCOMPILEBASE_H
