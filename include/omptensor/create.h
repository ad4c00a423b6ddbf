/* New tensors. */
#ifndef OMPTENSOR_CREATE_H
#define OMPTENSOR_CREATE_H

#include <omptensor/types.h>

OT_BEGIN_C

/* Row-major `data` has been copied when the call returns. */
ot_tensor *ot_from_host(ot_scope *s, const void *data, ot_dtype dtype, const int64_t *dims,
                        int64_t rank);
/* Borrows memory of the queue's device, aligned to the size of an element. `strides` are in
   elements; NULL means row-major. */
ot_tensor *ot_wrap(ot_scope *s, void *device_data, ot_dtype dtype, const int64_t *dims,
                   int64_t rank, const int64_t *strides);
/* The values are unspecified until written. */
ot_tensor *ot_empty(ot_scope *s, ot_dtype dtype, const int64_t *dims, int64_t rank);
/* `value` is converted as by ot_cast. */
ot_tensor *ot_full(ot_scope *s, double value, ot_dtype dtype, const int64_t *dims, int64_t rank);
/* A value that an integer or bool dtype cannot hold is an error. */
ot_tensor *ot_full_int(ot_scope *s, int64_t value, ot_dtype dtype, const int64_t *dims,
                       int64_t rank);

/* start, start + step, ... short of `stop`, computed in f64 and converted as by ot_cast. */
ot_tensor *ot_arange(ot_scope *s, double start, double stop, double step, ot_dtype dtype);
/* The same in exact integers. A value that the dtype cannot hold is an error. */
ot_tensor *ot_arange_int(ot_scope *s, int64_t start, int64_t stop, int64_t step, ot_dtype dtype);
/* `count` evenly spaced values that end on `stop` or, under OT_EXCLUSIVE, one step before it. */
ot_tensor *ot_linspace(ot_scope *s, double start, double stop, int64_t count, uint32_t flags,
                       ot_dtype dtype);

/* Read-only, of rank 0. They take the dtype of the other operands or of the destination, else f64
   and i64. ot_scalar beside integers is an error, as is an ot_scalar_int out of range. */
ot_tensor *ot_scalar(ot_scope *s, double value);
ot_tensor *ot_scalar_int(ot_scope *s, int64_t value);

OT_END_C

#endif
