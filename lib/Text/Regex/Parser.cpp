//===- Parser.cpp - Reading RE2's syntax ----------------------------------===//
//
// Open groups are kept in a list, so nesting takes no stack.
//
//===----------------------------------------------------------------------===//

#include "../Library/RegexTable.h"
#include "Syntax.h"

#include "xlac/Support/Error.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace xlac;
using namespace xlac::regex;

/// RE2's limit on a count, and on the product of nested counts.
static constexpr int32_t maxCopies = 1000;
static constexpr size_t maxPatternBytes = 1 << 20;
static constexpr size_t maxTreeBytes = 64 << 20;
/// Of all classes together, before they are merged.
static constexpr size_t maxRanges = 1 << 21;

Error regex::refuseAsTooLarge() {
  return refusal("the regular expression is too large");
}

/// Takes a character off `text`, which is not empty. As in RE2, a surrogate is
/// well formed.
static std::optional<int32_t> takeUtf8(StringRef &text) {
  uint8_t lead = text.front();
  size_t size = lead < 0x80 ? 1 : llvm::countl_one(lead);
  if ((lead >= 0x80 && size == 1) || size > 4 || size > text.size())
    return std::nullopt;
  int32_t character = size == 1 ? lead : lead & (0x7f >> size);
  for (uint8_t byte : text.slice(1, size).bytes()) {
    if ((byte & 0xc0) != 0x80)
      return std::nullopt;
    character = character << 6 | (byte & 0x3f);
  }
  constexpr int32_t least[] = {0, 0x80, 0x800, 0x10000};
  if (character < least[size - 1] || character > lastCharacter)
    return std::nullopt;
  text = text.drop_front(size);
  return character;
}

/// Takes a count off `text`. With a leading zero or ten digits it is none.
static bool takeCount(StringRef &text, int32_t &count) {
  StringRef digits = text.take_while(llvm::isDigit);
  text = text.drop_front(digits.size());
  return digits.size() < 10 && (digits.size() < 2 || digits[0] != '0') &&
         !digits.getAsInteger(10, count);
}

/// Takes `{n}`, `{n,}` or `{n,m}` off `text`, if it begins with one.
static bool takeCounts(StringRef &text, int32_t &min, int32_t &max) {
  StringRef rest = text;
  if (!rest.consume_front("{") || !takeCount(rest, min))
    return false;
  max = min;
  if (rest.consume_front(",")) {
    max = unbounded;
    if (!rest.starts_with("}") && !takeCount(rest, max))
      return false;
  }
  if (!rest.consume_front("}"))
    return false;
  text = rest;
  return true;
}

namespace {
class Parser {
public:
  Parser(StringRef pattern, Tree &tree)
      : pattern(pattern), rest(pattern), lastPosixEnd(pattern.rfind(":]")),
        tree(tree) {}

  Expected<Expression> parse();

private:
  struct OpenGroup {
    size_t start = 0;
    int32_t number = 0; ///< 0 if it does not capture.
    Flags outerFlags = {};
    SmallVector<const Node *, 0> options = {};
    SmallVector<const Node *, 0> parts = {};
  };

  size_t getPosition() const { return pattern.size() - rest.size(); }
  /// Blames the text from `start` up to the current position.
  Error refuse(const Twine &cause, size_t start) const;
  Error checkSize() const;
  /// The pattern has been checked to be UTF-8. Gives -1 at its end.
  int32_t take() { return rest.empty() ? -1 : *takeUtf8(rest); }

  void push(const Node *node) { groups.back().parts.push_back(node); }
  void pushLiteral(int32_t character);
  void pushAssertion(function_ref<bool(int32_t before, int32_t after)> holds);
  void pushStart(bool ofLine);
  void pushEnd(bool ofLine);
  void endOption();
  const Node *closeGroup();

  /// Sets `isRepeat` if that is what it read.
  Error parseRepeat(bool &isRepeat);
  Error parseItem();
  Error parseGroupStart(size_t start);
  Error parseFlags(size_t start);
  Error parseBackslash();
  Error parseBrackets(size_t start);
  Expected<int32_t> parseCharacter();
  /// Gives null, and reads nothing, if no class with a name comes next.
  Expected<const CharacterClass *> parseNamedClass(bool isInBrackets);

