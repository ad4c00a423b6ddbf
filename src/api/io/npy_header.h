/* The header of NumPy's .npy format. */
#pragma once

#include "api/io/tensor_data.h"
#include "base/buffer.h"

enum { NPY_MAGIC_BYTES = 6 };
extern const char npy_magic[];

/* `text` is the dictionary after the length field, and need not be terminated. */
bool parse_npy_header(const char *text, size_t length, stored_tensor *header, failure *error);
/* Appends all that comes before the data. `dtype` is not bf16. */
void format_npy_header(ot_dtype dtype, const layout *shape, bool fortran_order, buffer *out);
