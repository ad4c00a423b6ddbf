/* Reads a function's arguments by a format, with a letter for each. Nothing is converted by
   guesswork: an integer is what has __index__, and is no bool.

     D a device          x an array             X arrays, promoted to one dtype
     t a dtype           T the same, or None    E arrays as they are
     i an integer        u one from 0 to 2^64   c one that is the count of the results
     f a real number     n a Python number      b a truth value
     l integers, or one  o the same, or None    s bytes with no zero
     r any bytes, and their count                                                               */
#pragma once

#include "core.h"

enum { MAX_ARGUMENTS = 8, SHORT_LIST = 2 * OT_MAX_RANK };

typedef struct {
  PyObject *object; /* borrowed; for arrays, a tuple that it owns */
  int64_t integer;  /* also a dtype, a truth value, or the count of a list, which is -1 for None */
  double real;
  const char *text;
  ot_tensor *tensor;
  int64_t *integers;
  ot_tensor **tensors;
  int64_t room[SHORT_LIST];
} argument;

typedef struct {
  const char *format;
  argument at[MAX_ARGUMENTS];
  int count;
} arguments;

/* Reads them, and begins a call on their device. If it succeeds, release_arguments must follow. */
bool begin_with_arguments(call *c, arguments *a, const char *format, PyObject *const *given,
                          Py_ssize_t count);
void release_arguments(arguments *a);
