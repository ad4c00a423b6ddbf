#include "failure.h"

#include <stdarg.h>
#include <stdio.h>

void record_failure(failure *error, ot_status status, const char *format, ...) {
  if (error->status != OT_OK)
    return;
  error->status = status;
  size_t used = 0;
  if (error->context)
    used = (size_t)snprintf(error->message, sizeof error->message, "%.64s: ", error->context);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
  va_end(arguments);
}
