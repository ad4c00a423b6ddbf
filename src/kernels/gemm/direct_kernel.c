/* Products whose matrices would leave a tile nearly empty, and the sums of splits. A few lanes
   share each result, and read its terms straight from memory. */
#include "kernels/gemm/scaling.h"

CAP_REGISTERS(64);

enum { TERMS_IN_FLIGHT = 4 };

#pragma omp begin declare target

/* `t` is a constant, and u64 stands for every integer dtype. */
OT_INLINE element load_term(ot_dtype t, ot_dtype actual, uint64_t address) {
  element x = as_element(load_bytes(address, dtype_size(t == OT_U64 ? actual : t)));
  return t == OT_U64 ? from_bits(as_integer(actual, x)) : is_half(t) ? from_f32(as_f32(t, x)) : x;
}

OT_INLINE element add_terms(ot_dtype t, element a, element b) {
  return apply_arithmetic(OP_ADD, summed_as(t), a, b, b);
}

OT_INLINE element sum_terms(ot_dtype t, const OT_CONSTANT product *p, const offsets *matrix,
                            int64_t k, int64_t end, uint32_t lanes) {
  bool multiplies = p->addresses[RIGHT];
  uint64_t left = p->addresses[LEFT] + matrix->of[LEFT],
           right = p->addresses[RIGHT] + matrix->of[RIGHT];
  element total = {0, 0};
  OT_NO_UNROLL
  for (; k < end; k += (int64_t)TERMS_IN_FLIGHT * lanes) {
    element a[TERMS_IN_FLIGHT] = {0}, b[TERMS_IN_FLIGHT] = {0};
    OT_UNROLL
    for (int64_t i = 0, term = k; i < TERMS_IN_FLIGHT; i++, term += lanes)
      if (term < end) {
        offsets at = locate(&p->groups[K_AXES], (uint64_t)term, LEFT, 2);
        a[i] = load_term(t, p->reads, left + at.of[LEFT]);
        if (multiplies)
          b[i] = load_term(t, p->reads, right + at.of[RIGHT]);
      }
    OT_UNROLL
    for (int i = 0; i < TERMS_IN_FLIGHT && multiplies; i++)
      a[i] = apply_arithmetic(OP_MULTIPLY, summed_as(t), a[i], b[i], b[i]);
    total = add_terms(t, total, add_terms(t, add_terms(t, a[0], a[1]), add_terms(t, a[2], a[3])));
  }
  OT_NO_UNROLL
  for (uint32_t distance = lanes / 2; distance; distance /= 2) {
    chunk own = as_chunk(total), other = 0;
    OT_UNROLL
    for (uint32_t word = 0; word < 4; word++)
      if (4 * word < dtype_size(summed_as(t)))
        other[word] = ot_shuffle(own[word], (ot_thread() ^ distance) % OT_WAVE);
    total = add_terms(t, total, as_element(other));
  }
  return total;
}

OT_INLINE chunk finish_sum(ot_dtype t, const OT_CONSTANT product *p, element total, chunk addend) {
  chunk x = as_chunk(is_half(t) ? round_f32(t, as_f32(OT_F32, total)) : total);
  return scale_and_add(t, p, x, addend);
}

#define FOR_DTYPE(dtype, function, ...)                                                            \
  ((dtype) == OT_F32    ? function(OT_F32, __VA_ARGS__)                                            \
   : (dtype) == OT_F16  ? function(OT_F16, __VA_ARGS__)                                            \
   : (dtype) == OT_BF16 ? function(OT_BF16, __VA_ARGS__)                                           \
   : (dtype) == OT_F64  ? function(OT_F64, __VA_ARGS__)                                            \
   : (dtype) == OT_C64  ? function(OT_C64, __VA_ARGS__)                                            \
   : (dtype) == OT_C128 ? function(OT_C128, __VA_ARGS__)                                           \
                        : function(OT_U64, __VA_ARGS__))

OT_INLINE void sum_one_result(const OT_CONSTANT direct_plan *plan, uint64_t item, uint32_t lane,
                              uint32_t lanes) {
  const OT_CONSTANT product *p = &plan->p;
  uint64_t split = item, index = divmod_wide(&split, &plan->results);
  offsets at = locate(&p->groups[BATCH], index, LEFT, GROUP_TENSORS);
  int64_t k = (int64_t)split * plan->split.k;
  int64_t end = min_i64(k + plan->split.k, p->groups[K_AXES].count);
  element total = FOR_DTYPE(p->reads, sum_terms, p, &at, k + lane, end, lanes);
  if (lane || (int64_t)split >= plan->split.count)
    return;
  uint32_t size = dtype_size(p->gives);
  chunk addend = p->addresses[ADDEND] ? load_bytes(p->addresses[ADDEND] + at.of[ADDEND], size) : 0;
  store_bytes(p->addresses[RESULT] + at.of[RESULT] + split * (uint64_t)plan->split.stride, size,
              FOR_DTYPE(p->gives, finish_sum, p, total, addend));
}

