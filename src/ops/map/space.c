#include "ops/map/space.h"
#include "ops/common/chunk.h"
#include "tuning.h"

#include <stdlib.h>

/* A generator has positions, of size 1, where an input has addresses. */
static void add_operand(space *sp, uint64_t base, int64_t size, int64_t offset,
                        const int64_t *strides, const int *axes) {
  operand *o = &sp->operands[sp->operand_count++];
  o->size = size;
  o->address = base + (uint64_t)(offset * o->size);
  o->strides[0] = o->size;
  for (int i = 0; i < sp->rank; i++)
    o->strides[i] = strides[axes[i]] * o->size;
}

static void move_axis(space *sp, int to, int from) {
  sp->dims[to] = sp->dims[from];
  for (int i = 0; i < sp->operand_count; i++)
    sp->operands[i].strides[to] = sp->operands[i].strides[from];
}

static void merge_axes(space *sp) {
  int last = 0;
  for (int axis = 1; axis < sp->rank; axis++) {
    bool continues = true;
    for (const operand *o = sp->operands; o < sp->operands + sp->operand_count; o++)
      continues = continues && o->strides[axis] == o->strides[last] * sp->dims[last];
    if (continues)
      sp->dims[last] *= sp->dims[axis];
    else
      move_axis(sp, ++last, axis);
  }
  sp->rank = last + 1;
}

static void swap_i64(int64_t *a, int64_t *b) {
  int64_t old = *a;
  *a = *b;
  *b = old;
}

void choose_patches(space *sp) {
  if (sp->dims[0] < (int64_t)sp->lanes * MAP_PATCH_COLUMNS / 2)
    return;
  for (const operand *o = sp->operands; o < sp->operands + sp->operand_count; o++)
    for (int axis = 1; axis < sp->rank && llabs(o->strides[0]) >= 32; axis++) {
      if (llabs(o->strides[axis]) != o->size || sp->dims[axis] < MAP_PATCH_ROWS / 4)
        continue;
      swap_i64(&sp->dims[1], &sp->dims[axis]);
      for (int i = 0; i < sp->operand_count; i++)
        swap_i64(&sp->operands[i].strides[1], &sp->operands[i].strides[axis]);
      sp->in_patches = true;
      return;
    }
}

void lay_out(const expression *e, space *sp) {
  int axes[OT_MAX_RANK];
  uint32_t widest = 1;
  const layout *first = &e->outputs[0].destination.layout;
  sp->rank = order_by_strides(first, first->strides, axes);
  sp->operand_count = 0;
  sp->in_patches = false;
  sp->dims[0] = 1;
  for (int i = 0; i < sp->rank; i++)
    sp->dims[i] = e->shape.dims[axes[i]];
  for (int i = 0; i < e->output_count; i++) {
    const view *v = &e->outputs[i].destination;
    add_operand(sp, (uintptr_t)v->base, dtype_size(v->dtype), v->layout.offset, v->layout.strides,
                axes);
  }
  for (int i = 0; i < e->value_count; i++) {
    const value *v = &e->values[i];
    widest = dtype_size(v->dtype) > widest ? dtype_size(v->dtype) : widest;
    sp->operand_of_value[i] = (uint8_t)sp->operand_count;
    if (v->op == OP_INPUT)
      add_operand(sp, (uintptr_t)v->base, dtype_size(v->dtype), v->map.offset, v->map.strides,
                  axes);
    else if (is_placed(v->op))
      add_operand(sp, v->constant.high, 1, v->map.offset, v->map.strides, axes);
  }
  sp->lanes = CHUNK_BYTES / widest;
  merge_axes(sp);
}

access_kind access_of(const space *sp, const operand *o, bool in_memory) {
  bool dense = true;
  uint64_t row_bits = (uint64_t)(sp->dims[0] * o->size),
           chunk_bytes = sp->lanes * (uint64_t)o->size;
  int64_t stride = o->size;
  for (int axis = 0; axis < sp->rank; stride *= sp->dims[axis++]) {
    dense = dense && o->strides[axis] == stride;
    row_bits |= axis ? (uint64_t)o->strides[axis] : 0;
  }
  if (dense && (!in_memory || o->address % chunk_bytes == 0))
    return DENSE;
  if (sp->lanes == 1 || (o->strides[0] == o->size && (o->address | row_bits) % chunk_bytes == 0))
    return ALIGNED;
  if (sp->dims[0] >= sp->lanes)
    return SPACED;
  bool near = sp->rank == 2 && (llabs(o->strides[0]) | llabs(o->strides[1])) < 1 << 26;
  return near && (!o->strides[1] || sp->dims[0] * sp->dims[1] % sp->lanes == 0) ? SHORT_ROWS
                                                                                : ANYHOW;
}
