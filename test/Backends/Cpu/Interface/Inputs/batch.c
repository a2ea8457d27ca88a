//===- batch.c - Runs rows.pbtxt on batches of every size -----------------===//
//
//   xlac rows.pbtxt --feed x=2..100x3 --feed index=2..100 --feed shift -o rows.o
//
//===----------------------------------------------------------------------===//

#include "expect.h"
#include "rows.h"

#include <xlac/thread_pool.h>

#include <string.h>

enum { MOST = ROWS_BATCH_MOST };

static float x[MOST][3], y[MOST][2], twice;
static int32_t indices[MOST];

static int32_t run(xlac_context *context, int64_t rows) {
  static const float shift = 0.5F;
  int64_t shapes[] = {-1, -1, -1};
  xlac_extras extras = {
      .size = sizeof extras, .sizes = &rows, .output_shapes = shapes};
  context->extras = &extras;
  memset(y, 0, sizeof y);
  int32_t status = rows_run((const void *[]){x, indices, &shift},
                            (void *[]){y, &twice}, context);
  context->extras = NULL;
  EXPECT(status != 0 || (shapes[0] == rows && shapes[1] == 2));
  EXPECT(shapes[2] == -1);
  return status;
}

static void test_size(xlac_context *context, int rows) {
  for (int i = 0; i < MOST; ++i) {
    x[i][0] = x[i][2] = (float)i;
    // A row past the batch would fail if it were read.
    indices[i] = i < rows ? i % 2 : -1;
  }
  EXPECT(run(context, rows) == 0 && twice == 1);
  for (int i = 0; i < MOST; ++i) {
    EXPECT(y[i][0] == (i < rows ? 6 * i + i % 2 * 1000 + 0.5 : 0));
    EXPECT(y[i][1] == (i < rows ? 8 * i + i % 2 * 2000 + 0.5 : 0));
  }
  indices[rows - 1] = 2;
  EXPECT(strstr(rows_error(run(context, rows)), "node 'lookup'"));
}

int main(void) {
  const xlac_model *model = rows_describe();
  EXPECT(model->size_count == 1 && model->dimension_count == 3);
  const xlac_dimension *last = &model->dimensions[2];
  EXPECT(last->is_output && last->tensor == 0 && last->axis == 0);
  EXPECT(last->least == 2 && last->most == 100);

  xlac_threads *pool = xlac_pool_create(2);
  xlac_context context = {.workspace_bytes = rows_workspace_bytes(2)};
  context.workspace = aligned_alloc(64, context.workspace_bytes);
  EXPECT(rows_init(&context) == 0);
  for (int rows = ROWS_BATCH_LEAST; rows <= MOST; ++rows) {
    context.threads = rows % 3 ? NULL : pool;
    test_size(&context, rows);
  }

  int32_t refused = run(&context, 1);
  EXPECT(strstr(rows_error(refused), "missing or not in [2, 100]"));
  EXPECT(run(&context, MOST + 1) == refused && run(&context, -1) == refused);
  EXPECT(rows_run(NULL, NULL, &context) == refused);
  // A program that was written before the extras had sizes.
  context.extras = &(xlac_extras){.size = sizeof(size_t)};
  EXPECT(rows_run(NULL, NULL, &context) == refused);

  free(context.workspace);
  xlac_pool_destroy(pool);
  return 0;
}
