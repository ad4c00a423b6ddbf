/* One tensor in NumPy's .npy format, as a file of its own or as a member of an .npz. */
#pragma once

#include "api/io/tensor_data.h"

ot_tensor *read_npy(ot_scope *s, source *from);
/* `x` is evaluated, and has passed check_npy_dtype. */
bool write_npy(const sink *to, const ot_tensor *x, bool fortran_order);
bool check_npy_dtype(ot_scope *s, const ot_tensor *x, const char *name);
