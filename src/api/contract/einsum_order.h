/* Chooses which two operands of an einsum to multiply next. */
#pragma once

#include "api/contract/product.h"

typedef __uint128_t label_set;

static inline label_set only_label(int label) { return (label_set)1 << label; }

/* Up to MAX_SEARCHED operands, every order is tried. Above that the choice is greedy, among the
   first MAX_CANDIDATES. */
enum { MAX_SEARCHED = 10, MAX_CANDIDATES = 48 };

typedef struct {
  const int64_t *dims;
  label_set operands[MAX_CANDIDATES];
  int count;        /* at least 3 */
  label_set wanted; /* by the result, and by any further operands */
} pairing_problem;

/* Sets pair[0] < pair[1], and returns the labels of their product. */
label_set choose_pair(const pairing_problem *p, int *pair);
