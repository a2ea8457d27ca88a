//===- Functions.cpp - What is known about each text function -------------===//

#include "xlac/Text/Functions.h"

#include "xlac/Support/Error.h"
#include "xlac/Text/CaseTable.h"
#include "xlac/Text/Regex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <mutex>

using namespace mlir;
using namespace xlac;

using Options = ArrayRef<Attribute>;

static int64_t getNumber(Attribute option) {
  return cast<IntegerAttr>(option).getInt();
}

static void append(TextTable &table, int64_t number) {
  llvm::append_range(table.words,
                     llvm::bit_cast<std::array<int32_t, 2>>(number));
}

/// An array of int64_t.
static Expected<TextTable> packNumbers(Options options) {
  TextTable table;
  for (Attribute option : options)
    append(table, getNumber(option));
  return table;
}

/// The same, after their count.
static Expected<TextTable> packCounted(Options options) {
  TextTable table;
  append(table, std::ssize(options));
  for (Attribute option : options)
    append(table, getNumber(option));
  return table;
}

static Expected<TextTable> packFormat(Options options) {
  TextTable table;
  for (Attribute option : options)
    table.words.push_back(static_cast<int32_t>(getNumber(option)));
  return table;
}

static Expected<TextTable> packCases(Options options) {
  return TextTable{makeCaseTable(/*upper=*/getNumber(options[0]) != 0)};
}

static Expected<TextTable> packRegex(Expected<std::vector<int32_t>> words) {
  if (!words)
    return words.takeError();
  int64_t scratchBytes = getRegexScratchBytes(*words);
  return TextTable{std::move(*words), scratchBytes};
}

static Expected<TextTable> packMatch(Options options) {
  return packRegex(compileRegexMatch(cast<StringAttr>(options[0])));
}

static Expected<TextTable> packReplace(Options options) {
  return packRegex(compileRegexReplace(cast<StringAttr>(options[0]),
                                       cast<StringAttr>(options[1]),
                                       getNumber(options[2]) != 0));
}

#define XLAC_TEXT_FUNCTION(name, ...)                                          \
  extern "C" void xlac_text_##name(const xlac_text_call *);
#include "xlac/Text/Functions.def"

static constexpr TextFunction functions[] = {
#define XLAC_TEXT_FUNCTION(name, inputs, result, options, kind, pack)          \
  {#name, inputs,          DType::result, options, TextFunction::kind,         \
   pack,  xlac_text_##name},
#include "xlac/Text/Functions.def"
};

const TextFunction *TextFunction::find(StringRef name) {
  const auto *found = llvm::find_if(
      functions, [&](const TextFunction &other) { return other.name == name; });
  return found == std::end(functions) ? nullptr : found;
}

SmallVector<TextFunction::Input> TextFunction::getInputs() const {
  SmallVector<StringRef> words;
  llvm::SplitString(inputs, words);
  return llvm::map_to_vector(words, [](StringRef word) {
    std::optional<int64_t> rank;
    if (word.consume_back("[]"))
      rank = 0;
    else if (word.consume_back("[*]"))
      rank = 1;
    return Input{parseDType(word).value(), rank};
  });
}

static bool haveKinds(Options options, StringRef kinds) {
  bool takesMore = kinds.consume_back("*");
  for (Attribute option : options) {
    auto number = dyn_cast<IntegerAttr>(option);
    if (!(number && number.getType().isSignlessInteger(64)
              ? kinds.consume_front("i") || (takesMore && kinds.empty())
              : isa<StringAttr>(option) && kinds.consume_front("s")))
      return false;
  }
  return kinds.empty();
}

Expected<const TextTable &> TextFunction::getTable(ArrayAttr given) const {
  Options list = given ? given.getValue() : Options();
  if (!haveKinds(list, options))
    return refusal("the options of '" + name + "' are of the kinds '" +
                   options + "'");

  // The verifier asks after each pass, and the interpreter in each iteration.
  static std::mutex mutex;
  static llvm::StringMap<TextTable> tables;
  std::string key = name.str();
  llvm::raw_string_ostream(key) << given;
  std::scoped_lock lock(mutex);
  if (auto known = tables.find(key); known != tables.end())
    return known->second;
  Expected<TextTable> table = pack(list);
  if (!table)
    return table.takeError();
  return tables[key] = std::move(*table);
}
