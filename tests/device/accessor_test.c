/* A user's regions on tensors, on wrapped memory, and with the scalar math. */
#include "harness/lines.h"
#include "region_device.h"

#include <omp.h>
#include <omptensor/device/accessor.h>
#include <omptensor/device/gamma.h>
#include <omptensor/device/limits.h>
#include <omptensor/device/packed.h>
#include <omptensor/device/random.h>

static void copy_by_position(ot_accessor to, ot_accessor from) {
#pragma omp target teams distribute parallel for device(to.device) map(to : to, from)
  for (int64_t i = 0; i < to.size; i++)
    OT_FLAT_AT(uint16_t, to, i) = OT_FLAT_AT(uint16_t, from, i);
}

TEST(SMALL, any_view_by_position) {
  for (int round = 0; round < rounds(5, 100); round++) {
    array a = random_array(OT_U16, random_shape(0, 6, 500));
    destination d = new_destination(OT_U16, a.shape, SCATTERED);
    ot_accessor from, to;
    ot_access(s, place(a, SCATTERED), OT_ANY_DTYPE, OT_ANY_RANK, 0, &from);
    assert_int_equal(ot_access(s, d.view, OT_U16, a.shape.rank, OT_WRITE, &to), OT_OK);
    copy_by_position(to, from);
    expect_written(&d, a);
    next_scope();
  }
}

static void add_indices(ot_accessor a) {
#pragma omp target teams distribute parallel for device(a.device) firstprivate(a) collapse(2)
  for (int i = 0; i < (int)a.dims[0]; i++)
    for (int j = 0; j < (int)a.dims[1]; j++)
      for (int k = 0; k < a.dims[2]; k++)
        OT_AT(int32_t, a, i, j, k) += 100 * i + 10 * j + k;
}

TEST(SMALL, indices_and_the_order_of_work) {
  array a = uniform_array(OT_I32, SHAPE(3, 4, 5), -99, 99), expected = zero_array(OT_I32, a.shape);
  for (int i = 0; i < a.count; i++) {
    int indices = 100 * (i / 20) + 10 * (i / 5 % 4) + i % 5;
    set_number(expected, i, 2 * get_number(a, i) + indices);
  }
  ot_tensor *x = place(a, SCATTERED), *before = ot_copy(s, x);
  ot_assign(s, x, ot_add(s, x, x));
  ot_accessor view;
  ot_access(s, x, OT_I32, 3, OT_WRITE, &view);
  add_indices(view);
  expect_bits(ot_copy(s, x), expected);
  expect_bits(before, a);
}

static void number_elements(int device, float *data, int count) {
#pragma omp target teams distribute parallel for device(device) is_device_ptr(data)
  for (int i = 0; i < count; i++)
    data[i] = (float)i;
}

static void double_in_place(float *device_data, int64_t count) {
  ot_scope *inner = ot_scope_open(q);
  ot_tensor *x = ot_wrap(inner, device_data, OT_F32, OT_LIST(count), NULL);
  assert_ptr_equal(ot_data(inner, x, 0), device_data);
  ot_assign(inner, x, ot_add(inner, x, x));
  assert_int_equal(ot_scope_close(inner), OT_OK);
  assert_int_equal(ot_queue_counter(q, OT_PEAK_BYTES_IN_USE), 0);
}

#if OMPTENSOR_HAS_OMPTARGET
TEST(SMALL, memory_from_omp_target_alloc) {
  int device = ot_queue_omp_device(q);
  float *data = omp_target_alloc(4 * sizeof *data, device);
  number_elements(device, data, 4);
  double_in_place(data, 4);
  expect_bits(ot_wrap(s, data, OT_F32, OT_LIST(4), NULL),
              array_of(OT_F32, SHAPE(4), (float[]){0, 2, 4, 6}));
  next_scope();
  omp_target_free(data, device);
}
#endif

TEST(NORMAL, memory_from_target_data) {
  float values[] = {1, 2, 3}, *data = values;
#pragma omp target data map(data[0 : 3]) use_device_ptr(data) device(region_device())
  double_in_place(data, 3);
  assert_memory_equal(values, ((float[]){2, 4, 6}), sizeof values);
}

OT_FORCE_INLINE void compute_scalars(double *out, float one) {
  ot_limits half = ot_limits_of(OT_F16);
  ot_random_block block = ot_philox_block((uint64_t)(one - 1), 0);
  uint32_t pair = ot_round_x2(OT_BF16, one, 3 * one);
  out[0] = half.max;
  out[1] = block.words[0];
  out[2] = ot_widen_half(OT_BF16, ot_multiply_x2(OT_BF16, pair, pair) >> 16);
  out[3] = ot_widen_f16(ot_round_f16(one / 3));
  out[4] = ot_digamma_f64(one);
}

static void compute_in_region(double *out, float one) {
#pragma omp target teams distribute parallel for device(region_device()) map(from : out[0 : 5])
  for (int i = 0; i < 1; i++)
    compute_scalars(out, one);
}

/* The second is the known answer of Philox4x32-10 for a key and a counter of 0. */
TEST(SMALL, scalar_math_in_a_region) {
  const double expected[] = {65504, 0x6627e8d5, 9, 0x1.554p-2, -0.57721566490153286};
  array found = zero_array(OT_F64, SHAPE(5));
  compute_in_region((double *)found.data, 1);
  for (int i = 0; i < COUNT(expected); i++)
    expect_near(found, i, expected[i], 1e-15);
}

TEST(SMALL, refusals) {
  ot_accessor a = {.size = 1, .dims = {1}};
  EXPECT_REFUSED(ot_access(s, ot_empty(s, OT_F64, OT_LIST(2)), OT_F32, 1, 0, &a),
                 "x is f64, but f32 was expected");
  assert_true(!a.data && !a.size && !a.dims[0] && a.device == ot_queue_omp_device(q));
  EXPECT_REFUSED(ot_access(s, ot_empty(s, OT_F32, OT_LIST(2)), OT_F32, 2, 0, &a), "rank 2 was");
  EXPECT_REFUSED(ot_access(s, ot_scalar(s, 1), OT_F64, 0, OT_WRITE, &a), "read-only");
  EXPECT_REFUSED(ot_access(s, ot_scalar(s, 1), OT_F64, 0, 0, NULL), "accessor is NULL");
  EXPECT_REFUSED(ot_access(s, NULL, OT_F64, 0, 0, &a), "x is NULL");
  assert_int_equal(ot_access(NULL, NULL, OT_F64, 0, 0, &a), OT_BAD_ARGUMENT);
}
