/* Every elementwise op but the special functions, with its definition in long double and 128-bit
   integers. */
#pragma once

#include "harness/number.h"

typedef __int128 wide;

typedef enum { SAME, GIVES_BOOL, GIVES_REAL } result_kind;

/* An op takes the kinds of dtype that it has a reference for. */
typedef struct {
  const char *name;
  void (*function)(void);
  int operands;
  result_kind result;
  double ulps; /* for floats; 0 is correctly rounded */
  bool takes_bool, only_bool;
  wide (*of_integers)(wide a, wide b, wide c, int bits);
  long double (*of_reals)(long double a, long double b, long double c, ot_dtype dtype);
  number (*of_complex)(number a, number b);
} operation;

extern const operation operations[];
extern const int operation_count;

bool takes_dtype(const operation *op, ot_dtype dtype);
ot_dtype dtype_of_result(const operation *op, ot_dtype dtype);
ot_tensor *call_operation(const operation *op, ot_tensor *const *operands);
