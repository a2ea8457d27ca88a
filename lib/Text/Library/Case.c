//===- Case.c - Lower and upper case of UTF-8 -----------------------------===//

#include "Case.h"

#include "CaseLayout.h"
#include "Utf8.h"

enum { CapitalSigma = 0x3a3, FinalSigma = 0x3c2 };

static int32_t get_run_start(int32_t run) { return run >> CaseKindBits; }

static int32_t get_run_kind(int32_t run) {
  return run & ((1 << CaseKindBits) - 1);
}

static const int32_t *find_run(const int32_t *runs, int32_t count,
                               int32_t code) {
  while (count > 1) {
    int32_t half = count / 2;
    runs += get_run_start(runs[half]) <= code ? half : 0;
    count -= half;
  }
  return runs;
}

static int32_t read_character(text input, size_t *at) {
  int32_t code = decode_utf8(input, at);
  return code < 0 ? ReplacementCharacter : code;
}

static int32_t read_context(const int32_t *table, text input, size_t *at) {
  const int32_t *runs =
      table + CaseHeaderSize + 2 * (ptrdiff_t)table[CaseMappingCount];
  return get_run_kind(
      *find_run(runs, table[CaseContextCount], read_character(input, at)));
}

/// Whether a cased letter comes last in `before` and none comes first in
/// `after`, leaving aside such characters as accents and apostrophes.
static bool ends_word(const int32_t *table, text before, text after) {
  for (size_t at = 0; at < after.size;) {
    int32_t kind = read_context(table, after, &at);
    if (kind == CaseCased)
      return false;
    if (kind == CaseUncased)
      break;
  }
  bool cased = false;
  for (size_t at = 0; at < before.size;) {
    int32_t kind = read_context(table, before, &at);
    if (kind != CaseIgnorable)
      cased = kind == CaseCased;
  }
  return cased;
}

static void put_mapped(const int32_t *table, int32_t code, sink *out) {
  int32_t count = table[CaseMappingCount];
  const int32_t *run = find_run(table + CaseHeaderSize, count, code);
  int32_t operand = run[count];
  if (get_run_kind(*run) == CaseExpand) {
    for (const int32_t *next = table + operand; *next; ++next)
      put_utf8(out, *next);
    return;
  }
  bool skipped = get_run_kind(*run) == CaseShiftAlternate &&
                 (code - get_run_start(*run)) % 2;
  put_utf8(out, skipped ? code : code + operand);
}

void xlac_change_case(const int32_t *table, text input, sink *out) {
  // Bytes written through `out` itself might change it, as far as C knows.
  sink local = *out;
  uint32_t first_letter = (uint32_t)table[CaseFirstLetter];
  // A sigma is cased, so no context reaches past one, and the time is linear.
  size_t last_sigma = 0;
  for (size_t at = 0; at < input.size && input.data[at];) {
    uint8_t byte = input.data[at];
    if (byte < 0x80) {
      put_byte(&local, byte - first_letter < 26 ? byte ^ 0x20 : byte);
      ++at;
      continue;
    }
    size_t start = at;
    int32_t code = read_character(input, &at);
    if (code == CapitalSigma && table[CaseContextCount]) {
      if (ends_word(table, cut(input, last_sigma, start),
                    cut(input, at, input.size)))
        code = FinalSigma;
      last_sigma = start;
    }
    put_mapped(table, code, &local);
  }
  *out = local;
}
