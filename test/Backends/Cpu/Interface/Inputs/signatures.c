//===- signatures.c - Runs several signatures over one state --------------===//
//
// The header is like that of:
// clang-format off
//   xlac counter --signature add,one,rows,pick,count,draw,draw_again --size rows=1..300 --feed x=rows,128 --bound 8 -o counter.o
// clang-format on
//
//===----------------------------------------------------------------------===//

#include "counter.h"
#include "guarded.h"

#include <string.h>
#include <xlac/thread_pool.h>

enum { WIDTH = COUNTER_ADD_INPUT_X_DIM1, MOST = COUNTER_ROWS_SIZE_ROWS_MOST };

static float x[MOST][WIDTH], y[MOST][WIDTH], total[WIDTH];
static xlac_extras extras = {.size = sizeof extras};
static xlac_context context = {.extras = &extras};

static float project(int64_t row, int column) {
  float sum = 0;
  for (int k = 0; k < WIDTH; ++k) {
    int i = k * WIDTH + column;
    sum += x[row][k] * (float)(i * i % 13 - 6);
  }
  return sum;
}

typedef int32_t run_function(const void *const *, void *const *,
                             const xlac_context *);

static void expect_product(run_function *run, int64_t rows) {
  memset(y, 0, sizeof y);
  memset(context.workspace, 0xff, context.workspace_bytes);
  extras.sizes = &rows;
  EXPECT(run((const void *[]){x}, (void *[]){y}, &context) == 0);
  extras.sizes = NULL;
  for (int64_t row = 0; row < MOST; ++row)
    for (int column = 0; column < WIDTH; ++column)
      EXPECT(y[row][column] == (row < rows ? project(row, column) : 0));
}

static void add(int64_t rows) {
  expect_product(counter_add_run, rows);
  for (int64_t row = 0; row < rows; ++row)
    for (int column = 0; column < WIDTH; ++column)
      total[column] += y[row][column];
}

/// `one` has a fixed shape, and so needs no sizes.
static void expect_total(void) {
  float shift = 0.5F, seen[WIDTH];
  const void *inputs[COUNTER_ONE_INPUT_COUNT];
  inputs[COUNTER_ONE_INPUT_X_INDEX] = x;
  inputs[COUNTER_ONE_INPUT_SHIFT_INDEX] = &shift;
  EXPECT(counter_one_run(inputs, (void *[]){seen, y}, &context) == 0);
  for (int column = 0; column < WIDTH; ++column)
    EXPECT(seen[column] == total[column] &&
           y[0][column] == project(0, column) + shift);
}

static void start(void) {
  EXPECT(counter_init(&context) == 0);
  for (int column = 0; column < WIDTH; ++column)
    total[column] = (float)column;
  expect_total();
}

static void check_statuses(void) {
  int32_t index = 5;
  const void *inputs[] = {&index};
  void *outputs[] = {y};
  EXPECT(counter_pick_run(inputs, outputs, &context) == 0);
  EXPECT(y[0][0] == total[5]);
  index = WIDTH;
  puts(counter_error(counter_pick_run(inputs, outputs, &context)));
  puts(counter_error(counter_count_run(inputs, outputs, &context)));
  puts(counter_error(counter_add_run(inputs, outputs, &context)));
  puts(counter_error(counter_rows_run(inputs, outputs, &context)));
}

static void check_bound(void) {
  int32_t n = 3, numbers[COUNTER_COUNT_OUTPUT_Y_ELEMENTS];
  int64_t length = 0;
  extras.output_shapes = &length;
  EXPECT(counter_count_run((const void *[]){&n}, (void *[]){numbers},
                           &context) == 0);
  extras.output_shapes = NULL;
  EXPECT(length == 3 && numbers[2] == 2);
}

/// Both signatures run the same node, whose numbers must not repeat.
static void check_random(void) {
  uint64_t seed = 7;
  float first[4], second[4], again[4];
  extras.seed = &seed;
  start();
  EXPECT(counter_draw_run(NULL, (void *[]){first}, &context) == 0);
  EXPECT(counter_draw_again_run(NULL, (void *[]){second}, &context) == 0);
  start();
  EXPECT(counter_draw_again_run(NULL, (void *[]){again}, &context) == 0);
  extras.seed = NULL;
  for (int i = 0; i < 4; ++i)
    EXPECT(first[i] != second[i] && first[i] == again[i]);
}

int main(void) {
  for (int row = 0; row < MOST; ++row)
    for (int k = 0; k < WIDTH; ++k)
      x[row][k] = (float)((row + 3 * k) % 5 - 1);
  EXPECT(strcmp(counter_one_describe()->name, "counter_one") == 0);
  EXPECT(counter_one_describe()->input_count == 2);
  EXPECT(counter_one_describe()->size_count == 0);
  EXPECT(counter_add_describe()->dimensions[0].most == 40);

  context.state = allocate_guarded(counter_state_bytes());
  for (int32_t threads = 1; threads <= 2; ++threads) {
    xlac_threads *pool = xlac_pool_create(threads);
    context.threads = pool;
    context.workspace_bytes = counter_workspace_bytes(threads);
    context.workspace = allocate_guarded(context.workspace_bytes);
    start();
    for (int64_t rows = 1; rows <= 40; rows += 13) {
      add(rows);
      expect_product(counter_rows_run, 7 * rows);
      expect_total();
    }
    context.threads = NULL;
    xlac_pool_destroy(pool);
  }
  check_bound();
  check_statuses();
  check_random();
  counter_release(&context);
  return 0;
}
