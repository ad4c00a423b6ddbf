/* Recorded steps. A recording is a capsule, which holds its device. */
#include "core.h"

typedef struct {
  ot_recording *recording;
  device *device;
  bool reads_shared;
  Py_ssize_t count; /* of the replays that are asked for */
} recorded;

static const char CAPSULE_NAME[] = "omptensor.recording";

static void release(PyObject *capsule) {
  recorded *r = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  if (r->recording && !r->device->is_forked && take_turn(r->device)) {
    ot_recording_release(r->recording);
    end_turn(r->device);
  }
  PyErr_Restore(type, value, traceback);
  Py_DECREF(&r->device->base);
  PyMem_Free(r);
}

/* The step's ops open scopes of their own. */
static ot_status call_step(ot_scope *Py_UNUSED(s), void *step) {
  PyObject *result = PyObject_CallNoArgs(step);
  Py_XDECREF(result);
  return result ? OT_OK : OT_BAD_ARGUMENT;
}

static PyObject *record(PyObject *Py_UNUSED(module), PyObject *arguments) {
  PyObject *place, *step;
  device *d;
  if (!PyArg_ParseTuple(arguments, "OO", &place, &step) || !(d = as_device(place)) ||
      !(PyCallable_Check(step) || refuse_type("a function", step)))
    return NULL;
  recorded *r = PyMem_Calloc(1, sizeof *r);
  if (!r)
    return PyErr_NoMemory();
  PyObject *capsule = PyCapsule_New(r, CAPSULE_NAME, release);
  if (!capsule) {
    PyMem_Free(r);
    return NULL;
  }
  r->device = (device *)Py_NewRef(place);
  call c;
  if (begin_call(&c, d)) {
    d->has_read_shared = false;
    r->recording = ot_record(c.s, call_step, step);
    r->reads_shared = d->has_read_shared;
    if (end_call(&c))
      return capsule;
  }
  Py_DECREF(capsule);
  return NULL;
}

static void play(ot_scope *s, void *context) {
  const recorded *r = context;
  ot_replay(s, r->recording, r->count);
}

static PyObject *replay(PyObject *Py_UNUSED(module), PyObject *arguments) {
  PyObject *capsule;
  Py_ssize_t count;
  recorded *r;
  call c;
  if (!PyArg_ParseTuple(arguments, "On", &capsule, &count) ||
      !(r = PyCapsule_GetPointer(capsule, CAPSULE_NAME)) || !begin_call(&c, r->device))
    return NULL;
  c.reads_shared = r->reads_shared;
  /* Ctrl-C is answered between these. */
  enum { BATCH = 16 };
  do {
    r->count = count < BATCH ? count : BATCH;
    count -= r->count;
  } while (run_blocking(&c, play, r) && count > 0 && !PyErr_CheckSignals());
  return end_call(&c) ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef recording_functions[] = {
    {"record", record, METH_VARARGS, NULL}, {"replay", replay, METH_VARARGS, NULL}, {0}};
