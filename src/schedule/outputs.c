#include "schedule/outputs.h"
#include "graph/map_node.h"
#include "schedule/lower.h"
#include "schedule/lower_reduction.h"

#include <string.h>

goal own_goal(storage *st) {
  goal g;
  g.st = st;
  g.dtype = st->producer->dtype;
  copy_layout(&g.from, &st->producer->layout);
  g.destination = NULL;
  g.errors = &st->deferred;
  g.is_done = false;
  return g;
}

/* Lays the axes of `l` that are longer than 1 along those of `axes`. */
static bool lay_along(const builder *b, const layout *l, uint32_t axes, index_map *map) {
  *map = (index_map){.offset = l->offset};
  int own = 0;
  for (int axis = 0; axis <= shape_of(b)->rank; axis++) {
    while (own < l->rank && l->dims[own] == 1)
      own++;
    if (axis == shape_of(b)->rank || !(axes >> axis & 1) || b->dims[axis] == 1)
      continue;
    if (own == l->rank || l->dims[own] != b->dims[axis])
      return false;
    map->strides[axis] = l->strides[own++];
  }
  return own == l->rank;
}

bool find_axes(const builder *b, const layout *l, uint32_t *axes) {
  uint32_t rows = b->f.e.row_axes;
  const uint32_t choices[] = {(1U << b->first_rank) - 1, ~b->unrolled, ~rows, ~b->unrolled & ~rows};
  index_map unused;
  for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
    if (lay_along(b, l, *axes = choices[i], &unused))
      return true;
  return false;
}

void add_output(builder *b, int value, ot_dtype dtype, const index_map *map, output_role role) {
  expression *e = &b->f.e;
  if ((b->now.is_full |= e->output_count == MAX_STORES))
    return;
  b->roles[e->output_count] = role;
  expression_output *output = &e->outputs[e->output_count++];
  output->value = value;
  output->kind = STORED;
  output->destination.base = role.base;
  output->destination.dtype = dtype;
  output->destination.layout.offset = map->offset;
  memcpy(output->destination.layout.strides, map->strides, sizeof map->strides);
}

static output_role role_of(const goal *g) {
  return (output_role){.result = g->destination ? NULL : g->st,
                       .source = g->st,
                       .base = g->destination ? g->destination->base : NULL,
                       .errors = g->errors,
                       .why = why_written(g)};
}

/* The map at one index of the unrolled axes. */
static index_map unrolled_at(const builder *b, index_map map, uint32_t axes, int64_t index) {
  for (int axis = OT_MAX_RANK - 1; axis >= 0; axis--)
    if (axis < b->first_rank && axes >> axis & 1) {
      map.offset += index % b->dims[axis] * map.strides[axis];
      map.strides[axis] = 0;
      index /= b->dims[axis];
    }
  return map;
}

void add_goal(builder *b, const goal *g, uint32_t axes) {
  index_map from, to;
  lay_along(b, &g->from, axes, &from);
  lay_along(b, g->destination ? &g->destination->layout : &g->from, axes, &to);
  int64_t copies = 1;
  for (int axis = 0; axis < b->first_rank; axis++)
    copies *= (axes & b->unrolled) >> axis & 1 ? b->dims[axis] : 1;
  for (int64_t i = 0; i < copies; i++) {
    element_map map;
    map.affine = unrolled_at(b, from, axes & b->unrolled, i);
    map.term_count = 0;
    index_map place = unrolled_at(b, to, axes & b->unrolled, i);
    add_output(b, lower_storage(b, g->st, g->dtype, &map), g->dtype, &place, role_of(g));
  }
}

