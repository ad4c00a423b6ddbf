#include "kernels/gemm/launch.h"
#include "kernel_shapes.h"
#include "kernels/copy/copy.h"
#include "kernels/gemm/blas.h"
#include "kernels/gemm/direct.h"
#include "kernels/gemm/tiled.h"

#include <stdlib.h>

/* An operand is never copied to a layout that would grow past this. */
enum { MAX_EXPANDED_BYTES = 256 << 20 };

static void swap_operands(product *p) {
  index_group rows = p->groups[ROWS];
  p->groups[ROWS] = p->groups[COLUMNS];
  p->groups[COLUMNS] = rows;
  uint64_t address = p->addresses[LEFT];
  p->addresses[LEFT] = p->addresses[RIGHT];
  p->addresses[RIGHT] = address;
  for (index_group *g = p->groups; g < p->groups + PRODUCT_GROUPS; g++)
    for (group_axis *axis = g->axes; axis < g->axes + g->rank; axis++) {
      int64_t stride = axis->strides[LEFT];
      axis->strides[LEFT] = axis->strides[RIGHT];
      axis->strides[RIGHT] = stride;
    }
}

/* The larger operand decides, if it runs along k. */
static void order_k_axes(product *p) {
  int larger = count_of(p, COLUMNS) > count_of(p, ROWS) ? RIGHT : LEFT;
  order_group(&p->groups[ROWS], LEFT);
  order_group(&p->groups[COLUMNS], RIGHT);
  order_group(&p->groups[K_AXES], larger);
  if (is_k_major(p, larger))
    return;
  order_group(&p->groups[K_AXES], 1 - larger);
  if (!is_k_major(p, 1 - larger))
    order_group(&p->groups[K_AXES], larger);
}

/* Tiles store along columns. They also skip empty columns, which counts for more in a deep product
   with few rows. */
static void orient(const gemm_tuning *tuned, product *p, bool skips_columns) {
  for (int group = BATCH; group < K_AXES; group++)
    order_group(&p->groups[group], RESULT);
  int64_t rows = count_of(p, ROWS), columns = count_of(p, COLUMNS), fewer = min_i64(rows, columns);
  if (skips_columns && fewer <= tuned->max_skipping_side &&
              count_of(p, K_AXES) >= tuned->min_split_k
          ? rows < columns
          : inner_step(p, ROWS, RESULT) < inner_step(p, COLUMNS, RESULT))
    swap_operands(p);
  order_group(&p->groups[ROWS], LEFT);
}

static bool is_coalesced(const gemm_tuning *tuned, const product *p, int group, int tensor,
                         uint32_t size) {
  index_group g = group_in(p, group, tensor);
  uint64_t step = inner_step(p, group, tensor);
  return g.rank && step <= 2 * (uint64_t)size &&
         (g.rank == 1 || g.axes[0].size.value * size >= (uint64_t)tuned->min_coalesced_run);
}

/* Broadcast axes and sliding windows make a copy larger than what it is read from. */
static bool can_afford_copy(const product *p, int side) {
  int64_t span = dtype_size(p->reads), bytes = bytes_of(p, side);
  for (const index_group *g = p->groups; g < p->groups + PRODUCT_GROUPS; g++)
    for (const group_axis *axis = g->axes; axis < g->axes + g->rank; axis++)
      span += llabs(axis->strides[side]) * (int64_t)(axis->size.value - 1);
  return bytes <= max_i64(span, MAX_EXPANDED_BYTES);
}

static bool is_worth_repacking(const gemm_tuning *tuned, const product *p, int side,
                               bool for_override) {
  if (!can_afford_copy(p, side))
    return false;
  int64_t reuse = count_of(p, COLUMNS - side), bytes = bytes_of(p, side);
  if (for_override && (reuse >= tuned->min_reuse_to_widen || 8 * bytes <= bytes_of(p, 1 - side)))
    return true;
  if (bytes < tuned->min_repacked_bytes)
    return false;
  uint32_t size = dtype_size(p->reads);
  if (!is_coalesced(tuned, p, is_k_major(p, side) ? K_AXES : ROWS + side, side, size))
    return true;
  return is_floating(p->reads) && !is_chunked(p, side) &&
         reuse >= tuned->min_reuse_to_widen * (size == 2 ? 1 : 8);
}

static const gemm_override *choose_override(const product_work *w, bool allows_tf32) {
  const gemm_override *override = find_gemm_override(w->stream, w->p, allows_tf32);
  if (!override)
    return NULL;
  override->arrange(w->p);
  for (int side = LEFT; side <= RIGHT; side++)
    if (!override->can_read(w->p, side) && !is_worth_repacking(w->tuned, w->p, side, true))
      return NULL;
  return override;
}

static bool launch_in_tiles(product_work *w, bool allows_tf32) {
  product *p = w->p;
  const gemm_override *override = choose_override(w, allows_tf32);
  for (int side = LEFT; side <= RIGHT; side++)
    if ((override ? !override->can_read(p, side) : is_worth_repacking(w->tuned, p, side, false)) &&
        !repack_operand(w, side,
                        override ? override->needs_k_major : side == LEFT && is_complex(p->reads)))
      return false;
  if (override && !(override->can_read(p, LEFT) && override->can_read(p, RIGHT)))
    override = NULL;
  uint32_t size = dtype_size(p->gives);
  if (is_coalesced(w->tuned, p, COLUMNS, RESULT, size) || !p->groups[COLUMNS].rank ||
      p->addresses[ADDEND] || bytes_of(p, RESULT) < w->tuned->min_scattered_bytes ||
      count_of(p, K_AXES) >= w->tuned->min_k_to_scatter)
    return launch_tiled(w, override, allows_tf32);
  strided_copy back;
  if (!relocate(w, RESULT, COLUMNS, 1, &back) || !launch_tiled(w, override, allows_tf32))
    return false;
  reverse_copy(&back);
  return launch_copy(w->stream, &back, w->error);
}

static bool fills_no_tile(const gemm_tuning *tuned, const product *p) {
  int64_t area =
      min_i64(count_of(p, ROWS), SMALL_TILE_SIDE) * min_i64(count_of(p, COLUMNS), SMALL_TILE_SIDE);
  return area <= tuned->max_direct_area || count_of(p, K_AXES) <= tuned->max_direct_volume / area;
}

bool launch_product(stream *s, product *p, bool allows_tf32, failure *error) {
  product_work w = {.stream = s, .tuned = &s->tuning.gemm, .error = error, .p = p};
  order_k_axes(p);
  bool is_thin = fills_no_tile(w.tuned, p) || !count_of(p, K_AXES), done;
  bool uses_blas = !s->is_gpu && (!is_thin || suits_gemv(p)) && can_use_blas(s, p);
  if (is_thin && !uses_blas) {
    done = launch_direct(&w, p);
  } else {
    orient(w.tuned, p, !uses_blas);
    done = uses_blas ? launch_blas(&w) : launch_in_tiles(&w, allows_tf32);
  }
  while (w.temporary_count)
    pool_release(s, w.temporaries[--w.temporary_count]);
  return done;
}
