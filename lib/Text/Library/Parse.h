//===- Parse.h - Numbers from strings -----------------------------*- C -*-===//
//
// Each function accepts what StringToNumber accepts: one number, with any ASCII
// white space around it. Otherwise it returns false, and sets `*result` to 0.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_LIB_TEXT_LIBRARY_PARSE_H
#define XLAC_LIB_TEXT_LIBRARY_PARSE_H

#include "Text.h"

/// These take decimal digits after an optional sign, and fail if the number is
/// out of range. The unsigned ones take no minus, even before 0.
bool xlac_parse_i32(text input, int32_t *result);
bool xlac_parse_i64(text input, int64_t *result);
bool xlac_parse_u32(text input, uint32_t *result);
bool xlac_parse_u64(text input, uint64_t *result);

/// These take what strtod takes, and round to the nearest, which may be zero or
/// an infinity. A NaN keeps its sign, but gets no payload.
bool xlac_parse_f32(text input, float *result);
bool xlac_parse_f64(text input, double *result);

#endif // XLAC_LIB_TEXT_LIBRARY_PARSE_H
