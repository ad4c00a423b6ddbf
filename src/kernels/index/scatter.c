#include "kernels/index/scatter.h"
#include "kernel_shapes.h"
#include "kernels/fused/form.h"
#include "kernels/fused/kernels.h"
#include "kernels/index/scatter_plan.h"

#include <string.h>

enum { MAX_COPY_BITS = 5 };

typedef struct {
  stream *stream;
  formula *f;
  failure *error;
  scatter_plan plan;
} scatter;

static bool launch_part(void *context) {
  scatter *c = context;
  scatter_plan *plan = &c->plan;
  formula *f = c->f;
  uint32_t items = scatter_tile_items(plan->slot_size, dtype_size(plan->dtype));
  int64_t tiles = ceil_div(space_count(&f->space), items);
  plan->team_tiles = (uint32_t)(!c->stream->is_simt ? tiles
                                : plan->combine == OT_COMBINE_SET
                                    ? 1
                                    : ceil_div(tiles, c->stream->tuning.index.scatter_teams));
  memcpy(f->plan, plan, sizeof *plan);
  encode_formula(f, sizeof *plan);
  f->max_thread_elements = (int)items / MAP_THREADS;
  set_shell(f, SCATTER_SHELL, 0,
            (uint32_t[]){(uint32_t)plan->combine, (uint32_t)plan->dtype, plan->slot_size}, 3);
  return launch_shell(c->stream, f, &interpreted_scatter_kernel, 0,
                      ceil_div(tiles, plan->team_tiles), NULL, c->error);
}

bool launch_scatter(stream *s, formula *f, ot_combine combine, const view *destination,
                    failure *error) {
  const layout *l = &destination->layout;
  uint32_t size = dtype_size(destination->dtype),
           slot_size = dtype_size(f->e.outputs[0].destination.dtype);
  scatter c = {
      s,
      f,
      error,
      {(uintptr_t)first_element(destination), 0, 0, combine, destination->dtype, slot_size, {0}}};
  for (int axis = l->rank; axis--;)
    add_group_axis(&c.plan.slots, l->dims[axis], (int64_t[GROUP_TENSORS]){l->strides[axis] * size});
  seal_group(&c.plan.slots);
  /* The hardware adds integers of 32 bits in shared memory, and the rest take turns. */
  bool is_native = combine == OT_COMBINE_ADD && is_integer(destination->dtype) && size == 4;
  while (!is_native && c.plan.copy_bits < MAX_COPY_BITS &&
         element_count(l) << (c.plan.copy_bits + 1) <= 1 << SCATTER_TABLE_BITS(s->vendor))
    c.plan.copy_bits++;
  place_in_tile_at(&f->e, 0, 0);
  place_in_tile_at(&f->e, 1, scatter_tile_items(slot_size, size) * slot_size);
  lay_out(&f->e, &f->space);
  return launch_in_parts(&f->space, launch_part, &c);
}
