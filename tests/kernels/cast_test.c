#include "harness/number.h"
#include "harness/tuned.h"

#include <math.h>

static array cast_on_host(array from, ot_dtype dtype) {
  array to = zero_array(dtype, from.shape);
  for (int64_t i = 0; i < from.count; i++)
    if (dtype_is_float(from.dtype) || dtype_is_float(dtype))
      set_number(to, i, get_number(from, i));
    else
      set_wrapped(to, i, (__int128)creall(get_number(from, i)));
  return to;
}

static void check_cast(array from, ot_dtype to, placement how) {
  describe_case("%s to %s, %s placed %d", ot_dtype_name(from.dtype), ot_dtype_name(to),
                shape_text(from.shape), how);
  expect_values(ot_cast(s, place(from, how), to), cast_on_host(from, to));
}

TEST(SMALL, between_all_dtypes) {
  for (ot_dtype from = OT_BOOL; from <= OT_C128; from++, next_scope())
    for (ot_dtype to = OT_BOOL; to <= OT_C128; to++)
      check_cast(interesting_array(from, SHAPE(rounds(64, 9001))), to, ROW_MAJOR);
}

TEST(SMALL, from_every_placement) {
  for (int size = 0; size < 5; size++)
    for (placement how = 0; how < PLACEMENTS; how++, next_scope()) {
      array from = interesting_array(dtypes_by_size[size], SHAPE(rounds(9, 70), 131));
      check_cast(from, size ? OT_I16 : OT_I8, how);
    }
}

TEST(SMALL, rows_around_the_length_of_a_chunk) {
  const ot_dtype pairs[][2] = {
      {OT_U8, OT_I8}, {OT_U8, OT_F32}, {OT_F16, OT_BF16}, {OT_F32, OT_F16}};
  EACH(pair, pairs) {
    for (int64_t width = 2; width <= 17; width += rounds(5, 1), next_scope())
      for (int64_t rows = 16; rows <= 17; rows++)
        for (placement how = COLUMN_MAJOR; how < PLACEMENTS; how += rounds(2, 1))
          check_cast(interesting_array((*pair)[0], SHAPE(rows, width)), (*pair)[1], how);
  }
}

TEST(NORMAL, around_a_tile_and_a_patch) {
  for (int64_t extra = -1; extra <= 1; extra++) {
    const int64_t tiles[] = {MAP_THREADS * ONE_OP_UNROLL * 4,
                             4L * MAP_THREADS * tuned().fused.max_vector_unroll, CPU_MAP_TILE};
    EACH(tile, tiles)
    check_cast(interesting_array(OT_F32, SHAPE(*tile + extra)), OT_F16, ROW_MAJOR);
    const shape patches[] = {DIMS(MIN_PATCH_ROWS, MIN_PATCH_COLUMNS), DIMS(64, 32),
                             DIMS(CPU_PATCH_ROWS, CPU_PATCH_COLUMNS)};
    EACH(patch, patches)
    check_cast(interesting_array(OT_F32, SHAPE(patch->dims[0] + extra, patch->dims[1] + extra)),
               OT_F16, COLUMN_MAJOR);
  }
}

TEST(SMALL, known_values) {
  ot_tensor *x = ot_from_host(s, &(uint32_t){0x3E89CCD5}, OT_F32, OT_NONE);
  expect_bits(ot_cast(s, x, OT_BF16), array_of(OT_BF16, (shape){0}, &(uint16_t){0x3E8A}));
  x = ot_from_host(s, (float[]){NAN, INFINITY}, OT_F32, OT_LIST(2));
  expect_bits(ot_cast(s, x, OT_I32), array_of(OT_I32, SHAPE(2), (int32_t[]){0, INT32_MAX}));
}

/* Every 16-bit value, the midpoint to the next, and the neighbours of that midpoint. */
static array values_and_ties(ot_dtype half, ot_dtype wide) {
  array all = every_half(half), result = zero_array(wide, SHAPE(65536, 4));
  for (int64_t i = 0; i < all.count; i++) {
    long double x = creall(get_number(all, i));
    long double tie = isfinite(x) ? x + copysignl(unit_in_last_place(half, x) / 2, x) : x;
    long double nudge = isfinite(x) ? unit_in_last_place(wide, tie) : 0;
    long double four[] = {x, tie, tie - nudge, tie + nudge};
    for (int k = 0; k < 4; k++)
      set_number(result, 4 * i + k, four[k]);
  }
  return result;
}

TEST(NORMAL, device_and_portable_half_conversions_round_once) {
  for (ot_dtype half = OT_F16; half <= OT_BF16; half++)
    for (ot_dtype wide = OT_F32; wide <= OT_F64; wide++, next_scope()) {
      array from = values_and_ties(half, wide), rounded = cast_on_host(from, half);
      check_cast(from, half, ROW_MAJOR);
      check_cast(rounded, wide, ROW_MAJOR);
      array narrow = zero_array(half, from.shape), widened = zero_array(OT_F32, from.shape);
      void *in = from.data, *out = narrow.data, *back = widened.data;
      if (half == OT_F16) {
        wide == OT_F32 ? ot_f16_from_f32(out, in, from.count)
                       : ot_f16_from_f64(out, in, from.count);
        ot_f16_to_f32(back, out, from.count);
      } else {
        wide == OT_F32 ? ot_bf16_from_f32(out, in, from.count)
                       : ot_bf16_from_f64(out, in, from.count);
        ot_bf16_to_f32(back, out, from.count);
      }
      expect_values(place(narrow, ROW_MAJOR), rounded);
      expect_values(place(widened, ROW_MAJOR), cast_on_host(rounded, OT_F32));
    }
}

TEST(SMALL, full_in_every_dtype) {
  for (ot_dtype dtype = OT_BOOL; dtype <= OT_C128; dtype++) {
    expect_bits(ot_full(s, 2.5, dtype, OT_LIST(3, 7)),
                cast_on_host(uniform_array(OT_F64, SHAPE(3, 7), 2.5, 2.5), dtype));
    expect_bits(ot_full_int(s, 1, dtype, OT_LIST(40)),
                cast_on_host(uniform_array(OT_F64, SHAPE(40), 1, 1), dtype));
  }
  expect_bits(ot_full_int(s, INT64_MAX, OT_I64, OT_NONE),
              array_of(OT_I64, (shape){0}, &(int64_t){INT64_MAX}));
  EXPECT_REFUSED(ot_full_int(s, 256, OT_U8, OT_NONE), "256 is out of range for u8");
  EXPECT_REFUSED(ot_full_int(s, -1, OT_U64, OT_NONE), "out of range");
  EXPECT_REFUSED(ot_cast(s, ot_scalar(s, 1), 16), "16 is not a dtype");
}
