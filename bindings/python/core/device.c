/* The type Device. */
#include "core.h"

#include <time.h>

enum { DL_CPU = 1, SIGNAL_CHECK_NS = 20000000 };

device *as_device(PyObject *object) {
  return Py_IS_TYPE(object, package.device_type) || refuse_type("an omptensor.Device", object)
             ? (device *)object
             : NULL;
}

static int64_t now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &t);
  return t.tv_sec * 1000000000 + t.tv_nsec;
}

void begin_wait(device *d) { d->next_signal_check = now() + SIGNAL_CHECK_NS; }

/* No Python may run inside the library, so the signal is only seen here, and handled later. */
static int32_t has_ctrl_c(void *context) {
  device *d = context;
  if (now() < d->next_signal_check)
    return false;
  PyGILState_STATE state = PyGILState_Ensure();
  int is_pending = PyOS_InterruptOccurred();
  if (is_pending)
    PyErr_SetInterrupt();
  PyGILState_Release(state);
  begin_wait(d);
  return is_pending;
}

static PyObject *open_device(PyObject *type, PyObject *arguments) {
  const char *name;
  if (!PyArg_ParseTuple(arguments, "z:device", &name))
    return NULL;
  device *d = (device *)PyType_GenericAlloc((PyTypeObject *)type, 0);
  if (!d)
    return NULL;
  d->queue = ot_queue_open(name);
  if (!raise_status(d->queue ? ot_queue_dlpack_device(d->queue, &d->dlpack_type, &d->dlpack_id)
                             : OT_OUT_OF_MEMORY,
                    ot_queue_message(d->queue))) {
    Py_DECREF(&d->base);
    return NULL;
  }
  d->is_gpu = d->dlpack_type != DL_CPU;
  ot_queue_interrupt_when(d->queue, has_ctrl_c, d);
  return &d->base;
}

static void close_device(PyObject *self) {
  device *d = (device *)self;
  PyTypeObject *type = Py_TYPE(self);
  if (!d->is_forked)
    ot_queue_close(d->queue);
  Py_XDECREF(d->trace);
  PyObject_Free(self);
  Py_DECREF((PyObject *)type);
}

static PyObject *describe(PyObject *self) {
  return PyUnicode_FromFormat("<omptensor.Device %s>",
                              ot_queue_device_name(((device *)self)->queue));
}

static PyObject *run_on_queue(PyObject *self, blocking_work *work, void *context) {
  call c;
  if (!begin_call(&c, (device *)self))
    return NULL;
  run_blocking(&c, work, context);
  return end_call(&c) ? Py_NewRef(Py_None) : NULL;
}

static void wait_for_queue(ot_scope *s, void *queue) {
  pass_on_status(s, queue, ot_queue_wait(queue));
}

static PyObject *wait_for_all(PyObject *self, PyObject *Py_UNUSED(none)) {
  return run_on_queue(self, wait_for_queue, ((device *)self)->queue);
}

typedef struct {
  ot_queue *queue;
  const size_t *limit;
} trimming;

static void trim_queue(ot_scope *s, void *context) {
  const trimming *t = context;
  ot_status status =
      t->limit ? ot_queue_limit_memory(t->queue, *t->limit) : ot_queue_trim(t->queue);
  if (status)
    ot_scope_fail(s, status, ot_status_name(status));
}

static PyObject *trim(PyObject *self, PyObject *Py_UNUSED(none)) {
  return run_on_queue(self, trim_queue, &(trimming){((device *)self)->queue, NULL});
}

static PyObject *limit_memory(PyObject *self, PyObject *arguments, PyObject *keywords) {
  Py_ssize_t bytes;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "n:limit_memory", (char *[]){"bytes", NULL},
                                   &bytes))
    return NULL;
  if (bytes < 0)
    return PyErr_Format(PyExc_ValueError, "the limit is %zd bytes; 0 lifts it", bytes);
  return run_on_queue(self, trim_queue,
                      &(trimming){((device *)self)->queue, &(size_t){(size_t)bytes}});
}

static void pass_on_line(void *context, const char *line) {
  PyGILState_STATE state = PyGILState_Ensure();
  PyObject *type, *value, *traceback, *callback = Py_NewRef(((device *)context)->trace);
  PyErr_Fetch(&type, &value, &traceback);
  PyObject *result = PyObject_CallFunction(callback, "s", line);
  if (!result && PyErr_ExceptionMatches(PyExc_KeyboardInterrupt))
    PyErr_SetInterrupt();
  else if (!result)
    PyErr_WriteUnraisable(callback);
  PyErr_Restore(type, value, traceback);
  Py_XDECREF(result);
  Py_DECREF(callback);
  PyGILState_Release(state);
}

