#include "core/checks.h"
#include "io/atomic_file.h"
#include "io/npy_header.h"
#include "ops/access/access.h"

#include <omptensor/io.h>
#include <stdlib.h>

ot_status ot_save_npy(ot_scope *s, ot_tensor *x, const char *path) {
  if (!begin_call_on(s, __func__, x) || !check_path(s, path))
    return ot_scope_status(s);
  if (x->dtype == OT_BF16) {
    refuse(s, "the .npy format has no bf16; ot_cast x to f32, which loses nothing");
    return s->error.status;
  }
  buffer header = {0};
  format_npy_header(x->dtype, &x->layout, &header);
  size_t bytes = (size_t)element_count(&x->layout) * dtype_size(x->dtype);
  void *data = malloc(bytes + 1);
  if (!data || header.failed)
    fail_host_memory(&s->error);
  else if (read_tensor(x, data, &s->error))
    replace_file(path, (file_part[]){{header.data, header.size}, {data, bytes}}, 2, &s->error);
  free(data);
  buffer_free(&header);
  return s->error.status;
}