  StringRef pattern;
  StringRef rest;
  size_t lastPosixEnd;
  Tree &tree;
  Flags flags;
  std::vector<OpenGroup> groups = std::vector<OpenGroup>(1);
  int32_t groupCount = 0;
  size_t rangeCount = 0;
  /// By their spelling, and whether case is ignored.
  std::map<std::pair<StringRef, bool>, CharacterClass> namedClasses;
};
} // namespace

Error Parser::refuse(const Twine &cause, size_t start) const {
  std::string culprit;
  for (char c : pattern.slice(start, getPosition()).take_front(40))
    culprit += llvm::isPrint(c) ? std::string(1, c)
                                : "\\x" + llvm::toHex(StringRef(&c, 1));
  return refusal("the regular expression has " + cause + " at byte " +
                 Twine(start) + ": '" + culprit + "'");
}

Error Parser::checkSize() const {
  if (pattern.size() > maxPatternBytes || tree.getBytes() > maxTreeBytes ||
      rangeCount > maxRanges)
    return refuseAsTooLarge();
  return Error::success();
}

void Parser::pushLiteral(int32_t character) {
  CharacterClass characters = {{character, character}};
  push(tree.getCharacters(
      flags.ignoresCase ? addOtherCases(characters) : characters, flags));
}

void Parser::pushAssertion(function_ref<bool(int32_t, int32_t)> holds) {
  int32_t mask = 0;
  for (int32_t before = 0; before < REGEX_SIDES; ++before)
    for (int32_t after = 0; after < REGEX_SIDES; ++after)
      if (holds(before, after))
        mask |= regex_between(before, after);
  push(tree.getAssertion(mask));
}

void Parser::pushStart(bool ofLine) {
  pushAssertion([&](int32_t before, int32_t) {
    return before == REGEX_NO_TEXT || (ofLine && before == REGEX_NEWLINE);
  });
}

void Parser::pushEnd(bool ofLine) {
  pushAssertion([&](int32_t, int32_t after) {
    return after == REGEX_NO_TEXT || (ofLine && after == REGEX_NEWLINE);
  });
}

void Parser::endOption() {
  OpenGroup &group = groups.back();
  group.options.push_back(tree.getSequence(group.parts));
  group.parts.clear();
}

const Node *Parser::closeGroup() {
  endOption();
  OpenGroup group = std::move(groups.back());
  groups.pop_back();
  flags = group.outerFlags;
  const Node *body = tree.getChoice(group.options);
  return group.number ? tree.getGroup(group.number, body) : body;
}

Expected<Expression> Parser::parse() {
  while (!rest.empty()) {
    if (!takeUtf8(rest)) {
      rest = rest.drop_front();
      return refuse("invalid UTF-8", getPosition() - 1);
    }
  }
  rest = pattern;

  for (bool followsRepeat = false; !rest.empty();) {
    size_t start = getPosition();
    bool isRepeat = false;
    if (Error error = checkSize())
      return error;
    if (Error error = parseRepeat(isRepeat))
      return error;
    if (isRepeat && followsRepeat)
      return refuse("a repeat of a repeat", start);
    if (!isRepeat)
      if (Error error = parseItem())
        return error;
    followsRepeat = isRepeat;
  }
  if (groups.size() > 1)
    return refuse("an unclosed group", groups.back().start);
  return Expression{closeGroup(), groupCount};
}

