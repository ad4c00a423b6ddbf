/* Elementwise functions and operators: their operands, and the dtype in which they compute. */
#include "core.h"

enum { MAX_OPERANDS = 3 };

/* What NumPy does beyond promotion. tools/make_operations.py gives each op its rule. */
typedef enum { PLAIN, COMPARES, DIVIDES, LOGICAL, KEEPS_BOOL, REFUSES_BOOL, GIVES_PART } rule;

typedef ot_tensor *library_call(ot_scope *s, ot_tensor *const *x);

#define OPERANDS_1 x[0]
#define OPERANDS_2 x[0], x[1]
#define OPERANDS_3 x[0], x[1], x[2]
#define OPERATION(name, count, ...)                                                                \
  static ot_tensor *call_##name(ot_scope *s, ot_tensor *const *x) {                                \
    return ot_##name(s, OPERANDS_##count);                                                         \
  }
#include "operations.h"
#undef OPERATION

typedef struct {
  const char *name;
  int count, kinds;
  rule rule;
  library_call *call;
} operation_info;

static const operation_info operations[] = {
#define OPERATION(name, count, kinds, rule, text) {#name, count, kinds, rule, call_##name},
#include "operations.h"
#undef OPERATION
};

/* Arrays and Python numbers, with a reference to each. */
typedef struct {
  PyObject *at[MAX_OPERANDS];
  int count;
  array *first;
  PyObject *unknown; /* the one that is neither */
} operands;

PyObject *as_operand(PyObject *object, array *x) {
  return is_array(object) || kind_of_number(object)
             ? Py_NewRef(object)
             : PyObject_CallMethod(&x->base, "_operand", "(O)", object);
}

static void release_operands(operands *o) {
  while (o->count)
    Py_DECREF(o->at[--o->count]);
}

/* It sets no exception if it finds an unknown operand. */
static bool read_operands(operands *o, PyObject *const *given, int count) {
  *o = (operands){0};
  for (int i = count; i--;)
    o->first = is_array(given[i]) ? (array *)given[i] : o->first;
  if (!o->first) {
    as_array(given[0]);
    return false;
  }
  for (; o->count < count; o->count++) {
    PyObject *operand = o->at[o->count] = as_operand(given[o->count], o->first);
    if (!operand || operand == Py_NotImplemented) {
      o->unknown = operand ? given[o->count] : NULL;
      Py_XDECREF(operand);
      release_operands(o);
      return false;
    }
  }
  return true;
}

static ot_dtype common_dtype(PyObject *const *at, int count) {
  ot_dtype dtype = 0;
  int kind = 0;
  for (int i = 0; i < count; i++) {
    int own = kind_of_number(at[i]);
    kind = own > kind ? own : kind;
    dtype = own ? dtype : promote(dtype, ((array *)at[i])->dtype);
  }
  return promote_with_kind(dtype, kind);
}

static ot_dtype working_dtype(const operation_info *op, ot_dtype given) {
  int kind = kind_of(given);
  if (op->kinds & kind)
    return given;
  if (op->rule == LOGICAL)
    return OT_BOOL;
  if (kind == BOOLS && op->kinds & INTEGERS && op->rule != REFUSES_BOOL)
    return OT_I8;
  if (kind & BITS && op->kinds & FLOATS && op->rule != REFUSES_BOOL)
    return op->rule == DIVIDES ? OT_F64 : promote(given, OT_F16);
  PyErr_Format(PyExc_TypeError, "%s does not take %s; use astype", op->name, name_of(given));
  return 0;
}

static ot_tensor *operand_as(call *c, PyObject *operand, ot_dtype dtype) {
  return is_array(operand) ? use_as(c, (array *)operand, dtype) : number_as(c, operand, dtype);
}

static ot_tensor *compute_in(call *c, const operation_info *op, const operands *o, ot_dtype dtype) {
  ot_tensor *x[MAX_OPERANDS] = {0};
  for (int i = 0; i < o->count; i++)
    x[i] = operand_as(c, o->at[i], dtype);
  return op->call(c->s, x);
}

/* Integers compare by value, even where no dtype holds both. */
static ot_tensor *compare(call *c, const operation_info *op, const operands *o, ot_dtype dtype) {
  for (int i = 0; i < 2 && o->count == 2; i++) {
    array *x = (array *)o->at[i];
    PyObject *other = o->at[1 - i];
    if (!is_array(&x->base) || kind_of(x->dtype) != INTEGERS)
      continue;
    if (kind_of_number(other) == INTEGERS && !fits(other, dtype)) {
      int beyond;
      bool is_low = PyLong_AsLongLongAndOverflow(other, &beyond) < 0 && beyond <= 0;
      ot_tensor *pair[2];
      pair[i] = use_as(c, x, OT_F32);
      pair[1 - i] = ot_scalar(c->s, is_low ? -INFINITY : INFINITY);
      return op->call(c->s, pair);
    }
    if (dtype == OT_F64 && is_array(other) && ((array *)other)->dtype == OT_U64)
      return ot_where(c->s, ot_less(c->s, use(c, x), ot_scalar_int(c->s, 0)),
                      compute_in(c, op, o, OT_F64), compute_in(c, op, o, OT_U64));
  }
  return compute_in(c, op, o, dtype);
}

