#include "kernels/fused/geometry.h"
#include "fused_tuning.h"
#include "ops/common/chunk.h"

#include <stdlib.h>

#define EACH_OPERAND(o, sp)                                                                        \
  for (const space_operand *(o) = (sp)->operands; (o) < (sp)->operands + (sp)->operand_count; (o)++)

bool has_aligned_vectors(const space *sp, const space_operand *o, int axis, int width) {
  const int64_t *strides = sp->strides[o->strides];
  uint64_t bits = o->op == OP_INPUT ? o->address >> __builtin_ctz(o->size) : o->address;
  for (int other = 0; other < sp->rank; other++)
    bits |= other == axis ? 0 : (uint64_t)strides[other];
  return !(bits & (uint64_t)(width - 1));
}

/* Lanes whose loads of single elements lay a vector apart would use each cache line many times. In
   a patch they lie along the other axis. */
static bool suits_width(const space *sp, int width) {
  bool has_tail = sp->dims[0] & (width - 1);
  if (has_tail && sp->rank > 1)
    return false;
  EACH_OPERAND (o, sp) {
    int64_t stride = sp->strides[o->strides][0];
    if (o->op == OP_INPUT && stride &&
        !(stride == 1 ? has_aligned_vectors(sp, o, 0, width) : sp->in_patches))
      return false;
  }
  return true;
}

static bool needs_wide_offsets(const space *sp) {
  for (int i = 0; i < sp->strides_count; i++) {
    int64_t reach = 0;
    for (int axis = 0; axis < sp->rank; axis++)
      reach += llabs(sp->strides[i][axis]) * (sp->dims[axis] - 1);
    if (reach > INT32_MAX)
      return true;
  }
  return false;
}

/* What one element of a thread costs. */
typedef struct {
  int widest;       /* of the operands */
  int loaded_bytes; /* in registers, if the loads are in vectors and if they are not */
  int loaded_bytes_singly;
  int alive_bytes, instructions;
} element_cost;

static element_cost cost_of_element(const formula *f) {
  const space *sp = &f->space;
  element_cost c = {1, 0, 0, f->program.alive_bytes, f->program.cost};
  EACH_OPERAND (o, sp) {
    if (o->op == OP_POSITION || !sp->strides[o->strides][0])
      continue;
    int size = (int)o->size;
    c.widest = size > c.widest ? size : c.widest;
    if (o->op == OP_INPUT && o >= sp->operands + f->e.output_count) {
      c.loaded_bytes += size;
      c.loaded_bytes_singly += size > 4 ? size : 4;
    }
  }
  return c;
}

static bool affords(const element_cost *c, int elements, int instructions) {
  return elements * c->instructions <= instructions &&
         elements * c->alive_bytes <= THREAD_ALIVE_BYTES;
}

static int choose_width(const space *sp, const element_cost *c) {
  int width = CHUNK_BYTES / c->widest;
  while (width > 1 && !(affords(c, width, THREAD_INSTRUCTIONS) && suits_width(sp, width)))
    width /= 2;
  return width;
}

/* More vectors keep more loads in flight. A costly formula hides its loads unaided. */
static int choose_unroll(const space *sp, const element_cost *c, int width) {
  int loaded = width > 1 ? c->loaded_bytes * width : c->loaded_bytes_singly;
  int unroll = width == 1       ? MAX_SINGLE_UNROLL
               : sp->in_patches ? (int)min_i64(CHUNK_BYTES / c->widest, MAX_PATCH_UNROLL)
                                : (int)min_i64(MAX_VECTOR_UNROLL, THREAD_ELEMENTS / width);
  int most = sp->in_patches ? 2 * THREAD_LOADED_BYTES : THREAD_LOADED_BYTES;
  int instructions =
      sp->in_patches || loaded < MIN_LOADED_BYTES ? THREAD_INSTRUCTIONS : UNROLLED_INSTRUCTIONS;
  while (unroll > 1 && !(unroll * loaded <= most && affords(c, unroll * width, instructions)))
    unroll /= 2;
  return unroll;
}

static bool is_transposed(const space *sp, const space_operand *o, int unroll) {
  return sp->in_patches && o->op == OP_INPUT && unroll > 1 &&
         unroll * (int)o->size <= CHUNK_BYTES && sp->strides[o->strides][1] == 1 &&
         sp->dims[1] % unroll == 0 && has_aligned_vectors(sp, o, 1, unroll);
}

static void refine_accesses(formula *f) {
  const space *sp = &f->space;
  geometry g = f->key.geometry;
  for (int i = 0; i < f->key.count; i++) {
    instruction *in = &f->key.instructions[i];
    if (!has_access(in))
      continue;
    const space_operand *o = &sp->operands[f->program.instructions[i].address_at];
    if (in->access == STRIDED && is_transposed(sp, o, g.unroll))
      in->access = TRANSPOSED;
    else if (g.vector_width == 1 && (in->access == CONTIGUOUS || in->access == BROADCAST))
      in->access = STRIDED;
    in->straddles = in->op == OP_RANDOM_BITS && in->access <= CONTIGUOUS &&
                    !has_aligned_vectors(sp, o, 0, g.vector_width);
  }
}

void choose_geometry(formula *f, bool has_lanes) {
  const space *sp = &f->space;
  geometry *g = &f->key.geometry;
  *g = (geometry){1, 1, sp->in_patches, false, true, (uint8_t)sp->rank};
  if (!has_lanes)
    return;
  element_cost c = cost_of_element(f);
  g->vector_width = (uint8_t)choose_width(sp, &c);
  g->unroll = (uint8_t)choose_unroll(sp, &c, g->vector_width);
  g->has_tail = sp->dims[0] % g->vector_width != 0;
  g->is_wide = needs_wide_offsets(sp);
  refine_accesses(f);
}
