//===- CharacterClass.cpp - Sets of Unicode characters --------------------===//

#include "CharacterClass.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <map>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/uset.h>

using namespace xlac;
using namespace xlac::regex;

CharacterClass regex::unite(std::vector<Range> ranges) {
  llvm::sort(ranges, [](Range a, Range b) { return a.low < b.low; });
  CharacterClass result;
  for (Range range : ranges) {
    if (!result.empty() && range.low <= result.back().high + 1)
      result.back().high = std::max(result.back().high, range.high);
    else
      result.push_back(range);
  }
  return result;
}

CharacterClass regex::complement(ArrayRef<Range> characters) {
  CharacterClass result;
  int32_t next = 0;
  for (Range range : characters) {
    if (next < range.low)
      result.push_back({next, range.low - 1});
    next = range.high + 1;
  }
  if (next <= lastCharacter)
    result.push_back({next, lastCharacter});
  return result;
}

/// The first range that does not end before `character`.
static const Range *findRange(ArrayRef<Range> characters, int32_t character) {
  return llvm::partition_point(
      characters, [&](Range range) { return range.high < character; });
}

bool regex::contains(ArrayRef<Range> characters, int32_t character) {
  const Range *range = findRange(characters, character);
  return range != characters.end() && range->low <= character;
}

using CasePair = std::pair<int32_t, int32_t>;

/// All pairs of characters that differ only in case, sorted.
static std::vector<CasePair> listCasePairs() {
  std::map<int32_t, SmallVector<int32_t, 4>> byFolded;
  for (int32_t character = 0; character <= lastCharacter; ++character)
    if (int32_t folded = u_foldCase(character, U_FOLD_CASE_DEFAULT);
        folded != character)
      byFolded[folded].push_back(character);
  std::vector<CasePair> pairs;
  for (auto &[folded, cases] : byFolded) {
    cases.push_back(folded);
    for (int32_t one : cases)
      for (int32_t other : cases)
        if (one != other)
          pairs.emplace_back(one, other);
  }
  llvm::sort(pairs);
  return pairs;
}

CharacterClass regex::addOtherCases(ArrayRef<Range> characters) {
  static const std::vector<CasePair> pairs = listCasePairs();
  std::vector<Range> result = characters.vec();
  for (Range range : characters)
    for (auto pair = llvm::lower_bound(pairs, CasePair(range.low, 0));
         pair != pairs.end() && pair->first <= range.high; ++pair)
      if (pair->second < range.low || pair->second > range.high)
        result.push_back({pair->second, pair->second});
  return unite(std::move(result));
}

//===----------------------------------------------------------------------===//
// Classes with names
//===----------------------------------------------------------------------===//

/// Each two bytes of `ends` are a range.
static std::optional<CharacterClass> getAsciiClass(StringRef ends) {
  if (ends.empty())
    return std::nullopt;
  CharacterClass result;
  for (size_t i = 0; i < ends.size(); i += 2)
    result.push_back({ends[i], ends[i + 1]});
  return result;
}

std::optional<CharacterClass> regex::getPosixClass(StringRef name) {
  return getAsciiClass(llvm::StringSwitch<StringRef>(name)
                           .Case("alnum", "09AZaz")
                           .Case("alpha", "AZaz")
                           .Case("ascii", StringRef("\0\x7f", 2))
                           .Case("blank", "\t\t  ")
                           .Case("cntrl", StringRef("\0\x1f\x7f\x7f", 4))
                           .Case("digit", "09")
                           .Case("graph", "!~")
                           .Case("lower", "az")
                           .Case("print", " ~")
                           .Case("punct", "!/:@[`{~")
                           .Case("space", "\t\r  ")
                           .Case("upper", "AZ")
                           .Case("word", "09AZ__az")
                           .Case("xdigit", "09AFaf")
                           .Default(""));
}

std::optional<CharacterClass> regex::getPerlClass(char letter) {
  switch (letter) {
  case 'd':
    return getPosixClass("digit");
  case 's':
    return getAsciiClass("\t\n\f\r  ");
  case 'w':
    return getPosixClass("word");
  default:
    return std::nullopt;
  }
}

static std::optional<CharacterClass> getCharactersWith(UProperty property,
                                                       int32_t value) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUSetPointer set(uset_openEmpty());
  uset_applyIntPropertyValue(set.getAlias(), property, value, &status);
  CharacterClass result(uset_getItemCount(set.getAlias()));
  for (auto [index, range] : llvm::enumerate(result))
    uset_getItem(set.getAlias(), index, &range.low, &range.high, nullptr, 0,
                 &status);
  if (U_FAILURE(status) || result.empty())
    return std::nullopt;
  return result;
}

