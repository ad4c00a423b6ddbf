#include "arguments.h"

#include <string.h>

static PyObject *as_int(PyObject *object) {
  return !PyBool_Check(object) || refuse_type("an integer", object) ? PyNumber_Index(object) : NULL;
}

static bool read_integer(PyObject *object, bool is_signed, int64_t *value) {
  PyObject *whole = as_int(object);
  if (!whole)
    return false;
  bool is_in_range = fits(whole, is_signed ? OT_I64 : OT_U64);
  if (is_in_range)
    *value = (int64_t)PyLong_AsUnsignedLongLongMask(whole);
  else
    PyErr_Format(PyExc_OverflowError, "%R does not fit in 64 bits%s", whole,
                 is_signed ? "" : " with no sign");
  Py_DECREF(whole);
  return is_in_range;
}

/* An array has __index__ whatever its rank, so the length decides. */
static bool is_list(PyObject *object) {
  if (PyLong_Check(object) || PyBytes_Check(object) || PyUnicode_Check(object) ||
      !(PySequence_Check(object) || is_array(object)))
    return false;
  bool has_length = PyObject_Size(object) >= 0;
  PyErr_Clear();
  return has_length;
}

static bool read_integers(PyObject *object, argument *a) {
  a->integers = a->room;
  a->integer = 1;
  if (!is_list(object))
    return read_integer(object, true, a->integers);
  PyObject *tuple = PySequence_Tuple(object);
  if (!tuple)
    return false;
  if ((a->integer = PyTuple_Size(tuple)) > SHORT_LIST)
    a->integers = PyMem_Calloc((size_t)a->integer, sizeof *a->integers);
  bool done = a->integers;
  if (!done)
    PyErr_NoMemory();
  for (Py_ssize_t i = 0; done && i < a->integer; i++)
    done = read_integer(PyTuple_GetItem(tuple, i), true, &a->integers[i]);
  Py_DECREF(tuple);
  return done;
}

static bool read_arrays(PyObject *object, argument *a, device **d) {
  if (!(a->object = PySequence_Tuple(object)))
    return false;
  if (!(a->integer = PyTuple_Size(a->object)))
    return PyErr_Format(PyExc_ValueError, "at least one array is needed");
  for (Py_ssize_t i = 0; i < a->integer; i++)
    if (!as_array(PyTuple_GetItem(a->object, i)))
      return false;
  *d = ((array *)PyTuple_GetItem(a->object, 0))->device;
  a->tensors = (ot_tensor **)PyMem_Calloc((size_t)a->integer, sizeof(ot_tensor *));
  return a->tensors || PyErr_NoMemory();
}

static bool read_argument(char letter, PyObject *object, argument *a, device **d) {
  switch (letter) {
  case 'D': return (*d = as_device(object));
  case 'x': return as_array(object) && (*d = *d ? *d : ((array *)object)->device);
  case 'X':
  case 'E': return read_arrays(object, a, d);
  case 'T': return object == Py_None || (a->integer = as_dtype(object));
  case 't': return (a->integer = as_dtype(object));
  case 'c':
  case 'i':
  case 'u': return read_integer(object, letter != 'u', &a->integer);
  case 'f': a->real = PyFloat_AsDouble(object); return !PyErr_Occurred();
  case 'n': return kind_of_number(object) || refuse_type("a number", object);
  case 'b': return (a->integer = PyObject_IsTrue(object)) >= 0;
  case 'o': a->integer = -1; return object == Py_None || read_integers(object, a);
  case 'l': return read_integers(object, a);
  case 'r': return !PyBytes_AsStringAndSize(object, (char **)&a->text, &a->integer);
  default: return !PyBytes_AsStringAndSize(object, (char **)&a->text, NULL);
  }
}

static void use_arrays(call *c, argument *a, bool promotes) {
  ot_dtype dtype = 0;
  for (Py_ssize_t i = 0; promotes && i < a->integer; i++)
    dtype = promote(dtype, ((array *)PyTuple_GetItem(a->object, i))->dtype);
  for (Py_ssize_t i = 0; i < a->integer; i++) {
    const array *x = (array *)PyTuple_GetItem(a->object, i);
    a->tensors[i] = use_as(c, x, promotes ? dtype : x->dtype);
  }
}

static bool is_arrays(char letter) { return letter == 'X' || letter == 'E'; }

/* Reading may run Python, and so comes before the turn. */
bool begin_with_arguments(call *c, arguments *a, const char *format, PyObject *const *given,
                          Py_ssize_t count) {
  device *d = NULL;
  a->format = format;
  bool done = (size_t)count == strlen(format) || PyErr_BadArgument();
  for (a->count = 0; done && a->count < count; a->count++) {
    argument *each = &a->at[a->count];
    memset(each, 0, offsetof(argument, room));
    each->object = given[a->count];
    done = read_argument(format[a->count], given[a->count], each, &d);
  }
  if (!done || !begin_call(c, d)) {
    release_arguments(a);
    return false;
  }
  for (int i = 0; i < count; i++)
    if (format[i] == 'x')
      a->at[i].tensor = use(c, (array *)given[i]);
    else if (is_arrays(format[i]))
      use_arrays(c, &a->at[i], format[i] == 'X');
  return true;
}

void release_arguments(arguments *a) {
  for (int i = 0; i < a->count; i++) {
    if (a->at[i].integers != a->at[i].room)
      PyMem_Free(a->at[i].integers);
    if (is_arrays(a->format[i])) {
      PyMem_Free((void *)a->at[i].tensors);
      Py_XDECREF(a->at[i].object);
    }
  }
}
