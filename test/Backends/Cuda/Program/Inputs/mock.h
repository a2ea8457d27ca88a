//===- mock.h - The controls of the mock driver ---------------------------===//

#ifndef XLAC_TEST_BACKENDS_CUDA_PROGRAM_INPUTS_MOCK_H
#define XLAC_TEST_BACKENDS_CUDA_PROGRAM_INPUTS_MOCK_H

#include <stdbool.h>
#include <stdint.h>

struct mock {
  /// The call that gives `error`: by its name, or by its number from 1 on.
  const char *failing_name;
  int failing_call;
  int error;
  int version;
  int capability;
  void *context;
  /// Bit i makes the check of launch i fail, in kernels of one operand.
  unsigned failing_checks;
  bool is_capturing;

  int calls;
  bool has_failed;
  int allocations, modules, launches, waits;
  /// Graphs and their instances that exist, and what was done with them.
  int graphs, nodes, edges, updates, replays;
  /// Of the last launch.
  void *launch_context, *launch_stream;
  uint64_t launch_words[2];
};

extern struct mock mock;

#endif // XLAC_TEST_BACKENDS_CUDA_PROGRAM_INPUTS_MOCK_H
