//===- Launcher.c - The C interface of a model on a GPU -------------------===//
//
// Freestanding C, compiled to bitcode for the baseline of each architecture and
// linked into every model. It is the same for all of them: tables say what to
// launch.
//
//===----------------------------------------------------------------------===//

#include "Tables.h"

#include "xlac/Backends/Common/Interface.h"
#include "xlac/Backends/Cuda/Driver.h"

#include <stdbool.h>

#define FROM_COMPILER extern __attribute__((visibility("hidden")))

FROM_COMPILER const struct xlac_cuda_program xlac_program;
FROM_COMPILER const struct xlac_cuda_step xlac_steps[];
FROM_COMPILER const struct xlac_buffer xlac_buffers[];
FROM_COMPILER const struct xlac_cuda_kernel xlac_kernels[];
FROM_COMPILER const uint32_t xlac_dependencies[];
FROM_COMPILER const char xlac_kernel_names[];
FROM_COMPILER const char xlac_ptx[];
FROM_COMPILER const char xlac_constants[];
FROM_COMPILER const char xlac_messages[];
FROM_COMPILER const uint64_t xlac_message_offsets[];

#include "xlac/Backends/Common/Extras.inc"

FROM_COMPILER const struct xlac_ports xlac_ports;

// Each part uses those before it.
#include "State.inc"

#include "Setup.inc"

#include "Run.inc"

size_t model_workspace_bytes(int32_t threads) {
  return xlac_program.workspace_bytes;
}

size_t model_state_bytes(void) {
  size_t words = (size_t)xlac_program.kernel_count + xlac_ports.sizes->count;
  if (xlac_program.is_graph)
    words += xlac_program.step_count + xlac_program.max_dependencies +
             count_slots(XLAC_INPUT) + count_slots(XLAC_OUTPUT) +
             count_slots(XLAC_ARENA);
  return (sizeof(struct state) + words * sizeof(void *) + 63) / 64 * 64;
}

int32_t model_init(const xlac_context *context) {
  return model_init_with(context, NULL);
}

int32_t model_run(const void *const *inputs, void *const *outputs,
                  const xlac_context *context) {
  return model_profile(inputs, outputs, context, NULL);
}

int32_t model_wait(const xlac_context *context) {
  struct state *state = get_state(context);
  if (!state)
    return XLAC_CUDA_NOT_INITIALIZED;
  bool has_pushed = false;
  TRY(enter(state, &has_pushed));
  return leave(state, has_pushed, take_failure(state, context->stream));
}

void model_release(const xlac_context *context) {
  struct state *state = get_state(context);
  if (!state)
    return;
  state->self = NULL;
  // A CUDA context that cannot be entered has taken its resources with it.
  bool has_pushed = false;
  if (enter(state, &has_pushed) != XLAC_CUDA_SUCCESS)
    return;
  // Kernels in flight still need their code and weights.
  int32_t status = CALL(state, synchronize, context->stream);
  give_back(state);
  leave(state, has_pushed, status);
}

const char *model_error(int32_t status) {
  if (status < 0)
    return "a call to the CUDA driver failed; the status is its CUresult, "
           "negated";
  if ((uint32_t)status >=
      xlac_ports.sizes->first_status + xlac_ports.sizes->given_count)
    return "not a status of this model";
  return xlac_messages + xlac_message_offsets[status];
}

const xlac_model *model_describe(void) { return xlac_ports.description; }
