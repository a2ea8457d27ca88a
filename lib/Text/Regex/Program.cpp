//===- Program.cpp - A regular expression as a graph over bytes -----------===//
//
// Thompson's construction turns the tree into instructions. Then each tree of
// two-way forks becomes one state with a list of edges.
//
// A thread dies when it comes to a state for the second time at one position.
// In a loop that can match nothing, the answer therefore depends on which
// instructions become states, and these are chosen as RE2 chooses them.
//
//===----------------------------------------------------------------------===//

#include "Program.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace xlac;
using namespace xlac::regex;

static constexpr size_t maxInstructions = 1 << 20;
static constexpr size_t maxEdges = 1 << 19;
/// Visits of instructions while states are formed.
static constexpr size_t maxVisits = 1 << 24;

namespace {
struct Instruction {
  enum Kind : uint8_t { Skip, Fork, Read, Assert, Save, Match };
  Kind kind;
  /// The mask of `Assert` or the slot of `Save`.
  int32_t value = 0;
  const Node *character = nullptr;
  /// The second is the way that a fork likes less.
  int32_t next[2] = {-1, -1};
};

/// Instructions whose ways out lead nowhere yet.
struct Fragment {
  int32_t entry;
  /// Each is an instruction and an index into its `next`.
  SmallVector<std::pair<int32_t, int>, 2> exits;
  bool canBeEmpty;
};

class InstructionBuilder {
public:
  explicit InstructionBuilder(ArrayRef<int32_t> savedGroups)
      : savedGroups(savedGroups) {}

  /// Gives the first instruction, or nothing if there are too many.
  std::optional<int32_t> build(const Node *root);

  std::vector<Instruction> instructions;

private:
  Fragment add(Instruction instruction) {
    int32_t index = instructions.size();
    instructions.push_back(instruction);
    return {index, {{index, 0}}, instruction.kind != Instruction::Read};
  }
  void connect(const Fragment &from, int32_t to) {
    for (auto [index, way] : from.exits)
      instructions[index].next[way] = to;
  }
  Fragment join(const Fragment &first, Fragment second) {
    connect(first, second.entry);
    return {first.entry, std::move(second.exits),
            first.canBeEmpty && second.canBeEmpty};
  }
  /// A fork that goes to `entry` or out.
  Fragment addFork(int32_t entry, bool prefersOut) {
    Fragment fork = add({Instruction::Fork});
    instructions.back().next[prefersOut] = entry;
    fork.exits.front().second = !prefersOut;
    return fork;
  }
  static void addExits(Fragment &to, Fragment from) {
    if (to.exits.size() < from.exits.size())
      std::swap(to.exits, from.exits);
    llvm::append_range(to.exits, from.exits);
  }
  Fragment addRepeat(const Node *node, Fragment body);
  Fragment addNode(const Node *node, MutableArrayRef<Fragment> children);

  ArrayRef<int32_t> savedGroups;
};

class StateBuilder {
public:
  StateBuilder(std::vector<Instruction> instructions, int32_t start)
      : instructions(std::move(instructions)), start(start),
        states(this->instructions.size(), -1),
        lastWalk(this->instructions.size(), 0) {}

  /// Gives nothing if the program is too large.
  std::optional<Program> build() &&;

private:
  int32_t bypassSkips(int32_t index);
  void addState(int32_t index);
  bool isState(int32_t index) const { return states[index] >= 0; }
  /// What forks lead to from `root`, in order of preference, themselves
  /// included. It does not go on from another state.
  SmallVector<int32_t> walk(int32_t root);
  void chooseStates();
  void addReadEdges(int32_t index, std::vector<regex_edge> &edges);
  bool isTooLarge() const { return visits > maxVisits || edgeCount > maxEdges; }

  std::vector<Instruction> instructions;
  int32_t start;
  /// The state that begins at each instruction, or -1.
  std::vector<int32_t> states;
  /// The instruction that begins each state.
  std::vector<int32_t> roots;
  std::vector<int32_t> lastWalk;
  int32_t walkCount = 0;
  size_t visits = 0;
  size_t edgeCount = 0;
  /// For the bytes of a character after the first.
  DenseMap<int32_t, int32_t> firstInnerStates;
  DenseMap<const Node *, ByteAutomaton> encodings;
  Program program;
};
} // namespace

