//===- class.cpp - Calls two models through their classes -----------------===//
//
//   xlac rows.pbtxt --feed x=1..4x3 --feed index=1..4 --feed shift -o rows.o
//
//===----------------------------------------------------------------------===//

#include "branches.h"
#include "expect.h"
#include "rows.h"

#include <sanitizer/allocator_interface.h>
#include <xlac/thread_pool.h>

#include <atomic>
#include <cstring>
#include <vector>

static std::atomic<int> allocations(0);

static void testBranches(branches_runner &model) {
  int before = allocations;
  model.input_x(0) = 3;
  *model.input_flag() = false;
  EXPECT(model.run() && model.output_result(0) == 9);
  EXPECT(model.output_result(BRANCHES_INPUT_X_ELEMENTS - 1) == 3);

  model.input_x(1) = -1;
  EXPECT(!model.run() && model.status() != 0);
  EXPECT(std::strstr(model.error(), "node 'lower'"));
  model.input_x(1) = 0;
  EXPECT(allocations == before);
}

static void testRows() {
  rows_runner model;
  std::vector<float> x = {1, 0, 0, 0, 1, 0}, y(4);
  model.set_input_x(x.data());
  model.set_output_y(y.data());
  int before = allocations;
  EXPECT(model.run(2) && model.output_y(1, 1) == 4 && y[0] == 1);
  EXPECT(!model.run(5) && std::strstr(model.error(), "not in [1, 4]"));
  EXPECT(allocations == before);
}

int main() {
  // These see malloc and its like, on every thread.
  EXPECT(__sanitizer_install_malloc_and_free_hooks(
      [](const volatile void *, size_t) { ++allocations; },
      [](const volatile void *) {}));
  xlac_threads *pool = xlac_pool_create(2);
  branches_runner model;
  EXPECT(model.status() == 0 && allocations > 0);
  testBranches(model);
  model.set_threads(pool);
  // A new thread allocates as it starts.
  EXPECT(model.run());
  testBranches(model);
  testRows();
  xlac_pool_destroy(pool);
}
