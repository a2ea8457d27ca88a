//===- external.c - Gives a model good and bad files of weights -----------===//
//
// The header is that of:
// clang-format off
//   xlac counter --signature add --feed x=1..4x128 --external-weights -o external.o
// clang-format on
//
//===----------------------------------------------------------------------===//

#include "external.h"
#include "guarded.h"

#include <string.h>
#include <xlac/weights_file.h>

_Static_assert(EXTERNAL_EXTERNAL_WEIGHTS, "the header says so");

static const int64_t rows = 1;
static xlac_extras extras = {.size = sizeof extras, .sizes = &rows};
static xlac_context context = {.extras = &extras};
static float x[128] = {1}, y[128];

static int32_t run(void) {
  return external_run((const void *[]){x}, (void *[]){y}, &context);
}

static int32_t start(const void *weights, size_t bytes) {
  extras.weights = weights;
  extras.weights_bytes = bytes;
  return external_init(&context);
}

/// A program that ignores the status gets it again.
static void report(const void *weights, size_t bytes) {
  int32_t status = start(weights, bytes);
  EXPECT(run() == status);
  puts(external_error(status));
}

int main(int count, char **paths) {
  context.state = allocate_guarded(external_state_bytes());
  context.workspace_bytes = external_workspace_bytes(1);
  context.workspace = allocate_guarded(context.workspace_bytes);
  xlac_weights_file file;
  for (int i = 2; i < count; ++i) {
    (void)xlac_weights_map(&file, paths[i]);
    report(file.data, file.bytes);
    if (run() == 0)
      printf("y: %g %g\n", y[0], y[2]);
    xlac_weights_unmap(&file);
  }

  EXPECT(xlac_weights_map(&file, paths[1]) == 0);
  size_t room = (file.bytes / 64 + 2) * 64;
  char *copy = allocate_guarded(room);
  report(memcpy(copy + 8, file.data, file.bytes), file.bytes);
  EXPECT(start(memcpy(copy, file.data, file.bytes), room) == 0);

  // Nothing is read past a cut.
  for (size_t bytes = 0; bytes <= 128; bytes += 64)
    EXPECT(start(memcpy(copy + room - bytes, file.data, bytes), bytes) != 0);
  report(memcpy(copy, file.data, file.bytes), file.bytes - 1);

  ++copy[8];
  report(copy, file.bytes);
  --copy[8];

  // Every byte counts. In the middle, a sample of them is tried.
  for (size_t i = 0; i < file.bytes;
       i += i < 256 || file.bytes - i < 1024 ? 1 : 251) {
    copy[i] ^= 4;
    int32_t status = start(copy, file.bytes);
    EXPECT(status != 0);
    if (i == 100)
      puts(external_error(status));
    copy[i] ^= 4;
  }

  // The extras of a program that was built with an earlier header.
  extras.size = offsetof(xlac_extras, weights);
  report(copy, file.bytes);
  context.extras = NULL;
  report(copy, file.bytes);
  return 0;
}
