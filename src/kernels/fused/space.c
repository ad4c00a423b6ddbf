#include "kernels/fused/space.h"
#include "kernel_shapes.h"

#include <stdlib.h>
#include <string.h>

static int64_t address_unit(const space_tensor *o) { return o->op == OP_INPUT ? o->size : 1; }

static void add_tensor(space *sp, operation op, ot_dtype dtype, uint64_t base, int64_t offset,
                       const int64_t *strides, const int *axes) {
  int64_t *own = sp->strides[sp->strides_count];
  own[0] = 1;
  for (int i = 0; i < sp->rank; i++)
    own[i] = strides[axes[i]];
  int same = 0;
  while (memcmp(sp->strides[same], own, (size_t)sp->rank * sizeof *own) != 0)
    same++;
  sp->strides_count += same == sp->strides_count;
  space_tensor *o = &sp->tensors[sp->tensor_count++];
  *o = (space_tensor){0, dtype_size(dtype), (uint16_t)same, (uint8_t)op, 0, false};
  o->address = base + (uint64_t)(offset * address_unit(o));
}

/* For merge_axes, each axis becomes a row: its dim, and then its strides. */
static void merge_space(space *sp) {
  if (sp->rank < 2) {
    sp->rank = 1;
    return;
  }
  int64_t rows[OT_MAX_RANK * (1 + MAX_TENSORS)], *at = rows;
  for (int axis = 0; axis < sp->rank; axis++)
    for (int i = -1; i < sp->strides_count; i++)
      *at++ = i < 0 ? sp->dims[axis] : sp->strides[i][axis];
  axis_array axes = {rows, (size_t)(1 + sp->strides_count) * sizeof *rows, 0, sizeof *rows};
  sp->rank = merge_axes(axes, sp->rank, (merge_rule){.tensors = sp->strides_count});
  at = rows;
  for (int axis = 0; axis < sp->rank; axis++)
    for (int i = -1; i < sp->strides_count; i++)
      *(i < 0 ? &sp->dims[axis] : &sp->strides[i][axis]) = *at++;
}

static int order_axes(const expression *e, int *axes) {
  if (!e->row_axes)
    return order_by_strides(&e->shape, e->outputs[0].destination.layout.strides, axes);
  int in_memory[OT_MAX_RANK], rank = order_in_memory(e, in_memory), count = 0;
  for (uint32_t is_row = 2; is_row--;)
    for (int i = 0; i < rank; i++)
      if ((e->row_axes >> in_memory[i] & 1) == is_row)
        axes[count++] = in_memory[i];
  return rank;
}

static void find_indexed_widths(const expression *e, space *sp) {
  enum { WIDEST = 16 };
  bool varies[MAX_VALUES]; /* along axis 0 */
  for (int i = 0; i < e->value_count; i++) {
    const value *v = &e->values[i];
    varies[i] = v->op == OP_ROW_PREFIX;
    for (int k = 0; k < operations[v->op].operands; k++)
      varies[i] |= varies[v->operands[k]];
    if (!is_placed(v->op))
      continue;
    space_tensor *o = &sp->tensors[e->output_count + place_of_leaf(v)];
    int64_t step = e->inputs[place_of_leaf(v)].index_step;
    if (step && o->indexed_width != 1)
      o->indexed_width = (uint8_t)(varies[i]           ? 1
                                   : o->op == OP_INPUT ? min_i64(step & -step, WIDEST)
                                                       : WIDEST);
    varies[i] |= sp->strides[o->strides][0] != 0;
  }
}

