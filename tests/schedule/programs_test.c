/* Random programs of ops on integers, run twice: lazily, and with each op evaluated by itself. The
   second way fuses nothing, and the other suites check its kernels against the host. */
#include "harness/array.h"

#include <string.h>

enum { MAX_VALUES = 28, MAX_ELEMENTS = 3000 };

typedef struct {
  ot_tensor *values[MAX_VALUES];
  int count;
  ot_dtype dtype;
} program;

/* The newer are likelier, which makes chains. */
static ot_tensor *pick(const program *p) {
  return p->values[p->count - 1 - random_between(0, random_between(0, p->count - 1))];
}

static int64_t any_axis(ot_tensor *x) { return random_between(0, ot_rank(x) - 1); }

static ot_tensor *fresh(const program *p, shape dims) {
  return place(random_array(p->dtype, dims), random_between(0, 2) ? ROW_MAJOR : any_placement());
}

static ot_tensor *with_dims_of(const program *p, ot_tensor *x) {
  for (int tries = 0; tries < 4; tries++) {
    ot_tensor *y = pick(p);
    bool fits = ot_rank(y) == ot_rank(x);
    for (int axis = 0; fits && axis < ot_rank(x); axis++)
      fits = ot_dim(y, axis) == ot_dim(x, axis) || ot_dim(y, axis) == 1;
    if (fits)
      return ot_broadcast_to(s, y, shape_of(x).dims, ot_rank(x));
  }
  return fresh(p, shape_of(x));
}

static ot_tensor *combine(const program *p, ot_tensor *x) {
  int64_t how = random_between(0, 3);
  return (how == 0   ? ot_add
          : how == 1 ? ot_multiply
          : how == 2 ? ot_maximum
                     : ot_floor_divide)(s, x, with_dims_of(p, x));
}

static ot_tensor *roll(const program *p, ot_tensor *x) {
  if (!random_between(0, 5))
    return ot_roll(s, x, OT_LIST(random_between(-9, 9)), OT_ALL_AXES);
  return ot_roll(s, x, OT_LIST(random_between(-3, 3)), OT_LIST(any_axis(x)));
}

static ot_tensor *pad(const program *p, ot_tensor *x) {
  int64_t widths[2 * OT_MAX_RANK];
  for (int i = 0; i < 2 * ot_rank(x); i++)
    widths[i] = random_between(0, 2) / 2 * random_between(1, 2);
  return ot_pad(s, x, widths, 2 * ot_rank(x), ot_scalar_int(s, random_between(0, 9)));
}

static ot_tensor *tile(const program *p, ot_tensor *x) {
  return ot_tile(s, x, OT_LIST(random_between(1, 2), random_between(1, 3)));
}

static ot_tensor *take(const program *p, ot_tensor *x) {
  int64_t axis = any_axis(x), dim = ot_dim(x, axis);
  bool is_along = random_between(0, 1);
  shape dims = is_along ? shape_of(x) : random_shape(0, ot_rank(x) < 4 ? 2 : 1, 12);
  for (int i = 0; i < dims.rank; i++)
    dims.dims[i] += !dims.dims[i];
  ot_tensor *indices = place(random_array(OT_I16, dims), ROW_MAJOR);
  indices = ot_subtract(s, ot_remainder(s, ot_cast(s, indices, OT_I32), ot_scalar_int(s, 2 * dim)),
                        ot_scalar_int(s, dim));
  return (is_along ? ot_take_along_axis : ot_take)(s, x, indices, axis);
}

static ot_tensor *join(const program *p, ot_tensor *x) {
  ot_tensor *pieces[6] = {x};
  int64_t count = random_between(2, random_between(2, 6)), axis = any_axis(x);
  bool packs = ot_rank(x) < 4 && random_between(0, 1);
  for (int i = 1; i < count; i++) {
    pieces[i] = with_dims_of(p, x);
    if (!packs && random_between(0, 1))
      pieces[i] = ot_slice(s, pieces[i], axis, 0, random_between(0, ot_dim(x, axis)), 1);
  }
  return packs ? ot_pack(s, pieces, count, axis + random_between(0, 1))
               : ot_concat(s, pieces, count, axis);
}

static ot_tensor *view(const program *p, ot_tensor *x) {
  int64_t axis = any_axis(x), dim = ot_dim(x, axis), axes[OT_MAX_RANK];
  switch (random_between(0, 4)) {
  case 0: return ot_flip(s, x, OT_LIST(axis));
  case 1:
    return ot_slice(s, x, axis, random_between(0, dim / 3), dim - random_between(0, dim / 3),
                    random_between(1, 2));
  case 2: return ot_rank(x) > 1 ? ot_chip(s, x, axis, random_between(0, dim - 1)) : x;
  case 3: return ot_reshape(s, x, OT_LIST(-1, dim));
  default:
    for (int i = 0; i < ot_rank(x); i++)
      axes[i] = (i + axis) % ot_rank(x);
    return ot_permute_dims(s, x, axes, ot_rank(x));
  }
}

