/* The module omptensor._core, which also makes omptensor._operations. */
#include "core.h"

struct package package;

static PyObject *register_package(PyObject *Py_UNUSED(module), PyObject *arguments) {
  PyObject *type, *dtypes, *as_dtype, *exception;
  if (!PyArg_ParseTuple(arguments, "O!OOO", &PyType_Type, &type, &dtypes, &as_dtype, &exception))
    return NULL;
  for (ot_dtype dtype = OT_BOOL; dtype < DTYPE_COUNT; dtype++)
    if (!(package.dtypes[dtype] = PyMapping_GetItemString(dtypes, name_of(dtype))))
      return NULL;
  package.array_type = (PyTypeObject *)Py_NewRef(type);
  package.as_dtype = Py_NewRef(as_dtype);
  package.exception = Py_NewRef(exception);
  return Py_NewRef(Py_None);
}

static PyObject *gpu_count(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
  return PyLong_FromLongLong(ot_gpu_count());
}

static bool add_operations(void) {
  PyObject *module = PyImport_AddModule("omptensor._operations"), *names = PyList_New(0);
  bool done = module && names && !PyModule_AddFunctions(module, elementwise_functions);
  for (const PyMethodDef *f = elementwise_functions; done && f->ml_name; f++) {
    PyObject *name = PyUnicode_FromString(f->ml_name);
    done = name && !PyList_Append(names, name);
    Py_XDECREF(name);
  }
  done = done && !PyModule_AddObjectRef(module, "__all__", names);
  Py_XDECREF(names);
  return done;
}

static bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type) {
  return (*type = (PyTypeObject *)PyType_FromSpec(spec)) && !PyModule_AddType(module, *type);
}

PyMODINIT_FUNC PyInit__core(void) {
  static PyMethodDef functions[] = {
      {"register", register_package, METH_VARARGS, NULL},
      {"gpu_count", gpu_count, METH_NOARGS, NULL},
      {"result_type", result_type, METH_VARARGS, NULL},
      {"where", FAST_FUNCTION(where),
       "where(condition, x1, x2, /)\n--\n\nx1 where the condition holds, and x2 elsewhere."},
      {0}};
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "omptensor._core", .m_size = -1,
                                   .m_methods = functions};
  PyObject *module = PyModule_Create(&definition);
  if (module && (PyModule_AddFunctions(module, table_functions) ||
                 PyModule_AddFunctions(module, transfer_functions) ||
                 PyModule_AddFunctions(module, dlpack_functions) ||
                 PyModule_AddFunctions(module, recording_functions) ||
                 PyModule_AddStringConstant(module, "VERSION", OT_VERSION) ||
                 PyModule_AddIntConstant(module, "MAX_RANK", OT_MAX_RANK) ||
                 !add_type(module, &device_spec, &package.device_type) ||
                 !add_type(module, &array_spec, &package.array_base) || !add_operations()))
    Py_CLEAR(module);
  return module;
}
