#include "note.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static double extreme(bool is_max, double a, double b) {
  bool is_less = a < b || (a == b && signbit(a));
  return isnan(a) ? a : isnan(b) || is_less == is_max ? b : a;
}

static void combine(number_kind kind, ot_mpi_reduction how, const word *a, word *b, int count) {
  if (how == OT_MPI_SUM && kind <= COMPLEXES)
    for (int i = 0; i < count; i++)
      b[i].real = a[i].real + b[i].real;
  else if (kind == COMPLEXES)
    for (int i = 0; i < count; i += 2) {
      double re = a[i].real * b[i].real - a[i + 1].real * b[i + 1].real;
      b[i + 1].real = a[i].real * b[i + 1].real + a[i + 1].real * b[i].real;
      b[i].real = re;
    }
  else
    for (int i = 0; i < count; i++)
      if (kind == REALS)
        b[i].real = how == OT_MPI_PROD ? a[i].real * b[i].real
                                       : extreme(how == OT_MPI_MAX, a[i].real, b[i].real);
      else if (how <= OT_MPI_PROD)
        b[i].bits = how == OT_MPI_SUM ? a[i].bits + b[i].bits : a[i].bits * b[i].bits;
      else if ((kind == SIGNED ? a[i].integer > b[i].integer : a[i].bits > b[i].bits) ==
               (how == OT_MPI_MAX))
        b[i] = a[i];
}

static void combine_notes(void *in, void *out, int *count, MPI_Datatype *type) {
  (void)type;
  const note *a = in;
  for (note *b = out; b < (note *)out + *count; a++, b++) {
    b->culprit = lesser(a->culprit, b->culprit);
    b->differs = a->differs || b->differs || a->signature != b->signature;
    if (!b->differs)
      combine(b->kind, b->reduction, a->words, b->words, b->count);
  }
}

static void combine_typed(ot_mpi_reduction how, const word *a, word *b, int count,
                          MPI_Datatype type) {
  number_kind kind = type == MPI_DOUBLE     ? REALS
                     : type == MPI_INT64_T  ? SIGNED
                     : type == MPI_UINT64_T ? UNSIGNED
                                            : COMPLEXES;
  combine(kind, how, a, b, kind == COMPLEXES ? 2 * count : count);
}

#define DEFINE_OP(name, how)                                                                       \
  static void name(void *in, void *out, int *count, MPI_Datatype *type) {                          \
    combine_typed(how, in, out, *count, *type);                                                    \
  }
DEFINE_OP(add, OT_MPI_SUM)
DEFINE_OP(multiply, OT_MPI_PROD)
DEFINE_OP(keep_larger, OT_MPI_MAX)
DEFINE_OP(keep_smaller, OT_MPI_MIN)

/* The ops are declared not to commute, so that every rank combines in the order of the ranks. */
void omptensor_open_notes(comm_state *state) {
  MPI_User_function *functions[REDUCTIONS] = {add, multiply, keep_larger, keep_smaller};
  MPI_Type_contiguous((int)sizeof(note), MPI_BYTE, &state->note_type);
  MPI_Type_commit(&state->note_type);
  MPI_Op_create(combine_notes, 0, &state->note_op);
  for (int i = 0; i < REDUCTIONS; i++)
    MPI_Op_create(functions[i], 0, &state->ops[i]);
}

void omptensor_close_notes(comm_state *state) {
  MPI_Type_free(&state->note_type);
  MPI_Op_free(&state->note_op);
  for (int i = 0; i < REDUCTIONS; i++)
    MPI_Op_free(&state->ops[i]);
}

void omptensor_reduce_words(const mpi_call *c, number_kind kind, ot_mpi_reduction reduction,
                            word *words, int count) {
  MPI_Datatype types[] = {MPI_DOUBLE, MPI_C_DOUBLE_COMPLEX, MPI_INT64_T, MPI_UINT64_T};
  omptensor_check_code(c,
                       MPI_Allreduce(MPI_IN_PLACE, words, kind == COMPLEXES ? count / 2 : count,
                                     types[kind], c->state->ops[reduction - OT_MPI_SUM], c->comm));
}

static void hear_from(const mpi_call *c, int culprit) {
  struct {
    ot_status status;
    char message[MESSAGE_BYTES];
  } report = {ot_scope_status(c->s), ""};
  snprintf(report.message, sizeof report.message, "rank %d: %s", culprit, ot_scope_message(c->s));
  omptensor_check_code(c, MPI_Bcast(&report, (int)sizeof report, MPI_BYTE, culprit, c->comm));
  ot_scope_fail(c->s, report.status, report.message);
}

bool omptensor_pass_note(const mpi_call *c, note *n, const char *what) {
  n->culprit = is_well(c)
                   ? INT64_MAX
                   : c->rank + (strstr(ot_scope_message(c->s), HEARSAY) ? (int64_t)c->size : 0);
  omptensor_check_code(
      c, MPI_Allreduce(MPI_IN_PLACE, n, 1, c->state->note_type, c->state->note_op, c->comm));
  if (n->culprit < INT64_MAX)
    hear_from(c, (int)(n->culprit % c->size));
  else if (n->differs)
    omptensor_fail(c, OT_BAD_ARGUMENT, "the ranks differ in %s", what);
  return is_well(c);
}

bool omptensor_match(const mpi_call *c, uint64_t signature, const char *what) {
  return omptensor_pass_note(c, &(note){.signature = signature}, what);
}

bool omptensor_agree(const mpi_call *c) { return omptensor_match(c, 0, "the call that they make"); }
