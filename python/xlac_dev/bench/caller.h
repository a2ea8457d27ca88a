//===- caller.h - A user's side of a model's C interface ------------------===//

#ifndef XLAC_TOOLS_BENCH_CALLER_H
#define XLAC_TOOLS_BENCH_CALLER_H

#include <stdint.h>

/// Allocates the model's memory, starts a pool and initialises the model. Call
/// it once. Both functions return the model's status.
int32_t caller_start(int32_t thread_count);

/// Runs the model `count` times.
int32_t caller_run(const void *const *inputs, void *const *outputs,
                   int64_t count);

#endif
