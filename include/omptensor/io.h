/* Files and text. */
#ifndef OMPTENSOR_IO_H
#define OMPTENSOR_IO_H

#include <omptensor/types.h>

OT_BEGIN_C

/* Reads .npy versions 1 to 3, in either byte order and in C or Fortran order. */
ot_tensor *ot_load_npy(ot_scope *s, const char *path);
/* Replaces `path` atomically: on an error the old file is untouched. The format has no bf16. */
ot_status ot_save_npy(ot_scope *s, ot_tensor *x, const char *path);

/* Shows `x` on stdout as NumPy's print does, summarised beyond 1,000 elements. */
ot_status ot_print(ot_scope *s, ot_tensor *x);
/* The same text, without the last newline. It lives as long as `s`. */
const char *ot_format(ot_scope *s, ot_tensor *x);

OT_END_C

#endif
