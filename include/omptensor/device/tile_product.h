/* A matrix product that the threads of a team share, on the matrix units where there are any.

     #pragma omp target teams distribute parallel for thread_limit(128) is_device_ptr(a, b, c)
     for (int i = 0; i < count * 128; i++) {
       int n = i / 128;
       ot_tile_product(i % 128, 128, 1, OT_TILE_AT(a + n * 2048, 64, 32, 32, 1),
                       OT_TILE_AT(b + n * 2048, 32, 64, 64, 1), 0,
                       OT_TILE_AT(c + n * 4096, 64, 64, 64, 1));
     }

   It uses no shared memory and no barrier: the operands must be ready before any member starts,
   and the result is whole once all have finished. */
#ifndef OMPTENSOR_DEVICE_TILE_PRODUCT_H
#define OMPTENSOR_DEVICE_TILE_PRODUCT_H

#include <omptensor/device/dtype_of.h>
#include <omptensor/device/packed.h>
#include <omptensor/offload/by_value.h>
#include <omptensor/offload/matrix.h>

/* A matrix of f16, bf16, f32 or f64 in any memory. Strides count elements. */
typedef struct {
  void *data;
  ot_dtype dtype;
  uint32_t rows, columns;
  int64_t row_stride, column_stride;
} ot_matrix_tile;

OT_BY_VALUE(ot_tile_in, ot_matrix_tile, ot_matrix_tile same);

/* Takes the dtype from the pointer's type. */
#define OT_TILE_AT(pointer, rows, columns, row_stride, column_stride)                              \
  ot_make_tile(pointer, OT_DTYPE_OF(__typeof__(*(pointer))), rows, columns, row_stride,            \
               column_stride)

#pragma omp begin declare target

OT_FORCE_INLINE ot_matrix_tile ot_make_tile(const void *data, ot_dtype dtype, uint32_t rows,
                                            uint32_t columns, int64_t row_stride,
                                            int64_t column_stride) {
  return (ot_matrix_tile){(void *)(uintptr_t)data, dtype, rows, columns, row_stride, column_stride};
}

/* Helpers, which may change. Outside a tile, all is 0. */
OT_FORCE_INLINE uint32_t ot_tile_half(ot_matrix_tile t, uint32_t row, uint32_t column) {
  bool is_inside = row < t.rows && column < t.columns;
  uint16_t bits = 0;
  if (is_inside)
    __builtin_memcpy(&bits, (ot_f16 *)t.data + (row * t.row_stride + column * t.column_stride), 2);
  return bits;
}

OT_FORCE_INLINE double ot_tile_read(ot_matrix_tile t, uint32_t row, uint32_t column) {
  if (t.dtype < OT_F32)
    return ot_widen_half(t.dtype, ot_tile_half(t, row, column));
  if (row >= t.rows || column >= t.columns)
    return 0;
  int64_t at = row * t.row_stride + column * t.column_stride;
  return t.dtype == OT_F32 ? ((float *)t.data)[at] : ((double *)t.data)[at];
}

typedef struct {
  ot_mma_type type;
  ot_matrix_tile left, right, result; /* `right` is transposed */
  double alpha, beta;
} ot_tile_work;

OT_FORCE_INLINE void ot_tile_finish(const ot_tile_work *w, uint32_t row, uint32_t column,
                                    double sum) {
  ot_matrix_tile c = w->result;
  if (row >= c.rows || column >= c.columns)
    return;
  int64_t at = row * c.row_stride + column * c.column_stride;
  double old = w->beta == 0 ? 0 : ot_tile_read(c, row, column);
  float single = w->type == OT_MMA_F64 ? (float)(w->alpha * sum + w->beta * old)
                                       : (float)w->alpha * (float)sum + (float)w->beta * (float)old;
  if (c.dtype == OT_F64) {
    ((double *)c.data)[at] = w->alpha * sum + w->beta * old;
  } else if (c.dtype == OT_F32) {
    ((float *)c.data)[at] = single;
  } else {
    uint16_t bits = (uint16_t)ot_round_half(c.dtype, single);
    __builtin_memcpy((ot_f16 *)c.data + at, &bits, 2);
  }
}

OT_FORCE_INLINE void ot_tile_fragment(ot_mma_type type, ot_side side, ot_matrix_tile t,
                                      ot_position first, ot_fragment *f) {
  OT_EACH_SLOT (slot, ot_operand_slots(type, side)) {
    ot_position at = ot_operand_position(type, side, ot_thread() % OT_WAVE, slot);
    uint32_t row = first.row + at.row, k = first.column + at.column;
    if (ot_mma_size(type) == 2)
      f->words[slot] = ot_tile_half(t, row, k) | ot_tile_half(t, row, k + 1) << 16;
    else if (ot_sum_size(type) == 8)
      f->doubles[slot] = ot_tile_read(t, row, k);
    else
      f->singles[slot] = (float)ot_tile_read(t, row, k);
  }
}

