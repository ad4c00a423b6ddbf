/* One thread's work in a custom map or generator. Every argument but the plan and the item is a
   constant. Include custom.h. */
#ifndef OMPTENSOR_DEVICE_CUSTOM_MAP_H
#define OMPTENSOR_DEVICE_CUSTOM_MAP_H

#include <omptensor/device/custom/run.h>

typedef ot_run ot_map_function(ot_run a, ot_run b, ot_run c);
typedef ot_run ot_generator_function(OT_NO_ESCAPE const int64_t *index, const void *parameters);

typedef struct {
  ot_map_function *function;
  uint32_t inputs, length, sizes[OT_CUSTOM_TENSORS];
} ot_map_form;

#define OT_EACH_RUN(j)                                                                             \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t j = 0; j < OT_CUSTOM_RUNS; j++)
#define OT_EACH_INPUT(t, form)                                                                     \
  OT_ALWAYS_UNROLL                                                                                 \
  for (uint32_t t = 1; t < OT_CUSTOM_TENSORS; t++)                                                 \
    if (t <= (form)->inputs)

#pragma omp begin declare target

OT_FORCE_INLINE ot_run ot_map_run(const ot_map_form *form, const ot_run *runs) {
  ot_run result = 0;
  OT_EACH_IN_RUN (k, form->length)
    result = ot_run_with(result, k, form->sizes[0],
                         form->function(ot_run_element(runs[1], k, form->sizes[1]),
                                        ot_run_element(runs[2], k, form->sizes[2]),
                                        ot_run_element(runs[3], k, form->sizes[3])));
  return result;
}

/* Whole runs or constants, on one axis: all are loaded before any is used. */
OT_FORCE_INLINE void ot_map_dense(const OT_CONSTANT ot_custom_plan *plan, const ot_map_form *form,
                                  uint64_t first) {
  ot_run runs[OT_CUSTOM_RUNS][OT_CUSTOM_TENSORS] = {{0}};
  uint32_t bytes = form->sizes[0] * form->length;
  uint64_t to = plan->addresses[0] + first * bytes;
  OT_EACH_INPUT (t, form) {
    uint64_t stride = (uint64_t)form->sizes[t] * form->length;
    if (plan->constants >> t & 1) {
      ot_run same = ot_run_load(plan, t, 0, form->sizes[t], form->length, 1);
      OT_EACH_RUN (j)
        runs[j][t] = same;
    } else {
      OT_EACH_RUN (j)
        runs[j][t] =
            ot_run_read(plan->addresses[t] + (first + (uint64_t)j * OT_CUSTOM_SPACING) * stride,
                        (uint32_t)stride);
    }
  }
  OT_EACH_RUN (j)
    ot_run_write(to + (uint64_t)j * OT_CUSTOM_SPACING * bytes, bytes, ot_map_run(form, runs[j]));
}

OT_FORCE_INLINE void ot_map_strided(const OT_CONSTANT ot_custom_plan *plan, const ot_map_form *form,
                                    uint64_t index) {
  ot_run runs[OT_CUSTOM_TENSORS] = {0};
  ot_run_place place = ot_run_locate(&plan->kept, index);
  uint32_t count = ot_run_count(plan, place.along_line, form->length);
  OT_EACH_INPUT (t, form)
    runs[t] = ot_run_load(plan, t, place.offsets[t], form->sizes[t], form->length, count);
  ot_run_store(plan, plan->addresses[0] + place.offsets[0], form->sizes[0], form->length, count,
               ot_map_run(form, runs));
}

OT_FORCE_INLINE void ot_map_item(const ot_custom_plan *argument, uint64_t item,
                                 ot_map_function *function, uint32_t inputs, uint32_t result_size,
                                 uint32_t a_size, uint32_t b_size, uint32_t c_size) {
  const OT_CONSTANT ot_custom_plan *plan = (const OT_CONSTANT ot_custom_plan *)(uintptr_t)argument;
  uint32_t length =
      OT_CUSTOM_RUN_BYTES >> (31 - __builtin_clz(result_size | a_size | b_size | c_size));
  const ot_map_form form = {function, inputs, length, {result_size, a_size, b_size, c_size}};
  uint64_t first = item + item / OT_CUSTOM_SPACING * OT_CUSTOM_SPACING * (OT_CUSTOM_RUNS - 1);
  uint64_t last = first + (uint64_t)(OT_CUSTOM_RUNS - 1) * OT_CUSTOM_SPACING;
  if (plan->kept.rank == 1 && (plan->whole_runs | plan->constants) == (2U << inputs) - 1 &&
      last < plan->line_length / length) {
    ot_map_dense(plan, &form, first);
    return;
  }
  OT_NO_UNROLL
  for (; first <= last && first < (uint64_t)plan->kept.count; first += OT_CUSTOM_SPACING)
    ot_map_strided(plan, &form, first);
}

/* Its plan has each of the tensor's axes, in reverse order. An item is one run. */
OT_FORCE_INLINE void ot_generate_item(const ot_custom_plan *argument, uint64_t item,
                                      ot_generator_function *function, uint32_t size,
                                      uint32_t rank) {
  const OT_CONSTANT ot_custom_plan *plan = (const OT_CONSTANT ot_custom_plan *)(uintptr_t)argument;
  uint32_t length = OT_CUSTOM_RUN_BYTES / size, last = rank ? rank - 1 : 0;
  int64_t index[OT_MAX_RANK] = {0};
  ot_run_place place = {0, {0}};
  OT_ALWAYS_UNROLL
  for (uint32_t i = 0; i < OT_MAX_RANK; i++)
    if (i <= last) {
      uint64_t position = i < last ? ot_run_peel(&item, &plan->kept.axes[i]) : item;
      ot_run_advance(&place, &plan->kept.axes[i], position);
      index[last - i] = (int64_t)position;
    }
  uint32_t count = ot_run_count(plan, (uint64_t)index[last], length);
  index[last] *= length;
  ot_run run = 0;
  OT_EACH_IN_RUN (k, length) {
    run = ot_run_with(run, k, size, function(index, argument + 1));
    index[last] += k + 1 < count;
  }
  ot_run_store(plan, plan->addresses[0] + place.offsets[0], size, length, count, run);
}

#pragma omp end declare target

#endif
