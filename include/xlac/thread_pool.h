/*===- thread_pool.h - Threads for compiled models -----------------------===*\
 *
 * C99 or C++, for GCC or Clang with POSIX threads. Link with -pthread.
 *
 *     xlac_threads *threads = xlac_pool_create(4);
 *     context.threads = threads;
 *     ...
 *     xlac_pool_destroy(threads);
 *
 * Any number of models may share a pool. If they run at once, one gets the
 * workers and the others run on their callers' threads.
 *
 * A forked child has none of the workers. It may go on using its parent's pool,
 * and destroy it, but models then run on their callers' threads.
 *
\*===----------------------------------------------------------------------===*/

#ifndef XLAC_THREAD_POOL_H
#define XLAC_THREAD_POOL_H

#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>

// NOLINTBEGIN: C++ includes this too.

/* How often a thread looks for news before it sleeps: for a millisecond or two,
   so that runs in a row pay for no wake-up. */
#ifndef XLAC_POOL_SPINS
#define XLAC_POOL_SPINS 65536
#endif

#if !defined(XLAC_TYPES_DEFINED) && !defined(XLAC_THREADS_DEFINED)
#define XLAC_THREADS_DEFINED
typedef struct xlac_threads {
  void *pool;
  int32_t count;
  void (*parallel_for)(void *pool, void (*task)(void *arg, int32_t i),
                       void *arg, int32_t n);
} xlac_threads;
#endif

/* A number that only grows, and that threads can wait for. */
typedef struct xlac_pool_counter {
  uint64_t value;
  int32_t sleepers;
  pthread_cond_t changed;
  char own_cache_line[64];
} xlac_pool_counter;

typedef struct xlac_pool_worker {
  struct xlac_pool *pool;
  int32_t index;
  pthread_t thread;
} xlac_pool_worker;

typedef struct xlac_pool {
  xlac_threads threads;
  /* All but the caller. */
  xlac_pool_worker *workers;
  int32_t worker_count;
  /* Held during a job. */
  pthread_mutex_t in_use;
  /* Held to fall asleep, and to wake those who have. */
  pthread_mutex_t bed;
  /* The job. Without a task, the workers stop. */
  void (*task)(void *arg, int32_t i);
  void *arg;
  int32_t task_count;
  /* How many jobs there have been, and how often a worker has ended one. */
  xlac_pool_counter started, finished;
  /* A count that grows in each forked child, and its value in the process that
     has the workers. */
  const uint64_t *forks;
  uint64_t forks_at_start;
} xlac_pool;

/* Each source file has its own, so a pool points to that of its maker. */
static inline uint64_t *xlac_pool_fork_count(void) {
  static uint64_t count;
  return &count;
}

static inline void xlac_pool_note_fork(void) { ++*xlac_pool_fork_count(); }

/* Returns whether forks are counted from now on. Two threads may both add the
   handler, and a fork that counts twice does no harm. */
static inline int xlac_pool_watch_forks(void) {
  static int is_watching;
  if (!__atomic_load_n(&is_watching, __ATOMIC_ACQUIRE) &&
      pthread_atfork(NULL, NULL, xlac_pool_note_fork) != 0)
    return 0;
  __atomic_store_n(&is_watching, 1, __ATOMIC_RELEASE);
  return 1;
}

/* An inherited pool has no workers, and its locks may be held for ever. */
static inline int xlac_pool_is_inherited(const xlac_pool *pool) {
  return *pool->forks != pool->forks_at_start;
}

static inline void xlac_pool_await(xlac_pool *pool, xlac_pool_counter *counter,
                                   uint64_t value) {
  for (long spin = 1; spin <= XLAC_POOL_SPINS; ++spin) {
    if (__atomic_load_n(&counter->value, __ATOMIC_ACQUIRE) >= value)
      return;
    /* The thread that is waited for may need this core. */
    if (spin % 256 == 0)
      sched_yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
  }
  /* Either this sees the new value, or whoever adds to it sees a sleeper. */
  pthread_mutex_lock(&pool->bed);
  __atomic_add_fetch(&counter->sleepers, 1, __ATOMIC_SEQ_CST);
  while (__atomic_load_n(&counter->value, __ATOMIC_SEQ_CST) < value)
    pthread_cond_wait(&counter->changed, &pool->bed);
  __atomic_sub_fetch(&counter->sleepers, 1, __ATOMIC_SEQ_CST);
  pthread_mutex_unlock(&pool->bed);
}

