#include "kernels/fused/rows.h"
#include "kernel_shapes.h"
#include "kernels/chunk.h"
#include "kernels/fused/form.h"
#include "kernels/fused/geometry.h"
#include "kernels/fused/kernels.h"

#include <stdlib.h>
#include <string.h>

/* Instructions, roughly. */
enum { STEP_COST = 8, BARRIERS_COST = 60, ACCESS_COST = 6, START_COST = 30 };
/* A row that needs all of a team's threads may give each this many times the usual work. */
enum { MOST_INSTRUCTIONS = 4, MOST_REGISTERS = 2 };
/* Fewer threads than this would leave parts of their sectors to later loads. */
enum { MIN_GROUP_BITS = 2, WAVE_BITS = 5, RESIDENT_THREADS = 1024 };

static void describe_passes(const formula *f, row_plan *plan) {
  plan->last_pass = (uint16_t)f->program.last_pass;
  for (int i = 0; i < f->program.count; i++) {
    const instruction *in = &f->program.instructions[i];
    if (is_row_op(in->op))
      plan->row_ops |= pack_row_op(in->op, in->dtype, in->pass) << 8 * in->address_at;
    plan->has_prefix |= in->op == OP_ROW_PREFIX;
    if (is_row_op(in->op) || is_store(in)) {
      plan->passes |= (uint16_t)(1 << in->pass);
      plan->ends[in->pass] = (uint16_t)(i + 1);
    }
  }
}

/* It does not depend on any address, since it steers the order of sums. */
static uint32_t widest_vector(const formula *f, uint32_t length) {
  const space *sp = &f->space;
  for (int i = 0; i < f->e.output_count; i++)
    if (llabs(sp->strides[sp->tensors[i].strides][0]) > 1)
      return 1;
  uint32_t bits = (uint32_t)(CHUNK_BYTES / widest_tensor(sp)) | length | (uint32_t)sp->dims[0];
  return bits & -bits;
}

static int64_t thread_cost(const formula *f, const row_plan *plan) {
  int64_t row_ops = (71 - __builtin_clzll(plan->row_ops | 1)) / 8;
  int64_t across =
      (int64_t)plan->group_bits * STEP_COST + (plan->group_bits > WAVE_BITS ? BARRIERS_COST : 0);
  int64_t vector = (int64_t)plan->vector_width * (f->program.cost - f->program.row_cost) +
                   (int64_t)f->space.tensor_count * ACCESS_COST;
  return START_COST + f->program.row_cost + row_ops * across + plan->unroll * vector;
}

/* The least of the device's time, where a thread can afford its share. */
static bool choose_groups(const stream *s, const formula *f, row_plan *plan) {
  const fused_tuning *tuned = &s->tuning.fused;
  int64_t lanes = (int64_t)s->tuning.resources.multiprocessors * RESIDENT_THREADS;
  double least = 0;
  row_plan tried = *plan;
  for (tried.vector_width = widest_vector(f, plan->length); tried.vector_width;
       tried.vector_width /= 2) {
    uint32_t vectors = plan->length / tried.vector_width;
    for (tried.group_bits = 0; 1 << tried.group_bits <= MAP_THREADS; tried.group_bits++) {
      tried.unroll = (uint32_t)ceil_div(vectors, 1 << tried.group_bits);
      int64_t elements = (int64_t)tried.unroll * tried.vector_width,
              instructions = elements * (f->program.cost - f->program.row_cost),
              bytes = elements * f->program.alive_bytes;
      if (tried.unroll > MAX_UNROLL || elements > 2 * (int64_t)tuned->elements ||
          (tried.group_bits < MIN_GROUP_BITS && tried.unroll > 1) ||
          (elements > 1 &&
           (instructions > (int64_t)MOST_INSTRUCTIONS * tuned->thread_instructions ||
            bytes > (int64_t)MOST_REGISTERS * tuned->alive_bytes)))
        continue;
      bool is_strained = elements > tuned->elements || instructions > tuned->thread_instructions ||
                         bytes > tuned->alive_bytes;
      double time = (double)max_i64((int64_t)plan->count << tried.group_bits, lanes) *
                    (double)thread_cost(f, &tried) * (1 + is_strained);
      if (least == 0 || time < least) {
        least = time;
        *plan = tried;
      }
    }
    if (least > 0 && (int64_t)plan->count << plan->group_bits < lanes)
      break;
  }
  plan->rows_a_tile = MAP_THREADS >> plan->group_bits;
  return least > 0;
}

static bool plan_rows(const stream *s, formula *f, row_plan *plan) {
  const expression *e = &f->e;
  lay_out(e, &f->space);
  int64_t length = count_along(&e->shape, e->row_axes);
  *plan = (row_plan){.length = (uint32_t)length,
                     .count = (uint32_t)(space_count(&f->space) / length),
                     .rows_a_tile = (uint32_t)ceil_div(CPU_ROW_TILE, length)};
  describe_passes(f, plan);
  return !s->is_simt || choose_groups(s, f, plan);
}

/* Whether a tensor has its elements closer together across the rows than along them. */
static bool crosses_rows(const space *sp) {
  for (const space_tensor *o = sp->tensors; o < sp->tensors + sp->tensor_count; o++) {
    const int64_t *strides = sp->strides[o->strides];
    for (int axis = 1; axis < sp->rank && o->op == OP_INPUT; axis++)
      if (strides[axis] && llabs(strides[axis]) < llabs(strides[0]))
        return true;
  }
  return false;
}

bool suits_rows(const stream *s, formula *f) {
  row_plan plan;
  return element_count(&f->e.shape) <= MAX_FORMULA_ELEMENTS && plan_rows(s, f, &plan) &&
         !crosses_rows(&f->space);
}

bool launch_rows(stream *s, formula *f, failure *error) {
  row_plan plan;
  plan_rows(s, f, &plan);
  memcpy(f->plan, &plan, sizeof plan);
  encode_formula(f, sizeof plan);
  const uint32_t arguments[] = {plan.has_prefix, plan.passes, plan.last_pass};
  set_shell(f, ROW_SHELL, plan.row_ops, arguments, sizeof arguments / sizeof *arguments);
  buffer detail = {0};
  if (wants_detail(s))
    buffer_print(&detail, "%u of %u, in groups of %u; ", plan.count, plan.length,
                 1U << plan.group_bits);
  bool done = launch_shell(s, f, &interpreted_rows_kernel, 0,
                           ceil_div(plan.count, plan.rows_a_tile), detail.data, error);
  buffer_free(&detail);
  return done;
}
