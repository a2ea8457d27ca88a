//===- CaseTable.cpp - Tables for lower and upper case --------------------===//

#include "xlac/Text/CaseTable.h"

#include "Library/CaseLayout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

using namespace xlac;

namespace {

using CodePoints = llvm::SmallVector<UChar32, 3>;

struct Run {
  UChar32 start;
  int32_t kind;
  int32_t operand = 0;
};

} // namespace

/// Whether the version of Unicode in TensorFlow has the character.
static bool isKnown(UChar32 code) {
  UVersionInfo age;
  u_charAge(code, age);
  return age[0] <= 13;
}

/// What `code` becomes when it stands alone.
static CodePoints changeCase(UChar32 code, bool upper) {
  if (!u_hasBinaryProperty(code, UCHAR_CHANGES_WHEN_CASEMAPPED) ||
      !isKnown(code))
    return {code};
  icu::UnicodeString string(code);
  if (upper)
    string.toUpper(icu::Locale::getRoot());
  else
    string.toLower(icu::Locale::getRoot());
  CodePoints result;
  for (int32_t at = 0; at < string.length(); at = string.moveIndex32(at, 1))
    result.push_back(string.char32At(at));
  return llvm::all_of(result, isKnown) ? result : CodePoints{code};
}

/// The operands of runs that expand are indices in `expansions`.
static std::vector<Run> findMappingRuns(bool upper,
                                        std::vector<int32_t> &expansions) {
  std::vector<Run> runs = {{0, CaseShift}};
  for (UChar32 code = 1; code <= UCHAR_MAX_VALUE; ++code) {
    CodePoints mapped = changeCase(code, upper);
    if (mapped.size() > 1) {
      runs.push_back(
          {code, CaseExpand, static_cast<int32_t>(expansions.size())});
      llvm::append_range(expansions, mapped);
      expansions.push_back(0);
      continue;
    }
    int32_t shift = mapped.front() - code;
    Run &last = runs.back();
    int32_t offset = code - last.start;
    if (last.kind == CaseShift && last.operand != 0 && offset == 1 &&
        shift == 0)
      last.kind = CaseShiftAlternate;
    bool skipped = last.kind == CaseShiftAlternate && offset % 2 == 1;
    if (last.kind == CaseExpand || shift != (skipped ? 0 : last.operand))
      runs.push_back({code, CaseShift, shift});
  }
  return runs;
}

static int32_t getContextKind(UChar32 code) {
  // These two marks were nonspacing, and so ignorable, in Unicode 13.
  if (code == 0x1734 || code == 0x1171e)
    return CaseIgnorable;
  if (u_hasBinaryProperty(code, UCHAR_CASE_IGNORABLE) && isKnown(code))
    return CaseIgnorable;
  if (u_hasBinaryProperty(code, UCHAR_CASED) && isKnown(code))
    return CaseCased;
  return CaseUncased;
}

static std::vector<Run> findContextRuns() {
  std::vector<Run> runs;
  for (UChar32 code = 0; code <= UCHAR_MAX_VALUE; ++code) {
    int32_t kind = getContextKind(code);
    if (runs.empty() || runs.back().kind != kind)
      runs.push_back({code, kind});
  }
  return runs;
}

static int32_t pack(const Run &run) {
  return run.start << CaseKindBits | run.kind;
}

std::vector<int32_t> xlac::makeCaseTable(bool upper) {
  std::vector<int32_t> expansions;
  std::vector<Run> mappings = findMappingRuns(upper, expansions);
  std::vector<Run> contexts = upper ? std::vector<Run>() : findContextRuns();
  int32_t firstExpansion =
      CaseHeaderSize + 2 * mappings.size() + contexts.size();

  std::vector<int32_t> table(CaseHeaderSize);
  table[CaseFirstLetter] = upper ? U'a' : U'A';
  table[CaseMappingCount] = mappings.size();
  table[CaseContextCount] = contexts.size();
  llvm::append_range(table, llvm::map_range(mappings, pack));
  for (const Run &run : mappings)
    table.push_back(run.operand +
                    (run.kind == CaseExpand ? firstExpansion : 0));
  llvm::append_range(table, llvm::map_range(contexts, pack));
  llvm::append_range(table, expansions);
  return table;
}
