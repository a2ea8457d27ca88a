//===- pool.c - Two callers share a thread pool ---------------------------===//

#include "expect.h"

#include <xlac/thread_pool.h>

enum { THREADS = 4, JOBS = 500 };

static void count(void *counters, int32_t index) { ++((int *)counters)[index]; }

/// The counters are plain, so only the pool orders their accesses.
static void *call(void *argument) {
  const xlac_threads *threads = argument;
  int counters[THREADS] = {0};
  for (int job = 0; job < JOBS; ++job) {
    int tasks = job % (THREADS + 1);
    threads->parallel_for(threads->pool, count, counters, tasks);
    for (int i = 0; i < THREADS; ++i) {
      EXPECT(counters[i] == (i < tasks));
      counters[i] = 0;
    }
  }
  return NULL;
}

int main(void) {
  EXPECT(!xlac_pool_create(0));
  xlac_pool_destroy(NULL);
  xlac_pool_destroy(xlac_pool_create(1));

  xlac_threads *threads = xlac_pool_create(THREADS);
  EXPECT(threads && threads->count == THREADS);
  call(threads);
  pthread_t other;
  EXPECT(pthread_create(&other, NULL, call, threads) == 0);
  call(threads);
  pthread_join(other, NULL);
  xlac_pool_destroy(threads);
  return 0;
}
