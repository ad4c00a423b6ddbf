/* The library's ops that are not elementwise. The package gives them their public signatures. */
#include "arguments.h"

/* Argument i, as the library takes it. */
#define TENSOR(i) v[i].tensor
#define TENSORS(i) v[i].tensors, v[i].integer
#define PAIR(i) v[i].tensors[0], v[i].tensors[v[i].integer - 1]
#define WEIGHTED(i) v[i].tensors[0], v[i].integer > 1 ? v[i].tensors[1] : NULL
#define DOUBLES(i) (const double *)v[i].text, v[i].integer / (int64_t)sizeof(double)
#define LIST(i) v[i].integers, v[i].integer
#define INTEGER(i) v[i].integer
#define DTYPE(i) (ot_dtype) v[i].integer
#define FLAG(i, flag) (v[i].integer ? (uint32_t)(flag) : 0)
#define STREAM (uint64_t)v[1].integer, (uint64_t)v[2].integer
#define STREAM_AT (uint64_t)v[1].integer, TENSOR(2)
#define CONTRACTION(i)                                                                             \
  &(ot_contract_options) { sizeof(ot_contract_options), DTYPE(i), (int32_t)v[(i) + 1].integer }
/* From: whether the padding is "same", widths, strides, dilations. */
#define WINDOW(i, flip)                                                                            \
  &(ot_convolve_options) {                                                                         \
    sizeof(ot_convolve_options),                                                                   \
        v[i].integer          ? OT_PADDING_SAME                                                    \
        : v[(i) + 1].integers ? OT_PADDING_EXPLICIT                                                \
                              : OT_PADDING_VALID,                                                  \
        (int32_t)(flip), v[(i) + 1].integers, v[(i) + 2].integers, v[(i) + 3].integers             \
  }

/* A reshape that copies can be written to, as in NumPy. */
static ot_tensor *reshape(ot_scope *s, ot_tensor *x, const int64_t *dims, int64_t rank,
                          bool may_copy) {
  ot_tensor *view = ot_reshape(s, x, dims, rank);
  if (!view || ot_same_storage(view, x))
    return view;
  if (!may_copy)
    ot_scope_fail(s, OT_BAD_ARGUMENT, "reshape: the strides need a copy, and copy is False");
  return ot_reshape(s, ot_copy(s, x), dims, rank);
}

static ot_tensor *full(call *c, PyObject *number, ot_dtype dtype, const int64_t *dims,
                       int64_t rank) {
  if (kind_of(dtype) != INTEGERS && !PyComplex_CheckExact(number))
    return ot_full(c->s, PyFloat_AsDouble(number), dtype, dims, rank);
  if (kind_of_number(number) & BITS && fits(number, dtype) && fits(number, OT_I64))
    return ot_full_int(c->s, PyLong_AsLongLong(number), dtype, dims, rank);
  return ot_cast(c->s, ot_broadcast_to(c->s, number_as(c, number, dtype), dims, rank), dtype);
}

