/* Reading and writing a tensor in your own region, through the ot_accessor that ot_access fills.

     ot_accessor a;
     ot_access(s, x, OT_F32, 2, OT_WRITE, &a);
     #pragma omp target teams distribute parallel for device(a.device) map(to : a)
     for (int64_t i = 0; i < a.dims[0]; i++)
       OT_AT(float, a, i, i) += 1;

   Indices are not checked. */
#ifndef OMPTENSOR_DEVICE_ACCESSOR_H
#define OMPTENSOR_DEVICE_ACCESSOR_H

#include <omptensor/extend.h>
#include <omptensor/offload/primitives.h>

/* The element at these indices. Those left out at the end are 0. */
#define OT_AT(type, a, ...)                                                                        \
  (((type *)(a).data)[OT_OFFSET_OF((a).strides, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,   \
                                   0, 0, 0, 0)])
/* The element at a position in row-major order, for any rank. It divides once for each axis. */
#define OT_FLAT_AT(type, a, position) (((type *)(a).data)[ot_flat_offset(&(a), position)])

#define OT_OFFSET_OF(s, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...)                       \
  (OT_OFFSET_OF_4(s, 0, a, b, c, d) + OT_OFFSET_OF_4(s, 4, e, f, g, h) +                           \
   OT_OFFSET_OF_4(s, 8, i, j, k, l) + OT_OFFSET_OF_4(s, 12, m, n, o, p))
#define OT_OFFSET_OF_4(s, axis, a, b, c, d)                                                        \
  (s[axis] * (int64_t)(a) + s[axis + 1] * (int64_t)(b) + s[axis + 2] * (int64_t)(c) +              \
   s[axis + 3] * (int64_t)(d))

#pragma omp begin declare target

OT_INLINE int64_t ot_flat_offset(const ot_accessor *a, int64_t position) {
  uint64_t left = (uint64_t)position;
  int64_t offset = 0;
  for (int64_t axis = a->rank - 1; axis > 0; axis--) {
    offset += (int64_t)(left % (uint64_t)a->dims[axis]) * a->strides[axis];
    left /= (uint64_t)a->dims[axis];
  }
  return offset + (int64_t)left * a->strides[0];
}

#pragma omp end declare target

#endif
