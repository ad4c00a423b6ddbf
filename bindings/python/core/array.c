/* The base of the type Array: its attributes, operators and conversions. */
#include "core.h"

array *as_array(PyObject *object) {
  if (is_array(object))
    return (array *)object;
  PyObject *name = type_name(object);
  if (name)
    PyErr_Format(PyExc_TypeError, "an omptensor.Array is needed, not %U; use asarray", name);
  Py_XDECREF(name);
  return NULL;
}

PyObject *new_array(device *d, ot_tensor *tensor) {
  array *x = (array *)PyType_GenericAlloc(package.array_type, 0);
  if (!x)
    return NULL;
  x->device = (device *)Py_NewRef(&d->base);
  x->tensor = ot_retain(tensor);
  x->dtype = ot_dtype_of(tensor);
  return &x->base;
}

static void drop(PyObject *self) { drop_array((array *)self); }

/* A tensor's shape never changes, so these need no turn. */
static const ot_tensor *tensor_of(PyObject *self) { return ((array *)self)->tensor; }

static PyObject *get_shape(PyObject *self, void *Py_UNUSED(none)) {
  PyObject *shape = PyTuple_New(ot_rank(tensor_of(self)));
  for (int64_t axis = 0; shape && axis < ot_rank(tensor_of(self)); axis++) {
    PyObject *dim = PyLong_FromLongLong(ot_dim(tensor_of(self), axis));
    if (!dim || PyTuple_SetItem(shape, axis, dim))
      Py_CLEAR(shape);
  }
  return shape;
}

static PyObject *get_ndim(PyObject *self, void *Py_UNUSED(none)) {
  return PyLong_FromLongLong(ot_rank(tensor_of(self)));
}

static PyObject *get_size(PyObject *self, void *Py_UNUSED(none)) {
  return PyLong_FromLongLong(ot_size(tensor_of(self)));
}

static PyObject *get_dtype(PyObject *self, void *Py_UNUSED(none)) {
  return Py_NewRef(package.dtypes[((array *)self)->dtype]);
}

static PyObject *get_device(PyObject *self, void *Py_UNUSED(none)) {
  return Py_NewRef(&((array *)self)->device->base);
}

static Py_ssize_t length(PyObject *self) {
  if (!ot_rank(tensor_of(self)))
    PyErr_SetString(PyExc_TypeError, "an array of rank 0 has no length");
  return ot_dim(tensor_of(self), 0);
}

static PyObject *scalar_of(PyObject *self, int kinds, const char *type) {
  ot_dtype dtype = ((array *)self)->dtype;
  if (ot_rank(tensor_of(self)))
    return PyErr_Format(PyExc_TypeError, "an array of rank %d is not a scalar; use item",
                        (int)ot_rank(tensor_of(self)));
  if (!(kind_of(dtype) & kinds))
    return PyErr_Format(PyExc_TypeError, "an array of %s is not %s", name_of(dtype), type);
  return item(self, NULL);
}

static PyObject *convert(PyObject *number, PyTypeObject *type) {
  PyObject *result = number ? PyObject_CallFunctionObjArgs((PyObject *)type, number, NULL) : NULL;
  Py_XDECREF(number);
  return result;
}

static PyObject *to_int(PyObject *self) {
  return convert(scalar_of(self, ORDERED, "an int"), &PyLong_Type);
}

static PyObject *to_float(PyObject *self) {
  return convert(scalar_of(self, ORDERED, "a float"), &PyFloat_Type);
}

static PyObject *to_complex(PyObject *self, PyObject *Py_UNUSED(none)) {
  return convert(scalar_of(self, ALL_DTYPES, ""), &PyComplex_Type);
}

static PyObject *to_index(PyObject *self) { return scalar_of(self, INTEGERS, "an integer"); }

static int to_bool(PyObject *self) {
  if (ot_size(tensor_of(self)) != 1) {
    PyErr_Format(PyExc_ValueError, "the truth of %lld elements is ambiguous; use any or all",
                 (long long)ot_size(tensor_of(self)));
    return -1;
  }
  PyObject *number = item(self, NULL);
  int truth = number ? PyObject_IsTrue(number) : -1;
  Py_XDECREF(number);
  return truth;
}

