//===- State.inc - What a model on a GPU keeps between calls --------------===//
//
// Part of Launcher.c. The caller owns this memory. It holds the driver's
// functions, so the helpers that call the driver are here too.
//
//===----------------------------------------------------------------------===//

/// Returns the status that `expression` gives, unless it is success.
#define TRY(expression)                                                        \
  do {                                                                         \
    int32_t tried = (expression);                                              \
    if (tried != XLAC_CUDA_SUCCESS)                                            \
      return tried;                                                            \
  } while (0)

/// Calls the driver, and gives a status.
#define CALL(state, function, ...)                                             \
  to_status((state)->driver.function(__VA_ARGS__))

struct state {
  /// Points here from a successful `model_init` until `model_release`.
  struct state *self;
  struct xlac_driver driver;
  void *context;
  void *module;
  uint64_t constants;
  /// The host's copy, from which it is uploaded.
  uint64_t seed;
  /// The address of the least ticket of any check that has failed. A ticket has
  /// the number of a launch in its high half, and of a check in its low half.
  uint64_t failure;
  /// How many launches with checks there have been since the last wait.
  uint32_t launches;
  void *graph, *instance;
  /// Whether the nodes of `instance` have the words of get_bound(), and the
  /// tickets that follow `bound_launches`.
  bool is_bound;
  uint32_t bound_launches;
  /// The driver copies them as it launches.
  uint64_t parameters[XLAC_MAX_PARAMETER_WORDS];
  /// And what get_sizes() gives, and for a graph the three functions after it.
  void *functions[];
};

/// Room for all sizes of a run.
static int64_t *get_sizes(struct state *state) {
  return (int64_t *)(state->functions + xlac_program.kernel_count);
}

static void **get_nodes(struct state *state) {
  return (void **)(get_sizes(state) + xlac_ports.sizes->count);
}

/// Room for the dependencies of one node.
static void **get_scratch(struct state *state) {
  return get_nodes(state) + xlac_program.step_count;
}

/// The inputs have one more slot for each size that the caller gives.
static uint32_t count_slots(uint32_t space) {
  if (space == XLAC_INPUT)
    return xlac_ports.description->input_count + xlac_ports.sizes->given_count;
  return space == XLAC_OUTPUT ? xlac_ports.description->output_count : 1;
}

/// What get_slot() gave for a space, by slot.
static uint64_t *get_bound(struct state *state, uint32_t space) {
  uint64_t *bound =
      (uint64_t *)(get_scratch(state) + xlac_program.max_dependencies);
  for (uint32_t earlier = XLAC_INPUT; earlier < space; ++earlier)
    bound += count_slots(earlier);
  return bound;
}

static const uint64_t no_failure = UINT64_MAX;

static int32_t to_status(int result) {
  switch (result) {
  case XLAC_CU_OUT_OF_MEMORY:
    return XLAC_CUDA_OUT_OF_MEMORY;
  case XLAC_CU_STUB_LIBRARY:
    return XLAC_CUDA_NO_DRIVER;
  case XLAC_CU_NO_DEVICE:
    return XLAC_CUDA_NO_DEVICE;
  case XLAC_CU_INVALID_CONTEXT:
  case XLAC_CU_CONTEXT_IS_DESTROYED:
    return XLAC_CUDA_NO_CONTEXT;
  case XLAC_CU_JIT_COMPILER_NOT_FOUND:
    return XLAC_CUDA_NO_PTX_COMPILER;
  case XLAC_CU_UNSUPPORTED_PTX_VERSION:
    return XLAC_CUDA_DRIVER_TOO_OLD;
  case XLAC_CU_ILLEGAL_ADDRESS:
    return XLAC_CUDA_ILLEGAL_ADDRESS;
  default:
    return -result;
  }
}

/// The state of `context`, or NULL unless it has been initialised.
static struct state *get_state(const xlac_context *context) {
  struct state *state = context->state;
  return state && (uintptr_t)state % 64 == 0 && state->self == state ? state
                                                                     : NULL;
}

/// Makes the model's CUDA context current, if the caller's is another.
static int32_t enter(struct state *state, bool *has_pushed) {
  void *current = NULL;
  TRY(CALL(state, get_context, &current));
  *has_pushed = current != state->context;
  return *has_pushed ? CALL(state, push_context, state->context)
                     : XLAC_CUDA_SUCCESS;
}

/// Undoes `enter`. An earlier error in `status` takes precedence.
static int32_t leave(struct state *state, bool has_pushed, int32_t status) {
  void *popped = NULL;
  int32_t own =
      has_pushed ? CALL(state, pop_context, &popped) : XLAC_CUDA_SUCCESS;
  return status != XLAC_CUDA_SUCCESS ? status : own;
}
