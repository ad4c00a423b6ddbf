#include "modules.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* From a copy: HIP would reopen the file that holds the image, which may have been replaced. */
static int load_image(const card *c, int binary, void **module) {
  device_image image = image_of(binary, c->image);
  size_t bytes = (size_t)(image.end - image.begin);
  void *copy = malloc(bytes), *loaded;
  int result = copy ? c->driver->call.load_module(&loaded, memcpy(copy, image.begin, bytes))
                    : DRIVER_OUT_OF_MEMORY;
  free(copy);
  *module = result == DRIVER_OK ? loaded : NULL;
  return result;
}

int find_prebuilt_function(card *c, const void *region, void **function) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  const char *name = NULL;
  int binary = binary_of_region(region, &name);
  if (binary < 0)
    return DRIVER_NO_DEVICE;
  pthread_mutex_lock(&lock);
  int result = c->modules[binary] ? DRIVER_OK : load_image(c, binary, &c->modules[binary]);
  if (result == DRIVER_OK)
    result = c->driver->call.find_function(function, c->modules[binary], name);
  pthread_mutex_unlock(&lock);
  return result;
}

void unload_prebuilt_modules(card *c) {
  for (void **module = c->modules; module < c->modules + MAX_BINARIES; module++) {
    if (*module)
      c->driver->call.unload_module(*module);
    *module = NULL;
  }
}

bool load_compiled_kernel(card *c, const char *code, size_t bytes, const char *symbol,
                          loaded_kernel *k, failure *error) {
  const driver *d = c->driver;
  char log[LOAD_LOG_BYTES] = "";
  int entered = enter_card(c), result = d->load_compiled(code, bytes, log, &k->module);
  /* This also ends a lazy load, which would else fall to the first launch. */
  if (result == DRIVER_OK && (result = d->call.find_function(&k->function, k->module, symbol)))
    d->call.unload_module(k->module);
  leave_card(c, entered);
  return handled(d, result) == DRIVER_OK ||
         fail(error, result == DRIVER_OUT_OF_MEMORY ? OT_OUT_OF_MEMORY : OT_BAD_ARGUMENT,
              "the driver does not take the kernel (%s)%s%s", driver_error_text(d, result),
              *log ? ": " : "", log);
}

void unload_compiled_kernel(card *c, const loaded_kernel *k) {
  int entered = enter_card(c);
  if (handled(c->driver, c->driver->call.await_card()) == DRIVER_OK)
    c->driver->call.unload_module(k->module);
  leave_card(c, entered);
}
