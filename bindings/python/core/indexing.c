/* Integers, slices, None and `...` as views, and writes. The package takes any other index. */
#include "core.h"

enum { MAX_PARTS = 2 * OT_MAX_RANK + 1 };

typedef struct {
  enum { CHIP, SLICE, NEW_AXIS, ELLIPSIS } kind;
  Py_ssize_t start, stop, step;
} part;

typedef struct {
  part parts[MAX_PARTS];
  int count, axes, chips, ellipses;
} basic_index;

typedef enum { FAILED, BASIC, ADVANCED } index_kind;

static index_kind read_part(PyObject *object, part *p) {
  *p = (part){.kind = object == Py_None ? NEW_AXIS : ELLIPSIS};
  if (PySlice_Check(object)) {
    p->kind = SLICE;
    return PySlice_Unpack(object, &p->start, &p->stop, &p->step) ? FAILED : BASIC;
  }
  if (kind_of_number(object) == INTEGERS) {
    p->kind = CHIP;
    p->start = PyNumber_AsSsize_t(object, PyExc_IndexError);
    return PyErr_Occurred() ? FAILED : BASIC;
  }
  return object == Py_None || object == Py_Ellipsis ? BASIC : ADVANCED;
}

static index_kind read_index(const array *x, PyObject *key, basic_index *index) {
  bool is_tuple = PyTuple_Check(key);
  Py_ssize_t count = is_tuple ? PyTuple_Size(key) : 1;
  index->count = index->axes = index->chips = index->ellipses = 0;
  for (; index->count < count && index->count < MAX_PARTS; index->count++) {
    part *p = &index->parts[index->count];
    index_kind kind = read_part(is_tuple ? PyTuple_GetItem(key, index->count) : key, p);
    if (kind != BASIC)
      return kind;
    index->axes += p->kind == CHIP || p->kind == SLICE;
    index->chips += p->kind == CHIP;
    index->ellipses += p->kind == ELLIPSIS;
  }
  if (index->ellipses > 1)
    PyErr_SetString(PyExc_IndexError, "an index can have only one ellipsis");
  else if (count > MAX_PARTS || index->axes > ot_rank(x->tensor))
    PyErr_Format(PyExc_IndexError, "too many indices for rank %d", (int)ot_rank(x->tensor));
  return PyErr_Occurred() ? FAILED : BASIC;
}

static ot_tensor *chip(ot_scope *s, ot_tensor *x, int64_t axis, Py_ssize_t index, int64_t named) {
  Py_ssize_t dim = ot_dim(x, axis);
  if (index >= -dim && index < dim)
    return ot_chip(s, x, axis, index);
  PyErr_Format(PyExc_IndexError, "index %zd is outside axis %d of size %zd", index, (int)named,
               dim);
  return NULL;
}

static ot_tensor *slice(ot_scope *s, ot_tensor *x, int64_t axis, part p) {
  Py_ssize_t dim = ot_dim(x, axis), length = PySlice_AdjustIndices(dim, &p.start, &p.stop, p.step);
  if (length == dim && p.step > 0)
    return x;
  if (length <= 1)
    return ot_slice(s, x, axis, length * p.start, length * (p.start + 1), 1);
  return ot_slice(s, x, axis, p.start, p.stop < 0 ? OT_BEFORE_START : p.stop, p.step);
}

static ot_tensor *select_view(ot_scope *s, ot_tensor *x, const basic_index *index) {
  int64_t rank = ot_rank(x), axis = 0;
  for (const part *p = index->parts; x && p < index->parts + index->count; p++)
    switch (p->kind) {
    case CHIP: x = chip(s, x, axis, p->start, rank - ot_rank(x) + axis); break;
    case SLICE: x = slice(s, x, axis++, *p); break;
    case NEW_AXIS: x = ot_expand_dims(s, x, axis++); break;
    default: axis += rank - index->axes;
    }
  return x;
}

PyObject *get_item(PyObject *self, PyObject *key) {
  array *x = (array *)self;
  basic_index index;
  index_kind kind = read_index(x, key, &index);
  if (kind == ADVANCED)
    return PyObject_CallMethod(self, "_gather", "(O)", key);
  call c;
  if (kind == FAILED || !begin_call(&c, x->device))
    return NULL;
  ot_tensor *view = select_view(c.s, use(&c, x), &index);
  /* As in NumPy, an element is a value. */
  bool is_element = index.chips == index.count && index.chips == ot_rank(x->tensor);
  PyObject *result = end_with(&c, is_element ? ot_copy(c.s, view) : view);
  if (result && !is_element)
    ((array *)result)->is_part = x->is_part;
  return result;
}

bool check_writable(const array *x) {
  if (x->is_part)
    PyErr_SetString(PyExc_ValueError, "real and imag of a complex array are read-only, since a "
                                      "write would not reach that array; use copy");
  return !x->is_part;
}

static void write_pair(ot_scope *s, void *pair) {
  ot_assign(s, ((ot_tensor **)pair)[0], ((ot_tensor **)pair)[1]);
}

bool assign(call *c, ot_tensor *destination, ot_tensor *source) {
  return run_blocking(c, write_pair, (void *)(ot_tensor *[]){destination, source});
}

static ot_tensor *value_for(call *c, PyObject *value, const ot_tensor *destination) {
  ot_dtype dtype = ot_dtype_of(destination);
  if (!is_array(value))
    return number_as(c, value, dtype);
  const array *x = (array *)value;
  if (kind_of(x->dtype) == COMPLEXES && kind_of(dtype) & REALS) {
    PyErr_Format(PyExc_TypeError, "%s does not fit in %s; use real", name_of(x->dtype),
                 name_of(dtype));
    return NULL;
  }
  ot_tensor *source = use_as(c, x, dtype);
  while (ot_rank(source) > ot_rank(destination) && ot_dim(source, 0) == 1)
    source = ot_chip(c->s, source, 0, 0);
  return source;
}

static bool write_view(array *x, const basic_index *index, PyObject *value) {
  call c;
  if (!begin_call(&c, x->device))
    return false;
  ot_tensor *view = select_view(c.s, use(&c, x), index);
  if (view)
    assign(&c, view, value_for(&c, value, view));
  return end_call(&c);
}

int set_item(PyObject *self, PyObject *key, PyObject *value) {
  array *x = (array *)self;
  if (!value) {
    PyErr_SetString(PyExc_TypeError, "an array's elements cannot be deleted");
    return -1;
  }
  basic_index index;
  index_kind kind = check_writable(x) ? read_index(x, key, &index) : FAILED;
  if (kind == FAILED)
    return -1;
  PyObject *held = kind == ADVANCED ? PyObject_CallMethod(self, "_scatter", "OO", key, value)
                                    : as_operand(value, x);
  bool done = held && (kind == ADVANCED ||
                       (held == Py_NotImplemented ? refuse_type("an array or a number", value)
                                                  : write_view(x, &index, held)));
  Py_XDECREF(held);
  return done ? 0 : -1;
}
