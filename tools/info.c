/* omptensor-info: what is built in, what was found, and whether the default device works. */
#include <omptensor/omptensor.h>
#include <stdio.h>
#include <stdlib.h>

static int check_default_device(void) {
  ot_queue *q = ot_queue_open(NULL);
  ot_scope *s = ot_scope_open(q);
  float values[] = {1, 2, 3}, twice[6] = {0};
  ot_tensor *x = ot_from_host(s, values, OT_F32, OT_LIST(3));
  ot_to_host(s, ot_concat(s, OT_TENSORS(x, x), 0), twice, sizeof twice);
  int works = ot_scope_status(s) == OT_OK;
  for (int i = 0; i < 6; i++)
    works = works && twice[i] == values[i % 3];
  if (ot_scope_status(s) != OT_OK)
    printf("default device: %s\n", ot_scope_message(s));
  else
    printf("default device: %s: a test op %s\n", ot_queue_device_name(q),
           works ? "passed" : "gave a wrong result");
  ot_scope_close(s);
  ot_queue_close(q);
  return works;
}

int main(int argc, char **argv) {
  if (argc > 1) {
    fprintf(stderr, "usage: %s\nOMPTENSOR_DEVICE chooses the device to test.\n", argv[0]);
    return 2;
  }
  size_t size = (size_t)ot_device_report(NULL, 0) + 1;
  char *report = malloc(size);
  if (!report)
    return EXIT_FAILURE;
  ot_device_report(report, size);
  printf("omptensor %s\n%s", ot_version(), report);
  free(report);
  return check_default_device() ? EXIT_SUCCESS : EXIT_FAILURE;
}
