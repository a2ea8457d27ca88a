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

void *dlopen(const char *file, int mode);
void *dlsym(void *library, const char *symbol);
enum { RTLD_NOW = 2 };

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

//===----------------------------------------------------------------------===//
// Setting up
//===----------------------------------------------------------------------===//

/// The library is never closed: once initialised, it runs threads of its own.
static int32_t load_driver(struct xlac_driver *driver) {
  driver->library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!driver->library)
    return XLAC_CUDA_NO_DRIVER;
#define BIND(field, symbol, ...)                                               \
  if (!(driver->field =                                                        \
            (int (*)(__VA_ARGS__))dlsym(driver->library, #symbol)))            \
    return XLAC_CUDA_DRIVER_TOO_OLD;
  XLAC_DRIVER_FUNCTIONS(BIND)
#undef BIND
  bool has_graphs = true;
#define BIND(field, symbol, ...)                                               \
  driver->field = (int (*)(__VA_ARGS__))dlsym(driver->library, #symbol);       \
  has_graphs &= driver->field != NULL;
  XLAC_GRAPH_FUNCTIONS(BIND)
#undef BIND
  if (!has_graphs)
    driver->create_graph = NULL;
  return XLAC_CUDA_SUCCESS;
}

/// Initialises `driver`, after loading the system's if it is empty. Not part of
/// the interface: only models that xlac loads itself export it.
int32_t model_open_driver(struct xlac_driver *driver) {
  if (!driver->init)
    TRY(load_driver(driver));
  int version = 0;
  TRY(to_status(driver->get_version(&version)));
  if (version < XLAC_MIN_DRIVER_VERSION)
    return XLAC_CUDA_DRIVER_TOO_OLD;
  return to_status(driver->init(0));
}

static int32_t check_device(struct state *state) {
  int device = 0, major = 0, minor = 0;
  TRY(CALL(state, get_context_device, &device));
  TRY(CALL(state, get_attribute, &major, XLAC_CU_CAPABILITY_MAJOR, device));
  TRY(CALL(state, get_attribute, &minor, XLAC_CU_CAPABILITY_MINOR, device));
  return 10 * major + minor < (int)xlac_program.capability
             ? XLAC_CUDA_GPU_TOO_OLD
             : XLAC_CUDA_SUCCESS;
}

/// Sets `*address` only if there is memory to free.
static int32_t place(struct state *state, uint64_t *address, const void *data,
                     size_t bytes, void *stream) {
  uint64_t allocated = 0;
  TRY(CALL(state, allocate, &allocated, bytes));
  *address = allocated;
  return CALL(state, upload, allocated, data, bytes, stream);
}

/// The launch of `step` with the parameters that `state` holds.
static struct xlac_kernel_node describe(const struct state *state,
                                        const struct xlac_cuda_step *step,
                                        void **parameters) {
  const struct xlac_cuda_kernel *kernel = &xlac_kernels[step->target];
  *parameters = (void *)state->parameters;
  return (struct xlac_kernel_node){.function = state->functions[step->target],
                                   .grid = {kernel->blocks, 1, 1},
                                   .block = {kernel->threads, 1, 1},
                                   .parameters = parameters};
}

/// The nodes get their addresses in the first run.
static int32_t build_graph(struct state *state) {
  void *graph = NULL, *instance = NULL, *parameters = NULL;
  TRY(CALL(state, create_graph, &graph, 0));
  state->graph = graph;
  void **nodes = get_nodes(state), **after = get_scratch(state);
  for (uint32_t index = 0; index < xlac_program.step_count; ++index) {
    const struct xlac_cuda_step *step = &xlac_steps[index];
    for (uint32_t i = 0; i < step->dependency_count; ++i)
      after[i] = nodes[xlac_dependencies[step->first_dependency + i]];
    struct xlac_kernel_node node = describe(state, step, &parameters);
    TRY(CALL(state, add_node, &nodes[index], graph,
             step->dependency_count ? after : NULL, step->dependency_count,
             &node));
  }
  TRY(CALL(state, instantiate, &instance, graph, 0));
  state->instance = instance;
  return XLAC_CUDA_SUCCESS;
}

static int32_t acquire(struct state *state, void *stream) {
  TRY(CALL(state, get_context, &state->context));
  if (!state->context)
    return XLAC_CUDA_NO_CONTEXT;
  TRY(check_device(state));

  void *module = NULL;
  TRY(CALL(state, load_module, &module, xlac_ptx));
  state->module = module;
  for (uint32_t i = 0; i < xlac_program.kernel_count; ++i)
    TRY(CALL(state, get_function, &state->functions[i], module,
             xlac_kernel_names + xlac_kernels[i].name));

  if (xlac_program.constant_bytes > 0)
    TRY(place(state, &state->constants, xlac_constants,
              xlac_program.constant_bytes, stream));
  if (xlac_seed.is_present)
    TRY(CALL(state, upload, state->constants + xlac_seed.offset, &state->seed,
             sizeof(state->seed), stream));
  if (xlac_program.check_count > 0)
    TRY(place(state, &state->failure, &no_failure, sizeof(no_failure), stream));
  if (xlac_program.is_graph && state->driver.create_graph)
    TRY(build_graph(state));
  // Runs may use another stream.
  return CALL(state, synchronize, stream);
}

/// Nobody could act on an error here, and one must not keep the rest alive.
static void give_back(struct state *state) {
  if (state->instance)
    (void)state->driver.destroy_instance(state->instance);
  if (state->graph)
    (void)state->driver.destroy_graph(state->graph);
  if (state->failure)
    (void)state->driver.deallocate(state->failure);
  if (state->constants)
    (void)state->driver.deallocate(state->constants);
  if (state->module)
    (void)state->driver.unload_module(state->module);
}

/// As `model_init`, with a driver that is open, or NULL. Not part of the
/// interface: only models that xlac loads itself export it.
int32_t model_init_with(const xlac_context *context,
                        const struct xlac_driver *driver) {
  struct state *state = context->state;
  if (!state || (uintptr_t)state % 64 != 0)
    return XLAC_CUDA_BAD_STATE;
  *state = (struct state){0};
  if (xlac_seed.is_present && !choose_seed(context->extras, &state->seed))
    return (int32_t)xlac_seed.failure;
  if (driver)
    state->driver = *driver;
  else
    TRY(model_open_driver(&state->driver));

  int32_t status = acquire(state, context->stream);
  if (status == XLAC_CUDA_SUCCESS)
    state->self = state;
  else
    give_back(state);
  return status;
}

//===----------------------------------------------------------------------===//
// Running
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

//===----------------------------------------------------------------------===//
// The interface
//===----------------------------------------------------------------------===//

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
