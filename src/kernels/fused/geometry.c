#include "kernels/fused/geometry.h"
#include "kernel_shapes.h"
#include "kernels/chunk.h"

#include <stdlib.h>

#define EACH_TENSOR(o, sp)                                                                         \
  for (const space_tensor *(o) = (sp)->tensors; (o) < (sp)->tensors + (sp)->tensor_count; (o)++)

bool has_aligned_vectors(const space *sp, const space_tensor *o, int axis, int width) {
  const int64_t *strides = sp->strides[o->strides];
  uint64_t bits = o->op == OP_INPUT ? o->address >> __builtin_ctz(o->size) : o->address;
  for (int other = 0; other < sp->rank; other++)
    bits |= other == axis ? 0 : (uint64_t)strides[other];
  return !(bits & (uint64_t)(width - 1));
}

static bool has_tail(const space *sp, int width) { return sp->dims[0] % width; }

/* Whether each of a tensor's vectors is one access. */
static bool moves_in_vectors(const space *sp, const space_tensor *o, int width) {
  access_kind access = access_of(sp, sp->strides[o->strides]);
  if (o->indexed_width && (o->indexed_width < width || has_tail(sp, width)))
    return false;
  if (access == DENSE)
    return o->op != OP_INPUT || o->address / o->size % (uint64_t)width == 0;
  return access == CONTIGUOUS && !has_tail(sp, width) &&
         (o->op != OP_INPUT || has_aligned_vectors(sp, o, 0, width));
}

static bool is_output(const formula *f, const space_tensor *o) {
  return o < f->space.tensors + f->e.output_count;
}

/* Lanes whose single elements lie a vector apart use each cache line many times. The cache bears a
   few such loads, but no stores. In a patch the elements lie along the other axis. */
