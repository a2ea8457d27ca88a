//===- Run.inc - Runs a model on a GPU ------------------------------------===//
//
// Part of Launcher.c. Checks the caller's buffers, launches the kernels or
// replays their graph, and reads back any check that failed.
//
//===----------------------------------------------------------------------===//

struct run {
  struct state *state;
  void *stream;
  const void *const *spaces[XLAC_CONSTANTS + 1];
  /// Those that the caller gives.
  const int64_t *sizes;
};

/// An address, or the value of a size.
static uint64_t get_slot(const struct run *run, uint32_t space, uint32_t slot) {
  uint32_t tensors = xlac_ports.description->input_count;
  if (space == XLAC_INPUT && slot >= tensors)
    return run->sizes[slot - tensors];
  return (uintptr_t)run->spaces[space][slot];
}

static uint64_t get_word(const struct run *run, uint32_t index) {
  const struct xlac_buffer *buffer = &xlac_buffers[index];
  return get_slot(run, buffer->space, buffer->slot) + buffer->offset;
}

static void set_parameters(const struct run *run,
                           const struct xlac_cuda_step *step) {
  struct state *state = run->state;
  uint64_t *word = state->parameters;
  for (uint32_t i = 0; i < step->buffer_count; ++i)
    *word++ = get_word(run, step->first_buffer + i);
  if (xlac_kernels[step->target].has_checks) {
    word[0] = state->failure;
    word[1] = (uint64_t)state->launches << 32 | step->first_check;
  }
}

static void count_launch(struct state *state,
                         const struct xlac_cuda_step *step) {
  state->launches +=
      xlac_kernels[step->target].has_checks && state->launches < UINT32_MAX;
}

static int32_t launch(const struct run *run,
                      const struct xlac_cuda_step *step) {
  struct state *state = run->state;
  const struct xlac_cuda_kernel *kernel = &xlac_kernels[step->target];
  set_parameters(run, step);
  count_launch(state, step);
  void *parameters = state->parameters;
  return CALL(state, launch, state->functions[step->target], kernel->blocks, 1,
              1, kernel->threads, 1, 1, 0, run->stream, &parameters, NULL);
}

/// Whether the node of `step` has other addresses or sizes than this run.
static bool is_stale(const struct run *run, const struct xlac_cuda_step *step) {
  for (uint32_t i = 0; i < step->buffer_count; ++i) {
    const struct xlac_buffer *buffer = &xlac_buffers[step->first_buffer + i];
    if (buffer->space != XLAC_CONSTANTS &&
        get_slot(run, buffer->space, buffer->slot) !=
            get_bound(run->state, buffer->space)[buffer->slot])
      return true;
  }
  return false;
}

/// Updates the nodes that need it, which leaves earlier runs as they were.
static int32_t replay(const struct run *run) {
  struct state *state = run->state;
  bool was_bound = state->is_bound,
       has_tickets = state->launches == state->bound_launches;
  state->is_bound = false;
  state->bound_launches = state->launches;
  for (uint32_t index = 0; index < xlac_program.step_count; ++index) {
    const struct xlac_cuda_step *step = &xlac_steps[index];
    if (!was_bound || is_stale(run, step) ||
        (!has_tickets && xlac_kernels[step->target].has_checks)) {
      void *parameters = NULL;
      set_parameters(run, step);
      struct xlac_kernel_node node = describe(state, step, &parameters);
      TRY(CALL(state, update_node, state->instance, get_nodes(state)[index],
               &node));
    }
    count_launch(state, step);
  }
  for (uint32_t space = XLAC_INPUT; space <= XLAC_ARENA; ++space)
    for (uint32_t slot = 0; slot < count_slots(space); ++slot)
      get_bound(state, space)[slot] = get_slot(run, space, slot);
  state->is_bound = true;
  return CALL(state, replay, state->instance, run->stream);
}

/// Waits for `stream`, and sets `*failure` if the model has checks.
static int32_t synchronize(struct state *state, void *stream,
                           uint64_t *failure) {
  if (xlac_program.check_count > 0)
    TRY(CALL(state, download, failure, state->failure, sizeof(*failure),
             stream));
  return CALL(state, synchronize, stream);
}

/// Decides where the conditional jump at `*index` leads. After a failed check
/// the condition means nothing and a loop might never end, so the run ends.
static int32_t branch(const struct run *run, uint32_t *index) {
  const struct xlac_cuda_step *step = &xlac_steps[*index];
  uint8_t condition = 0;
  uint64_t failure = no_failure;
  TRY(CALL(run->state, download, &condition, get_word(run, step->first_buffer),
           1, run->stream));
  TRY(synchronize(run->state, run->stream, &failure));
  if (failure != no_failure)
    *index = xlac_program.step_count;
  else
    *index = condition ? *index + 1 : step->target;
  return XLAC_CUDA_SUCCESS;
}

