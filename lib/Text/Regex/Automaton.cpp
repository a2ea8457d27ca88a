//===- Automaton.cpp - Making a program deterministic ---------------------===//
//
// A state of the automaton is a list of threads that have just read a byte.
// They follow their other edges only when the next byte is known, since
// assertions need it. A match is therefore reported one byte late.
//
//===----------------------------------------------------------------------===//

#include "Automaton.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace xlac;
using namespace xlac::regex;

/// Enough for a few Unicode classes such as `\pL`.
static constexpr size_t maxCells = 1 << 17;
/// Edges followed and threads made, for one automaton.
static constexpr size_t maxWork = 1 << 23;

/// Whether the assertion `mask` treats `side` other than REGEX_OTHER.
static bool tellsApart(int32_t mask, int32_t side) {
  auto holds = [&](int32_t before, int32_t after) {
    return (mask & regex_between(before, after)) != 0;
  };
  for (int32_t other = 0; other < REGEX_SIDES; ++other)
    if (holds(side, other) != holds(REGEX_OTHER, other) ||
        holds(other, side) != holds(other, REGEX_OTHER))
      return true;
  return false;
}

Alphabet::Alphabet(const Program &program) {
  std::bitset<257> beginsRun;
  std::bitset<REGEX_SIDES> matters;
  for (ArrayRef<regex_edge> edges : program) {
    for (const regex_edge &edge : edges) {
      if (edge.kind == REGEX_BYTES)
        beginsRun.set(edge.low).set(edge.high + 1);
      else if (edge.kind == REGEX_ASSERT && edge.low != everywhere)
        for (int32_t side = 0; side < REGEX_SIDES; ++side)
          matters[side] = matters[side] || tellsApart(edge.low, side);
    }
  }
  for (int byte = 0; byte < 256; ++byte) {
    int32_t side = llvm::isAlnum(byte) || byte == '_' ? REGEX_WORD
                   : byte == '\n'                     ? REGEX_NEWLINE
                                                      : REGEX_OTHER;
    if (!matters[side])
      side = REGEX_OTHER;
    if (byte == 0 || beginsRun[byte] || side != sides.back())
      sides.push_back(side);
    columns[byte] = sides.size() - 1;
  }
  sides.push_back(matters[REGEX_NO_TEXT] ? REGEX_NO_TEXT : REGEX_OTHER);
}

namespace {
/// What some threads come to without reading a byte.
struct Closure {
  /// The edges that read one, in order of preference.
  SmallVector<const regex_edge *> reads;
  bool matches = false;
};

class ClosureFinder {
public:
  explicit ClosureFinder(const Program &program)
      : program(program), lastVisit(program.size(), 0) {}

  /// `sides` is the bit of an assertion's mask that applies.
  Closure find(ArrayRef<int32_t> threads, int32_t sides, bool stopsAtMatch) {
    ++visit;
    Closure closure;
    SmallVector<ArrayRef<regex_edge>> path;
    auto enter = [&](int32_t state) {
      if (std::exchange(lastVisit[state], visit) != visit)
        path.push_back(program[state]);
    };
    for (int32_t thread : threads) {
      for (enter(thread); !path.empty(); ++work) {
        if (path.back().empty()) {
          path.pop_back();
          continue;
        }
        const regex_edge &edge = path.back().consume_front();
        if (edge.kind == REGEX_BYTES) {
          closure.reads.push_back(&edge);
        } else if (edge.kind == REGEX_MATCH) {
          closure.matches = true;
          if (stopsAtMatch)
            return closure;
        } else if (edge.kind == REGEX_SAVE || (edge.low & sides)) {
          enter(edge.target);
        }
      }
    }
    return closure;
  }

  size_t work = 0;

private:
  const Program &program;
  std::vector<int32_t> lastVisit;
  int32_t visit = 0;
};

struct State {
  std::vector<int32_t> threads;
  int32_t before = REGEX_OTHER;
  /// Whether a new thread starts here, with the lowest preference.
  bool isSearching = false;
  auto operator<=>(const State &) const = default;
};

class AutomatonBuilder {
public:
  AutomatonBuilder(const Program &program, const Alphabet &alphabet, Goal goal)
      : alphabet(alphabet), isSearch(goal == Goal::PreferredMatch),
        finder(program), lastSeen(program.size(), 0) {}