static bool suits_width(const fused_tuning *tuned, const formula *f, int width) {
  const space *sp = &f->space;
  if (sp->in_patches && has_tail(sp, width))
    return false;
  EACH_TENSOR(o, sp) {
    int64_t stride = sp->strides[o->strides][0];
    if (o->op == OP_INPUT && stride && !moves_in_vectors(sp, o, width) &&
        (stride == 1 || !sp->in_patches) && (is_output(f, o) || width > tuned->max_gathered_width))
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

int widest_tensor(const space *sp) {
  int64_t widest = 1;
  EACH_TENSOR(o, sp)
  if (o->op != OP_POSITION && (sp->strides[o->strides][0] || o->indexed_width == 1))
    widest = max_i64(widest, o->size);
  return (int)widest;
}

/* The registers that the inputs of one vector fill, in bytes. */
static int loaded_bytes(const formula *f, int width) {
  const space *sp = &f->space;
  int64_t bytes = 0;
  EACH_TENSOR(o, sp)
  if (o->op == OP_INPUT && !is_output(f, o) &&
      (sp->strides[o->strides][0] || o->indexed_width == 1))
    bytes += moves_in_vectors(sp, o, width) ? max_i64(width * (int64_t)o->size, 4)
                                            : width * max_i64(o->size, 4);
  return (int)bytes;
}

static bool affords(const fused_tuning *tuned, const formula *f, int elements, int instructions) {
  return elements * f->program.cost <= instructions &&
         elements * f->program.alive_bytes <= tuned->alive_bytes;
}

static int choose_width(const fused_tuning *tuned, const formula *f) {
  int width = (int)min_i64(CHUNK_BYTES / widest_tensor(&f->space),
                           min_i64(f->max_vector_width, f->max_thread_elements));
  while (width > 1 &&
         !(affords(tuned, f, width, tuned->thread_instructions) && suits_width(tuned, f, width)))
    width /= 2;
  return width;
}

/* More vectors keep more loads in flight, and in a map's patch they share a transposed operand's
   sectors. A costly formula hides its loads unaided, and is better off with more teams. */
static int choose_unroll(const fused_tuning *tuned, const formula *f, int width) {
  const space *sp = &f->space;
  bool is_map = f->key.shell == MAP_SHELL, in_patches = sp->in_patches && is_map;
  int loaded = loaded_bytes(f, width);
  int unroll = width == 1   ? tuned->max_single_unroll
               : in_patches ? (int)min_i64(CHUNK_BYTES / widest_tensor(sp), tuned->max_patch_unroll)
                            : (int)min_i64(tuned->max_vector_unroll, tuned->elements / width);
  int instructions = is_map ? tuned->map_instructions : tuned->reduce_instructions;
  for (; unroll > 1; unroll /= 2) {
    bool is_needed = (in_patches && unroll == tuned->min_patch_unroll) ||
                     unroll / 2 * loaded < tuned->min_loaded_bytes;
    if (unroll * loaded <= THREAD_LOADED_BYTES && unroll * width <= f->max_thread_elements &&
        affords(tuned, f, unroll * width, is_needed ? tuned->thread_instructions : instructions))
      break;
  }
  return unroll;
}

static bool is_transposed(const space *sp, const space_tensor *o, int unroll) {
  return sp->in_patches && o->op == OP_INPUT && !o->indexed_width && unroll > 1 &&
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
    const space_tensor *o = &sp->tensors[f->program.instructions[i].address_at];
    if (in->access == STRIDED && f->key.shell == MAP_SHELL && is_transposed(sp, o, g.unroll))
      in->access = TRANSPOSED;
    else if (in->access == BROADCAST && g.has_tail)
      in->access = STRIDED;
    else if (in->access <= CONTIGUOUS && !moves_in_vectors(sp, o, g.vector_width))
      in->access = UNALIGNED;
    if (o->op == OP_RANDOM_BITS)
      in->straddles = in->access <= CONTIGUOUS &&
                      (o->indexed_width || !has_aligned_vectors(sp, o, 0, g.vector_width));
  }
}

/* A formula is mostly one chain of steps, so a core needs several vectors to keep busy. A long one
   has chains of its own, and would take too long to compile. */
static int choose_loop_width(const formula *f) {
  int64_t widest = 1;
  for (const value *v = f->e.values; v < f->e.values + f->e.value_count; v++)
    widest = max_i64(widest, is_half(v->dtype) ? 4 : dtype_size(part_dtype(v->dtype)));
  int64_t lanes = CPU_VECTOR_BYTES / widest, vectors = CPU_MAX_VECTORS;
  while (vectors > 1 &&
         vectors * f->program.cost > (vectors > 2 ? CPU_LOOP_INSTRUCTIONS : CPU_PAIR_INSTRUCTIONS))
    vectors /= 2;
  int64_t row = f->key.shell == ROW_SHELL ? row_plan_of(f)->length : 0;
  while (vectors > 1 && row < CPU_MIN_UNROLLED_ROW && row % (lanes * vectors))
    vectors /= 2;
  return (int)min_i64(lanes * vectors, CPU_MAX_LOOP_WIDTH);
}

void choose_geometry(const stream *s, formula *f) {
  const space *sp = &f->space;
  geometry *g = &f->key.geometry;
  *g = (geometry){1, 1, sp->in_patches, false, true, (uint8_t)sp->rank, 0, 0};
  if (!s->is_simt) {
    g->loop_width = (uint8_t)choose_loop_width(f);
    return;
  }
  const fused_tuning *tuned = &s->tuning.fused;
  if (f->key.shell == ROW_SHELL) {
    g->vector_width = (uint8_t)row_plan_of(f)->vector_width;
    g->unroll = (uint8_t)row_plan_of(f)->unroll;
  } else if (f->key.shell != MAP_SHELL || space_count(sp) > 1) {
    g->vector_width = (uint8_t)choose_width(tuned, f);
    g->unroll = (uint8_t)choose_unroll(tuned, f, g->vector_width);
  }
  g->has_tail = has_tail(sp, g->vector_width);
  g->is_wide = needs_wide_offsets(sp);
  refine_accesses(f);
}
