//===- Runtime.c - The C interface of a model on a CPU --------------------===//
//
// Freestanding C, compiled to bitcode for the baseline of each architecture and
// linked into every model. It is the same for all of them: tables say what to
// run. Only kernels use the instructions of the chosen CPU, so everything here
// also works on a machine that model_init rejects.
//
//===----------------------------------------------------------------------===//

#include "Tables.h"

#include "xlac/Backends/Common/Interface.h"
#include "xlac/Backends/Common/WeightsFormat.h"
#include "xlac/Support/FarmHash.h"

#include <stdbool.h>

#define FROM_COMPILER extern __attribute__((visibility("hidden")))
#define ALWAYS_INLINE __attribute__((always_inline))
#define OWN_CACHE_LINE _Alignas(64)

struct run;
struct xlac_call;
typedef void kernel_function(const struct xlac_call *, int64_t begin,
                             int64_t end);

FROM_COMPILER const struct xlac_program xlac_program;
FROM_COMPILER const struct xlac_step xlac_steps[];
FROM_COMPILER const struct xlac_buffer xlac_buffers[];
FROM_COMPILER const struct xlac_kernel xlac_kernels[];
FROM_COMPILER const struct xlac_factor xlac_factors[];
FROM_COMPILER kernel_function *const xlac_functions[];
FROM_COMPILER const struct xlac_variable xlac_variables[];
FROM_COMPILER const char xlac_messages[];
FROM_COMPILER const uint64_t xlac_message_offsets[];
FROM_COMPILER void xlac_run_inlined(struct run *);

#include "xlac/Backends/Common/Extras.inc"

/// The model, or one of its signatures.
struct xlac_entry {
  struct xlac_ports ports;
  const struct xlac_variant *variants;
  /// For each variant, the values that it serves of each given size. NULL if
  /// there is just one, which serves all.
  const struct xlac_range *variant_ranges;
  const struct xlac_cutting *cutting;
  /// By the number of rows that are left, the first variant to consider.
  const uint8_t *plan;
  /// For each input and output, the bytes of its fixed axes; 0 if it has no
  /// rows.
  const uint64_t *row_bytes;
};

FROM_COMPILER const struct xlac_entry xlac_entries[];

#if defined(__x86_64__)
#include "X86.inc"
#elif defined(__aarch64__)
#include "AArch64.inc"
#elif defined(__riscv)
#include "RiscV.inc"
#endif

#include "Features.inc"
#include "Weights.inc"

/// One run, on the stack of its caller.
struct run {
  void *const *spaces[XLAC_STATE + 1];
  void *arena;
  void *constants;
  const struct xlac_observer *observer;
  /// The least status reported, so that it does not depend on timing.
  uint32_t status;
  /// The steps to do.
  uint32_t first_step, end_step;
};

/// One task's view of the step that it works on.
struct xlac_call {
  struct run *run;
  void *scratch;
  const struct xlac_buffer *buffers;
  uint32_t first_status;
};

//===----------------------------------------------------------------------===//
// What kernels call
//===----------------------------------------------------------------------===//

ALWAYS_INLINE void *xlac_operand(const struct xlac_call *call, int64_t i) {
  const struct xlac_buffer *buffer = &call->buffers[i];
  return (char *)call->run->spaces[buffer->space][buffer->slot] +
         buffer->offset;
}

ALWAYS_INLINE void *xlac_scratch(const struct xlac_call *call) {
  return call->scratch;
}

uint64_t xlac_fingerprint(const char *text, size_t size) {
  return farm_fingerprint64(text, size);
}

