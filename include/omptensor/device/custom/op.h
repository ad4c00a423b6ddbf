/* Joins the library to the macros of device/custom.h, and is for them alone. It may change in any
   release. */
#ifndef OMPTENSOR_DEVICE_CUSTOM_OP_H
#define OMPTENSOR_DEVICE_CUSTOM_OP_H

#include <omptensor/types.h>

OT_BEGIN_C

enum {
  OT_CUSTOM_TENSORS = 4, /* the result, then the inputs */
  OT_CUSTOM_RUN_BYTES = 16,
  OT_CUSTOM_RUNS = 4,    /* of a map, in one item */
  OT_CUSTOM_SPACING = 64 /* between them, in runs */
};

typedef struct ot_custom_axis {
  uint64_t size, multiplier, shift;   /* n / size is (high(n * multiplier) + n) >> shift */
  int64_t strides[OT_CUSTOM_TENSORS]; /* in bytes */
} ot_custom_axis;

/* Innermost first, and at least one. The first counts runs, the last of which may be short. */
typedef struct ot_custom_axes {
  int64_t rank, count;
  ot_custom_axis axes[OT_MAX_RANK];
} ot_custom_axes;

/* A generator's parameters follow it. */
typedef struct ot_custom_plan {
  uint64_t addresses[OT_CUSTOM_TENSORS];
  int64_t steps[OT_CUSTOM_TENSORS]; /* between the elements of a run, in bytes */
  uint64_t line_length;             /* elements on the axis that is cut into runs */
  uint32_t whole_runs;              /* a bit for each tensor whose runs are adjacent and aligned */
  uint32_t constants;               /* and for each input that is one value throughout */
  /* In a pass of a reduction, a result is cut into parts. Each takes up to `depth` runs, and
     2^width_shift parts interleave. Results or parts are the quicker index of an item. */
  uint32_t reads_states, finishes, parts_are_inner, width_shift;
  uint64_t depth, parts;
  ot_custom_axes kept, reduced;
} ot_custom_plan;

/* Does items [first, first + count), on that OpenMP device or, for -1, on the CPU. Returns 0 if it
   has no code for the device. */
typedef int ot_custom_launch(const ot_custom_plan *plan, int64_t first, int32_t count, int device);

typedef struct ot_custom_op {
  int32_t operands; /* a map's inputs, or a generator's rank */
  const char *name;
  ot_custom_launch *launch;
  ot_dtype dtypes[OT_CUSTOM_TENSORS];
  int64_t extra_bytes; /* of a generator's parameters, or of a reduction's state */
} ot_custom_op;

ot_tensor *ot_custom_map(ot_scope *s, const ot_custom_op *op, ot_tensor *const *tensors,
                         int64_t count);
ot_tensor *ot_custom_generate(ot_scope *s, const ot_custom_op *op, const int64_t *dims,
                              int64_t rank, const void *parameters);
ot_tensor *ot_custom_reduce(ot_scope *s, const ot_custom_op *op, ot_tensor *x, const int64_t *axes,
                            int64_t count, uint32_t flags);

OT_END_C

#endif
