#include "ops/map/launch.h"
#include "ops/common/chunk.h"
#include "ops/map/encode.h"
#include "ops/move/copy.h"
#include "ops/move/tiled.h"
#include "ops/move/weave.h"

typedef struct {
  stream *stream;
  const program *program;
  const char *detail;
  failure *error;
} launcher;

__attribute__((noinline)) static bool launch_once(const launcher *l, const space *sp,
                                                  int64_t count) {
  encoded_program all;
  const kernel *k;
  size_t bytes = encode_program(l->program, sp, count, &all, &k);
  return stream_launch(l->stream, k, all.plan.tiles, &all, bytes, l->detail, l->error);
}

static void shift_operands(space *sp, int axis, int64_t steps) {
  for (int i = 0; i < sp->operand_count; i++)
    sp->operands[i].address += (uint64_t)(steps * sp->operands[i].strides[axis]);
}

static bool launch_in_halves(const launcher *l, space *sp) {
  int64_t count = 1;
  int outer = 0;
  for (int axis = 0; axis < sp->rank; axis++) {
    count *= sp->dims[axis];
    outer = sp->dims[axis] > 1 ? axis : outer;
  }
  if (count <= MAX_MACHINE_ELEMENTS)
    return launch_once(l, sp, count);
  int64_t dim = sp->dims[outer], half = aligned_half(dim);
  sp->dims[outer] = half;
  bool done = launch_in_halves(l, sp);
  sp->dims[outer] = dim - half;
  shift_operands(sp, outer, half);
  done = done && launch_in_halves(l, sp);
  shift_operands(sp, outer, -half);
  sp->dims[outer] = dim;
  return done;
}

/* The move kernels are better at a plain copy, unless its elements have to be gathered singly. */
static bool as_move(const expression *e, box *b) {
  const value *v = &e->values[0];
  if (e->value_count != 1 || e->output_count != 1 || v->op != OP_INPUT)
    return false;
  view from = input_view(e, v);
  box_between(&from, &e->outputs[0].destination, b);
  simplify_box(b);
  return b->run >= CHUNK_BYTES || box_transposes(b) || box_suits_tiles(b);
}

bool launch_expression(stream *s, const expression *e, const program *p, failure *error) {
  box b;
  if (as_move(e, &b))
    return copy_box(s, &b, error);
  buffer detail = {0};
  if (s->trace)
    describe_expression(e, &detail);
  space sp;
  lay_out(e, &sp);
  choose_patches(&sp);
  bool done = launch_in_halves(&(launcher){s, p, detail.data, error}, &sp);
  buffer_free(&detail);
  return done;
}

bool launch_zeros(stream *s, char *address, int64_t words, failure *error) {
  expression e;
  program p;
  e.shape = (layout){.rank = 1, .dims = {words}, .strides = {1}};
  e.value_count = e.output_count = 1;
  e.values[0] = (value){.op = OP_CONSTANT, .dtype = OT_U64};
  e.outputs[0].value = 0;
  e.outputs[0].destination = (view){address, OT_U64, e.shape};
  return compile_expression(&e, &p) && launch_expression(s, &e, &p, error);
}