Error Parser::parseRepeat(bool &isRepeat) {
  size_t start = getPosition();
  Node::Kind kind = Node::Counted;
  int32_t min = 0, max = 0;
  if (rest.consume_front("*"))
    kind = Node::Star;
  else if (rest.consume_front("+"))
    kind = Node::Plus;
  else if (rest.consume_front("?"))
    kind = Node::Optional;
  else if (!takeCounts(rest, min, max))
    return Error::success();
  isRepeat = true;
  Flags repeatFlags = flags;
  repeatFlags.isLazy ^= rest.consume_front("?");

  if (groups.back().parts.empty())
    return refuse("nothing to repeat", start);
  const Node *&body = groups.back().parts.back();
  if (kind != Node::Counted) {
    body = tree.getRepeat(kind, body, repeatFlags);
    return Error::success();
  }
  if (max != unbounded && max < min)
    return refuse("counts in the wrong order", start);
  if (std::max(min, max) > maxCopies / body->copies)
    return refuse("more than " + Twine(maxCopies) + " repetitions", start);
  body = tree.getCounted(body, min, max, repeatFlags);
  return Error::success();
}

Error Parser::parseItem() {
  if (rest.starts_with("\\"))
    return parseBackslash();
  size_t start = getPosition();
  switch (int32_t character = take()) {
  case '(':
    return parseGroupStart(start);
  case '[':
    return parseBrackets(start);
  case ')':
    if (groups.size() == 1)
      return refuse("an unopened group", start);
    push(closeGroup());
    break;
  case '|':
    endOption();
    break;
  case '^':
    pushStart(flags.isMultiline);
    break;
  case '$':
    pushEnd(flags.isMultiline);
    break;
  case '.':
    push(tree.getCharacters(flags.dotMatchesNewline
                                ? complement({})
                                : complement(Range{'\n', '\n'}),
                            flags));
    break;
  default:
    pushLiteral(character);
  }
  return Error::success();
}

Error Parser::parseGroupStart(size_t start) {
  if (rest.consume_front("?P<")) {
    int32_t character = take();
    do {
      if (character < 0 || !isAllowedInGroupName(character))
        return refuse("an invalid group name", start);
      character = take();
    } while (character != '>');
  } else if (rest.consume_front("?")) {
    return parseFlags(start);
  }
  groups.push_back({start, ++groupCount, flags});
  return Error::success();
}

Error Parser::parseFlags(size_t start) {
  Flags outerFlags = flags;
  bool value = true;
  for (int32_t previous = 0;;) {
    int32_t character = take();
    if (character == 'i') {
      flags.ignoresCase = value;
    } else if (character == 'm') {
      flags.isMultiline = value;
    } else if (character == 's') {
      flags.dotMatchesNewline = value;
    } else if (character == 'U') {
      flags.isLazy = value;
    } else if (character == '-' && value) {
      value = false;
    } else if ((character == ':' || character == ')') && previous != '-') {
      if (character == ':')
        groups.push_back({start, 0, outerFlags});
      return Error::success();
    } else {
      return refuse("an unknown flag or kind of group", start);
    }
    previous = character;
  }
}

Error Parser::parseBackslash() {
  if (rest.starts_with("\\b") || rest.starts_with("\\B")) {
    bool isBoundary = rest[1] == 'b';
    rest = rest.drop_front(2);
    pushAssertion([&](int32_t before, int32_t after) {
      return ((before == REGEX_WORD) != (after == REGEX_WORD)) == isBoundary;
    });
  } else if (rest.consume_front("\\A")) {
    pushStart(/*ofLine=*/false);
  } else if (rest.consume_front("\\z")) {
    pushEnd(/*ofLine=*/false);
  } else if (rest.consume_front("\\C")) {
    push(tree.getAnyByte());
  } else if (rest.consume_front("\\Q")) {
    while (!rest.empty() && !rest.consume_front("\\E"))
      pushLiteral(take());
  } else {
    Expected<const CharacterClass *> named =
        parseNamedClass(/*isInBrackets=*/false);
    if (!named)
      return named.takeError();
    if (*named) {
      push(tree.getCharacters(**named, flags));
      return Error::success();
    }
    Expected<int32_t> character = parseCharacter();
    if (!character)
      return character.takeError();
    pushLiteral(*character);
  }
  return Error::success();
}