static int32_t enqueue(const struct run *run,
                       const struct xlac_observer *observer) {
  // A caller's own graph cannot take a launch of ours, but it can take kernels.
  if (run->state->instance && !observer) {
    int is_capturing = 0;
    TRY(CALL(run->state, is_capturing, run->stream, &is_capturing));
    if (!is_capturing)
      return replay(run);
  }
  if (observer)
    observer->notify(observer->state, -1);
  for (uint32_t index = 0; index < xlac_program.step_count;) {
    const struct xlac_cuda_step *step = &xlac_steps[index];
    if (step->kind == XLAC_RUN) {
      TRY(launch(run, step));
      if (observer)
        observer->notify(observer->state, index);
      ++index;
    } else if (step->kind == XLAC_JUMP_UNLESS) {
      TRY(branch(run, &index));
    } else {
      index = step->target;
    }
  }
  return XLAC_CUDA_SUCCESS;
}

/// Waits for the run only if the caller wants shapes that the device computes.
static int32_t report_shapes(const struct run *run, const xlac_extras *extras) {
  if (!GET_EXTRA(extras, output_shapes))
    return XLAC_CUDA_SUCCESS;
  int64_t *sizes = get_sizes(run->state);
  uint32_t given = xlac_ports.sizes->given_count;
  for (uint32_t i = 0; i < given; ++i)
    sizes[i] = run->sizes[i];
  if (xlac_ports.sizes->count > given) {
    uint64_t stored = get_slot(run, XLAC_ARENA, 0) + xlac_ports.sizes->offset;
    TRY(CALL(run->state, download, sizes + given,
             stored + given * sizeof(*sizes),
             (xlac_ports.sizes->count - given) * sizeof(*sizes), run->stream));
    TRY(CALL(run->state, synchronize, run->stream));
  }
  report_output_shapes(&xlac_ports, extras, sizes);
  return XLAC_CUDA_SUCCESS;
}

/// The host cannot tell whether a size that the device computes will be 0.
static bool may_be_empty(const struct run *run, uint32_t space, int32_t slot) {
  for (int32_t i = 0; i < xlac_ports.description->dimension_count; ++i) {
    const xlac_dimension *dimension = &xlac_ports.description->dimensions[i];
    int32_t size = dimension->size_index;
    if (dimension->is_output == (space == XLAC_OUTPUT) &&
        dimension->tensor == slot &&
        (size < 0 ? dimension->least : run->sizes[size]) == 0)
      return true;
  }
  return false;
}

static bool are_usable(const struct run *run, uint32_t space,
                       const xlac_tensor *tensors, int32_t count) {
  for (int32_t slot = 0; slot < count; ++slot) {
    if (tensors[slot].bytes == 0)
      continue;
    uint64_t address = get_slot(run, space, slot);
    if (address ? address % 16 != 0 : !may_be_empty(run, space, slot))
      return false;
  }
  return true;
}

static int32_t check_buffers(const struct run *run,
                             const xlac_context *context) {
  if (xlac_program.workspace_bytes > 0) {
    if (!context->workspace ||
        context->workspace_bytes < xlac_program.workspace_bytes)
      return XLAC_CUDA_WORKSPACE_TOO_SMALL;
    if ((uintptr_t)context->workspace % 64 != 0)
      return XLAC_CUDA_WORKSPACE_MISALIGNED;
  }
  const xlac_model *model = xlac_ports.description;
  if (!are_usable(run, XLAC_INPUT, model->inputs, model->input_count))
    return XLAC_CUDA_BAD_INPUT;
  if (!are_usable(run, XLAC_OUTPUT, model->outputs, model->output_count))
    return XLAC_CUDA_BAD_OUTPUT;
  return XLAC_CUDA_SUCCESS;
}

/// As `model_run`, with an observer or NULL. Not part of the interface: only
/// models that xlac loads itself export it.
int32_t model_profile(const void *const *inputs, void *const *outputs,
                      const xlac_context *context,
                      const struct xlac_observer *observer) {
  struct state *state = get_state(context);
  if (!state)
    return XLAC_CUDA_NOT_INITIALIZED;
  const void *arena = context->workspace;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed.
  const void *constants = (const void *)state->constants;
  struct run run = {.state = state,
                    .stream = context->stream,
                    .spaces = {[XLAC_INPUT] = inputs,
                               [XLAC_OUTPUT] = (const void *const *)outputs,
                               [XLAC_ARENA] = &arena,
                               [XLAC_CONSTANTS] = &constants},
                    .sizes = GET_EXTRA(context->extras, sizes)};
  TRY(check_sizes(&xlac_ports, context->extras));
  TRY(check_buffers(&run, context));
  bool has_pushed = false;
  TRY(enter(state, &has_pushed));
  int32_t status = enqueue(&run, observer);
  if (status == XLAC_CUDA_SUCCESS)
    status = report_shapes(&run, context->extras);
  return leave(state, has_pushed, status);
}

static int32_t take_failure(struct state *state, void *stream) {
  uint64_t failure = no_failure;
  TRY(synchronize(state, stream, &failure));
  state->launches = 0;
  if (failure == no_failure)
    return XLAC_CUDA_SUCCESS;
  TRY(CALL(state, upload, state->failure, &no_failure, sizeof(no_failure),
           stream));
  TRY(CALL(state, synchronize, stream));
  return (int32_t)(XLAC_CUDA_FIRST_CHECK + (uint32_t)failure);
}
