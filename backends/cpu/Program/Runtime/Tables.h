//===- Tables.h - The tables that drive a run -----------------------------===//
//
// Plain C: the compiler fills these tables, and the run-time code reads them.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_CPU_PROGRAM_RUNTIME_TABLES_H
#define XLAC_BACKENDS_CPU_PROGRAM_RUNTIME_TABLES_H

#include "xlac/Backends/Common/Tables.h"

// NOLINTBEGIN(readability-identifier-naming): C++ includes this too.

enum xlac_status {
  XLAC_SUCCESS,
  XLAC_CPU_LACKS_FEATURE,
  XLAC_WORKSPACE_TOO_SMALL,
  XLAC_WORKSPACE_MISALIGNED,
  XLAC_BAD_STATE,
  /// The status of the model's first check. The others follow it, and then
  /// those for a missing seed, for external weights and for wrong sizes.
  XLAC_FIRST_CHECK,
};

struct xlac_step {
  uint32_t kind;
  /// The kernel to run, or the step to go on at.
  uint32_t target;
  /// How many pieces the tasks can share out. Less than 2^16.
  uint32_t chunks;
  uint32_t first_buffer;
  uint32_t first_status;
};

/// A size to which the work of a kernel is in proportion.
struct xlac_factor {
  /// Which of the kernel's operands it is.
  int64_t operand;
  int64_t most;
};

struct xlac_kernel {
  int64_t units;
  int64_t units_per_chunk;
  /// Tasks share the kernel only if its factors have at least this product.
  int64_t least_product;
  uint32_t first_factor;
  uint32_t factor_count;
};

/// The words in which a machine lists its features.
enum xlac_feature_word {
  // x86-64: the registers that CPUID fills, and the state that the system
  // saves.
  XLAC_LEAF1_ECX,
  XLAC_LEAF7_EBX,
  XLAC_LEAF7_ECX,
  XLAC_LEAF7_EDX,
  XLAC_LEAF7_SUB1_EAX,
  XLAC_LEAF7_SUB1_EDX,
  XLAC_EXTENDED_LEAF1_ECX,
  XLAC_XCR0,
  // AArch64 and RISC-V: Linux's auxiliary vector.
  XLAC_HWCAP,
  XLAC_HWCAP2,
  XLAC_FEATURE_WORD_COUNT,
};

/// A feature that the model needs.
struct xlac_feature {
  /// Where a machine says that it has it.
  uint32_t word, bit;
  /// The bits that must be set in `XLAC_XCR0`.
  uint64_t saved_state;
  /// The messages that name it alone, and together with all later features.
  uint32_t message, message_with_later;
};

/// Where a variable is in the state, and where its first value is among the
/// constants. That may be shorter, and then repeats.
struct xlac_variable {
  uint64_t offset, bytes;
  uint64_t source_offset, source_bytes;
};

/// Steps that compute the whole model, for some of the sizes that it takes.
struct xlac_variant {
  uint32_t first_step;
  uint32_t end_step;
  int32_t max_tasks;
};

/// How a run is cut into pieces of independent rows.
struct xlac_cutting {
  /// Where the arena has room for a pointer to each input and output.
  uint64_t pointers_offset;
  /// 0 if runs are not cut.
  uint32_t plan_size;
  /// The given size that counts the rows.
  uint32_t size;
};

struct xlac_program {
  /// Both are multiples of 64.
  uint64_t arena_bytes;
  uint64_t scratch_bytes;
  uint64_t state_bytes;
  uint64_t variable_count;
  uint64_t status_count;
  uint32_t has_float_arithmetic;
  /// Whether `xlac_run_inlined` does all the steps.
  uint32_t is_inlined;
  /// The most chunks of any step, and at least 1. More tasks would only wait.
  int64_t max_tasks;
  /// Of all kernels together.
  uint64_t factor_count;
  /// Less than 32.
  uint64_t feature_count;
};

// NOLINTEND(readability-identifier-naming)

#endif // XLAC_BACKENDS_CPU_PROGRAM_RUNTIME_TABLES_H
