#include "harness/number.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

bool dtype_is_float(ot_dtype dtype) { return dtype >= OT_F16; }
bool dtype_is_complex(ot_dtype dtype) { return dtype >= OT_C64; }
bool dtype_is_signed(ot_dtype dtype) { return dtype >= OT_I8 && dtype <= OT_I64; }

typedef struct {
  int fraction_bits, exponent_bits;
} float_format;

static float_format format_of(ot_dtype dtype) {
  switch (dtype) {
  case OT_F16: return (float_format){10, 5};
  case OT_BF16: return (float_format){7, 8};
  case OT_F32:
  case OT_C64: return (float_format){23, 8};
  default: return (float_format){52, 11};
  }
}

static int bias(float_format f) { return (1 << (f.exponent_bits - 1)) - 1; }

/* As ldexpl, which would take a tenth of some suites' time. The exponent is within +-16382. */
static long double scaled(long double x, int exponent) {
  unsigned __int128 power = (unsigned __int128)(LDBL_MAX_EXP - 1 + exponent) << 64 | 1ULL << 63;
  return x * __builtin_bit_cast(long double, power);
}

static int exponent_of(float_format f, long double x) {
  int exponent = x == 0 ? INT_MIN : ilogbl(x);
  return exponent < 1 - bias(f) ? 1 - bias(f) : exponent;
}

long double unit_in_last_place(ot_dtype dtype, long double x) {
  float_format f = format_of(dtype);
  return ldexpl(1, exponent_of(f, x) - f.fraction_bits);
}

/* C's own conversions are much quicker, where it has the type. */
static long double decode(float_format f, uint64_t bits) {
  if (f.fraction_bits == FLT_MANT_DIG - 1)
    return __builtin_bit_cast(float, (uint32_t)bits);
  if (f.fraction_bits == DBL_MANT_DIG - 1)
    return __builtin_bit_cast(double, bits);
  uint64_t one = (uint64_t)1 << f.fraction_bits, fraction = bits & (one - 1);
  int top = (1 << f.exponent_bits) - 1, field = (int)(bits >> f.fraction_bits) & top;
  long double magnitude =
      scaled(field ? one + fraction : fraction, (field ? field : 1) - bias(f) - f.fraction_bits);
  if (field == top)
    magnitude = fraction ? NAN : INFINITY;
  return bits >> (f.fraction_bits + f.exponent_bits) & 1 ? -magnitude : magnitude;
}

static uint64_t encode(float_format f, long double x) {
  uint64_t infinity = (((uint64_t)1 << f.exponent_bits) - 1) << f.fraction_bits;
  uint64_t sign = (uint64_t)(signbit(x) != 0) << (f.fraction_bits + f.exponent_bits);
  if (isnan(x))
    return infinity | (uint64_t)1 << (f.fraction_bits - 1);
  if (f.fraction_bits == FLT_MANT_DIG - 1)
    return __builtin_bit_cast(uint32_t, (float)x);
  if (f.fraction_bits == DBL_MANT_DIG - 1)
    return __builtin_bit_cast(uint64_t, (double)x);
  int exponent = exponent_of(f, x);
  if (exponent > bias(f))
    return sign | infinity;
  uint64_t steps = (uint64_t)rintl(scaled(fabsl(x), f.fraction_bits - exponent));
  return sign | (((uint64_t)(exponent + bias(f) - 1) << f.fraction_bits) + steps);
}

static uint64_t read_word(const void *at, size_t size) {
  switch (size) {
  case 1: return *(const uint8_t *)at;
  case 2: return *(const uint16_t *)at;
  case 4: return *(const uint32_t *)at;
  default: return *(const uint64_t *)at;
  }
}

/* How many values an integer of this size has. */
static long double range_of(size_t size) { return 2.0L * ((uint64_t)1 << (8 * size - 1)); }

number get_number(array a, int64_t position) {
  const char *at = element_at(a, position);
  if (dtype_is_complex(a.dtype))
    return __builtin_complex(decode(format_of(a.dtype), read_word(at, a.size / 2)),
                             decode(format_of(a.dtype), read_word(at + a.size / 2, a.size / 2)));
  uint64_t word = read_word(at, a.size);
  if (dtype_is_float(a.dtype))
    return decode(format_of(a.dtype), word);
  long double range = range_of(a.size);
  return dtype_is_signed(a.dtype) && word >= range / 2 ? word - range : word;
}

void set_wrapped(array a, int64_t position, __int128 x) {
  if (a.dtype == OT_BOOL)
    x = x != 0;
  memcpy(element_at(a, position), &x, a.size);
}

