/* The calls that evaluate, or that copy to or from the host. They run without the GIL. */
#include "arguments.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const argument *v;
  ot_scope *owner; /* of the result */
  Py_buffer buffer;
  ot_tensor *result;
  const char *text;
} transfer;

static void upload(ot_scope *Py_UNUSED(s), void *context) {
  transfer *t = context;
  t->result = ot_from_host(t->owner, t->buffer.buf, (ot_dtype)t->v[2].integer, t->v[1].integers,
                           t->v[1].integer);
}

static void download(ot_scope *s, void *context) {
  const transfer *t = context;
  ot_to_host(s, t->v[0].tensor, t->buffer.buf, (size_t)t->buffer.len);
}

static void launch(ot_scope *s, void *context) {
  const transfer *t = context;
  ot_eval(s, t->v[0].tensors, t->v[0].integer);
}

static void load(ot_scope *Py_UNUSED(s), void *context) {
  transfer *t = context;
  t->result = ot_load_npy(t->owner, t->v[1].text);
}

/* It reads none of the elements. */
bool await(ot_scope *s, ot_tensor *x) {
  ot_tensor *none = ot_rank(x) ? x : ot_expand_dims(s, x, 0);
  return ot_to_host(s, ot_slice(s, none, 0, 0, 0, 1), NULL, 0) == OT_OK;
}

static void save(ot_scope *s, void *context) {
  const transfer *t = context;
  if (await(s, t->v[0].tensor))
    ot_save_npy(s, t->v[0].tensor, t->v[1].text);
}

static void show(ot_scope *s, void *context) {
  transfer *t = context;
  if (await(s, t->v[0].tensor))
    t->text = ot_format(t->owner, t->v[0].tensor);
}

/* With `buffer_flags`, a buffer follows the arguments of the format. */
static PyObject *run(blocking_work *work, const char *format, int buffer_flags,
                     PyObject *const *given, Py_ssize_t count) {
  call c;
  arguments a;
  transfer t = {.v = a.at};
  if (buffer_flags && count && PyObject_GetBuffer(given[--count], &t.buffer, buffer_flags))
    return NULL;
  PyObject *result = NULL;
  if (begin_with_arguments(&c, &a, format, given, count)) {
    t.owner = c.s;
    if (run_blocking(&c, work, &t) && !t.result)
      result = t.text ? PyUnicode_FromString(t.text) : Py_NewRef(Py_None);
    if (t.result)
      result = end_with(&c, t.result);
    else if (!end_call(&c))
      Py_CLEAR(result);
    release_arguments(&a);
  }
  PyBuffer_Release(&t.buffer);
  return result;
}

PyObject *item(PyObject *self, PyObject *Py_UNUSED(none)) {
  array *x = (array *)self;
  if (ot_size(x->tensor) != 1)
    return PyErr_Format(PyExc_ValueError, "item needs one element, and the array has %lld",
                        (long long)ot_size(x->tensor));
  call c;
  if (!begin_call(&c, x->device))
    return NULL;
  void *data = &(struct { _Alignas(16) char bytes[16]; }){{0}};
  argument v = {.tensor = use(&c, x)};
  run_blocking(&c, download,
               &(transfer){.v = &v, .buffer = {.buf = data, .len = ot_dtype_size(x->dtype)}});
  return end_call(&c) ? number_from(data, x->dtype) : NULL;
}

/* The buffer has the tensors' names, each with its zero byte. */
static void save_all(ot_scope *s, void *context) {
  const transfer *t = context;
  const char **names = (const char **)calloc((size_t)t->v[0].integer + 1, sizeof *names);
  const char *next = t->buffer.buf, *end = next + t->buffer.len, *zero;
  for (int64_t i = 0;
       names && i < t->v[0].integer && (zero = memchr(next, 0, (size_t)(end - next)));
       i++, next = zero + 1)
    names[i] = next;
  if (!names)
    ot_scope_fail(s, OT_OUT_OF_MEMORY, "the host is out of memory");
  else if (ot_eval(s, t->v[0].tensors, t->v[0].integer) == OT_OK && await(s, t->v[0].tensors[0]))
    ot_save(s, t->v[1].text, names, t->v[0].tensors, t->v[0].integer);
  free((void *)names);
}

typedef struct {
  ot_scope *owner;
  const char *path;
  ot_file *file;
  ot_tensor **tensors;
} file_contents;

static void read_file(ot_scope *Py_UNUSED(s), void *context) {
  file_contents *all = context;
  if (!(all->file = ot_file_open(all->owner, all->path)))
    return;
  int64_t count = ot_file_count(all->file);
  if (!(all->tensors = (ot_tensor **)calloc((size_t)count + 1, sizeof(ot_tensor *))))
    ot_scope_fail(all->owner, OT_OUT_OF_MEMORY, "the host is out of memory");
  for (int64_t i = 0; all->tensors && i < count; i++)
    all->tensors[i] = ot_file_tensor(all->owner, all->file, ot_file_name(all->file, i));
}

static PyObject *names_in(const ot_file *file) {
  PyObject *names = PyTuple_New(ot_file_count(file));
  for (int64_t i = 0; names && i < ot_file_count(file); i++) {
    PyObject *name = PyUnicode_DecodeFSDefault(ot_file_name(file, i));
    if (!name || PyTuple_SetItem(names, i, name))
      Py_CLEAR(names);
  }
  return names;
}

/* Gives the names, and the arrays. */
static PyObject *load_all(PyObject *Py_UNUSED(module), PyObject *const *given, Py_ssize_t count) {
  call c;
  arguments a;
  if (!begin_with_arguments(&c, &a, "Ds", given, count))
    return NULL;
  file_contents all = {.owner = c.s, .path = a.at[1].text};
  PyObject *names = run_blocking(&c, read_file, &all) && all.tensors ? names_in(all.file) : NULL;
  PyObject *arrays = names ? end_with_tuple(&c, all.tensors, ot_file_count(all.file)) : NULL;
  if (!names)
    end_call(&c);
  free((void *)all.tensors);
  release_arguments(&a);
  PyObject *both = arrays ? PyTuple_Pack(2, names, arrays) : NULL;
  Py_XDECREF(names);
  Py_XDECREF(arrays);
  return both;
}

#define EACH_TRANSFER(X)                                                                           \
  X(upload, "Dlt", PyBUF_C_CONTIGUOUS)                                                             \
  X(download, "x", PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)                                            \
  X(launch, "E", 0)                                                                                \
  X(load, "Ds", 0)                                                                                 \
  X(save, "xs", 0)                                                                                 \
  X(save_all, "Es", PyBUF_C_CONTIGUOUS)                                                            \
  X(show, "x", 0)

#define DEFINE(name, format, buffer_flags)                                                         \
  static PyObject *function_##name(PyObject *Py_UNUSED(module), PyObject *const *given,            \
                                   Py_ssize_t count) {                                             \
    return run(name, format, buffer_flags, given, count);                                          \
  }
#define ROW(name, ...) {#name, FAST_FUNCTION(function_##name), NULL},

EACH_TRANSFER(DEFINE)

PyMethodDef transfer_functions[] = {EACH_TRANSFER(ROW){"load_all", FAST_FUNCTION(load_all), NULL},
                                    {0}};
