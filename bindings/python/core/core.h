/* What the parts of the extension share. Unless it says otherwise, a function needs the GIL, and
   fails by setting an exception and giving NULL, false or 0. */
#pragma once

#define Py_LIMITED_API 0x030b0000
#include <Python.h>

#include <omptensor/omptensor.h>
#include <stdbool.h>

typedef struct array array;

typedef struct {
  PyObject base;
  ot_queue *queue;
  int32_t dlpack_type, dlpack_id;
  bool is_gpu;
  bool is_forked;       /* and so of no use in this process */
  bool has_read_shared; /* since a recording began */
  PyObject *trace;
  int64_t next_signal_check; /* in ns */
  /* Whose turn it is. The GIL guards these. */
  unsigned long owner;
  int64_t depth;
  struct waiter *waiters;
  array *dropped; /* during another thread's turn */
} device;

struct array {
  PyObject base;
  device *device;
  ot_tensor *tensor; /* retained */
  ot_dtype dtype;
  bool is_part; /* of a complex array, which a write would not reach */
  array *next_dropped;
};

enum { DTYPE_COUNT = OT_C128 + 1 };

/* module.c. All but the first two come from the package, through `register`. */
extern struct package {
  PyTypeObject *device_type, *array_base, *array_type;
  PyObject *dtypes[DTYPE_COUNT];
  PyObject *as_dtype, *exception;
} package;

/* turns.c. One thread at a time has a device, and may take it again. */
bool take_turn(device *d);
void end_turn(device *d);
/* Frees the array now, or when the turn of the thread that has its device ends. */
void drop_array(array *x);
void forget_other_threads(device *d);

/* device.c */
extern PyType_Spec device_spec;
device *as_device(PyObject *object);
/* Ctrl-C is first looked for a while after this. */
void begin_wait(device *d);

/* call.c. A call is a turn on a device, and a scope. */
typedef struct {
  device *device;
  ot_scope *s;
  bool reads_shared; /* an operand's memory is shared with another library */
} call;

bool begin_call(call *c, device *d);
/* The tensor of an operand. If that is on another device, the call fails. */
ot_tensor *use(call *c, const array *x);
ot_tensor *use_as(call *c, const array *x, ot_dtype dtype);
/* These end the call, and raise its error. A result of shared memory is launched first. */
bool end_call(call *c);
PyObject *end_with(call *c, ot_tensor *result);
PyObject *end_with_tuple(call *c, ot_tensor *const *results, int64_t count);
/* Runs `work` without the GIL, in a scope of its own, and in order with other libraries if the call
   has shared memory. After Ctrl-C it runs again, unless the handler raises. */
typedef void blocking_work(ot_scope *s, void *context);
bool run_blocking(call *c, blocking_work *work, void *context);
/* Without the GIL: gives the scope the error, if any, of a call on the queue. */
void pass_on_status(ot_scope *s, const ot_queue *q, ot_status status);
bool raise_status(ot_status status, const char *message);
/* For PyErr_Format's %U; a new reference. */
PyObject *type_name(PyObject *object);
bool refuse_type(const char *wanted, PyObject *given);

/* array.c */
extern PyType_Spec array_spec;
static inline bool is_array(PyObject *object) { return Py_IS_TYPE(object, package.array_type); }
array *as_array(PyObject *object);
/* Within a turn. */
PyObject *new_array(device *d, ot_tensor *tensor);

/* dtypes.c. Sets of kinds have the names of the library's table of ops. */
enum {
  BOOLS = 1,
  INTEGERS = 2,
  FLOATS = 4,
  COMPLEXES = 8,
  BITS = BOOLS | INTEGERS,
  REALS = INTEGERS | FLOATS,
  INEXACT = FLOATS | COMPLEXES,
  NUMBERS = REALS | COMPLEXES,
  ORDERED = BOOLS | REALS,
  ALL_DTYPES = BOOLS | NUMBERS
};
int kind_of(ot_dtype dtype);
/* The kind of a Python number, or 0. NumPy's scalars have a dtype, and do not count. */
int kind_of_number(PyObject *object);
const char *name_of(ot_dtype dtype);
ot_dtype as_dtype(PyObject *object);
/* NumPy's rules. A dtype of 0 stands for none. */
ot_dtype promote(ot_dtype a, ot_dtype b);
ot_dtype promote_with_kind(ot_dtype dtype, int kind);
PyObject *result_type(PyObject *module, PyObject *operands);

/* numbers.c */
/* Whether a Python int is a value of an integer dtype. */
bool fits(PyObject *number, ot_dtype dtype);
/* A tensor of rank 0, for an op on `dtype`. It may be one of the library's scalars. */
ot_tensor *number_as(call *c, PyObject *number, ot_dtype dtype);
PyObject *number_from(const void *data, ot_dtype dtype);

/* elementwise.c */
typedef enum {
#define OPERATION(name, ...) OP_##name,
#include "operations.h"
#undef OPERATION
} operation;
extern PyMethodDef elementwise_functions[];
/* Gives NotImplemented for an operand of an unknown type. */
PyObject *apply_operator(operation op, PyObject *a, PyObject *b);
PyObject *apply_in_place(operation op, PyObject *a, PyObject *b);
PyObject *where(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
/* A new reference to an array on the device of `x`, or to a Python number; or NotImplemented. */
PyObject *as_operand(PyObject *object, array *x);

/* indexing.c */
PyObject *get_item(PyObject *self, PyObject *key);
int set_item(PyObject *self, PyObject *key, PyObject *value);
bool check_writable(const array *x);
bool assign(call *c, ot_tensor *destination, ot_tensor *source);

/* functions.c, transfers.c, dlpack.c and recording.c */
extern PyMethodDef table_functions[], transfer_functions[], dlpack_functions[],
    recording_functions[];
/* Without the GIL: evaluates `x` and waits, in a way that Ctrl-C can end. */
bool await(ot_scope *s, ot_tensor *x);
PyObject *item(PyObject *self, PyObject *unused);

#define FAST_FUNCTION(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL
