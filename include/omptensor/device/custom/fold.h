/* One thread's work in a pass of a custom reduction. Include custom.h. */
#ifndef OMPTENSOR_DEVICE_CUSTOM_FOLD_H
#define OMPTENSOR_DEVICE_CUSTOM_FOLD_H

#include <omptensor/device/custom/run.h>

typedef void ot_add_function(OT_NO_ESCAPE void *state, ot_run element);
typedef void ot_merge_function(OT_NO_ESCAPE void *state, const void *other);

enum { OT_FOLD_IN_FLIGHT = 8 };

/* Runs first, first + step, ... of a line that starts at `start`. */
typedef struct {
  uint64_t start, first, step;
  uint32_t count;
} ot_fold_part;

#pragma omp begin declare target

/* On one axis a part's runs are evenly spaced, and several can be on their way. */
OT_FORCE_INLINE void ot_fold_runs(const OT_CONSTANT ot_custom_plan *plan, const ot_fold_part *part,
                                  void *state, ot_add_function *add, uint32_t size,
                                  uint32_t length) {
  uint64_t stride = (uint64_t)plan->reduced.axes[0].strides[1];
  uint64_t address = part->start + part->first * stride;
  uint32_t done = 0, even = plan->reduced.rank == 1 ? part->count : 0;
  OT_NO_UNROLL
  for (; done + OT_FOLD_IN_FLIGHT <= even; done += OT_FOLD_IN_FLIGHT) {
    ot_run runs[OT_FOLD_IN_FLIGHT];
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < OT_FOLD_IN_FLIGHT; i++, address += part->step * stride)
      runs[i] = ot_run_read(address, size * length);
    OT_ALWAYS_UNROLL
    for (uint32_t i = 0; i < OT_FOLD_IN_FLIGHT; i++)
      OT_EACH_IN_RUN (k, length)
        add(state, ot_run_element(runs[i], k, size));
  }
  OT_NO_UNROLL
  for (; done < part->count; done++) {
    ot_run_place place = ot_run_locate(&plan->reduced, part->first + done * part->step);
    ot_run run = ot_run_read(part->start + place.offsets[1], size * length);
    OT_EACH_IN_RUN (k, length)
      add(state, ot_run_element(run, k, size));
  }
}

/* Takes the item's elements or states into `state`, and returns where its outcome belongs. */
OT_FORCE_INLINE void *ot_fold_item(const ot_custom_plan *argument, uint64_t item, void *state,
                                   ot_add_function *add, ot_merge_function *merge, uint32_t size,
                                   uint64_t state_size) {
  const OT_CONSTANT ot_custom_plan *plan = (const OT_CONSTANT ot_custom_plan *)(uintptr_t)argument;
  uint64_t inner = plan->parts_are_inner ? plan->parts : (uint64_t)plan->kept.count;
  uint64_t outer = inner == 1 ? item : item / inner,
           index = plan->parts_are_inner ? item - outer * inner : outer;
  ot_run_place place =
      ot_run_locate(&plan->kept, plan->parts_are_inner ? outer : item - outer * inner);
  uint64_t width = (uint64_t)1 << plan->width_shift, lane = index & (width - 1);
  ot_fold_part part = {plan->addresses[1] + place.offsets[1], (index - lane) * plan->depth + lane,
                       width, 0};
  uint64_t left = ((uint64_t)plan->reduced.count + width - 1 - part.first) >> plan->width_shift;
  part.count = (uint32_t)(left < plan->depth ? left : plan->depth);
  if (plan->reads_states)
    for (uint32_t i = 0; i < part.count; i++)
      merge(state, (const void *)(part.start + (part.first + i * width) *
                                                   (uint64_t)plan->reduced.axes[0].strides[1]));
  else if (plan->whole_runs)
    ot_fold_runs(plan, &part, state, add, size, OT_CUSTOM_RUN_BYTES / size);
  else
    ot_fold_runs(plan, &part, state, add, size, 1);
  return (void *)(plan->addresses[0] + (plan->finishes ? place.offsets[0] : item * state_size));
}

#pragma omp end declare target

#endif
