/* The host's side of running your own code on tensors. device/accessor.h and device/custom.h have
   the rest. */
#ifndef OMPTENSOR_EXTEND_H
#define OMPTENSOR_EXTEND_H

#include <omptensor/types.h>

OT_BEGIN_C

/* Where a tensor's elements are. It lasts as long as the tensor. */
typedef struct ot_accessor {
  void *data; /* element zero, on the device */
  int64_t rank, size;
  int64_t dims[OT_MAX_RANK], strides[OT_MAX_RANK]; /* in elements; 0 past the rank */
  ot_dtype dtype;
  int32_t device; /* for a `device` clause */
} ot_accessor;

enum { OT_ANY_DTYPE = 0, OT_ANY_RANK = -1 };

/* As ot_data, and checks that `x` has the dtype and the rank that your kernel expects. After an
   error the size and the dims are 0, so that a loop over them does nothing. */
ot_status ot_access(ot_scope *s, ot_tensor *x, ot_dtype dtype, int64_t rank, uint32_t flags,
                    ot_accessor *accessor);

OT_END_C

#endif
