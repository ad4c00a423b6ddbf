#include "ops/map/encode.h"
#include "tuning.h"

#include <string.h>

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

size_t encode_program(const program *p, const space *sp, int64_t count, encoded_program *all,
                      const kernel **machine) {
  *machine = p->kernel;
  all->plan = plan_tiles(sp, count, p->step_count);
  all->plan.preloads = (uint32_t)p->preloads;
  char *bytes = (char *)all;
  size_t used = all->plan.dims_at, strides_bytes = (size_t)sp->rank * sizeof(int64_t);
  for (int axis = 0; axis < (sp->rank + 1) / 2 * 2; axis++, used += sizeof(divisor)) {
    divisor dim = make_divisor(axis < sp->rank ? (uint64_t)sp->dims[axis] : 1);
    memcpy(bytes + used, &dim, sizeof dim);
  }

  for (int i = 0; i < sp->operand_count; i++)
    memcpy(bytes + used + (size_t)i * strides_bytes, sp->operands[i].strides, strides_bytes);
  for (int i = 0; i < p->step_count; i++) {
    map_step *step = &all->steps[i];
    *step = p->steps[i];
    if (p->memory[i] == NO_MEMORY)
      continue;
    int index =
        step->action == STORE_ACCUMULATOR ? p->memory[i] : sp->operand_of_value[p->memory[i]];
    step->data[0] = sp->operands[index].address;
    step->strides_at = (uint32_t)(used + (size_t)index * strides_bytes);
    step->access = (uint8_t)access_of(sp, &sp->operands[index], step->fetch != FETCH_RANDOM);
    *machine = kernel_for_access(*machine, step, sp);
  }
  return used + (size_t)sp->operand_count * strides_bytes;
}

void describe_expression(const expression *e, buffer *text) {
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
