#include "kernels/fused/map.h"
#include "kernels/copy/copy.h"
#include "kernels/copy/interleave.h"
#include "kernels/copy/rearrange.h"
#include "kernels/fused/kernels.h"
#include "kernels/fused/map_shell.h"
#include "kernels/fused/one_op.h"

/* Returns the number of tiles. */
static int64_t plan_tiles(const stream *s, const space *sp, geometry g, formula_plan *plan) {
  int64_t elements = s->is_simt ? MAP_THREADS * g.vector_width * g.unroll : CPU_MAP_TILE;
  if (!g.in_patches)
    return ceil_div(plan->count, elements);
  int64_t columns = s->is_simt ? patch_threads(g.vector_width) * g.vector_width : CPU_PATCH_COLUMNS,
          rows = s->is_simt ? elements / columns : CPU_PATCH_ROWS;
  plan->rows = (uint32_t)(plan->count / sp->dims[0]);
  plan->patches_across = make_divisor((uint64_t)ceil_div(sp->dims[0], columns));
  return plan->patches_across.value * ceil_div(plan->rows, rows);
}

form_request encode_map(formula *f) {
  encode_formula(f, 0);
  set_shell(f, MAP_SHELL, 0, &(uint32_t){f->space.in_patches}, 1);
  return (form_request){&interpreted_map_kernel, 0, space_count(&f->space), false};
}

bool launch_map_form(stream *s, formula *f, const form *chosen, failure *error) {
  geometry g = chosen->specialised ? f->key.geometry : (geometry){.vector_width = 1, .unroll = 1};
  return launch_form(s, f, &interpreted_map_kernel, chosen, plan_tiles(s, &f->space, g, plan_of(f)),
                     NULL, error);
}

typedef struct {
  stream *stream;
  formula *f;
  failure *error;
} map_work;

static bool launch_part(void *context) {
  stream *s = ((map_work *)context)->stream;
  formula *f = ((map_work *)context)->f;
  failure *error = ((map_work *)context)->error;
  one_op_plan one_op;
  bool has_prebuilt = plan_one_op(f, &one_op);
  form_request request = encode_map(f);
  request.has_prebuilt = has_prebuilt;
  form chosen;
  if (!choose_form(s, f, &request, &chosen, error))
    return false;
  if (!chosen.specialised && has_prebuilt)
    return launch_one_op(s, &one_op, &f->e, error);
  if (!launch_map_form(s, f, &chosen, error))
    return false;
  if (s->tape)
    offer_to_tape(s, f, &chosen,
                  chosen.may_arrive ? plan_tiles(s, &f->space, f->key.geometry, plan_of(f)) : 0);
  return true;
}

/* The move kernels are better at a plain copy, unless its elements have to be gathered singly. */
static bool as_move(const copy_tuning *tuned, const expression *e, strided_copy *c) {
  const expression_input *input = copied_input(e);
  if (!input)
    return false;
  view from = input_view(e, input);
  copy_between(&from, &e->outputs[0].destination, c);
  simplify_copy(c);
  return c->run >= CHUNK_BYTES || copy_transposes(tuned, c) || suits_rearranging(tuned, c);
}

bool launch_map(stream *s, formula *f, failure *error) {
  strided_copy c;
  if (as_move(&s->tuning.copy, &f->e, &c))
    return launch_copy(s, &c, error);
  lay_out(&f->e, &f->space);
  choose_patches(&f->space);
  return launch_in_parts(&f->space, launch_part, &(map_work){s, f, error});
}
