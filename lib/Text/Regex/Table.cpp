//===- Table.cpp - Regular expressions, compiled to tables ----------------===//

#include "xlac/Text/Regex.h"

#include "Automaton.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cstring>

using namespace xlac;
using namespace xlac::regex;

namespace {
class TableWriter {
public:
  explicit TableWriter(const Program &program) : alphabet(program) {
    std::bitset<256> firstBytes = findFirstBytes(program, alphabet);
    header.first_byte = REGEX_NO_BYTE;
    for (auto [byte, column] : llvm::enumerate(alphabet.columns)) {
      header.bytes[byte] = column | alphabet.sides[column] << REGEX_SIDE_SHIFT;
      if (!firstBytes[byte])
        continue;
      header.bytes[byte] |= REGEX_CAN_BEGIN;
      header.first_byte =
          firstBytes.count() == 1 ? int32_t(byte) : REGEX_SEVERAL_BYTES;
    }
    header.last_column = alphabet.getLastColumn();
  }

  /// Gives the offset.
  int32_t append(ArrayRef<int32_t> part) {
    int32_t offset = words.size();
    llvm::append_range(words, part);
    return offset;
  }

  /// Fails if the automaton would be too large.
  bool addAutomaton(const Program &program, Goal goal, regex_automaton &place) {
    std::optional<Automaton> automaton =
        buildAutomaton(program, alphabet, goal);
    if (!automaton)
      return false;
    place.cells = append(automaton->cells);
    llvm::copy(automaton->starts, place.starts);
    place.last_idle = automaton->lastIdle;
    return true;
  }

  void addProgram(const Program &program, int32_t savedGroups) {
    header.state_count = program.size();
    header.slot_count = 2 * (1 + savedGroups);
    header.edges = words.size();
    std::vector<int32_t> firstEdges = {0};
    for (ArrayRef<regex_edge> edges : program) {
      for (const regex_edge &edge : edges)
        append({edge.kind, edge.low, edge.high, edge.target});
      firstEdges.push_back(firstEdges.back() + edges.size());
    }
    header.first_edges = append(firstEdges);
  }

  std::vector<int32_t> finish() && {
    std::memcpy(words.data(), &header, sizeof header);
    return std::move(words);
  }

  regex_table header = {};

private:
  Alphabet alphabet;
  std::vector<int32_t> words =
      std::vector<int32_t>(sizeof(regex_table) / sizeof(int32_t));
};

struct Rewrite {
  /// See `regex_table::rewrite`.
  std::vector<int32_t> words;
  SmallVector<int32_t> savedGroups;
};
} // namespace

/// Whether `group` always has the same ends as the match.
static bool isWholeMatch(int32_t group, const Node *root) {
  for (; root->kind == Node::Group; root = root->children.front())
    if (root->value == group)
      return true;
  return group == 0;
}

/// Gives nothing if RE2 would replace nothing. That is so if the rewrite names
/// a group that does not exist. A bad escape has the same effect on a single
/// replacement, while a global one uses what comes before it.
static std::optional<Rewrite>
parseRewrite(StringRef text, const Expression &expression, bool global) {
  Rewrite rewrite;
  std::optional<size_t> validWords;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\') {
      rewrite.words.push_back(uint8_t(text[i]));
      continue;
    }
    char escaped = ++i < text.size() ? text[i] : 0;
    int32_t group = escaped - '0';
    if (escaped == '\\') {
      rewrite.words.push_back('\\');
    } else if (!llvm::isDigit(escaped)) {
      validWords = validWords.value_or(rewrite.words.size());
    } else if (group > expression.groupCount) {
      return std::nullopt;
    } else if (isWholeMatch(group, expression.root)) {
      rewrite.words.push_back(~0);
    } else {
      SmallVector<int32_t> &saved = rewrite.savedGroups;
      int32_t index = llvm::find(saved, group) - saved.begin();
      if (index == int32_t(saved.size()))
        saved.push_back(group);
      rewrite.words.push_back(~(2 * (index + 1)));
    }
  }
  if (validWords && !global)
    return std::nullopt;
  rewrite.words.resize(validWords.value_or(rewrite.words.size()));
  return rewrite;
}

Expected<std::vector<int32_t>> xlac::compileRegexMatch(StringRef pattern) {
  Tree tree;
  Expected<Expression> expression = parse(pattern, tree);
  if (!expression)
    return expression.takeError();
  Expected<Program> program = buildProgram(expression->root, {});
  if (!program)
    return program.takeError();

  TableWriter writer(*program);
  if (!writer.addAutomaton(*program, Goal::AnchoredMatches,
                           writer.header.forward))
    writer.addProgram(*program, /*savedGroups=*/0);
  return std::move(writer).finish();
}

Expected<std::vector<int32_t>> xlac::compileRegexReplace(StringRef pattern,
                                                         StringRef rewriteText,
                                                         bool global) {
  Tree tree;
  Expected<Expression> expression = parse(pattern, tree);
  if (!expression)
    return expression.takeError();
  std::optional<Rewrite> parsed =
      parseRewrite(rewriteText, *expression, global);
  Rewrite rewrite = parsed.value_or(Rewrite());
  Expected<Program> program =
      buildProgram(expression->root, rewrite.savedGroups);
  if (!program)
    return program.takeError();
  if (!parsed)
    *program = Program(1); // It never matches.

  TableWriter writer(*program);
  regex_table &header = writer.header;
  header.rewrite = writer.append(rewrite.words);
  header.rewrite_size = rewrite.words.size();
  header.is_global = global;
  header.match_size = getMatchSize(*program).value_or(-1);
  bool findsBothEnds =
      writer.addAutomaton(*program, Goal::PreferredMatch, header.forward) &&
      (header.match_size >= 0 ||
       writer.addAutomaton(reverse(*program), Goal::AnchoredMatches,
                           header.backward));
  if (!findsBothEnds || !rewrite.savedGroups.empty())
    writer.addProgram(*program, rewrite.savedGroups.size());
  return std::move(writer).finish();
}

int64_t xlac::getRegexScratchBytes(ArrayRef<int32_t> table) {
  regex_table header;
  assert(table.size() * sizeof(int32_t) >= sizeof header && "not a table");
  std::memcpy(&header, table.data(), sizeof header);
  return int64_t(header.state_count) * regex_scratch_words(header.slot_count) *
         sizeof(uint64_t);
}
