#include "kernels/fused/form.h"
#include "fused_tuning.h"
#include "kernels/fused/geometry.h"
#include "kernels/fused/print_ir.h"

static double interpreted_seconds(const stream *s, const formula *f, int64_t elements) {
  double each = f->program.count * DISPATCH_INSTRUCTIONS + f->program.cost;
  return (double)elements * each /
         (s->is_gpu ? GPU_INSTRUCTIONS_A_SECOND : CPU_INSTRUCTIONS_A_SECOND);
}

static double compile_seconds(const formula *f) {
  geometry g = f->key.geometry;
  return (f->key.shell == MAP_SHELL ? MAP_COMPILE_SECONDS : LINES_COMPILE_SECONDS) +
         g.vector_width * g.unroll * f->program.cost * COMPILE_SECONDS_AN_INSTRUCTION;
}

bool choose_form(stream *s, formula *f, const form_request *request, form *chosen, failure *error) {
  chosen->specialised = NULL;
  if (!can_specialise(s, &chosen->why))
    return true;
  choose_geometry(f, !s->is_lone);
  kernel_request r = {.key = &f->key,
                      .key_bytes =
                          offsetof(formula_key, instructions) + f->key.count * sizeof(instruction),
                      .print_ir = print_formula,
                      .context = &f->key,
                      .name = request->interpreted->name,
                      .threads = request->interpreted->threads,
                      .min_teams = request->min_teams,
                      .plan_bytes = f->key.plan_bytes,
                      .prebuilt_seconds = interpreted_seconds(s, f, request->elements),
                      .compile_seconds = compile_seconds(f),
                      .prebuilt_is_fast = request->has_prebuilt};
  return find_specialised(s, &r, &chosen->specialised, &chosen->why, error);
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
  if (s->trace) {
    buffer_print(&detail, "%s", strategy ? strategy : "");
    describe_form(f, chosen, &detail);
  }
  s->interpreted_launches += !chosen->specialised;
  bool done = chosen->specialised
                  ? launch_specialised(s, chosen->specialised, tiles, f->plan, detail.data, error)
                  : stream_launch(s, interpreted, tiles, f->plan, append_instructions(f),
                                  detail.data, error);
  buffer_free(&detail);
  return done;
}
