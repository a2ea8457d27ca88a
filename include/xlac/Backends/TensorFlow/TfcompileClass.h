//===- TfcompileClass.h - The class that users of tfcompile call ----------===//

#ifndef XLAC_BACKENDS_TENSORFLOW_TFCOMPILECLASS_H
#define XLAC_BACKENDS_TENSORFLOW_TFCOMPILECLASS_H

#include "xlac/Backends/Common/Program.h"

#include "llvm/Support/raw_ostream.h"

namespace xlac {

struct TfcompileClass {
  struct Argument {
    /// May be empty.
    std::string name;
    /// Among the program's inputs.
    size_t slot = 0;
    bool isVariable = false, isReadOnly = false;
  };
  /// There is one for each of the program's outputs.
  struct Result {
    std::string name;
    /// The argument whose next value it is.
    std::optional<size_t> updates;
  };

  /// Refuses what would make the header wrong C++.
  static Error checkName(StringRef qualifiedName);

  /// To follow the header of `program`, whose functions start with `prefix`.
  Error write(const Program &program, StringRef prefix,
              llvm::raw_ostream &os) const;

  /// Such as `a::b::Model`.
  std::string qualifiedName;
  /// Variables come last in both.
  std::vector<Argument> arguments;
  std::vector<Result> results;
  bool hasNameIndices = false;
};

} // namespace xlac

#endif // XLAC_BACKENDS_TENSORFLOW_TFCOMPILECLASS_H
