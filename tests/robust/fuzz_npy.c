/* Any bytes as a .npy file: it loads whole, or gives an error. */
#include "fuzz_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_input input = open_input(data, size);
  ot_scope *s = ot_scope_open(input.queue);
  ot_tensor *x = ot_load_npy(s, input.path);
  if (x ? ot_size(x) * ot_dtype_size(ot_dtype_of(x)) > (int64_t)size || ot_eval(s, &x, 1) != OT_OK
        : ot_scope_status(s) == OT_OK)
    abort();
  ot_scope_close(s);
  close(input.descriptor);
  return 0;
}
