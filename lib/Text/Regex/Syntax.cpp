//===- Syntax.cpp - The tree of a regular expression ----------------------===//

#include "Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <set>

using namespace xlac;
using namespace xlac::regex;

/// Factoring recurses, and leaves the options as they are below this depth.
static constexpr int maxFactoringDepth = 64;

Node *Tree::add(Node node) {
  if (!node.characters.empty())
    node.characters = node.characters.copy(allocator);
  if (!node.children.empty())
    node.children = node.children.copy(allocator);
  for (const Node *child : node.children)
    node.copies = std::max(node.copies, child->copies);
  Node *added = new (allocator) Node(node);
  added->plain = added;
  return added;
}

Node *Tree::addParent(Node::Kind kind, ArrayRef<const Node *> children) {
  return add({.kind = kind, .children = children});
}

const Node *Tree::getAssertion(int32_t mask) {
  return add({.kind = Node::Assertion, .value = mask});
}

const Node *Tree::getCharacters(ArrayRef<Range> characters, Flags flags) {
  Node node = {.kind = Node::Class, .characters = characters};
  if (characters.empty())
    return add(node);
  int32_t first = characters.front().low;
  int32_t lower = first - 'A' + 'a';
  bool isLetter = first >= 'A' && first <= 'Z' &&
                  characters.equals({{first, first}, {lower, lower}});
  if (isLetter || first == characters.back().high) {
    node.kind = Node::Literal;
    node.flags.ignoresCase = isLetter || flags.ignoresCase;
  }
  return add(node);
}

const Node *Tree::getGroup(int32_t number, const Node *body) {
  return add({.kind = Node::Group, .value = number, .children = body});
}

/// `nodes`, with the children of each node of `kind` in its place.
static SmallVector<const Node *> flatten(Node::Kind kind,
                                         ArrayRef<const Node *> nodes) {
  SmallVector<const Node *> result;
  for (const Node *node : nodes) {
    if (node->kind == kind)
      llvm::append_range(result, node->children);
    else
      result.push_back(node);
  }
  return result;
}

const Node *Tree::getSequence(ArrayRef<const Node *> parts) {
  if (parts.size() <= 1)
    return parts.empty() ? getEmpty() : parts.front();
  return addParent(Node::Sequence, flatten(Node::Sequence, parts));
}

//===----------------------------------------------------------------------===//
// Repeats
//===----------------------------------------------------------------------===//

static bool isRepeat(const Node *node, Flags flags) {
  return llvm::is_contained({Node::Star, Node::Plus, Node::Optional},
                            node->kind) &&
         node->flags == flags;
}

const Node *Tree::getRepeat(Node::Kind kind, const Node *body, Flags flags) {
  // A repeat of a repeat is that repeat, or else a star.
  if (isRepeat(body, flags)) {
    if (body->kind == kind)
      return body;
    kind = Node::Star;
    body = body->children.front();
  }
  Node *node = add({.kind = kind, .flags = flags, .children = body});
  const Node *plain = body->plain;
  if (plain->kind == Node::Empty ||
      (plain->kind == kind && plain->flags == flags))
    node->plain = plain;
  return node;
}

const Node *Tree::expand(const Node *body, int32_t min, int32_t max,
                         Flags flags) {
  if (body->kind == Node::Empty || max == 0)
    return getEmpty();
  SmallVector<const Node *> parts(min, body);
  if (max == unbounded) {
    if (min == 0)
      return getRepeat(Node::Star, body, flags);
    parts.back() = getRepeat(Node::Plus, body, flags);
  } else if (max > min) {
    // Nested as (x(x(x)?)?)?, a text can take only one path.
    const Node *rest = getRepeat(Node::Optional, body, flags);
    for (int32_t i = min + 1; i < max; ++i)
      rest = getRepeat(Node::Optional, addParent(Node::Sequence, {body, rest}),
                       flags);
    parts.push_back(rest);
  }
  return parts.size() == 1 ? parts.front() : addParent(Node::Sequence, parts);
}

const Node *Tree::getCounted(const Node *body, int32_t min, int32_t max,
                             Flags flags) {
  Node *node = add({.kind = Node::Counted,
                    .flags = flags,
                    .min = min,
                    .max = max,
                    .children = body});
  node->copies *= std::max({min, max, 1});
  node->plain = expand(body->plain, min, max, flags)->plain;
  return node;
}

