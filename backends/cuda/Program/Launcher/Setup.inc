//===- Setup.inc - Loads a model onto a GPU -------------------------------===//
//
// Part of Launcher.c. Opens the driver, loads the kernels and constants, and
// builds the CUDA graph.
//
//===----------------------------------------------------------------------===//

void *dlopen(const char *file, int mode);
void *dlsym(void *library, const char *symbol);
enum { RTLD_NOW = 2 };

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
