/* The public scatters. */
#include "api/move/take.h"
#include "api/scatter/scattered.h"

static bool shape_along_axis(ot_scope *s, const scatter *c, const ot_tensor *indices,
                             layout *shape) {
  layout stretched;
  *shape = c->initial->layout;
  if (shape->rank != indices->layout.rank)
    return refuse(s, "indices of shape %s do not have the rank of shape %s",
                  format_dims(&indices->layout).text, format_dims(shape).text);
  shape->dims[c->axis] = indices->layout.dims[c->axis];
  return broadcast_layout(&indices->layout, shape, &stretched) ||
         refuse(s, "indices of shape %s do not fit shape %s on the axes other than %d",
                format_dims(&indices->layout).text, format_dims(&c->initial->layout).text, c->axis);
}

static ot_status scatter_into(ot_scope *s, const char *function, scatter c, ot_tensor *indices,
                              int64_t axis, uint32_t flags) {
  ot_tensor *operands[] = {c.initial, c.updates};
  layout shape, stretched;
  if (!begin_call(s, function) ||
      !unify_operands(s, operands, (const char *const[]){"the destination", "updates"}, 2,
                      ALL_DTYPES) ||
      !check_writable(s, c.initial, "the destination") || !check_operand(s, indices, "indices") ||
      !check_integers(s, indices, "the indices") ||
      !read_axis(s, axis, c.initial->layout.rank, &c.axis) ||
      !check_combine(s, c.combine, c.initial->dtype) || !check_flags(s, flags, OT_ANY_ORDER) ||
      !(c.is_along ? shape_along_axis(s, &c, indices, &shape)
                   : find_taken_shape(s, c.initial, indices, c.axis, &shape)) ||
      !check_shape(s, &shape))
    return ot_scope_status(s);
  if (!broadcast_layout(&c.updates->layout, &shape, &stretched)) {
    refuse(s, "updates of shape %s do not broadcast to %s", format_dims(&c.updates->layout).text,
           format_dims(&shape).text);
    return s->error.status;
  }
  ot_scope *p = element_count(&shape) ? begin_parts(s) : NULL;
  if (p) {
    c.updates = new_view(p, operands[1], &stretched);
    c.positions = check_positions(p, indices, c.axis, ot_dim(c.initial, c.axis), true);
    c.any_order = flags & OT_ANY_ORDER;
    ot_assign(p, c.initial, scattered(p, c));
    ot_scope_close(p);
  }
  return s->error.status;
}

ot_status ot_scatter(ot_scope *s, ot_tensor *destination, ot_tensor *indices, ot_tensor *updates,
                     int64_t axis, ot_combine combine, uint32_t flags) {
  return scatter_into(s, __func__,
                      (scatter){.initial = destination, .updates = updates, .combine = combine},
                      indices, axis, flags);
}

ot_status ot_scatter_along_axis(ot_scope *s, ot_tensor *destination, ot_tensor *indices,
                                ot_tensor *updates, int64_t axis, ot_combine combine,
                                uint32_t flags) {
  return scatter_into(
      s, __func__,
      (scatter){.initial = destination, .updates = updates, .is_along = true, .combine = combine},
      indices, axis, flags);
}
