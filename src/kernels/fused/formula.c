#include "kernels/fused/formula.h"
#include "kernels/chunk.h"

#include <string.h>

typedef struct {
  char *plan;
  size_t used;
} plan_writer;

static uint16_t append(plan_writer *w, const void *data, size_t bytes) {
  size_t at = w->used;
  memcpy(w->plan + at, data, bytes);
  w->used += bytes;
  return (uint16_t)at;
}

static void append_padding(plan_writer *w, size_t alignment) {
  append(w, &(element){0}, -w->used % alignment);
}

static void append_header(plan_writer *w, const space *sp) {
  formula_plan header = {.count = (uint32_t)space_count(sp), .rank = (uint32_t)sp->rank};
  append(w, &header, sizeof header);
  for (int axis = 0; axis < sp->rank; axis++) {
    divisor dim = make_divisor((uint64_t)sp->dims[axis]);
    append(w, &dim, sizeof dim);
  }
  append_padding(w, sizeof(uint64_t));
}

void encode_formula(formula *f, size_t plan_at) {
  const expression *e = &f->e;
  const space *sp = &f->space;
  plan_writer w = {f->plan + plan_at, 0};
  append_header(&w, sp);
  uint16_t strides_at[MAX_TENSORS], constant_at[MAX_CONSTANTS];
  uint8_t accesses[MAX_TENSORS];
  for (int i = 0; i < sp->strides_count; i++) {
    strides_at[i] = append(&w, sp->strides[i], (size_t)sp->rank * sizeof(int64_t));
    accesses[i] = (uint8_t)access_of(sp, sp->strides[i]);
  }
  for (int i = 0; i < e->constant_count; i++)
    constant_at[i] = append(&w, &e->constants[i].bits, e->constants[i].dtype == OT_C128 ? 16 : 8);

  f->max_vector_width = CHUNK_BYTES;
  f->max_thread_elements = CHUNK_BYTES * MAX_UNROLL;
  formula_key *key = &f->key;
  memset(key, 0, offsetof(formula_key, instructions));
  key->count = (uint16_t)f->program.count;
  for (int i = 0; i < f->program.count; i++) {
    instruction *in = &key->instructions[i];
    *in = f->program.instructions[i];
    for (int k = 0; k < 3; k++)
      if (in->operands[k] >= MAX_ALIVE)
        in->operands[k] = (uint16_t)(MAX_ALIVE + constant_at[in->operands[k] - MAX_ALIVE] / 8);
    if (!has_access(in))
      continue;
    int index = in->address_at;
    const space_tensor *o = &sp->tensors[index];
    in->access = accesses[o->strides];
    in->strides_at = strides_at[o->strides];
    in->address_at = append(&w, &o->address, sizeof o->address);
    if (o->op == OP_RANDOM_BITS)
      append(&w, &e->inputs[index - e->output_count].seed, sizeof(uint64_t));
  }
  append_padding(&w, sizeof(instruction));
  key->plan_at = (uint16_t)plan_at;
  key->plan_bytes = (uint16_t)(plan_at + w.used);
}

void set_shell(formula *f, shell_kind shell, uint64_t reducers, const uint32_t *arguments,
               uint32_t count) {
  f->key.shell = shell;
  f->key.reducers = reducers;
  f->key.shell_argument_count = count;
  memcpy(f->key.shell_arguments, arguments, count * sizeof *arguments);
}

size_t append_instructions(formula *f) {
  const formula_key *key = &f->key;
  plan_writer w = {f->plan, key->plan_bytes};
  plan_of(f)->instructions_at = (uint32_t)(key->plan_bytes - key->plan_at);
  plan_of(f)->instruction_count = key->count;
  append(&w, key->instructions, key->count * sizeof(instruction));
  return w.used;
}
