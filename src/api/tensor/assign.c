#include "schedule/assign.h"
#include "api/checks.h"
#include "api/create/scalar.h"
#include "schedule/step.h"

#include <stdio.h>

typedef struct {
  char destination[40], source[40];
} operand_names;

/* Gives the source as it is written, or NULL. */
static ot_tensor *check_assignment(ot_scope *s, const ot_tensor *destination, ot_tensor *source,
                                   const operand_names *names) {
  if (!check_operand(s, destination, names->destination) ||
      !check_operand(s, source, names->source) ||
      !(source = adapt_scalar(s, source, destination->dtype)))
    return NULL;
  layout stretched;
  if (source->dtype != destination->dtype)
    refuse(s, "%s is %s and %s is %s; use ot_cast", names->destination,
           dtype_name(destination->dtype), names->source, dtype_name(source->dtype));
  else if (!broadcast_layout(&source->layout, &destination->layout, &stretched))
    refuse(s, "%s's shape %s does not broadcast to %s's %s", names->source,
           format_dims(&source->layout).text, names->destination,
           format_dims(&destination->layout).text);
  else if (check_writable(s, destination, names->destination))
    return source;
  return NULL;
}

static void assign(ot_scope *s, ot_tensor *const *destinations, ot_tensor *const *sources,
                   int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    mark_taken(sources[i]);
    note_step_writes(destinations[i]->storage);
  }
  assign_all(s->queue, destinations, sources, count, &s->error);
}

ot_status ot_assign(ot_scope *s, ot_tensor *destination, ot_tensor *source) {
  static const operand_names names = {"the destination", "the source"};
  if (begin_call(s, __func__) && (source = check_assignment(s, destination, source, &names)))
    assign(s, &destination, &source, 1);
  return ot_scope_status(s);
}

ot_status ot_assign_all(ot_scope *s, ot_tensor *const *destinations, ot_tensor *const *sources,
                        int64_t count) {
  if (!begin_call(s, __func__) ||
      !check_list(s, (const void *)destinations, count, "destinations") ||
      !check_list(s, (const void *)sources, count, "sources") || !count)
    return ot_scope_status(s);
  ot_tensor **adapted = (ot_tensor **)calloc((size_t)count, sizeof(ot_tensor *));
  bool is_valid = adapted || fail_host_memory(&s->error);
  for (int64_t i = 0; i < count && is_valid; i++) {
    operand_names names;
    snprintf(names.destination, sizeof names.destination, "destination %lld", (long long)i);
    snprintf(names.source, sizeof names.source, "source %lld", (long long)i);
    is_valid = (adapted[i] = check_assignment(s, destinations[i], sources[i], &names));
  }
  if (is_valid)
    assign(s, destinations, adapted, count);
  free((void *)adapted);
  return s->error.status;
}