  std::optional<Automaton> build() &&;

private:
  /// The index of the state's first cell.
  int32_t getRow(State state);
  /// Fills the cells of `row` whose columns make the side `after`.
  void fillCells(const State &state, int32_t after, int32_t row);
  bool isTooLarge() const {
    return automaton.cells.size() > maxCells || finder.work + work > maxWork;
  }

  const Alphabet &alphabet;
  bool isSearch;
  ClosureFinder finder;
  std::map<State, int32_t> rows;
  /// The keys of `rows`, in the order of the rows.
  std::vector<const State *> states;
  std::vector<int32_t> lastSeen;
  int32_t listCount = 0;
  size_t work = 0;
  Automaton automaton;
};
} // namespace

int32_t AutomatonBuilder::getRow(State state) {
  ++listCount;
  llvm::erase_if(state.threads, [&](int32_t thread) {
    return std::exchange(lastSeen[thread], listCount) == listCount;
  });
  if (!isSearch)
    llvm::sort(state.threads);
  if (state.threads.empty() && !state.isSearching)
    state = State();
  auto [entry, isNew] =
      rows.try_emplace(std::move(state), automaton.cells.size());
  if (isNew) {
    states.push_back(&entry->first);
    automaton.cells.resize(automaton.cells.size() + alphabet.sides.size());
  }
  return entry->second;
}

void AutomatonBuilder::fillCells(const State &state, int32_t after,
                                 int32_t row) {
  std::vector<int32_t> threads = state.threads;
  if (state.isSearching)
    threads.push_back(0);
  Closure closure =
      finder.find(threads, regex_between(state.before, after), isSearch);

  std::vector<std::vector<int32_t>> targets(alphabet.sides.size());
  for (const regex_edge *edge : closure.reads) {
    for (int32_t column = alphabet.columns[edge->low];
         column <= alphabet.columns[edge->high]; ++column, ++work)
      targets[column].push_back(edge->target);
    if (isTooLarge())
      return;
  }
  for (auto [column, side] : llvm::enumerate(alphabet.sides)) {
    if (side != after)
      continue;
    bool goesOn = state.isSearching && !closure.matches &&
                  column != size_t(alphabet.getLastColumn());
    int32_t next = getRow({std::move(targets[column]), after, goesOn});
    automaton.cells[row + column] = 2 * next + closure.matches;
  }
}

std::optional<Automaton> AutomatonBuilder::build() && {
  getRow(State());
  SmallVector<int32_t> sides;
  for (int32_t side = 0; side < REGEX_SIDES; ++side) {
    bool occurs = llvm::is_contained(alphabet.sides, side);
    if (occurs)
      sides.push_back(side);
    int32_t before = occurs ? side : REGEX_OTHER;
    automaton.starts[side] =
        getRow(isSearch ? State{{}, before, true} : State{{0}, before, false});
  }
  if (isSearch)
    automaton.lastIdle = *llvm::max_element(automaton.starts);

  for (size_t index = 1; index < states.size(); ++index) {
    for (int32_t after : sides)
      fillCells(*states[index], after, index * alphabet.sides.size());
    if (isTooLarge())
      return std::nullopt;
  }
  return std::move(automaton);
}

std::optional<Automaton> regex::buildAutomaton(const Program &program,
                                               const Alphabet &alphabet,
                                               Goal goal) {
  return AutomatonBuilder(program, alphabet, goal).build();
}

std::bitset<256> regex::findFirstBytes(const Program &program,
                                       const Alphabet &alphabet) {
  ClosureFinder finder(program);
  std::bitset<256> result;
  for (int32_t before : {REGEX_OTHER, REGEX_WORD, REGEX_NEWLINE}) {
    for (int32_t after : {REGEX_OTHER, REGEX_WORD, REGEX_NEWLINE}) {
      Closure closure = finder.find({0}, regex_between(before, after),
                                    /*stopsAtMatch=*/true);
      for (int byte = 0; byte < 256; ++byte) {
        auto reads = [&](const regex_edge *edge) {
          return edge->low <= byte && byte <= edge->high;
        };
        if (!result[byte] && alphabet.sides[alphabet.columns[byte]] == after)
          result[byte] = closure.matches || llvm::any_of(closure.reads, reads);
      }
    }
  }
  return result;
}