/// ICU takes many spellings of a value, and RE2 only one.
static std::optional<int32_t> findValue(UProperty property, StringRef name,
                                        UPropertyNameChoice spelling) {
  int32_t value = u_getPropertyValueEnum(property, name.str().c_str());
  if (value == UCHAR_INVALID_CODE ||
      name != u_getPropertyValueName(property, value, spelling))
    return std::nullopt;
  return value;
}

std::optional<CharacterClass> regex::getUnicodeClass(StringRef name) {
  if (name == "Any")
    return CharacterClass{{0, lastCharacter}};
  // RE2 has no class LC, and puts unassigned characters in no category or
  // script.
  if (name == "LC" || name == "Cn" || name == "Unknown")
    return std::nullopt;
  if (std::optional<int32_t> mask =
          findValue(UCHAR_GENERAL_CATEGORY_MASK, name, U_SHORT_PROPERTY_NAME))
    return getCharactersWith(UCHAR_GENERAL_CATEGORY_MASK,
                             *mask & ~U_GC_CN_MASK);
  if (std::optional<int32_t> script =
          findValue(UCHAR_SCRIPT, name, U_LONG_PROPERTY_NAME))
    return getCharactersWith(UCHAR_SCRIPT, *script);
  return std::nullopt;
}

bool regex::isAllowedInGroupName(int32_t character) {
  return U_GET_GC_MASK(character) &
         (U_GC_L_MASK | U_GC_NL_MASK | U_GC_MN_MASK | U_GC_MC_MASK |
          U_GC_ND_MASK | U_GC_PC_MASK);
}

//===----------------------------------------------------------------------===//
// UTF-8
//===----------------------------------------------------------------------===//

namespace {
/// Builds a tree over the bytes of characters in which equal subtrees are one.
class Encoder {
public:
  explicit Encoder(ArrayRef<Range> characters) : characters(characters) {}

  ByteAutomaton encode() && {
    std::vector<ByteEdge> edges;
    for (Range range : characters)
      if (range.low < 0x80)
        edges.push_back({range.low, std::min(range.high, 0x7f), 0});

    // If a class has all that is not ASCII, RE2 looks only at the lead byte and
    // counts the others. It then takes some overlong forms too.
    if (!characters.empty() && characters.back().low <= 0x80 &&
        characters.back().high == lastCharacter) {
      edges.push_back({0xc2, 0xdf, readAny(1)});
      edges.push_back({0xe0, 0xef, readAny(2)});
      edges.push_back({0xf0, 0xf4, readAny(3)});
    } else if (!characters.empty() && characters.back().high >= 0x80) {
      for (int32_t lead = 0xc2; lead <= 0xf4; ++lead) {
        int count = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
        int32_t least = count == 3 ? 0x10000 : count == 2 ? 0x800 : 0x80;
        addEdge(edges, lead, read(lead & (0x3f >> count), count, least));
      }
    }
    states.push_back(std::move(edges));
    return std::move(states);
  }

private:
  static void addEdge(std::vector<ByteEdge> &edges, int32_t byte,
                      std::optional<int32_t> target) {
    if (!target)
      return;
    if (!edges.empty() && edges.back().target == *target &&
        edges.back().high + 1 == byte)
      edges.back().high = byte;
    else
      edges.push_back({byte, byte, *target});
  }

  int32_t getState(const std::vector<ByteEdge> &edges) {
    auto [entry, isNew] = known.try_emplace(edges, states.size());
    if (isNew)
      states.push_back(edges);
    return entry->second;
  }

  /// The state that reads any `count` continuation bytes.
  int32_t readAny(int count) {
    return count ? getState({{0x80, 0xbf, readAny(count - 1)}}) : 0;
  }

  /// The state that reads the last `count` bytes of the characters that begin
  /// with the bits `prefix`. Below `least`, their form would be overlong.
  std::optional<int32_t> read(int32_t prefix, int count, int32_t least) {
    int32_t low = prefix << (6 * count);
    int32_t high = low + (1 << (6 * count)) - 1;
    const Range *range = findRange(characters, std::max(low, least));
    if (high < least || range == characters.end() || range->low > high)
      return std::nullopt;
    if (low >= std::max(least, range->low) && high <= range->high)
      return readAny(count);
    std::vector<ByteEdge> edges;
    for (int32_t bits = 0; bits < 64; ++bits)
      addEdge(edges, 0x80 | bits, read(prefix << 6 | bits, count - 1, least));
    return getState(edges);
  }

  ArrayRef<Range> characters;
  ByteAutomaton states = ByteAutomaton(1);
  std::map<std::vector<ByteEdge>, int32_t> known;
};
} // namespace

ByteAutomaton regex::encodeAsUtf8(ArrayRef<Range> characters) {
  return Encoder(characters).encode();
}
