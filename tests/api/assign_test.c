/* ot_assign_all. */
#include "harness/array.h"

enum { SIDE = 6, CELLS = SIDE * SIDE * SIDE, FIELDS = 2, MAX_WRITES = 7 };

/* A box of a cube, with its axes in any order and direction. */
typedef struct {
  int field;
  int64_t offset, strides[3];
  ot_tensor *view;
} box;

static box random_box(ot_tensor *const *fields, const int64_t *dims) {
  box b = {(int)random_between(0, FIELDS - 1)};
  int64_t first = random_between(0, 3) ? 0 : random_between(1, 2),
          axes[] = {first, (first + 1) % 3, (first + 2) % 3};
  b.view = ot_permute_dims(s, fields[b.field], axes, 3);
  for (int axis = 0; axis < 3; axis++) {
    int64_t step = dims[axis] <= SIDE / 2 && !random_between(0, 4) ? 2 : 1,
            reach = (dims[axis] - 1) * step;
    int64_t start = random_between(0, SIDE - 1 - reach), stride = axes[axis] == 0   ? SIDE * SIDE
                                                                  : axes[axis] == 1 ? SIDE
                                                                                    : 1;
    bool flips = !random_between(0, 4);
    b.view = ot_slice(s, b.view, axis, start, start + reach + 1, step);
    b.view = flips ? ot_flip(s, b.view, OT_LIST(axis)) : b.view;
    b.offset += (start + flips * reach) * stride;
    b.strides[axis] = (flips ? -step : step) * stride;
  }
  return b;
}

static int64_t cell_of(const box *b, shape dims, int64_t position) {
  int64_t index[3];
  unravel(dims, position, index);
  return b->offset + index[0] * b->strides[0] + index[1] * b->strides[1] + index[2] * b->strides[2];
}

TEST(SMALL, all_sources_are_read_and_then_written_in_order) {
  for (int round = 0; round < rounds(8, 600); round++, next_scope()) {
    describe_case("round %d", round);
    array before[FIELDS], after[FIELDS];
    ot_tensor *fields[FIELDS], *destinations[MAX_WRITES], *sources[MAX_WRITES];
    for (int i = 0; i < FIELDS; i++) {
      fields[i] = place(before[i] = random_array(OT_U32, SHAPE(SIDE, SIDE, SIDE)), ROW_MAJOR);
      after[i] = array_of(OT_U32, before[i].shape, before[i].data);
    }
    int64_t count = random_between(1, MAX_WRITES);
    shape dims = SHAPE(SIDE, SIDE, SIDE);
    for (int i = 0; i < count; i++) {
      for (int axis = random_between(0, 1) ? 0 : 3; axis < 3; axis++)
        dims.dims[axis] = random_between(0, 1) ? SIDE : random_between(1, SIDE);
      box to = random_box(fields, dims.dims),
          from = random_between(0, 3) ? random_box(fields, dims.dims) : to;
      int64_t how = random_between(0, 2);
      destinations[i] = to.view;
      sources[i] = how == 0   ? from.view
                   : how == 1 ? ot_add(s, from.view, to.view)
                              : ot_scalar_int(s, i);
      for (int64_t k = 0; k < ot_size(to.view); k++) {
        uint32_t a = ((uint32_t *)before[from.field].data)[cell_of(&from, dims, k)],
                 b = ((uint32_t *)before[to.field].data)[cell_of(&to, dims, k)];
        ((uint32_t *)after[to.field].data)[cell_of(&to, dims, k)] = how == 0   ? a
                                                                    : how == 1 ? a + b
                                                                               : (uint32_t)i;
      }
    }
    assert_int_equal(ot_assign_all(s, destinations, sources, count), OT_OK);
    for (int i = 0; i < FIELDS; i++)
      expect_bits(fields[i], after[i]);
    take_trace();
  }
}

static int64_t launches_to_assign(ot_tensor *const *destinations, ot_tensor *const *sources,
                                  int64_t count) {
  int64_t before = ot_queue_counter(q, OT_LAUNCHES);
  assert_int_equal(ot_assign_all(s, destinations, sources, count), OT_OK);
  return ot_queue_counter(q, OT_LAUNCHES) - before;
}