ALWAYS_INLINE void xlac_fail(const struct xlac_call *call, int32_t check) {
  uint32_t status = call->first_status + (uint32_t)check;
  uint32_t old = __atomic_load_n(&call->run->status, __ATOMIC_RELAXED);
  while ((old == XLAC_SUCCESS || status < old) &&
         !__atomic_compare_exchange_n(&call->run->status, &old, status,
                                      /*weak=*/true, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED)) {
  }
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

static struct xlac_call make_call(struct run *run, int32_t task) {
  char *scratch = (char *)run->arena + xlac_program.arena_bytes +
                  (size_t)task * xlac_program.scratch_bytes;
  return (struct xlac_call){.run = run, .scratch = scratch};
}

static void point_at(struct xlac_call *call, const struct xlac_step *step) {
  call->buffers = &xlac_buffers[step->first_buffer];
  call->first_status = step->first_status;
}

static void notify(const struct run *run, int64_t step) {
  if (__builtin_expect(run->observer != NULL, false))
    run->observer->notify(run->observer->state, step);
}

/// The step that follows the kernel at `index`; the end if a check has failed.
static uint32_t finish_kernel(const struct run *run, uint32_t index) {
  notify(run, index);
  return __atomic_load_n(&run->status, __ATOMIC_RELAXED) == XLAC_SUCCESS
             ? index + 1
             : run->end_step;
}

/// What `xlac_run_inlined` does for each kernel.
ALWAYS_INLINE void xlac_run_step(struct run *run, uint32_t index,
                                 kernel_function *kernel) {
  bool follows_checks = xlac_steps[index].first_status > XLAC_FIRST_CHECK;
  if (follows_checks && run->status != XLAC_SUCCESS)
    return;
  struct xlac_call call = make_call(run, 0);
  point_at(&call, &xlac_steps[index]);
  kernel(&call, 0, xlac_kernels[xlac_steps[index].target].units);
}

/// Whether it goes on past a conditional jump. A failed check ends every loop.
ALWAYS_INLINE int32_t xlac_test_step(struct run *run, uint32_t index) {
  struct xlac_call call = make_call(run, 0);
  point_at(&call, &xlac_steps[index]);
  return run->status == XLAC_SUCCESS &&
         *(const uint8_t *)xlac_operand(&call, 0);
}

/// Whether the step that `call` points at has enough work for several tasks, at
/// the sizes that it has now.
static bool is_worth_sharing(const struct xlac_call *call,
                             const struct xlac_step *step) {
  if (step->chunks <= 1 || xlac_program.factor_count == 0)
    return step->chunks > 1;
  const struct xlac_kernel *kernel = &xlac_kernels[step->target];
  int64_t product = 1;
  for (uint32_t i = 0; i < kernel->factor_count; ++i) {
    const struct xlac_factor *factor = &xlac_factors[kernel->first_factor + i];
    product *= clamp_size(*(const int64_t *)xlac_operand(call, factor->operand),
                          factor->most);
  }
  return product >= kernel->least_product;
}

/// Does the steps from `index` on. Returns the end or, if there are tasks that
/// could share it, the first step that is worth that.
ALWAYS_INLINE static inline uint32_t run_alone(struct xlac_call *call,
                                               uint32_t index, bool can_share) {
  const uint32_t end = call->run->end_step;
  while (index < end) {
    const struct xlac_step *step = &xlac_steps[index];
    point_at(call, step);
    if (can_share && is_worth_sharing(call, step))
      break;
    if (step->kind == XLAC_RUN) {
      xlac_functions[step->target](call, 0, xlac_kernels[step->target].units);
      index = finish_kernel(call->run, index);
    } else if (step->kind == XLAC_JUMP_UNLESS &&
               *(const uint8_t *)xlac_operand(call, 0)) {
      ++index;
    } else {
      index = step->target;
    }
  }
  return index;
}

//===----------------------------------------------------------------------===//
// Threads
//
// All tasks of a run share one step at a time. Each has a work queue of
// neighbouring chunks, the same part of every step, so that it finds its own
// last results in its cache. When its queue is empty it steals from the far end
// of the others.
//
// The task that reports the last chunk leads: it does the small steps that
// follow, and publishes the next step worth sharing. A task waits only while
// another holds a chunk or leads, so any one task can finish the run by itself.
//===----------------------------------------------------------------------===//

/// More tasks than this share queues.
enum { MAX_QUEUES = 64 };

/// The time during which the tasks share one step. Epochs are numbered from 1.
struct epoch {
  _Alignas(8) uint32_t number;
  uint32_t step;
};

/// The chunks that nobody has claimed. With the number of the epoch in the same
/// word, a late claim cannot be taken for one of a later step.
struct chunks {
  _Alignas(8) uint32_t epoch;
  uint16_t begin, end;
};

struct team {
  struct run *run;
  uint32_t queue_count;
  bool has_started;
  OWN_CACHE_LINE struct epoch epoch;
  OWN_CACHE_LINE uint32_t finished_chunks;
  struct {
    OWN_CACHE_LINE struct chunks unclaimed;
  } queues[MAX_QUEUES];
};

/// Takes half of what is left in a queue. That makes few calls of the kernel,
/// and ever shorter ones, so that the tasks finish together. The first task to
/// look at a queue in an epoch fills it. The next leader will have looked at
/// all queues, so none is ever more than one epoch behind.
static struct chunks claim(struct team *team, struct epoch epoch,
                           uint32_t queue, bool is_own) {
  struct chunks *shared = &team->queues[queue].unclaimed, seen, left, taken;
  __atomic_load(shared, &seen, __ATOMIC_RELAXED);
  do {
    left = seen;
    if (seen.epoch == epoch.number - 1) {
      uint32_t count = xlac_steps[epoch.step].chunks;
      left = (struct chunks){epoch.number, count * queue / team->queue_count,
                             count * (queue + 1) / team->queue_count};
    } else if (seen.epoch != epoch.number || seen.begin == seen.end) {
      return (struct chunks){0};
    }
    taken = left;
    int half = (left.end - left.begin + 1) / 2;
    if (is_own)
      taken.end = left.begin += half;
    else
      taken.begin = left.end -= half;
  } while (!__atomic_compare_exchange(shared, &seen, &left, /*weak=*/true,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  return taken;
}

/// Does the steps from `index` on that follow the epoch `number`.
static void lead(struct team *team, struct xlac_call *call, uint32_t number,
                 uint32_t index) {
  struct epoch next = {number + 1, run_alone(call, index, /*can_share=*/true)};
  __atomic_store_n(&team->finished_chunks, 0, __ATOMIC_RELAXED);
  __atomic_store(&team->epoch, &next, __ATOMIC_RELEASE);
}

/// Runs all chunks of `epoch` that `task` can get.
static void run_chunks(struct team *team, struct xlac_call *call,
                       struct epoch epoch, uint32_t task) {
  const struct xlac_step *step = &xlac_steps[epoch.step];
  const struct xlac_kernel *kernel = &xlac_kernels[step->target];
  point_at(call, step);
  uint32_t count = 0;
  for (uint32_t distance = 0; distance < team->queue_count;) {
    struct chunks taken = claim(
        team, epoch, (task + distance) % team->queue_count, distance == 0);
    if (taken.begin == taken.end) {
      ++distance;
      continue;
    }
    int64_t end = taken.end * kernel->units_per_chunk;
    xlac_functions[step->target](call, taken.begin * kernel->units_per_chunk,
                                 end < kernel->units ? end : kernel->units);
    count += taken.end - taken.begin;
  }
  // The epoch cannot end before this task has reported its chunks.
  if (count > 0 && __atomic_add_fetch(&team->finished_chunks, count,
                                      __ATOMIC_ACQ_REL) == step->chunks)
    lead(team, call, epoch.number, finish_kernel(team->run, epoch.step));
}

static void run_task(void *argument, int32_t task) {
  struct team *team = argument;
  struct xlac_call call = make_call(team->run, task);
  float_mode mode = enter_float_mode();
  if (!__atomic_exchange_n(&team->has_started, true, __ATOMIC_RELAXED)) {
    notify(team->run, -1);
    lead(team, &call, 0, team->run->first_step);
  }
  const uint32_t end = team->run->end_step;
  // Waiting tasks only read, which leaves the cache line shared.
  for (struct epoch epoch, done = {0};; done = epoch) {
    __atomic_load(&team->epoch, &epoch, __ATOMIC_ACQUIRE);
    if (epoch.step == end)
      break;
    if (epoch.number == done.number)
      relax();
    else
      run_chunks(team, &call, epoch, task);
  }
  set_float_mode(mode);
}

static __attribute__((noinline)) void
run_together(struct run *run, const xlac_threads *threads, int32_t tasks) {
  // No initialiser, which would clear the queues that are not used.
  struct team team;
  team.run = run;
  team.queue_count = tasks < MAX_QUEUES ? tasks : MAX_QUEUES;
  team.has_started = false;
  team.epoch = (struct epoch){0};
  for (uint32_t queue = 0; queue < team.queue_count; ++queue)
    team.queues[queue].unclaimed = (struct chunks){0};
  threads->parallel_for(threads->pool, run_task, &team, tasks);
}

ALWAYS_INLINE static inline void run_steps(struct run *run,
                                           const xlac_threads *threads,
                                           int32_t tasks, bool is_inlined) {
  // Where the sizes may leave nothing to share, the tasks are started late.
  if (tasks > 1 && xlac_program.factor_count == 0) {
    run_together(run, threads, tasks);
    return;
  }
  struct xlac_call call = make_call(run, 0);
  // Switching the mode there and back takes about 9 ns.
  float_mode mode = xlac_program.has_float_arithmetic ? enter_float_mode() : 0;
  if (is_inlined) {
    xlac_run_inlined(run);
  } else {
    notify(run, -1);
    run->first_step = run_alone(&call, run->first_step, tasks > 1);
  }
  if (xlac_program.has_float_arithmetic)
    set_float_mode(mode);
  if (tasks > 1 && run->first_step < run->end_step)
    run_together(run, threads, tasks);
}

//===----------------------------------------------------------------------===//
// Sizes that are given at run time
//===----------------------------------------------------------------------===//

ALWAYS_INLINE static inline void run_variant(struct run *run,
                                             const struct xlac_variant *variant,
                                             const xlac_threads *threads,
                                             int32_t tasks, bool is_inlined) {
  run->first_step = variant->first_step;
  run->end_step = variant->end_step;
  run_steps(run, threads,
            tasks > 1 && tasks > variant->max_tasks ? variant->max_tasks
                                                    : tasks,
            is_inlined);
}

ALWAYS_INLINE static inline bool
serves(const struct xlac_entry *entry, uint64_t variant, const int64_t *sizes) {
  const uint32_t count = entry->ports.sizes->given_count;
  const struct xlac_range *ranges = &entry->variant_ranges[variant * count];
  for (uint32_t i = 0; i < count; ++i)
    if (sizes[i] < ranges[i].least || sizes[i] > ranges[i].most)
      return false;
  return true;
}

/// The first variant from `index` on that serves `sizes`. There is one.
ALWAYS_INLINE static inline const struct xlac_variant *
find_variant(const struct xlac_entry *entry, uint64_t index,
             const int64_t *sizes) {
  while (entry->variant_ranges && !serves(entry, index, sizes))
    ++index;
  return &entry->variants[index];
}

/// Moves the inputs and outputs of `run` on, past the piece that has just run
/// with `sizes`.
ALWAYS_INLINE static inline void skip_piece(struct run *run,
                                            const struct xlac_entry *entry,
                                            const int64_t *sizes) {
  const xlac_model *model = entry->ports.description;
  void **pointers =
      (void **)((char *)run->arena + entry->cutting->pointers_offset);
  // The dimensions are in the order of their tensors, inputs first.
  int32_t next = 0;
  for (int32_t i = 0; i < model->input_count + model->output_count; ++i) {
    bool is_output = i >= model->input_count;
    int32_t slot = is_output ? i - model->input_count : i;
    uint64_t bytes = entry->row_bytes[i];
    for (; next < model->dimension_count &&
           model->dimensions[next].is_output == is_output &&
           model->dimensions[next].tensor == slot;
         ++next)
      bytes *= (uint64_t)get_dimension(model, entry->ports.dimension_sizes,
                                       next, sizes);
    char *start = run->spaces[is_output ? XLAC_OUTPUT : XLAC_INPUT][slot];
    pointers[i] = bytes > 0 ? start + bytes : start;
  }
  run->spaces[XLAC_INPUT] = pointers;
  run->spaces[XLAC_OUTPUT] = pointers + model->input_count;
}

/// Even a run without rows has one piece, for the outputs that have none.
ALWAYS_INLINE static inline void
run_pieces(struct run *run, const struct xlac_entry *entry, int64_t *sizes,
           const xlac_threads *threads, int32_t tasks) {
  const struct xlac_cutting *cutting = entry->cutting;
  const uint32_t count = entry->ports.sizes->given_count;
  const int64_t rows = sizes[cutting->size];
  for (int64_t left = rows;; skip_piece(run, entry, sizes)) {
    uint64_t first =
        entry->plan[left < cutting->plan_size ? left : cutting->plan_size - 1];
    int64_t most = entry->variant_ranges[first * count + cutting->size].most;
    left -= sizes[cutting->size] = left < most ? left : most;
    run_variant(run, find_variant(entry, first, sizes), threads, tasks,
                /*is_inlined=*/false);
    if (left == 0 || run->status != XLAC_SUCCESS)
      break;
  }
  sizes[cutting->size] = rows;
}

//===----------------------------------------------------------------------===//
// The interface
//===----------------------------------------------------------------------===//

static int32_t count_tasks(int32_t threads) {
  if (threads < 1 || xlac_program.max_tasks == 1)
    return 1;
  return threads < xlac_program.max_tasks ? threads
                                          : (int32_t)xlac_program.max_tasks;
}

size_t model_workspace_bytes(int32_t threads) {
  return xlac_program.arena_bytes +
         (size_t)count_tasks(threads) * xlac_program.scratch_bytes;
}

size_t model_state_bytes(void) {
  return (xlac_program.state_bytes + 63) / 64 * 64;
}

static bool has_state(const xlac_context *context) {
  return xlac_program.state_bytes == 0 ||
         (context->state && (uintptr_t)context->state % 64 == 0);
}

int32_t model_init(const xlac_context *context) {
  if (find_missing_features() != 0)
    return XLAC_CPU_LACKS_FEATURE;
  if (!has_state(context))
    return XLAC_BAD_STATE;
  int32_t status = load_weights(context);
  if (status != XLAC_SUCCESS)
    return status;
  if (xlac_seed.is_present &&
      !choose_seed(context->extras,
                   (uint64_t *)((char *)context->state + xlac_seed.offset)))
    return (int32_t)xlac_seed.failure;
  return XLAC_SUCCESS;
}

ALWAYS_INLINE static inline int32_t
execute(const struct xlac_entry *entry, const void *const *inputs,
        void *const *outputs, const xlac_context *context,
        const struct xlac_observer *observer) {
  const xlac_threads *threads = context->threads;
  int32_t tasks = count_tasks(threads ? threads->count : 1);
  size_t bytes = model_workspace_bytes(tasks);
  if (bytes > 0) {
    if (!context->workspace || context->workspace_bytes < bytes)
      return XLAC_WORKSPACE_TOO_SMALL;
    if ((uintptr_t)context->workspace % 64 != 0)
      return XLAC_WORKSPACE_MISALIGNED;
  }

  if (!has_state(context))
    return XLAC_BAD_STATE;
  if (has_external_weights()) {
    int32_t status = check_weights(context->extras, /*adds_checksum=*/false);
    if (status != XLAC_SUCCESS)
      return status;
  }

  struct run run = {.spaces = {[XLAC_INPUT] = (void *const *)inputs,
                               [XLAC_OUTPUT] = outputs,
                               [XLAC_ARENA] = &run.arena,
                               [XLAC_CONSTANTS] = &run.constants,
                               [XLAC_STATE] = &context->state},
                    .arena = context->workspace,
                    .constants = (void *)get_constants(context->extras),
                    .observer = observer,
                    .status = XLAC_SUCCESS};
  const struct xlac_ports *ports = &entry->ports;
  int64_t *sizes = NULL;
  if (ports->sizes->count > 0) {
    int32_t status = check_sizes(ports, context->extras);
    if (status != XLAC_SUCCESS)
      return status;
    sizes = (int64_t *)((char *)run.arena + ports->sizes->offset);
    for (uint32_t i = 0; i < ports->sizes->given_count; ++i)
      sizes[i] = context->extras->sizes[i];
  }

  if (entry->cutting->plan_size > 0)
    run_pieces(&run, entry, sizes, threads, tasks);
  else
    run_variant(&run, find_variant(entry, 0, sizes), threads, tasks,
                xlac_program.is_inlined && !observer);
  if (run.status == XLAC_SUCCESS)
    report_output_shapes(ports, context->extras, sizes);
  return (int32_t)run.status;
}

int32_t model_run(const void *const *inputs, void *const *outputs,
                  const xlac_context *context) {
  return execute(xlac_entries, inputs, outputs, context, NULL);
}

/// Takes the place of model_run in an object with several signatures.
int32_t xlac_run_entry(const void *const *inputs, void *const *outputs,
                       const xlac_context *context, int64_t entry) {
  return execute(&xlac_entries[entry], inputs, outputs, context, NULL);
}

/// Not part of the interface: only models that xlac loads itself keep it.
int32_t model_profile(const void *const *inputs, void *const *outputs,
                      const xlac_context *context,
                      const struct xlac_observer *observer) {
  return execute(xlac_entries, inputs, outputs, context, observer);
}

int32_t model_wait(const xlac_context *context) { return XLAC_SUCCESS; }

void model_release(const xlac_context *context) {}

const char *model_error(int32_t status) {
  if ((uint32_t)status >= xlac_program.status_count)
    return "not a status of this model";
  uint32_t message = status == XLAC_CPU_LACKS_FEATURE ? choose_feature_message()
                                                      : (uint32_t)status;
  return xlac_messages + xlac_message_offsets[message];
}

ALWAYS_INLINE const xlac_model *xlac_describe_entry(int64_t entry) {
  return xlac_entries[entry].ports.description;
}

const xlac_model *model_describe(void) { return xlac_describe_entry(0); }
