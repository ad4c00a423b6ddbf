#include "harness/products.h"
#include "harness/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const ot_dtype number_dtypes[14] = {OT_F16, OT_BF16, OT_F32, OT_F64, OT_C64, OT_C128, OT_I8,
                                    OT_I16, OT_I32,  OT_I64, OT_U8,  OT_U16, OT_U32,  OT_U64};

array operand_array(ot_dtype dtype, shape dims) {
  if (!dtype_is_float(dtype))
    return random_array(dtype, dims);
  array a = zero_array(dtype, dims);
  for (int64_t i = 0; i < a.count; i++) {
    /* None is subnormal in f16, which some matrix units read as 0. */
    long double real = (int64_t)random_bits() * 0x1p-63L;
    long double imaginary = dtype_is_complex(dtype) ? (int64_t)random_bits() * 0x1p-63L : 0;
    set_number(a, i, (fabsl(real) < 1e-3 ? 0 : real) + imaginary * I);
  }
  return a;
}

static long double size_of(number x) { return fabsl(creall(x)) + fabsl(cimagl(x)); }

exact_sum *exact_elements(array a) {
  exact_sum *all = scratch(a.count * sizeof *all);
  for (int64_t i = 0; i < a.count; i++) {
    number x = get_number(a, i);
    all[i] =
        (exact_sum){x, size_of(x), dtype_is_float(a.dtype) ? 0 : (uint64_t)(__int128)creall(x)};
  }
  return all;
}

exact_sum exact_product(const exact_sum *a, const exact_sum *b) {
  return (exact_sum){a->value * b->value, a->magnitude * b->magnitude, a->wrapped * b->wrapped};
}

void add_exactly(exact_sum *total, const exact_sum *term) {
  total->value += term->value;
  total->magnitude += term->magnitude;
  total->wrapped += term->wrapped;
}

void expect_sum(array found, int64_t position, const exact_sum *expected, long double error) {
  if (dtype_is_float(found.dtype))
    expect_near(found, position, expected->value, error * expected->magnitude);
  else if (memcmp(element_at(found, position), &expected->wrapped, found.size) != 0)
    fail_case("element %lld is %.0Lf, but should end in the bits of %#llx\n%s", (long long)position,
              creall(get_number(found, position)), (unsigned long long)expected->wrapped,
              take_trace());
}

/* Errors of random sign grow as the root of their count. Matrix units truncate, which doubles each.
 */
long double summing_error(ot_dtype dtype, int64_t terms) {
  return dtype_is_float(dtype) ? 2 * rounding_of(dtype) * (2 + sqrtl(terms)) : 0;
}

bool wants_portable_products(void) {
  const char *choice = getenv("OMPTENSOR_PRODUCTS");
  return choice && !strcmp(choice, "portable");
}

bool lacks_unit_for(ot_dtype dtype) {
  return (dtype == OT_F64 || dtype == OT_C128) && getenv("TEST_NO_F64_UNIT");
}
