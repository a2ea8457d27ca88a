//===- CharacterClass.h - Sets of Unicode characters ----------------------===//

#ifndef XLAC_LIB_TEXT_REGEX_CHARACTERCLASS_H
#define XLAC_LIB_TEXT_REGEX_CHARACTERCLASS_H

#include "xlac/Support/LLVM.h"

#include <optional>
#include <vector>

namespace xlac::regex {

constexpr int32_t lastCharacter = 0x10ffff;

/// The characters from `low` to `high`, both included.
struct Range {
  int32_t low;
  int32_t high;
  bool operator==(const Range &) const = default;
};

/// Ranges in ascending order that neither overlap nor touch.
using CharacterClass = std::vector<Range>;

/// The union of any ranges.
CharacterClass unite(std::vector<Range> ranges);
CharacterClass complement(ArrayRef<Range> characters);
bool contains(ArrayRef<Range> characters, int32_t character);
/// Adds the characters that Unicode's simple case folding equates with these.
CharacterClass addOtherCases(ArrayRef<Range> characters);

/// The class of `[:name:]`.
std::optional<CharacterClass> getPosixClass(StringRef name);
/// The class of `\d`, `\s` or `\w`, by its letter.
std::optional<CharacterClass> getPerlClass(char letter);
/// The class of `\p{name}`: a general category, a script, or "Any".
std::optional<CharacterClass> getUnicodeClass(StringRef name);
bool isAllowedInGroupName(int32_t character);

struct ByteEdge {
  int32_t low;
  int32_t high;
  int32_t target;
  auto operator<=>(const ByteEdge &) const = default;
};

/// The edges of each state of an automaton that reads one character. It starts
/// in the last state and accepts in state 0.
using ByteAutomaton = std::vector<std::vector<ByteEdge>>;

ByteAutomaton encodeAsUtf8(ArrayRef<Range> characters);

} // namespace xlac::regex

#endif // XLAC_LIB_TEXT_REGEX_CHARACTERCLASS_H