void set_number(array a, int64_t position, number x) {
  if (dtype_is_float(a.dtype)) {
    size_t size = dtype_is_complex(a.dtype) ? a.size / 2 : a.size;
    uint64_t real = encode(format_of(a.dtype), creall(x));
    memcpy(element_at(a, position), &real, size);
    if (dtype_is_complex(a.dtype))
      memcpy((char *)element_at(a, position) + size,
             &(uint64_t){encode(format_of(a.dtype), cimagl(x))}, size);
    return;
  }
  long double range = range_of(a.size), low = dtype_is_signed(a.dtype) ? -range / 2 : 0;
  long double clamped = isnan(creall(x)) ? 0 : fminl(fmaxl(creall(x), low), low + range - 1);
  set_wrapped(a, position, a.dtype == OT_BOOL ? x != 0 : (__int128)clamped);
}

static long double random_fraction(void) { return random_bits() * 0x1p-64L; }

static long double interesting_real(ot_dtype dtype, int64_t which) {
  static const long double fixed[] = {
      0, -0.0L, 1, -1, INFINITY, -INFINITY, NAN, 0.5, -0.5, 1.5, 2.5, -2.5, 2, 3, 127, 128, -128,
      -129, 255, 256, 32767, -32768, 65504, 65519, 65520, 65535, 0x1p-24, 0x1p-25, 0x1.0001p-25,
      0x1p-149, 0x1p-1074, 0x1p31, -0x1p31, 0x1p32, 0x1p63, -0x1p63, 0x1p64, 0x1p31L - 1,
      0x1.ffp127, 0x1p1023,
      /* Just past a tie of f16 or bf16, by less than f32 or f64 can hold. */
      1 + 0x1p-11L + 0x1p-40L, 1 + 0x1p-8L + 0x1p-40L, 0x1p30L + 0x1p22L + 1, 0x1p62L + 0x1p54L + 1,
      -0x1p62L - 0x1p54L - 1, 0x1p62L + 0x1p38L + 1};
  if (which < COUNT(fixed))
    return fixed[which];
  if (random_between(0, 7) == 0)
    return fixed[random_between(0, COUNT(fixed) - 1)];
  int reach = dtype_is_float(dtype) ? bias(format_of(dtype)) + 8 : 8 * (int)ot_dtype_size(dtype);
  int exponent = random_between(0, 1)
                     ? (int)random_between(-3, 6)
                     : (int)random_between(dtype_is_float(dtype) ? -reach : 0, reach);
  return scaled(2 * random_fraction() - 1, exponent);
}

array interesting_array(ot_dtype dtype, shape dims) {
  array a = zero_array(dtype, dims);
  int64_t turn = a.count ? random_between(0, a.count - 1) : 0;
  for (int64_t i = 0; i < a.count; i++) {
    long double imaginary = dtype_is_complex(dtype) ? interesting_real(dtype, INT64_MAX) : 0;
    set_number(a, (i + turn) % a.count, __builtin_complex(interesting_real(dtype, i), imaginary));
    if (dtype == OT_BOOL)
      set_wrapped(a, (i + turn) % a.count, random_bits() & 1);
  }
  return a;
}

array every_half(ot_dtype half) {
  array all = zero_array(half, SHAPE(65536));
  for (int64_t i = 0; i < all.count; i++)
    set_wrapped(all, i, i);
  return all;
}

array uniform_array(ot_dtype dtype, shape dims, long double low, long double high) {
  array a = zero_array(dtype, dims);
  for (int64_t i = 0; i < a.count; i++) {
    long double real = low + (high - low) * random_fraction();
    long double imaginary = dtype_is_complex(dtype) ? low + (high - low) * random_fraction() : 0;
    set_number(a, i, dtype == OT_BOOL ? random_bits() & 1 : __builtin_complex(real, imaginary));
  }
  return a;
}

static bool same_real(long double a, long double b) {
  return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

void expect_values(ot_tensor *x, array expected) {
  expect_shape(x, expected.dtype, expected.shape);
  array found = fetch(x);
  for (int64_t i = 0; i < found.count; i++) {
    if (!memcmp(element_at(found, i), element_at(expected, i), found.size))
      continue;
    number a = get_number(found, i), b = get_number(expected, i);
    if (!same_real(creall(a), creall(b)) || !same_real(cimagl(a), cimagl(b)))
      fail_case("element %lld is %.21Lg%+Lgi, expected %.21Lg%+Lgi\n%s", (long long)i, creall(a),
                cimagl(a), creall(b), cimagl(b), take_trace());
  }
}

int64_t index_at(array indices, int64_t position, int64_t dim) {
  int64_t index = (int64_t)creall(get_number(indices, position));
  return index < 0 ? index + dim : index;
}