Fragment InstructionBuilder::addRepeat(const Node *node, Fragment body) {
  if (node->kind != Node::Optional) {
    Fragment loop = addFork(body.entry, node->flags.isLazy);
    if (node->kind == Node::Star && !body.canBeEmpty) {
      connect(body, loop.entry);
      return loop;
    }
    // Any other star is (x+)?, so that an empty turn can leave the loop.
    body = join(body, std::move(loop));
    if (node->kind == Node::Plus)
      return body;
  }
  Fragment fork = addFork(body.entry, node->flags.isLazy);
  addExits(fork, std::move(body));
  return fork;
}

Fragment InstructionBuilder::addNode(const Node *node,
                                     MutableArrayRef<Fragment> children) {
  switch (node->kind) {
  case Node::Empty:
    return add({Instruction::Skip});
  case Node::Literal:
  case Node::Class:
  case Node::AnyByte:
    return add({.kind = Instruction::Read, .character = node});
  case Node::Assertion:
    return add({Instruction::Assert, node->value});
  case Node::Group: {
    const int32_t *saved = llvm::find(savedGroups, node->value);
    auto addEnd = [&](int32_t end) {
      if (saved == savedGroups.end())
        return add({Instruction::Assert, everywhere});
      int32_t slot = 2 * (saved - savedGroups.begin() + 1) + end;
      return add({Instruction::Save, slot});
    };
    Fragment opened = join(addEnd(0), std::move(children.front()));
    return join(opened, addEnd(1));
  }
  case Node::Sequence: {
    Fragment result = std::move(children.front());
    for (Fragment &child : children.drop_front())
      result = join(result, std::move(child));
    return result;
  }
  case Node::Choice: {
    Fragment result = std::move(children.front());
    for (Fragment &child : children.drop_front()) {
      result.entry =
          add({.kind = Instruction::Fork, .next = {result.entry, child.entry}})
              .entry;
      result.canBeEmpty |= child.canBeEmpty;
      addExits(result, std::move(child));
    }
    return result;
  }
  case Node::Star:
  case Node::Plus:
  case Node::Optional:
    return addRepeat(node, std::move(children.front()));
  case Node::Counted:
    break;
  }
  llvm_unreachable("a counted repeat is compiled in its plain form");
}

std::optional<int32_t> InstructionBuilder::build(const Node *root) {
  // Each has a node, and how many of its children are done.
  SmallVector<std::pair<const Node *, size_t>> path = {{root->plain, 0}};
  std::vector<Fragment> fragments;
  while (!path.empty()) {
    if (instructions.size() > maxInstructions)
      return std::nullopt;
    auto [node, done] = path.back();
    if (done < node->children.size()) {
      ++path.back().second;
      path.emplace_back(node->children[done]->plain, 0);
      continue;
    }
    path.pop_back();
    Fragment result = addNode(node, MutableArrayRef(fragments).take_back(done));
    fragments.resize(fragments.size() - done);
    fragments.push_back(std::move(result));
  }
  return join(fragments.front(), add({Instruction::Match})).entry;
}

int32_t StateBuilder::bypassSkips(int32_t index) {
  int32_t end = index;
  while (end >= 0 && instructions[end].kind == Instruction::Skip)
    end = instructions[end].next[0];
  while (index != end)
    index = std::exchange(instructions[index].next[0], end);
  return end;
}

void StateBuilder::addState(int32_t index) {
  if (isState(index))
    return;
  states[index] = roots.size();
  roots.push_back(index);
}

SmallVector<int32_t> StateBuilder::walk(int32_t root) {
  ++walkCount;
  SmallVector<int32_t> reached, pending = {root};
  while (!pending.empty()) {
    int32_t index = pending.pop_back_val();
    if (std::exchange(lastWalk[index], walkCount) == walkCount)
      continue;
    reached.push_back(index);
    const Instruction &instruction = instructions[index];
    if (instruction.kind == Instruction::Fork &&
        (index == root || !isState(index)))
      pending.append({instruction.next[1], instruction.next[0]});
  }
  visits += reached.size();
  return reached;
}

void StateBuilder::chooseStates() {
  addState(start);
  std::vector<SmallVector<int32_t, 2>> forksTo(instructions.size());
  for (auto [index, instruction] : llvm::enumerate(instructions)) {
    if (instruction.kind == Instruction::Fork) {
      for (int32_t next : instruction.next)
        forksTo[next].push_back(index);
    } else if (instruction.kind != Instruction::Skip &&
               instruction.kind != Instruction::Match) {
      addState(instruction.next[0]);
    }
  }

  // What several states reach becomes a state too, or each would have a copy.
  std::vector<int32_t> successors(roots.begin() + 1, roots.end());
  llvm::sort(successors, std::greater());
  for (int32_t root : successors) {
    if (isTooLarge())
      return;
    for (int32_t index : walk(root))
      if (!isState(index) && llvm::any_of(forksTo[index], [&](int32_t fork) {
            return lastWalk[fork] != walkCount;
          }))
        addState(index);
  }
}

