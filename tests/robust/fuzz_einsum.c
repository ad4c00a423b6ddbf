/* Three bytes choose up to three operands, and the rest is the spec: it runs, or is refused. */
#include <omptensor/omptensor.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static ot_queue *q;
  q = q ? q : ot_queue_open("cpu");
  if (size < 3)
    return 0;
  ot_scope *s = ot_scope_open(q);
  ot_tensor *operands[3];
  int64_t count = 0;
  for (; count < 3 && data[count] % 8 < 5; count++) {
    int64_t first = data[count] / 8 % 4, rest = data[count] / 32 % 4;
    operands[count] = ot_full(s, 1, OT_F32, (int64_t[]){first, rest, rest, rest}, data[count] % 8);
  }
  char *spec = strndup((const char *)data + 3, size - 3);
  ot_tensor *x = ot_einsum(s, spec, operands, count, NULL);
  if (x ? ot_eval(s, &x, 1) != OT_OK : ot_scope_status(s) != OT_BAD_ARGUMENT)
    abort();
  free(spec);
  ot_scope_close(s);
  return 0;
}
