/* Any bytes as a file of many tensors: each loads whole, or gives an error. */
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
  ot_file *opened = ot_file_open(s, path);
  if (!opened == (ot_scope_status(s) == OT_OK))
    abort();
  for (int64_t i = 0; i < ot_file_count(opened); i++) {
    ot_scope *reader = ot_scope_open(q);
    ot_tensor *x = ot_file_tensor(reader, opened, ot_file_name(opened, i));
    if (x ? ot_eval(reader, &x, 1) != OT_OK : ot_scope_status(reader) == OT_OK)
      abort();
    ot_scope_close(reader);
  }
  ot_scope_close(s);
  close(file);
  return 0;
}
