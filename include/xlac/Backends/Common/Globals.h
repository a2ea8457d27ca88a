//===- Globals.h - The read-only data of a model --------------------------===//
//
// A back end's run-time code is written in C, and declares these as `extern`.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_GLOBALS_H
#define XLAC_BACKENDS_COMMON_GLOBALS_H

#include "xlac/Backends/Common/Program.h"
#include "xlac/Backends/Common/Tables.h"

#include "llvm/IR/Module.h"

namespace xlac {

/// Defines the constant `name`. An empty name makes it private.
llvm::GlobalVariable *defineGlobal(llvm::Module &module, StringRef name,
                                   llvm::Constant *value);

/// Defines the array `name`. A row has no pointers and no padding, so that the
/// target lays it out as this host does.
template <typename Row>
llvm::GlobalVariable *defineTable(llvm::Module &module, StringRef name,
                                  ArrayRef<Row> rows) {
  static_assert(std::has_unique_object_representations_v<Row>);
  StringRef bytes(reinterpret_cast<const char *>(rows.data()),
                  rows.size() * sizeof(Row));
  return defineGlobal(module, name,
                      llvm::ConstantDataArray::getString(
                          module.getContext(), bytes, /*AddNull=*/false));
}

xlac_step_kind toRow(Step::Kind kind);

/// Defines `const struct xlac_buffer xlac_buffers[]`: those of the first step,
/// then of the second, and so on.
void defineBuffers(llvm::Module &module, ArrayRef<Step> steps);

/// Defines what `struct xlac_ports` of Extras.inc points to, and returns one of
/// those. `name` is for the description. Appends a message for each size that
/// the caller gives.
llvm::Constant *definePorts(llvm::Module &module, const ProgramEntry &entry,
                            StringRef name, std::vector<std::string> &messages);

/// Defines `const char xlac_messages[]`, in which the message of each status
/// starts at `const uint64_t xlac_message_offsets[status]`.
void defineMessages(llvm::Module &module, ArrayRef<std::string> messages);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_GLOBALS_H
