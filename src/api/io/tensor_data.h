/* Moves a tensor's elements between a file and the device, through host memory a slab at a time. */
#pragma once

#include "graph/tensor.h"

enum { SLAB_BYTES = 4 << 20 };

/* Bytes that are read in order. */
typedef struct source {
  /* Gives the count of those that it read, which is 0 at the end, or -1 after it has failed. */
  int64_t (*read)(struct source *from, void *to, size_t bytes);
  void *handle;
  int64_t position, left;
  failure *error;
} source;

/* Reads a part of the file whose descriptor `handle` points to. */
int64_t read_descriptor(source *from, void *to, size_t bytes);
/* `part` names them in the message. */
bool has_bytes(source *from, int64_t bytes, const char *part);
bool read_exactly(source *from, void *to, size_t bytes, const char *part);
/* Opens a regular file for reading, and gives its size. -1 on failure. */
int open_to_read(const char *path, int64_t *bytes, failure *error);

typedef struct {
  ot_dtype dtype;
  bool big_endian, fortran_order;
  layout shape; /* its dims are not negative, but may be absurd */
} stored_tensor;

/* It allocates only what the source can fill. In Fortran order the tensor is column-major. */
ot_tensor *read_tensor_data(ot_scope *s, source *from, const stored_tensor *stored);

typedef struct {
  bool (*write)(void *handle, const void *data, size_t bytes, failure *error);
  void *handle;
  failure *error;
} sink;

/* Whether its first axes are the nearest in memory, and it is not row-major too. */
bool is_column_major(const layout *l);
layout with_axes_reversed(const layout *l);
static inline int64_t bytes_of(const ot_tensor *x) { return bytes_in(&x->layout, x->dtype); }
/* `x` is evaluated. */
bool write_tensor_data(const sink *to, const ot_tensor *x, bool fortran_order);
