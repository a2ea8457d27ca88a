//===- extras.c - The extras of a model on the mock driver ----------------===//
//
//   xlac seeded.mlir --target cuda -o seeded.o
//
//===----------------------------------------------------------------------===//

#include "../../../Cpu/Interface/Inputs/expect.h"
#include "mock.h"
#include "seeded.h"

#include <string.h>

static _Alignas(64) char state[8192], output[64];

// The link sends the model's calls of getentropy here.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
int __wrap_getentropy(void *buffer, size_t bytes) { return -1; }

int main(void) {
  mock.context = &mock;
  xlac_context context = {.state = state};
  EXPECT(strstr(seeded_error(seeded_init(&context)), "gives no entropy"));
  EXPECT(mock.allocations == 0 && mock.modules == 0);

  const uint64_t seed = 0x123456789abcdef;
  int64_t shapes[] = {-1, -1, -1};
  context.extras = &(xlac_extras){
      .size = sizeof(xlac_extras), .output_shapes = shapes, .seed = &seed};
  EXPECT(seeded_init(&context) == 0);
  EXPECT(seeded_run(NULL, (void *[]){output}, &context) == 0);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the mock's memory is the host's.
  EXPECT(*(const uint64_t *)mock.launch_words[0] == seed);
  EXPECT(shapes[0] == 2 && shapes[1] == 3 && shapes[2] == -1);
  seeded_release(&context);
  return 0;
}
