#include "harness/array.h"

#include <stdio.h>
#include <string.h>

const ot_dtype dtypes_by_size[5] = {OT_U8, OT_F16, OT_F32, OT_I64, OT_C128};

placement any_placement(void) { return (placement)random_between(0, PLACEMENTS - 1); }

array zero_array(ot_dtype dtype, shape dims) {
  array a = {dtype, dims, 1, (size_t)ot_dtype_size(dtype), NULL};
  for (int axis = 0; axis < dims.rank; axis++)
    a.count *= dims.dims[axis];
  a.data = scratch(a.count * a.size + sizeof(uint64_t));
  return a;
}

array random_array(ot_dtype dtype, shape dims) {
  array a = zero_array(dtype, dims);
  for (size_t at = 0; at < a.count * a.size; at += sizeof(uint64_t)) {
    uint64_t bits = random_bits() & (dtype == OT_BOOL ? 0x0101010101010101 : UINT64_MAX);
    memcpy(a.data + at, &bits, sizeof bits);
  }
  return a;
}

array array_of(ot_dtype dtype, shape dims, const void *data) {
  array a = zero_array(dtype, dims);
  memcpy(a.data, data, a.count * a.size);
  return a;
}

shape random_shape(int min_rank, int max_rank, int64_t max_count) {
  shape result = {(int)random_between(min_rank, max_rank), {0}};
  int first = result.rank ? (int)random_between(0, result.rank - 1) : 0;
  for (int i = 0; i < result.rank; i++) {
    int64_t limit = (int64_t)2 << random_between(0, i == result.rank - 1 ? 12 : 7);
    int64_t dim = random_between(1, limit < max_count ? limit : max_count);
    if (dim > 8 && random_between(0, 2) == 0)
      dim &= ~7;
    max_count /= dim;
    result.dims[(first + i) % result.rank] = random_between(0, 60) ? dim : 0;
  }
  return result;
}

const char *shape_text(shape dims) {
  enum { ROOM = 22 * OT_MAX_RANK + 3 };
  char *text = scratch(ROOM);
  int used = snprintf(text, ROOM, "(");
  for (int axis = 0; axis < dims.rank; axis++)
    used +=
        snprintf(text + used, ROOM - used, "%s%lld", axis ? "," : "", (long long)dims.dims[axis]);
  text[used] = ')';
  return text;
}

void unravel(shape dims, int64_t position, int64_t *index) {
  for (int axis = dims.rank; axis--; position /= dims.dims[axis])
    index[axis] = position % dims.dims[axis];
}

int64_t ravel(shape dims, const int64_t *index) {
  int64_t position = 0;
  for (int axis = 0; axis < dims.rank; axis++)
    position = position * dims.dims[axis] + index[axis];
  return position;
}

int64_t advance_index(const shape *dims, const int64_t *steps, int64_t *index) {
  int64_t move = 0;
  for (int axis = dims->rank; axis--; index[axis] = 0) {
    move += steps[axis];
    if (++index[axis] < dims->dims[axis])
      break;
    move -= steps[axis] * dims->dims[axis];
  }
  return move;
}

/* Sets the offset and the strides, and returns the elements of memory that they need. */
static int64_t lay_out(destination *d, shape dims, placement how) {
  int order[OT_MAX_RANK] = {0};
  for (int i = 0; i < dims.rank; i++) {
    int other = how == SCATTERED ? (int)random_between(0, i) : i;
    order[i] = order[other];
    order[other] = how == COLUMN_MAJOR ? i : dims.rank - 1 - i;
  }
  int64_t lead = how == OFFSET ? 1 : how == SCATTERED ? random_between(0, 5) : 0;
  int64_t stride = how == SCATTERED && random_between(0, 3) == 0 ? 2 : 1;
  d->offset = lead;
  for (int i = 0; i < dims.rank; i++) {
    int64_t dim = dims.dims[order[i]] ? dims.dims[order[i]] : 1;
    bool flipped = how == SCATTERED && random_between(0, 3) == 0;
    bool gap = how == PITCHED ? i == 0 : how == SCATTERED && random_between(0, 2) == 0;
    d->strides[order[i]] = flipped ? -stride : stride;
    d->offset += flipped ? (dim - 1) * stride : 0;
    stride = stride * dim + (gap ? random_between(1, 16) : 0);
  }
  return lead + stride;
}

static void scatter(const destination *d, array a, array memory) {
  int64_t index[OT_MAX_RANK] = {0}, at = d->offset;
  for (int64_t i = 0; i < a.count; i++) {
    memcpy(element_at(memory, at), element_at(a, i), a.size);
    at += advance_index(&a.shape, d->strides, index);
  }
}

static void upload(destination *d, shape dims) {
  d->memory = ot_from_host(s, d->before.data, d->before.dtype, &d->before.count, 1);
  char *base = ot_data(s, d->memory, 0);
  if (!base)
    fail_case("%s", ot_scope_message(s));
  d->view = ot_wrap(s, base + d->offset * d->before.size, d->before.dtype, dims.dims, dims.rank,
                    d->strides);
}

ot_tensor *place(array a, placement how) {
  if (how == ROW_MAJOR)
    return ot_from_host(s, a.data, a.dtype, a.shape.dims, a.shape.rank);
  destination d;
  d.before = random_array(a.dtype, (shape){1, {lay_out(&d, a.shape, how)}});
  scatter(&d, a, d.before);
  upload(&d, a.shape);
  return d.view;
}

destination new_destination(ot_dtype dtype, shape dims, placement how) {
  destination d;
  int64_t count = lay_out(&d, dims, how);
  d.before = random_array(dtype, (shape){1, {count}});
  upload(&d, dims);
  return d;
}

void expect_written(const destination *d, array expected) {
  array after = array_of(d->before.dtype, d->before.shape, d->before.data);
  scatter(d, expected, after);
  expect_bits(d->memory, after);
}

shape shape_of(ot_tensor *x) {
  if (!x)
    fail_case("%s", ot_scope_message(s));
  shape dims = {(int)ot_rank(x), {0}};
  for (int axis = 0; axis < dims.rank; axis++)
    dims.dims[axis] = ot_dim(x, axis);
  return dims;
}

array fetch(ot_tensor *x) {
  shape dims = shape_of(x);
  array a = zero_array(ot_dtype_of(x), dims);
  if (ot_to_host(s, x, a.data, a.count * a.size) != OT_OK)
    fail_case("%s", ot_scope_message(s));
  return a;
}

void expect_shape(ot_tensor *x, ot_dtype dtype, shape dims) {
  shape found = shape_of(x);
  if (ot_dtype_of(x) != dtype || found.rank != dims.rank ||
      memcmp(found.dims, dims.dims, dims.rank * sizeof *dims.dims) != 0)
    fail_case("got %s %s, expected %s %s", ot_dtype_name(ot_dtype_of(x)), shape_text(found),
              ot_dtype_name(dtype), shape_text(dims));
}

void expect_bits(ot_tensor *x, array expected) {
  expect_shape(x, expected.dtype, expected.shape);
  array found = fetch(x);
  if (!memcmp(found.data, expected.data, found.count * found.size))
    return;
  size_t byte = 0;
  while (found.data[byte] == expected.data[byte])
    byte++;
  fail_case("element %zu of %s differs: its byte %zu is %#x, expected %#x\n%s", byte / found.size,
            shape_text(found.shape), byte % found.size, (unsigned char)found.data[byte],
            (unsigned char)expected.data[byte], take_trace());
}
