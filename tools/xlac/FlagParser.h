//===- FlagParser.h - Declaring and parsing a subcommand's flags ----------===//
//
// CLI11 does the work. It is slow to compile and throws exceptions, so only
// FlagParser.cpp includes it.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_TOOLS_XLAC_FLAGPARSER_H
#define XLAC_TOOLS_XLAC_FLAGPARSER_H

#include "xlac/Support/LLVM.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming): CLI11 names it.
namespace CLI {
class App;
class Option;
} // namespace CLI

namespace xlac {

/// A flag that has been declared, to which constraints can be added.
class Flag {
public:
  explicit Flag(CLI::Option *option) : option(option) {}

  Flag &required();
  Flag &positive();
  Flag &between(int least, int most);
  Flag &between(double least, double most);
  /// These two name flags that have been declared before.
  Flag &needs(const char *other);
  Flag &excludes(ArrayRef<const char *> others);

private:
  CLI::Option *option;
};

/// `--help` lists the flags in the order in which they are added. In these
/// methods, `valueName` is what it shows in place of the value.
class FlagParser {
public:
  /// `command` is how the user calls it, such as `xlac run`.
  FlagParser(const char *command, const char *description, const char *footer);
  ~FlagParser();

  /// `T` is a string or a number; FlagParser.cpp lists the types.
  template <typename T>
  Flag add(const char *name, T &value, const char *valueName,
           const std::string &help);

  /// A flag that takes one value each time that it is given.
  Flag addList(const char *name, std::vector<std::string> &values,
               const char *valueName, const char *help);

  Flag addSwitch(const char *name, bool &value, const char *help);

  /// A flag that takes any 64-bit number, but not a negative one.
  Flag addUnsigned(const char *name, std::optional<uint64_t> &value,
                   const char *help);

  /// A flag that takes one of some names, each of which stands for a value.
  template <typename T>
  Flag addChoice(const char *name, T &value,
                 std::vector<std::pair<std::string, T>> choices,
                 const char *help) {
    return addChoice(
        name, llvm::to_vector(llvm::make_first_range(choices)),
        [&value, choices](size_t index) { value = choices[index].second; },
        help);
  }

  /// Parses `words` and calls `run`, unless they ask for help or the version.
  Error parseAndRun(ArrayRef<char *> words, function_ref<Error()> run);

private:
  Flag addChoice(const char *name, ArrayRef<std::string> names,
                 const std::function<void(size_t)> &choose, const char *help);

  std::unique_ptr<CLI::App> app;
};

} // namespace xlac

#endif // XLAC_TOOLS_XLAC_FLAGPARSER_H
