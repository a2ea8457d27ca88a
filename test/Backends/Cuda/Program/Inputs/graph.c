//===- graph.c - Replays a model on the mock driver -----------------------===//
//
//   xlac fork.mlir --target cuda -o fork.o
//
//===----------------------------------------------------------------------===//

#include "../../../Cpu/Interface/Inputs/expect.h"
#include "fork.h"
#include "mock.h"

static _Alignas(64) char state[8192], workspace[2048], buffers[4][256];
static const void *inputs[] = {buffers[0], buffers[1]};
static void *outputs[] = {buffers[2]};
static xlac_context context = {.workspace = workspace,
                               .workspace_bytes = sizeof(workspace) / 2,
                               .state = state};

static void expect_updates(int count) {
  mock.updates = mock.replays = 0;
  EXPECT(fork_run(inputs, outputs, &context) == 0);
  EXPECT(mock.updates == count && mock.replays == 1 && mock.launches == 0);
}

static void test_every_call_is_checked(void) {
  for (int call = 1; call == 1 || mock.has_failed; ++call) {
    mock.calls = mock.has_failed = 0;
    mock.failing_call = call;
    mock.error = 999;
    int32_t status = fork_init(&context);
    if (status == 0)
      status = fork_run(inputs, outputs, &context);
    EXPECT(status == (mock.has_failed ? -999 : 0));
    mock.failing_call = 0;
    fork_release(&context);
    EXPECT(mock.graphs == 0);
  }
}

int main(void) {
  mock.context = &mock;
  EXPECT(fork_state_bytes() <= sizeof(state));
  EXPECT(fork_init(&context) == 0 && mock.nodes == 3 && mock.edges == 2);
  expect_updates(3);
  expect_updates(0);
  inputs[1] = buffers[3];
  expect_updates(1);
  EXPECT(mock.launch_words[0] == (uintptr_t)buffers[3]);
  context.workspace = workspace + context.workspace_bytes;
  expect_updates(3);

  mock.is_capturing = true;
  EXPECT(fork_run(inputs, outputs, &context) == 0);
  EXPECT(mock.replays == 1 && mock.launches == 3);
  mock.is_capturing = false;
  fork_release(&context);
  test_every_call_is_checked();
}