void StateBuilder::addReadEdges(int32_t index, std::vector<regex_edge> &edges) {
  const Node *character = instructions[index].character;
  int32_t next = states[instructions[index].next[0]];
  if (character->kind == Node::AnyByte) {
    edges.push_back({REGEX_BYTES, 0, 0xff, next});
    return;
  }
  ByteAutomaton &encoding = encodings[character];
  if (encoding.empty())
    encoding = encodeAsUtf8(character->characters);

  auto [entry, isNew] = firstInnerStates.try_emplace(index, program.size());
  auto translate = [&](ArrayRef<ByteEdge> from, std::vector<regex_edge> &to) {
    for (auto [low, high, target] : from)
      to.push_back(
          {REGEX_BYTES, low, high, target ? entry->second + target - 1 : next});
  };
  if (isNew) {
    for (ArrayRef<ByteEdge> inner :
         ArrayRef(encoding).drop_front().drop_back()) {
      translate(inner, program.emplace_back());
      edgeCount += inner.size();
    }
  }
  translate(encoding.back(), edges);
}

std::optional<Program> StateBuilder::build() && {
  start = bypassSkips(start);
  for (Instruction &instruction : instructions)
    for (int32_t &next : instruction.next)
      next = bypassSkips(next);
  chooseStates();

  program.resize(roots.size());
  for (int32_t root : roots) {
    std::vector<regex_edge> edges;
    for (int32_t index : walk(root)) {
      const Instruction &instruction = instructions[index];
      if (index != root && isState(index))
        edges.push_back({REGEX_ASSERT, everywhere, 0, states[index]});
      else if (instruction.kind == Instruction::Read)
        addReadEdges(index, edges);
      else if (instruction.kind == Instruction::Match)
        edges.push_back({REGEX_MATCH, 0, 0, 0});
      else if (instruction.kind != Instruction::Fork)
        edges.push_back(
            {instruction.kind == Instruction::Save ? REGEX_SAVE : REGEX_ASSERT,
             instruction.value, 0, states[instruction.next[0]]});
      if (isTooLarge())
        return std::nullopt;
    }
    edgeCount += edges.size();
    program[states[root]] = std::move(edges);
  }
  return std::move(program);
}

Expected<Program> regex::buildProgram(const Node *root,
                                      ArrayRef<int32_t> savedGroups) {
  InstructionBuilder builder(savedGroups);
  if (std::optional<int32_t> start = builder.build(root))
    if (std::optional<Program> program =
            StateBuilder(std::move(builder.instructions), *start).build())
      return std::move(*program);
  return refuseAsTooLarge();
}

static int32_t swapSides(int32_t mask) {
  int32_t swapped = 0;
  for (int32_t one = 0; one < REGEX_SIDES; ++one)
    for (int32_t other = 0; other < REGEX_SIDES; ++other)
      if (mask & regex_between(one, other))
        swapped |= regex_between(other, one);
  return swapped;
}

Program regex::reverse(const Program &program) {
  // The states move up by one, to make room for a new start.
  Program reversed(program.size() + 1);
  reversed[1].push_back({REGEX_MATCH, 0, 0, 0});
  for (auto [state, edges] : llvm::enumerate(program)) {
    for (regex_edge edge : edges) {
      int32_t source = edge.kind == REGEX_MATCH ? 0 : edge.target + 1;
      if (edge.kind == REGEX_ASSERT)
        edge.low = swapSides(edge.low);
      else if (edge.kind != REGEX_BYTES)
        edge = {REGEX_ASSERT, everywhere, 0, 0};
      edge.target = state + 1;
      reversed[source].push_back(edge);
    }
  }
  return reversed;
}

std::optional<int32_t> regex::getMatchSize(const Program &program) {
  // The bytes read on the way to each state, and lastly to a match.
  std::vector<std::optional<int32_t>> sizes(program.size() + 1);
  sizes.front() = 0;
  for (SmallVector<int32_t> pending = {0}; !pending.empty();) {
    int32_t state = pending.pop_back_val();
    for (const regex_edge &edge : program[state]) {
      int32_t size = *sizes[state] + (edge.kind == REGEX_BYTES);
      bool isMatch = edge.kind == REGEX_MATCH;
      std::optional<int32_t> &known =
          isMatch ? sizes.back() : sizes[edge.target];
      if (known && *known != size)
        return std::nullopt;
      if (!known && !isMatch)
        pending.push_back(edge.target);
      known = size;
    }
  }
  return sizes.back();
}
