//===- caller.c - Calls a model and watches what it touches ---------------===//
//
//   caller THREADS [in|out BYTES ALIGNMENT FILE]...
//
// Reads the inputs from raw files, runs the model once, writes the outputs to
// raw files, and prints the most tasks that the model ran side by side. For a
// tensor of strings the first word is `text-in` or `text-out`, and the file has
// the size of each string, in 8 bytes, and then its bytes.
//
// Every buffer starts out as 0xFF bytes, which are NaN as floats, and ends at
// a page that faults. Inputs are read-only.
//
//===----------------------------------------------------------------------===//

#include "model.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { POISON = 0xFF, CONTEXT_ALIGNMENT = 64, MAX_THREADS = 16 };

static void require(int condition, const char *problem) {
  if (!condition) {
    fprintf(stderr, "caller: %s\n", problem);
    exit(EXIT_FAILURE);
  }
}

static void check(int32_t status) {
  if (status != 0)
    require(0, model_error(status));
}

static size_t parse_size(const char *text) { return strtoull(text, NULL, 10); }

/// `bytes` at `data`, as late as alignment allows in the accessible pages from
/// `begin` to `end`.
typedef struct buffer {
  unsigned char *begin, *data, *end;
  size_t bytes;
  const char *file;
  int has_strings;
} buffer;

static void protect(unsigned char *begin, size_t span, int access) {
  // qemu refuses an empty range.
  require(span == 0 || mprotect(begin, span, access) == 0, "mprotect failed");
}

static buffer allocate(size_t bytes, size_t alignment) {
  size_t page = sysconf(_SC_PAGESIZE);
  size_t span = (bytes + page - 1) / page * page;
  unsigned char *mapping = mmap(NULL, page + span + page, PROT_NONE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(mapping != MAP_FAILED, "out of memory");
  unsigned char *begin = mapping + page;
  protect(begin, span, PROT_READ | PROT_WRITE);
  memset(begin, POISON, span);
  unsigned char *data = begin + (span - bytes) / alignment * alignment;
  return (buffer){begin, data, begin + span, bytes, NULL, 0};
}

/// Finds the stray writes that are too near for a guard page to catch.
static void check_surroundings(buffer b) {
  for (unsigned char *byte = b.begin; byte < b.end; ++byte)
    if (byte < b.data || byte >= b.data + b.bytes)
      require(*byte == POISON, "the model wrote outside a buffer");
}

static void read_bytes(buffer b, FILE *stream) {
  require(fread(b.data, 1, b.bytes, stream) == b.bytes, "an input is short");
  protect(b.begin, b.end - b.begin, PROT_READ);
}

static void read_strings(buffer b, FILE *stream) {
  xlac_string *strings = (xlac_string *)b.data;
  for (size_t i = 0; i < b.bytes / sizeof *strings; ++i) {
    size_t size = 0;
    require(fread(&size, sizeof size, 1, stream) == 1, "an input is short");
    buffer text = allocate(size, 1);
    read_bytes(text, stream);
    strings[i] = (xlac_string){(const char *)text.data, size};
  }
  protect(b.begin, b.end - b.begin, PROT_READ);
}

static void read_input(buffer b) {
  FILE *stream = fopen(b.file, "rb");
  require(stream != NULL, "cannot read an input");
  (b.has_strings ? read_strings : read_bytes)(b, stream);
  fclose(stream);
}

static void write_bytes(const void *data, size_t size, FILE *stream) {
  require(size == 0 || fwrite(data, 1, size, stream) == size,
          "cannot write an output");
}

static void write_output(buffer b) {
  FILE *stream = fopen(b.file, "wb");
  require(stream != NULL, "cannot write an output");
  if (b.has_strings) {
    const xlac_string *strings = (const xlac_string *)b.data;
    for (size_t i = 0; i < b.bytes / sizeof *strings; ++i) {
      write_bytes(&strings[i].size, sizeof strings[i].size, stream);
      write_bytes(strings[i].data, strings[i].size, stream);
    }
  } else {
    write_bytes(b.data, b.bytes, stream);
  }
  require(fclose(stream) == 0, "cannot write an output");
}

typedef struct pool {
  int32_t count;
  int32_t most_tasks;
} pool;

typedef struct job {
  void (*task)(void *arg, int32_t i);
  void *arg;
  int32_t index;
  pthread_barrier_t *start;
} job;

static void *run_job(void *opaque) {
  job *j = opaque;
  // Otherwise the first task finishes a small model before the second starts.
  pthread_barrier_wait(j->start);
  j->task(j->arg, j->index);
  return NULL;
}

static void parallel_for(void *opaque, void (*task)(void *arg, int32_t i),
                         void *arg, int32_t n) {
  pool *p = opaque;
  require(n <= p->count, "the model asked for more tasks than threads");
  if (n <= 0)
    return;
  if (n > p->most_tasks)
    p->most_tasks = n;

  pthread_barrier_t start;
  pthread_t threads[MAX_THREADS];
  job jobs[MAX_THREADS];
  pthread_barrier_init(&start, NULL, n);
  for (int32_t i = 0; i < n; ++i) {
    jobs[i] = (job){task, arg, i, &start};
    require(pthread_create(&threads[i], NULL, run_job, &jobs[i]) == 0,
            "cannot start a thread");
  }
  for (int32_t i = 0; i < n; ++i)
    pthread_join(threads[i], NULL);
  pthread_barrier_destroy(&start);
}

int main(int argc, char **argv) {
  require(argc >= 2 && (argc - 2) % 4 == 0, "wrong number of arguments");
  pool p = {(int32_t)parse_size(argv[1]), 1};
  require(p.count >= 1 && p.count <= MAX_THREADS, "wrong number of threads");

  const void *inputs[argc];
  void *outputs[argc];
  buffer results[argc];
  int input_count = 0, output_count = 0;
  for (char **word = argv + 2; *word; word += 4) {
    buffer b = allocate(parse_size(word[1]), parse_size(word[2]));
    b.file = word[3];
    b.has_strings = strstr(word[0], "text") != NULL;
    if (strstr(word[0], "in")) {
      read_input(b);
      inputs[input_count++] = b.data;
    } else {
      results[output_count] = b;
      outputs[output_count++] = b.data;
    }
  }

  buffer workspace =
      allocate(model_workspace_bytes(p.count), CONTEXT_ALIGNMENT);
  buffer state = allocate(model_state_bytes(), CONTEXT_ALIGNMENT);
  xlac_threads threads = {&p, p.count, parallel_for};
  xlac_context context = {.workspace = workspace.data,
                          .workspace_bytes = workspace.bytes,
                          .state = state.data,
                          .threads = p.count > 1 ? &threads : NULL};
  check(model_init(&context));
  check(model_run(inputs, outputs, &context));
  check(model_wait(&context));
  model_release(&context);

  check_surroundings(workspace);
  check_surroundings(state);
  for (int i = 0; i < output_count; ++i) {
    check_surroundings(results[i]);
    write_output(results[i]);
  }
  printf("%d\n", p.most_tasks);
  return EXIT_SUCCESS;
}
