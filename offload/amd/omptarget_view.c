#include "omptarget_view.h"
#include "amd/hip_driver.h"

#include <dlfcn.h>
#include <string.h>

/* An agent and an ISA are each a struct of one 64-bit handle. */
typedef int isa_visitor(uint64_t isa, void *context);
static int (*real_iterate)(uint64_t agent, isa_visitor *visit, void *context);

typedef struct {
  isa_visitor *visit; /* NULL after the first ISA */
  void *context;
} first_visit;

static int visit_first(uint64_t isa, void *context) {
  first_visit *first = context;
  isa_visitor *visit = first->visit;
  first->visit = NULL;
  return visit ? visit(isa, first->context) : 0;
}

/* No image fits a card with no ISA. */
static int iterate_shown_isas(uint64_t agent, isa_visitor *visit, void *context) {
  return real_iterate(agent, visit_first,
                      &(first_visit){is_card_hidden(agent) ? NULL : visit, context});
}

void *amd_library_for_omptarget(const char *name) {
  void *library = strcmp(name, "libhsa-runtime64.so") != 0 ? NULL : open_hip_library();
  return library && dlsym(library, "hsa_init") ? library : NULL;
}

void *amd_function_for_omptarget(const char *name, void *found) {
  if (strcmp(name, "hsa_agent_iterate_isas") != 0)
    return found;
  *(void **)&real_iterate = found;
  return (void *)iterate_shown_isas;
}