void add_padded_goal(builder *b, const goal *g) {
  element_map map = {.affine.offset = g->from.offset};
  for (int axis = 0; axis < g->from.rank; axis++) {
    int64_t dim = g->from.dims[axis];
    if (dim == b->dims[axis]) {
      map.affine.strides[axis] = g->from.strides[axis];
    } else if (dim > 1 && g->from.strides[axis] && !is_pending_on(g->st, OP_CONSTANT)) {
      element_map along = {0};
      along.affine.strides[axis] = 1;
      ot_dtype t = index_dtype(b->dims[axis]);
      int index = ADD_OP(b, OP_MINIMUM, add_position(b, &along, t), add_integer(b, t, dim - 1));
      add_term(&map, (index_term){index, dim, g->from.strides[axis]});
    }
  }
  index_map to;
  lay_along(b, &g->destination->layout, ~0U, &to);
  add_output(b, lower_storage(b, g->st, g->dtype, &map), g->dtype, &to, role_of(g));
}

void add_tile_goal(builder *b, const goal *g, int input) {
  const ot_tensor *x = g->st->producer->inputs[input];
  element_map map = {0};
  lay_along(b, &x->layout, ~0U, &map.affine);
  add_output(b, lower_storage(b, x->storage, x->dtype, &map), x->dtype, &map.affine, role_of(g));
  if (!b->now.is_full)
    b->f.e.outputs[b->f.e.output_count - 1].kind = IN_TILE;
}

bool add_first_stage(builder *b, storage *st) {
  const ot_tensor *x = st->producer->inputs[0];
  element_map map = {0};
  if (!reduces_in_stages(st) || !lay_along(b, &x->layout, ~b->unrolled, &map.affine))
    return false;
  /* Each of the launch's axes learns which of the input's it is. */
  layout numbered = x->layout;
  for (int axis = 0; axis < numbered.rank; axis++)
    numbered.strides[axis] = 1 << axis;
  index_map bits, to;
  lay_along(b, &numbered, ~b->unrolled, &bits);
  output_role role = {
      .result = st, .source = st, .errors = &st->deferred, .why = "its rows' results"};
  for (int axis = 0; axis < shape_of(b)->rank; axis++)
    role.row_axes |= b->f.e.row_axes >> axis & 1 ? (uint32_t)bits.strides[axis] : 0;
  if (role.row_axes & ~reduce_op_of(st)->axes)
    return false;
  layout partials = reduced_layout(&x->layout, role.row_axes, true);
  make_dense(&partials);
  lay_along(b, &partials, ~b->unrolled & ~b->f.e.row_axes, &to);
  int result = lower_first_stage(b, st, lower_storage(b, x->storage, x->dtype, &map));
  add_output(b, result, x->dtype, &to, role);
  return true;
}

static void move_output(builder *b, int from, int to) {
  expression_output *outputs = b->f.e.outputs, output = outputs[from];
  output_role role = b->roles[from];
  memmove(outputs + to + 1, outputs + to, (size_t)(from - to) * sizeof *outputs);
  memmove(b->roles + to + 1, b->roles + to, (size_t)(from - to) * sizeof *b->roles);
  outputs[to] = output;
  b->roles[to] = role;
}

void seal_outputs(builder *b) {
  expression *e = &b->f.e;
  for (int i = 0, in_tile = 0; i < e->output_count; i++) {
    layout *l = &e->outputs[i].destination.layout;
    l->rank = e->shape.rank;
    bool is_per_row = e->row_axes && e->outputs[i].kind == STORED;
    for (int axis = 0; axis < l->rank; axis++) {
      l->dims[axis] = e->shape.dims[axis];
      is_per_row &= !(e->row_axes >> axis & 1 && l->strides[axis]);
    }
    if (is_per_row)
      e->outputs[i].kind = STORED_PER_ROW;
    if (e->outputs[i].kind == IN_TILE && i != in_tile++)
      move_output(b, i, in_tile - 1);
  }
}

bool evaluates(const builder *b, const storage *st) {
  for (int i = 0; i < b->f.e.output_count; i++)
    if (b->roles[i].result == st)
      return true;
  return false;
}
