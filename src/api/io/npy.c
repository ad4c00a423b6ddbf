#include "api/io/npy.h"
#include "api/checks.h"
#include "api/elementwise/apply.h"
#include "api/io/atomic_file.h"
#include "api/io/file_kind.h"
#include "api/io/npy_header.h"
#include "schedule/evaluate.h"

#include <omptensor/io.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_HEADER_BYTES = 1 << 16 };

static bool read_header(source *from, stored_tensor *header) {
  unsigned char start[NPY_MAGIC_BYTES + 2] = {0};
  if (!read_exactly(from, start, sizeof start, "magic string"))
    return false;
  if (memcmp(start, npy_magic, NPY_MAGIC_BYTES) != 0)
    return fail(from->error, OT_IO_ERROR, "not in the .npy format");
  int major = start[NPY_MAGIC_BYTES], minor = start[NPY_MAGIC_BYTES + 1];
  if (major < 1 || major > 3 || minor)
    return fail(from->error, OT_IO_ERROR, "version %d.%d is not one of 1.0 to 3.0", major, minor);
  uint32_t length = 0;
  if (!read_exactly(from, &length, major == 1 ? 2 : 4, "header length"))
    return false;
  if (length > MAX_HEADER_BYTES)
    return fail(from->error, OT_IO_ERROR, "a header of %u bytes is above the limit of %d", length,
                MAX_HEADER_BYTES);
  char *text = malloc((size_t)length + 1);
  bool done = text ? read_exactly(from, text, length, "header") &&
                         parse_npy_header(text, length, header, from->error)
                   : fail_host_memory(from->error);
  free(text);
  return done;
}

ot_tensor *read_npy(ot_scope *s, source *from) {
  stored_tensor header = {0};
  return read_header(from, &header) ? read_tensor_data(s, from, &header) : NULL;
}

static bool check_magic(int descriptor, failure *error) {
  char start[NPY_MAGIC_BYTES];
  ssize_t known = pread(descriptor, start, sizeof start, 0);
  return known <= 0 || !memcmp(start, npy_magic, (size_t)known) ||
         fail(error, OT_IO_ERROR, "not a .npy file: it is %s", describe_foreign_file(descriptor));
}

ot_tensor *ot_load_npy(ot_scope *s, const char *path) {
  if (!begin_call(s, __func__) || !check_path(s, path) || !check_not_recording(s))
    return NULL;
  failure error = {0};
  int descriptor;
  source from = {.read = read_descriptor, .handle = &descriptor, .error = &error};
  descriptor = open_to_read(path, &from.left, &error);
  ot_tensor *x = descriptor >= 0 && check_magic(descriptor, &error) ? read_npy(s, &from) : NULL;
  if (descriptor >= 0)
    close(descriptor);
  if (error.status != OT_OK)
    fail(&s->error, error.status, "%.256s: %s", path, error.message);
  if (!x || !is_dense(&x->layout))
    return x ? new_cast(s, x, x->dtype) : NULL;
  make_dense(&x->layout);
  return x;
}

bool check_npy_dtype(ot_scope *s, const ot_tensor *x, const char *name) {
  return x->dtype != OT_BF16 ||
         refuse(
             s,
             "the .npy format has no bf16; ot_cast %.64s to f32, which loses nothing, or ot_save "
             "it to a .safetensors file",
             name);
}

bool write_npy(const sink *to, const ot_tensor *x, bool fortran_order) {
  buffer header = {0};
  format_npy_header(x->dtype, &x->layout, fortran_order, &header);
  bool done = header.failed ? fail_host_memory(to->error)
                            : to->write(to->handle, header.data, header.size, to->error);
  buffer_free(&header);
  return done && write_tensor_data(to, x, fortran_order);
}

static bool fill_file(atomic_file *file, void *x, failure *error) {
  return write_npy(&(sink){write_to_file, file, error}, x, false);
}

ot_status ot_save_npy(ot_scope *s, ot_tensor *x, const char *path) {
  if (!begin_call_on(s, __func__, x) || !check_path(s, path) || !check_not_recording(s) ||
      !check_npy_dtype(s, x, "x"))
    return ot_scope_status(s);
  ot_queue *q = defer_callbacks(s->queue);
  if (evaluate_to_read(x, &s->error))
    replace_file(path, fill_file, x, &s->error);
  resume_callbacks(q);
  return s->error.status;
}
