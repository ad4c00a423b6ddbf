#include "kernels/fused/trial.h"
#include "kernels/fused/map.h"
#include "tape.h"
#include "trust.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Several tiles, the last of them short. */
enum { ROWS = 9, COLUMNS = 520, COUNT = ROWS * COLUMNS };

typedef struct {
  float results[COUNT];
  uint16_t halves[COUNT];
} trial_outputs;

typedef struct {
  float matrix[COUNT], row[COLUMNS];
  trial_outputs outputs;
} trial_data;

typedef struct {
  formula f;
  trial_data data;
  trial_outputs of_form[2];
} trial;

/* tanh(matrix * row + 0.25), in f32 and in f16. */
static void describe_trial(formula *f, uintptr_t data) {
  static const value values[] = {{OP_INPUT, OT_F32, {0}},       {OP_INPUT, OT_F32, {1}},
                                 {OP_MULTIPLY, OT_F32, {0, 1}}, {OP_CONSTANT, OT_F32, {0}},
                                 {OP_ADD, OT_F32, {2, 3}},      {OP_TANH, OT_F32, {4}},
                                 {OP_CAST, OT_F16, {5}}};
#define AT(member) ((char *)(data + offsetof(trial_data, member)))
  expression *e = &f->e;
  e->shape = (layout){.rank = 2, .dims = {ROWS, COLUMNS}, .strides = {COLUMNS, 1}};
  memcpy(e->values, values, sizeof values);
  e->value_count = sizeof values / sizeof *values;
  e->inputs[0] = (expression_input){OP_INPUT, OT_F32, AT(matrix), 0, 0, {0, {COLUMNS, 1}}, 0};
  e->inputs[1] = (expression_input){OP_INPUT, OT_F32, AT(row), 0, 0, {0, {0, 1}}, 0};
  e->constants[0] = (expression_constant){from_f32(0.25F), OT_F32};
  e->outputs[0] = (expression_output){5, {AT(outputs.results), OT_F32, e->shape}, STORED};
  e->outputs[1] = (expression_output){6, {AT(outputs.halves), OT_F16, e->shape}, STORED};
  e->input_count = e->output_count = 2;
  e->constant_count = 1;
  make_program(e, &f->program);
  lay_out(e, &f->space);
  choose_patches(&f->space);
}

/* `compile_seconds` decides whether this waits for the kernel. */
static bool find_trial(stream *s, formula *f, double compile_seconds, form *found, failure *error) {
  form_request request = encode_map(f);
  kernel_request r = request_kernel(s, f, &request);
  r.is_trial = true;
  r.prebuilt_seconds = 1e-3;
  r.compile_seconds = compile_seconds;
  return find_specialised(s, &r, &found->specialised, &found->why, error);
}

void start_trial(stream *s) {
  formula *f = calloc(1, sizeof *f);
  if (!f)
    return;
  /* The key depends only on the address's alignment. */
  describe_trial(f, 256);
  form found;
  if (find_trial(s, f, INFINITY, &found, &(failure){0}) && found.specialised)
    release_specialised(found.specialised);
  free(f);
}

/* Each form starts from outputs of its own, so that one which writes nothing differs. */
static bool run_form(stream *s, trial *t, trial_data *on_card, const form *chosen, failure *error) {
  bool is_specialised = chosen->specialised;
  memset(&t->data.outputs, is_specialised, sizeof t->data.outputs);
  stream_upload(s, on_card, &t->data, sizeof t->data, error);
  return launch_map_form(s, &t->f, chosen, error) &&
         stream_download(s, &t->of_form[is_specialised], &on_card->outputs, sizeof(trial_outputs),
                         error);
}

static bool compare_forms(stream *s, trial *t, trial_data *on_card, failure *error) {
  for (int i = 0; i < COUNT; i++)
    t->data.matrix[i] = (float)(i % 1009 - 504) / 97;
  for (int i = 0; i < COLUMNS; i++)
    t->data.row[i] = (float)(i + 1) / 512;
  describe_trial(&t->f, (uintptr_t)on_card);
  form found;
  if (!find_trial(s, &t->f, 0, &found, error))
    return false;
  if (!found.specialised)
    return true;
  if (!run_form(s, t, on_card, &found, error))
    return false;
  encode_map(&t->f);
  if (!run_form(s, t, on_card, &(form){.why = "the trial"}, error))
    return false;
  bool differs =
      memcmp((const char *)&t->of_form[0], (const char *)&t->of_form[1], sizeof(trial_outputs));
  conclude_trial(s->card, differs ? "its results differ from the interpreter's" : NULL);
  return true;
}

bool run_trial(stream *s, failure *error) {
  trial *t = calloc(1, sizeof *t);
  trial_data *on_card = stream_allocate_aside(s, sizeof *on_card);
  /* The program did not ask for these launches, and does not see them. */
  launch_counts counts = s->counts;
  __auto_type trace = s->trace;
  s->trace = NULL;
  tape *paused = pause_tape(s);
  __auto_type told = s->traffic.state;
  failure trouble = {0};
  if (t && on_card)
    compare_forms(s, t, on_card, &trouble);
  else
    record_failure(&trouble, OT_OUT_OF_MEMORY,
                   "there is no room to check the first compiled kernel");
  s->trace = trace;
  s->traffic.state = told;
  resume_tape(s, paused);
  s->counts = counts;
  stream_free_aside(s, on_card);
  free(t);
  return trouble.status == OT_OK ||
         (trouble.status == OT_OUT_OF_MEMORY && s->compile_mode == COMPILE_AUTO) ||
         fail(error, trouble.status, "%s", trouble.message);
}
