/* Any bytes as a .npy file: it loads whole, or gives an error. */
#include <omptensor/omptensor.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static ot_queue *q;
  q = q ? q : ot_queue_open("cpu");
  int file = memfd_create("input", 0);
  char path[64];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  if (write(file, data, size) != (ssize_t)size)
    abort();
  ot_scope *s = ot_scope_open(q);
  ot_tensor *x = ot_load_npy(s, path);
  if (x ? ot_size(x) * ot_dtype_size(ot_dtype_of(x)) > (int64_t)size || ot_eval(s, &x, 1) != OT_OK
        : ot_scope_status(s) == OT_OK)
    abort();
  ot_scope_close(s);
  close(file);
  return 0;
}
