//===- fork.c - A forked child uses its parent's thread pool --------------===//

#include "expect.h"

#include <xlac/thread_pool.h>

#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 3 };

static void note_thread(void *threads, int32_t index) {
  ((pthread_t *)threads)[index] = pthread_self();
}

/// Runs a job, and returns how many of its tasks the caller did.
static int count_own_tasks(const xlac_threads *pool) {
  pthread_t threads[THREADS] = {0};
  pool->parallel_for(pool->pool, note_thread, threads, THREADS);
  int count = 0;
  for (int i = 0; i < THREADS; ++i)
    count += pthread_equal(threads[i], pthread_self()) != 0;
  return count;
}

static void in_child(void (*test)(xlac_threads *), xlac_threads *pool) {
  pid_t child = fork();
  if (child == 0) {
    // A child that hangs must not outlive the test.
    alarm(120);
    test(pool);
    _exit(0);
  }
  int status = -1;
  EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void use_inherited(xlac_threads *pool) {
  EXPECT(count_own_tasks(pool) == THREADS);
  xlac_pool_destroy(pool);
}

static void use_own(xlac_threads *inherited) {
  xlac_threads *pool = xlac_pool_create(THREADS);
  EXPECT(pool && count_own_tasks(pool) == 1);
  in_child(use_inherited, pool);
  use_inherited(inherited);
  xlac_pool_destroy(pool);
}

int main(void) {
  xlac_threads *pool = xlac_pool_create(THREADS);
  EXPECT(pool && count_own_tasks(pool) == 1);
  in_child(use_inherited, pool);
  in_child(xlac_pool_destroy, pool);
  in_child(use_own, pool);

  // The child also inherits the locks that the parent's threads hold.
  pthread_mutex_t *bed = &((xlac_pool *)pool->pool)->bed;
  pthread_mutex_lock(bed);
  in_child(use_inherited, pool);
  pthread_mutex_unlock(bed);

  EXPECT(count_own_tasks(pool) == 1);
  xlac_pool_destroy(pool);
  return 0;
}
