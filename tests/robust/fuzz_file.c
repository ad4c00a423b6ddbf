/* Any bytes as a file of many tensors: each loads whole, or gives an error. */
#include "fuzz_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_input input = open_input(data, size);
  ot_scope *s = ot_scope_open(input.queue);
  ot_file *opened = ot_file_open(s, input.path);
  if (!opened == (ot_scope_status(s) == OT_OK))
    abort();
  for (int64_t i = 0; i < ot_file_count(opened); i++) {
    ot_scope *reader = ot_scope_open(input.queue);
    ot_tensor *x = ot_file_tensor(reader, opened, ot_file_name(opened, i));
    if (x ? ot_eval(reader, &x, 1) != OT_OK : ot_scope_status(reader) == OT_OK)
      abort();
    ot_scope_close(reader);
  }
  ot_scope_close(s);
  close(input.descriptor);
  return 0;
}
