/* Python's numbers, to tensors and back. */
#include "core.h"

bool fits(PyObject *number, ot_dtype dtype) {
  int beyond;
  int64_t value = PyLong_AsLongLongAndOverflow(number, &beyond);
  if (beyond > 0 && dtype == OT_U64) {
    PyLong_AsUnsignedLongLong(number);
    bool overflows = PyErr_Occurred();
    PyErr_Clear();
    return !overflows;
  }
  int64_t bits = 8 * ot_dtype_size(dtype);
  if (dtype >= OT_U8)
    return !beyond && value >= 0 && (bits == 64 || !(value >> bits));
  return !beyond && !((value < 0 ? ~value : value) >> (bits - 1));
}

/* A float is truncated, as in NumPy's assignments. */
static ot_tensor *integer_as(call *c, PyObject *number, ot_dtype dtype) {
  PyObject *whole = PyNumber_Long(number);
  if (!whole)
    return NULL;
  ot_tensor *x = NULL;
  if (fits(whole, dtype)) {
    int64_t bits = (int64_t)PyLong_AsUnsignedLongLongMask(whole);
    x = ot_scalar_int(c->s, bits);
    if (dtype == OT_U64 && bits < 0)
      x = ot_cast(c->s, x, dtype);
  } else {
    PyErr_Format(PyExc_OverflowError, "%R does not fit in %s", number, name_of(dtype));
  }
  Py_DECREF(whole);
  return x;
}

static ot_tensor *complex_as(call *c, PyObject *number, ot_dtype dtype) {
  if (kind_of(dtype) != COMPLEXES) {
    PyErr_Format(PyExc_TypeError, "the complex number %R cannot be %s", number, name_of(dtype));
    return NULL;
  }
  double parts[] = {PyComplex_RealAsDouble(number), PyComplex_ImagAsDouble(number)};
  const void *data = dtype == OT_C64 ? (float[]){(float)parts[0], (float)parts[1]} : (void *)parts;
  return ot_from_host(c->s, data, dtype, OT_NONE);
}

ot_tensor *number_as(call *c, PyObject *number, ot_dtype dtype) {
  if (PyErr_Occurred())
    return NULL;
  if (dtype == OT_BOOL)
    return ot_scalar_int(c->s, PyObject_IsTrue(number));
  if (PyComplex_CheckExact(number))
    return complex_as(c, number, dtype);
  return kind_of(dtype) == INTEGERS ? integer_as(c, number, dtype)
                                    : ot_scalar(c->s, PyFloat_AsDouble(number));
}

PyObject *number_from(const void *data, ot_dtype dtype) {
  const float *singles = data;
  const double *doubles = data;
  float widened;
  switch (dtype) {
  case OT_BOOL: return PyBool_FromLong(*(const uint8_t *)data);
  case OT_I8: return PyLong_FromLong(*(const int8_t *)data);
  case OT_I16: return PyLong_FromLong(*(const int16_t *)data);
  case OT_I32: return PyLong_FromLong(*(const int32_t *)data);
  case OT_I64: return PyLong_FromLongLong(*(const int64_t *)data);
  case OT_U8: return PyLong_FromLong(*(const uint8_t *)data);
  case OT_U16: return PyLong_FromLong(*(const uint16_t *)data);
  case OT_U32: return PyLong_FromLongLong(*(const uint32_t *)data);
  case OT_U64: return PyLong_FromUnsignedLongLong(*(const uint64_t *)data);
  case OT_F16: ot_f16_to_f32(&widened, data, 1); return PyFloat_FromDouble(widened);
  case OT_BF16: ot_bf16_to_f32(&widened, data, 1); return PyFloat_FromDouble(widened);
  case OT_F32: return PyFloat_FromDouble(singles[0]);
  case OT_F64: return PyFloat_FromDouble(doubles[0]);
  case OT_C64: return PyComplex_FromDoubles(singles[0], singles[1]);
  default: return PyComplex_FromDoubles(doubles[0], doubles[1]);
  }
}
