//===- tfcompile_caller.cc - A C interface to a model from tfcompile ------===//
//
// It knows only the base class, so that one object serves every model.
//
//===----------------------------------------------------------------------===//

#define EIGEN_USE_THREADS
#include "tensorflow/compiler/tf2xla/xla_compiled_cpu_function.h"
#include "unsupported/Eigen/CXX11/Tensor"

#include <cstdint>

tensorflow::XlaCompiledCpuFunction *newModel();

static tensorflow::XlaCompiledCpuFunction *model;

#pragma GCC visibility push(default)
extern "C" {

void caller_start(int threads) {
  model = newModel();
  if (threads > 1)
    model->set_thread_pool(
        new Eigen::ThreadPoolDevice(new Eigen::ThreadPool(threads), threads));
}

void *caller_input(int index) { return model->arg_data(index); }

/// Valid only after a run.
void *caller_output(int index) { return model->result_data(index); }

int caller_run(int64_t count) {
  while (count--)
    if (!model->Run())
      return 1;
  return 0;
}
}
#pragma GCC visibility pop