Error Parser::parseBrackets(size_t start) {
  bool isNegated = rest.consume_front("^");
  std::vector<Range> ranges;
  // A bracket that comes first stands for itself.
  do {
    if (rest.empty())
      return refuse("an unclosed class", start);
    if (Error error = checkSize())
      return error;
    Expected<const CharacterClass *> named =
        parseNamedClass(/*isInBrackets=*/true);
    if (!named)
      return named.takeError();
    if (*named) {
      llvm::append_range(ranges, **named);
      continue;
    }

    size_t rangeStart = getPosition();
    Range range;
    if (Error error = parseCharacter().moveInto(range.low))
      return error;
    range.high = range.low;
    if (rest.size() >= 2 && rest[1] != ']' && rest.consume_front("-"))
      if (Error error = parseCharacter().moveInto(range.high))
        return error;
    if (range.high < range.low)
      return refuse("a range in the wrong order", rangeStart);
    ranges.push_back(range);
  } while (!rest.consume_front("]"));

  CharacterClass characters = unite(std::move(ranges));
  if (flags.ignoresCase)
    characters = addOtherCases(characters);
  push(tree.getCharacters(isNegated ? complement(characters) : characters,
                          flags));
  return Error::success();
}

Expected<int32_t> Parser::parseCharacter() {
  size_t start = getPosition();
  if (!rest.consume_front("\\"))
    return take();

  // One digit other than 0 would be a back reference.
  StringRef octal =
      rest.take_front(3).take_while([](char c) { return c >= '0' && c < '8'; });
  uint32_t code = 0;
  if ((octal.size() > 1 || octal == "0") && !octal.getAsInteger(8, code)) {
    rest = rest.drop_front(octal.size());
    return code;
  }

  int32_t character = take();
  if (character == 'x') {
    bool hasBraces = rest.consume_front("{");
    StringRef digits =
        (hasBraces ? rest : rest.take_front(2)).take_while(llvm::isHexDigit);
    rest = rest.drop_front(digits.size());
    if ((hasBraces ? rest.consume_front("}") : digits.size() == 2) &&
        !digits.getAsInteger(16, code) && code <= lastCharacter)
      return code;
  } else if (character >= 0 && character < 0x80) {
    if (!llvm::isAlnum(character))
      return character;
    if (size_t index = StringRef("afnrtv").find(character);
        index != StringRef::npos)
      return "\a\f\n\r\t\v"[index];
  }
  return refuse("an invalid escape", start);
}

Expected<const CharacterClass *> Parser::parseNamedClass(bool isInBrackets) {
  size_t start = getPosition();
  char letter = rest.size() >= 2 && rest[0] == '\\' ? rest[1] : 0;
  bool isNegated = llvm::isUpper(letter);
  letter = llvm::toLower(letter);
  StringRef name;
  if (isInBrackets && rest.starts_with("[:") &&
      lastPosixEnd != StringRef::npos && lastPosixEnd >= start + 2) {
    std::tie(name, rest) = rest.drop_front(2).split(":]");
    isNegated = name.consume_front("^");
  } else if (letter == 'p') {
    rest = rest.drop_front(2);
    if (rest.starts_with("{") && rest.contains('}')) {
      std::tie(name, rest) = rest.drop_front().split('}');
      isNegated ^= name.consume_front("^");
    } else {
      take();
      name = pattern.slice(start + 2, getPosition());
    }
  } else if (getPerlClass(letter)) {
    rest = rest.drop_front(2);
  } else {
    return nullptr;
  }

  auto [entry, isNew] = namedClasses.try_emplace(
      {pattern.slice(start, getPosition()), flags.ignoresCase});
  CharacterClass &result = entry->second;
  if (isNew) {
    std::optional<CharacterClass> found = letter == 'p' ? getUnicodeClass(name)
                                          : letter      ? getPerlClass(letter)
                                                        : getPosixClass(name);
    if (!found)
      return refuse("an unknown class", start);
    result = flags.ignoresCase ? addOtherCases(*found) : *found;
    if (isNegated)
      result = complement(result);
  }
  rangeCount += result.size();
  return &result;
}

Expected<Expression> regex::parse(StringRef pattern, Tree &tree) {
  return Parser(pattern, tree).parse();
}