//===----------------------------------------------------------------------===//
// Choices
//===----------------------------------------------------------------------===//

static bool isCharacter(const Node *node) {
  return node->kind == Node::Literal || node->kind == Node::Class;
}

/// Whether the two are equal and can match in only one way, so that options
/// which begin with them can share one.
static bool canShare(const Node *a, const Node *b) {
  if (a->kind == Node::Counted && b->kind == Node::Counted) {
    if (a->min != a->max || b->min != b->max || a->min != b->min ||
        a->flags.isLazy != b->flags.isLazy)
      return false;
    a = a->children.front();
    b = b->children.front();
  }
  return (isCharacter(a) || a->kind == Node::AnyByte ||
          a->kind == Node::Assertion) &&
         a->kind == b->kind && a->flags == b->flags && a->value == b->value &&
         a->characters == b->characters;
}

/// The characters of a class, one by one.
static SmallVector<int32_t> listCharacters(ArrayRef<Range> characters) {
  SmallVector<int32_t> result;
  for (Range range : characters)
    llvm::append_range(result, llvm::seq_inclusive(range.low, range.high));
  return result;
}

const Node *Tree::mergeCharacters(ArrayRef<const Node *> options) {
  static const SmallVector<int32_t> letters =
      listCharacters(addOtherCases(Range{'a', 'z'}));
  std::vector<Range> ranges;
  std::set<int32_t> lettersSoFar;
  for (const Node *option : options) {
    if (option->kind != Node::Literal || option->characters.size() == 1) {
      llvm::append_range(ranges, option->characters);
      for (int32_t letter : letters)
        if (contains(option->characters, letter))
          lettersSoFar.insert(letter);
      continue;
    }
    // RE2 folds a letter in both cases anew. It goes round the cases upwards
    // from the lower one, and stops at one that the class has. So `a|[Aa]` does
    // not match "A", and `x|[Kk]` matches the Kelvin sign.
    SmallVector<int32_t> cases =
        listCharacters(addOtherCases(option->characters));
    std::rotate(cases.begin(), cases.begin() + 1, cases.end());
    for (int32_t letter : cases) {
      if (!lettersSoFar.insert(letter).second)
        break;
      ranges.push_back({letter, letter});
    }
  }
  return add({.kind = Node::Class, .characters = unite(std::move(ranges))});
}

const Node *Tree::factor(ArrayRef<Option> options, int depth) {
  // Neighbours that begin alike share their beginning.
  SmallVector<const Node *> factored;
  while (!options.empty()) {
    Option first = options.front();
    size_t count = 1;
    auto sharesPart = [&](Option other, size_t index) {
      return index < std::min(first.size(), other.size()) &&
             canShare(first[index], other[index]);
    };
    while (depth < maxFactoringDepth && count < options.size() &&
           sharesPart(options[count], 0))
      ++count;
    ArrayRef<Option> run = options.take_front(count);
    options = options.drop_front(count);
    if (count == 1) {
      factored.push_back(getSequence(first));
      continue;
    }

    size_t shared = 1;
    while (llvm::all_of(run, [&](Option o) { return sharesPart(o, shared); }))
      ++shared;
    SmallVector<Option> rests;
    for (Option option : run)
      rests.push_back(option.drop_front(shared));
    SmallVector<const Node *> parts(first.take_front(shared));
    parts.push_back(factor(rests, depth + 1));
    factored.push_back(addParent(Node::Sequence, parts));
  }

  // Neighbours of one character each become a class.
  SmallVector<const Node *> merged;
  for (ArrayRef<const Node *> rest = factored; !rest.empty();) {
    size_t count = std::max<size_t>(rest.take_while(isCharacter).size(), 1);
    merged.push_back(count == 1 ? rest.front()
                                : mergeCharacters(rest.take_front(count)));
    rest = rest.drop_front(count);
  }
  return merged.size() == 1 ? merged.front() : addParent(Node::Choice, merged);
}

const Node *Tree::getChoice(ArrayRef<const Node *> options) {
  if (options.size() == 1)
    return options.front();
  SmallVector<const Node *> nodes = flatten(Node::Choice, options);
  SmallVector<Option> sequences;
  for (const Node *const &node : nodes)
    sequences.push_back(node->kind == Node::Sequence ? node->children
                                                     : Option(node));
  return factor(sequences, 0);
}
