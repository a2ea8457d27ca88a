//===- Tables.h - The tables that drive the launcher ----------------------===//
//
// Plain C: the compiler fills these tables, and the launcher reads them.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_CUDA_PROGRAM_LAUNCHER_TABLES_H
#define XLAC_BACKENDS_CUDA_PROGRAM_LAUNCHER_TABLES_H

#include "xlac/Backends/Common/Tables.h"

// NOLINTBEGIN(readability-identifier-naming): C++ includes this too.

/// A negative status is an error of the driver that has none of these, negated.
enum xlac_cuda_status {
  XLAC_CUDA_SUCCESS,
  XLAC_CUDA_GPU_TOO_OLD,
  XLAC_CUDA_WORKSPACE_TOO_SMALL,
  XLAC_CUDA_WORKSPACE_MISALIGNED,
  XLAC_CUDA_BAD_INPUT,
  XLAC_CUDA_BAD_OUTPUT,
  XLAC_CUDA_BAD_STATE,
  XLAC_CUDA_NOT_INITIALIZED,
  XLAC_CUDA_NO_DRIVER,
  XLAC_CUDA_DRIVER_TOO_OLD,
  XLAC_CUDA_NO_PTX_COMPILER,
  XLAC_CUDA_NO_DEVICE,
  XLAC_CUDA_NO_CONTEXT,
  XLAC_CUDA_OUT_OF_MEMORY,
  XLAC_CUDA_ILLEGAL_ADDRESS,
  /// The status of the model's first check. The others follow it.
  XLAC_CUDA_FIRST_CHECK,
};

struct xlac_cuda_step {
  uint32_t kind;
  /// The kernel to launch, or the step to go on at.
  uint32_t target;
  uint32_t first_buffer;
  uint32_t buffer_count;
  uint32_t first_check;
  /// Its part of `xlac_dependencies`: the steps that it must follow in a graph.
  uint32_t first_dependency;
  uint32_t dependency_count;
};

struct xlac_cuda_kernel {
  /// An offset into `xlac_kernel_names`.
  uint32_t name;
  uint32_t blocks;
  uint32_t threads;
  uint32_t has_checks;
};

struct xlac_cuda_program {
  /// A multiple of 64.
  uint64_t workspace_bytes;
  uint64_t constant_bytes;
  uint32_t step_count;
  uint32_t kernel_count;
  uint32_t check_count;
  /// The most of any step.
  uint32_t max_dependencies;
  /// Whether a run is replayed as a CUDA graph, with a node for each step.
  uint32_t is_graph;
  /// Ten times the major version, plus the minor.
  uint32_t capability;
};

// NOLINTEND(readability-identifier-naming)

#endif // XLAC_BACKENDS_CUDA_PROGRAM_LAUNCHER_TABLES_H
