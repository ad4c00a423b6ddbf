#include "schedule/lower_product.h"
#include "graph/product_node.h"
#include "schedule/lower.h"

/* The map to the first term of an operand. */
__attribute__((noinline)) static bool map_operand(builder *b, const node *n, int side,
                                                  const element_map *map, element_map *to) {
  const product_parameters *p = n->parameters;
  layout l = n->layout;
  l.offset = n->inputs[side]->layout.offset;
  for (int axis = 0; axis < l.rank; axis++)
    l.strides[axis] = p->strides[side][axis] / dtype_size(n->inputs[side]->dtype);
  if (!compose_maps(shape_of(b), map, &l, to))
    return false;
  /* The results along a short axis would each read the same elements. */
  uint32_t repeats = to->term_count ? 0 : idle_axes(b, to) & moving_axes(b, map);
  if (count_along(shape_of(b), repeats) <= MAX_UNROLLED)
    wish_unrolled(b, repeats);
  return true;
}

int lower_small_product(builder *b, const node *n, const element_map *map) {
  const index_group *k = &((const product_parameters *)n->parameters)->k;
  element_map to[2];
  if (!map_operand(b, n, LEFT, map, &to[LEFT]) || !map_operand(b, n, RIGHT, map, &to[RIGHT]))
    return DECLINED;
  int64_t firsts[] = {to[LEFT].affine.offset, to[RIGHT].affine.offset};
  ot_dtype reads = n->inputs[LEFT]->dtype, t = is_integer(reads) ? n->dtype
                                               : is_half(reads)  ? OT_F32
                                                                 : reads;
  int sum = add_real(b, t, 0);
  for (int64_t i = 0; i < group_count(k); i++) {
    int factors[2];
    for (int side = LEFT; side <= RIGHT; side++) {
      to[side].affine.offset = firsts[side];
      for (int64_t axis = 0, rest = i; axis < k->rank; rest /= (int64_t)k->axes[axis++].size.value)
        to[side].affine.offset += rest % (int64_t)k->axes[axis].size.value *
                                  k->axes[axis].strides[side] / dtype_size(reads);
      factors[side] = add_cast(b, lower_storage(b, n->inputs[side]->storage, reads, &to[side]), t);
    }
    sum = is_complex(t)
              ? ADD_OP(b, OP_ADD, sum, ADD_OP(b, OP_MULTIPLY, factors[LEFT], factors[RIGHT]))
              : ADD_OP(b, OP_FMA, factors[LEFT], factors[RIGHT], sum);
  }
  return add_cast(b, sum, n->dtype);
}
