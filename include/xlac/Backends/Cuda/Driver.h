//===- Driver.h - The part of the CUDA driver that xlac uses --------------===//
//
// Plain C, so that neither xlac nor a model needs the toolkit's headers. Every
// function returns a CUresult. Handles are `void *`, and device addresses
// `uint64_t`.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_CUDA_DRIVER_H
#define XLAC_BACKENDS_CUDA_DRIVER_H

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(readability-identifier-naming): C++ includes this too.

/// The values of CUresult that xlac tells apart.
enum xlac_driver_result {
  XLAC_CU_SUCCESS = 0,
  XLAC_CU_INVALID_VALUE = 1,
  XLAC_CU_OUT_OF_MEMORY = 2,
  XLAC_CU_STUB_LIBRARY = 34,
  XLAC_CU_NO_DEVICE = 100,
  XLAC_CU_INVALID_CONTEXT = 201,
  XLAC_CU_JIT_COMPILER_NOT_FOUND = 221,
  XLAC_CU_UNSUPPORTED_PTX_VERSION = 222,
  XLAC_CU_NOT_FOUND = 500,
  XLAC_CU_ILLEGAL_ADDRESS = 700,
  XLAC_CU_CONTEXT_IS_DESTROYED = 709,
  XLAC_CU_LAUNCH_FAILED = 719,
};

enum xlac_device_attribute {
  XLAC_CU_CAPABILITY_MAJOR = 75,
  XLAC_CU_CAPABILITY_MINOR = 76,
};

/// The first driver that reads version 7.8 of PTX: that of CUDA 11.8.
enum { XLAC_MIN_DRIVER_VERSION = 11080 };

/// What a model calls, as F(field, symbol, parameters...).
#define XLAC_DRIVER_FUNCTIONS(F)                                               \
  F(init, cuInit, unsigned flags)                                              \
  F(get_version, cuDriverGetVersion, int *version)                             \
  F(get_context, cuCtxGetCurrent, void **context)                              \
  F(push_context, cuCtxPushCurrent_v2, void *context)                          \
  F(pop_context, cuCtxPopCurrent_v2, void **context)                           \
  F(get_context_device, cuCtxGetDevice, int *device)                           \
  F(get_attribute, cuDeviceGetAttribute, int *value, int attribute,            \
    int device)                                                                \
  F(load_module, cuModuleLoadData, void **module, const void *image)           \
  F(unload_module, cuModuleUnload, void *module)                               \
  F(get_function, cuModuleGetFunction, void **function, void *module,          \
    const char *name)                                                          \
  F(allocate, cuMemAlloc_v2, uint64_t *address, size_t bytes)                  \
  F(deallocate, cuMemFree_v2, uint64_t address)                                \
  F(upload, cuMemcpyHtoDAsync_v2, uint64_t to, const void *from, size_t bytes, \
    void *stream)                                                              \
  F(download, cuMemcpyDtoHAsync_v2, void *to, uint64_t from, size_t bytes,     \
    void *stream)                                                              \
  F(launch, cuLaunchKernel, void *function, unsigned grid_x, unsigned grid_y,  \
    unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,     \
    unsigned dynamic_shared_bytes, void *stream, void **parameters,            \
    void **extra)                                                              \
  F(synchronize, cuStreamSynchronize, void *stream)

/// The first version of CUDA_KERNEL_NODE_PARAMS.
struct xlac_kernel_node {
  void *function;
  unsigned grid[3], block[3];
  unsigned dynamic_shared_bytes;
  void **parameters, **extra;
};

/// What a model replays its launches with. It does without, if one is missing.
#define XLAC_GRAPH_FUNCTIONS(F)                                                \
  F(is_capturing, cuStreamIsCapturing, void *stream, int *status)              \
  F(create_graph, cuGraphCreate, void **graph, unsigned flags)                 \
  F(destroy_graph, cuGraphDestroy, void *graph)                                \
  F(add_node, cuGraphAddKernelNode, void **node, void *graph,                  \
    void *const *after, size_t count, const struct xlac_kernel_node *launch)   \
  F(instantiate, cuGraphInstantiateWithFlags, void **instance, void *graph,    \
    unsigned long long flags)                                                  \
  F(destroy_instance, cuGraphExecDestroy, void *instance)                      \
  F(update_node, cuGraphExecKernelNodeSetParams, void *instance, void *node,   \
    const struct xlac_kernel_node *launch)                                     \
  F(replay, cuGraphLaunch, void *instance, void *stream)

/// What xlac also calls when it runs a model itself.
#define XLAC_TOOL_FUNCTIONS(F)                                                 \
  F(get_device, cuDeviceGet, int *device, int ordinal)                         \
  F(retain_context, cuDevicePrimaryCtxRetain, void **context, int device)      \
  F(release_context, cuDevicePrimaryCtxRelease_v2, int device)                 \
  F(set_context, cuCtxSetCurrent, void *context)                               \
  F(create_event, cuEventCreate, void **event, unsigned flags)                 \
  F(record_event, cuEventRecord, void *event, void *stream)                    \
  F(get_milliseconds, cuEventElapsedTime, float *milliseconds, void *start,    \
    void *end)                                                                 \
  F(get_error_text, cuGetErrorString, int result, const char **text)

// NOLINTNEXTLINE(bugprone-macro-parentheses): `field` is being declared.
#define XLAC_DRIVER_FIELD(field, symbol, ...) int (*field)(__VA_ARGS__);

struct xlac_driver {
  /// From dlopen.
  void *library;
  XLAC_DRIVER_FUNCTIONS(XLAC_DRIVER_FIELD)
  XLAC_GRAPH_FUNCTIONS(XLAC_DRIVER_FIELD)
};

struct xlac_tool_driver {
  struct xlac_driver model;
  XLAC_TOOL_FUNCTIONS(XLAC_DRIVER_FIELD)
};

#undef XLAC_DRIVER_FIELD

/// The most 64-bit words that fit a kernel's parameters on every GPU.
enum { XLAC_MAX_PARAMETER_WORDS = 512 };

// NOLINTEND(readability-identifier-naming)

#endif // XLAC_BACKENDS_CUDA_DRIVER_H
