//===- Automaton.h - Making a program deterministic -----------------------===//

#ifndef XLAC_LIB_TEXT_REGEX_AUTOMATON_H
#define XLAC_LIB_TEXT_REGEX_AUTOMATON_H

#include "Program.h"

#include <array>
#include <bitset>

namespace xlac::regex {

/// Sorts bytes into columns: runs that a program does not tell apart.
struct Alphabet {
  explicit Alphabet(const Program &program);

  /// The column for the end of the text.
  int32_t getLastColumn() const { return sides.size() - 1; }

  std::array<int32_t, 256> columns;
  /// The side that each column makes. A side that no assertion tells from
  /// REGEX_OTHER is given as that.
  SmallVector<int32_t> sides;
};

enum class Goal : uint8_t {
  /// The last match that the automaton reports is the leftmost one that the
  /// program prefers.
  PreferredMatch,
  /// It reports every match that begins where it starts.
  AnchoredMatches,
};

/// See `regex_automaton`.
struct Automaton {
  std::vector<int32_t> cells;
  std::array<int32_t, REGEX_SIDES> starts;
  int32_t lastIdle = 0;
};

/// Gives nothing if the automaton would be large or slow to build.
std::optional<Automaton> buildAutomaton(const Program &program,
                                        const Alphabet &alphabet, Goal goal);

/// The bytes at which a match can begin, other than at the start of the text.
std::bitset<256> findFirstBytes(const Program &program,
                                const Alphabet &alphabet);

} // namespace xlac::regex

#endif // XLAC_LIB_TEXT_REGEX_AUTOMATON_H
