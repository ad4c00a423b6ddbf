/* A small tensor is reduced by MPI, on the host. Of a large one each rank reduces a share on its
   device, a window at a time, and all gather the shares. */
#include "note.h"
#include "transfer.h"

#include <string.h>

enum { MAX_SMALL_COUNT = 2048, WINDOW_ELEMENTS = 1 << 20 };

static const char *const arguments = "the dtype, the shape or the reduction";

static number_kind kind_of(ot_dtype dtype) {
  return dtype >= OT_C64                     ? COMPLEXES
         : dtype >= OT_F16                   ? REALS
         : dtype >= OT_I8 && dtype <= OT_I64 ? SIGNED
                                             : UNSIGNED;
}

static ot_dtype widest_of(ot_dtype dtype) {
  return (ot_dtype[]){OT_F64, OT_C128, OT_I64, OT_U64}[kind_of(dtype)];
}

/* f32 and c64 are converted here, which spares the commonest dtypes two launches. */
static bool is_single(ot_dtype dtype) { return dtype == OT_F32 || dtype == OT_C64; }

static void read_words(mpi_call *c, ot_tensor *x, ot_dtype dtype, word *words, int count) {
  if (is_single(dtype)) {
    ot_to_host(c->s, x, words, (size_t)count * sizeof(float));
    for (int i = count; i-- && is_well(c);) {
      float single;
      memcpy(&single, (float *)words + i, sizeof single);
      words[i].real = single;
    }
  } else if (dtype == widest_of(dtype)) {
    ot_to_host(c->s, x, words, (size_t)count * sizeof *words);
  } else {
    ot_scope *s = ot_scope_open_in(c->s);
    ot_to_host(s, ot_cast(s, x, widest_of(dtype)), words, (size_t)count * sizeof *words);
    ot_scope_close(s);
  }
}

static ot_tensor *from_words(mpi_call *c, const outline *o, word *words, int count) {
  ot_dtype dtype = (ot_dtype)o->dtype;
  for (int i = 0; i < count && is_single(dtype); i++)
    memcpy((float *)words + i, &(float){(float)words[i].real}, sizeof(float));
  if (is_single(dtype) || dtype == widest_of(dtype))
    return ot_from_host(c->s, words, dtype, o->dims, o->rank);
  c->s = ot_scope_open_in(c->caller);
  return omptensor_leave(
      c, ot_cast(c->s, ot_from_host(c->s, words, widest_of(dtype), o->dims, o->rank), dtype));
}

static ot_tensor *reduce_small(mpi_call *c, ot_tensor *x, const outline *o,
                               ot_mpi_reduction reduction) {
  number_kind kind = kind_of((ot_dtype)o->dtype);
  int count = is_well(c) ? (int)ot_size(x) * (kind == COMPLEXES ? 2 : 1) : 0;
  note n = {omptensor_sign_outline(o),
            0,
            0,
            (uint8_t)kind,
            (uint8_t)reduction,
            (uint8_t)(count <= NOTE_WORDS ? count : 0),
            {{0}}};
  word many[2 * MAX_SMALL_COUNT], *words = count <= NOTE_WORDS ? n.words : many;
  read_words(c, x, (ot_dtype)o->dtype, words, count);
  if (!omptensor_pass_note(c, &n, arguments))
    return NULL;
  if (count > NOTE_WORDS)
    omptensor_reduce_words(c, kind, reduction, words, count);
  return from_words(c, o, words, count);
}

static ot_tensor *reduce_rows(ot_scope *s, ot_tensor *terms, ot_mpi_reduction reduction) {
  ot_tensor *result = (reduction == OT_MPI_SUM    ? ot_sum
                       : reduction == OT_MPI_PROD ? ot_prod
                       : reduction == OT_MPI_MAX  ? ot_max
                                                  : ot_min)(s, terms, OT_LIST(0), 0);
  return ot_dtype_of(result) == ot_dtype_of(terms) ? result
                                                   : ot_cast(s, result, ot_dtype_of(terms));
}

typedef struct {
  ot_tensor *flat;
  int64_t window;
  buffer values[2], terms;
} windows;

static void copy_window(ot_scope *s, const windows *w, int64_t round, bool goes_back) {
  ot_tensor *own = omptensor_span_of(s, w->flat, (span){round * w->window, w->window});
  ot_tensor *staged = omptensor_span_of(s, w->values[round % 2].tensor, (span){0, ot_size(own)});
  ot_assign(s, goes_back ? own : staged, goes_back ? staged : own);
}

static void reduce_window(const mpi_call *c, const windows *w, int64_t round, int64_t count,
                          ot_mpi_reduction reduction) {
  ot_scope *s = ot_scope_open_in(c->s);
  const buffer *values = &w->values[round % 2];
  int64_t share = (count + c->size - 1) / c->size;
  int bytes = (int)(share * ot_dtype_size(ot_dtype_of(w->flat)));
  omptensor_hand_over(s, values);
  omptensor_hand_over(s, &w->terms);
  copy_window(s, w, round + 1, false);
  omptensor_check_code(
      c, MPI_Alltoall(values->data, bytes, MPI_BYTE, w->terms.data, bytes, MPI_BYTE, c->comm));
  ot_tensor *terms =
      ot_reshape(s, omptensor_span_of(s, w->terms.tensor, (span){0, share * c->size}),
                 OT_LIST(c->size, share));
  ot_assign(s, omptensor_span_of(s, values->tensor, (span){c->rank * share, share}),
            reduce_rows(s, terms, reduction));
  omptensor_hand_over(s, values);
  omptensor_check_code(
      c, MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, values->data, bytes, MPI_BYTE, c->comm));
  copy_window(s, w, round, true);
  ot_scope_close(s);
}

static ot_tensor *reduce_large(mpi_call *c, ot_tensor *x, const outline *o,
                               ot_mpi_reduction reduction) {
  c->s = ot_scope_open_in(c->caller);
  ot_tensor *result = ot_copy(c->s, x);
  int64_t count = ot_size(x);
  windows w = {.flat = omptensor_flatten(c->s, result),
               .window = (lesser(count, WINDOW_ELEMENTS) + c->size - 1) / c->size * c->size};
  for (int i = 0; i < 3; i++)
    *(i < 2 ? &w.values[i] : &w.terms) = omptensor_stage(c, i, (ot_dtype)o->dtype, w.window);
  copy_window(c->s, &w, 0, false);
  omptensor_hand_over(c->s, w.values);
  if (!omptensor_match(c, omptensor_sign_outline(o), arguments))
    return omptensor_leave(c, NULL);
  for (int64_t round = 0; round * w.window < count; round++)
    reduce_window(c, &w, round, lesser(w.window, count - round * w.window), reduction);
  return omptensor_end(c, result);
}

ot_tensor *ot_mpi_all_reduce(ot_scope *s, ot_tensor *x, ot_mpi_reduction reduction, MPI_Comm comm) {
  mpi_call c;
  if (!omptensor_enter(&c, s, __func__, comm))
    return NULL;
  omptensor_check_operand(&c, x);
  outline o = omptensor_outline_of(x, reduction);
  if (reduction < OT_MPI_SUM || reduction > OT_MPI_MIN)
    omptensor_fail(&c, OT_BAD_ARGUMENT, "%d is no reduction", reduction);
  if (reduction >= OT_MPI_MAX && o.dtype >= OT_C64)
    omptensor_fail(&c, OT_BAD_ARGUMENT, "complex numbers have no order");
  return (ot_size(x) <= MAX_SMALL_COUNT || !is_well(&c) ? reduce_small : reduce_large)(&c, x, &o,
                                                                                       reduction);
}
