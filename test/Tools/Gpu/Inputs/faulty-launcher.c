//===- faulty-launcher.c - Adds the fault in $FAULT to a model ------------===//
//
// It is linked against the model's library, which has the other functions.
//
//===----------------------------------------------------------------------===//

#include "xlac/Backends/Common/Interface.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef int32_t init_function(const xlac_context *);
typedef int32_t run_function(void *const *, void *const *,
                             const xlac_context *);

static pthread_t first_thread;
static void *const *first_inputs;

static int has_fault(const char *name) {
  const char *fault = getenv("FAULT");
  return fault && strcmp(fault, name) == 0;
}

int32_t model_init(const xlac_context *context) {
  first_thread = pthread_self();
  first_inputs = NULL;
  return ((init_function *)dlsym(RTLD_NEXT, "model_init"))(context);
}

int32_t model_run(void *const *inputs, void *const *outputs,
                  const xlac_context *context) {
  const char *is_captured = context->stream;
  if ((has_fault("stream") && !context->stream) ||
      (has_fault("capture") && is_captured && *is_captured) ||
      (has_fault("thread") && !pthread_equal(pthread_self(), first_thread)))
    return 0;
  if (has_fault("amnesia"))
    model_init(context);
  if (!first_inputs || !has_fault("stale"))
    first_inputs = inputs;
  run_function *run = (run_function *)dlsym(RTLD_NEXT, "model_run");
  int32_t status = run(first_inputs, outputs, context);
  return has_fault("silent") ? 0 : status;
}