/* X(name, format, the result). The names `c`, `s` and `v` are the call, its scope and arguments. */
#define REDUCTION(X, name) X(name, "xob", ot_##name(s, TENSOR(0), LIST(1), FLAG(2, OT_KEEP_DIMS)))
#define MEASURE(X, name)                                                                           \
  X(name, "xobf", ot_##name(s, TENSOR(0), LIST(1), v[3].real, FLAG(2, OT_KEEP_DIMS)))
#define SEARCH(X, name)                                                                            \
  X(name, "xibb", ot_##name(s, TENSOR(0), INTEGER(1), FLAG(2, OT_KEEP_DIMS) | FLAG(3, OT_FLAT)))
#define TRANSFORM(X, name)                                                                         \
  X(name, "xooi",                                                                                  \
    ot_##name(s, TENSOR(0), LIST(1), &(ot_fft_options){v[2].integers, (ot_fft_norm)INTEGER(3)}))
#define EACH_FUNCTION(X)                                                                           \
  X(empty, "Dlt", ot_empty(s, DTYPE(2), LIST(1)))                                                  \
  X(full, "Dltn", full(c, v[3].object, DTYPE(2), LIST(1)))                                         \
  X(arange, "Dffft", ot_arange(s, v[1].real, v[2].real, v[3].real, DTYPE(4)))                      \
  X(arange_int, "Diiit", ot_arange_int(s, INTEGER(1), INTEGER(2), INTEGER(3), DTYPE(4)))           \
  X(linspace, "Dffibt",                                                                            \
    ot_linspace(s, v[1].real, v[2].real, INTEGER(3), FLAG(4, OT_EXCLUSIVE), DTYPE(5)))             \
  X(random_uniform, "Duutl", ot_random_uniform(s, STREAM, DTYPE(3), LIST(4)))                      \
  X(random_normal, "Duutl", ot_random_normal(s, STREAM, DTYPE(3), LIST(4)))                        \
  X(random_integers, "Duutlii",                                                                    \
    ot_random_integers(s, STREAM, INTEGER(5), INTEGER(6), DTYPE(3), LIST(4)))                      \
  X(random_uniform_at, "Duxtl", ot_random_uniform_at(s, STREAM_AT, DTYPE(3), LIST(4)))             \
  X(random_normal_at, "Duxtl", ot_random_normal_at(s, STREAM_AT, DTYPE(3), LIST(4)))               \
  X(random_integers_at, "Duxtlii",                                                                 \
    ot_random_integers_at(s, STREAM_AT, INTEGER(5), INTEGER(6), DTYPE(3), LIST(4)))                \
  X(cast, "xt", ot_cast(s, TENSOR(0), DTYPE(1)))                                                   \
  X(copy, "x", ot_copy(s, TENSOR(0)))                                                              \
  X(reshape, "xlb", reshape(s, TENSOR(0), LIST(1), INTEGER(2)))                                    \
  X(permute_dims, "xl", ot_permute_dims(s, TENSOR(0), LIST(1)))                                    \
  X(flip, "xo", ot_flip(s, TENSOR(0), LIST(1)))                                                    \
  X(broadcast_to, "xl", ot_broadcast_to(s, TENSOR(0), LIST(1)))                                    \
  X(diagonal, "xi", ot_diagonal(s, TENSOR(0), INTEGER(1), -2, -1))                                 \
  X(squeeze, "xo", ot_squeeze(s, TENSOR(0), LIST(1)))                                              \
  X(expand_dims, "xi", ot_expand_dims(s, TENSOR(0), INTEGER(1)))                                   \
  X(concat, "Xi", ot_concat(s, TENSORS(0), INTEGER(1)))                                            \
  X(stack, "Xi", ot_pack(s, TENSORS(0), INTEGER(1)))                                               \
  X(tile, "xl", ot_tile(s, TENSOR(0), LIST(1)))                                                    \
  X(pad, "xlx", ot_pad(s, TENSOR(0), LIST(1), TENSOR(2)))                                          \
  X(pad_with, "xli", ot_pad_with(s, TENSOR(0), LIST(1), (ot_pad_mode)INTEGER(2)))                  \
  X(repeat, "xii", ot_repeat(s, TENSOR(0), ot_scalar_int(s, INTEGER(1)), INTEGER(2)))              \
  X(sort, "xib", ot_sort(s, TENSOR(0), INTEGER(1), FLAG(2, OT_REVERSE)))                           \
  X(argsort, "xib", ot_argsort(s, TENSOR(0), INTEGER(1), FLAG(2, OT_REVERSE)))                     \
  X(searchsorted, "Xb", ot_searchsorted(s, PAIR(0), FLAG(1, OT_RIGHT)))                            \
  X(quantile, "xrob", ot_quantile(s, TENSOR(0), DOUBLES(1), LIST(2), FLAG(3, OT_KEEP_DIMS)))       \
  X(bincount, "Eib", ot_bincount(s, WEIGHTED(0), INTEGER(1), FLAG(2, OT_ANY_ORDER)))               \
  X(histogram, "Effib",                                                                            \
    ot_histogram(s, WEIGHTED(0), v[1].real, v[2].real, INTEGER(3), FLAG(4, OT_ANY_ORDER)))         \
  X(segment_reduce, "xxi", ot_segment_reduce(s, TENSOR(0), TENSOR(1), (ot_combine)INTEGER(2)))     \
  REDUCTION(X, median)                                                                             \
  X(roll, "xlo", ot_roll(s, TENSOR(0), LIST(1), LIST(2)))                                          \
  X(inflate, "xl", ot_inflate(s, TENSOR(0), LIST(1)))                                              \
  X(take, "xxi", ot_take(s, TENSOR(0), TENSOR(1), INTEGER(2)))                                     \
  X(take_along_axis, "xxi", ot_take_along_axis(s, TENSOR(0), TENSOR(1), INTEGER(2)))               \
  REDUCTION(X, sum)                                                                                \
  REDUCTION(X, prod)                                                                               \
  REDUCTION(X, mean)                                                                               \
  REDUCTION(X, max)                                                                                \
  REDUCTION(X, min)                                                                                \
  REDUCTION(X, all)                                                                                \
  REDUCTION(X, any)                                                                                \
  REDUCTION(X, count_nonzero)                                                                      \
  REDUCTION(X, logsumexp)                                                                          \
  MEASURE(X, var)                                                                                  \
  MEASURE(X, std)                                                                                  \
  MEASURE(X, vector_norm)                                                                          \
  SEARCH(X, argmax)                                                                                \
  SEARCH(X, argmin)                                                                                \
  X(cumulative_sum, "xi", ot_cumulative_sum(s, TENSOR(0), INTEGER(1), 0))                          \
  X(cumulative_prod, "xi", ot_cumulative_prod(s, TENSOR(0), INTEGER(1), 0))                        \
  X(softmax, "xi", ot_softmax(s, TENSOR(0), INTEGER(1)))                                           \
  X(log_softmax, "xi", ot_log_softmax(s, TENSOR(0), INTEGER(1)))                                   \
  X(matmul, "XTb", ot_matmul(s, PAIR(0), CONTRACTION(1)))                                          \
  X(tensordot, "Xll", ot_tensordot(s, PAIR(0), v[1].integers, LIST(2), NULL))                      \
  X(einsum, "XsTb", ot_einsum(s, v[1].text, TENSORS(0), CONTRACTION(2)))                           \
  X(convolve, "Xlbbooo", ot_convolve(s, PAIR(0), LIST(1), WINDOW(3, INTEGER(2))))                  \
  X(sliding_window_view, "xllbooo",                                                                \
    ot_sliding_window_view(s, TENSOR(0), v[1].integers, LIST(2), WINDOW(3, 0)))                    \
  X(eigvalsh, "x", ot_eigvalsh(s, TENSOR(0)))                                                      \
  X(svdvals, "x", ot_svdvals(s, TENSOR(0)))                                                        \
  X(det, "x", ot_det(s, TENSOR(0)))                                                                \
  X(inv, "x", ot_inv(s, TENSOR(0)))                                                                \
  X(solve, "X", ot_solve(s, PAIR(0)))                                                              \
  X(solve_triangular, "Xbb",                                                                       \
    ot_solve_triangular(s, PAIR(0), FLAG(1, OT_UPPER) | FLAG(2, OT_UNIT_DIAGONAL)))                \
  X(pinv, "xf", ot_pinv(s, TENSOR(0), v[1].real))                                                  \
  X(lstsq, "Xf", ot_lstsq(s, PAIR(0), v[1].real))                                                  \
  X(cholesky, "xb", ot_cholesky(s, TENSOR(0), FLAG(1, OT_UPPER)))                                  \
  TRANSFORM(X, fft)                                                                                \
  TRANSFORM(X, ifft)                                                                               \
  TRANSFORM(X, rfft)                                                                               \
  TRANSFORM(X, irfft)                                                                              \
  X(fftshift, "xo", ot_fftshift(s, TENSOR(0), LIST(1)))                                            \
  X(ifftshift, "xo", ot_ifftshift(s, TENSOR(0), LIST(1)))                                          \
  X(fftfreq, "Dift", ot_fftfreq(s, INTEGER(1), v[2].real, DTYPE(3)))                               \
  X(rfftfreq, "Dift", ot_rfftfreq(s, INTEGER(1), v[2].real, DTYPE(3)))

/* X(name, format, a call that fills `r`). The first argument is the count of the results. */
#define EACH_WITH_RESULTS(X)                                                                       \
  X(split, "cxio", ot_split(s, TENSOR(1), INTEGER(2), v[3].integers, INTEGER(0), 0, r))            \
  X(unstack, "cxi", ot_unpack(s, TENSOR(1), INTEGER(2), INTEGER(0), 0, r))                         \
  X(top_k, "cxiib", ot_top_k(s, TENSOR(1), INTEGER(2), INTEGER(3), FLAG(4, OT_REVERSE), r, r + 1)) \
  X(eigh, "cx", ot_eigh(s, TENSOR(1), r, r + 1))                                                   \
  X(slogdet, "cx", ot_slogdet(s, TENSOR(1), r, r + 1))                                             \
  X(qr, "cxb", ot_qr(s, TENSOR(1), FLAG(2, OT_THIN), r, r + 1))                                    \
  X(svd, "cxb", ot_svd(s, TENSOR(1), FLAG(2, OT_THIN), r, r + 1, r + 2))

/* The same for calls that wait or write. One with no results writes to its first array. */
#define SCATTER(X, name)                                                                           \
  X(name, "cxxxiib",                                                                               \
    ot_##name(s, TENSOR(1), TENSOR(2), TENSOR(3), INTEGER(4), (ot_combine)INTEGER(5),              \
              FLAG(6, OT_ANY_ORDER)))
#define EACH_BLOCKING(X)                                                                           \
  X(nonzero, "cx", *r = ot_nonzero(s, TENSOR(1)))                                                  \
  X(compress, "cxx", *r = ot_compress(s, TENSOR(1), TENSOR(2)))                                    \
  X(repeat_each, "cxxi", *r = ot_repeat(s, TENSOR(1), TENSOR(2), INTEGER(3)))                      \
  X(unique_values, "cx", ot_unique(s, TENSOR(1), r, NULL, NULL, NULL))                             \
  X(unique_counts, "cx", ot_unique(s, TENSOR(1), r, NULL, NULL, r + 1))                            \
  X(unique_inverse, "cx", ot_unique(s, TENSOR(1), r, NULL, r + 1, NULL))                           \
  X(unique_all, "cx", ot_unique(s, TENSOR(1), r, r + 1, r + 2, r + 3))                             \
  X(call_back, "cxu", *r = ((ot_tensor * (*)(ot_scope *, ot_tensor *)) INTEGER(2))(s, TENSOR(1)))  \
  X(assign_masked, "cxxx", ot_assign_masked(s, TENSOR(1), TENSOR(2), TENSOR(3)))                   \
  SCATTER(X, scatter)                                                                              \
  SCATTER(X, scatter_along_axis)

enum { MIN_ROOM = 4 };

/* A view of what cannot be written cannot be either. */
static void pass_on_part(PyObject *result, const argument *source) {
  if (source->tensor && ot_same_storage(((array *)result)->tensor, source->tensor))
    ((array *)result)->is_part = ((array *)source->object)->is_part;
}

static PyObject *run(ot_tensor *(*make)(call *, ot_scope *, const argument *), const char *format,
                     PyObject *const *given, Py_ssize_t count) {
  call c;
  arguments a;
  if (!begin_with_arguments(&c, &a, format, given, count))
    return NULL;
  PyObject *result = end_with(&c, make(&c, c.s, a.at));
  if (result)
    pass_on_part(result, &a.at[0]);
  release_arguments(&a);
  return result;
}

static PyObject *run_for_tuple(void (*make)(ot_scope *, const argument *, ot_tensor **),
                               const char *format, PyObject *const *given, Py_ssize_t count) {
  call c;
  arguments a;
  if (!begin_with_arguments(&c, &a, format, given, count))
    return NULL;
  int64_t wanted = a.at[0].integer;
  ot_tensor **results = (ot_tensor **)PyMem_Calloc(wanted > MIN_ROOM ? (size_t)wanted : MIN_ROOM,
                                                   sizeof(ot_tensor *));
  if (results)
    make(c.s, a.at, results);
  else
    PyErr_NoMemory();
  PyObject *tuple = end_with_tuple(&c, results, results ? wanted : 0);
  for (int64_t i = 0; tuple && i < wanted; i++)
    pass_on_part(PyTuple_GetItem(tuple, i), &a.at[1]);
  PyMem_Free((void *)results);
  release_arguments(&a);
  return tuple;
}

typedef struct {
  void (*make)(ot_scope *, const argument *, ot_tensor **);
  const argument *given;
  ot_tensor *results[MIN_ROOM];
} blocking_call;

static void make_and_retain(ot_scope *s, void *context) {
  blocking_call *b = context;
  b->make(s, b->given, b->results);
  for (int i = 0; i < MIN_ROOM; i++)
    ot_retain(b->results[i]);
}

static PyObject *run_without_gil(void (*make)(ot_scope *, const argument *, ot_tensor **),
                                 const char *format, PyObject *const *given, Py_ssize_t count) {
  call c;
  arguments a;
  if (!begin_with_arguments(&c, &a, format, given, count))
    return NULL;
  blocking_call b = {make, a.at, {0}};
  int64_t wanted = a.at[0].integer < MIN_ROOM ? a.at[0].integer : MIN_ROOM;
  if (wanted || check_writable((array *)given[1]))
    run_blocking(&c, make_and_retain, &b);
  /* From here the call's own scope holds them. */
  for (int i = 0; i < MIN_ROOM; i++) {
    ot_tensor *retained = b.results[i];
    b.results[i] = retained ? ot_section(c.s, retained, NULL, NULL, 0) : NULL;
    ot_release(retained);
  }
  PyObject *tuple = end_with_tuple(&c, b.results, wanted);
  release_arguments(&a);
  return tuple;
}

#define DEFINE_ENTRY(name, runner, format)                                                         \
  static PyObject *function_##name(PyObject *Py_UNUSED(module), PyObject *const *given,            \
                                   Py_ssize_t count) {                                             \
    return runner(make_##name, format, given, count);                                              \
  }
#define DEFINE(name, format, result)                                                               \
  static ot_tensor *make_##name(call *c, ot_scope *s, const argument *v) {                         \
    (void)c, (void)s;                                                                              \
    return result;                                                                                 \
  }                                                                                                \
  DEFINE_ENTRY(name, run, format)
#define DEFINE_FILLING(name, runner, format, filling)                                              \
  static void make_##name(ot_scope *s, const argument *v, ot_tensor **r) { (void)r, (filling); }   \
  DEFINE_ENTRY(name, runner, format)
#define DEFINE_WITH_RESULTS(name, ...) DEFINE_FILLING(name, run_for_tuple, __VA_ARGS__)
#define DEFINE_BLOCKING(name, ...) DEFINE_FILLING(name, run_without_gil, __VA_ARGS__)
#define ROW(name, ...) {#name, FAST_FUNCTION(function_##name), NULL},

EACH_FUNCTION(DEFINE)
EACH_WITH_RESULTS(DEFINE_WITH_RESULTS)
EACH_BLOCKING(DEFINE_BLOCKING)

PyMethodDef table_functions[] = {EACH_FUNCTION(ROW) EACH_WITH_RESULTS(ROW) EACH_BLOCKING(ROW){0}};
