//===- TfcompileFlags.h - Parsing flags as TensorFlow's tools do ----------===//

#ifndef XLAC_TOOLS_XLAC_TFCOMPILEFLAGS_H
#define XLAC_TOOLS_XLAC_TFCOMPILEFLAGS_H

#include "xlac/Driver/Commands.h"

#include "llvm/ADT/StringMap.h"

namespace xlac {

struct TfcompileFlag {
  enum Kind : uint8_t {
    Optional,
    Required,
    /// Takes its value, if any, only after `=`.
    Switch,
    /// Has no meaning here, and none for the results.
    Ignored,
    IgnoredSwitch,
    /// Would change the results.
    RefusedSwitch,
  };

  llvm::StringLiteral name;
  Kind kind;
  llvm::StringLiteral help = "";

  bool isSwitch() const {
    return kind == Switch || kind == IgnoredSwitch || kind == RefusedSwitch;
  }
};

class TfcompileFlags {
public:
  TfcompileFlags(StringRef command, ArrayRef<TfcompileFlag> known)
      : command(command), known(known) {}

  /// Reads `words`, and adds the notes about them to `options`.
  Error parse(ArrayRef<char *> words, TfcompileOptions &options);
  /// If so, there is nothing more to do.
  bool hasPrintedHelp() const { return printedHelp; }

  /// Checks that the required flags are there, and fills in the options that
  /// tfcompile and `aot_compile_cpu` share.
  Error readShared(TfcompileOptions &options) const;

  std::string get(StringRef name, StringRef fallback = "") const {
    StringRef value = values.lookup(name);
    return (value.empty() ? fallback : value).str();
  }
  bool isOn(StringRef name) const { return values.lookup(name) == "true"; }

private:
  Error refuse(const Twine &problem) const;
  Error set(const TfcompileFlag &flag, StringRef value,
            TfcompileOptions &options);
  void printHelp() const;

  StringRef command;
  ArrayRef<TfcompileFlag> known;
  llvm::StringMap<StringRef> values;
  bool printedHelp = false;
};

} // namespace xlac

#endif // XLAC_TOOLS_XLAC_TFCOMPILEFLAGS_H
