/* The custom ops that custom_rows.py times. */
#include <omptensor/device/custom.h>
#include <omptensor/device/half.h>

static float softsign(float x) { return x / (1 + fabsf(x)); }
static ot_f16 softsign_half(ot_f16 x) { return ot_round_f16(softsign(ot_widen_f16(x))); }
static float lerp(float a, float b, float weight) { return a + weight * (b - a); }
static float larger_magnitude(float a, float b) { return fmaxf(fabsf(a), fabsf(b)); }

static float checkerboard(const int64_t *index, const float *value) {
  return (index[0] ^ index[1]) & 1 ? *value : 0;
}

OT_DEFINE_MAP(map_softsign, softsign, float, float);
OT_DEFINE_MAP(map_softsign_half, softsign_half, ot_f16, ot_f16);
OT_DEFINE_MAP3(map_lerp, lerp, float, float, float, float);
OT_DEFINE_GENERATOR(generate_checkerboard, checkerboard, float, 2, float);
OT_DEFINE_REDUCTION(reduce_magnitudes, larger_magnitude, float, 0);

ot_tensor *bench_softsign(ot_scope *s, ot_tensor *x, int64_t is_half) {
  return is_half ? map_softsign_half(s, x) : map_softsign(s, x);
}

ot_tensor *bench_lerp(ot_scope *s, ot_tensor *a, ot_tensor *b, ot_tensor *weight) {
  return map_lerp(s, a, b, weight);
}

ot_tensor *bench_checkerboard(ot_scope *s, int64_t rows, int64_t columns) {
  return generate_checkerboard(s, OT_LIST(rows, columns), &(float){1});
}

ot_tensor *bench_max_abs(ot_scope *s, ot_tensor *x, int64_t axis) {
  return reduce_magnitudes(s, x, OT_LIST(axis), 0);
}
