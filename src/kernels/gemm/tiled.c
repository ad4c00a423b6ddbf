#include "kernels/gemm/tiled.h"
#include "kernel_shapes.h"
#include "kernels/gemm/direct.h"

#include <math.h>
#include <omptensor/offload/matrix.h>

/* Each split starts on a whole step, of an override's too. */
enum { SPLIT_GRAIN = 64 };

bool is_chunked(const product *p, int side) {
  bool along_k = is_k_major(p, side);
  int run = along_k ? K_AXES : ROWS + side, across = along_k ? ROWS + side : K_AXES;
  index_group g = group_in(p, run, side);
  uint64_t size = dtype_size(p->reads);
  if (!g.rank || g.axes[0].strides[side] != (int64_t)size ||
      (is_complex(p->reads) && side == LEFT && !along_k))
    return false;
  uint64_t bits =
      p->addresses[side] | stride_bits(&g, side, 1) | stride_bits(&p->groups[across], side, 0) |
      stride_bits(&p->groups[BATCH], side, 0) | (g.rank > 1 ? g.axes[0].size.value * size : 0);
  return bits % CHUNK_BYTES == 0;
}

static uint32_t widest_unit(const product *p, int tensor, int64_t split_stride) {
  index_group g = group_in(p, COLUMNS, tensor);
  uint32_t size = dtype_size(p->gives);
  if (!g.rank || g.axes[0].strides[tensor] != size)
    return size;
  uint64_t bits = CHUNK_BYTES | p->addresses[tensor] | (uint64_t)split_stride |
                  g.axes[0].size.value * size | stride_bits(&g, tensor, 1) |
                  stride_bits(&p->groups[ROWS], tensor, 0) |
                  stride_bits(&p->groups[BATCH], tensor, 0);
  return (uint32_t)(bits & -bits);
}

static uint32_t result_unit(const product *p, int64_t split_stride) {
  if (is_integer(p->gives) && (p->addresses[ADDEND] || p->of_product.is_scaled))
    return dtype_size(p->gives);
  uint32_t unit = widest_unit(p, RESULT, split_stride);
  return p->addresses[ADDEND] ? min_u32(unit, widest_unit(p, ADDEND, 0)) : unit;
}

/* Whether the addend is one row of neighbouring elements, which is added as it is. */
static bool adds_a_bias(const product *p) {
  bool is_bias = group_in(p, COLUMNS, ADDEND).rank == 1 &&
                 p->groups[COLUMNS].axes[0].strides[ADDEND] == dtype_size(p->gives) &&
                 !p->of_addend.is_scaled &&
                 !__builtin_reduce_or(p->of_addend.flipped_bits | p->of_product.flipped_bits);
  for (int axis = 0; axis < p->groups[ROWS].rank; axis++)
    is_bias &= !p->groups[ROWS].axes[axis].strides[ADDEND];
  return is_bias;
}

static ot_mma_type mma_type_of(const product *p, bool allows_tf32) {
  switch (part_dtype(p->reads)) {
  case OT_F16: return OT_MMA_F16;
  case OT_BF16: return OT_MMA_BF16;
  case OT_F32: return allows_tf32 ? OT_MMA_TF32 : OT_MMA_F32;
  case OT_F64: return OT_MMA_F64;
  default: return dtype_size(p->gives) == 8 ? OT_MMA_U64 : OT_MMA_U32;
  }
}

/* In real numbers. */
typedef struct {
  int64_t batches, rows, columns, k;
  double reading_cycles; /* for the operands, once, from memory */
} product_sizes;

typedef struct {
  const tile_cost *tile;
  int64_t splits;
  double cycles;
} tile_choice;

static int64_t count_tiles(const product_sizes *n, const tile_cost *tile) {
  return n->batches * ceil_div(n->rows, tile->rows) * ceil_div(n->columns, tile->columns);
}