static ot_tensor *compute(call *c, const operation_info *op, const operands *o) {
  ot_dtype given = common_dtype(o->at, o->count), dtype = working_dtype(op, given);
  if (!dtype)
    return NULL;
  ot_tensor *result = (op->rule == COMPARES ? compare : compute_in)(c, op, o, dtype);
  bool is_bool = given == OT_BOOL && (op->rule == KEEPS_BOOL || op->rule == GIVES_PART);
  return is_bool ? ot_cast(c->s, result, OT_BOOL) : result;
}

static PyObject *apply_to(const operation_info *op, operands *o) {
  call c;
  PyObject *result = begin_call(&c, o->first->device) ? end_with(&c, compute(&c, op, o)) : NULL;
  if (result && op->rule == GIVES_PART)
    ((array *)result)->is_part = true;
  release_operands(o);
  return result;
}

static bool read_arguments(operands *o, const char *name, int wanted, PyObject *const *arguments,
                           Py_ssize_t count) {
  if (count != wanted) {
    PyErr_Format(PyExc_TypeError, "%s takes %d argument%s, not %zd", name, wanted,
                 wanted > 1 ? "s" : "", count);
    return false;
  }
  if (read_operands(o, arguments, wanted))
    return true;
  if (o->unknown)
    refuse_type("an array or a number", o->unknown);
  return false;
}

static PyObject *apply_function(operation op, PyObject *const *arguments, Py_ssize_t count) {
  const operation_info *info = &operations[op];
  operands o;
  if (!read_arguments(&o, info->name, info->count, arguments, count))
    return NULL;
  if (op == OP_real && kind_of(o.first->dtype) != COMPLEXES)
    return o.at[0];
  return apply_to(info, &o);
}

PyObject *apply_operator(operation op, PyObject *a, PyObject *b) {
  operands o;
  if (!read_operands(&o, (PyObject *[]){a, b}, b ? 2 : 1))
    return o.unknown ? Py_NewRef(Py_NotImplemented) : NULL;
  return apply_to(&operations[op], &o);
}

static void update(call *c, const operation_info *op, const operands *o) {
  ot_tensor *result = compute(c, op, o);
  ot_dtype dtype = ot_dtype_of(result), own = o->first->dtype;
  if (!result || PyErr_Occurred())
    return;
  if (kind_of(dtype) > kind_of(own))
    PyErr_Format(PyExc_TypeError, "%s gives %s, which does not fit in %s; use astype", op->name,
                 name_of(dtype), name_of(own));
  else
    assign(c, o->first->tensor, dtype == own ? result : ot_cast(c->s, result, own));
}

PyObject *apply_in_place(operation op, PyObject *a, PyObject *b) {
  operands o;
  call c;
  if (!check_writable((array *)a))
    return NULL;
  if (!read_operands(&o, (PyObject *[]){a, b}, 2))
    return o.unknown ? Py_NewRef(Py_NotImplemented) : NULL;
  bool done = begin_call(&c, o.first->device);
  if (done) {
    update(&c, &operations[op], &o);
    done = end_call(&c);
  }
  release_operands(&o);
  return done ? Py_NewRef(a) : NULL;
}

PyObject *where(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
  operands o;
  call c;
  if (!read_arguments(&o, "where", 3, arguments, count))
    return NULL;
  PyObject *result = NULL;
  if (begin_call(&c, o.first->device)) {
    ot_dtype dtype = common_dtype(o.at + 1, 2);
    ot_tensor *x[] = {operand_as(&c, o.at[0], OT_BOOL), operand_as(&c, o.at[1], dtype),
                      operand_as(&c, o.at[2], dtype)};
    /* A scalar of the library's takes its dtype only from a tensor beside it. */
    if (!is_array(o.at[0]))
      x[0] = ot_cast(c.s, x[0], OT_BOOL);
    if (!is_array(o.at[1]) && !is_array(o.at[2]))
      x[1] = ot_cast(c.s, x[1], dtype);
    result = end_with(&c, ot_where(c.s, x[0], x[1], x[2]));
  }
  release_operands(&o);
  return result;
}

#define OPERATION(name, ...)                                                                       \
  static PyObject *function_##name(PyObject *Py_UNUSED(module), PyObject *const *arguments,        \
                                   Py_ssize_t count) {                                             \
    return apply_function(OP_##name, arguments, count);                                            \
  }
#include "operations.h"
#undef OPERATION

PyMethodDef elementwise_functions[] = {
#define OPERATION(name, count, kinds, rule, text) {#name, FAST_FUNCTION(function_##name), text},
#include "operations.h"
#undef OPERATION
    {0}};
