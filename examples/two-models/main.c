//===- main.c - Two models in one program, with one workspace -------------===//
//
// The Makefile runs:
//
//   xlac shrink.pbtxt -o shrink.o
//   xlac ../digits/model.pb -o digits.o
//
//===----------------------------------------------------------------------===//

#include "digits.h"
#include "shrink.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = SHRINK_INPUT_PICTURE_DIM1, ALIGNMENT = 64 };

static void check(int32_t status, const char *(*explain)(int32_t)) {
  if (status != 0) {
    fprintf(stderr, "%s\n", explain(status));
    exit(EXIT_FAILURE);
  }
}

int main(void) {
  // A vertical stroke.
  static uint8_t picture[SIDE][SIDE];
  for (int row = 0; row < SIDE; ++row)
    for (int column = 6; column < 11; ++column)
      picture[row][column] = UINT8_MAX;

  // Models that take turns can share a workspace. Neither has a state, which
  // would need a context of its own.
  xlac_context context = {0};
  size_t first = shrink_workspace_bytes(1), second = digits_workspace_bytes(1);
  context.workspace_bytes = first > second ? first : second;
  context.workspace = aligned_alloc(ALIGNMENT, context.workspace_bytes);
  check(shrink_init(&context), shrink_error);
  check(digits_init(&context), digits_error);

  float image[SHRINK_OUTPUT_IMAGE_ELEMENTS];
  float scores[DIGITS_OUTPUT_PROBABILITIES_ELEMENTS];
  check(shrink_run((const void *[]){picture}, (void *[]){image}, &context),
        shrink_error);
  check(digits_run((const void *[]){image}, (void *[]){scores}, &context),
        digits_error);

  shrink_release(&context);
  digits_release(&context);
  free(context.workspace);

  int best = 0;
  for (int digit = 1; digit < DIGITS_OUTPUT_PROBABILITIES_ELEMENTS; ++digit)
    if (scores[digit] > scores[best])
      best = digit;
  printf("This is a %d.\n", best);
  return EXIT_SUCCESS;
}
