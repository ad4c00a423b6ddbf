/* Tensors that start with memory of their own, or with the caller's. */
#include "api/create/buffer.h"
#include "api/checks.h"
#include "schedule/step.h"

#include <omptensor/create.h>

static bool begin_create(ot_scope *s, const char *name, ot_dtype dtype, const int64_t *dims,
                         int64_t rank, layout *shape) {
  return begin_call(s, name) && check_dtype(s, dtype) && read_shape(s, dims, rank, shape);
}

static bool check_data(ot_scope *s, const void *data, const layout *shape) {
  return data || !element_count(shape) ||
         refuse(s, "data is NULL, for shape %s", format_dims(shape).text);
}

ot_tensor *ot_empty(ot_scope *s, ot_dtype dtype, const int64_t *dims, int64_t rank) {
  layout shape;
  return begin_create(s, __func__, dtype, dims, rank, &shape)
             ? new_allocated_tensor(s, dtype, &shape)
             : NULL;
}

ot_tensor *ot_from_host(ot_scope *s, const void *data, ot_dtype dtype, const int64_t *dims,
                        int64_t rank) {
  layout shape;
  if (!begin_create(s, __func__, dtype, dims, rank, &shape) || !check_data(s, data, &shape))
    return NULL;
  ot_tensor *x = new_allocated_tensor(s, dtype, &shape);
  return x && upload_storage(x->storage, data, &s->error) ? x : NULL;
}

static bool read_strides(ot_scope *s, const int64_t *strides, layout *l) {
  static const int64_t max_reach = (int64_t)1 << 54;
  for (int axis = 0; axis < l->rank; axis++) {
    int64_t limit = max_reach / (l->dims[axis] ? l->dims[axis] : 1);
    if (strides[axis] < -limit || strides[axis] > limit)
      return refuse(s, "stride %lld of axis %d reaches beyond any memory", (long long)strides[axis],
                    axis);
    l->strides[axis] = strides[axis];
  }
  return true;
}

ot_tensor *borrow(ot_scope *s, void *device_data, ot_dtype dtype, const int64_t *dims, int64_t rank,
                  const int64_t *strides) {
  layout l;
  if (!check_not_recording(s) || !check_dtype(s, dtype) || !read_shape(s, dims, rank, &l) ||
      !check_data(s, device_data, &l) || (strides && !read_strides(s, strides, &l)))
    return NULL;
  if ((uintptr_t)device_data % dtype_size(dtype)) {
    refuse(s, "address %p is not a multiple of the %u bytes of %s", device_data, dtype_size(dtype),
           dtype_name(dtype));
    return NULL;
  }
  ot_tensor *x = new_tensor(s, dtype, &l);
  if (!x)
    return NULL;
  x->layout = l;
  x->storage->data = device_data;
  x->storage->borrowed = true;
  view v = view_of(x);
  expose_storage(x->storage, extent_of(&v));
  return x;
}

ot_tensor *ot_wrap(ot_scope *s, void *device_data, ot_dtype dtype, const int64_t *dims,
                   int64_t rank, const int64_t *strides) {
  ot_tensor *x =
      begin_call(s, __func__) ? borrow(s, device_data, dtype, dims, rank, strides) : NULL;
  if (x) {
    s->has_wrapped = true;
    x->storage->wrapper = s;
  }
  return x;
}
