/* The header of NumPy's .npy format. */
#pragma once

#include "base/buffer.h"
#include "base/layout.h"
#include "failure.h"

/* A file's data passes through host memory a slab at a time. */
enum { NPY_MAGIC_BYTES = 6, NPY_SLAB_BYTES = 4 << 20 };
extern const char npy_magic[];

typedef struct {
  ot_dtype dtype;
  bool big_endian, fortran_order;
  layout shape; /* its dims are not negative, but may be absurd */
} npy_header;

/* `text` is the dictionary after the length field, and need not be terminated. */
bool parse_npy_header(const char *text, size_t length, npy_header *header, failure *error);
/* Appends all that comes before the data. `dtype` is not bf16. */
void format_npy_header(ot_dtype dtype, const layout *shape, buffer *out);
