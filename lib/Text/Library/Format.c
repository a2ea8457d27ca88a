//===- Format.c - Numbers as printf writes them ---------------------------===//

#include "Format.h"

#include "Natural.h"

/// A double has up to 767 significant digits, which are made nine at a time.
enum { MaxDoubleDigits = 774 };

/// The number d.ddd * 10^`exponent`. Its last digit is not '0', so zero has no
/// digits.
typedef struct decimal {
  uint8_t *digits;
  int count;
  int exponent;
} decimal;

static void put_repeated(sink *out, uint8_t byte, int64_t count) {
  for (; count > 0 && !is_full(out); --count)
    *out->next++ = byte;
}

/// Writes the digits of `value` so that they stop at `end`, and returns where
/// they start.
static uint8_t *write_digits(uint64_t value, uint8_t *end) {
  for (; value >= 100; value /= 100) {
    uint32_t pair = (uint32_t)(value % 100);
    *--end = (uint8_t)('0' + pair % 10);
    *--end = (uint8_t)('0' + pair / 10);
  }
  *--end = (uint8_t)('0' + value % 10);
  if (value >= 10)
    *--end = (uint8_t)('0' + value / 10);
  return end;
}

/// Returns 0 if no sign is written.
static uint8_t get_sign(const number_format *format, bool negative) {
  if (negative)
    return '-';
  bool forced = format->flag == '+' || format->flag == ' ';
  return forced && format->conversion != 'u' ? (uint8_t)format->flag : 0;
}

/// Writes the sign and the padding that come before `size` bytes of a number.
/// Returns how many spaces are to follow them.
static inline int64_t open_field(const number_format *format, uint8_t sign,
                                 int64_t size, bool finite, sink *out) {
  int64_t padding = format->width - size - (sign != 0);
  bool zeros = format->flag == '0' && finite;
  if (!zeros && format->flag != '-')
    put_repeated(out, ' ', padding);
  if (sign)
    put_byte(out, sign);
  if (zeros)
    put_repeated(out, '0', padding);
  return format->flag == '-' ? padding : 0;
}

void xlac_format_integer(const number_format *format, uint64_t bits,
                         sink *out) {
  bool negative = format->conversion == 'd' && bits >> 63;
  uint8_t buffer[20];
  uint8_t *end = buffer + sizeof buffer;
  uint8_t *first = write_digits(negative ? -bits : bits, end);
  int64_t spaces =
      open_field(format, get_sign(format, negative), end - first, true, out);
  put_text(out, (text){first, (size_t)(end - first)});
  put_repeated(out, ' ', spaces);
}

static void drop_last_zeros(decimal *number) {
  while (number->count && number->digits[number->count - 1] == '0')
    --number->count;
}

/// All digits of `mantissa` * 2^`twos`, written so that they stop at `end`.
static decimal expand(uint64_t mantissa, int twos, uint8_t *end) {
  if (!mantissa)
    return (decimal){end, 0, 0};
  int zeros = __builtin_ctzll(mantissa);
  twos += zeros;
  // 2^-n is 5^n / 10^n.
  int places = twos < 0 ? -twos : 0;
  natural whole;
  set_natural(&whole, mantissa >> zeros);
  scale(&whole, twos + places, places);

  uint8_t *first = end;
  while (whole.size) {
    uint8_t *group = first - 9;
    first = write_digits(divide(&whole, 1000000000), first);
    while (whole.size && first != group)
      *--first = '0';
  }
  int count = (int)(end - first);
  decimal number = {first, count, count - 1 - places};
  drop_last_zeros(&number);
  return number;
}

/// Keeps `count` digits. The place to round at may lie before the first digit.
static void round_to_digits(decimal *number, int64_t count) {
  if (count >= number->count)
    return;
  if (count < 0) {
    number->count = 0;
    return;
  }
  uint8_t *digits = number->digits;
  bool tie = digits[count] == '5' && count + 1 == number->count;
  bool up = tie ? count > 0 && digits[count - 1] % 2 : digits[count] >= '5';
  number->count = (int)count;
  if (!up) {
    drop_last_zeros(number);
    return;
  }
  while (number->count && digits[number->count - 1] == '9')
    --number->count;
  if (number->count) {
    ++digits[number->count - 1];
    return;
  }
  digits[0] = '1';
  number->count = 1;
  ++number->exponent;
}

/// Writes `count` digits from the one at `index`. Zeros surround the number.
static void put_digits(sink *out, const decimal *number, int64_t index,
                       int64_t count) {
  for (; count > 0 && !is_full(out); --count, ++index)
    *out->next++ =
        index >= 0 && index < number->count ? number->digits[index] : '0';
}

/// Writes a rounded number with `places` digits after the point.
static void put_decimal(const number_format *format, uint8_t sign,
                        const decimal *number, bool scientific, int64_t places,
                        sink *out) {
  uint8_t buffer[sizeof "e+308"];
  uint8_t *end = buffer + sizeof buffer;
  uint8_t *suffix = end;
  if (scientific) {
    int magnitude = number->exponent < 0 ? -number->exponent : number->exponent;
    suffix = write_digits((uint64_t)magnitude, end);
    if (magnitude < 10)
      *--suffix = '0';
    *--suffix = number->exponent < 0 ? '-' : '+';
    *--suffix = 'e';
  }
  int point = scientific ? 1 : number->exponent + 1;
  int before = point > 1 ? point : 1;
  bool has_point = places > 0 || format->flag == '#';
  int64_t size = before + has_point + places + (end - suffix);
  int64_t spaces = open_field(format, sign, size, true, out);
  put_digits(out, number, point - before, before);
  if (has_point)
    put_byte(out, '.');
  put_digits(out, number, point, places);
  put_text(out, (text){suffix, (size_t)(end - suffix)});
  put_repeated(out, ' ', spaces);
}

void xlac_format_float(const number_format *format, double value, sink *out) {
  // Only the bits are read, since the processor may take subnormals for zero.
  union {
    double value;
    uint64_t bits;
  } view = {value};
  uint8_t sign = get_sign(format, view.bits >> 63);
  int biased = (int)(view.bits >> 52 & 0x7ff);
  uint64_t fraction = view.bits & ((1ULL << 52) - 1);
  if (biased == 0x7ff) {
    int64_t spaces = open_field(format, sign, 3, false, out);
    put_text(out, (text){(const uint8_t *)(fraction ? "nan" : "inf"), 3});
    put_repeated(out, ' ', spaces);
    return;
  }

  uint8_t buffer[MaxDoubleDigits];
  decimal number = expand(biased ? fraction | 1ULL << 52 : fraction,
                          (biased ? biased : 1) - 1075, buffer + sizeof buffer);
  int64_t places = format->precision < 0 ? 6 : format->precision;
  bool scientific = format->conversion == 'e';
  if (format->conversion == 'g') {
    int64_t significant = places ? places : 1;
    bool was_fixed = number.exponent < significant;
    round_to_digits(&number, significant);
    scientific = number.exponent < -4 || number.exponent >= significant;
    // Where rounding ends fixed notation, glibc drops zeros despite the flag:
    // "%#g" of 999999.5 is "1.e+06".
    bool outgrown = was_fixed && number.exponent == significant;
    int64_t shown =
        format->flag == '#' && !outgrown ? significant : number.count;
    places = shown - 1 - (scientific ? 0 : number.exponent);
    if (places < 0)
      places = 0;
  } else {
    round_to_digits(&number, places + 1 + (scientific ? 0 : number.exponent));
  }
  put_decimal(format, sign, &number, scientific, places, out);
}
