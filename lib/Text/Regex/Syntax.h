//===- Syntax.h - The tree of a regular expression ------------------------===//

#ifndef XLAC_LIB_TEXT_REGEX_SYNTAX_H
#define XLAC_LIB_TEXT_REGEX_SYNTAX_H

#include "CharacterClass.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Allocator.h"

namespace xlac::regex {

/// What `(?imsU)` sets.
struct Flags {
  bool ignoresCase = false;
  bool isMultiline = false;
  bool dotMatchesNewline = false;
  bool isLazy = false;
  bool operator==(const Flags &) const = default;
};

/// The `max` of a repeat that has none.
constexpr int32_t unbounded = -1;

struct Node {
  enum Kind : uint8_t {
    Empty,
    Literal, ///< One character, or an ASCII letter in both cases.
    Class,
    AnyByte,
    Assertion,
    Group,
    Sequence,
    Choice,
    Star,
    Plus,
    Optional,
    Counted,
  };

  Kind kind;
  /// Of a repeat. A literal has only `ignoresCase`.
  Flags flags = {};
  /// The number of a group, or the mask of an assertion.
  int32_t value = 0;
  int32_t min = 0;
  int32_t max = 0;
  /// The greatest product of the counts of nested repeats, this one included.
  int32_t copies = 1;
  ArrayRef<Range> characters = {};
  ArrayRef<const Node *> children = {};
  /// What to compile in place of this node. It is never `Counted`.
  const Node *plain = nullptr;
};

/// Makes and owns nodes. It rewrites them as RE2 does, since that shows in the
/// answers: which path wins through a loop that can match nothing depends on
/// the shape of the program.
class Tree {
public:
  const Node *getEmpty() { return add({Node::Empty}); }
  const Node *getAnyByte() { return add({Node::AnyByte}); }
  const Node *getAssertion(int32_t mask);
  const Node *getCharacters(ArrayRef<Range> characters, Flags flags);
  const Node *getGroup(int32_t number, const Node *body);
  const Node *getSequence(ArrayRef<const Node *> parts);
  const Node *getChoice(ArrayRef<const Node *> options);
  /// `kind` is `Star`, `Plus` or `Optional`.
  const Node *getRepeat(Node::Kind kind, const Node *body, Flags flags);
  const Node *getCounted(const Node *body, int32_t min, int32_t max,
                         Flags flags);

  size_t getBytes() const { return allocator.getBytesAllocated(); }

private:
  /// The parts of a sequence that is one option of a choice.
  using Option = ArrayRef<const Node *>;

  Node *add(Node node);
  Node *addParent(Node::Kind kind, ArrayRef<const Node *> children);
  const Node *expand(const Node *body, int32_t min, int32_t max, Flags flags);
  const Node *factor(ArrayRef<Option> options, int depth);
  const Node *mergeCharacters(ArrayRef<const Node *> options);

  llvm::BumpPtrAllocator allocator;
};

struct Expression {
  const Node *root;
  int32_t groupCount;
};

Expected<Expression> parse(StringRef pattern, Tree &tree);

/// The refusal of a pattern that is beyond some limit on size.
Error refuseAsTooLarge();

} // namespace xlac::regex

#endif // XLAC_LIB_TEXT_REGEX_SYNTAX_H
