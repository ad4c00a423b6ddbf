/* DLPack's capsules. A destructor may run while an exception is set, so it cannot be Python. */
#define Py_LIMITED_API 0x030b0000
#include <Python.h>

#include "../../src/api/dlpack/dlpack_layout.h"

static const char name[] = "dltensor_versioned";

static void delete_if_unused(PyObject *capsule) {
  if (!PyCapsule_IsValid(capsule, name))
    return;
  dl_tensor *t = PyCapsule_GetPointer(capsule, name);
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  t->deleter(t);
  PyErr_Restore(type, value, traceback);
}

static PyObject *wrap(PyObject *module, PyObject *address) {
  (void)module;
  dl_tensor *t = PyLong_AsVoidPtr(address);
  PyObject *capsule = t ? PyCapsule_New(t, name, delete_if_unused) : NULL;
  if (t && !capsule)
    t->deleter(t);
  return capsule;
}

static PyObject *consume(PyObject *module, PyObject *capsule) {
  (void)module;
  if (!PyCapsule_IsValid(capsule, name))
    return PyErr_Format(PyExc_BufferError, "the object gave no unused capsule of DLPack 1");
  PyObject *address = PyLong_FromVoidPtr(PyCapsule_GetPointer(capsule, name));
  if (address)
    PyCapsule_SetName(capsule, "used_dltensor_versioned");
  return address;
}

PyMODINIT_FUNC PyInit__capsule(void) {
  static PyMethodDef methods[] = {
      {"wrap", wrap, METH_O, NULL}, {"consume", consume, METH_O, NULL}, {0}};
  static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "_capsule", .m_methods = methods};
  return PyModule_Create(&module);
}
