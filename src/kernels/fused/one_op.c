#include "kernels/fused/one_op.h"
#include "kernel_shapes.h"
#include "kernels/fused/geometry.h"
#include "kernels/fused/kernels.h"

#include <string.h>

static bool is_built(uint32_t code) {
#define BUILT_CASE(op, operands, t, gives) case ONE_OP_CODE(op, t, gives):
  switch (code) {
    EACH_ONE_OP(BUILT_CASE)
    return true;
  default: return false;
  }
}

static ot_dtype bits_of(ot_dtype t) {
  return t == OT_C128 ? t : OT_U8 + __builtin_ctz(dtype_size(t));
}

static void start_plan(one_op_plan *plan, uint32_t code, int64_t count, uint64_t output) {
  *plan = (one_op_plan){.formula = {.count = (uint32_t)count, .rank = 1},
                        .row = make_divisor((uint64_t)count),
                        .code = code,
                        .output = output};
}

static bool is_dense_and_aligned(const space *sp, const space_tensor *o, int width) {
  return sp->strides[o->strides][0] == 1 && has_aligned_vectors(sp, o, 0, width);
}

static bool add_tensor(const formula *f, const value *v, int k, int width, one_op_plan *plan) {
  if (v->op == OP_INPUT) {
    const space_tensor *o = &f->space.tensors[1 + v->operands[0]];
    plan->operands[k][0] = o->address;
    return is_dense_and_aligned(&f->space, o, width);
  }
  if (v->op != OP_CONSTANT)
    return false;
  plan->constants |= 1U << k;
  for (size_t at = 0, size = dtype_size(v->dtype); at < CHUNK_BYTES; at += size)
    memcpy((char *)plan->operands[k] + at, &f->e.constants[v->operands[0]].bits, size);
  return true;
}

bool plan_one_op(const formula *f, one_op_plan *plan) {
  const expression *e = &f->e;
  const space *sp = &f->space;
  if (e->output_count > 1 || sp->rank > 1)
    return false;
  value v = e->values[e->outputs[0].value];
  if (!operations[v.op].operands)
    v = (value){OP_CAST, v.dtype, {(uint16_t)e->outputs[0].value}};
  ot_dtype t = e->values[v.operands[0]].dtype, gives = v.dtype;
  if (v.op == OP_WHERE || (v.op == OP_CAST && t == gives))
    t = gives = bits_of(t);
  int width = (int)one_op_width(t, gives);
  if (!is_built(ONE_OP_CODE(v.op, t, gives)) || !is_dense_and_aligned(sp, sp->tensors, width))
    return false;
  start_plan(plan, ONE_OP_CODE(v.op, t, gives), sp->dims[0], sp->tensors[0].address);
  for (int k = 0; k < operations[v.op].operands; k++)
    if (!add_tensor(f, &e->values[v.operands[k]], k, width, plan))
      return false;
  return true;
}

bool launch_one_op(stream *s, const one_op_plan *plan, const expression *e, failure *error) {
  int64_t width = one_op_width((ot_dtype)(plan->code / 16 % 16), (ot_dtype)(plan->code % 16));
  int64_t tile = s->is_simt ? MAP_THREADS * ONE_OP_UNROLL * width : CPU_MAP_TILE;
  buffer detail = {0};
  if (wants_detail(s) && e) {
    buffer_print(&detail, "prebuilt; ");
    describe_expression(e, &detail);
  }
  bool done = stream_launch(s, &one_op_kernel, ceil_div(plan->formula.count, tile), plan,
                            sizeof *plan, detail.data, error);
  buffer_free(&detail);
  return done;
}

bool launch_zeros(stream *s, char *address, int64_t words, failure *error) {
  one_op_plan plan;
  start_plan(&plan, ONE_OP_CODE(OP_CAST, OT_U64, OT_U64), words, (uintptr_t)address);
  plan.constants = 1;
  return launch_one_op(s, &plan, NULL, error);
}
