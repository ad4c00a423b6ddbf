#include "nvidia/gemm/tma.h"

#define MAX_BOX_STRIDE ((int64_t)1 << 40)

typedef struct {
  boxed_tensor tensor;
  box_coordinate *coordinates;
  int rank;
} description;

static bool add_axis(description *d, int group, uint64_t size, int64_t stride, uint32_t in_box,
                     uint64_t below, bool is_outermost) {
  bool fits =
      d->rank ? stride > 0 && stride < MAX_BOX_STRIDE && stride % CHUNK_BYTES == 0 : stride == 2;
  if (d->rank == PIPELINE_BOX_AXES || !fits)
    return false;
  d->tensor.dims[d->rank] = size;
  d->tensor.strides[d->rank] = (uint64_t)stride;
  d->tensor.box[d->rank] = in_box;
  /* An index past the end must stay there, where it reads zeros. */
  d->coordinates[d->rank++] = (box_coordinate){
      (uint32_t)group, make_divisor(below), make_divisor(is_outermost ? (uint64_t)1 << 31 : size)};
  return true;
}

/* A box takes `side` neighbouring indices of the group, so it must not straddle an axis's end. */
static bool add_group(description *d, const product *p, int group, int tensor, uint32_t side) {
  index_group g = group_in(p, group, tensor);
  if (!g.rank)
    return side == 1 || add_axis(d, group, 1, d->rank ? CHUNK_BYTES : 2, side, 1, true);
  if (group == DEPTH && g.rank > 2)
    return false;
  uint64_t below = 1;
  for (int i = 0; i < g.rank; i++) {
    uint64_t size = g.axes[i].size.value;
    bool is_outermost = i == g.rank - 1, fills = is_outermost || size % side == 0;
    if (!fills && (!d->rank || side % size))
      return false;
    uint32_t in_box = fills ? side : (uint32_t)size;
    if (!add_axis(d, group, size, g.axes[i].strides[tensor], in_box, below, is_outermost))
      return false;
    side /= in_box;
    below *= size;
  }
  return true;
}

static bool describe(const product *p, int side, description *d) {
  bool along_depth = runs_along_depth(p, side);
  d->tensor.address = p->addresses[side];
  if (p->addresses[side] % CHUNK_BYTES ||
      !add_group(d, p, along_depth ? DEPTH : ROWS + side, side, PIPELINE_BOX_SIDE) ||
      !add_group(d, p, along_depth ? ROWS + side : DEPTH, side, PIPELINE_BOX_SIDE) ||
      !add_group(d, p, BATCH, side, 1))
    return false;
  while (add_axis(d, BATCH, 1, CHUNK_BYTES, 1, 1, false)) {
  }
  return true;
}

bool fits_boxes(const product *p, int side) {
  box_coordinate unused[PIPELINE_BOX_AXES];
  return describe(p, side, &(description){.coordinates = unused});
}

static void find_depth_axes(operand_boxes *boxes) {
  uint32_t inner = 0;
  while (boxes->coordinates[inner].group != DEPTH)
    inner++;
  bool has_outer = inner + 1 < PIPELINE_BOX_AXES && boxes->coordinates[inner + 1].group == DEPTH;
  boxes->inner_depth = boxes->coordinates[inner].size;
  boxes->inner_depth_axis = inner;
  boxes->outer_depth_axis = has_outer ? inner + 1 : PIPELINE_BOX_AXES;
  boxes->carry = (uint32_t)ceil_div(PIPELINE_BOX_SIDE, boxes->inner_depth.value);
}

bool map_boxes(const product_work *w, pipelined_plan *plan) {
  for (int side = LEFT; side <= RIGHT; side++) {
    description d = {.coordinates = plan->operands[side].coordinates};
    if (!describe(w->p, side, &d) || !make_box_map(w->stream, &d.tensor, &plan->maps[side]))
      return fail(w->error, OT_NO_DEVICE,
                  "the driver refused an operand's layout; set OMPTENSOR_PRODUCTS=portable");
    find_depth_axes(&plan->operands[side]);
  }
  return true;
}
