//===- limits.c - Measures a core's FMA peak and read bandwidth -----------===//
//
// Compile with -march=native -ffp-contract=fast. Prints JSON: f32 operations a
// second, and bytes a second from working sets of three sizes.
//
//===----------------------------------------------------------------------===//

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

typedef float vector __attribute__((vector_size(VECTOR_BYTES)));

// Twelve chains fit in 16 registers, and fill two units of latency up to six.
enum { CHAINS = 12, STEPS = 1 << 20, UNROLL = 8 };

// A limit is the best that was seen, over long enough to catch a quiet moment.
static const double seconds_per_limit = 0.4;
static const size_t min_bytes_per_sample = (size_t)64 << 20;

// Volatile, so that the compiler can neither foresee nor drop the work.
static volatile vector source, sink;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/// A probe returns the amount of work that it did.
typedef size_t probe(const vector *data, size_t bytes);

static size_t multiply_and_add(const vector *data, size_t bytes) {
  vector sums[CHAINS], factor = source, term = source;
  for (int i = 0; i < CHAINS; ++i)
    sums[i] = source;
  for (int step = 0; step < STEPS; ++step)
#pragma GCC unroll 12
    for (int i = 0; i < CHAINS; ++i)
      sums[i] = sums[i] * factor + term;
  for (int i = 0; i < CHAINS; ++i)
    sink = sums[i];
  return (size_t)2 * STEPS * CHAINS * (VECTOR_BYTES / sizeof(float));
}

static size_t read_all(const vector *data, size_t bytes) {
  size_t done = 0;
  for (; done < min_bytes_per_sample; done += bytes)
    for (size_t i = 0; i < bytes / VECTOR_BYTES; i += UNROLL)
#pragma GCC unroll 8
      for (int j = 0; j < UNROLL; ++j)
        (void)((const volatile vector *)data)[i + j];
  return done;
}

static double best_rate(probe *run, const vector *data, size_t bytes) {
  double best = 0, end = now() + seconds_per_limit;
  for (double start; (start = now()) < end;) {
    double work = (double)run(data, bytes);
    double rate = work / (now() - start);
    best = rate > best ? rate : best;
  }
  return best;
}

int main(void) {
  const size_t near = 128 << 10, far = 4 << 20, memory = 512 << 20;
  vector *data = aligned_alloc(VECTOR_BYTES, memory);
  if (!data)
    return EXIT_FAILURE;
  // Pages of zeros could all be one page.
  memset(data, 1, memory);
  printf("{\"flops\": %g, ", best_rate(multiply_and_add, NULL, 0));
  printf("\"read_128_kib\": %g, ", best_rate(read_all, data, near));
  printf("\"read_4_mib\": %g, ", best_rate(read_all, data, far));
  printf("\"read_512_mib\": %g}\n", best_rate(read_all, data, memory));
  free(data);
  return EXIT_SUCCESS;
}
