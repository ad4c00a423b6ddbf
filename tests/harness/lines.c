#include "harness/lines.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

lines gather_lines(array a, uint32_t axes) {
  lines l = {1, 1, scratch(a.count * sizeof(int64_t)), scratch(a.count * sizeof(number))};
  for (int axis = 0; axis < a.shape.rank; axis++)
    *(axes >> axis & 1 ? &l.length : &l.count) *= a.shape.dims[axis];
  int64_t steps[OT_MAX_RANK], index[OT_MAX_RANK] = {0}, next[] = {l.length, 1}, at = 0;
  for (int axis = OT_MAX_RANK; axis--;) {
    if (axis >= a.shape.rank)
      continue;
    steps[axis] = next[axes >> axis & 1];
    next[axes >> axis & 1] *= a.shape.dims[axis];
  }
  for (int64_t place = 0; place < a.count; place++) {
    l.places[at] = place;
    l.values[at] = get_number(a, place);
    at += advance_index(&a.shape, steps, index);
  }
  return l;
}

uint32_t random_axes(int rank) {
  uint32_t axes = random_bits() & ((1U << rank) - 1);
  return axes || !rank || !random_between(0, 5) ? axes : 1U << random_between(0, rank - 1);
}

int64_t list_axes(uint32_t axes, int64_t *list) {
  int64_t count = 0;
  for (int axis = OT_MAX_RANK; axis--;)
    if (axes >> axis & 1)
      list[count++] = axis;
  return count;
}

ot_tensor *from_source(ot_tensor *x, source how) {
  ot_dtype dtype = ot_dtype_of(x);
  if (how == FROM_TENSOR)
    return x;
  if (how == FROM_SEVERAL_OPS || dtype == OT_BOOL)
    return ot_where(s, ot_equal(s, x, x), x, x);
  return ot_subtract(s, x, ot_scalar_int(s, 0));
}

array factor_array(ot_dtype dtype, shape dims, int64_t length) {
  if (!dtype_is_float(dtype)) {
    array a = random_array(dtype, dims);
    for (int64_t i = 0; i < a.count; i++)
      *(char *)element_at(a, i) |= dtype != OT_BOOL || random_between(0, 2 * length) ? 1 : 0;
    return a;
  }
  long double reach = 1 / sqrtl(length + 1);
  array a = uniform_array(dtype, dims, -reach, reach);
  for (int64_t i = 0; i < a.count; i++)
    set_number(a, i, (random_bits() & 1 ? 1 : -1) * cexp(get_number(a, i)));
  return a;
}

ot_dtype widened(ot_dtype dtype) {
  return dtype_is_float(dtype)                        ? dtype
         : dtype == OT_BOOL || dtype_is_signed(dtype) ? OT_I64
                                                      : OT_U64;
}

long double rounding_of(ot_dtype dtype) {
  return dtype == OT_F64 || dtype == OT_C128 ? 0x1p-53L : 0x1p-24L;
}

long double pairwise_error(ot_dtype dtype, int64_t length) {
  return (length < 16 ? length : 12 + log2l(length)) * rounding_of(dtype);
}

static bool is_near(ot_dtype dtype, long double found, long double expected, long double slack) {
  if (!isfinite(expected))
    return isnan(expected) ? isnan(found) : found == expected;
  if (isinf(found)) {
    array rounded = zero_array(dtype, (shape){0});
    set_number(rounded, 0, expected + copysignl(slack, expected));
    return creall(get_number(rounded, 0)) == found;
  }
  return fabsl(found - expected) <= slack ||
         fabsl(found - expected) <= slack + unit_in_last_place(dtype, fabsl(expected) + slack) / 2;
}

void expect_near(array found, int64_t position, number expected, long double slack) {
  number x = get_number(found, position);
  bool is_right = dtype_is_float(found.dtype)
                      ? is_near(found.dtype, creall(x), creall(expected), slack)
                      : x == expected;
  if (!is_right ||
      (dtype_is_complex(found.dtype) && !is_near(found.dtype, cimagl(x), cimagl(expected), slack)))
    fail_case("element %lld is %.21Lg%+Lgi, expected %.21Lg%+Lgi within %Lg\n%s",
              (long long)position, creall(x), cimagl(x), creall(expected), cimagl(expected), slack,
              take_trace());
}

array fetch_or_assign(ot_tensor *x) {
  take_trace();
  if (!x || random_between(0, 2))
    return fetch(x);
  destination d = new_destination(ot_dtype_of(x), shape_of(x), any_placement());
  ot_assign(s, d.view, x);
  array found = fetch(d.view);
  expect_written(&d, found);
  return found;
}

void expect_launches(ot_tensor *x, const char *launches) { expect_launches_of(&x, 1, launches); }

void expect_launches_of(ot_tensor *const *tensors, int64_t count, const char *launches) {
  take_trace();
  ot_eval(s, tensors, count);
  char found[256] = "";
  const char *trace = take_trace();
  for (const char *line = trace; *line; line = strchr(line, '\n') + 1) {
    char kernel[32], strategy[32];
    bool has_strategy =
        sscanf(line, "%31[^,], %*d tiles%*[^:\n]: %31[a-z -]", kernel, strategy) == 2 &&
        strcmp(kernel, "map") != 0;
    size_t used = strlen(found);
    snprintf(found + used, sizeof found - used, "%s%s%s%s", used ? " + " : "", kernel,
             has_strategy ? " " : "", has_strategy ? strategy : "");
  }
  if (strcmp(found, launches) != 0)
    fail_case("expected the launches '%s', got:\n%s%s", launches, trace, ot_scope_message(s));
}
