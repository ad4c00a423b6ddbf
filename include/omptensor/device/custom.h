/* Tensor ops made from your own scalar functions. Each macro stands at file scope, ends with a
   semicolon, and defines a static function that is used like the library's own ops: it is lazy,
   takes any view, and keeps its errors in the scope. The types are those of dtype_of.h. The scalar
   functions must be defined in the same file, or be `declare target`. */
#ifndef OMPTENSOR_DEVICE_CUSTOM_H
#define OMPTENSOR_DEVICE_CUSTOM_H

#include <omptensor/device/custom/fold.h>
#include <omptensor/device/custom/launch.h>
#include <omptensor/device/custom/map.h>
#include <omptensor/device/dtype_of.h>
#include <omptensor/extend.h>

/* From   result function(a, b, c)   with one, two or three arguments,
   makes  ot_tensor *name(ot_scope *s, ot_tensor *a, ot_tensor *b, ot_tensor *c).
   The tensors broadcast, and a scalar takes its argument's type. */
#define OT_DEFINE_MAP(name, function, result, a)                                                   \
  OT_MAP_OP(name, function(OT_FROM_RUN(a, ot_a)), 1, result, a, a, a)                              \
  OT_INLINE ot_tensor *name(ot_scope *ot_s, ot_tensor *ot_a) {                                     \
    return ot_custom_map(ot_s, &name##_op, OT_TENSORS(ot_a));                                      \
  }                                                                                                \
  OT_AWAIT_SEMICOLON

#define OT_DEFINE_MAP2(name, function, result, a, b)                                               \
  OT_MAP_OP(name, function(OT_FROM_RUN(a, ot_a), OT_FROM_RUN(b, ot_b)), 2, result, a, b, a)        \
  OT_INLINE ot_tensor *name(ot_scope *ot_s, ot_tensor *ot_a, ot_tensor *ot_b) {                    \
    return ot_custom_map(ot_s, &name##_op, OT_TENSORS(ot_a, ot_b));                                \
  }                                                                                                \
  OT_AWAIT_SEMICOLON

#define OT_DEFINE_MAP3(name, function, result, a, b, c)                                            \
  OT_MAP_OP(name, function(OT_FROM_RUN(a, ot_a), OT_FROM_RUN(b, ot_b), OT_FROM_RUN(c, ot_c)), 3,   \
            result, a, b, c)                                                                       \
  OT_INLINE ot_tensor *name(ot_scope *ot_s, ot_tensor *ot_a, ot_tensor *ot_b, ot_tensor *ot_c) {   \
    return ot_custom_map(ot_s, &name##_op, OT_TENSORS(ot_a, ot_b, ot_c));                          \
  }                                                                                                \
  OT_AWAIT_SEMICOLON

/* From   result function(const int64_t index[rank], const parameters *p)
   makes  ot_tensor *name(ot_scope *s, const int64_t *dims, int64_t rank, const parameters *p).
   `*p` is copied during the call, and must hold no pointer to host memory. NULL gives zeros. */
#define OT_DEFINE_GENERATOR(name, function, result, rank, parameters)                              \
  static_assert(__alignof__(parameters) <= OT_CUSTOM_RUN_BYTES, "the parameters are overaligned"); \
  OT_FORCE_INLINE ot_run name##_element(OT_NO_ESCAPE const int64_t *ot_index, const void *ot_p) {  \
    return OT_TO_RUN(result, function(ot_index, (const parameters *)ot_p));                        \
  }                                                                                                \
  OT_DEFINE_LAUNCH(name, ot_generate_item(ot_plan, ot_item, name##_element, sizeof(result), rank)) \
  static const ot_custom_op name##_op = {                                                          \
      rank, #name, name##_launch, {OT_DTYPE_OF(result)}, sizeof(parameters)};                      \
  OT_INLINE ot_tensor *name(ot_scope *ot_s, const int64_t *ot_dims, int64_t ot_rank_given,         \
                            const parameters *ot_p) {                                              \
    return ot_custom_generate(ot_s, &name##_op, ot_dims, ot_rank_given, ot_p);                     \
  }                                                                                                \
  OT_AWAIT_SEMICOLON

/* From   type function(type, type), and the value that it leaves the other argument unchanged by,
   makes  ot_tensor *name(ot_scope *s, ot_tensor *x, const int64_t *axes, int64_t count, flags),
   which is called as ot_sum is. The function must be associative and commutative. */
#define OT_DEFINE_REDUCTION(name, function, type, identity)                                        \
  OT_FORCE_INLINE type name##_identity(void) { return identity; }                                  \
  OT_FORCE_INLINE type name##_itself(type ot_x) { return ot_x; }                                   \
  OT_DEFINE_REDUCER(name, type, type, type, name##_identity, function, function, name##_itself)

/* The same with a state of any type, from
     state start(void)     state add(state, element)
     state merge(state, state)     result finish(state)                                          */
#define OT_DEFINE_REDUCER(name, result, element, state, start, add, merge, finish)                 \
  static_assert(__alignof__(state) <= OT_CUSTOM_RUN_BYTES, "the state is overaligned");            \
  OT_FORCE_INLINE void name##_add(OT_NO_ESCAPE void *ot_total, ot_run ot_x) {                      \
    *(state *)ot_total = add(*(state *)ot_total, OT_FROM_RUN(element, ot_x));                      \
  }                                                                                                \
  OT_FORCE_INLINE void name##_merge(OT_NO_ESCAPE void *ot_total, const void *ot_other) {           \
    state ot_copied = *(const state *)ot_other; /* see offload/by_value.h */                       \
    *(state *)ot_total = merge(*(state *)ot_total, ot_copied);                                     \
  }                                                                                                \
  OT_FORCE_INLINE void name##_item(const ot_custom_plan *ot_plan, uint64_t ot_item) {              \
    state ot_total = start();                                                                      \
    void *ot_to = ot_fold_item(ot_plan, ot_item, &ot_total, name##_add, name##_merge,              \
                               sizeof(element), sizeof(state));                                    \
    if (ot_plan->finishes)                                                                         \
      *(result *)ot_to = finish(ot_total);                                                         \
    else                                                                                           \
      *(state *)ot_to = ot_total;                                                                  \
  }                                                                                                \
  OT_DEFINE_LAUNCH(name, name##_item(ot_plan, ot_item))                                            \
  static const ot_custom_op name##_op = {                                                          \
      1, #name, name##_launch, {OT_DTYPE_OF(result), OT_DTYPE_OF(element)}, sizeof(state)};        \
  OT_INLINE ot_tensor *name(ot_scope *ot_s, ot_tensor *ot_x, const int64_t *ot_axes,               \
                            int64_t ot_count, uint32_t ot_flags) {                                 \
    return ot_custom_reduce(ot_s, &name##_op, ot_x, ot_axes, ot_count, ot_flags);                  \
  }                                                                                                \
  OT_AWAIT_SEMICOLON

#define OT_MAP_OP(name, call, inputs, result, a, b, c)                                             \
  OT_FORCE_INLINE ot_run name##_element(ot_run ot_a, ot_run ot_b, ot_run ot_c) {                   \
    (void)ot_b, (void)ot_c;                                                                        \
    return OT_TO_RUN(result, call);                                                                \
  }                                                                                                \
  OT_DEFINE_LAUNCH(name, ot_map_item(ot_plan, ot_item, name##_element, inputs, sizeof(result),     \
                                     sizeof(a), sizeof(b), sizeof(c)))                             \
  static const ot_custom_op name##_op = {                                                          \
      inputs,                                                                                      \
      #name,                                                                                       \
      name##_launch,                                                                               \
      {OT_DTYPE_OF(result), OT_DTYPE_OF(a), OT_DTYPE_OF(b), OT_DTYPE_OF(c)},                       \
      0};

#define OT_AWAIT_SEMICOLON static_assert(1, "")

#endif
