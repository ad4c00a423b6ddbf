#include "nvidia/gemm/tma.h"

#define MAX_TMA_STRIDE ((int64_t)1 << 40)

typedef struct {
  tma_tensor tensor;
  tma_coordinate *coordinates;
  int rank;
  int64_t element_bytes;
} description;

/* An index past the end must stay there, where it reads zeros. */
static tma_coordinate coordinate_along(int group, uint64_t size, uint64_t below, bool is_outermost,
                                       uint32_t step) {
  return (tma_coordinate){(uint32_t)group, step, make_divisor(below),
                          make_divisor(is_outermost ? (uint64_t)1 << 31 : size)};
}

static bool add_axis(description *d, int group, uint64_t size, int64_t stride, uint32_t in_tile,
                     uint64_t below, bool is_outermost) {
  bool fits = d->rank ? stride > 0 && stride < MAX_TMA_STRIDE && stride % CHUNK_BYTES == 0
                      : stride == d->element_bytes;
  if (d->rank == TMA_AXES || !fits)
    return false;
  d->tensor.dims[d->rank] = size;
  d->tensor.strides[d->rank] = (uint64_t)stride;
  d->tensor.tma_tile[d->rank] = in_tile;
  d->coordinates[d->rank++] = coordinate_along(group, size, below, is_outermost, 1);
  return true;
}

/* An axis outside the tile may continue one that lies wholly inside it, and then needs none of its
 * own. */
static bool continue_axis(description *d, int group, uint64_t size, int64_t stride, uint64_t below,
                          bool is_outermost) {
  for (int i = 1; i < d->rank && group != K_AXES; i++) {
    uint32_t in_tile = d->tensor.tma_tile[i];
    if (d->coordinates[i].group == (uint32_t)group && d->tensor.dims[i] == in_tile &&
        d->tensor.strides[i] * in_tile == (uint64_t)stride) {
      d->tensor.dims[i] *= size;
      d->coordinates[i] = coordinate_along(group, size, below, is_outermost, in_tile);
      return true;
    }
  }
  return false;
}

/* A TMA tile takes `side` neighbouring indices of the group, so it must not straddle an axis's end.
 */
static bool add_group(description *d, const product *p, int group, int tensor, uint32_t side) {
  index_group g = group_in(p, group, tensor);
  if (!g.rank)
    return side == 1 ||
           add_axis(d, group, 1, d->rank ? CHUNK_BYTES : d->element_bytes, side, 1, true);
  if (group == K_AXES && g.rank > 2)
    return false;
  uint64_t below = 1;
  for (int i = 0; i < g.rank; i++) {
    uint64_t size = g.axes[i].size.value;
    bool is_outermost = i == g.rank - 1, fills = is_outermost || size % side == 0;
    if (!fills && (!d->rank || side % size))
      return false;
    uint32_t in_tile = fills ? side : (uint32_t)size;
    int64_t stride = g.axes[i].strides[tensor];
    if (!(side == 1 && continue_axis(d, group, size, stride, below, is_outermost)) &&
        !add_axis(d, group, size, stride, in_tile, below, is_outermost))
      return false;
    side /= in_tile;
    below *= size;
  }
  return true;
}

static bool describe(const product *p, int side, description *d) {
  bool along_k = is_k_major(p, side);
  d->tensor.address = p->addresses[side];
  d->element_bytes = dtype_size(p->reads);
  /* wgmma transposes only halves. */
  if (((d->tensor.is_tf32 = p->reads == OT_F32) && !along_k) || p->addresses[side] % CHUNK_BYTES ||
      !add_group(d, p, along_k ? K_AXES : ROWS + side, side, TMA_K_BYTES / dtype_size(p->reads)) ||
      !add_group(d, p, along_k ? ROWS + side : K_AXES, side, TMA_SIDE) ||
      !add_group(d, p, BATCH, side, 1))
    return false;
  while (add_axis(d, BATCH, 1, CHUNK_BYTES, 1, 1, false)) {
  }
  return true;
}

bool fits_tma(const product *p, int side) {
  tma_coordinate unused[TMA_AXES];
  return describe(p, side, &(description){.coordinates = unused});
}

void arrange_for_tma(product *p) {
  if (fits_tma(p, LEFT) || !is_k_major(p, LEFT))
    return;
  const index_group old = p->groups[ROWS];
  index_group inside = {0}, outside = {0};
  int64_t left = TMA_SIDE;
  for (const group_axis *axis = old.axes; axis < old.axes + old.rank && old.rank < TMA_AXES;
       axis++) {
    int64_t size = (int64_t)axis->size.value, share = min_i64(size & -size, left),
            strides[GROUP_TENSORS];
    for (int t = 0; t < GROUP_TENSORS; t++)
      strides[t] = axis->strides[t] * share;
    add_group_axis(&inside, share, axis->strides);
    add_group_axis(&outside, size / share, strides);
    left /= share;
  }
  for (const group_axis *axis = outside.axes; axis < outside.axes + outside.rank; axis++)
    add_group_axis(&inside, (int64_t)axis->size.value, axis->strides);
  p->groups[ROWS] = inside;
  if (left > 1 || !fits_tma(p, LEFT))
    p->groups[ROWS] = old;
}

static void find_k_axes(tma_operand *operand, int64_t tile_k) {
  uint32_t inner = 0;
  while (operand->coordinates[inner].group != K_AXES)
    inner++;
  bool has_outer = inner + 1 < TMA_AXES && operand->coordinates[inner + 1].group == K_AXES;
  operand->inner_k = operand->coordinates[inner].size;
  operand->inner_k_axis = inner;
  operand->outer_k_axis = has_outer ? inner + 1 : TMA_AXES;
  operand->carry = (uint32_t)ceil_div(tile_k, operand->inner_k.value);
}

bool make_tensor_maps(const product_work *w, sm90_plan *plan) {
  for (int side = LEFT; side <= RIGHT; side++) {
    description d = {.coordinates = plan->operands[side].coordinates};
    if (!describe(w->p, side, &d) || !make_tensor_map(w->stream, &d.tensor, &plan->maps[side]))
      return fail(w->error, OT_NO_DEVICE,
                  "the driver refused an operand's layout; set OMPTENSOR_PRODUCTS=portable");
    find_k_axes(&plan->operands[side], TMA_K_BYTES / d.element_bytes);
  }
  return true;
}