void lay_out(const expression *e, space *sp) {
  int axes[OT_MAX_RANK];
  sp->rank = order_axes(e, axes);
  sp->tensor_count = sp->strides_count = 0;
  sp->in_patches = false;
  sp->dims[0] = 1;
  for (int i = 0; i < sp->rank; i++)
    sp->dims[i] = e->shape.dims[axes[i]];
  for (int i = 0; i < e->output_count; i++) {
    const view *v = &e->outputs[i].destination;
    add_tensor(sp, OP_INPUT, v->dtype, (uintptr_t)v->base, v->layout.offset, v->layout.strides,
               axes);
    sp->tensors[i].is_in_tile = e->outputs[i].kind == IN_TILE;
  }
  bool is_indexed = false;
  for (const expression_input *in = e->inputs; in < e->inputs + e->input_count; in++) {
    add_tensor(sp, in->op, in->dtype, in->op == OP_INPUT ? (uintptr_t)in->base : in->first_position,
               in->map.offset, in->map.strides, axes);
    is_indexed |= in->index_step != 0;
  }
  merge_space(sp);
  if (is_indexed)
    find_indexed_widths(e, sp);
}

static void swap_i64(int64_t *a, int64_t *b) {
  int64_t old = *a;
  *a = *b;
  *b = old;
}

const space_tensor *find_transposed(const space *sp, int *axis) {
  if (sp->dims[0] < MIN_PATCH_COLUMNS)
    return NULL;
  for (const space_tensor *o = sp->tensors; o < sp->tensors + sp->tensor_count; o++) {
    const int64_t *strides = sp->strides[o->strides];
    if (o->op != OP_INPUT || llabs(strides[0]) * o->size < SECTOR_BYTES)
      continue;
    for (*axis = 1; *axis < sp->rank; ++*axis)
      if (strides[*axis] && llabs(strides[*axis]) * o->size < SECTOR_BYTES &&
          sp->dims[*axis] >= MIN_PATCH_ROWS)
        return o;
  }
  return NULL;
}

void choose_patches(space *sp) {
  int axis;
  if (!find_transposed(sp, &axis))
    return;
  swap_i64(&sp->dims[1], &sp->dims[axis]);
  for (int i = 0; i < sp->strides_count; i++)
    swap_i64(&sp->strides[i][1], &sp->strides[i][axis]);
  sp->in_patches = true;
}

int64_t space_count(const space *sp) {
  int64_t count = 1;
  for (int axis = 0; axis < sp->rank; axis++)
    count *= sp->dims[axis];
  return count;
}

static void shift_space(space *sp, int axis, int64_t steps) {
  for (space_tensor *o = sp->tensors; o < sp->tensors + sp->tensor_count; o++)
    if (!o->is_in_tile)
      o->address += (uint64_t)(steps * sp->strides[o->strides][axis] * address_unit(o));
}

typedef struct {
  space *sp;
  bool (*launch)(void *context);
  void *context;
  int axis; /* that is halved */
} long_space;

static void advance_part(void *work, int64_t steps) {
  const long_space *l = work;
  shift_space(l->sp, l->axis, steps);
}

static bool launch_halves(void *work) {
  long_space l = *(long_space *)work;
  if (space_count(l.sp) <= MAX_FORMULA_ELEMENTS)
    return l.launch(l.context);
  for (l.axis = l.sp->rank - 1; l.sp->dims[l.axis] == 1;)
    l.axis--;
  return run_in_halves(&l.sp->dims[l.axis], (halving){launch_halves, advance_part, &l});
}

bool launch_in_parts(space *sp, bool (*launch)(void *context), void *context) {
  return launch_halves(&(long_space){sp, launch, context, 0});
}

access_kind access_of(const space *sp, const int64_t *strides) {
  bool is_dense = true, is_uniform = true;
  int64_t count = 1;
  for (int axis = 0; axis < sp->rank; count *= sp->dims[axis++]) {
    is_dense = is_dense && strides[axis] == count;
    is_uniform = is_uniform && !strides[axis];
  }
  if (is_dense || is_uniform)
    return is_dense ? DENSE : UNIFORM;
  return strides[0] == 1 ? CONTIGUOUS : strides[0] ? STRIDED : BROADCAST;
}
