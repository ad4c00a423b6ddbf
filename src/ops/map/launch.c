#include "ops/map/launch.h"
#include "core/buffer.h"
#include "ops/common/chunk.h"
#include "ops/map/space.h"
#include "ops/move/copy.h"
#include "ops/move/weave.h"
#include "tuning.h"

#include <string.h>

/* The kernel's indices have 31 bits, and run past the count by up to a tile. */
static const int64_t max_launch_elements = (int64_t)1 << 30;

typedef struct {
  stream *stream;
  const program *program;
  const char *detail;
  failure *error;
} launcher;

static map_plan plan_tiles(const space *sp, int64_t count, int step_count) {
  map_plan plan = {.count = (uint32_t)count,
                   .tiles = (uint32_t)ceil_div(count, (int64_t)sp->lanes * MAP_TILE_CHUNKS),
                   .lanes = sp->lanes,
                   .step_count = (uint32_t)step_count,
                   .rank = (uint32_t)sp->rank,
                   .dims_at = (uint32_t)(sizeof plan + (size_t)step_count * sizeof(map_step))};
  if (sp->in_patches) {
    int64_t across = ceil_div(ceil_div(sp->dims[0], sp->lanes), MAP_PATCH_COLUMNS);
    plan.patch_rows = (uint32_t)(count / sp->dims[0]);
    plan.patch_width = (uint32_t)sp->dims[0];
    plan.patches_across = make_divisor((uint64_t)across);
    plan.tiles = (uint32_t)(across * ceil_div(plan.patch_rows, MAP_PATCH_ROWS));
  } else {
    plan.full_tiles = plan.count / (sp->lanes * MAP_TILE_CHUNKS);
  }
  return plan;
}

/* The least kernel, from `k` on, that can make this access. */
static const kernel *kernel_for_access(const kernel *k, const map_step *step, const space *sp) {
  if (k != &hot_kernel && k != &spaced_kernel)
    return k;
  bool straddles = step->fetch == FETCH_RANDOM && step->data[0] % sp->lanes;
  if (step->access <= ALIGNED)
    return sp->in_patches || straddles ? &spaced_kernel : k;
  return step->access != ANYHOW && step->fetch == FETCH_MEMORY ? &spaced_kernel : &light_kernel;
}

__attribute__((noinline)) static bool launch_once(const launcher *l, const space *sp,
                                                  int64_t count) {
  struct {
    map_plan plan;
    map_step steps[MAX_STEPS];
    char room[OT_MAX_RANK * (sizeof(divisor) + MAX_OPERANDS * sizeof(int64_t))];
  } all;
  const program *p = l->program;
  const kernel *k = p->kernel;
  all.plan = plan_tiles(sp, count, p->step_count);
  all.plan.preloads = (uint32_t)p->preloads;
  char *bytes = (char *)&all;
  size_t used = all.plan.dims_at, strides_bytes = (size_t)sp->rank * sizeof(int64_t);
  for (int axis = 0; axis < (sp->rank + 1) / 2 * 2; axis++, used += sizeof(divisor)) {
    divisor dim = make_divisor(axis < sp->rank ? (uint64_t)sp->dims[axis] : 1);
    memcpy(bytes + used, &dim, sizeof dim);
  }

  for (int i = 0; i < sp->operand_count; i++)
    memcpy(bytes + used + (size_t)i * strides_bytes, sp->operands[i].strides, strides_bytes);
  for (int i = 0; i < p->step_count; i++) {
    map_step *step = &all.steps[i];
    *step = p->steps[i];
    if (p->memory[i] == NO_MEMORY)
      continue;
    int index =
        step->action == STORE_ACCUMULATOR ? p->memory[i] : sp->operand_of_value[p->memory[i]];
    step->data[0] = sp->operands[index].address;
    step->strides_at = (uint32_t)(used + (size_t)index * strides_bytes);
    step->access = (uint8_t)access_of(sp, &sp->operands[index], step->fetch != FETCH_RANDOM);
    k = kernel_for_access(k, step, sp);
  }
  used += (size_t)sp->operand_count * strides_bytes;
  return stream_launch(l->stream, k, all.plan.tiles, &all, used, l->detail, l->error);
}

static void shift_operands(space *sp, int axis, int64_t steps) {
  for (int i = 0; i < sp->operand_count; i++)
    sp->operands[i].address += (uint64_t)(steps * sp->operands[i].strides[axis]);
}

static bool launch_in_halves(const launcher *l, space *sp) {
  int64_t count = 1;
  int outer = 0;
  for (int axis = 0; axis < sp->rank; axis++) {
    count *= sp->dims[axis];
    outer = sp->dims[axis] > 1 ? axis : outer;
  }
  if (count <= max_launch_elements)
    return launch_once(l, sp, count);
  int64_t dim = sp->dims[outer], half = dim >= 256 ? dim / 256 * 128 : dim / 2;
  sp->dims[outer] = half;
  bool done = launch_in_halves(l, sp);
  sp->dims[outer] = dim - half;
  shift_operands(sp, outer, half);
  done = done && launch_in_halves(l, sp);
  shift_operands(sp, outer, -half);
  sp->dims[outer] = dim;
  return done;
}

/* The move kernels are better at a plain copy, unless its elements have to be gathered singly. */
static bool as_move(const expression *e, box *b) {
  const value *v = &e->values[0];
  if (e->value_count != 1 || e->output_count != 1 || v->op != OP_INPUT)
    return false;
  view from = {v->base, v->dtype, e->shape};
  from.layout.offset = v->map.offset;
  memcpy(from.layout.strides, v->map.strides, sizeof v->map.strides);
  box_between(&from, &e->outputs[0].destination, b);
  simplify_box(b);
  return b->run >= CHUNK_BYTES || box_transposes(b);
}

static void describe(const expression *e, buffer *text) {
  buffer_print(text, "%s", format_dims(&e->shape).text);
  for (int i = 0; i < e->value_count; i++) {
    const value *v = &e->values[i];
    buffer_print(text, " v%d:%s=%s", i, ot_dtype_name(v->dtype), operations[v->op].name);
    for (int k = 0, count = operations[v->op].operands; k < count; k++)
      buffer_print(text, "%sv%d%s", k ? "," : "(", v->operands[k], k == count - 1 ? ")" : "");
  }
  for (int i = 0; i < e->output_count; i++)
    buffer_print(text, "%s v%d", i ? "" : " ->", e->outputs[i].value);
}

bool launch_expression(stream *s, const expression *e, const program *p, failure *error) {
  box b;
  if (as_move(e, &b))
    return copy_box(s, &b, error);
  buffer detail = {0};
  if (s->trace)
    describe(e, &detail);
  space sp;
  lay_out(e, &sp);
  bool done = launch_in_halves(&(launcher){s, p, detail.data, error}, &sp);
  buffer_free(&detail);
  return done;
}
