/* DLPack's capsules, with and without a version. */
#include "api/dlpack/dlpack_layout.h"
#include "core.h"

#include <stdlib.h>
#include <string.h>

static const char VERSIONED[] = "dltensor_versioned", UNVERSIONED[] = "dltensor";

enum { DL_IS_COPIED = 2, FIELD_BYTES = sizeof(dl_tensor) - offsetof(dl_tensor, data) };

/* DLManagedTensor. Its first part is the last part of the versioned struct. */
typedef struct unversioned {
  _Alignas(void *) char fields[FIELD_BYTES];
  void *context;
  void (*deleter)(struct unversioned *self);
} unversioned;

static void delete_import(dl_tensor *t) {
  unversioned *given = t->context;
  if (given->deleter)
    given->deleter(given);
  free(t);
}

static void delete_export(unversioned *u) {
  dl_tensor *t = u->context;
  t->deleter(t);
  free(u);
}

static dl_tensor *consume(PyObject *capsule) {
  if (PyCapsule_IsValid(capsule, VERSIONED)) {
    dl_tensor *t = PyCapsule_GetPointer(capsule, VERSIONED);
    PyCapsule_SetName(capsule, "used_dltensor_versioned");
    return t;
  }
  if (!PyCapsule_IsValid(capsule, UNVERSIONED))
    return (void *)PyErr_Format(PyExc_BufferError, "the object gave no unused DLPack capsule");
  dl_tensor *t = malloc(sizeof *t);
  if (!t)
    return (void *)PyErr_NoMemory();
  unversioned *given = PyCapsule_GetPointer(capsule, UNVERSIONED);
  *t = (dl_tensor){.major = DL_MAJOR, .context = given, .deleter = delete_import};
  memcpy((char *)t + offsetof(dl_tensor, data), given->fields, FIELD_BYTES);
  PyCapsule_SetName(capsule, "used_dltensor");
  return t;
}

typedef struct {
  ot_scope *owner;
  dl_tensor *managed;
  ot_tensor *result;
} importing;

static void take_over(ot_scope *Py_UNUSED(s), void *context) {
  importing *i = context;
  i->result = ot_from_dlpack(i->owner, i->managed);
  i->managed = NULL;
}

static PyObject *import_capsule(PyObject *Py_UNUSED(module), PyObject *arguments) {
  device *d;
  PyObject *capsule;
  call c;
  if (!PyArg_ParseTuple(arguments, "O!O", package.device_type, &d, &capsule) || !begin_call(&c, d))
    return NULL;
  importing i = {c.s, consume(capsule), NULL};
  run_blocking(&c, take_over, &i);
  if (i.managed && i.managed->deleter)
    i.managed->deleter(i.managed);
  return end_with(&c, i.result);
}

/* It may run while an exception is set. */
static void delete_if_unused(PyObject *capsule) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  if (PyCapsule_IsValid(capsule, VERSIONED)) {
    dl_tensor *t = PyCapsule_GetPointer(capsule, VERSIONED);
    t->deleter(t);
  } else if (PyCapsule_IsValid(capsule, UNVERSIONED)) {
    delete_export(PyCapsule_GetPointer(capsule, UNVERSIONED));
  }
  PyErr_Restore(type, value, traceback);
}

static PyObject *capsule_of(dl_tensor *t, bool is_versioned) {
  PyObject *capsule = NULL;
  unversioned *u = NULL;
  if (is_versioned) {
    capsule = PyCapsule_New(t, VERSIONED, delete_if_unused);
  } else if (t->flags & DL_READ_ONLY) {
    PyErr_SetString(PyExc_BufferError, "the array is read-only, which DLPack can say only from "
                                       "version 1; export a copy");
  } else if ((u = malloc(sizeof *u))) {
    *u = (unversioned){.context = t, .deleter = delete_export};
    memcpy(u->fields, (char *)t + offsetof(dl_tensor, data), FIELD_BYTES);
    capsule = PyCapsule_New(u, UNVERSIONED, delete_if_unused);
  } else {
    PyErr_NoMemory();
  }
  if (!capsule) {
    free(u);
    t->deleter(t);
  }
  return capsule;
}

typedef struct {
  const array *x;
  PyObject *stream; /* None for any */
  void *handle;
  bool is_ordered;
  dl_tensor *result;
} exporting;

/* Only the library knows whether a tensor may be written, and it says so by refusing. */
static dl_tensor *lend(ot_scope *s, const array *x) {
  ot_scope *attempt = x->is_part ? NULL : ot_scope_open(x->device->queue);
  dl_tensor *t = ot_to_dlpack(attempt, x->tensor, OT_WRITE | OT_NO_WAIT);
  ot_status status = ot_scope_status(attempt);
  if (status != OT_OK && status != OT_BAD_ARGUMENT)
    ot_scope_fail(s, status, ot_scope_message(attempt));
  ot_scope_close(attempt);
  return t ? t : ot_to_dlpack(s, x->tensor, OT_NO_WAIT);
}

static void hand_over(ot_scope *s, void *context) {
  exporting *e = context;
  ot_queue *q = e->x->device->queue;
  if (!e->result && ot_eval(s, &e->x->tensor, 1) == OT_OK)
    e->result = lend(s, e->x);
  if (!e->result || !e->is_ordered)
    return;
  if (e->stream == Py_None)
    await(s, e->x->tensor);
  else
    pass_on_status(s, q, ot_queue_hand_to(q, e->handle));
}

static PyObject *export_capsule(PyObject *Py_UNUSED(module), PyObject *arguments) {
  exporting e = {0};
  int is_versioned, is_copy;
  call c;
  if (!PyArg_ParseTuple(arguments, "O!Opp", package.array_base, &e.x, &e.stream, &is_versioned,
                        &is_copy))
    return NULL;
  e.handle = e.stream == Py_None ? NULL : PyLong_AsVoidPtr(e.stream);
  e.is_ordered = (intptr_t)e.handle != -1;
  if (PyErr_Occurred() || !begin_call(&c, e.x->device))
    return NULL;
  use(&c, e.x);
  run_blocking(&c, hand_over, &e);
  if (!end_call(&c)) {
    if (e.result)
      e.result->deleter(e.result);
    return NULL;
  }
  e.result->flags |= is_copy ? DL_IS_COPIED : 0;
  return capsule_of(e.result, is_versioned);
}

static PyObject *dlpack_gpu(PyObject *Py_UNUSED(module), PyObject *arguments) {
  int type, id;
  return PyArg_ParseTuple(arguments, "ii", &type, &id)
             ? PyLong_FromLongLong(ot_dlpack_gpu(type, id))
             : NULL;
}

PyMethodDef dlpack_functions[] = {{"import_capsule", import_capsule, METH_VARARGS, NULL},
                                  {"export_capsule", export_capsule, METH_VARARGS, NULL},
                                  {"dlpack_gpu", dlpack_gpu, METH_VARARGS, NULL},
                                  {0}};
