#include "driver.h"

const char *driver_error_text(const driver *d, int result) {
  const char *text = NULL;
  handled(d, d->call.error_text(result, &text));
  return text ? text : "unknown error";
}
