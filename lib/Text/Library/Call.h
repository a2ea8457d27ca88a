//===- Call.h - What the functions do with their call -------------*- C -*-===//

#ifndef XLAC_LIB_TEXT_LIBRARY_CALL_H
#define XLAC_LIB_TEXT_LIBRARY_CALL_H

#include "Text.h"

#include "xlac/Text/Call.h"

#define XLAC_TEXT_FUNCTION(name, ...)                                          \
  void xlac_text_##name(const struct xlac_text_call *call);
#include "xlac/Text/Functions.def"

/// Memory to which the functions of one run add text.
typedef struct pool {
  /// Its end is one byte past its room, so that a string which fills a sink is
  /// one that does not fit.
  sink free;
  uint8_t bytes[];
} pool;

/// An empty string that no memory holds.
static inline text lost_text(void) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return (text){(const uint8_t *)UINTPTR_MAX, 0};
}

static inline int64_t get_option(const struct xlac_text_call *call,
                                 int64_t number) {
  return ((const int64_t *)call->table)[number];
}

/// The part of its pool that a call may fill.
static inline sink open_pool(const struct xlac_text_call *call) {
  sink out = ((pool *)call->pool)->free;
  if (out.end - out.next > call->capacity)
    out.end = out.next + call->capacity + 1;
  return out;
}

/// What has been written to `out` since it was at `start`.
static inline text take_text(const sink *out, const uint8_t *start) {
  return is_full(out) ? lost_text()
                      : (text){start, (size_t)(out->next - start)};
}

static inline void close_pool(const struct xlac_text_call *call, sink out) {
  ((pool *)call->pool)->free.next = out.next - is_full(&out);
}

#endif // XLAC_LIB_TEXT_LIBRARY_CALL_H
