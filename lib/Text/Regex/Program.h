//===- Program.h - A regular expression as a graph over bytes -------------===//

#ifndef XLAC_LIB_TEXT_REGEX_PROGRAM_H
#define XLAC_LIB_TEXT_REGEX_PROGRAM_H

#include "../Library/RegexTable.h"
#include "Syntax.h"

namespace xlac::regex {

/// The mask of the assertion that always holds, which is a plain jump.
constexpr int32_t everywhere = (1 << (REGEX_SIDES * REGEX_SIDES)) - 1;

/// A nondeterministic automaton: the edges of each state, in order of
/// preference. It starts in state 0.
using Program = std::vector<std::vector<regex_edge>>;

/// Group `savedGroups[i]` goes to the slots from `2 * (i + 1)`.
Expected<Program> buildProgram(const Node *root, ArrayRef<int32_t> savedGroups);

/// The program that matches the same texts from their end to their beginning.
/// It saves no groups, and its order of preference means nothing.
Program reverse(const Program &program);

/// The size in bytes that all matches have, if they have one.
std::optional<int32_t> getMatchSize(const Program &program);

} // namespace xlac::regex

#endif // XLAC_LIB_TEXT_REGEX_PROGRAM_H
