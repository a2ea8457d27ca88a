//===- Program.h - A model as a flat list of steps ------------------------===//

#ifndef XLAC_BACKENDS_COMMON_PROGRAM_H
#define XLAC_BACKENDS_COMMON_PROGRAM_H

#include "xlac/Dialect/Core/Ports.h"

#include "mlir/IR/BuiltinOps.h"

#include <string>
#include <vector>

namespace xlac {

struct Step {
  enum class Kind : uint8_t { Run, Jump, JumpUnless };

  Kind kind = Kind::Run;
  /// For Run, an index into Program::kernels. Otherwise the step to go on at,
  /// which may be one past the last.
  unsigned target = 0;
  /// For Run: the op, and where its checks start in Program::failures.
  mlir::Operation *op = nullptr;
  unsigned firstFailure = 0;
  /// For Run, the op's operands and then its results. For JumpUnless, a bool.
  SmallVector<core::BufferAttr, 4> buffers;
};

struct PlacedConstant {
  int64_t offset;
  mlir::ElementsAttr value;
  /// For an external weight, as ExternalWeights.h has it. Otherwise null.
  mlir::StringAttr origin = {};
};

/// Where a variable is in the state, and where its first value is among the
/// constants. That may be shorter, and then repeats.
struct FirstValue {
  int64_t offset, bytes;
  int64_t sourceOffset, sourceBytes;
  /// Null, unless the weights are external. The value is then not among the
  /// constants, whose layout must not depend on whether it repeats.
  mlir::ElementsAttr external;
  /// What other signatures know the variable by; null if it is not shared.
  mlir::StringAttr sharedName;
};

/// How the first values of the variables are stored among the constants.
enum class FirstValueLayout : uint8_t {
  /// One after another, and a splat as one element, to be copied to the state.
  Compact,
  /// Whole, and as far apart as the variables are in the state, so that a copy
  /// of the constants can serve as the state.
  AsInState
};

/// The variable that seeds the random ops.
struct Seed {
  /// In the state.
  int64_t offset;
  /// For a start that is given no seed. Without it, the system is asked.
  std::optional<uint64_t> value;
};

/// Steps that compute the whole model, for some of the sizes that it takes.
struct Variant {
  /// For each given size, the values that the steps serve.
  std::vector<SizeRange> ranges;
  unsigned firstStep = 0, endStep = 0;
};

/// How a run is cut into pieces of independent rows.
struct Cutting {
  /// The given size that counts the rows. A port has it on its first axis, or
  /// not at all.
  size_t size = 0;
  /// By the number of rows that are left, the first variant to consider. The
  /// piece has as many of them as that serves. The last entry is also for any
  /// greater number.
  std::vector<uint8_t> plan;
};

/// One way to run a program.
struct ProgramEntry {
  /// The key of its signature, and what stands for that in the names of C. Both
  /// are empty if the program has no other entry.
  std::string signature, word;
  Ports ports;
  /// Where the arena has an int64_t for each of the sizes of `ports`, past the
  /// temporaries. The given ones are stored there before the first step, and
  /// the steps add the rest.
  int64_t sizesOffset = 0;
  unsigned firstStep = 0, endStep = 0;
  /// A run takes the first that serves its sizes. If there are none, it takes
  /// all of those steps. Only a CPU has any.
  std::vector<Variant> variants;
  std::optional<Cutting> cutting;
};

/// What a back end needs to know beyond the code of the kernels. It refers to
/// the module that it was built from.
struct Program {
  /// From a module that has been through every phase.
  static Expected<Program>
  build(mlir::ModuleOp module,
        FirstValueLayout layout = FirstValueLayout::Compact);

  /// For a program that has just one.
  const ProgramEntry &getEntry() const {
    return llvm::getSingleElement(entries);
  }
  const Ports &getPorts() const { return getEntry().ports; }

  /// Only a CPU has several.
  std::vector<ProgramEntry> entries;
  std::vector<Step> steps;
  /// The first op of each fingerprint.
  std::vector<mlir::Operation *> kernels;
  /// The message of each check, in the order of the steps: `node 'x': ...`.
  std::vector<std::string> failures;
  /// By ascending offset, and none of them empty.
  std::vector<PlacedConstant> constants;
  int64_t constantBytes = 0;
  /// Whether the constants and first values go into a file, and not the object.
  bool hasExternalWeights = false;
  int64_t arenaBytes = 0;
  int64_t stateBytes = 0;
  std::vector<FirstValue> firstValues;
  std::optional<Seed> seed;
};

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_PROGRAM_H
