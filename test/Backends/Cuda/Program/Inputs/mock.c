//===- mock.c - A CUDA driver that fails on request -----------------------===//
//
// Device memory is host memory, and kernels do nothing. MOCK_FAIL=NAME:RESULT
// in the environment makes a function fail.
//
//===----------------------------------------------------------------------===//

#include "mock.h"

#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming,performance-no-int-to-ptr)

struct mock mock = {.version = 12000, .capability = 80};

static void *pushed_over;

static int get_result(const char *name) {
  const char *wish = getenv("MOCK_FAIL");
  size_t length = strlen(name);
  if (wish && strncmp(wish, name, length) == 0 && wish[length] == ':')
    return (int)strtol(wish + length + 1, NULL, 10);
  if (++mock.calls != mock.failing_call &&
      !(mock.failing_name && strcmp(mock.failing_name, name) == 0))
    return 0;
  mock.has_failed = true;
  return mock.error;
}

#define DEFINE(name, parameters, ...)                                          \
  int name parameters {                                                        \
    int result = get_result(#name);                                            \
    if (result == 0) {                                                         \
      __VA_ARGS__;                                                             \
    }                                                                          \
    return result;                                                             \
  }

static void launch(const uint64_t *words, void *stream) {
  if (mock.failing_checks >> mock.launches % 32 & 1) {
    uint64_t *failure = (uint64_t *)words[1];
    *failure = words[2] < *failure ? words[2] : *failure;
  }
  ++mock.launches;
  mock.launch_context = mock.context;
  mock.launch_stream = stream;
  memcpy(mock.launch_words, words, sizeof(mock.launch_words));
}

// clang-format off
DEFINE(cuInit, (unsigned flags))
DEFINE(cuDriverGetVersion, (int *version), *version = mock.version)
DEFINE(cuGetErrorString, (int error, const char **text), *text = "as wished")
DEFINE(cuDeviceGet, (int *device, int ordinal), *device = 0)
DEFINE(cuDeviceGetAttribute, (int *value, int attribute, int device),
       *value = attribute == 75 ? mock.capability / 10 : mock.capability % 10)
DEFINE(cuDevicePrimaryCtxRetain, (void **context, int device), *context = &mock)
DEFINE(cuDevicePrimaryCtxRelease_v2, (int device))
DEFINE(cuCtxSetCurrent, (void *context), mock.context = context)
DEFINE(cuCtxGetCurrent, (void **context), *context = mock.context)
DEFINE(cuCtxGetDevice, (int *device), *device = 0)
DEFINE(cuCtxPushCurrent_v2, (void *context),
       pushed_over = mock.context, mock.context = context)
DEFINE(cuCtxPopCurrent_v2, (void **context),
       *context = mock.context, mock.context = pushed_over)
DEFINE(cuModuleLoadData, (void **module, const char *ptx),
       if (!strstr(ptx, ".entry kernel0(")) return 218;
       *module = (void *)ptx, ++mock.modules)
DEFINE(cuModuleUnload, (void *module), --mock.modules)
DEFINE(cuModuleGetFunction, (void **function, void *module, const char *name),
       if (!(*function = strstr(module, name))) return 500)
DEFINE(cuMemAlloc_v2, (uint64_t *address, size_t bytes),
       *address = (uint64_t)aligned_alloc(256, (bytes + 255) / 256 * 256),
       ++mock.allocations)
DEFINE(cuMemFree_v2, (uint64_t address),
       free((void *)address), --mock.allocations)
DEFINE(cuMemcpyHtoDAsync_v2,
       (uint64_t to, const void *from, size_t bytes, void *stream),
       memcpy((void *)to, from, bytes))
DEFINE(cuMemcpyDtoHAsync_v2,
       (void *to, uint64_t from, size_t bytes, void *stream),
       memcpy(to, (void *)from, bytes))
DEFINE(cuStreamSynchronize, (void *stream), ++mock.waits)
DEFINE(cuEventCreate, (void **event, unsigned flags), *event = &mock)
DEFINE(cuEventRecord, (void *event, void *stream))
DEFINE(cuEventElapsedTime, (float *milliseconds, void *start, void *end),
       *milliseconds = 2)
#ifndef LACKS_A_FUNCTION
DEFINE(cuLaunchKernel,
       (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
        void *stream, void **parameters, void **extra),
       launch(parameters[0], stream))
#endif
#ifdef HAS_GRAPHS
struct node { void *function; unsigned sizes[7]; void **parameters, **extra; };
DEFINE(cuStreamIsCapturing, (void *stream, int *status),
       *status = mock.is_capturing)
DEFINE(cuGraphCreate, (void **graph, unsigned flags),
       *graph = &mock, ++mock.graphs)
DEFINE(cuGraphDestroy, (void *graph), --mock.graphs)
DEFINE(cuGraphAddKernelNode,
       (void **node, void *graph, void **after, size_t count, struct node *what),
       *node = &mock, ++mock.nodes, mock.edges += (int)count)
DEFINE(cuGraphInstantiateWithFlags,
       (void **instance, void *graph, unsigned long long flags),
       *instance = &mock, ++mock.graphs)
DEFINE(cuGraphExecDestroy, (void *instance), --mock.graphs)
DEFINE(cuGraphExecKernelNodeSetParams,
       (void *instance, void *node, struct node *what), ++mock.updates,
       memcpy(mock.launch_words, *what->parameters, sizeof(mock.launch_words)))
DEFINE(cuGraphLaunch, (void *instance, void *stream), ++mock.replays)
#endif
// clang-format on

// NOLINTEND(readability-identifier-naming,performance-no-int-to-ptr)