static void consider(const gemm_tuning *tuned, const product_sizes *n, const tile_cost *tile,
                     int64_t processors, int64_t splits, tile_choice *best) {
  splits = max_i64(ceil_div(n->k, MAX_SPLIT_K), min_i64(splits, n->k / tuned->min_split_k));
  int64_t in_turn = ceil_div(count_tiles(n, tile) * splits, processors);
  double one = tile->fixed_cycles + tile->cycles_a_k * (double)ceil_div(n->k, splits);
  double cycles = one * ((double)in_turn +
                         (in_turn < tile->resident ? (double)(tile->resident - in_turn) / 2 : 0));
  /* Of choices that wait on memory, the one with the least work wins. */
  cycles = fmax(cycles, n->reading_cycles) +
           one * (double)(count_tiles(n, tile) * splits) / (double)(8 * processors);
  if (splits > 1)
    cycles += tuned->finish_cycles + (double)(n->batches * n->rows * n->columns) *
                                         (double)(splits + 2) / tuned->finished_a_cycle;
  if (cycles < best->cycles)
    *best = (tile_choice){tile, splits, cycles};
}

static tile_choice choose_tile(const gemm_tuning *tuned, const product_sizes *n,
                               const tile_cost *tiles, int64_t processors) {
  tile_choice best = {tiles, 1, INFINITY};
  for (const tile_cost *tile = tiles; tile->rows; tile++) {
    for (int64_t splits = 1; splits <= 4; splits++)
      consider(tuned, n, tile, processors, splits, &best);
    consider(tuned, n, tile, processors, processors * tile->resident / count_tiles(n, tile), &best);
  }
  return best;
}

static const tile_cost *tiles_for(const gemm_tuning *tuned, ot_mma_type type,
                                  const gemm_override *override) {
  if (override)
    return override->tiles;
  return type >= OT_MMA_U32   ? tuned->integer_tiles
         : type >= OT_MMA_F32 ? tuned->full_tiles
                              : tuned->half_tiles;
}

static void fill_plan(const product *p, const product_sizes *n, const tile_cost *tile,
                      const k_split *split, tiled_plan *plan) {
  *plan = (tiled_plan){.tile_rows = (uint32_t)tile->rows,
                       .tile_columns = (uint32_t)tile->columns,
                       .row_tiles = (uint32_t)ceil_div(n->rows, tile->rows),
                       .column_tiles = (uint32_t)ceil_div(n->columns, tile->columns),
                       .batches = (uint32_t)n->batches,
                       .tiles = (uint32_t)(count_tiles(n, tile) * split->count),
                       .result_unit = result_unit(p, split->stride),
                       .pair_shift = is_complex(p->reads),
                       .split = *split,
                       .p = *p};
  for (int side = LEFT; side <= RIGHT; side++)
    plan->access[side] = (operand_access){is_k_major(p, side), is_chunked(p, side)};
  for (int group = BATCH; group < PRODUCT_GROUPS; group++)
    seal_group(&plan->p.groups[group]);
  const index_group *columns = &plan->p.groups[COLUMNS];
  plan->is_plain = p->gives == p->reads && plan->result_unit == CHUNK_BYTES &&
                   group_in(p, COLUMNS, RESULT).rank == 1 &&
                   columns->axes[0].strides[RESULT] == dtype_size(p->gives) &&
                   !p->of_product.is_scaled && (!p->addresses[ADDEND] || adds_a_bias(p));
}

bool launch_tiled(product_work *w, const gemm_override *override, bool allows_tf32) {
  product *p = w->p, finish;
  ot_mma_type type = mma_type_of(p, allows_tf32);
  int64_t parts = is_complex(p->reads) ? 2 : 1;
  product_sizes n = {count_of(p, BATCH), count_of(p, ROWS), count_of(p, COLUMNS) * parts,
                     count_of(p, K_AXES) * parts,
                     (double)(bytes_of(p, LEFT) + bytes_of(p, RIGHT)) / w->tuned->bytes_a_cycle};
  int64_t processors = w->stream->tuning.resources.multiprocessors;
  tile_choice choice = choose_tile(w->tuned, &n, tiles_for(w->tuned, type, override), processors);
  k_split split = {.k = ceil_div(n.k, choice.splits * SPLIT_GRAIN) * SPLIT_GRAIN};
  split.count = ceil_div(n.k, split.k);
  if (split.count > 1 && !divert_result(w, &split, &finish))
    return false;
  tiled_plan plan;
  fill_plan(p, &n, choice.tile, &split, &plan);
  const kernel *kernels =
      choice.tile->rows == SMALL_TILE_SIDE ? small_product_kernels : large_product_kernels;
  bool launched =
      override ? override->launch(w, type, &plan)
               : launch_planned(w, &kernels[type], count_tiles(&n, choice.tile) * split.count,
                                &plan, sizeof plan, &split);
  return launched && (split.count == 1 || launch_direct(w, &finish));
}