/* Whether each result is one finished sum, to be rounded and at most added to, and all three lie
   side by side along the first axis. That is what CBLAS leaves to do. */
OT_INLINE bool finishes_in_runs(const OT_CONSTANT product *p) {
  const OT_CONSTANT int64_t *strides = p->groups[BATCH].axes[0].strides;
  int64_t size = dtype_size(p->gives);
  return !p->addresses[RIGHT] && p->groups[K_AXES].count == 1 && p->groups[BATCH].rank &&
         is_floating(p->gives) && !is_complex(p->gives) && !p->of_product.is_scaled &&
         !p->of_addend.is_scaled &&
         !__builtin_reduce_or(p->of_product.flipped_bits | p->of_addend.flipped_bits) &&
         strides[LEFT] == dtype_size(summed_as(p->gives)) && strides[RESULT] == size &&
         (!p->addresses[ADDEND] || strides[ADDEND] == size);
}

OT_INLINE element read_real(const char *at, uint32_t size) {
  return from_bits(size == 2   ? *(const aliased_u16 *)at
                   : size == 4 ? *(const aliased_u32 *)at
                               : *(const aliased_u64 *)at);
}

/* `t` and `adds` are constants, so that the loop is vectorised. */
OT_INLINE void finish_run(ot_dtype t, bool adds, const OT_CONSTANT product *p, const offsets *at,
                          uint64_t count) {
  uint32_t size = dtype_size(t), wide = dtype_size(summed_as(t));
  const char *sums = (const char *)(uintptr_t)(p->addresses[LEFT] + at->of[LEFT]),
             *addends = (const char *)(uintptr_t)(p->addresses[ADDEND] + at->of[ADDEND]);
  char *results = (char *)(uintptr_t)(p->addresses[RESULT] + at->of[RESULT]);
  for (uint64_t i = 0; i < count; i++) {
    element x = read_real(sums + i * wide, wide);
    x = add_terms(t, from_bits(0), x);
    x = is_half(t) ? round_f32(t, as_f32(OT_F32, x)) : x;
    if (adds)
      x = apply_arithmetic(OP_ADD, t, x, read_real(addends + i * size, size), x);
    if (size == 2)
      ((aliased_u16 *)results)[i] = (uint16_t)x.low;
    else if (size == 4)
      ((aliased_u32 *)results)[i] = (uint32_t)x.low;
    else
      ((aliased_u64 *)results)[i] = x.low;
  }
}

#define FINISH_RUN(t)                                                                              \
  (p->addresses[ADDEND] ? finish_run(t, true, p, &at, run) : finish_run(t, false, p, &at, run))

OT_INLINE void finish_runs(const OT_CONSTANT product *p, uint64_t first, uint64_t end) {
  uint64_t length = p->groups[BATCH].axes[0].size.value;
  for (uint64_t run; first < end; first += run) {
    run = (uint64_t)min_i64((int64_t)(length - first % length), (int64_t)(end - first));
    offsets at = locate(&p->groups[BATCH], first, LEFT, GROUP_TENSORS);
    switch (p->gives) {
    case OT_F16: FINISH_RUN(OT_F16); break;
    case OT_BF16: FINISH_RUN(OT_BF16); break;
    case OT_F32: FINISH_RUN(OT_F32); break;
    default: FINISH_RUN(OT_F64);
    }
  }
}

OT_INLINE void multiply_directly(const void *argument, uint32_t tile) {
  const OT_CONSTANT direct_plan *plan = IN_PLAN(direct_plan, argument, 0);
  uint32_t items = DIRECT_THREADS >> plan->lanes_shift, shift = OT_SIMT ? plan->lanes_shift : 0;
  if (!OT_SIMT && finishes_in_runs(&plan->p)) {
    int64_t first = (int64_t)tile * items;
    finish_runs(&plan->p, (uint64_t)first,
                (uint64_t)min_i64(first + items, plan->p.groups[BATCH].count));
    return;
  }
  OT_NO_UNROLL
  for (uint32_t i = ot_thread(); i < items << shift; i += OT_TEAM_SIZE(DIRECT_THREADS))
    sum_one_result(plan, (uint64_t)tile * items + (i >> shift), i & ((1U << shift) - 1),
                   1U << shift);
}

#pragma omp end declare target

static void product_direct_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  multiply_directly(plan, first_tile + ot_team());
}

const kernel direct_product_kernel = {"product_direct", product_direct_region, DIRECT_THREADS};