/* Three fields with four sides, and two with six faces: copied, reflected, or set. */
TEST(SMALL, twelve_boundaries_take_two_launches) {
  for (int rank = 2; rank <= 3; rank++)
    for (int how = 0; how < 3; how++) {
      ot_tensor *field = NULL, *destinations[12], *sources[12];
      for (int i = 0; i < 12; i++) {
        if (i % (2 * rank) == 0)
          field =
              place(random_array(OT_I32, rank == 2 ? SHAPE(30, 21) : SHAPE(7, 9, 12)), ROW_MAJOR);
        ot_tensor *inside = ot_chip(s, field, i / 2 % rank, i % 2 ? -2 : 1);
        destinations[i] = ot_chip(s, field, i / 2 % rank, i % 2 ? -1 : 0);
        sources[i] = how == 2       ? ot_scalar_int(s, i)
                     : how && i % 3 ? ot_negative(s, inside)
                                    : inside;
      }
      assert_in_range(launches_to_assign(destinations, sources, 12), 1, 2);
    }
}

TEST(SMALL, fields_that_update_each_other_take_one_launch) {
  array a = random_array(OT_I32, SHAPE(9, 40)), b = random_array(OT_I32, a.shape);
  ot_tensor *fields[] = {place(a, ROW_MAJOR), place(b, ROW_MAJOR)}, *one = ot_scalar_int(s, 1);
  for (int shift = 0; shift < 2; shift++) {
    ot_tensor *sources[2];
    for (int i = 0; i < 2; i++)
      sources[i] = ot_multiply(s, shift ? ot_flip(s, fields[!i], OT_ALL_AXES) : fields[!i], one);
    assert_int_equal(launches_to_assign(fields, sources, 2), 1);
  }
  expect_bits(ot_flip(s, fields[0], OT_ALL_AXES), a);
  expect_bits(ot_flip(s, fields[1], OT_ALL_AXES), b);
}

TEST(SMALL, an_address_that_was_given_out_stays) {
  ot_tensor *x = ot_arange_int(s, 0, 50, 1, OT_I32);
  void *address = ot_data(s, x, 0);
  ot_assign(s, x, ot_negative(s, ot_flip(s, x, OT_ALL_AXES)));
  assert_ptr_equal(ot_data(s, x, 0), address);
  expect_bits(x, fetch(ot_arange_int(s, -49, 1, 1, OT_I32)));
}

TEST(NORMAL, a_large_constant_is_filled_in_around_a_write) {
  enum { ROWS = 1100, COLUMNS = 1000 };
  ot_tensor *x = ot_full_int(s, 7, OT_I64, OT_LIST(ROWS, COLUMNS));
  ot_tensor *inside = ot_slice(s, ot_slice(s, x, 0, 2, -1, 1), 1, 1, -3, 1);
  array row = random_array(OT_I64, SHAPE(COLUMNS - 4)),
        expected = zero_array(OT_I64, SHAPE(ROWS, COLUMNS));
  ot_assign(s, inside, place(row, ROW_MAJOR));
  assert_in_range(ot_queue_counter(q, OT_BYTES_MOVED), 0, 9 * expected.count);
  for (int64_t i = 0; i < expected.count; i++) {
    int64_t r = i / COLUMNS, c = i % COLUMNS;
    ((int64_t *)expected.data)[i] =
        r >= 2 && r < ROWS - 1 && c >= 1 && c < COLUMNS - 3 ? ((int64_t *)row.data)[c - 1] : 7;
  }
  expect_bits(x, expected);
}

TEST(SMALL, a_bad_pair_is_named_and_nothing_is_written) {
  array a = random_array(OT_I32, SHAPE(5));
  ot_tensor *x = ot_retain(place(a, ROW_MAJOR)), *both[] = {x, x};
  EXPECT_REFUSED(
      ot_assign_all(s, both, OT_TENSORS(ot_scalar_int(s, 1), ot_empty(s, OT_F32, OT_LIST(5)))),
      "destination 1 is i32 and source 1 is f32");
  EXPECT_REFUSED(ot_assign_all(s, both, OT_TENSORS(x, NULL)), "source 1 is NULL");
  EXPECT_REFUSED(ot_assign_all(s, NULL, both, 2), "destinations is NULL");
  EXPECT_REFUSED(ot_assign_all(s, both, both, -1), "count");
  assert_int_equal(ot_assign_all(s, NULL, NULL, 0), OT_OK);
  expect_bits(x, a);
  ot_release(x);
}