static ot_tensor *difference(const program *p, ot_tensor *x) {
  int64_t axis = any_axis(x);
  return ot_dim(x, axis) < 2
             ? x
             : ot_subtract(s, ot_slice(s, x, axis, 1, OT_END, 1), ot_slice(s, x, axis, 0, -1, 1));
}

static ot_tensor *reduce(const program *p, ot_tensor *x) {
  int64_t axis = random_between(0, 1) ? ot_rank(x) - 1 : any_axis(x), how = random_between(0, 4);
  if (how == 0)
    return ot_cumulative_sum(s, x, axis, random_between(0, 1) ? OT_EXCLUSIVE : 0);
  if (how == 1)
    return ot_sum(s, x, OT_ALL_AXES, OT_KEEP_DIMS);
  return (how == 2 ? ot_min : ot_sum)(s, x, OT_LIST(axis),
                                      ot_rank(x) == 1 || random_between(0, 2) ? OT_KEEP_DIMS : 0);
}

static ot_tensor *centre(const program *p, ot_tensor *x) {
  return ot_subtract(s, x,
                     ot_max(s, x, OT_LIST(random_between(0, 2) ? -1 : any_axis(x)), OT_KEEP_DIMS));
}

static ot_tensor *mix(const program *p, ot_tensor *x) {
  return ot_matmul(s, x, fresh(p, SHAPE(ot_dim(x, -1), random_between(1, 5))), NULL);
}

/* Gives the values of some of its results, and ends with a null one. */
static array *run(uint64_t seed, bool is_eager) {
  static ot_tensor *(*const ops[])(const program *, ot_tensor *) = {
      combine, combine, combine,    roll,   pad,    tile,   take, join,
      view,    view,    difference, reduce, reduce, centre, mix};
  seed_random(seed);
  program p = {.dtype = (ot_dtype[]){OT_I32, OT_I64, OT_I8}[random_between(0, 2)]};
  const int64_t sides[] = {1, 2, 3, 4, 5, 9, 12, 16, 33};
  shape dims = {(int)random_between(1, 3)};
  for (int axis = 0; axis < dims.rank; axis++)
    dims.dims[axis] = sides[random_between(0, COUNT(sides) - dims.rank)];
  p.values[p.count++] = fresh(&p, dims);
  array *found = scratch(4L * MAX_VALUES * sizeof *found), *next = found;
  for (int64_t count = random_between(4, MAX_VALUES); p.count < count;) {
    ot_tensor *x = ops[random_between(0, COUNT(ops) - 1)](&p, pick(&p));
    if (!x)
      fail_case("%s", ot_scope_message(s));
    if (ot_size(x) > MAX_ELEMENTS || !ot_rank(x) || ot_rank(x) > 5)
      continue;
    if (is_eager)
      ot_eval(s, &x, 1);
    x = p.values[p.count++] = ot_dtype_of(x) == p.dtype ? x : ot_cast(s, x, p.dtype);
    if (is_eager)
      ot_eval(s, &x, 1);
    if (p.count < count && random_between(0, 9))
      continue;
    ot_tensor *asked[] = {pick(&p), x, pick(&p)};
    int64_t together = random_between(2, 3);
    ot_eval(s, asked, together);
    for (int i = 0; i < together; i++)
      *next++ = fetch(asked[i]);
  }
  return found;
}

TEST(SMALL, fused_programs_agree_with_their_ops_one_by_one) {
  for (int number = 0; number < rounds(4, is_emulated() ? 150 : 1500); number++, next_scope()) {
    describe_case("program %d", number);
    uint64_t seed = random_bits();
    const array *expected = run(seed, true);
    take_trace();
    for (const array *found = run(seed, false); found->data; found++, expected++)
      if (found->count != expected->count ||
          memcmp(found->data, expected->data, found->count * found->size) != 0)
        fail_case("a result of shape %s differs:\n%s", shape_text(found->shape), take_trace());
    take_trace();
  }
}

/* A line's form, after the colon, may differ: a specialised kernel can arrive at any time. */
static char *take_schedule(void) {
  const char *trace = take_trace();
  char *schedule = scratch((int64_t)strlen(trace) + 1), *end = schedule;
  for (bool is_form = false; *trace; trace++) {
    is_form = *trace == ':' || (is_form && *trace != '\n');
    if (!is_form)
      *end++ = *trace;
  }
  return schedule;
}

TEST(NORMAL, a_program_that_repeats_keeps_its_schedule) {
  for (int number = 0; number < rounds(2, is_emulated() ? 20 : 300); number++, next_scope()) {
    describe_case("program %d", number);
    uint64_t seed = random_bits();
    take_trace();
    run(seed, false);
    const char *first = take_schedule();
    run(seed, false);
    assert_string_equal(take_schedule(), first);
  }
}
