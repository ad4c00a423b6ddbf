/* Files and text. */
#ifndef OMPTENSOR_IO_H
#define OMPTENSOR_IO_H

#include <omptensor/types.h>

OT_BEGIN_C

/* Reads .npy versions 1 to 3, in either byte order and in C or Fortran order. */
ot_tensor *ot_load_npy(ot_scope *s, const char *path);
/* Replaces `path` atomically: on an error the old file is untouched. The format has no bf16. */
ot_status ot_save_npy(ot_scope *s, ot_tensor *x, const char *path);

/* Saves tensors under their names, as an .npz or a .safetensors file by the ending of `path`, which
   it replaces atomically. The first has no bf16, and the second no c128. */
ot_status ot_save(ot_scope *s, const char *path, const char *const *names,
                  ot_tensor *const *tensors, int64_t count);

typedef struct ot_file ot_file;
/* Reads the directory of an .npz, compressed or not, or of a safetensors file. The scope owns it.
 */
ot_file *ot_file_open(ot_scope *s, const char *path);
/* Its tensors, in the file's order: -1 for NULL, and NULL for an index out of range. */
int64_t ot_file_count(const ot_file *file);
const char *ot_file_name(const ot_file *file, int64_t index);
/* Reads one. It is column-major if it was saved so, and else row-major. */
ot_tensor *ot_file_tensor(ot_scope *s, ot_file *file, const char *name);

/* Shows `x` on stdout as NumPy's print does, summarised beyond 1,000 elements. */
ot_status ot_print(ot_scope *s, ot_tensor *x);
/* The same text, without the last newline. It lives as long as `s`. */
const char *ot_format(ot_scope *s, ot_tensor *x);

OT_END_C

#endif