static inline uint64_t xlac_pool_advance(xlac_pool *pool,
                                         xlac_pool_counter *counter) {
  uint64_t value = __atomic_add_fetch(&counter->value, 1, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&counter->sleepers, __ATOMIC_SEQ_CST) > 0) {
    pthread_mutex_lock(&pool->bed);
    pthread_cond_broadcast(&counter->changed);
    pthread_mutex_unlock(&pool->bed);
  }
  return value;
}

static inline void *xlac_pool_work(void *argument) {
  const xlac_pool_worker *worker = (const xlac_pool_worker *)argument;
  xlac_pool *pool = worker->pool;
  for (uint64_t job = 1;; ++job) {
    xlac_pool_await(pool, &pool->started, job);
    if (!pool->task)
      return NULL;
    if (worker->index < pool->task_count)
      pool->task(pool->arg, worker->index);
    xlac_pool_advance(pool, &pool->finished);
  }
}

static inline void xlac_pool_parallel_for(void *argument,
                                          void (*task)(void *arg, int32_t i),
                                          void *arg, int32_t n) {
  xlac_pool *pool = (xlac_pool *)argument;
  if (n <= 1 || xlac_pool_is_inherited(pool) ||
      pthread_mutex_trylock(&pool->in_use) != 0) {
    for (int32_t i = 0; i < n; ++i)
      task(arg, i);
    return;
  }
  pool->task = task;
  pool->arg = arg;
  pool->task_count = n;
  uint64_t job = xlac_pool_advance(pool, &pool->started);
  task(arg, 0);
  xlac_pool_await(pool, &pool->finished, job * (uint64_t)pool->worker_count);
  pthread_mutex_unlock(&pool->in_use);
}

/* Takes what xlac_pool_create returned, even NULL, once no model runs on it. */
static inline void xlac_pool_destroy(xlac_threads *threads) {
  if (!threads)
    return;
  xlac_pool *pool = (xlac_pool *)threads->pool;
  if (xlac_pool_is_inherited(pool)) {
    free(pool);
    return;
  }
  pool->task = NULL;
  xlac_pool_advance(pool, &pool->started);
  for (int32_t i = 0; i < pool->worker_count; ++i)
    pthread_join(pool->workers[i].thread, NULL);
  pthread_cond_destroy(&pool->started.changed);
  pthread_cond_destroy(&pool->finished.changed);
  pthread_mutex_destroy(&pool->bed);
  pthread_mutex_destroy(&pool->in_use);
  free(pool);
}

/* A pool of `count` threads, of which the caller of a model is one. NULL if
   `count` is not positive, or if the system has no more threads or memory. */
static inline xlac_threads *xlac_pool_create(int32_t count) {
  if (count < 1 || !xlac_pool_watch_forks())
    return NULL;
  xlac_pool *pool = (xlac_pool *)calloc(
      1, sizeof(xlac_pool) + (size_t)count * sizeof(xlac_pool_worker));
  if (!pool)
    return NULL;
  pool->threads.pool = pool;
  pool->threads.count = count;
  pool->threads.parallel_for = xlac_pool_parallel_for;
  pool->workers = (xlac_pool_worker *)(pool + 1);
  pool->forks = xlac_pool_fork_count();
  pool->forks_at_start = *pool->forks;
  pthread_mutex_init(&pool->in_use, NULL);
  pthread_mutex_init(&pool->bed, NULL);
  pthread_cond_init(&pool->started.changed, NULL);
  pthread_cond_init(&pool->finished.changed, NULL);
  for (; pool->worker_count < count - 1; ++pool->worker_count) {
    xlac_pool_worker *worker = &pool->workers[pool->worker_count];
    worker->pool = pool;
    worker->index = pool->worker_count + 1;
    if (pthread_create(&worker->thread, NULL, xlac_pool_work, worker) != 0) {
      xlac_pool_destroy(&pool->threads);
      return NULL;
    }
  }
  return &pool->threads;
}

// NOLINTEND

#endif /* XLAC_THREAD_POOL_H */
