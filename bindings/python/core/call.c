/* How a call reaches the library, and how its results and errors come back. */
#include "core.h"

PyObject *type_name(PyObject *object) { return PyType_GetName(Py_TYPE(object)); }

bool refuse_type(const char *wanted, PyObject *given) {
  PyObject *name = type_name(given);
  if (name)
    PyErr_Format(PyExc_TypeError, "%s is needed, not %U", wanted, name);
  Py_XDECREF(name);
  return false;
}

bool raise_status(ot_status status, const char *message) {
  if (status == OT_OK)
    return true;
  PyObject *error = PyObject_CallFunction(package.exception, "sy", ot_status_name(status), message);
  if (error)
    PyErr_SetObject((PyObject *)Py_TYPE(error), error);
  Py_XDECREF(error);
  return false;
}

static ot_scope *open_scope(const device *d) {
  ot_scope *s = ot_scope_open(d->queue);
  if (!s)
    PyErr_NoMemory();
  return s;
}

/* An exception that is already set is the cause of whatever the scope says. */
static bool is_well(const ot_scope *s) {
  return !PyErr_Occurred() && raise_status(ot_scope_status(s), ot_scope_message(s));
}

bool begin_call(call *c, device *d) {
  if (!take_turn(d))
    return false;
  *c = (call){.device = d, .s = open_scope(d)};
  if (!c->s)
    end_turn(d);
  return c->s;
}

ot_tensor *use(call *c, const array *x) {
  if (x->device != c->device) {
    if (!PyErr_Occurred())
      PyErr_Format(PyExc_ValueError,
                   "the arrays are on different devices, %R and %R; use to_device", c->device,
                   x->device);
    return NULL;
  }
  c->device->has_read_shared |= c->reads_shared |= ot_is_shared(x->tensor);
  return x->tensor;
}

ot_tensor *use_as(call *c, const array *x, ot_dtype dtype) {
  return x->dtype == dtype ? use(c, x) : ot_cast(c->s, use(c, x), dtype);
}

void pass_on_status(ot_scope *s, const ot_queue *q, ot_status status) {
  if (status)
    ot_scope_fail(s, status, ot_queue_message(q));
}

bool run_blocking(call *c, blocking_work *work, void *context) {
  device *d = c->device;
  bool is_ordered = c->reads_shared && d->is_gpu;
  for (ot_scope *s; is_well(c->s) && (s = open_scope(d));) {
    begin_wait(d);
    PyThreadState *state = PyEval_SaveThread();
    if (is_ordered)
      pass_on_status(s, d->queue, ot_queue_take_from(d->queue, NULL));
    work(s, context);
    if (is_ordered)
      pass_on_status(s, d->queue, ot_queue_hand_to(d->queue, NULL));
    PyEval_RestoreThread(state);
    bool is_interrupted = ot_scope_status(s) == OT_INTERRUPTED;
    bool done = !is_interrupted && is_well(s);
    ot_scope_close(s);
    if (!is_interrupted || PyErr_CheckSignals())
      return done;
  }
  return false;
}

typedef struct {
  ot_tensor *const *tensors;
  int64_t count;
} evaluation;

static void launch(ot_scope *s, void *context) {
  const evaluation *e = context;
  ot_eval(s, e->tensors, e->count);
}

static bool evaluate(call *c, ot_tensor *const *tensors, int64_t count) {
  return run_blocking(c, launch, &(evaluation){tensors, count});
}

static void close_call(call *c) {
  ot_scope_close(c->s);
  end_turn(c->device);
}

bool end_call(call *c) {
  bool done = is_well(c->s);
  close_call(c);
  return done;
}

/* The other library may write as soon as the call returns. A view reads nothing. */
static bool settle(call *c, ot_tensor *const *results, int64_t count) {
  return c->reads_shared && count && !ot_is_shared(results[0]) ? evaluate(c, results, count)
                                                               : is_well(c->s);
}

PyObject *end_with(call *c, ot_tensor *result) {
  PyObject *x = settle(c, &result, 1) ? new_array(c->device, result) : NULL;
  close_call(c);
  return x;
}

PyObject *end_with_tuple(call *c, ot_tensor *const *results, int64_t count) {
  PyObject *tuple = settle(c, results, count) ? PyTuple_New(count) : NULL;
  for (int64_t i = 0; tuple && i < count; i++) {
    PyObject *x = new_array(c->device, results[i]);
    if (!x || PyTuple_SetItem(tuple, i, x))
      Py_CLEAR(tuple);
  }
  close_call(c);
  return tuple;
}
