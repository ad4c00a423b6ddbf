/* Dtypes, and NumPy's rules for promotion. */
#include "core.h"

int kind_of(ot_dtype dtype) {
  return dtype == OT_BOOL  ? BOOLS
         : dtype <= OT_U64 ? INTEGERS
         : dtype <= OT_F64 ? FLOATS
                           : COMPLEXES;
}

int kind_of_number(PyObject *object) {
  return PyFloat_CheckExact(object)     ? FLOATS
         : PyBool_Check(object)         ? BOOLS
         : PyLong_Check(object)         ? INTEGERS
         : PyComplex_CheckExact(object) ? COMPLEXES
                                        : 0;
}

const char *name_of(ot_dtype dtype) {
  static const char *const names[DTYPE_COUNT] = {
      "",       "bool",   "int8",    "int16",    "int32",   "int64",   "uint8",     "uint16",
      "uint32", "uint64", "float16", "bfloat16", "float32", "float64", "complex64", "complex128"};
  return names[dtype];
}

static ot_dtype find_dtype(const PyObject *object) {
  ot_dtype dtype = OT_C128;
  while (dtype && package.dtypes[dtype] != object)
    dtype--;
  return dtype;
}

ot_dtype as_dtype(PyObject *object) {
  ot_dtype dtype = find_dtype(object);
  if (dtype)
    return dtype;
  PyObject *ours = PyObject_CallFunctionObjArgs(package.as_dtype, object, NULL);
  Py_XDECREF(ours);
  return ours ? find_dtype(ours) : 0;
}

static ot_dtype later(ot_dtype a, ot_dtype b) { return a > b ? a : b; }

static ot_dtype part_of(ot_dtype dtype) {
  return dtype == OT_C64 ? OT_F32 : dtype == OT_C128 ? OT_F64 : dtype;
}

static ot_dtype promote_integers(ot_dtype lower, ot_dtype higher) {
  if (lower >= OT_U8 || higher < OT_U8)
    return higher;
  return higher == OT_U64 ? OT_F64 : later(lower, higher - OT_U8 + OT_I16);
}

static ot_dtype promote_to_float(ot_dtype lower, ot_dtype higher) {
  if (kind_of(lower) == FLOATS)
    return lower == higher ? lower : later(later(lower, higher), OT_F32);
  int64_t size = ot_dtype_size(lower);
  return size == 1 ? higher : later(higher, size == 2 ? OT_F32 : OT_F64);
}

ot_dtype promote(ot_dtype a, ot_dtype b) {
  ot_dtype higher = later(a, b), lower = a + b - higher;
  if (lower == higher || lower <= OT_BOOL)
    return higher;
  if (kind_of(higher) == INTEGERS)
    return promote_integers(lower, higher);
  ot_dtype part = promote_to_float(part_of(lower), part_of(higher));
  return kind_of(higher) == FLOATS ? part : part == OT_F64 ? OT_C128 : OT_C64;
}

ot_dtype promote_with_kind(ot_dtype dtype, int kind) {
  if (!kind || (dtype && kind <= kind_of(dtype)))
    return dtype;
  if (kind == COMPLEXES)
    return dtype >= OT_F16 ? promote(dtype, OT_C64) : OT_C128;
  return kind == FLOATS ? OT_F64 : kind == INTEGERS ? OT_I64 : OT_BOOL;
}

PyObject *result_type(PyObject *Py_UNUSED(module), PyObject *operands) {
  /* Floats go first, so that int8 and uint8 do not meet as int16 on their way to float16. */
  bool is_present[DTYPE_COUNT] = {0};
  int kind = 0;
  for (Py_ssize_t i = 0; i < PyTuple_Size(operands); i++) {
    PyObject *operand = PyTuple_GetItem(operands, i);
    int own = kind_of_number(operand);
    kind = own > kind ? own : kind;
    is_present[own ? 0 : is_array(operand) ? ((array *)operand)->dtype : as_dtype(operand)] = true;
    if (PyErr_Occurred())
      return NULL;
  }
  ot_dtype dtype = 0;
  for (ot_dtype each = OT_C128; each; each--)
    dtype = is_present[each] ? promote(dtype, each) : dtype;
  if (!(dtype = promote_with_kind(dtype, kind)))
    return PyErr_Format(PyExc_ValueError, "at least one array or dtype is needed");
  return Py_NewRef(package.dtypes[dtype]);
}
