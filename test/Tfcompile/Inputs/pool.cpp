//===- pool.cpp - The class of tfcompile on a pool that is busy -----------===//
//
//   xlac tfcompile --graph=pool.pbtxt --config=pool-config.pbtxt --cpp_class=Square --out_header=square.h
//
// With EIGEN_USE_THREADS the pool is Eigen's, and otherwise a stand-in.
//
//===----------------------------------------------------------------------===//

#include "../../Backends/Cpu/Interface/Inputs/expect.h"
#include "square.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <functional>

static constexpr int threadCount = 3, side = 192;

template <typename Device>
static void runOn(const Device *device) {
  Square model;
  model.set_thread_pool(device);
  std::fill_n(model.arg0_data(), model.arg0_count(), 1);
  EXPECT(model.Run());
  EXPECT(std::count(model.result0_data(),
                    model.result0_data() + model.result0_count(),
                    side) == model.result0_count());
}

static void inChild(const std::function<void()> &test) {
  pid_t child = fork();
  if (child == 0) {
    alarm(120);
    test();
    _exit(0);
  }
  int status = -1;
  EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

#ifdef EIGEN_USE_THREADS
#include "unsupported/Eigen/CXX11/Tensor"

static void testPool() {
  Eigen::ThreadPool pool(threadCount);
  Eigen::ThreadPoolDevice device(&pool, threadCount);
  runOn(&device);

  // No thread of the pool is free until all have run the model.
  std::atomic<int> started(0), finished(0);
  auto waitForAll = [](const std::atomic<int> &count) {
    while (count < threadCount)
      std::this_thread::yield();
  };
  Eigen::Barrier barrier(threadCount);
  for (int i = 0; i < threadCount; ++i)
    pool.Schedule([&] {
      ++started;
      waitForAll(started);
      runOn(&device);
      ++finished;
      waitForAll(finished);
      barrier.Notify();
    });
  barrier.Wait();
  inChild([&] { runOn(&device); });
}
#else
namespace {
/// Has the methods of Eigen's device and of its pool.
struct Device {
  int numThreads() const { return threadCount; }
  const Device *getPool() const { return this; }
  // NOLINTNEXTLINE(readability-identifier-naming)
  std::function<void(const std::function<void()> &)> Schedule;
};
} // namespace

static void testPool() {
  // These tasks start only when the run is over and the model is gone.
  std::vector<std::function<void()>> late;
  Device busy = {
      [&](const std::function<void()> &task) { late.push_back(task); }};
  runOn(&busy);
  EXPECT(late.size() == threadCount - 1);
  for (const std::function<void()> &task : late)
    task();

  Device immediate = {[](const std::function<void()> &task) { task(); }};
  runOn(&immediate);

  std::vector<std::thread> threads;
  Device idle = {
      [&](const std::function<void()> &task) { threads.emplace_back(task); }};
  runOn(&idle);
  for (std::thread &thread : threads)
    thread.join();

  // A child leaves its parent's pool alone, but uses one that it is given.
  Square model;
  model.set_thread_pool(&busy);
  late.clear();
  inChild([&] {
    EXPECT(model.Run() && late.empty());
    model.set_thread_pool(&busy);
    EXPECT(model.Run() && !late.empty());
  });
}
#endif

static int64_t draw(Square &model) {
  EXPECT(model.Run());
  // A vector of one element has accessors with an index and without.
  EXPECT(&model.result_noise() == &model.result1(0));
  return static_cast<const Square &>(model).result1();
}

static void testSeeds() {
  Square one, other;
  EXPECT(draw(one) != draw(other));
  one.set_seed(5);
  other.set_seed(5);
  int64_t first = draw(one);
  EXPECT(draw(other) == first && draw(other) != first);
}

int main() {
  // A run that hangs must not outlive the test.
  alarm(240);
  testPool();
  testSeeds();
}