static PyObject *trace(PyObject *self, PyObject *arguments, PyObject *keywords) {
  device *d = (device *)self;
  PyObject *callback;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O:trace", (char *[]){"callback", NULL},
                                   &callback) ||
      !(callback == Py_None || PyCallable_Check(callback) ||
        refuse_type("a function or None", callback)) ||
      !take_turn(d))
    return NULL;
  PyObject *old = d->trace;
  d->trace = Py_NewRef(callback);
  ot_queue_trace(d->queue, callback == Py_None ? NULL : pass_on_line, d);
  end_turn(d);
  Py_XDECREF(old);
  return Py_NewRef(Py_None);
}

static PyObject *before_fork(PyObject *self, PyObject *Py_UNUSED(none)) {
  device *d = (device *)self;
  return d->is_gpu || d->is_forked || take_turn(d) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *after_fork(PyObject *self, PyObject *is_child) {
  device *d = (device *)self;
  if (is_child == Py_True)
    forget_other_threads(d);
  if (!d->is_gpu && !d->is_forked && d->owner == PyThread_get_thread_ident())
    end_turn(d);
  return Py_NewRef(Py_None);
}

static PyObject *get_counter(PyObject *self, void *counter) {
  device *d = (device *)self;
  if (!take_turn(d))
    return NULL;
  int64_t value = ot_queue_counter(d->queue, (ot_counter)(intptr_t)counter);
  end_turn(d);
  return PyLong_FromLongLong(value);
}

static PyObject *get_dlpack(PyObject *self, void *Py_UNUSED(none)) {
  return Py_BuildValue("ii", ((device *)self)->dlpack_type, ((device *)self)->dlpack_id);
}

static PyObject *get_stream(PyObject *self, void *Py_UNUSED(none)) {
  return PyLong_FromVoidPtr(ot_queue_stream(((device *)self)->queue));
}

#define WITH_KEYWORDS(function)                                                                    \
  (PyCFunction)(void (*)(void))(function), METH_VARARGS | METH_KEYWORDS

static PyMethodDef methods[] = {
    {"wait", wait_for_all, METH_NOARGS, "wait($self, /)\n--\n\nWaits for all launched work."},
    {"trim", trim, METH_NOARGS,
     "trim($self, /)\n--\n\nGives idle memory back, and starts peak_bytes_in_use again."},
    {"limit_memory", WITH_KEYWORDS(limit_memory),
     "limit_memory($self, /, bytes)\n--\n\nCaps the memory that the pool may hold; 0 lifts the "
     "cap."},
    {"trace", WITH_KEYWORDS(trace),
     "trace($self, /, callback)\n--\n\nCalls `callback` with a line for each launch; None stops "
     "it."},
    {"_open", open_device, METH_VARARGS | METH_CLASS, NULL},
    {"_before_fork", before_fork, METH_NOARGS, NULL},
    {"_after_fork", after_fork, METH_O, NULL},
    {0}};

static PyGetSetDef attributes[] = {
    {"launches", get_counter, NULL, "How many kernels have been launched.", (void *)OT_LAUNCHES},
    {"specialised_launches", get_counter, NULL, "Those that were compiled at run time.",
     (void *)OT_SPECIALISED_LAUNCHES},
    {"interpreted_launches", get_counter, NULL, "Those that ran in the interpreter.",
     (void *)OT_INTERPRETED_LAUNCHES},
    {"bytes_moved", get_counter, NULL, "What the launches have read and written.",
     (void *)OT_BYTES_MOVED},
    {"bytes_in_use", get_counter, NULL, "The pool's memory that arrays hold.",
     (void *)OT_BYTES_IN_USE},
    {"peak_bytes_in_use", get_counter, NULL, "The most since the last trim.",
     (void *)OT_PEAK_BYTES_IN_USE},
    {"_dlpack", get_dlpack, NULL, NULL, NULL},
    {"_stream", get_stream, NULL, NULL, NULL},
    {0}};

PyType_Spec device_spec = {
    .name = "omptensor.Device",
    .basicsize = sizeof(device),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE,
    .slots = (PyType_Slot[]){
        {Py_tp_doc, "A GPU or the CPU, which threads take in turn. Get one from `device`."},
        {Py_tp_dealloc, (void *)close_device},
        {Py_tp_repr, (void *)describe},
        {Py_tp_methods, methods},
        {Py_tp_getset, attributes},
        {0}}};
