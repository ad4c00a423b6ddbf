#include "kernels/fused/form.h"
#include "kernel_shapes.h"
#include "kernels/fused/geometry.h"
#include "kernels/fused/print_ir.h"
#include "kernels/fused/trial.h"
#include "tape.h"
#include "trust.h"

#include <string.h>

/* Estimates, which only decide when to compile and when to wait. */
enum { DISPATCH_INSTRUCTIONS = 100 }; /* the interpreter's own, for each of a formula's */
#define MAP_COMPILE_SECONDS 0.04
#define REDUCE_COMPILE_SECONDS 0.15
#define COMPILE_SECONDS_AN_INSTRUCTION 5e-5

static double interpreted_seconds(const stream *s, const formula *f, int64_t elements) {
  double each = f->program.count * DISPATCH_INSTRUCTIONS + f->program.cost;
  each *= 1 + f->program.last_pass / 2.0;
  return (double)elements * each / s->tuning.fused.instructions_a_second;
}

static double compile_seconds(const formula *f) {
  geometry g = f->key.geometry;
  return (f->key.shell == REDUCE_SHELL ? REDUCE_COMPILE_SECONDS : MAP_COMPILE_SECONDS) +
         g.vector_width * g.unroll * f->program.cost * COMPILE_SECONDS_AN_INSTRUCTION;
}

/* Its ops, each once, in the order that they first run. */
static void label_formula(const void *context, char *text, size_t size) {
  const formula_key *key = context;
  bool is_named[OPERATION_COUNT] = {0};
  size_t used = 0;
  for (const instruction *in = key->instructions; in < key->instructions + key->count; in++)
    if (!is_store(in) && in->op != OP_INPUT && !is_named[in->op]) {
      is_named[in->op] = true;
      if (used + 1 + strlen(operations[in->op].name) >= size)
        return;
      used = (size_t)(stpcpy(stpcpy(text + used, " "), operations[in->op].name) - text);
    }
}

kernel_request request_kernel(const stream *s, formula *f, const form_request *request) {
  choose_geometry(s, f);
  return (kernel_request){.key = &f->key,
                          .key_bytes = offsetof(formula_key, instructions) +
                                       f->key.count * sizeof(instruction),
                          .print_ir = print_formula,
                          .print_label = label_formula,
                          .context = &f->key,
                          .name = request->interpreted->name,
                          .threads = request->interpreted->threads,
                          .min_teams = request->min_teams,
                          .plan_bytes = f->key.plan_bytes,
                          .prebuilt_seconds = interpreted_seconds(s, f, request->elements),
                          .compile_seconds = compile_seconds(f),
                          .prebuilt_is_fast = request->has_prebuilt};
}

bool find_form(stream *s, const kernel_request *request, specialised_kernel **found,
               const char **why, failure *error) {
  kernel_request r = *request;
  r.before_compile = is_compiler_trusted(s) ? NULL : start_trial;
  if (!find_specialised(s, &r, found, why, error))
    return false;
  if (!*found || is_compiler_trusted(s))
    return true;
  bool tried = run_trial(s, error);
  if (tried && is_compiler_trusted(s))
    return true;
  release_specialised(*found);
  *found = NULL;
  *why = "the first compiled kernel is not yet checked";
  /* After a failed trial this gives the reason, or the refusal. */
  return tried && (!why_distrusted(s) || find_specialised(s, &r, found, why, error));
}

bool choose_form(stream *s, formula *f, const form_request *request, form *chosen, failure *error) {
  chosen->specialised = NULL;
  if (!(chosen->may_arrive = can_specialise(s, &chosen->why)))
    return true;
  chosen->request = request_kernel(s, f, request);
  return find_form(s, &chosen->request, &chosen->specialised, &chosen->why, error);
}

static void describe_form(const formula *f, const form *chosen, buffer *text) {
  geometry g = f->key.geometry;
  if (chosen->specialised)
    buffer_print(text, "specialised, %d x %d a thread%s; ", g.unroll, g.vector_width,
                 g.in_patches ? ", in patches" : "");
  else
    buffer_print(text, "interpreted (%s); ", chosen->why);
  describe_expression(&f->e, text);
}

bool launch_form(stream *s, formula *f, const kernel *interpreted, const form *chosen,
                 int64_t tiles, const char *strategy, failure *error) {
  buffer detail = {0};
  if (wants_detail(s)) {
    buffer_print(&detail, "%s", strategy ? strategy : "");
    describe_form(f, chosen, &detail);
  }
  s->counts.interpreted += !chosen->specialised;
  bool done = chosen->specialised
                  ? launch_specialised(s, chosen->specialised, tiles, f->plan, detail.data, error)
                  : stream_launch(s, interpreted, tiles, f->plan, append_instructions(f),
                                  detail.data, error);
  buffer_free(&detail);
  return done;
}

void offer_to_tape(stream *s, formula *f, const form *chosen, int64_t tiles) {
  if (!s->tape || chosen->specialised)
    return;
  plan_of(f)->instructions_at = plan_of(f)->instruction_count = 0;
  note_interpreted(s->tape, chosen->may_arrive ? &chosen->request : NULL, f->plan, tiles);
}

bool launch_shell(stream *s, formula *f, const kernel *interpreted, int min_teams, int64_t tiles,
                  const char *strategy, failure *error) {
  form chosen;
  if (!choose_form(s, f, &(form_request){interpreted, min_teams, space_count(&f->space), false},
                   &chosen, error) ||
      !launch_form(s, f, interpreted, &chosen, tiles, strategy, error))
    return false;
  offer_to_tape(s, f, &chosen, tiles);
  return true;
}