static PyObject *compare(PyObject *a, PyObject *b, int relation) {
  static const operation ops[] = {
      [Py_LT] = OP_less,      [Py_LE] = OP_less_equal, [Py_EQ] = OP_equal,
      [Py_NE] = OP_not_equal, [Py_GT] = OP_greater,    [Py_GE] = OP_greater_equal};
  return apply_operator(ops[relation], a, b);
}

static PyObject *power(PyObject *a, PyObject *b, PyObject *modulus) {
  return modulus == Py_None ? apply_operator(OP_pow, a, b) : Py_NewRef(Py_NotImplemented);
}

static PyObject *power_in_place(PyObject *a, PyObject *b, PyObject *modulus) {
  return modulus == Py_None ? apply_in_place(OP_pow, a, b) : Py_NewRef(Py_NotImplemented);
}

/* X(Python's slot, the op) */
#define EACH_UNARY(X)                                                                              \
  X(negative, negative) X(positive, positive) X(absolute, abs) X(invert, bitwise_invert)
#define EACH_BINARY(X)                                                                             \
  X(add, add)                                                                                      \
  X(subtract, subtract)                                                                            \
  X(multiply, multiply)                                                                            \
  X(true_divide, divide)                                                                           \
  X(floor_divide, floor_divide)                                                                    \
  X(remainder, remainder)                                                                          \
  X(and, bitwise_and)                                                                              \
  X(or, bitwise_or)                                                                                \
  X(xor, bitwise_xor)                                                                              \
  X(lshift, bitwise_left_shift)                                                                    \
  X(rshift, bitwise_right_shift)

#define DEFINE_UNARY(slot, op)                                                                     \
  static PyObject *operator_##op(PyObject *x) { return apply_operator(OP_##op, x, NULL); }
#define DEFINE_BINARY(slot, op)                                                                    \
  static PyObject *operator_##op(PyObject *a, PyObject *b) {                                       \
    return apply_operator(OP_##op, a, b);                                                          \
  }                                                                                                \
  static PyObject *update_##op(PyObject *a, PyObject *b) { return apply_in_place(OP_##op, a, b); }
#define UNARY_SLOT(slot, op) {Py_nb_##slot, (void *)operator_##op},
#define BINARY_SLOTS(slot, op)                                                                     \
  {Py_nb_##slot, (void *)operator_##op}, {Py_nb_inplace_##slot, (void *)update_##op},

EACH_UNARY(DEFINE_UNARY)
EACH_BINARY(DEFINE_BINARY)

static PyGetSetDef attributes[] = {{"shape", get_shape, NULL, "The size of each axis.", NULL},
                                   {"ndim", get_ndim, NULL, "The number of axes.", NULL},
                                   {"size", get_size, NULL, "The number of elements.", NULL},
                                   {"dtype", get_dtype, NULL, "The elements' DType.", NULL},
                                   {"device", get_device, NULL, "The Device that holds it.", NULL},
                                   {0}};

static PyMethodDef methods[] = {
    {"item", item, METH_NOARGS, "item($self, /)\n--\n\nThe one element, as a Python number."},
    {"__complex__", to_complex, METH_NOARGS, NULL},
    {0}};

static PyType_Slot slots[] = {{Py_tp_dealloc, (void *)drop},
                              {Py_tp_getset, attributes},
                              {Py_tp_methods, methods},
                              {Py_tp_richcompare, (void *)compare},
                              {Py_mp_length, (void *)length},
                              {Py_mp_subscript, (void *)get_item},
                              {Py_mp_ass_subscript, (void *)set_item},
                              {Py_nb_bool, (void *)to_bool},
                              {Py_nb_int, (void *)to_int},
                              {Py_nb_float, (void *)to_float},
                              {Py_nb_index, (void *)to_index},
                              {Py_nb_power, (void *)power},
                              {Py_nb_inplace_power, (void *)power_in_place},
                              EACH_UNARY(UNARY_SLOT) EACH_BINARY(BINARY_SLOTS){0}};

PyType_Spec array_spec = {.name = "omptensor._core.ArrayBase",
                          .basicsize = sizeof(array),
                          .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE |
                                   Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE,
                          .slots = slots};
