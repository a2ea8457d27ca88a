//===- faulty-model.c - The case b_right, with the fault in $FAULT --------===//

#include "xlac/Backends/Common/Interface.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int has_fault(const char *name) {
  const char *fault = getenv("FAULT");
  return fault && strcmp(fault, name) == 0;
}

/// Waits until the report in $REPORT names this case.
static void signal_supervisor(int number) {
  char text[4096] = "";
  while (!strstr(text, "cases/00001")) {
    usleep(10000);
    FILE *report = fopen(getenv("REPORT"), "r");
    if (!report)
      abort();
    text[fread(text, 1, sizeof(text) - 1, report)] = 0;
    fclose(report);
  }
  kill(getppid(), number);
  pause();
}

int32_t model_run(void *const *inputs, void *const *outputs,
                  const xlac_context *context) {
  static int runs;
  float *output = outputs[0];
  if (!has_fault("unwritten"))
    output[0] = has_fault("race") && runs++ ? 1.000001f : 1;
  output[1] = 2;
  output[2] = NAN;
  if (has_fault("overrun"))
    output[3] = 0;
  if (has_fault("input"))
    *(float *)inputs[0] = 0;
  if (has_fault("crash"))
    abort();
  if (has_fault("hang"))
    pause();
  if (has_fault("kill"))
    signal_supervisor(SIGKILL);
  if (has_fault("terminate"))
    signal_supervisor(SIGTERM);
  return 0;
}

const xlac_model *model_describe(void) {
  static const xlac_tensor tensors[] = {
      {.bytes = 16}, {.bytes = 12}, {.bytes = 12}};
  static const xlac_model model = {.size = sizeof(model),
                                   .name = "model",
                                   .input_count = 2,
                                   .output_count = 1,
                                   .inputs = tensors,
                                   .outputs = tensors + 2};
  return &model;
}

size_t model_workspace_bytes(int32_t threads) { return 0; }
size_t model_state_bytes(void) { return 0; }
int32_t model_init(const xlac_context *context) { return 0; }
int32_t model_wait(const xlac_context *context) { return 0; }
void model_release(const xlac_context *context) {}
const char *model_error(int32_t status) { return ""; }