OT_FORCE_INLINE void ot_tile_square_by_wave(const ot_tile_work *w, uint32_t row, uint32_t column) {
  ot_fragment sums = {{0}}, left = {{0}}, right = {{0}};
  ot_clear_sums(w->type, &sums);
  for (uint32_t k = 0; k < w->left.columns; k += ot_mma_k(w->type)) {
    ot_tile_fragment(w->type, OT_LEFT_FACTOR, w->left, (ot_position){row, k}, &left);
    ot_tile_fragment(w->type, OT_RIGHT_FACTOR, w->right, (ot_position){column, k}, &right);
    ot_wave_barrier();
    ot_multiply_fragments(w->type, &left, &right, &sums);
  }
  OT_EACH_SLOT (slot, ot_sum_slots()) {
    ot_position at = ot_sum_position(w->type, ot_thread() % OT_WAVE, slot);
    ot_tile_finish(w, row + at.row, column + at.column,
                   ot_sum_size(w->type) == 8 ? sums.doubles[slot] : sums.singles[slot]);
  }
}

OT_FORCE_INLINE void ot_tile_element_alone(const ot_tile_work *w, uint32_t row, uint32_t column) {
  double wide = 0;
  float narrow = 0;
  for (uint32_t k = 0; k < w->left.columns; k++) {
    double x = ot_tile_read(w->left, row, k), y = ot_tile_read(w->right, column, k);
    wide = ot_multiply_add_f64(x, y, wide);
    narrow = ot_multiply_add_f32((float)x, (float)y, narrow);
  }
  ot_tile_finish(w, row, column, w->type == OT_MMA_F64 ? wide : narrow);
}

/* Whether this wave holds neighbouring members of one product, each in its own lane. */
OT_FORCE_INLINE bool ot_tile_has_wave(uint32_t member, const void *result) {
  uint32_t lane = ot_thread() % OT_WAVE, low = (uint32_t)(uintptr_t)result;
  if (!ot_wave_agrees(member % OT_WAVE == lane))
    return false;
  uint32_t first_member = ot_shuffle(member, 0), first_low = ot_shuffle(low, 0);
  return ot_wave_agrees(member == first_member + lane && low == first_low);
}

/* One member's share of c = alpha a b + beta c. Each member in [0, members) must call it once, with
   the same other arguments, in any order; (0, 1) does it all. The matrix units are used where a
   whole wave of neighbouring members calls together, so make `members` a multiple of 64.

   `a` and `b` share a dtype. Halves are summed in f32. `c` overlaps neither, and is not read if
   beta is 0. Returns false, having done nothing, if the shapes or the dtypes do not fit. */
OT_FORCE_INLINE bool ot_tile_product(uint32_t member, uint32_t members, double alpha,
                                     ot_tile_in a_in, ot_tile_in b_in, double beta,
                                     ot_tile_in c_in) {
  ot_matrix_tile a = OT_VALUE_OF(a_in), b = OT_VALUE_OF(b_in), c = OT_VALUE_OF(c_in);
  if (a.dtype != b.dtype || a.dtype < OT_F16 || a.dtype > OT_F64 || c.dtype < OT_F16 ||
      c.dtype > OT_F64 || a.rows != c.rows || a.columns != b.rows || b.columns != c.columns ||
      member >= members)
    return false;
  ot_mma_type type = a.dtype == OT_F16    ? OT_MMA_F16
                     : a.dtype == OT_BF16 ? OT_MMA_BF16
                     : a.dtype == OT_F32  ? OT_MMA_F32
                                          : OT_MMA_F64;
  ot_matrix_tile right = {b.data, b.dtype, b.columns, b.rows, b.column_stride, b.row_stride};
  const ot_tile_work w = {type, a, right, c, alpha, beta};
  /* A square of the result belongs to the same members on either path. */
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): members is above member
  uint32_t lanes = members < OT_WAVE ? members : OT_WAVE, waves = members / lanes;
  uint32_t across = (c.columns + OT_TILE - 1) / OT_TILE;
  uint32_t squares = member / lanes < waves ? across * ((c.rows + OT_TILE - 1) / OT_TILE) : 0;
  bool has_wave = ot_tile_has_wave(member, c.data);
  for (uint32_t square = member / lanes; square < squares; square += waves) {
    uint32_t row = square / across * OT_TILE, column = square % across * OT_TILE;
    if (has_wave)
      ot_tile_square_by_wave(&w, row, column);
    else
      for (uint32_t i = member % lanes; i < OT_TILE * OT_TILE; i += lanes)
        ot_tile_element_alone(&w, row + i / OT_TILE, column + i % OT_TILE);
  }
  return true;
}

#pragma omp end declare target

#endif
