//===- host-driver.c - A CUDA driver whose device is the host -------------===//
//
// With it, a program that calls models on a GPU can call models compiled for
// the CPU. A graph holds no work, and events are always 64 ms apart. A stream
// is a byte that says whether it is being captured.
//
//===----------------------------------------------------------------------===//

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming): the driver names these.
int cuInit(unsigned flags) { return getenv("NO_DEVICE") ? 100 : 0; }

int cuGetErrorString(int status, const char **message) {
  *message = status == 100 ? "no device" : NULL;
  return 0;
}

int cuDriverGetVersion(int *version) {
  *version = 12040;
  return 0;
}

int cuDeviceGet(int *device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceGetName(char *name, int size, int device) {
  const char *wish = getenv("DEVICE_NAME");
  snprintf(name, size, "%s", wish ? wish : "Host");
  return 0;
}

int cuMemAlloc_v2(void **memory, size_t bytes) {
  return bytes == 0 || posix_memalign(memory, 256, bytes);
}

int cuMemFree_v2(void *memory) {
  free(memory);
  return 0;
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t bytes) {
  memcpy(to, from, bytes);
  return 0;
}

int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) {
  return cuMemcpyHtoD_v2(to, from, bytes);
}

int cuEventElapsedTime(float *milliseconds, void *start, void *end) {
  *milliseconds = 64;
  return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device) { return 0; }
int cuDevicePrimaryCtxRelease_v2(int device) { return 0; }
int cuCtxSetCurrent(void *context) { return 0; }
int cuCtxSynchronize(void) { return 0; }
int cuStreamCreate(void **stream, unsigned flags) {
  static char only;
  *stream = &only;
  return 0;
}
int cuStreamBeginCapture_v2(void *stream, int mode) {
  *(char *)stream = 1;
  return 0;
}
int cuStreamEndCapture(void *stream, void **graph) {
  *(char *)stream = 0;
  return 0;
}
int cuGraphInstantiateWithFlags(void **result, void *graph,
                                unsigned long long flags) {
  return 0;
}
int cuGraphLaunch(void *executable, void *stream) { return 0; }
int cuLaunchHostFunc(void *stream, void (*function)(void *), void *data) {
  function(data);
  return 0;
}
int cuEventCreate(void **event, unsigned flags) { return 0; }
int cuEventRecord(void *event, void *stream) { return 0; }
int cuEventSynchronize(void *event) { return 0; }
// NOLINTEND(readability-identifier-naming)
