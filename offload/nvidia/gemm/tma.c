#include "nvidia/gemm/tma.h"

#define MAX_TMA_STRIDE ((int64_t)1 << 40)

typedef struct {
  tma_tensor tensor;
  tma_coordinate *coordinates;
  int rank;
} description;

static bool add_axis(description *d, int group, uint64_t size, int64_t stride, uint32_t in_tile,
                     uint64_t below, bool is_outermost) {
  bool fits =
      d->rank ? stride > 0 && stride < MAX_TMA_STRIDE && stride % CHUNK_BYTES == 0 : stride == 2;
  if (d->rank == TMA_AXES || !fits)
    return false;
  d->tensor.dims[d->rank] = size;
  d->tensor.strides[d->rank] = (uint64_t)stride;
  d->tensor.tma_tile[d->rank] = in_tile;
  /* An index past the end must stay there, where it reads zeros. */
  d->coordinates[d->rank++] = (tma_coordinate){
      (uint32_t)group, make_divisor(below), make_divisor(is_outermost ? (uint64_t)1 << 31 : size)};
  return true;
}

/* A TMA tile takes `side` neighbouring indices of the group, so it must not straddle an axis's end.
 */
static bool add_group(description *d, const product *p, int group, int tensor, uint32_t side) {
  index_group g = group_in(p, group, tensor);
  if (!g.rank)
    return side == 1 || add_axis(d, group, 1, d->rank ? CHUNK_BYTES : 2, side, 1, true);
  if (group == K_AXES && g.rank > 2)
    return false;
  uint64_t below = 1;
  for (int i = 0; i < g.rank; i++) {
    uint64_t size = g.axes[i].size.value;
    bool is_outermost = i == g.rank - 1, fills = is_outermost || size % side == 0;
    if (!fills && (!d->rank || side % size))
      return false;
    uint32_t in_tile = fills ? side : (uint32_t)size;
    if (!add_axis(d, group, size, g.axes[i].strides[tensor], in_tile, below, is_outermost))
      return false;
    side /= in_tile;
    below *= size;
  }
  return true;
}

static bool describe(const product *p, int side, description *d) {
  bool along_k = is_k_major(p, side);
  d->tensor.address = p->addresses[side];
  if (p->addresses[side] % CHUNK_BYTES ||
      !add_group(d, p, along_k ? K_AXES : ROWS + side, side, TMA_SIDE) ||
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

static void find_k_axes(tma_operand *tma_tiles) {
  uint32_t inner = 0;
  while (tma_tiles->coordinates[inner].group != K_AXES)
    inner++;
  bool has_outer = inner + 1 < TMA_AXES && tma_tiles->coordinates[inner + 1].group == K_AXES;
  tma_tiles->inner_k = tma_tiles->coordinates[inner].size;
  tma_tiles->inner_k_axis = inner;
  tma_tiles->outer_k_axis = has_outer ? inner + 1 : TMA_AXES;
  tma_tiles->carry = (uint32_t)ceil_div(TMA_SIDE, tma_tiles->inner_k.value);
}

bool make_tensor_maps(const product_work *w, sm90_plan *plan) {
  for (int side = LEFT; side <= RIGHT; side++) {
    description d = {.coordinates = plan->operands[side].coordinates};
    if (!describe(w->p, side, &d) || !make_tensor_map(w->stream, &d.tensor, &plan->maps[side]))
      return fail(w->error, OT_NO_DEVICE,
                  "the driver refused an operand's layout; set OMPTENSOR_PRODUCTS=portable");
    find_k_axes(&plan->operands[side]);
  }
  return true;
}
