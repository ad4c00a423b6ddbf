#include "api/io/number_text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ARRAY_PRECISION = 8, ANY_PRECISION = 400, TEXT_BYTES = 64 };

static double part_of(ot_dtype dtype, element x, int part) {
  return as_f64(cast_real(part_dtype(dtype), OT_F64, part ? imaginary_part(dtype, x) : x));
}

static double rounded_to(ot_dtype dtype, double x) {
  return part_of(dtype, round_f64(dtype, x), 0);
}

/* The value is digits[0].digits[1...] times 10 to the exponent, with no trailing zeros. */
typedef struct {
  char digits[TEXT_BYTES];
  int count, exponent;
} decimal;

/* Reads "%e" output, whatever the locale's point is. */
static decimal round_decimal(double magnitude, int significant) {
  char text[TEXT_BYTES];
  snprintf(text, sizeof text, "%.*e", significant - 1, magnitude);
  decimal d = {0};
  const char *at = text;
  for (; *at != 'e'; at++)
    if (*at >= '0' && *at <= '9')
      d.digits[d.count++] = *at;
  while (d.count > 1 && d.digits[d.count - 1] == '0')
    d.digits[--d.count] = '\0';
  d.exponent = (int)strtol(at + 1, NULL, 10);
  return d;
}

/* The fewest digits that identify the value in its dtype, with at most `precision` after the point.
 */
static decimal shortest(ot_dtype dtype, double x, bool scientific, int precision) {
  decimal d;
  char text[2 * TEXT_BYTES];
  int significant = 0;
  do {
    d = round_decimal(fabs(x), ++significant);
    snprintf(text, sizeof text, "%se%d", d.digits, d.exponent - d.count + 1);
  } while (significant < 17 && rounded_to(dtype, strtod(text, NULL)) != fabs(x));
  int allowed = precision + 1 + (scientific ? 0 : d.exponent);
  return d.count > allowed && allowed > 0 ? round_decimal(fabs(x), allowed) : d;
}

typedef struct {
  char whole[TEXT_BYTES], fraction[TEXT_BYTES];
  int exponent;
} float_text;

static char digit_at(const decimal *d, int index) {
  return (char)(index >= 0 && index < d->count ? d->digits[index] : '0');
}

static const char *sign_of(double x, bool always_signed) {
  return signbit(x) && !isnan(x) ? "-" : always_signed ? "+" : "";
}

static float_text spell(const decimal *d, const char *sign, bool scientific) {
  float_text t = {.exponent = d->exponent};
  int point = scientific ? 1 : d->exponent + 1, length = snprintf(t.whole, TEXT_BYTES, "%s", sign);
  for (int i = point > 0 ? 0 : point - 1; i < point; i++)
    t.whole[length++] = digit_at(d, i);
  for (int i = point; i < d->count; i++)
    t.fraction[i - point] = digit_at(d, i);
  return t;
}

static int larger(int a, size_t b) { return a > (int)b ? a : (int)b; }

/* Where positional notation would show more digits than the dtype has. */
static double positional_limit(ot_dtype dtype, double at_most) {
  return is_half(dtype) ? 1e3 : dtype == OT_F32 ? 1e6 : at_most;
}

static float_style choose_float_style(ot_dtype dtype, const element *values, size_t count,
                                      int part) {
  float_style style = {.dtype = part_dtype(dtype), .always_signed = part, .exponent_digits = 2};
  double largest = 0, smallest = INFINITY;
  int special_width = 0;
  for (size_t i = 0; i < count; i++) {
    double x = part_of(dtype, values[i], part);
    if (!isfinite(x))
      special_width = larger(special_width, 3 + strlen(sign_of(x, part)));
    else if (x != 0)
      largest = fmax(largest, fabs(x)), smallest = fmin(smallest, fabs(x));
  }
  style.scientific = largest >= positional_limit(style.dtype, 1e8) ||
                     smallest < rounded_to(style.dtype, 1e-4) ||
                     rounded_to(style.dtype, largest / smallest) > 1000;
  for (size_t i = 0; i < count; i++) {
    double x = part_of(dtype, values[i], part);
    if (!isfinite(x))
      continue;
    decimal d = shortest(style.dtype, x, style.scientific, ARRAY_PRECISION);
    float_text t = spell(&d, sign_of(x, part), style.scientific);
    style.left = larger(style.left, strlen(t.whole));
    style.precision = larger(style.precision, strlen(t.fraction));
    style.exponent_digits = larger(style.exponent_digits, abs(t.exponent) >= 100 ? 3 : 2);
  }
  style.right = style.precision + (style.scientific ? 2 + style.exponent_digits : 0);
  if (special_width - style.right - 1 > style.left)
    style.left = special_width - style.right - 1;
  return style;
}

