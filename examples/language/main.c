//===- main.c - Tells the language of each argument -----------------------===//
//
//   xlac exported --feed text=1 --bound 1024 -o language.o
//   cc main.c language.o -lm
//
//===----------------------------------------------------------------------===//

#include "language.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

static void *allocate(size_t bytes) {
  // aligned_alloc needs a multiple of the alignment, and may fail for zero.
  return aligned_alloc(ALIGNMENT, (bytes / ALIGNMENT + 1) * ALIGNMENT);
}

static int32_t classify(const char *argument, xlac_context *context) {
  xlac_string text = {argument, strlen(argument)}, language;
  float probability = 0;
  const void *inputs[] = {&text};
  void *outputs[LANGUAGE_OUTPUT_COUNT];
  outputs[LANGUAGE_OUTPUT_LANGUAGE_INDEX] = &language;
  outputs[LANGUAGE_OUTPUT_PROBABILITY_INDEX] = &probability;
  int32_t status = language_run(inputs, outputs, context);
  // The name has no NUL at its end, and lasts only until the next run.
  if (status == 0)
    printf("%.*s (%.2f): %s\n", (int)language.size, language.data, probability,
           argument);
  return status;
}

int main(int argc, char **argv) {
  xlac_context context = {0};
  context.workspace_bytes = language_workspace_bytes(1);
  context.workspace = allocate(context.workspace_bytes);
  context.state = allocate(language_state_bytes());

  int32_t status = language_init(&context);
  for (int i = 1; i < argc && status == 0; ++i)
    status = classify(argv[i], &context);
  if (status != 0)
    fprintf(stderr, "%s\n", language_error(status));

  language_release(&context);
  free(context.state);
  free(context.workspace);
  return status == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