static void print_float(const float_style *style, double x, const char *suffix, buffer *out) {
  const char *sign = sign_of(x, style->always_signed);
  if (!isfinite(x)) {
    buffer_print(out, "%*s%s%s", style->left + style->right - 2, sign, isnan(x) ? "nan" : "inf",
                 suffix);
    return;
  }
  decimal d = style->scientific ? round_decimal(fabs(x), style->precision + 1)
                                : shortest(style->dtype, x, false, ARRAY_PRECISION);
  float_text t = spell(&d, sign, style->scientific);
  int missing = style->precision - (int)strlen(t.fraction);
  buffer_print(out, "%*s.%s", style->left, t.whole, t.fraction);
  if (style->scientific)
    buffer_print(out, "%.*se%+0*d%s", missing, "00000000", style->exponent_digits + 1, t.exponent,
                 suffix);
  else
    buffer_print(out, "%s%*s", suffix, missing, "");
}

static size_t spell_integer(ot_dtype dtype, element x, char text[TEXT_BYTES]) {
  unsigned long long value = as_integer(dtype, x);
  if (dtype == OT_BOOL)
    return (size_t)snprintf(text, TEXT_BYTES, "%s", value ? "True" : "False");
  return (size_t)snprintf(text, TEXT_BYTES, is_signed(dtype) ? "%lld" : "%llu", value);
}

number_style choose_style(ot_dtype dtype, const element *values, size_t count) {
  number_style style = {.dtype = dtype, .width = dtype == OT_BOOL ? 5 : 0};
  char text[TEXT_BYTES];
  for (size_t i = 0; i < count && is_integer(dtype); i++)
    style.width = larger(style.width, spell_integer(dtype, values[i], text));
  for (int part = 0; part < is_floating(dtype) + is_complex(dtype); part++)
    style.parts[part] = choose_float_style(dtype, values, count, part);
  return style;
}

void print_number(const number_style *style, element x, buffer *out) {
  ot_dtype dtype = style->dtype;
  for (int part = 0; part < is_floating(dtype) + is_complex(dtype); part++)
    print_float(&style->parts[part], part_of(dtype, x, part), part ? "j" : "", out);
  if (!is_floating(dtype)) {
    char text[TEXT_BYTES];
    spell_integer(dtype, x, text);
    buffer_print(out, "%*s", style->width, text);
  }
}

static void print_single_float(ot_dtype dtype, double x, bool always_signed, const char *if_whole,
                               buffer *out) {
  const char *sign = sign_of(x, always_signed);
  if (!isfinite(x)) {
    buffer_print(out, "%s%s", sign, isnan(x) ? "nan" : "inf");
    return;
  }
  bool scientific = x != 0 && (fabs(x) >= positional_limit(dtype, 1e16) || fabs(x) < 1e-4);
  decimal d = shortest(dtype, x, scientific, ANY_PRECISION);
  float_text t = spell(&d, sign, scientific);
  buffer_print(out, "%s%s%s", t.whole, *t.fraction ? "." : scientific ? "" : if_whole, t.fraction);
  if (scientific)
    buffer_print(out, "e%+03d", t.exponent);
}

void print_scalar(ot_dtype dtype, element x, buffer *out) {
  if (!is_floating(dtype)) {
    print_number(&(number_style){.dtype = dtype}, x, out);
    return;
  }
  double real = part_of(dtype, x, 0);
  bool both = is_complex(dtype) && (real != 0 || signbit(real));
  buffer_print(out, "%s", both ? "(" : "");
  if (both || !is_complex(dtype))
    print_single_float(part_dtype(dtype), real, false, both ? "" : ".0", out);
  if (is_complex(dtype)) {
    print_single_float(part_dtype(dtype), part_of(dtype, x, 1), both, "", out);
    buffer_print(out, "%s", both ? "j)" : "j");
  }
}
